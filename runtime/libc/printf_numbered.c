// Numbered arguments, as in "%2$s". The numbers must be constants.
#include <string.h>

#include "format.h"

uint64_t hunt_argument_number(const char **at) {
  uint64_t number = 0;
  const char *end = *at;
  for (; !symbolic(*end) && is_digit((uint8_t)*end); end++) {
    number = least(number * 10 + (*end & 15), INT32_MAX);
  }
  if (number == 0 || symbolic(*end) || *end != '$') {
    return 0;
  }
  *at = end + 1;
  return number;
}

// Only floats are passed in another way than a word.
static void skip_argument(va_list arguments, const char *format, uint64_t number) {
  for (const char *at = format; (at = strchr(at, '%')) != NULL; at += *at != '\0') {
    at++;
    int is_wanted = hunt_argument_number(&at) == number;
    at += strspn(at, "-+ #0123456789'.*$hlLqjzt");
    if (is_wanted && *at != '\0' && strchr("fFeEgGaA", *at) != NULL) {
      at[-1] == 'L' ? (void)va_arg(arguments, long double) : (void)va_arg(arguments, double);
      return;
    }
  }
  (void)va_arg(arguments, uint64_t);
}

void hunt_seek_argument(va_list arguments, va_list first, const char *format, uint64_t number) {
  va_copy(arguments, first);
  for (uint64_t earlier = 1; earlier < number; earlier++) {
    skip_argument(arguments, format, earlier);
  }
}
