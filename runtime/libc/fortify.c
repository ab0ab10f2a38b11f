// The calls of _FORTIFY_SOURCE. The engines check each access themselves, so
// these ignore the sizes that the compiler worked out.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

#define COPY_CHECK(name, type, source_type)                                                        \
  type *__##name##_chk(type *to, source_type from, size_t size, size_t room) {                     \
    return name(to, from, size);                                                                   \
  }
#define STRING_CHECK(name)                                                                         \
  char *__##name##_chk(char *to, const char *from, size_t room) { return name(to, from); }

COPY_CHECK(memcpy, void, const void *)
COPY_CHECK(memmove, void, const void *)
COPY_CHECK(mempcpy, void, const void *)
COPY_CHECK(memset, void, int)
COPY_CHECK(strncpy, char, const char *)
COPY_CHECK(stpncpy, char, const char *)
COPY_CHECK(strncat, char, const char *)
STRING_CHECK(strcpy)
STRING_CHECK(stpcpy)
STRING_CHECK(strcat)

void __explicit_bzero_chk(void *block, size_t size, size_t room) { memset(block, 0, size); }

int __vprintf_chk(int level, const char *format, va_list rest) { return vprintf(format, rest); }

int __vfprintf_chk(FILE *file, int level, const char *format, va_list rest) {
  return vfprintf(file, format, rest);
}

int __vsprintf_chk(char *to, int level, size_t room, const char *format, va_list rest) {
  return vsprintf(to, format, rest);
}

int __vsnprintf_chk(char *to, size_t size, int level, size_t room, const char *format,
                    va_list rest) {
  return vsnprintf(to, size, format, rest);
}

int __vasprintf_chk(char **to, int level, const char *format, va_list rest) {
  return vasprintf(to, format, rest);
}

int __printf_chk(int level, const char *format, ...) { FORWARD(format, vprintf, format); }

int __fprintf_chk(FILE *file, int level, const char *format, ...) {
  FORWARD(format, vfprintf, file, format);
}

int __sprintf_chk(char *to, int level, size_t room, const char *format, ...) {
  FORWARD(format, vsprintf, to, format);
}

int __snprintf_chk(char *to, size_t size, int level, size_t room, const char *format, ...) {
  FORWARD(format, vsnprintf, to, size, format);
}

int __asprintf_chk(char **to, int level, const char *format, ...) {
  FORWARD(format, vasprintf, to, format);
}

char *__fgets_chk(char *to, size_t room, int size, FILE *file) { return fgets(to, size, file); }

size_t __fread_chk(void *to, size_t room, size_t size, size_t count, FILE *file) {
  return fread(to, size, count, file);
}

ssize_t __read_chk(int from, void *to, size_t size, size_t room) { return read(from, to, size); }

void __chk_fail(void) { abort(); }
void __stack_chk_fail(void) { abort(); }
