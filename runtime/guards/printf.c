// The printf family: a string whose precision is an argument, which ASan passes
// over, and a format that comes from the input.
#include <printf.h>
#include <stdio.h>

#include "../libc/model.h"
#include "guards.h"

// A replay's harness defines this. A call does not record how many arguments it
// passes, so only the witness can say that a conversion has none.
__attribute__((weak)) int hunt_witness_lacks_argument(char conversion);

static int is_literal(const char *format) {
  extern const char __executable_start[], __data_start[];
  return (uintptr_t)format >= (uintptr_t)__executable_start &&
         (uintptr_t)format < (uintptr_t)__data_start;
}

// The letter of the conversion that starts at `percent`.
static const char *letter_of(const char *percent) {
  return percent + 1 + strspn(percent + 1, "-+ #0123456789'.*$hlLqjzt");
}

static void check_origin(const char *format) {
  if (hunt_witness_lacks_argument == NULL || is_literal(format)) {
    return;
  }
  for (const char *at = format; (at = strchr(at, '%')) != NULL;) {
    const char *letter = letter_of(at);
    if (hunt_witness_lacks_argument(*letter) ||
        (memchr(at, '*', (size_t)(letter - at)) != NULL && hunt_witness_lacks_argument('*'))) {
      hunt_fail("memory", "a format from the input asks for an argument that is not passed");
    }
    at = letter + (*letter != '\0');
  }
}

// Takes an argument of one of parse_printf_format's types, and gives its bits.
static uintptr_t take(va_list arguments, int type) {
  if (type == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) {
    return (void)va_arg(arguments, long double), 0;
  }
  return type == PA_DOUBLE ? ((void)va_arg(arguments, double), 0) : va_arg(arguments, uintptr_t);
}

static void check_precisions(const char *format, va_list arguments) {
  enum { MOST_ARGUMENTS = 3 }; // a width, a precision and a value
  for (const char *at = format; (at = strchr(at, '%')) != NULL && *letter_of(at) != '\0';) {
    char spec[32];
    size_t length = (size_t)(letter_of(at) - at) + 1;
    if (length >= sizeof spec || memchr(at, '$', length) != NULL) {
      return;
    }
    memcpy(spec, at, length);
    spec[length] = '\0';
    int types[MOST_ARGUMENTS];
    uintptr_t values[MOST_ARGUMENTS];
    size_t count = least(parse_printf_format(spec, MOST_ARGUMENTS, types), MOST_ARGUMENTS);
    for (size_t i = 0; i < count; i++) {
      values[i] = take(arguments, types[i]);
    }
    if (strstr(spec, ".*s") != NULL && count >= 2 && values[count - 1] != 0) {
      const char *text = (const char *)values[count - 1];
      check_read(text, strnlen(text, (size_t)(int)values[count - 2]));
    }
    at += length;
  }
}

static void check_format(const char *format, va_list arguments) {
  check_origin(format);
  if (strstr(format, ".*s") != NULL) {
    va_list copy;
    va_copy(copy, arguments);
    check_precisions(format, copy);
    va_end(copy);
  }
}

int vfprintf(FILE *file, const char *format, va_list arguments) {
  check_read(file, sizeof *file);
  check_format(format, arguments);
  return INTERCEPTED(vfprintf)(file, format, arguments);
}

int vsprintf(char *buffer, const char *format, va_list arguments) {
  check_format(format, arguments);
  return INTERCEPTED(vsprintf)(buffer, format, arguments);
}

int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments) {
  check_format(format, arguments);
  return INTERCEPTED(vsnprintf)(buffer, size, format, arguments);
}

int vasprintf(char **result, const char *format, va_list arguments) {
  check_format(format, arguments);
  return INTERCEPTED(vasprintf)(result, format, arguments);
}

GUARD int vdprintf(int descriptor, const char *format, va_list arguments) {
  va_list copy;
  va_copy(copy, arguments);
  vsnprintf(NULL, 0, format, copy);
  va_end(copy);
  return REAL(vdprintf)(descriptor, format, arguments);
}

int vprintf(const char *format, va_list arguments) { return vfprintf(stdout, format, arguments); }
int printf(const char *format, ...) { FORWARD(format, vfprintf, stdout, format); }
int fprintf(FILE *file, const char *format, ...) { FORWARD(format, vfprintf, file, format); }
GUARD int dprintf(int to, const char *format, ...) { FORWARD(format, vdprintf, to, format); }
int sprintf(char *buffer, const char *format, ...) { FORWARD(format, vsprintf, buffer, format); }
int asprintf(char **to, const char *format, ...) { FORWARD(format, vasprintf, to, format); }

int snprintf(char *buffer, size_t size, const char *format, ...) {
  FORWARD(format, vsnprintf, buffer, size, format);
}
