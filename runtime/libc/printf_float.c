// The float conversions of printf, exact to the last digit.
#include <string.h>

#include "decimal.h"
#include "format.h"

enum { FRACTION_BITS = 52, BIAS = 1023 };

static const uint64_t HIDDEN_BIT = UINT64_C(1) << FRACTION_BITS;

static int is_capital(const format_spec *spec) { return spec->conversion < 'a'; }

// Writes the likes of "e+05" and returns their length.
static uint64_t spell_exponent(char *to, char marker, int exponent, int least_digits) {
  char name[HUNT_NAME_SIZE];
  const char *digits = hunt_numbered(name, "", (uint64_t)(exponent < 0 ? -exponent : exponent));
  char *end = to;
  *end++ = marker;
  *end++ = exponent < 0 ? '-' : '+';
  if ((int)strlen(digits) < least_digits) {
    *end++ = '0';
  }
  return (uint64_t)(stpcpy(end, digits) - to);
}

static void emit_digits(format_sink *sink, const decimal *number, int64_t from, int64_t count) {
  for (int64_t i = from; i < from + count; i++) {
    hunt_emit(sink, &(char){(char)('0' + decimal_digit(number, (int)i))}, 1);
  }
}

static void format_decimal(format_sink *sink, const format_spec *spec, const char *sign,
                           decimal *number) {
  char style = spec->conversion | 0x20, suffix[8];
  int places = spec->precision < 0 ? 6 : (int)least((uint64_t)spec->precision, INT32_MAX / 2);
  if (number->count == 0) {
    number->point = 1;
  }
  int significant = style == 'e' ? places + 1 : places == 0 ? 1 : places;
  hunt_decimal_round(number, style == 'f' ? number->point + places : significant);
  int exponent = number->point - 1;
  int scientific = style == 'e' || (style == 'g' && (exponent < -4 || exponent >= significant));
  int point = scientific ? 1 : number->point;
  if (style == 'g') {
    places = (spec->alternate ? significant : number->count) - point;
    places = places < 0 ? 0 : places;
  }
  uint64_t suffix_size =
      scientific ? spell_exponent(suffix, is_capital(spec) ? 'E' : 'e', exponent, 2) : 0;
  int whole = point > 0 ? point : 1, has_point = places > 0 || spec->alternate;
  hunt_begin_field(sink, spec, sign, (uint64_t)(whole + has_point + places) + suffix_size);
  emit_digits(sink, number, point > 0 ? 0 : -1, whole);
  hunt_emit(sink, ".", (uint64_t)has_point);
  emit_digits(sink, number, point, places);
  hunt_emit(sink, suffix, suffix_size);
}

static void format_hex(format_sink *sink, const format_spec *spec, const char *sign,
                       uint64_t significand, int exponent, int64_t nibbles) {
  const char *alphabet = is_capital(spec) ? "0123456789ABCDEF" : "0123456789abcdef";
  int64_t shown = nibbles;
  for (; spec->precision < 0 && shown > 0 && significand % 16 == 0; shown--) {
    significand /= 16;
  }
  if (spec->precision >= 0 && spec->precision < nibbles) {
    shown = spec->precision;
    int64_t dropped = 4 * (nibbles - shown);
    uint64_t below_half = (UINT64_C(1) << (dropped - 1)) - 1;
    uint64_t kept = significand >> dropped;
    significand = kept + ((significand - (kept << dropped) + below_half + (kept & 1)) >> dropped);
    if (significand >> (4 * shown) == 16) { // a long double's first digit has run over
      significand /= 16;
      exponent += 4;
    }
  }
  char prefix[4], suffix[8];
  stpcpy(stpcpy(prefix, sign), is_capital(spec) ? "0X" : "0x");
  uint64_t suffix_size = spell_exponent(suffix, is_capital(spec) ? 'P' : 'p', exponent, 1);
  uint64_t zeros = spec->precision > nibbles ? (uint64_t)spec->precision - nibbles : 0;
  uint64_t has_point = shown > 0 || spec->alternate;
  hunt_begin_field(sink, spec, prefix, 1 + has_point + (uint64_t)shown + zeros + suffix_size);
  for (int64_t place = shown; place >= 0; place--) {
    hunt_emit(sink, &alphabet[significand >> (4 * place) & 15], 1);
    hunt_emit(sink, ".", place == shown ? has_point : 0);
  }
  hunt_emit_repeated(sink, '0', zeros);
  hunt_emit(sink, suffix, suffix_size);
}

// Any width that some float could have: the digits are never seen.
static uint64_t unknown_width(const format_spec *spec) {
  static uint64_t made;
  char name[HUNT_NAME_SIZE];
  int widest = 320 + (spec->precision < 0 ? 6 : (int)least((uint64_t)spec->precision, 1 << 30));
  uint64_t width = (uint32_t)klee_range(1, widest, hunt_numbered(name, "model.width.", made++));
  return width + excess(spec->width, width);
}

void hunt_format_float(format_sink *sink, format_spec spec, double value) {
  uint64_t bits = bits_of(value), start = sink->count;
  if (sink->drops_bytes && (symbolic(bits) || symbolic(spec.precision))) {
    sink->count += unknown_width(&spec);
    return;
  }
  bits = hunt_enumerate(bits);
  spec.precision = (int64_t)hunt_enumerate((uint64_t)spec.precision);
  const char *sign = hunt_sign_prefix(&spec, bits >> 63);
  bits &= ~DOUBLE_SIGN;
  uint64_t significand = bits % HIDDEN_BIT + (bits >= HIDDEN_BIT ? HIDDEN_BIT : 0);
  int exponent = (bits >= HIDDEN_BIT ? (int)(bits >> FRACTION_BITS) : 1) - BIAS;
  if (bits >= DOUBLE_INFINITY) {
    static const char names[2][2][4] = {{"nan", "NAN"}, {"inf", "INF"}};
    spec.zero = 0;
    hunt_begin_field(sink, &spec, sign, 3);
    hunt_emit(sink, names[bits == DOUBLE_INFINITY][is_capital(&spec)], 3);
  } else if ((spec.conversion | 0x20) == 'a') {
    format_hex(sink, &spec, sign, significand, bits == 0 ? 0 : exponent, FRACTION_BITS / 4);
  } else {
    decimal number;
    hunt_decimal_set(&number, significand, exponent - FRACTION_BITS);
    format_decimal(sink, &spec, sign, &number);
  }
  hunt_end_field(sink, &spec, start);
}

void hunt_format_long_float(format_sink *sink, format_spec spec, long double value) {
  enum { LONG_FRACTION_BITS = 63, LONG_BIAS = 16383, SPECIAL = 0x7fff };
  union {
    long double number;
    struct {
      uint64_t significand;
      uint16_t top;
    };
  } parts = {value};
  int exponent = parts.top & SPECIAL;
  if (symbolic(parts.significand) || symbolic(parts.top)) {
    hunt_unmodelled("printf of a symbolic long double");
  }
  if (exponent == SPECIAL || parts.significand == 0) {
    hunt_format_float(sink, spec, (double)value);
    return;
  }
  uint64_t start = sink->count;
  const char *sign = hunt_sign_prefix(&spec, parts.top > SPECIAL);
  spec.precision = (int64_t)hunt_enumerate((uint64_t)spec.precision);
  exponent = (exponent == 0 ? 1 : exponent) - LONG_BIAS;
  if ((spec.conversion | 0x20) == 'a') { // glibc's first digit has four bits
    format_hex(sink, &spec, sign, parts.significand, exponent - 3, LONG_FRACTION_BITS / 4);
  } else {
    decimal number;
    hunt_decimal_set(&number, parts.significand, exponent - LONG_FRACTION_BITS);
    if (number.truncated && spec.precision + ((spec.conversion | 0x20) == 'f' ? number.point : 0) > DECIMAL_DIGITS - 100) {
      hunt_unmodelled("printf of more than 700 digits of a long double");
    }
    format_decimal(sink, &spec, sign, &number);
  }
  hunt_end_field(sink, &spec, start);
}
