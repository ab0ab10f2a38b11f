// Numbers read from text that has no terminator.
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "guards.h"

// The base that stands for a floating-point number.
enum { FLOATING = -1 };

// Every unfinished number goes on with one of these.
static const char *const endings[] = {"0",   "nf", "f", "inity", "nity", "ity",
                                      "ty",  "y",  "an", "n",    "()",   ")"};

static int may_be_in_number(unsigned char c) {
  return isalnum(c) || isspace(c) || (c != '\0' && strchr("+-._(", c) != NULL);
}

// Whether the byte after the first `length` could still belong to the number.
static int is_unfinished(const char *text, size_t length, int base) {
  int error = errno, goes_on = 0;
  char *trial = INTERCEPTED(malloc)(length + sizeof "inity"), *end;
  memcpy(trial, text, length);
  for (size_t i = 0; i < sizeof endings / sizeof *endings && !goes_on; i++) {
    strcpy(trial + length, endings[i]);
    end = trial;
    (void)(base == FLOATING ? REAL(strtod)(trial, &end) : REAL(strtoul)(trial, &end, base));
    goes_on = end > trial + length;
  }
  INTERCEPTED(free)(trial);
  errno = error;
  return goes_on;
}

// glibc looks past the end that it reports, as in "1e+", so that end does not
// say what it read.
static void check_number(const char *text, char **end, int base) {
  if (end != NULL) {
    check_write(end, sizeof *end);
  }
  size_t length = 0;
  for (int has_begun = 0; !__asan_address_is_poisoned(text + length); length++) {
    unsigned char c = (unsigned char)text[length];
    if (!may_be_in_number(c) || (has_begun && isspace(c))) {
      return;
    }
    has_begun = !isspace(c);
  }
  if (is_unfinished(text, length, base)) {
    check_read(text, length + 1);
  }
}

#define FLOAT_GUARD(type, name)                                                                    \
  GUARD type name(const char *text, char **end) {                                                  \
    check_number(text, end, FLOATING);                                                             \
    return REAL(name)(text, end);                                                                  \
  }

#define INTEGER_GUARD(type, name)                                                                  \
  GUARD type name(const char *text, char **end, int base) {                                        \
    check_number(text, end, base);                                                                 \
    return REAL(name)(text, end, base);                                                            \
  }

FLOAT_GUARD(float, strtof)
FLOAT_GUARD(double, strtod)
FLOAT_GUARD(long double, strtold)
INTEGER_GUARD(unsigned long, strtoul)
INTEGER_GUARD(unsigned long long, strtoull)

GUARD double atof(const char *text) { return strtod(text, NULL); }
