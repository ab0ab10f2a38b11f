// What engine.cc and native.cc each supply to the shared code.
#ifndef HUNT_LIBCXX_PORT_H
#define HUNT_LIBCXX_PORT_H

#include <stddef.h>
#include <stdint.h>

// How a heap block was allocated.
enum block_family : int { FROM_MALLOC, FROM_NEW, FROM_NEW_ARRAY };

constexpr size_t UNSIZED = SIZE_MAX, UNALIGNED = 0;

extern "C" {
// The second fails unless its arguments fit the first's, and so does a free between the two.
void __hunt_mark_block(void *block, block_family family, size_t alignment) noexcept;
void __hunt_unmark_block(void *block, block_family family, size_t size, size_t alignment) noexcept;

// Ends the program with a finding at the place where `object` was thrown.
[[noreturn]] void __hunt_uncaught(void *object, const char *mangled_type) noexcept;
[[noreturn]] void __hunt_libcxx_abort(const char *message) noexcept;
}

#endif
