// The functions on wide strings that fork less than musl's, or that rest on the model's own.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "wide.h"

// clang-format off
wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count) { return memcpy(to, from, count * sizeof *to); }
wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) { return memmove(to, from, count * sizeof *to); }
wchar_t *wmempcpy(wchar_t *to, const wchar_t *from, size_t count) { return wmemcpy(to, from, count) + count; }
int wcscoll(const wchar_t *a, const wchar_t *b) { return wcscmp(a, b); }
// clang-format on

size_t wcsxfrm(wchar_t *to, const wchar_t *text, size_t size) {
  size_t length = wcslen(text);
  if (size > 0) {
    wmemcpy(to, text, least(length + 1, size));
  }
  return length;
}

static char *narrow_copy(const wchar_t *text, size_t length) {
  char *copy = hunt_private(length + 1);
  for (size_t i = 0; i < length; i++) {
    copy[i] = (char)text[i];
  }
  return copy;
}

const char *hunt_narrowed(const wchar_t *text, const char *what) {
  size_t length = wcslen(text);
  uint64_t ascii = 1;
  for (size_t i = 0; i < length; i++) {
    ascii &= (uint32_t)text[i] <= 127;
  }
  if (!ascii) {
    hunt_unmodelled(what);
  }
  return narrow_copy(text, length);
}

// The white space at the start of the text, and what may be a number after it.
static const char *number_in(const wchar_t *text) {
  size_t length = 0;
  while (is_space((uint32_t)text[length])) {
    length++;
  }
  for (uint32_t c; c = (uint32_t)text[length], (digit_value(c) < 36) | is_sign(c) | (c == '.');) {
    length++;
  }
  return narrow_copy(text, length);
}

#define PARSE(type, narrow, ...)                                                                   \
  const char *copy = number_in(text);                                                              \
  char *stop = (char *)copy;                                                                       \
  type value = narrow(copy, &stop, ##__VA_ARGS__);                                                 \
  if (end != NULL) {                                                                               \
    *end = (wchar_t *)text + (stop - copy);                                                        \
  }                                                                                                \
  return value

// clang-format off
#define TO_FLOAT(type, suffix) type wcs##suffix(const wchar_t *text, wchar_t **end) { PARSE(type, str##suffix); }
#define TO_INTEGER(type, suffix) type wcs##suffix(const wchar_t *text, wchar_t **end, int base) { PARSE(type, str##suffix, base); }
TO_FLOAT(float, tof) TO_FLOAT(double, tod) TO_FLOAT(long double, told)
TO_INTEGER(long, tol) TO_INTEGER(long long, toll) TO_INTEGER(intmax_t, toimax)
TO_INTEGER(unsigned long, toul) TO_INTEGER(unsigned long long, toull) TO_INTEGER(uintmax_t, toumax)
// clang-format on

size_t wcsftime(wchar_t *to, size_t size, const wchar_t *format, const struct tm *time) {
  char *text = hunt_private(size);
  size_t length = strftime(text, size, hunt_narrowed(format, "wcsftime beyond ASCII"), time);
  return length == 0 ? 0 : mbstowcs(to, text, length + 1);
}
