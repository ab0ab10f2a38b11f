// Finds the strings that a format of printf or wprintf prints.
#ifndef HUNT_PRINTED_H
#define HUNT_PRINTED_H

#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

// What may stand between a percent sign and its letter.
#define CONVERSION_MARKS "-+ #0123456789'.*hlLqjzt"

// A string of bytes or of wide characters.
typedef struct {
  const void *start;
  int is_wide;
} any_text;

static inline uint32_t character(any_text text, size_t i) {
  return text.is_wide ? ((const uint32_t *)text.start)[i] : ((const uint8_t *)text.start)[i];
}

static inline int is_among(uint32_t c, const char *set) {
  return c > 0 && c < 128 && strchr(set, (int)c) != NULL;
}

// Reads a string to its end, or its first `most` characters. In code that is built
// with a sanitizer, that is the check.
static inline size_t read_text(any_text text, size_t most) {
  size_t length = 0;
  while (length < most && character(text, length) != 0) {
    length++;
  }
  return length;
}

// Reads the format and each string that it prints. It gives up at a numbered argument.
static inline void read_printed(any_text format, va_list given) {
  va_list arguments;
  va_copy(arguments, given);
  for (size_t i = 0, length = read_text(format, SIZE_MAX); i < length; i++) {
    if (character(format, i) != '%') {
      continue;
    }
    size_t most = SIZE_MAX;
    uint32_t c, before = '%';
    for (; is_among(c = character(format, ++i), CONVERSION_MARKS); before = c) {
      if (c == '*') {
        int count = va_arg(arguments, int);
        most = before == '.' ? (size_t)count : most;
      } else if (c == '.') {
        most = 0;
      } else if (most != SIZE_MAX && is_among(c, "0123456789")) {
        most = most * 10 + (c - '0');
      }
    }
    if (c == '$') {
      break;
    }
    if (is_among(c, "fFeEgGaA")) {
      before == 'L' ? (void)va_arg(arguments, long double) : (void)va_arg(arguments, double);
    } else if (is_among(c, "diouxXcCpnsS")) {
      const void *text = va_arg(arguments, const void *);
      if (is_among(c, "sS") && text != NULL) {
        read_text((any_text){text, c == 'S' || before == 'l'}, most);
      }
    }
  }
  va_end(arguments);
}

#endif
