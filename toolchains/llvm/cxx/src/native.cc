// The C++ library's ties to a native program, with or without a sanitizer.
#include <cxa_guard.cpp>
#include <cxa_personality.cpp>
#include <fallback_malloc.h>
#include <stdio.h>

#include "block_table.h"
#include "port.h"

#define OPTIONAL __attribute__((weak))

extern "C" {
[[noreturn]] OPTIONAL void hunt_fail(const char *finding_class, const char *message);

OPTIONAL void *__interceptor_malloc(size_t);
OPTIONAL void __interceptor_free(void *);
OPTIONAL void __asan_describe_address(void *);
OPTIONAL int __sanitizer_get_ownership(const void *);
OPTIONAL size_t __sanitizer_get_allocated_size(const void *);
OPTIONAL int __sanitizer_install_malloc_and_free_hooks(void (*)(const void *, size_t), void (*)(const void *));

// ASan's own definitions take the place of these.
OPTIONAL void __sanitizer_annotate_contiguous_container(const void *, const void *, const void *, const void *) {}
OPTIONAL void __sanitizer_annotate_double_ended_contiguous_container(const void *, const void *, const void *, const void *, const void *, const void *) {}
}

namespace {

[[noreturn]] void fail(const char *finding_class, const char *message) {
  if (hunt_fail) {
    hunt_fail(finding_class, message);
  }
  fprintf(stderr, "hunt: %s: %s\n", finding_class, message);
  abort();
}

constinit block_table blocks_from_new;

uint16_t note_of(block_family family, size_t alignment) { return __builtin_ffsl(alignment) << 2 | family; }
block_family family_of(uint16_t note) { return block_family(note & 3); }

[[noreturn]] void fail_mismatch(const char *releaser, uint16_t note) {
  static const char *const allocators[] = {"malloc", "new", "new[]"};
  char message[64];
  snprintf(message, sizeof message, "%s of a block from %s", releaser, allocators[family_of(note)]);
  fail("memory", message);
}

void check_free(const void *block) {
  if (uint16_t note = blocks_from_new.take(block)) {
    fail_mismatch("free", note);
  }
}

__attribute__((constructor(101))) void watch_free() {
  if (__sanitizer_install_malloc_and_free_hooks) {
    __sanitizer_install_malloc_and_free_hooks([](const void *, size_t) {}, check_free);
  }
}

} // namespace

extern "C" {

void __hunt_mark_block(void *block, block_family family, size_t alignment) noexcept {
  if (__sanitizer_get_ownership) {
    blocks_from_new.put(block, note_of(family, alignment));
  }
}

void __hunt_unmark_block(void *block, block_family family, size_t size, size_t alignment) noexcept {
  if (!__sanitizer_get_ownership) {
    return;
  }
  uint16_t note = blocks_from_new.take(block);
  if (note == 0 && !__sanitizer_get_ownership(block)) {
    return; // free says what is wrong with it
  }
  if (family_of(note) != family) {
    fail_mismatch(family == FROM_NEW ? "delete" : "delete[]", note);
  }
  if (note != note_of(family, alignment)) {
    fail("memory", "delete with another alignment than new had");
  }
  // ASan gives an empty block one byte.
  if (size != UNSIZED && size != 0 && size != __sanitizer_get_allocated_size(block)) {
    fail("memory", "delete with another size than new had");
  }
}

void __hunt_uncaught(void *object, const char *mangled_type) noexcept {
  if (__asan_describe_address) {
    __asan_describe_address(object); // the stack of the throw, which may have been unwound since
  }
  const char *type = abi::__cxa_demangle(mangled_type, nullptr, nullptr, nullptr);
  char message[512];
  snprintf(message, sizeof message, "uncaught exception of type %s", type ? type : mangled_type);
  fail("abort", message);
}

void __hunt_libcxx_abort(const char *message) noexcept { fail("abort", message); }
void __hunt_libcxx_memory_error(const char *message) { fail("memory", message); }
void __hunt_libcxx_misuse(const char *message) { fail("ub", message); }

} // extern "C"

// An exception's memory goes around the allocation policy, as it does in the engine.
void *__cxxabiv1::__aligned_malloc_with_fallback(size_t size) { return (__interceptor_malloc ? __interceptor_malloc : malloc)(size); }
void __cxxabiv1::__aligned_free_with_fallback(void *block) { (__interceptor_free ? __interceptor_free : free)(block); }
