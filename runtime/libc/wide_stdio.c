// Wide characters on streams, and the wscanf family.
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "wide.h"

// glibc refuses a stream the kind of character that it was not first used with.
static void assume_orientation(void) {
  hunt_note_assumption("orientation", "no stream is used with both bytes and wide characters");
}

int fwide(FILE *file, int wanted) {
  (void)file;
  if (wanted == 0) {
    hunt_unmodelled("asking fwide for a stream's orientation");
  }
  assume_orientation();
  return wanted > 0 ? 1 : -1;
}

wint_t fputwc(wchar_t c, FILE *file) {
  char bytes[MB_LEN_MAX];
  size_t size = 1;
  assume_orientation();
  if (!hunt_is_unicode(NULL)) {
    bytes[0] = (char)pick((uint32_t)c <= 127, (uint32_t)c, '?');
  } else if ((size = wcrtomb(bytes, c, NULL)) == (size_t)-1) {
    return WEOF;
  }
  return fwrite(bytes, 1, size, file) == size ? (wint_t)c : WEOF;
}

int fputws(const wchar_t *text, FILE *file) {
  for (; *text != 0; text++) {
    if (fputwc(*text, file) == WEOF) {
      return EOF;
    }
  }
  return 1;
}

wint_t fgetwc(FILE *file) {
  mbstate_t state = {0};
  assume_orientation();
  for (int byte; (byte = fgetc(file)) != EOF;) {
    wchar_t c;
    size_t used = mbrtowc(&c, &(char){(char)byte}, 1, &state);
    if (used == (size_t)-1) {
      ungetc(byte, file); // glibc never gets past it
      break;
    }
    if (used != (size_t)-2) {
      return (wint_t)c;
    }
  }
  return WEOF;
}

wint_t ungetwc(wint_t c, FILE *file) {
  if (c != WEOF && c > 127) {
    hunt_unmodelled("ungetwc beyond ASCII");
  }
  return (wint_t)ungetc((int)c, file);
}

wchar_t *fgetws(wchar_t *line, int size, FILE *file) {
  int length = 0, before = errno;
  errno = 0;
  for (wint_t c = 0; length + 1 < size && c != '\n' && (c = fgetwc(file)) != WEOF;) {
    line[length++] = (wchar_t)c;
  }
  if (errno != 0) {
    return NULL;
  }
  errno = before;
  if (length == 0 && size != 1) {
    return NULL;
  }
  line[length] = 0;
  return line;
}

wint_t putwc(wchar_t c, FILE *file) { return fputwc(c, file); }
wint_t putwchar(wchar_t c) { return fputwc(c, stdout); }
wint_t getwc(FILE *file) { return fgetwc(file); }
wint_t getwchar(void) { return fgetwc(stdin); }

static const char *ascii(const wchar_t *text) { return hunt_narrowed(text, "wscanf beyond ASCII"); }

// glibc's headers choose between two names for each function.
#define WSCANF_FAMILY(prefix)                                                                      \
  int prefix##vfwscanf(FILE *file, const wchar_t *format, va_list arguments) {                     \
    assume_orientation();                                                                          \
    return vfscanf(file, ascii(format), arguments);                                                \
  }                                                                                                \
  int prefix##vswscanf(const wchar_t *text, const wchar_t *format, va_list arguments) {            \
    return vsscanf(ascii(text), ascii(format), arguments);                                         \
  }                                                                                                \
  int prefix##vwscanf(const wchar_t *format, va_list arguments) {                                  \
    return vfwscanf(stdin, format, arguments);                                                     \
  }                                                                                                \
  int prefix##fwscanf(FILE *file, const wchar_t *format, ...) {                                    \
    FORWARD(format, vfwscanf, file, format);                                                       \
  }                                                                                                \
  int prefix##swscanf(const wchar_t *text, const wchar_t *format, ...) {                           \
    FORWARD(format, vswscanf, text, format);                                                       \
  }                                                                                                \
  int prefix##wscanf(const wchar_t *format, ...) { FORWARD(format, vfwscanf, stdin, format); }

WSCANF_FAMILY()
WSCANF_FAMILY(__isoc99_)
