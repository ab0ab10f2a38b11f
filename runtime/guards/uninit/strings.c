// Checks for the strings that libc reads without MemorySanitizer seeing it.
//
// This folder is for the build with MSan alone, in which a loop that looks for a
// terminator is already the check.
#include <stdio.h>

#include "../../libc/model.h"
#include "../guards.h"
#include "../printed.h"

size_t strlen(const char *text) { return read_text((any_text){text, 0}, SIZE_MAX); }
size_t wcslen(const wchar_t *text) { return read_text((any_text){text, 1}, SIZE_MAX); }

char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }

wchar_t *wcscpy(wchar_t *to, const wchar_t *from) {
  return memcpy(to, from, (wcslen(from) + 1) * sizeof *to);
}

char *strcat(char *to, const char *from) {
  memcpy(to + strlen(to), from, strlen(from) + 1);
  return to;
}

wchar_t *wcscat(wchar_t *to, const wchar_t *from) {
  wcscpy(to + wcslen(to), from);
  return to;
}

GUARD int fputws(const wchar_t *text, FILE *file) {
  wcslen(text);
  return REAL(fputws)(text, file);
}

int vfprintf(FILE *file, const char *format, va_list arguments) {
  read_printed((any_text){format, 0}, arguments);
  return INTERCEPTED(vfprintf)(file, format, arguments);
}

int vsprintf(char *buffer, const char *format, va_list arguments) {
  read_printed((any_text){format, 0}, arguments);
  return INTERCEPTED(vsprintf)(buffer, format, arguments);
}

int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments) {
  read_printed((any_text){format, 0}, arguments);
  return INTERCEPTED(vsnprintf)(buffer, size, format, arguments);
}

GUARD int vfwprintf(FILE *file, const wchar_t *format, va_list arguments) {
  read_printed((any_text){format, 1}, arguments);
  return REAL(vfwprintf)(file, format, arguments);
}

int vswprintf(wchar_t *buffer, size_t size, const wchar_t *format, va_list arguments) {
  read_printed((any_text){format, 1}, arguments);
  return INTERCEPTED(vswprintf)(buffer, size, format, arguments);
}

#include "../variadic.h"
