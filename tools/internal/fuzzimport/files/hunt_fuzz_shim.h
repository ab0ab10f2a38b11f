// The environment of an imported fuzz target: its input, its allocator and its exit.
// Written by `hunt import-fuzz`; the driver beside it includes it and sets its HUNT_ macros.
//
// The link sends each use of main, exit and the allocator to the __wrap_ functions here.
// One more macro selects the build: HUNT_BUILTIN for the built-in engine, none for KLEE,
// HUNT_REPLAY for a native run of a witness, and HUNT_FUZZER for libFuzzer.

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HUNT_CHANNEL_CALL 1
#define HUNT_CHANNEL_FETCH 2
#define HUNT_CHANNEL_SHARED 3
#define HUNT_CHANNEL_FILE 4
#define HUNT_CHANNEL_STDIN 5
#define HUNT_CHANNEL_ARGUMENT 6
#define HUNT_CHANNEL_OWN 7

#define HUNT_ALLOC_LIMIT 1
#define HUNT_ALLOC_ASSUME 2
#define HUNT_ALLOC_MAY_FAIL 3

#define HUNT_LEAKS_OFF 1
#define HUNT_LEAKS_UNREACHABLE 2
#define HUNT_LEAKS_UNFREED 3

#define HUNT_CONST_FULL 1
#define HUNT_CONST_LOOSE 2
#define HUNT_CONST_OFF 3

#if defined HUNT_REPLAY || defined HUNT_FUZZER
#define HUNT_NATIVE 1
#include <malloc.h>
#include <setjmp.h>
#include <sys/personality.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

#pragma clang attribute push(__attribute__((no_sanitize("undefined", "coverage"))), apply_to = function)

// ---- What the driver, the runtime and the engine provide ----

static void hunt_before_inputs(void);
static void hunt_give_inputs(void);
static void hunt_after_inputs(void);

extern const uint64_t hunt_input_bytes;
__attribute__((noreturn)) void hunt_fail(const char *finding_class, const char *message);
uint32_t hunt_stream(const char *name, uint8_t *bytes);
uint64_t hunt_concrete(uint64_t value, uint64_t count);
void hunt_report_leaks(void);
void klee_make_symbolic(void *bytes, size_t size, const char *name);
unsigned klee_is_symbolic(uintptr_t value);
__attribute__((noreturn)) void klee_silent_exit(int status);
void hunt_note_assumption(const char *kind, const char *text);
void hunt_narrow_block(void *block, size_t size);
int hunt_command_line(char ***vector, char *program, int most, int may_be_given);
int hunt_file_exists(const char *path);

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_memalign(size_t alignment, size_t size);
void __real_free(void *block);
__attribute__((noreturn)) void __real_exit(int status);
__attribute__((noreturn)) void __real__exit(int status);

#ifdef HUNT_NATIVE
#define HUNT_ASSUMED(kind, text) ((void)0)
#else
// Names something fixed that the path depends on, the first time it gets here.
#define HUNT_ASSUMED(kind, text)                     \
  do {                                               \
    static char is_noted;                            \
    if (!is_noted) hunt_note_assumption(kind, text); \
    is_noted = 1;                                    \
  } while (0)

extern int hunt_explores_environment, hunt_can_write_files;

// The target's own constructors may ask for a variable.
__attribute__((constructor(101))) static void hunt_first(void) {
  if (HUNT_EXPLORES_ENVIRONMENT) hunt_explores_environment = 1;
  else if (HUNT_CHANNEL != HUNT_CHANNEL_OWN) hunt_can_write_files = 1;
}
#endif

#define HUNT_SPELLED(number) #number
#define HUNT_TEXT(number) HUNT_SPELLED(number)

// True while the target's code runs. The fuzzer and the replay harness use the wrappers too.
static int hunt_in_target;

// Writes "STEM.NUMBER". The model's snprintf would cost thousands of steps.
static const char *hunt_numbered(const char *stem, unsigned number) {
  static char name[32];
  char *at = name + sizeof name - 1;
  do *--at = (char)('0' + number % 10);
  while (number /= 10);
  *--at = '.';
  for (size_t i = strlen(stem); i > 0; i--) *--at = stem[i - 1];
  return at;
}

// Explores both answers. A fuzzer, and a seed without the object, take "no".
static int hunt_choose(const char *name) {
  uint8_t choice = 0;
#ifndef HUNT_FUZZER
  int was_in_target = hunt_in_target;
  hunt_in_target = 0;
  klee_make_symbolic(&choice, sizeof choice, name);
  hunt_in_target = was_in_target;
#endif
  return choice != 0;
}

// ---- Live blocks ----
//
// They are counted here when every block must be freed. Unreachable ones are for the built-in
// engine and LeakSanitizer to find.

#ifdef HUNT_NATIVE
__attribute__((weak)) void __asan_describe_address(void *address);
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *start, size_t size);

// A list, not a count, because glibc hands out blocks that no wrapper sees.
static void **hunt_live;
static size_t hunt_live_count, hunt_live_capacity;

// ASan lets a program use the first byte of an empty block.
static void *hunt_guard(void *block, size_t size) {
  if (block && size == 0 && __asan_poison_memory_region) __asan_poison_memory_region(block, 1);
  return block;
}

static void *hunt_remember(void *block, size_t size) {
  if (!hunt_in_target) return block;
  if (HUNT_LEAKS == HUNT_LEAKS_UNFREED && block) {
    if (hunt_live_count == hunt_live_capacity) {
      hunt_live_capacity = 2 * hunt_live_capacity + 64;
      hunt_live = __real_realloc(hunt_live, hunt_live_capacity * sizeof *hunt_live);
    }
    hunt_live[hunt_live_count++] = block;
  }
  return hunt_guard(block, size);
}

static void hunt_forget(void *block) {
  for (size_t i = hunt_live_count; block && i > 0; i--) {
    if (hunt_live[i - 1] == block) {
      hunt_live[i - 1] = hunt_live[--hunt_live_count];
      return;
    }
  }
}

static void hunt_show_leaks(void) {
  for (size_t i = 0; i < hunt_live_count && i < 64 && __asan_describe_address; i++) __asan_describe_address(hunt_live[i]);
}
#else
#ifdef HUNT_BUILTIN
#define HUNT_COUNTS_BLOCKS (HUNT_LEAKS == HUNT_LEAKS_UNFREED)
#else
#define HUNT_COUNTS_BLOCKS (HUNT_LEAKS != HUNT_LEAKS_OFF)
#endif

static size_t hunt_live_count;

static void *hunt_guard(void *block, size_t size) { return block; }

static void *hunt_remember(void *block, size_t size) {
  if (HUNT_LEAKS == HUNT_LEAKS_OFF) HUNT_ASSUMED("leaks", "a leak is no defect");
  if (HUNT_COUNTS_BLOCKS) hunt_live_count += block != NULL;
  return block;
}

static void hunt_forget(void *block) {
  if (HUNT_COUNTS_BLOCKS) hunt_live_count -= block != NULL;
}

// KLEE does not know where a block was allocated; the replay says.
static void hunt_show_leaks(void) {
#ifdef HUNT_BUILTIN
  hunt_report_leaks();
#endif
}
#endif

static void hunt_check_leaks(void) {
  if (hunt_live_count == 0) return;
  if (HUNT_LEAKS == HUNT_LEAKS_UNREACHABLE) {
    HUNT_ASSUMED("leaks", "KLEE cannot tell whether an unfreed block is reachable, so only the native runs look for leaks");
    return;
  }
  hunt_show_leaks();
  hunt_fail("leak", "a block is not freed by the end of the run");
}

// ---- The allocation policy ----

// Says whether a request succeeds.
static int hunt_grant(size_t size) {
  static unsigned requests;
  if (!hunt_in_target) return 1;
  if (HUNT_ALLOC == HUNT_ALLOC_LIMIT) HUNT_ASSUMED("allocation", "every allocation below " HUNT_TEXT(HUNT_MALLOC_LIMIT_MB) " MiB succeeds");
  if (HUNT_ALLOC == HUNT_ALLOC_ASSUME) HUNT_ASSUMED("allocation", "every allocation succeeds");
  if (HUNT_ALLOC == HUNT_ALLOC_LIMIT && size >= (size_t)HUNT_MALLOC_LIMIT_MB << 20)
    hunt_fail("abort", "the target asks for a block that reaches --malloc-limit-mb");
  return HUNT_ALLOC != HUNT_ALLOC_MAY_FAIL || !hunt_choose(hunt_numbered("malloc.fails", ++requests));
}

// KLEE cannot allocate a symbolic size, so small ones get a path each. It reports the rest as a loss.
static size_t hunt_size(size_t size) {
#if !defined HUNT_NATIVE && !defined HUNT_BUILTIN
  if (klee_is_symbolic(size) && size < 1024) return hunt_concrete(size, 1024);
#endif
  return size;
}

void *__wrap_malloc(size_t size) { return hunt_grant(size) ? hunt_remember(__real_malloc(hunt_size(size)), size) : NULL; }

void *__wrap_memalign(size_t alignment, size_t size) {
  return hunt_grant(size) ? hunt_remember(__real_memalign(alignment, hunt_size(size)), size) : NULL;
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) { return __wrap_memalign(alignment, size); }

void *__wrap_calloc(size_t count, size_t size) {
  size_t total;
  if (__builtin_mul_overflow(count, size, &total)) {
    if (HUNT_ALLOC == HUNT_ALLOC_MAY_FAIL || !hunt_in_target) return NULL;
    hunt_fail("abort", "the size of a calloc overflows");
  }
  return hunt_grant(total) ? hunt_remember(__real_calloc(1, hunt_size(total)), total) : NULL;
}

void *__wrap_realloc(void *block, size_t size) {
  if (!hunt_grant(size)) return NULL;
  void *moved = __real_realloc(block, hunt_size(size));
  if (moved || size == 0) hunt_forget(block);
  return hunt_remember(moved, size);
}

void __wrap_free(void *block) {
  hunt_forget(block);
  __real_free(block);
}

#ifdef HUNT_NATIVE
int __wrap_posix_memalign(void **result, size_t alignment, size_t size) {
  enum { INVALID = 22, NO_MEMORY = 12 };
  if (alignment < sizeof(void *) || (alignment & (alignment - 1))) return INVALID;
  void *block = __wrap_memalign(alignment, size);
  if (!block) return NO_MEMORY;
  *result = block;
  return 0;
}

char *__wrap_strndup(const char *text, size_t limit) {
  size_t length = strnlen(text, limit);
  char *copy = __wrap_malloc(length + 1);
  if (!copy) return NULL;
  copy[length] = 0;
  return memcpy(copy, text, length);
}

char *__wrap_strdup(const char *text) { return __wrap_strndup(text, strlen(text)); }
#endif

// ---- The input ----

static struct {
  uint8_t *data;           // what the target is given
  const uint8_t *original; // what it held at first
  size_t size;
} hunt_input;

static unsigned hunt_calls;
static char hunt_program[] = "target", hunt_file[32] = "input";
static char *hunt_arguments[HUNT_MAX_ARGS + 3] = {hunt_program};
static char **hunt_argv = hunt_arguments;
static char *hunt_no_variables[1];
static int hunt_argc = 1;

// Each length up to this is a path of its own, so that no size is symbolic. The longer ones, which
// are many, share a path in the built-in engine until the target tells them apart.
#define HUNT_SHORT_INPUT 64
#if defined HUNT_BUILTIN && HUNT_CONST_INPUT != HUNT_CONST_LOOSE && (HUNT_CHANNEL == HUNT_CHANNEL_CALL || HUNT_CHANNEL == HUNT_CHANNEL_FETCH)
#define HUNT_JOINS_LENGTHS 1
#else
#define HUNT_JOINS_LENGTHS 0
#endif

// Sets the original and its size.
static void hunt_draw_input(void) {
  hunt_calls++;
#ifndef HUNT_FUZZER
  hunt_in_target = 0;
  uint8_t *stream = __real_malloc(hunt_input_bytes);
  uint32_t length = hunt_stream(hunt_calls == 1 ? "input" : hunt_numbered("input", hunt_calls), stream);
  hunt_input.original = stream;
  if (HUNT_JOINS_LENGTHS && hunt_input_bytes > HUNT_SHORT_INPUT && klee_is_symbolic(length) && length > HUNT_SHORT_INPUT)
    hunt_input.size = length;
  else
    hunt_input.size = hunt_concrete(length, hunt_input_bytes + 1);
  hunt_in_target = 1;
#endif
}

static void hunt_next_input(void) {
  hunt_draw_input();
#if HUNT_JOINS_LENGTHS
  if (klee_is_symbolic(hunt_input.size)) {
    hunt_input.data = memcpy(__real_malloc(hunt_input_bytes), hunt_input.original, hunt_input_bytes);
    hunt_narrow_block(hunt_input.data, hunt_input.size);
    return;
  }
#endif
#if HUNT_CHANNEL == HUNT_CHANNEL_SHARED
  static uint8_t shared[1 << 20];
  hunt_input.data = shared;
#elif HUNT_CHANNEL == HUNT_CHANNEL_ARGUMENT
  hunt_input.data = __real_calloc(1, hunt_input.size + 1);
#else
  hunt_input.data = hunt_guard(__real_malloc(hunt_input.size), hunt_input.size);
#endif
  memcpy(hunt_input.data, hunt_input.original, hunt_input.size);
}

static int hunt_changed(size_t start, size_t count) { return memcmp(hunt_input.data + start, hunt_input.original + start, count) != 0; }

static void hunt_release_input(void) {
  size_t size = hunt_input.size;
  if (!hunt_input.data) return;
#if HUNT_JOINS_LENGTHS
  if (klee_is_symbolic(size)) hunt_narrow_block(hunt_input.data, size = hunt_input_bytes);
#endif
  // Like libFuzzer, the loose check compares only the ends of a long input.
  if (HUNT_CONST_INPUT == HUNT_CONST_LOOSE && size > 64 ? hunt_changed(0, 32) || hunt_changed(size - 32, 32)
                                                        : HUNT_CONST_INPUT != HUNT_CONST_OFF && hunt_changed(0, size))
    hunt_fail("abort", "the target changes its const input");
  if (HUNT_CHANNEL != HUNT_CHANNEL_SHARED) __real_free(hunt_input.data);
#ifndef HUNT_FUZZER
  __real_free((void *)hunt_input.original);
#endif
  hunt_input.data = NULL;
}

static int hunt_another_call(void) {
#ifndef HUNT_REPLAY // where a witness may hold the earlier inputs that a fuzzer's crash needs
  if (hunt_calls == HUNT_MAX_CALLS) return 0;
#endif
  return hunt_choose(hunt_numbered("call", hunt_calls + 1));
}

#if HUNT_CHANNEL != HUNT_CHANNEL_CALL
#ifdef HUNT_FUZZER
// Puts the fuzzer's input where main looks for it.
static int hunt_prepare_main(void) {
  hunt_argc = 1;
  optind = 0;
  if (HUNT_CHANNEL == HUNT_CHANNEL_SHARED || HUNT_CHANNEL == HUNT_CHANNEL_ARGUMENT) hunt_next_input();
  if (HUNT_CHANNEL == HUNT_CHANNEL_ARGUMENT) {
    // A NUL parts one argument from the next.
    char *next = (char *)hunt_input.data, *end = next + hunt_input.size;
    do next += strlen(hunt_argv[hunt_argc++] = next) + 1;
    while (next <= end && hunt_argc <= HUNT_MAX_ARGS);
  }
  if (HUNT_CHANNEL == HUNT_CHANNEL_FILE || HUNT_CHANNEL == HUNT_CHANNEL_STDIN) {
    // The file lives in memory: a disk would set the pace.
    static int memory = -1;
    if (memory < 0) snprintf(hunt_file, sizeof hunt_file, "/proc/self/fd/%d", memory = (int)syscall(SYS_memfd_create, "input", 0));
    if (ftruncate(memory, 0) != 0 || pwrite(memory, hunt_input.original, hunt_input.size, 0) < 0) return 0;
    if (HUNT_CHANNEL == HUNT_CHANNEL_STDIN && !freopen(hunt_file, "rb", stdin)) return 0;
  }
  if (HUNT_CHANNEL == HUNT_CHANNEL_FILE) hunt_argv[hunt_argc++] = hunt_file;
  hunt_argv[hunt_argc] = NULL;
  return 1;
}
#else
// Explores the command lines. It returns 0 for the one that a fuzzer would give.
static int hunt_explore_arguments(void) {
  if (HUNT_MAX_ARGS == 0) {
    if (HUNT_READS_ARGUMENTS) HUNT_ASSUMED("arguments", "the command line is the one that a fuzzer gives");
    return 0;
  }
  HUNT_ASSUMED("arguments", "there are at most " HUNT_TEXT(HUNT_MAX_ARGS) " arguments, after the program's name, \"target\"");
  int count = hunt_command_line(&hunt_argv, hunt_program, HUNT_MAX_ARGS, HUNT_CHANNEL == HUNT_CHANNEL_FILE);
  if (!klee_is_symbolic(count) && count == 0) return 0;
  hunt_argc = count;
  return 1;
}

// Puts the input where main looks for it.
static int hunt_prepare_main(void) {
  if (HUNT_CHANNEL == HUNT_CHANNEL_SHARED) hunt_next_input();
  if (hunt_explore_arguments()) return 1;
  if (HUNT_CHANNEL == HUNT_CHANNEL_ARGUMENT && hunt_choose("argument.given")) {
    hunt_next_input();
    hunt_argv[hunt_argc++] = (char *)hunt_input.data;
  }
  if (HUNT_CHANNEL == HUNT_CHANNEL_FILE) {
    if (!hunt_file_exists(hunt_file)) klee_silent_exit(0);
    hunt_argv[hunt_argc++] = hunt_file;
  }
  return 1;
}
#endif
#endif

// ---- The end of a run ----

#ifdef HUNT_FUZZER
static jmp_buf hunt_run_end;
#else
// A destructor runs after the target's atexit handlers, which may free blocks.
__attribute__((destructor(101))) static void hunt_last(void) { hunt_check_leaks(); }
#endif

#ifdef HUNT_REPLAY
// LeakSanitizer would take a pointer that the target left on the stack for a live one.
__attribute__((noinline)) static void hunt_clear_stack(void) {
  char used[128 << 10]; // more than ASan would move off the stack
  memset(used, 0, sizeof used);
  __asm__ volatile("" : : "r"(used) : "memory");
}
#else
static void hunt_clear_stack(void) {}
#endif

__attribute__((noreturn)) static void hunt_end_run(void) {
  hunt_release_input();
#ifdef HUNT_FUZZER
  longjmp(hunt_run_end, 1);
#else
  hunt_after_inputs();
  hunt_in_target = 0;
  hunt_clear_stack();
  __real_exit(0);
#endif
}

__attribute__((noreturn)) static void hunt_target_exits(void) {
  if (HUNT_CHANNEL == HUNT_CHANNEL_CALL) hunt_fail("abort", "the target calls exit");
  hunt_end_run();
}

void __wrap_exit(int status) {
  if (hunt_in_target) hunt_target_exits();
  __real_exit(status);
}

// These two skip the atexit handlers, and so the leak check.
void __wrap__exit(int status) {
#ifndef HUNT_FUZZER
  if (HUNT_CHANNEL != HUNT_CHANNEL_CALL) __real__exit(status);
#endif
  if (hunt_in_target) hunt_target_exits();
  __real__exit(status);
}

void __wrap__Exit(int status) { __wrap__exit(status); }

// ---- AFL++ and honggfuzz ----

static unsigned hunt_loops;

int hunt_afl_loop(void) {
  if (hunt_loops++ == 0) return 1;
  if (HUNT_CHANNEL != HUNT_CHANNEL_SHARED || !hunt_another_call()) return 0;
  hunt_release_input();
  hunt_next_input();
  return 1;
}

#if HUNT_CHANNEL == HUNT_CHANNEL_SHARED
unsigned char *hunt_afl_buffer(void) { return hunt_input.data; }
unsigned hunt_afl_length(void) { return (unsigned)hunt_input.size; }
#elif HUNT_CHANNEL == HUNT_CHANNEL_FETCH
void HF_ITER(const uint8_t **data, size_t *size) {
  if (hunt_calls > 0 && !hunt_another_call()) hunt_end_run();
  hunt_release_input();
  hunt_next_input();
  *data = hunt_input.data;
  *size = hunt_input.size;
}

void HonggfuzzFetchData(const uint8_t **data, size_t *size) { HF_ITER(data, size); }
#endif

// ---- The start ----

#ifdef HUNT_FUZZER
int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*run)(const uint8_t *, size_t));

// libFuzzer would call the target's own, whatever the options say.
int __wrap_LLVMFuzzerInitialize(int *argc, char ***argv) { return 0; }
#define LLVMFuzzerInitialize __real_LLVMFuzzerInitialize

void hunt_fail(const char *finding_class, const char *message) {
  hunt_in_target = 0;
  fprintf(stderr, "hunt: %s: %s\n", finding_class, message);
  abort();
}

// Ends a run that a sanitizer has stopped, so that the fuzzer can go on.
void hunt_fuzz_abandon(void) {
  hunt_in_target = 0;
  if (HUNT_CHANNEL != HUNT_CHANNEL_SHARED) __real_free(hunt_input.data);
  hunt_input.data = NULL;
}

static int hunt_fuzz_once(const uint8_t *data, size_t size) {
  hunt_input.original = data;
  hunt_input.size = size;
  hunt_calls = hunt_loops = 0;
  hunt_live_count = 0;
  hunt_in_target = 1;
  if (!setjmp(hunt_run_end)) {
    hunt_give_inputs();
    hunt_release_input();
  }
  hunt_in_target = 0;
  // Blocks that a clean-up or an atexit handler would free are left for the engine to judge.
  if (HUNT_CHANNEL == HUNT_CHANNEL_CALL && !HUNT_HAS_CLEANUP) hunt_check_leaks();
  return 0;
}

int __wrap_main(int argc, char **argv) {
  // libFuzzer learns from compared values, so addresses must be the same in every run.
  int persona = personality(0xffffffff);
  if (persona != -1 && !(persona & ADDR_NO_RANDOMIZE) && personality((unsigned)persona | ADDR_NO_RANDOMIZE) != -1)
    execv("/proc/self/exe", argv);
  hunt_in_target = 1;
  hunt_before_inputs();
  hunt_in_target = 0;
  return LLVMFuzzerRunDriver(&argc, &argv, hunt_fuzz_once);
}
#else
int __wrap_main(void) {
  if (HUNT_LISTS_VARIABLES) HUNT_ASSUMED("variables", "the list of environment variables holds only those that the program has asked for");
  hunt_in_target = 1;
  hunt_before_inputs();
  hunt_give_inputs();
  hunt_end_run();
}
#endif

#pragma clang attribute pop
