// Streams, but for printf.
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#include "../libc/model.h"
#include "guards.h"

#undef fread_unlocked
#undef fwrite_unlocked

// Stores each byte itself. ASan would check a line only afterwards, and only up
// to its first NUL.
static char *read_line(char *buffer, size_t most, FILE *file, int keeps_newline) {
  int had_failed = ferror_unlocked(file), c = 0;
  size_t count = 0;
  while (count < most && c != '\n' && (c = getc(file)) != EOF) {
    if (c != '\n' || keeps_newline) {
      buffer[count++] = (char)c;
    }
  }
  if (c == EOF && (count == 0 || (!had_failed && ferror_unlocked(file) && errno != EAGAIN))) {
    return NULL;
  }
  buffer[count] = '\0';
  return buffer;
}

GUARD char *gets(char *buffer) { return read_line(buffer, SIZE_MAX, stdin, 0); }

char *fgets(char *buffer, int size, FILE *file) {
  check_read(file, sizeof *file);
  return size > 0 ? read_line(buffer, (size_t)size - 1, file, 1) : NULL;
}

GUARD char *fgets_unlocked(char *buffer, int size, FILE *file) { return fgets(buffer, size, file); }
GUARD int fputs_unlocked(const char *text, FILE *file) { return fputs(text, file); }

GUARD size_t fread_unlocked(void *buffer, size_t size, size_t count, FILE *file) {
  return fread(buffer, size, count, file);
}

GUARD size_t fwrite_unlocked(const void *buffer, size_t size, size_t count, FILE *file) {
  return fwrite(buffer, size, count, file);
}

GUARD void perror(const char *prefix) {
  if (prefix != NULL) {
    check_string(prefix);
  }
  REAL(perror)(prefix);
}

// glibc measures the whole text before it scans any. Its headers choose between two names.
#define SCAN_GUARDS(prefix)                                                                        \
  int prefix##vsscanf(const char *text, const char *format, va_list arguments) {                   \
    check_string(text);                                                                            \
    return INTERCEPTED(prefix##vsscanf)(text, format, arguments);                                  \
  }                                                                                                \
  int prefix##sscanf(const char *text, const char *format, ...) {                                  \
    FORWARD(format, prefix##vsscanf, text, format);                                                \
  }

SCAN_GUARDS()
SCAN_GUARDS(__isoc99_)

// A FILE is a heap block, so its use after fclose is a use after free.
#define STREAM_GUARD(linkage, definition, type, name, parameters, ...)                             \
  linkage type name parameters {                                                                   \
    check_read(file, sizeof *file);                                                                \
    return definition(name)(__VA_ARGS__);                                                          \
  }

STREAM_GUARD(GUARD, REAL, int, fgetc, (FILE *file), file)
STREAM_GUARD(GUARD, REAL, int, fputc, (int c, FILE *file), c, file)
STREAM_GUARD(GUARD, REAL, int, feof, (FILE *file), file)
STREAM_GUARD(GUARD, REAL, int, ferror, (FILE *file), file)
STREAM_GUARD(GUARD, REAL, long, ftell, (FILE *file), file)
STREAM_GUARD(GUARD, REAL, int, fseek, (FILE *file, long by, int origin), file, by, origin)
STREAM_GUARD(, INTERCEPTED, int, fclose, (FILE *file), file)
STREAM_GUARD(, INTERCEPTED, int, fputs, (const char *text, FILE *file), text, file)
STREAM_GUARD(, INTERCEPTED, size_t, fread, (void *to, size_t size, size_t count, FILE *file), to,
             size, count, file)
STREAM_GUARD(, INTERCEPTED, size_t, fwrite,
             (const void *from, size_t size, size_t count, FILE *file), from, size, count, file)
