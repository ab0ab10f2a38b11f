// Floats from text, correctly rounded.
//
// Few digits and a small exponent need one floating-point operation, which
// stays symbolic. Any other number has its digits enumerated.
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "decimal.h"

typedef struct {
  int precision; // bits, the hidden one included
  int bias;
} float_format;

static const float_format binary64 = {53, 1023}, binary32 = {24, 127};

static uint64_t infinity_in(float_format format) {
  return (uint64_t)(2 * format.bias + 1) << (format.precision - 1);
}

// Rounds `significand` times 2^exponent, a little more if `inexact`.
static uint64_t assemble(float_format format, uint64_t significand, int64_t exponent, int inexact) {
  if (significand == 0) {
    return 0;
  }
  for (; significand >> 63 == 0; significand <<= 1) {
    exponent--;
  }
  int64_t biased = exponent + 63 + format.bias;
  int64_t dropped = 64 - format.precision + (biased < 1 ? 1 - biased : 0);
  if (dropped > 64 || biased > 2 * format.bias) {
    errno = ERANGE;
    return dropped > 64 ? 0 : infinity_in(format);
  }
  uint64_t kept = significand >> (dropped - 1) >> 1, half = significand >> (dropped - 1) & 1;
  inexact |= (significand & ((UINT64_C(1) << (dropped - 1)) - 1)) != 0;
  kept += half & ((uint64_t)inexact | kept);
  uint64_t bits = kept + (biased < 1 ? 0 : (uint64_t)(biased - 1) << (format.precision - 1));
  // A number underflows if, rounded to full precision, it is below the normal range.
  int is_tiny = biased < 0 || (biased == 0 && ~significand >> (63 - format.precision) != 0);
  if (bits == infinity_in(format) || (is_tiny && (half || inexact))) {
    errno = ERANGE;
  }
  return bits;
}

// The digits of a number, with the radix point that may lie among them.
typedef struct {
  const char *text;
  int64_t whole, fraction;
  int64_t exponent;
} numeral;

static uint64_t digit_of(const numeral *number, int64_t index) {
  return (uint8_t)number->text[index < number->whole ? index : index + 1];
}

static int64_t count_digits(const char *text, int hex) {
  int64_t count = 0;
  while (hex ? is_hex_digit((uint8_t)text[count]) : is_digit((uint8_t)text[count])) {
    count++;
  }
  return count;
}

static const char *scan_exponent(const char *at, char marker, int64_t *exponent) {
  if ((*at | 0x20) != marker) {
    return at;
  }
  const char *digits = at + 1;
  int negative = 0;
  if (is_sign((uint8_t)*digits)) {
    negative = forked(*digits++ == '-');
  }
  int64_t count = count_digits(digits, 0);
  for (int64_t i = 0; i < count && *exponent < INT32_MAX / 16; i++) {
    *exponent = *exponent * 10 + (int64_t)hunt_concrete((uint8_t)digits[i] & 15u, 10);
  }
  *exponent = negative ? -*exponent : *exponent;
  return count > 0 ? digits + count : at;
}

// Returns where the numeral ends, or NULL if it has no digit.
static const char *scan(numeral *number, const char *text, int hex) {
  *number = (numeral){.text = text, .whole = count_digits(text, hex)};
  text += number->whole;
  if (*text == '.') {
    number->fraction = count_digits(++text, hex);
    text += number->fraction;
  }
  if (number->whole + number->fraction == 0) {
    return NULL;
  }
  return scan_exponent(text, hex ? 'p' : 'e', &number->exponent);
}

static uint64_t from_hex(float_format format, const numeral *number) {
  uint64_t significand = 0;
  int64_t exponent = number->exponent - 4 * number->fraction;
  int inexact = 0;
  for (int64_t i = 0; i < number->whole + number->fraction; i++) {
    uint64_t digit = hunt_concrete(digit_value(digit_of(number, i)), 16);
    if (significand >> 60 == 0) {
      significand = significand << 4 | digit;
    } else {
      inexact |= digit != 0;
      exponent += 4;
    }
  }
  return assemble(format, significand, exponent, inexact);
}

static uint64_t from_decimal(float_format format, const numeral *number) {
  decimal exact;
  exact.count = exact.truncated = 0;
  int64_t point = number->whole + number->exponent;
  for (int64_t i = 0; i < number->whole + number->fraction; i++) {
    uint8_t digit = (uint8_t)hunt_concrete(digit_of(number, i) & 15, 10);
    if (digit == 0 && exact.count == 0) {
      point--;
    } else if (exact.count < DECIMAL_DIGITS) {
      exact.digits[exact.count++] = digit;
    } else {
      exact.truncated |= digit != 0;
    }
  }
  if (exact.count == 0) {
    return 0;
  }
  if (point < -330 || point > 310) {
    return assemble(format, 1, point * 4, 1);
  }
  // Scale to 19 digits before the point, or 18: at least 56 bits, at most 64.
  exact.point = (int)point;
  int exponent = 0;
  do {
    int bits = (18 - exact.point) * 332 / 100;
    hunt_decimal_scale(&exact, bits == 0 ? 1 : bits);
    exponent -= bits == 0 ? 1 : bits;
  } while (exact.point < 18 || exact.point > 19);
  uint64_t significand = 0;
  for (int i = 0; i < exact.point; i++) {
    significand = significand * 10 + decimal_digit(&exact, i);
  }
  return assemble(format, significand, exponent, exact.truncated || exact.count > exact.point);
}

enum { SHORT_DIGITS = 9, SHORT_PLACES = 13 };

// integer / 10^places, as a product with a 90-bit reciprocal: a solver searches
// a constant multiplier far faster than a divider. With so few digits no
// quotient lies near enough to a tie for the reciprocal's error to matter.
static uint64_t divide_short(uint64_t integer, int places) {
  typedef unsigned __int128 wide;
  uint64_t fives = 1, scale = 89;
  for (int i = 0; i < places; i++) {
    fives *= 5;
  }
  while (fives >> (scale - 89) != 0) {
    scale++;
  }
  wide product = (wide)integer * (((wide)1 << scale) / fives + 1);
  // The product has 90 to 120 bits. Move its first to bit 63 of `high`.
  uint64_t high = (uint64_t)(product >> 56), low = (uint64_t)product << 8, shift = 0;
  for (uint64_t step = 16; step > 0; step /= 2) {
    uint64_t moves = high >> (64 - step) == 0;
    high = pick(moves, high << step | low >> (64 - step), high);
    low = pick(moves, low << step, low);
    shift |= pick(moves, step, 0);
  }
  uint64_t biased = 119 + (uint64_t)binary64.bias - scale - (uint64_t)places - shift;
  return pick(integer == 0, 0, ((biased - 1) << 52) + ((high >> 10) + 1) / 2);
}

// Both operands are exact, so the one rounding is the right one.
static int convert_directly(const numeral *number, uint64_t *bits) {
  int64_t count = number->whole + number->fraction, exponent = number->exponent - number->fraction;
  if (count > 15 || exponent < -22 || exponent > 22) {
    return 0;
  }
  uint64_t integer = 0;
  for (int64_t i = 0; i < count; i++) {
    integer = integer * 10 + (digit_of(number, i) & 15);
  }
  if (count <= SHORT_DIGITS && exponent < 0 && exponent >= -SHORT_PLACES) {
    *bits = divide_short(integer, (int)-exponent);
    return 1;
  }
  double power = 1, value = (double)(int64_t)integer;
  for (int64_t i = 0; i < labs(exponent); i++) {
    power *= 10;
  }
  *bits = bits_of(exponent == 0 ? value : exponent < 0 ? value / power : value * power);
  return 1;
}

static const char *scan_nan(const char *at) {
  if (*at != '(') {
    return at;
  }
  const char *inside = at + 1;
  while ((digit_value((uint8_t)*inside) < 36) | (*inside == '_')) {
    inside++;
  }
  return forked(*inside == ')') ? inside + 1 : at;
}

static const char *read_magnitude(float_format format, const char *at, uint64_t *bits) {
  numeral number;
  const char *end;
  if (at[0] == '0' && (at[1] | 0x20) == 'x' && (end = scan(&number, at + 2, 1)) != NULL) {
    *bits = from_hex(format, &number);
    return end;
  }
  if ((end = scan(&number, at, 0)) != NULL) {
    if (format.precision != binary64.precision || !convert_directly(&number, bits)) {
      *bits = from_decimal(format, &number);
    }
    return end;
  }
  if (strncasecmp(at, "inf", 3) == 0) {
    *bits = infinity_in(format);
    return at + (forked(strncasecmp(at + 3, "inity", 5) == 0) ? 8 : 3);
  }
  if (strncasecmp(at, "nan", 3) == 0) {
    *bits = infinity_in(format) | UINT64_C(1) << (format.precision - 2);
    return scan_nan(at + 3);
  }
  return NULL;
}

static uint64_t read_float(float_format format, uint64_t sign_bit, const char *text, char **end) {
  const char *at = text;
  uint64_t sign = 0, bits = 0;
  while (is_space((uint8_t)*at)) {
    at++;
  }
  if (is_sign((uint8_t)*at)) {
    sign = forked(*at++ == '-') ? sign_bit : 0;
  }
  at = read_magnitude(format, at, &bits);
  if (end != NULL) {
    *end = (char *)(at != NULL ? at : text);
  }
  return at != NULL ? bits | sign : 0;
}

double strtod(const char *text, char **end) {
  return double_of(read_float(binary64, DOUBLE_SIGN, text, end));
}

float strtof(const char *text, char **end) {
  union {
    uint32_t bits;
    float number;
  } pun = {(uint32_t)read_float(binary32, UINT64_C(1) << 31, text, end)};
  return pun.number;
}

double atof(const char *text) { return strtod(text, NULL); }
