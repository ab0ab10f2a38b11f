// The C locale, which is the only one, and its multibyte conversions.
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "model.h"

char *setlocale(int category, const char *name) {
  (void)category;
  int is_c = name == NULL || *name == '\0' || strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0;
  return is_c ? "C" : NULL;
}

struct lconv *localeconv(void) {
  enum { NONE = CHAR_MAX };
  static struct lconv conventions = {
      ".",  "",   "",   "",   "",   "",   "",   "",   "",   "",   NONE, NONE,
      NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE,
  };
  return &conventions;
}

size_t __ctype_get_mb_cur_max(void) { return 1; }

static int illegal(void) {
  errno = EILSEQ;
  return -1;
}

int mbtowc(wchar_t *wide, const char *text, size_t size) {
  if (text == NULL) {
    return 0;
  }
  if (size == 0 || (uint8_t)*text > 127) {
    return illegal();
  }
  if (wide != NULL) {
    *wide = *text;
  }
  return *text != '\0';
}

int mblen(const char *text, size_t size) { return mbtowc(NULL, text, size); }

int wctomb(char *text, wchar_t wide) {
  if (text == NULL) {
    return 0;
  }
  if ((unsigned)wide > 127) {
    return illegal();
  }
  *text = (char)wide;
  return 1;
}

size_t wcslen(const wchar_t *text) {
  size_t length = 0;
  while (text[length] != 0) {
    length++;
  }
  return length;
}
