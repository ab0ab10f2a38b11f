// The helpers with which a generated harness builds a function's arguments.
// It includes no header of libc, whose names could collide with the library's.
#ifndef HUNT_FN_H
#define HUNT_FN_H

#include <stddef.h>
#include <stdint.h>

#pragma clang attribute push(__attribute__((no_sanitize("undefined"))), apply_to = function)

void klee_make_symbolic(void *address, size_t size, const char *name);
void klee_assume(uintptr_t condition);
void klee_prefer_cex(void *object, uintptr_t condition);
unsigned klee_is_symbolic(uintptr_t value);
_Noreturn void klee_silent_exit(int status);

void hunt_postpone(void);

void *hunt_malloc(size_t) __asm__("malloc");
void *hunt_new(size_t) __asm__("_Znwm");
void *hunt_fopen(const char *, const char *) __asm__("fopen");
int hunt_open(const char *, int, ...) __asm__("open");
void __asan_poison_memory_region(const volatile void *, size_t);

// The name of a symbolic object: the path to a value from its parameter.
typedef const char *hunt_name;

// Observes a value after the call. `before` is its earlier content, or NULL.
typedef void hunt_seer(const void *now, const void *before, hunt_name at);

// What a block holds. Only a comparison of two versions needs to know.
typedef struct {
  hunt_seer *see; // NULL for plain bytes
  size_t size;
} hunt_element;

#ifdef HUNT_FN_COMPARE
static void hunt_note_argument(void *block, size_t size, hunt_element element, hunt_name at);
static void hunt_disown(void *block);
#else
#define hunt_disown(block) ((void)0)
#define hunt_note_argument(block, size, element, at) ((void)0)
#endif

// Whatever the harness has made stays reachable, so that only the function can leak.
static void *hunt_keep(void *block) {
  static void **newest;
  void **link = hunt_malloc(2 * sizeof *link);
  link[0] = block;
  link[1] = newest;
  newest = link;
  return block;
}

static void *hunt_zeroed(size_t size) { return __builtin_memset(hunt_keep(hunt_malloc(size)), 0, size); }

static size_t hunt_length(const char *text) {
  size_t length = 0;
  while (text[length] != '\0') length++;
  return length;
}

static hunt_name hunt_at(hunt_name name, const char *ending) {
  size_t head = hunt_length(name), tail = hunt_length(ending);
  char *joined = hunt_zeroed(head + tail + 1);
  __builtin_memcpy(joined, name, head);
  __builtin_memcpy(joined + head, ending, tail);
  return joined;
}

static hunt_name hunt_at_index(hunt_name name, uint64_t index) {
  char text[24] = {[22] = ']'}, *first = &text[22];
  do *--first = (char)('0' + index % 10);
  while (index /= 10);
  *--first = '[';
  return hunt_at(name, first);
}

// Leaves out the inputs for which the condition is false.
static void hunt_require(uintptr_t condition) {
  if (!condition) klee_assume(0), klee_silent_exit(0);
}

// Makes a number a constant, with a path for each value. No engine merges a branch that makes a call.
static uint64_t hunt_fork(uint64_t number) {
  for (uint64_t value = 0; klee_is_symbolic(number); value++) {
    if (number == value) return klee_is_symbolic(number), value;
  }
  return number;
}

// KLEE would settle on one size for a block.
static uint64_t hunt_size(uint64_t size) {
#ifdef HUNT_FN_FORK_SIZES
  return hunt_fork(size);
#else
  return size;
#endif
}

static void hunt_any(void *out, size_t size, hunt_name name) {
  if (size == 0) return;
  uint8_t bytes[size];
  klee_make_symbolic(bytes, size, name);
  __builtin_memcpy(out, bytes, size);
}

static uint64_t hunt_number(size_t size, hunt_name name) {
  uint8_t bytes[size];
  uint64_t number = 0, mask = UINT64_MAX >> (64 - 8 * size);
  klee_make_symbolic(bytes, size, name);
  __builtin_memcpy(&number, bytes, size);
  klee_prefer_cex(bytes, ((number + 100) & mask) <= 200);
  klee_prefer_cex(bytes, number < 10);
  klee_prefer_cex(bytes, number == 0);
  return number;
}

static uint64_t hunt_one_of(size_t size, hunt_name name, size_t count, const uint64_t *values) {
  uint64_t number = hunt_number(size, name), listed = 0;
  for (size_t i = 0; i < count; i++) listed |= number == values[i];
  klee_assume(listed);
  return number;
}

static uint64_t hunt_count(hunt_name name, uint64_t most) {
  uint32_t count;
  klee_make_symbolic(&count, sizeof count, name);
  klee_assume(count <= most);
  return count;
}

static uint64_t hunt_present(hunt_name name) {
  uint8_t flag;
  klee_make_symbolic(&flag, 1, hunt_at(name, ".is-set"));
  klee_prefer_cex(&flag, flag == 0);
  return flag & 1;
}

// Null or the pointer, without a fork: the choice stays open until the function looks.
static void *hunt_maybe(void *pointer, uint64_t present) { return (void *)((uintptr_t)pointer & -present); }

// A block of exactly this size, from malloc or operator new.
static void *hunt_exact(size_t size, void *allocate(size_t)) {
  void *block = hunt_keep(allocate(size));
#if defined HUNT_FN_NATIVE && __has_feature(address_sanitizer)
  if (size == 0) __asan_poison_memory_region(block, 1); // or the program could touch one byte
#endif
  return block;
}

static void *hunt_objects(uint64_t size, void *allocate(size_t), hunt_element element, hunt_name name) {
  void *block = __builtin_memset(hunt_exact(size, allocate), 0, size);
  hunt_note_argument(block, size, element, name);
  return block;
}

// The first `size` of `most` symbolic bytes, then `zeros` zeros.
static void *hunt_bytes(uint64_t size, uint64_t most, uint64_t zeros, void *allocate(size_t), hunt_element element, hunt_name name) {
  uint8_t bytes[most + 1];
  hunt_any(bytes, most, name);
  size = hunt_size(size);
  uint8_t *block = __builtin_memcpy(hunt_exact(size + zeros, allocate), bytes, size);
  if (zeros > 0) __builtin_memset(block + size, 0, zeros);
  hunt_note_argument(block, size + zeros, element, name);
  return block;
}

static char *hunt_string(uint64_t most, hunt_name name) {
  char letters[most + 1];
  uint64_t has_no_zero = 1;
  hunt_any(letters, most, name);
  for (uint64_t i = 0; i < most; i++) has_no_zero &= letters[i] != '\0';
  klee_assume(has_no_zero);
  uint64_t length = hunt_size(hunt_count(hunt_at(name, ".len"), most));
  char *text = __builtin_memcpy(hunt_exact(length + 1, hunt_malloc), letters, length);
  text[length] = '\0';
  hunt_note_argument(text, length + 1, ((hunt_element){NULL, 1}), name);
  return text;
}

// A std::string in its long form, which suits every length. The size of the object tells libc++ from libstdc++.
static void hunt_std_string(void *out, size_t object_size, uint64_t most, hunt_name name) {
  uint64_t capacity = ((most < 24 ? 24 : most) | 15) + 1, length = hunt_size(hunt_count(hunt_at(name, ".len"), most));
  char *text = __builtin_memset(hunt_exact(capacity, hunt_new), 0, capacity);
  hunt_any(text, most, name);
  text[length] = '\0';
  uint64_t libcxx[] = {capacity | 1, length, (uintptr_t)text}, libstdcxx[] = {(uintptr_t)text, length, capacity - 1, 0};
  __builtin_memcpy(out, object_size == sizeof libcxx ? libcxx : libstdcxx, object_size);
}

static void hunt_put(void *object, size_t offset, uintptr_t word) { __builtin_memcpy((char *)object + offset, &word, sizeof word); }

static void *hunt_stream_of(const char *path) {
  void *stream = hunt_fopen(path, "r+");
  hunt_require(stream != NULL);
  return hunt_keep(stream);
}

static int hunt_descriptor_of(const char *path) {
  enum { READ_AND_WRITE = 2 };
  int descriptor = hunt_open(path, READ_AND_WRITE);
  hunt_require(descriptor >= 0);
  return descriptor;
}

static int hunt_is_calling;

#ifdef HUNT_FN_COMPARE
#include "hunt_fn_compare.h"
#else
#define hunt_before_call() ((void)0)
#define hunt_after_call(thrown) ((void)0)
#endif

#ifdef HUNT_FN_CXX
// Returns the name of the type that `body` throws, or NULL.
const char *hunt_fn_try(void (*body)(void));
#else
#define hunt_fn_try(body) (body(), (const char *)NULL)
#endif

// An exception is a function's way to refuse its arguments, and no defect.
static void hunt_run(void (*body)(void)) {
  const char *thrown = hunt_fn_try(body);
  hunt_require(hunt_is_calling);
  hunt_after_call(thrown);
}

// The object with this name is 1 in the witnesses of one function, and absent from the others.
static int hunt_is_chosen(hunt_name name) {
  uint8_t chosen;
  klee_make_symbolic(&chosen, 1, name);
  return chosen == 1;
}

static void hunt_choose(hunt_name name) {
  uint8_t chosen;
  klee_make_symbolic(&chosen, 1, name);
  if (klee_is_symbolic(chosen)) klee_assume(chosen == 1);
}

#pragma clang attribute pop

#endif
