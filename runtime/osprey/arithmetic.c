// The total arithmetic builtins.
#include <math.h>

#include "internal.h"

static uint64_t is_negative(uint64_t word) { return word >> 63; }

// The end of the int range that lies on the given side.
static uint64_t extreme(uint64_t negative) { return (uint64_t)INT64_MAX + negative; }

osp_value osp_wrap_add(osp_value a, osp_value b) { return a + b; }
osp_value osp_wrap_sub(osp_value a, osp_value b) { return a - b; }
osp_value osp_wrap_mul(osp_value a, osp_value b) { return a * b; }

osp_value osp_sat_add(osp_value a, osp_value b) {
  uint64_t sum = a + b;
  return pick(is_negative((a ^ sum) & (b ^ sum)), extreme(is_negative(a)), sum);
}

osp_value osp_sat_sub(osp_value a, osp_value b) {
  uint64_t difference = a - b;
  return pick(is_negative((a ^ b) & (a ^ difference)), extreme(is_negative(a)), difference);
}

osp_value osp_sat_mul(osp_value a, osp_value b) {
  int64_t product;
  uint64_t overflows = __builtin_mul_overflow((int64_t)a, (int64_t)b, &product);
  return pick(overflows, extreme(is_negative(a ^ b)), (uint64_t)product);
}

osp_value osp_bit_and(osp_value a, osp_value b) { return a & b; }
osp_value osp_bit_or(osp_value a, osp_value b) { return a | b; }
osp_value osp_bit_xor(osp_value a, osp_value b) { return a ^ b; }
osp_value osp_bit_not(osp_value a) { return ~a; }

osp_value osp_shift_left(osp_value a, osp_value count) {
  return pick(count < 64, a << (count & 63), 0);
}

osp_value osp_shift_right(osp_value a, osp_value count) {
  return (osp_value)((int64_t)a >> (least(count, 63) & 63));
}

osp_value osp_shift_right_logical(osp_value a, osp_value count) {
  return pick(count < 64, a >> (count & 63), 0);
}

osp_value osp_to_float(osp_value number) { return bits_of((double)(int64_t)number); }
osp_value osp_float_bits(osp_value number) { return number; }
osp_value osp_float_from_bits(osp_value bits) { return bits; }

osp_value osp_float_to_int(osp_value number) {
  if ((number & ~DOUBLE_SIGN) >= bits_of(0x1p63) + is_negative(number)) {
    return FAILURE("floatToInt: value is NaN, infinite or outside the int range");
  }
  return osp_success((osp_value)(int64_t)double_of(number));
}

#define DEFINE_UNARY(name, c)                                                                      \
  osp_value osp_##name(osp_value x) { return bits_of(c(double_of(x))); }
#define DEFINE_BINARY(name, c)                                                                     \
  osp_value osp_##name(osp_value x, osp_value y) { return bits_of(c(double_of(x), double_of(y))); }

OSP_UNARY_MATH(DEFINE_UNARY)
OSP_BINARY_MATH(DEFINE_BINARY)
