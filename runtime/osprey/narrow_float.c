// float32 and float16: rounding, bit views and text.
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

// The widths of an IEEE 754 format's fields.
typedef struct {
  uint64_t exponent, fraction;
} format;

enum { DOUBLE_FRACTION = 52, DOUBLE_BIAS = 1023 };

static const format binary32 = {8, 23}, binary16 = {5, 10};

static uint64_t ones(uint64_t count) { return (UINT64_C(1) << count) - 1; }

// A double's exponent field, less that of the same number in the format.
static uint64_t rebias(format f) { return DOUBLE_BIAS - ones(f.exponent - 1); }

// The power of two that has this exponent field.
static double power(uint64_t field) { return double_of(field << DOUBLE_FRACTION); }

osp_value osp_round_float32(osp_value number) { return bits_of((float)double_of(number)); }

osp_value osp_int_to_float32(osp_value number) { return bits_of((float)(int64_t)number); }

// Adding a number whose last place is that of the result lets the hardware round.
osp_value osp_round_float16(osp_value number) {
  uint64_t dropped = DOUBLE_FRACTION - binary16.fraction, magnitude = number & ~DOUBLE_SIGN;
  uint64_t field = magnitude >> DOUBLE_FRACTION, smallest = rebias(binary16) + 1;
  double shifter = power(pick(field < smallest, smallest, field) + dropped);
  uint64_t rounded = bits_of(double_of(magnitude) + shifter - shifter);
  uint64_t quiet_nan = (magnitude & ~ones(dropped)) | UINT64_C(1) << (DOUBLE_FRACTION - 1);
  uint64_t beyond = pick(magnitude > DOUBLE_INFINITY, quiet_nan, DOUBLE_INFINITY);
  return (number & DOUBLE_SIGN) | pick(magnitude < bits_of(65520.0), rounded, beyond);
}

// Gives the bits of a value of the format, as a signed number of that width.
static osp_value pack(osp_value number, format f) {
  uint64_t dropped = DOUBLE_FRACTION - f.fraction, magnitude = number & ~DOUBLE_SIGN;
  uint64_t field = magnitude >> DOUBLE_FRACTION, width = f.exponent + f.fraction;
  uint64_t normal = (magnitude >> dropped) - (rebias(f) << f.fraction);
  uint64_t subnormal = bits_of(double_of(magnitude) + power(rebias(f) + 1 + dropped));
  uint64_t special = magnitude >> dropped;
  uint64_t finite = pick(field > rebias(f), normal, subnormal);
  return (pick(magnitude < DOUBLE_INFINITY, finite, special) & ones(width)) |
         pick(number >> 63, ~ones(width), 0);
}

static osp_value unpack(osp_value bits, format f) {
  uint64_t dropped = DOUBLE_FRACTION - f.fraction, magnitude = bits & ones(f.exponent + f.fraction);
  uint64_t field = magnitude >> f.fraction;
  uint64_t normal = (magnitude << dropped) + (rebias(f) << DOUBLE_FRACTION);
  double shifter = power(rebias(f) + 1 + dropped);
  uint64_t subnormal = bits_of(double_of(bits_of(shifter) | magnitude) - shifter);
  uint64_t special = magnitude << dropped | DOUBLE_INFINITY;
  uint64_t finite = pick(field > 0, normal, subnormal);
  return (bits & DOUBLE_SIGN) | pick(field < ones(f.exponent), finite, special);
}

osp_value osp_float32_bits(osp_value number) { return pack(number, binary32); }
osp_value osp_float16_bits(osp_value number) { return pack(number, binary16); }
osp_value osp_float32_from_bits(osp_value bits) { return unpack(bits, binary32); }
osp_value osp_float16_from_bits(osp_value bits) { return unpack(bits, binary16); }

// Spells the float with the fewest digits that rounds to `number`.
static osp_value shortest(osp_value number, osp_value (*round_to_width)(osp_value)) {
  if ((number & ~DOUBLE_SIGN) > DOUBLE_INFINITY) {
    return LITERAL("nan");
  }
#ifdef OSP_SYMBOLIC
  number = hunt_sample(number, "the digits of a symbolic float");
#endif
  for (int precision = 1; precision <= 9; precision++) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.*g", precision, double_of(number));
    osp_value near = bits_of(strtod(digits, NULL));
    if (round_to_width(near) == number) {
      return osp_spell_float(near);
    }
  }
  return osp_spell_float(number);
}

osp_value osp_float32_to_string(osp_value number) { return shortest(number, osp_round_float32); }
osp_value osp_float16_to_string(osp_value number) { return shortest(number, osp_round_float16); }
