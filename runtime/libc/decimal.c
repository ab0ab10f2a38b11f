// Decimal arithmetic by long multiplication and division with powers of two.
#include "decimal.h"

#include <string.h>

// The most bits to shift by at once, and the digits that this can add in front.
enum { STEP = 59, HEADROOM = 19 };

static void tidy(decimal *number) {
  for (; number->count > DECIMAL_DIGITS; number->count--) {
    number->truncated |= number->digits[number->count - 1] != 0;
  }
  while (number->count > 0 && number->digits[number->count - 1] == 0) {
    number->count--;
  }
}

// Multiplies by 2^bits, and adds `carry` in the place of the last digit.
static void multiply(decimal *number, int bits, uint64_t carry) {
  int end = number->count + HEADROOM, to = end;
  for (int from = number->count; from > 0 || carry > 0; carry /= 10) {
    if (from > 0) {
      carry += (uint64_t)number->digits[--from] << bits;
    }
    number->digits[--to] = (uint8_t)(carry % 10);
  }
  memmove(number->digits, number->digits + to, (size_t)(end - to));
  number->point += end - to - number->count;
  number->count = end - to;
  tidy(number);
}

static void divide(decimal *number, int bits) {
  uint64_t remainder = 0, mask = (UINT64_C(1) << bits) - 1;
  int from = 0, to = 0;
  while (remainder <= mask) {
    remainder = remainder * 10 + decimal_digit(number, from++);
  }
  number->point -= from - 1;
  while ((remainder > 0 || from < number->count) && to < DECIMAL_DIGITS) {
    uint8_t digit = (uint8_t)(remainder >> bits);
    remainder = (remainder & mask) * 10 + decimal_digit(number, from++);
    number->digits[to++] = digit;
  }
  number->truncated |= remainder > 0;
  number->count = to;
  tidy(number);
}

void hunt_decimal_scale(decimal *number, int exponent) {
  while (exponent != 0 && number->count > 0) {
    int step = exponent > STEP ? STEP : exponent < -STEP ? -STEP : exponent;
    if (step > 0) {
      multiply(number, step, 0);
    } else {
      divide(number, -step);
    }
    exponent -= step;
  }
}

void hunt_decimal_set(decimal *number, uint64_t integer, int exponent) {
  number->count = number->point = number->truncated = 0;
  for (; integer != 0 && integer % 2 == 0 && exponent < 0; exponent++) {
    integer /= 2;
  }
  multiply(number, 0, integer);
  hunt_decimal_scale(number, exponent);
}

void hunt_decimal_round(decimal *number, int kept) {
  if (kept >= number->count) {
    return;
  }
  unsigned next = decimal_digit(number, kept);
  int above_half = kept + 1 < number->count || number->truncated;
  int goes_up = next > 5 || (next == 5 && (above_half || decimal_digit(number, kept - 1) % 2 == 1));
  number->count = kept < 0 ? 0 : kept;
  number->truncated = 0;
  if (goes_up) {
    while (number->count > 0 && number->digits[number->count - 1] == 9) {
      number->count--;
    }
    if (number->count == 0) {
      number->digits[number->count++] = 0;
      number->point++;
    }
    number->digits[number->count - 1]++;
  }
  tidy(number);
}
