// The model's oracles, its private memory, and the ways in which it turns a
// symbolic value into a constant.
#include <string.h>

#include "model.h"

// A symbolic size is explored value by value up to this limit.
enum { LARGEST_EXPLORED_SIZE = 4096 };

void hunt_fail(const char *finding_class, const char *message) {
  klee_report_error(__FILE__, __LINE__, message, hunt_joined(finding_class, ".err"));
}

// The link makes this memalign, after it has applied any wrappers.
void *hunt_private_memalign(size_t alignment, size_t size);

static void *zeroed(size_t size) {
  void *block = hunt_private_memalign(16, size > 0 ? size : 1);
  if (block == NULL) {
    klee_report_error(__FILE__, __LINE__, "a block too large for the model", "unmodelled.err");
  }
  return memset(block, 0, size);
}

// The list is kept apart from the blocks because klee_make_symbolic takes only
// a whole object.
void *hunt_private(size_t size) {
  typedef struct keeper {
    void *block;
    struct keeper *next;
  } keeper;
  static keeper *newest;
  keeper *added = zeroed(sizeof *added);
  added->block = zeroed(size);
  added->next = newest;
  newest = added;
  return added->block;
}

uint64_t hunt_sample(uint64_t value, const char *what) {
  if (!symbolic(value)) {
    return value;
  }
  uint64_t sample = (uint64_t)klee_get_value_i64((int64_t)value);
  if (value != sample) {
    hunt_unmodelled(what);
  }
  return sample;
}

uint64_t hunt_enumerate(uint64_t value) {
  while (symbolic(value)) {
    uint64_t sample = (uint64_t)klee_get_value_i64((int64_t)value);
    if (value == sample) {
      return sample;
    }
  }
  return value;
}

uint64_t hunt_concrete_size(uint64_t size, const char *what) {
  if (!symbolic(size)) {
    return size;
  }
  if (size > LARGEST_EXPLORED_SIZE) {
    hunt_unmodelled(what);
  }
  return hunt_concrete(size, LARGEST_EXPLORED_SIZE + 1);
}

uint64_t hunt_decimal_width(uint64_t value) {
  uint64_t width = 1, power = 10;
  for (uint64_t digits = 2; digits <= 20 && !known_false(value >= power); digits++, power *= 10) {
    width = pick(value >= power, digits, width);
  }
  return width;
}

// A symbolic value gets fresh digits that add up to it: a solver multiplies by
// constants far more easily than it divides.
void hunt_decimal_digits(uint64_t value, uint8_t *digits, uint64_t count) {
  if (!symbolic(value) || count == 1) {
    for (uint64_t i = count; i-- > 1; value /= 10) {
      digits[i] = (uint8_t)('0' + value % 10);
    }
    digits[0] = (uint8_t)('0' | value);
    return;
  }
  if (count == 20) { // twenty digits could add up to the value by overflowing
    digits[0] = '1';
    hunt_decimal_digits(value - UINT64_C(10000000000000000000), digits + 1, 19);
    return;
  }
  static uint64_t made;
  char name[HUNT_NAME_SIZE];
  uint8_t *fresh = hunt_private(count);
  klee_make_symbolic(fresh, count, hunt_numbered(name, "model.digits.", made++));
  uint64_t sum = 0, weight = 1, valid = 1;
  for (uint64_t i = count; i-- > 0; weight *= 10) {
    uint64_t digit = fresh[i] & 15u;
    valid &= digit < 10;
    sum += digit * weight;
    digits[i] = (uint8_t)('0' | digit);
  }
  klee_assume(valid & (sum == value));
}
