// Exact decimal numbers, for reading and printing floats.
#ifndef HUNT_DECIMAL_H
#define HUNT_DECIMAL_H

#include "model.h"

// No double needs more than 767 significant digits to round correctly.
enum { DECIMAL_DIGITS = 800 };

// The number 0.d1d2d3... times 10^point. The first and last digits are not 0.
typedef struct {
  int count;
  int point;
  int truncated; // non-zero digits were dropped from the end
  uint8_t digits[DECIMAL_DIGITS + 20];
} decimal;

// Sets the number to `integer` times 2^exponent.
void hunt_decimal_set(decimal *number, uint64_t integer, int exponent);

// Multiplies by 2^exponent.
void hunt_decimal_scale(decimal *number, int exponent);

// Rounds to the first `kept` digits, ties to even.
void hunt_decimal_round(decimal *number, int kept);

// The digit at `index`, counting from the first; 0 outside them.
HUNT_INLINE unsigned decimal_digit(const decimal *number, int index) {
  return index >= 0 && index < number->count ? number->digits[index] : 0;
}

#endif
