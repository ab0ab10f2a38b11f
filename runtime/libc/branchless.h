// Tests and choices that do not fork.
//
// `&&`, `||` and `?:` are branches in unoptimised code, so on symbolic data the
// runtime writes `&`, `|` and pick(). Truth values are words holding 0 or 1:
// UBSan checks each load of a `bool`, which would cost a solver query.
#ifndef HUNT_BRANCHLESS_H
#define HUNT_BRANCHLESS_H

#include <stdint.h>

#include "include/klee/klee.h"

#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"

#define HUNT_INLINE static inline __attribute__((always_inline, unused))

// symbolic: whether an engine is running this code and `value` is not a
// constant. prefer: a wish for the witness, tied to the object at `address`.
#ifdef HUNT_NO_ENGINE
#define symbolic(value) ((void)(value), 0)
#define prefer(address, condition) ((void)(address), (void)(condition))
#else
#define symbolic(value) klee_is_symbolic((uintptr_t)(value))
#define prefer(address, condition) klee_prefer_cex((void *)(address), (condition))
#endif

// These allow a loop to stop early on constants without forking on the rest.
#define known_true(condition) (!symbolic(condition) && (condition))
#define known_false(condition) (!symbolic(condition) && !(condition))

HUNT_INLINE uint64_t pick(uint64_t condition, uint64_t yes, uint64_t no) {
  uint64_t mask = condition ? UINT64_MAX : 0;
  return (yes & mask) | (no & ~mask);
}

// Forks on the condition and gives a constant. A plain `if` whose sides only
// choose a value may be merged into a select, and then the value is symbolic.
HUNT_INLINE int forked(uint64_t condition) {
  if (condition) {
    (void)symbolic(condition); // no engine merges a side that makes a call
    return 1;
  }
  return 0;
}

HUNT_INLINE uint64_t least(uint64_t a, uint64_t b) { return pick(a < b, a, b); }

// a - b, or 0 if b is larger.
HUNT_INLINE uint64_t excess(uint64_t a, uint64_t b) { return pick(a > b, a - b, 0); }

HUNT_INLINE uint64_t between(uint64_t value, uint64_t low, uint64_t high) {
  return (value >= low) & (value <= high);
}

HUNT_INLINE uint64_t is_digit(uint64_t c) { return between(c, '0', '9'); }
HUNT_INLINE uint64_t is_upper(uint64_t c) { return between(c, 'A', 'Z'); }
HUNT_INLINE uint64_t is_lower(uint64_t c) { return between(c, 'a', 'z'); }
HUNT_INLINE uint64_t is_space(uint64_t c) { return (c == ' ') | between(c, '\t', '\r'); }
HUNT_INLINE uint64_t is_sign(uint64_t c) { return (c == '+') | (c == '-'); }
HUNT_INLINE uint64_t to_lower(uint64_t c) { return c | pick(is_upper(c), 0x20, 0); }
HUNT_INLINE uint64_t to_upper(uint64_t c) { return c ^ pick(is_lower(c), 0x20, 0); }

HUNT_INLINE uint64_t is_hex_digit(uint64_t c) { return is_digit(c) | between(c | 0x20, 'a', 'f'); }

// The value of a digit in any base up to 36, or 36 for any other byte.
HUNT_INLINE uint64_t digit_value(uint64_t c) {
  return pick(is_digit(c), c & 15, pick(between(c | 0x20, 'a', 'z'), (c & 31) + 9, 36));
}

typedef union {
  double number;
  uint64_t bits;
} double_pun;

HUNT_INLINE uint64_t bits_of(double number) { return (double_pun){.number = number}.bits; }
HUNT_INLINE double double_of(uint64_t bits) { return (double_pun){.bits = bits}.number; }

#define DOUBLE_SIGN (UINT64_C(1) << 63)
#define DOUBLE_INFINITY UINT64_C(0x7ff0000000000000)

#endif
