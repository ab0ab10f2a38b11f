// Wide strings. ASan intercepts only their lengths, wcscat, wcsdup and the conversions.
#include <stdarg.h>
#include <wchar.h>

#include "../libc/model.h"
#include "guards.h"
#include "printed.h"

static void check_wide(const wchar_t *text) { (void)wcslen(text); }

GUARD wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count) { return memcpy(to, from, count * sizeof *to); }
GUARD wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) { return memmove(to, from, count * sizeof *to); }
GUARD wchar_t *wmempcpy(wchar_t *to, const wchar_t *from, size_t count) { return wmemcpy(to, from, count) + count; }

GUARD wchar_t *wmemset(wchar_t *to, wchar_t c, size_t count) {
  for (size_t i = 0; i < count; i++) {
    to[i] = c;
  }
  return to;
}

GUARD wchar_t *wmemchr(const wchar_t *text, wchar_t c, size_t count) {
  for (; count > 0 && *text != c; count--) {
    text++;
  }
  return count > 0 ? (wchar_t *)text : NULL;
}

GUARD int wmemcmp(const wchar_t *a, const wchar_t *b, size_t count) {
  for (; count > 0 && *a == *b; count--) {
    a++, b++;
  }
  return count > 0 ? (*a > *b) - (*a < *b) : 0;
}

GUARD int wcsncmp(const wchar_t *a, const wchar_t *b, size_t most) {
  for (; most > 0 && *a == *b && *a != 0; most--) {
    a++, b++;
  }
  return most > 0 ? (*a > *b) - (*a < *b) : 0;
}

GUARD wchar_t *wcpcpy(wchar_t *to, const wchar_t *from) { return wmempcpy(to, from, wcslen(from) + 1) - 1; }

GUARD wchar_t *wcpncpy(wchar_t *to, const wchar_t *from, size_t size) {
  size_t length = wcsnlen(from, size);
  return wmemset(wmempcpy(to, from, length), 0, size - length);
}

GUARD wchar_t *wcscpy(wchar_t *to, const wchar_t *from) { return wcpcpy(to, from), to; }
GUARD wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t size) { return wcpncpy(to, from, size), to; }
GUARD int wcscmp(const wchar_t *a, const wchar_t *b) { return wcsncmp(a, b, SIZE_MAX); }

GUARD wchar_t *wcschr(const wchar_t *text, wchar_t c) {
  while (*text != c && *text != 0) {
    text++;
  }
  return *text == c ? (wchar_t *)text : NULL;
}

GUARD wchar_t *wcsrchr(const wchar_t *text, wchar_t c) { return check_wide(text), REAL(wcsrchr)(text, c); }

GUARD wchar_t *wcsstr(const wchar_t *text, const wchar_t *part) {
  size_t length = wcslen(part);
  for (; wcsncmp(text, part, length) != 0; text++) {
    if (*text == 0) {
      return NULL;
    }
  }
  return (wchar_t *)text;
}

static size_t span(const wchar_t *text, const wchar_t *set, int inside) {
  size_t length = 0;
  while (text[length] != 0 && (wcschr(set, text[length]) != NULL) == inside) {
    length++;
  }
  return length;
}

GUARD size_t wcsspn(const wchar_t *text, const wchar_t *set) { return span(text, set, 1); }
GUARD size_t wcscspn(const wchar_t *text, const wchar_t *set) { return span(text, set, 0); }

GUARD wchar_t *wcspbrk(const wchar_t *text, const wchar_t *set) {
  text += wcscspn(text, set);
  return *text != 0 ? (wchar_t *)text : NULL;
}

GUARD int fputws(const wchar_t *text, FILE *file) { return check_wide(text), REAL(fputws)(text, file); }

GUARD wchar_t *fgetws(wchar_t *line, int size, FILE *file) {
  wchar_t *result = REAL(fgetws)(line, size, file);
  return result != NULL ? check_wide(line), result : NULL;
}

GUARD int vfwprintf(FILE *file, const wchar_t *format, va_list arguments) {
  read_printed((any_text){format, 1}, arguments);
  return REAL(vfwprintf)(file, format, arguments);
}

// It prints aside first, so that no overflow happens before it is reported.
GUARD int vswprintf(wchar_t *buffer, size_t size, const wchar_t *format, va_list arguments) {
  read_printed((any_text){format, 1}, arguments);
  const wchar_t *bad = __asan_region_is_poisoned(buffer, least(size, 1 << 20) * sizeof *buffer);
  if (bad != NULL) {
    size_t room = (size_t)(bad - buffer);
    wchar_t aside[room + 2];
    va_list copy;
    va_copy(copy, arguments);
    check_write(buffer, (REAL(vswprintf)(aside, room + 1, format, copy) < 0 ? room + 1 : wcslen(aside) + 1) * sizeof *buffer);
    va_end(copy);
    size = room; // glibc may write to the last place
  }
  return REAL(vswprintf)(buffer, size, format, arguments);
}
