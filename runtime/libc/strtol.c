// Integers from text. The only forks find where the number starts and ends.
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "model.h"

typedef struct {
  uint64_t magnitude, negative, overflowed;
} reading;

static uint64_t value_in(char c, uint64_t base) {
  return base <= 10 ? (uint8_t)c & 15u : digit_value((uint8_t)c) & 63;
}

static uint64_t is_digit_in(char c, uint64_t base) {
  return base <= 10 ? between((uint8_t)c, '0', '0' + base - 1) : digit_value((uint8_t)c) < base;
}

// Only the last digits that a word has room for are multiplied out, and only
// the last of those can overflow. Any before them must be zeros.
static void add_up(reading *number, const char *digits, uint64_t count, uint64_t base) {
  uint64_t room = 0;
  for (uint64_t rest = UINT64_MAX; rest > 0 && room <= count; rest /= base) {
    room++;
  }
  for (uint64_t i = 0; i < count; i++) {
    uint64_t digit = value_in(digits[i], base);
    if (i + room < count) {
      number->overflowed |= digit != 0;
      continue;
    }
    if (i + 1 == count && count >= room) {
      uint64_t limit = UINT64_MAX / base;
      number->overflowed |= (number->magnitude > limit) |
                            ((number->magnitude == limit) & (digit > UINT64_MAX % base));
    }
    number->magnitude = number->magnitude * base + digit;
  }
}

static reading read_integer(const char *text, char **end, int radix) {
  reading number = {0};
  if (radix < 0 || radix == 1 || radix > 36) {
    errno = EINVAL;
    return number;
  }
  uint64_t base = hunt_concrete((uint64_t)radix, 37), count = 0;
  const char *at = text;
  while (is_space((uint8_t)*at)) {
    at++;
  }
  if (forked(is_sign((uint8_t)*at))) {
    number.negative = *at++ == '-';
  }
  if ((base == 0 || base == 16) && forked(*at == '0')) {
    if ((at[1] | 0x20) == 'x' && forked(is_hex_digit((uint8_t)at[2]))) {
      at += 2;
      base = 16;
    } else if (base == 0) {
      base = 8;
    }
  }
  base = base == 0 ? 10 : base;
  while (is_digit_in(at[count], base)) {
    count++;
  }
  add_up(&number, at, count, base);
  if (end != NULL) {
    *end = (char *)(count > 0 ? at + count : text);
  }
  return number;
}

static uint64_t signed_or_limit(reading number, uint64_t out_of_range, uint64_t limit) {
  if (!known_false(out_of_range)) {
    errno = (int)pick(out_of_range, ERANGE, (unsigned)errno);
  }
  return pick(out_of_range, limit, pick(number.negative, -number.magnitude, number.magnitude));
}

unsigned long strtoul(const char *text, char **end, int base) {
  reading number = read_integer(text, end, base);
  return signed_or_limit(number, number.overflowed, UINT64_MAX);
}

long strtol(const char *text, char **end, int base) {
  reading number = read_integer(text, end, base);
  uint64_t limit = (uint64_t)INT64_MAX + number.negative;
  return (long)signed_or_limit(number, number.overflowed | (number.magnitude > limit), limit);
}

long long strtoll(const char *text, char **end, int base) { return strtol(text, end, base); }
intmax_t strtoimax(const char *text, char **end, int base) { return strtol(text, end, base); }
uintmax_t strtoumax(const char *text, char **end, int base) { return strtoul(text, end, base); }

unsigned long long strtoull(const char *text, char **end, int base) {
  return strtoul(text, end, base);
}

long __strtol_internal(const char *text, char **end, int base, int grouped) {
  (void)grouped;
  return strtol(text, end, base);
}

unsigned long __strtoul_internal(const char *text, char **end, int base, int grouped) {
  (void)grouped;
  return strtoul(text, end, base);
}

int atoi(const char *text) { return (int)strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtol(text, NULL, 10); }
