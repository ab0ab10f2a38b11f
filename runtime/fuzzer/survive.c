// Keeps libFuzzer running after a failure, so that one shallow defect does not starve the search.
//
// A run that fails is abandoned, and its input is saved under a name for the failing stack. What the
// run left behind may make later ones fail, so each saved input is judged in a process of its own.
// The link sends LLVMFuzzerRunDriver and the checks of instrumented code to the __wrap_ functions.
#include <fcntl.h>
#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include "fuzzer.h"

typedef int callback(const uint8_t *data, size_t size);

int __real_LLVMFuzzerRunDriver(int *argc, char ***argv, callback *run);
void *__asan_region_is_poisoned(const void *start, size_t size);
__attribute__((weak)) void hunt_fuzz_abandon(void); // the driver's

static struct {
  callback *run;
  const uint8_t *data;
  size_t size;
  int is_running, has_abandoned;
  int stops_at_failure;
  sigjmp_buf end;
} target;

// ---- Saving an input ----

typedef struct {
  uint64_t hash;
  int frames_left;
} site;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *argument) {
  site *sum = argument;
  sum->hash = (sum->hash ^ _Unwind_GetIP(frame)) * UINT64_C(0x100000001b3);
  return --sum->frames_left > 0 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Keeps the shortest input of each site.
static void save(uint64_t hash) {
  enum { MOST_SITES = 64 };
  static struct {
    uint64_t hash;
    size_t size;
  } sites[MOST_SITES];
  static size_t count;
  size_t at = 0;
  while (at < count && sites[at].hash != hash) {
    at++;
  }
  if (at == MOST_SITES || (at < count && sites[at].size <= target.size)) {
    return;
  }
  count += at == count;
  sites[at].hash = hash;
  sites[at].size = target.size;
  char name[64];
  snprintf(name, sizeof name, "../crashes/site-%016" PRIx64, hash);
  hunt_write(name, O_TRUNC, (span){NULL, 0}, (span){target.data, target.size});
}

// The frames must reach past the sanitizer's or libc's own, to the target's.
static void save_stack(void) {
  site sum = {0, 12};
  _Unwind_Backtrace(add_frame, &sum);
  save(sum.hash);
}

static _Noreturn void abandon(void) {
  target.has_abandoned = 1;
  siglongjmp(target.end, 1);
}

// ---- Failures after which the target cannot go on ----

static void bad_access(void *caller) {
  if (target.is_running) {
    save((uintptr_t)caller);
    abandon();
  }
}

#define REPORT(kind)                                                                               \
  void __real___asan_report_##kind(uintptr_t address, size_t size);                                \
  void __wrap___asan_report_##kind(uintptr_t address, size_t size) {                               \
    bad_access(__builtin_return_address(0));                                                       \
    __real___asan_report_##kind(address, size);                                                    \
  }
#define REPORTS(size) REPORT(load##size) REPORT(store##size)
REPORTS(1) REPORTS(2) REPORTS(4) REPORTS(8) REPORTS(16) REPORTS(_n)

static int is_bad(const void *start, size_t size) {
  return size > PTRDIFF_MAX || __asan_region_is_poisoned(start, size) != NULL;
}

// ASan would report these and then overwrite the heap.
#define WRITER(name, source_type)                                                                  \
  void *__real___asan_##name(void *to, source_type from, size_t size);                             \
  void *__wrap___asan_##name(void *to, source_type from, size_t size) {                            \
    if (is_bad(to, size)) {                                                                        \
      bad_access(__builtin_return_address(0));                                                     \
    }                                                                                              \
    return __real___asan_##name(to, from, size);                                                   \
  }
WRITER(memcpy, const void *) WRITER(memmove, const void *) WRITER(memset, int)

static struct sigaction usual_actions[NSIG];

static void on_signal(int number) {
  if (target.is_running) {
    save_stack();
    abandon();
  }
  sigaction(number, &usual_actions[number], NULL);
  raise(number);
}

static void catch_signals(void) {
  static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
  // ASan has given this thread a stack for signals, on which a stack overflow can be handled.
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_NODEFER};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    sigaction(numbers[i], &action, &usual_actions[numbers[i]]);
  }
}

// libFuzzer's own handler allocates, and so never ends if it interrupts the allocator. Its timer
// fires every six seconds, given -timeout=10.
static void on_alarm(int number) {
  enum { TICKS_OF_A_HANG = 3, TIMEOUT_STATUS = 70 };
  static uint64_t run, ticks;
  ticks = run == hunt_control->runs ? ticks + 1 : 1;
  run = hunt_control->runs;
  if (ticks >= TICKS_OF_A_HANG && target.data != NULL) {
    save((uint64_t)number);
    syscall(SYS_exit_group, TIMEOUT_STATUS);
  }
}

// ---- Failures after which it does ----

static int has_reported;

void __asan_on_error(void) {
  if (target.is_running) {
    has_reported = 1;
    save_stack();
  }
}

void __ubsan_on_report(void) {
  if (target.is_running) {
    save_stack();
  }
}

// An abandoned run leaves its blocks behind.
int __lsan_is_turned_off(void) { return target.has_abandoned; }

// ---- A run ----

// It returns whether the run has failed.
static int run_guarded(const uint8_t *data, size_t size) {
  if (target.stops_at_failure) {
    target.run(data, size);
    return 0;
  }
  if (hunt_control->runs == 1) {
    catch_signals();
  }
  has_reported = 0;
  if (sigsetjmp(target.end, 0) != 0) {
    target.is_running = 0;
    if (hunt_fuzz_abandon != NULL) {
      hunt_fuzz_abandon();
    }
    return 1;
  }
  target.is_running = 1;
  target.run(data, size);
  target.is_running = 0;
  return has_reported;
}

static int run_timed(const uint8_t *data, size_t size) {
  enum { KEEP_OUT_OF_CORPUS = -1 }; // of libFuzzer's, which then does not look at the coverage
  if (++hunt_control->runs == 1) {  // after libFuzzer has set its own handlers
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
  }
  target.data = data;
  target.size = size = hunt_before_run((span){data, size});
  int has_failed = run_guarded(data, size);
  target.data = NULL;
  hunt_after_run((span){data, size}, has_failed);
  return KEEP_OUT_OF_CORPUS;
}

int __wrap_LLVMFuzzerRunDriver(int *argc, char ***argv, callback *run) {
  hunt_start_search();
  target.run = run;
  target.stops_at_failure = getenv("HUNT_STOP_AT_FAILURE") != NULL;
  return __real_LLVMFuzzerRunDriver(argc, argv, run_timed);
}
