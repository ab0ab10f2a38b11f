// The printf family: a wide string or one whose precision is an argument, which
// ASan passes over, and a format that comes from the input.
#include <stdio.h>

#include "../libc/model.h"
#include "guards.h"
#include "printed.h"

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
  return percent + 1 + strspn(percent + 1, CONVERSION_MARKS "$");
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

static void check_format(const char *format, va_list arguments) {
  check_origin(format);
  read_printed((any_text){format, 0}, arguments);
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

GUARD int dprintf(int to, const char *format, ...) { FORWARD(format, vdprintf, to, format); }
int asprintf(char **to, const char *format, ...) { FORWARD(format, vasprintf, to, format); }

#include "variadic.h"
