// Numbers to text and back.
#include <stdio.h>
#include <stdlib.h>

#include "unread.h"

// An int has at most this many significant digits.
enum { INT_DIGITS = 19 };

static uint64_t magnitude_of(osp_value number) {
  return pick((int64_t)number < 0, -number, number);
}

#ifdef OSP_SYMBOLIC

osp_value osp_int_to_string(osp_value number) { return osp_spelling(OSP_INT, number); }
osp_value osp_float_to_string(osp_value number) { return osp_spelling(OSP_FLOAT, number); }
osp_value osp_bool_to_string(osp_value truth) { return osp_spelling(OSP_BOOL, truth); }

uint64_t osp_int_width(osp_value number) {
  return hunt_decimal_width(magnitude_of(number)) + (number >> 63);
}

osp_value osp_spell_int(osp_value number) {
  uint8_t *bytes = osp_alloc_bytes(INT_DIGITS + 1);
  uint64_t sign = 0;
  if (forked((int64_t)number < 0)) {
    bytes[sign++] = '-';
    number = -number;
  }
  uint64_t width = hunt_concrete(hunt_decimal_width(number), INT_DIGITS + 1);
  hunt_decimal_digits(number, bytes + sign, width);
  return osp_flat(bytes, sign + width);
}

#else

osp_value osp_int_to_string(osp_value number) { return osp_spell_int(number); }
osp_value osp_float_to_string(osp_value number) { return osp_spell_float(number); }
osp_value osp_bool_to_string(osp_value truth) { return truth ? LITERAL("true") : LITERAL("false"); }

osp_value osp_spell_int(osp_value number) {
  uint8_t bytes[INT_DIGITS + 1], *end = bytes + sizeof bytes, *first = end;
  uint64_t rest = magnitude_of(number);
  do {
    *--first = (uint8_t)('0' + rest % 10);
    rest /= 10;
  } while (rest > 0);
  if ((int64_t)number < 0) {
    *--first = '-';
  }
  return osp_copy(first, (uint64_t)(end - first));
}

#endif

// The shortest %g form of ten digits or more that reads back, with ".0" after
// a whole number.
osp_value osp_spell_float(osp_value number) {
  if ((number & ~DOUBLE_SIGN) > DOUBLE_INFINITY) {
    return forked(number >> 63) ? LITERAL("-nan") : LITERAL("nan");
  }
  if ((number & ~DOUBLE_SIGN) == DOUBLE_INFINITY) {
    return forked(number >> 63) ? LITERAL("-inf") : LITERAL("inf");
  }
#ifdef OSP_SYMBOLIC
  number = hunt_sample(number, "the digits of a symbolic float");
#endif
  char digits[32];
  for (int precision = 10; precision <= 17; precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, double_of(number));
    if (bits_of(strtod(digits, NULL)) == number) {
      break;
    }
  }
  osp_value text = osp_copy(digits, strlen(digits));
  return strpbrk(digits, ".e") != NULL ? text : osp_string_concat(text, LITERAL(".0"));
}

// The digit at `index`, where a sign counts as a leading zero.
static uint64_t digit_at(const osp_span *span, uint64_t index) {
  uint64_t byte = span->bytes[index];
  return index == 0 ? pick(is_sign(byte), 0, byte & 15) : byte & 15;
}

// The last digits of a text, four bits each.
typedef struct {
  uint64_t high, low;
} packed_digits;

// The digits are lined up by place before any arithmetic. So however long the
// text is, the value takes 19 steps, none of which can overflow, and the range
// check is a comparison of digits.
uint64_t osp_read_int(const osp_span *span, osp_value *number) {
  static const packed_digits largest = {0x922, 0x3372036854775807};
  uint64_t first = byte_or_zero(span, 0), negative = first == '-';
  uint64_t valid = is_digit(first) | (is_sign(first) & has(span, 1));
  packed_digits digits = {0};
  for (uint64_t i = 0; i < span->bound && !known_false(valid); i++) {
    uint64_t present = has(span, i), digit = digit_at(span, i);
    if (i > 0) {
      valid &= (present ^ 1) | is_digit(span->bytes[i]);
    }
    valid &= (has(span, i + INT_DIGITS) ^ 1) | (digit == 0);
    if (i >= 16) {
      digits.high = pick(present, (digits.high << 4 | digits.low >> 60) & 0xFFF, digits.high);
    }
    digits.low = pick(present, digits.low << 4 | digit, digits.low);
  }
  uint64_t magnitude = 0;
  for (uint64_t place = least(INT_DIGITS, span->bound); place-- > 0;) {
    uint64_t digit = (place < 16 ? digits.low : digits.high) >> (place % 16 * 4) & 15;
    magnitude = magnitude * 10 + digit;
  }
  *number = pick(negative, -magnitude, magnitude);
  return valid & ((digits.high < largest.high) |
                  ((digits.high == largest.high) & (digits.low <= largest.low + negative)));
}

static osp_value attempt(uint64_t failed, osp_value value, osp_value error) {
  osp_attempt *made = NEW(osp_attempt, 1);
  *made = (osp_attempt){failed, value, error};
  return WORD(made);
}

static osp_value result_of(osp_value tried) {
  const osp_attempt *made = AS(osp_attempt, tried);
  return made->failed ? osp_error(made->error) : osp_success(made->value);
}

osp_value osp_try_int(osp_value text) {
  osp_value error = LITERAL("parseInt: invalid integer");
  if (kind_of(text) == OSP_INT) {
    return attempt(0, part_of(text, 0), error);
  }
#ifdef OSP_SYMBOLIC
  const osp_unread *claimed = osp_claim_int(text);
  if (claimed != NULL) {
    return attempt(claimed->holds ^ 1, claimed->value, error);
  }
#endif
  osp_span span = osp_narrow(text, SHORT_NUMBER);
  osp_value number;
  uint64_t failed = osp_read_int(&span, &number) ^ 1;
  if (symbolic(number)) {
    uint64_t first = span.bytes[0], second = byte_or_zero(&span, 1);
    uint64_t padded = ((first == '0') & (second != 0)) | ((first == '-') & (second == '0'));
    prefer(span.bytes, failed | ((first != '+') & (padded ^ 1)));
  }
  return attempt(failed, number, error);
}

osp_value osp_parse_int(osp_value text) { return result_of(osp_try_int(text)); }

// Whether the text is [sign] digits [. digits] [e [sign] digits] with a digit
// before the exponent. All states of the automaton advance at once.
static uint64_t is_decimal(const osp_span *span) {
  uint64_t start = 1, sign = 0, whole = 0, point = 0, fraction = 0;
  uint64_t marker = 0, marker_sign = 0, exponent = 0, accepted = 0;
  for (uint64_t i = 0; i < span->bound; i++) {
    uint64_t c = span->bytes[i], digit = is_digit(c);
    exponent = (marker | marker_sign | exponent) & digit;
    marker_sign = marker & is_sign(c);
    marker = (whole | fraction) & ((c | 0x20) == 'e');
    fraction = (whole & (c == '.')) | ((point | fraction) & digit);
    point = (start | sign) & (c == '.');
    whole = (start | sign | whole) & digit;
    sign = start & is_sign(c);
    start = 0;
    accepted |= ends_at(span, i + 1) & (whole | fraction | exponent);
  }
  return accepted;
}

static uint64_t is_not_finite(osp_value number) {
  return (number & ~DOUBLE_SIGN) >= DOUBLE_INFINITY;
}

osp_value osp_try_float(osp_value text) {
  osp_value error = LITERAL("parseFloat: invalid number");
  if (kind_of(text) == OSP_FLOAT) {
    return attempt(is_not_finite(part_of(text, 0)), part_of(text, 0), error);
  }
#ifdef OSP_SYMBOLIC
  const osp_unread *claimed = osp_claim_float(text);
  if (claimed != NULL) {
    return attempt(claimed->holds ^ 1, claimed->value, error);
  }
#endif
  osp_span span = osp_narrow(text, SHORT_NUMBER);
  if (!is_decimal(&span)) {
    return attempt(1, 0, error);
  }
  osp_settle(text);
  osp_value number = bits_of(strtod(osp_terminated(text), NULL));
  // The model leaves a result symbolic only when it is far from overflowing.
  return attempt(!symbolic(number) && is_not_finite(number), number, error);
}

osp_value osp_parse_float(osp_value text) { return result_of(osp_try_float(text)); }
