// The rest of the printf and wprintf families, on the forms that take a va_list.
#include <stdio.h>
#include <wchar.h>

#include "../libc/model.h"
#include "guards.h"

int vprintf(const char *format, va_list arguments) { return vfprintf(stdout, format, arguments); }
int printf(const char *format, ...) { FORWARD(format, vfprintf, stdout, format); }
int fprintf(FILE *file, const char *format, ...) { FORWARD(format, vfprintf, file, format); }
int sprintf(char *buffer, const char *format, ...) { FORWARD(format, vsprintf, buffer, format); }

int snprintf(char *buffer, size_t size, const char *format, ...) {
  FORWARD(format, vsnprintf, buffer, size, format);
}

GUARD int vwprintf(const wchar_t *format, va_list arguments) {
  return vfwprintf(stdout, format, arguments);
}

GUARD int wprintf(const wchar_t *format, ...) { FORWARD(format, vfwprintf, stdout, format); }

GUARD int fwprintf(FILE *file, const wchar_t *format, ...) {
  FORWARD(format, vfwprintf, file, format);
}

int swprintf(wchar_t *buffer, size_t size, const wchar_t *format, ...) {
  FORWARD(format, vswprintf, buffer, size, format);
}
