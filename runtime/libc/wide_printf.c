// The wprintf family. Text is handled here, and each number goes through printf.
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "wide.h"

// Characters go to `file`, or else to `buffer` while it has room.
typedef struct {
  FILE *file;
  wchar_t *buffer;
  uint64_t room, count;
  int failed;
  const wchar_t *at;
  va_list arguments;
} wide_printer;

typedef struct {
  char flags[8], size[3], letter;
  int width, precision; // a negative width pads on the right; a negative precision is none
} directive;

static void emit(wide_printer *out, wchar_t c) {
  if (out->file != NULL) {
    out->failed |= fputwc(c, out->file) == WEOF;
  } else if (out->count < out->room) {
    out->buffer[out->count] = c;
  }
  out->count++;
}

static void pad(wide_printer *out, int64_t width, uint64_t length) {
  uint64_t count = width > 0 ? excess((uint64_t)width, length) : 0;
  for (count = hunt_concrete_size(count, "wprintf with a symbolic width"); count > 0; count--) {
    emit(out, ' ');
  }
}

static void emit_field(wide_printer *out, int width, const wchar_t *text, uint64_t length) {
  pad(out, width, length);
  for (uint64_t i = 0; i < length; i++) {
    emit(out, text[i]);
  }
  pad(out, -(int64_t)width, length);
}

static void emit_bytes(wide_printer *out, int width, const char *text, size_t most) {
  size_t size = strnlen(text, most > INT_MAX ? most : most * MB_CUR_MAX);
  wchar_t *wide = hunt_private((size + 1) * sizeof *wide);
  size_t length = mbsnrtowcs(wide, &text, size, least(size, most), &(mbstate_t){0});
  out->failed |= length == (size_t)-1;
  if (!out->failed) {
    emit_field(out, width, wide, length);
  }
}

static void read_letters(wide_printer *out, const wchar_t *allowed, char *to, size_t size) {
  for (size_t count = 0; *out->at != 0 && wcschr(allowed, *out->at) != NULL; out->at++) {
    if (count + 1 < size) {
      to[count++] = (char)*out->at;
    }
  }
}

static int read_count(wide_printer *out) {
  if (*out->at == '*') {
    out->at++;
    return va_arg(out->arguments, int);
  }
  uint64_t count = 0;
  for (; is_digit((uint32_t)*out->at); out->at++) {
    count = least(count * 10 + (*out->at & 15), INT_MAX);
  }
  return (int)count;
}

static directive read_directive(wide_printer *out) {
  directive d = {.precision = -1};
  read_letters(out, L"-+ 0#'", d.flags, sizeof d.flags);
  d.width = read_count(out);
  if (d.width > 0 && strchr(d.flags, '-') != NULL) {
    d.width = -d.width;
  }
  if (*out->at == '.') {
    out->at++;
    d.precision = read_count(out);
  }
  read_letters(out, L"hlLqjzt", d.size, sizeof d.size);
  d.letter = (char)hunt_concrete(least((uint32_t)*out->at, 127), 128);
  out->at += d.letter != '\0';
  return d;
}

static int is_long(const directive *d) { return d->size[0] != '\0' && d->size[0] != 'h'; }

static int print_number(char *text, size_t size, const directive *d, va_list arguments) {
  char format[sizeof d->flags + sizeof d->size + 8];
  char *end = stpcpy(stpcpy(stpcpy(stpcpy(format, "%"), d->flags), "*.*"), d->size);
  end[0] = d->letter;
  end[1] = '\0';
  if (strchr("diuoxXp", d->letter) == NULL) {
    return d->size[0] == 'L'
               ? snprintf(text, size, format, d->width, d->precision, va_arg(arguments, long double))
               : snprintf(text, size, format, d->width, d->precision, va_arg(arguments, double));
  }
  return is_long(d) || d->letter == 'p'
             ? snprintf(text, size, format, d->width, d->precision, va_arg(arguments, long))
             : snprintf(text, size, format, d->width, d->precision, va_arg(arguments, int));
}

static void emit_number(wide_printer *out, const directive *d) {
  char text[1024];
  int length = print_number(text, sizeof text, d, out->arguments);
  if (length >= (int)sizeof text) {
    hunt_unmodelled("wprintf of a number longer than 1023 characters");
  }
  for (int i = 0; i < length; i++) {
    emit(out, text[i]);
  }
}

static void emit_string(wide_printer *out, const directive *d, const void *text) {
  size_t most = d->precision < 0 ? SIZE_MAX : (size_t)d->precision;
  if (text == NULL) {
    emit_field(out, d->width, L"(null)", most >= 6 ? 6 : 0);
  } else if (is_long(d) || d->letter == 'S') {
    emit_field(out, d->width, text, wcsnlen(text, most));
  } else {
    emit_bytes(out, d->width, text, most);
  }
}

static void convert(wide_printer *out) {
  directive d = read_directive(out);
  if (d.letter == '\0') {
    out->failed = 1;
  } else if (strchr("diuoxXpfFeEgGaA", d.letter) != NULL) {
    emit_number(out, &d);
  } else if (d.letter == 's' || d.letter == 'S') {
    emit_string(out, &d, va_arg(out->arguments, const void *));
  } else if (d.letter == 'c' || d.letter == 'C') {
    int c = va_arg(out->arguments, int);
    emit_field(out, d.width, &(wchar_t){is_long(&d) || d.letter == 'C' ? c : (wchar_t)btowc(c & 0xff)}, 1);
  } else if (d.letter == 'n') {
    memcpy(va_arg(out->arguments, void *), &out->count, is_long(&d) ? 8 : 4 >> strlen(d.size));
  } else if (d.letter == 'm') {
    emit_bytes(out, d.width, strerror(errno), SIZE_MAX);
  } else if (d.letter == '%') {
    emit(out, '%');
  } else {
    hunt_unmodelled("wprintf with a numbered argument or an unknown conversion");
  }
}

static int print(wide_printer *out, va_list arguments) {
  va_copy(out->arguments, arguments);
  while (!out->failed && *out->at != 0) {
    wchar_t c = *out->at++;
    c == '%' ? convert(out) : emit(out, c);
  }
  va_end(out->arguments);
  return out->failed ? -1 : (int)out->count;
}

int vfwprintf(FILE *file, const wchar_t *format, va_list arguments) {
  return print(&(wide_printer){.file = file, .at = format}, arguments);
}

int vswprintf(wchar_t *buffer, size_t size, const wchar_t *format, va_list arguments) {
  if (size == 0) {
    return -1;
  }
  wide_printer out = {.buffer = buffer, .room = size - 1, .at = format};
  int count = print(&out, arguments);
  buffer[least(out.count, out.room)] = 0;
  return out.count <= out.room ? count : -1;
}

// clang-format off
int vwprintf(const wchar_t *format, va_list arguments) { return vfwprintf(stdout, format, arguments); }
int wprintf(const wchar_t *format, ...) { FORWARD(format, vfwprintf, stdout, format); }
int fwprintf(FILE *file, const wchar_t *format, ...) { FORWARD(format, vfwprintf, file, format); }
int swprintf(wchar_t *buffer, size_t size, const wchar_t *format, ...) { FORWARD(format, vswprintf, buffer, size, format); }
// clang-format on
