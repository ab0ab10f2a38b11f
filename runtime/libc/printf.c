// The printf family. A number printed to stdout or stderr adds only its width
// to the count, which takes no fork; elsewhere the fork is on that width.
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "format.h"

void hunt_emit(format_sink *sink, const char *bytes, uint64_t count) {
  if (sink->file != NULL && !sink->drops_bytes) {
    sink->failed |= fwrite(bytes, 1, count, sink->file) != count;
  } else if (!sink->drops_bytes && sink->count < sink->room) {
    uint64_t fits = sink->room - sink->count < count ? sink->room - sink->count : count;
    memcpy(sink->buffer + sink->count, bytes, hunt_concrete(fits, count + 1));
  }
  sink->count += count;
}

void hunt_emit_repeated(format_sink *sink, char byte, uint64_t count) {
  if (sink->drops_bytes) {
    sink->count += count;
    return;
  }
  for (count = hunt_concrete_size(count, "printf with a symbolic width"); count > 0; count--) {
    hunt_emit(sink, &byte, 1);
  }
}

void hunt_begin_field(format_sink *sink, const format_spec *spec, const char *prefix,
                      uint64_t length) {
  uint64_t size = strlen(prefix), padding = spec->left ? 0 : excess(spec->width, size + length);
  hunt_emit_repeated(sink, ' ', spec->zero ? 0 : padding);
  hunt_emit(sink, prefix, size);
  hunt_emit_repeated(sink, '0', spec->zero ? padding : 0);
}

void hunt_end_field(format_sink *sink, const format_spec *spec, uint64_t start) {
  if (spec->left) {
    hunt_emit_repeated(sink, ' ', excess(spec->width, sink->count - start));
  }
}

const char *hunt_sign_prefix(const format_spec *spec, uint64_t negative) {
  if (forked(negative)) {
    return "-";
  }
  return spec->plus ? "+" : spec->space ? " " : "";
}

static void format_bytes(format_sink *sink, format_spec spec, const char *bytes, uint64_t length) {
  uint64_t start = sink->count;
  spec.zero = 0;
  hunt_begin_field(sink, &spec, "", length);
  hunt_emit(sink, bytes, length);
  hunt_end_field(sink, &spec, start);
}

static void format_string(format_sink *sink, format_spec spec, const char *text) {
  if (text == NULL) {
    text = spec.precision < 0 || spec.precision >= 6 ? "(null)" : "";
  }
  format_bytes(sink, spec, text,
               sink->drops_bytes && spec.precision < 0 ? hunt_printed_length(text)
                                                       : strnlen(text, (size_t)spec.precision));
}

static void format_wide(format_sink *sink, format_spec spec, const wchar_t *text) {
  if (text == NULL) {
    format_string(sink, spec, NULL);
    return;
  }
  size_t most = (size_t)spec.precision, count = wcsnlen(text, most);
  size_t room = least(count * MB_CUR_MAX, most);
  char *bytes = hunt_private(room);
  size_t length = wcsnrtombs(bytes, &text, count, room, NULL);
  sink->failed |= length == (size_t)-1;
  format_bytes(sink, spec, bytes, sink->failed ? 0 : length);
}

// `bits` is the size of one digit, or 0 for decimal.
static uint64_t digit_count(uint64_t value, uint64_t bits) {
  if (bits == 0) {
    return hunt_decimal_width(value);
  }
  uint64_t count = 1;
  for (uint64_t n = 1; n * bits < 64; n++) {
    count = pick(value >> (n * bits) != 0, n + 1, count);
  }
  return count;
}

static void emit_digits(format_sink *sink, uint64_t value, uint64_t bits, uint64_t count,
                        char ten) {
  uint8_t digits[22];
  if (bits == 0 && count > 0) {
    hunt_decimal_digits(value, digits, count);
  }
  for (uint64_t i = 0; bits != 0 && i < count; i++) {
    uint64_t digit = value >> (bits * (count - 1 - i)) & ((1u << bits) - 1);
    digits[i] = (uint8_t)(digit + pick(digit < 10, '0', (uint64_t)ten - 10));
  }
  hunt_emit(sink, (const char *)digits, count);
}

static void format_integer(format_sink *sink, format_spec spec, uint64_t value) {
  char conversion = spec.conversion;
  int is_signed = conversion == 'd' || conversion == 'i';
  uint64_t bits = conversion == 'o' ? 3 : (conversion | 0x20) == 'x' ? 4 : 0;
  uint64_t negative = is_signed ? value >> 63 : 0;
  value = pick(negative, -value, value);
  uint64_t count = pick((value == 0) & (spec.precision == 0), 0, digit_count(value, bits));
  uint64_t zeros = spec.precision > 0 ? excess((uint64_t)spec.precision, count) : 0;
  if (spec.alternate && bits == 3) {
    zeros |= (zeros == 0) & ((value != 0) | (count == 0));
  }
  uint64_t shows_base = (spec.alternate && bits == 4) & (value != 0);
  if (sink->drops_bytes) {
    uint64_t length = (negative | (is_signed && (spec.plus || spec.space))) + 2 * shows_base;
    length += zeros + count;
    sink->count += length + excess(spec.width, length);
    return;
  }
  const char *prefix = is_signed ? hunt_sign_prefix(&spec, negative) : "";
  if (forked(shows_base)) {
    prefix = conversion == 'X' ? "0X" : "0x";
  }
  spec.zero &= spec.precision < 0;
  // Leading zeros are digits too, so %02x has one width and takes no fork.
  uint64_t start = sink->count, length = zeros + count;
  if (spec.zero && !spec.left) {
    length += excess(spec.width, strlen(prefix) + length);
  }
  length = hunt_concrete_size(length, "printf with a symbolic width");
  count = least(length, bits == 0 ? 19 : 63 / bits + 1);
  if (bits == 0 && length > 19) {
    count = hunt_concrete(hunt_decimal_width(value), 21);
  }
  hunt_begin_field(sink, &spec, prefix, length);
  hunt_emit_repeated(sink, '0', length - count);
  emit_digits(sink, value, bits, count, conversion == 'X' ? 'A' : 'a');
  hunt_end_field(sink, &spec, start);
}

static void format_pointer(format_sink *sink, format_spec spec, const void *pointer) {
  if (!sink->drops_bytes && pointer == NULL) {
    format_bytes(sink, spec, "(nil)", 5);
    return;
  }
  spec.conversion = 'x';
  spec.alternate = 1;
  uint64_t start = sink->count;
  format_integer(sink, spec, (uintptr_t)pointer);
  sink->count += excess(pick(pointer == NULL, 5, 0), sink->count - start);
}

typedef struct {
  const char *text, *at;
  va_list first, arguments;
  int is_from_input; // this conversion is
  char letter;       // the one that takes the next argument
} format_cursor;

// A replay cannot see that an argument is missing. So the witness gets a mark for
// each one that the input asks for, which becomes 1 once the argument is read.
static const uint8_t *mark_argument(const format_cursor *format) {
  if (!format->is_from_input) {
    return NULL;
  }
  uint8_t *mark = hunt_private(1);
  klee_make_symbolic(mark, 1, hunt_joined(HUNT_FORMAT_MARK, (char[2]){format->letter}));
  prefer(mark, *mark == 0);
  return mark;
}

#define NEXT_ARGUMENT(format, type)                                                                \
  ({                                                                                               \
    const uint8_t *mark = mark_argument(format);                                                   \
    type argument = va_arg((format)->arguments, type);                                             \
    if (mark != NULL) {                                                                            \
      klee_assume(*mark == 1);                                                                     \
    }                                                                                              \
    argument;                                                                                      \
  })

static int accept(format_cursor *format, char c) {
  if (forked(*format->at == c)) {
    format->at++;
    return 1;
  }
  return 0;
}

// A number of 0 stands for the next argument.
static void seek(format_cursor *format, uint64_t number) {
  if (number != 0) {
    hunt_seek_argument(format->arguments, format->first, format->text, number);
  }
}

static int64_t read_count(format_cursor *format) {
  if (accept(format, '*')) {
    format->letter = '*';
    seek(format, hunt_argument_number(&format->at));
    return NEXT_ARGUMENT(format, int);
  }
  uint64_t count = 0;
  while (is_digit((uint8_t)*format->at)) {
    count = least(count * 10 + ((uint8_t)*format->at++ & 15u), INT32_MAX);
  }
  return (int64_t)count;
}

static format_spec read_spec(format_cursor *format) {
  format_spec spec = {.precision = -1};
  for (int *flag, ignored;; *flag = 1) {
    if (accept(format, '-')) {
      flag = &spec.left;
    } else if (accept(format, '+')) {
      flag = &spec.plus;
    } else if (accept(format, ' ')) {
      flag = &spec.space;
    } else if (accept(format, '0')) {
      flag = &spec.zero;
    } else if (accept(format, '#')) {
      flag = &spec.alternate;
    } else if (accept(format, '\'')) {
      flag = &ignored;
    } else {
      break;
    }
  }
  int64_t width = read_count(format);
  if (forked(width < 0)) {
    spec.left = 1;
    width = -width;
  }
  spec.width = (uint64_t)width;
  if (accept(format, '.')) {
    spec.precision = read_count(format);
  }
  return spec;
}

// The size in bytes that a length modifier stands for.
static int read_size(format_cursor *format) {
  if (accept(format, 'h')) {
    return accept(format, 'h') ? 1 : 2;
  }
  if (accept(format, 'l')) {
    accept(format, 'l');
    return 8;
  }
  if (accept(format, 'L') || accept(format, 'q')) {
    return 16;
  }
  return accept(format, 'z') || accept(format, 'j') || accept(format, 't') ? 8 : 4;
}

static uint64_t next_integer(format_cursor *format, int size, int is_signed) {
  if (size >= 8) {
    return NEXT_ARGUMENT(format, uint64_t);
  }
  unsigned value = NEXT_ARGUMENT(format, unsigned);
  if (size == 4) {
    return is_signed ? (uint64_t)(int64_t)(int)value : value;
  }
  if (size == 2) {
    return is_signed ? (uint64_t)(int64_t)(short)value : (unsigned short)value;
  }
  return is_signed ? (uint64_t)(int64_t)(signed char)value : (unsigned char)value;
}

static void convert(format_sink *sink, format_cursor *format) {
  const char *start = format->at - 1;
  format->is_from_input = symbolic(*format->at);
  uint64_t number = hunt_argument_number(&format->at);
  format_spec spec = read_spec(format);
  seek(format, number);
  int size = read_size(format);
  format->is_from_input |= symbolic(*format->at);
  char c = spec.conversion = (char)hunt_concrete((uint8_t)*format->at, 256);
  if (c == '\0') {
    sink->failed = 1;
    return;
  }
  format->at++;
  format->letter = c;
  if (strchr("diuoxX", c) != NULL) {
    format_integer(sink, spec, next_integer(format, size, c == 'd' || c == 'i'));
  } else if (c == 's' && size != 8) {
    format_string(sink, spec, NEXT_ARGUMENT(format, const char *));
  } else if (c == 'c' && size != 8) {
    format_bytes(sink, spec, &(char){(char)NEXT_ARGUMENT(format, int)}, 1);
  } else if (c == 's' || c == 'S') {
    format_wide(sink, spec, NEXT_ARGUMENT(format, const wchar_t *));
  } else if (c == 'c' || c == 'C') {
    char bytes[MB_LEN_MAX];
    size_t length = wcrtomb(bytes, NEXT_ARGUMENT(format, wchar_t), NULL);
    sink->failed |= length == (size_t)-1;
    format_bytes(sink, spec, bytes, sink->failed ? 0 : length);
  } else if (strchr("fFeEgGaA", c) != NULL && size == 16) {
    hunt_format_long_float(sink, spec, NEXT_ARGUMENT(format, long double));
  } else if (strchr("fFeEgGaA", c) != NULL) {
    hunt_format_float(sink, spec, NEXT_ARGUMENT(format, double));
  } else if (c == 'p') {
    format_pointer(sink, spec, NEXT_ARGUMENT(format, const void *));
  } else if (c == 'n') {
    memcpy(NEXT_ARGUMENT(format, void *), &sink->count, size > 8 ? 8 : (size_t)size);
  } else if (c == 'm') {
    format_string(sink, spec, strerror(errno));
  } else if (c == '%') {
    hunt_emit(sink, "%", 1);
  } else if (c == '$') {
    hunt_unmodelled("printf with an argument's number from the input");
  } else {
    hunt_emit(sink, start, (uint64_t)(format->at - start));
  }
}

static int format_to(format_sink *sink, const char *text, va_list arguments) {
  format_cursor format = {.text = text, .at = text};
  va_copy(format.first, arguments);
  va_copy(format.arguments, arguments);
  for (;;) {
    const char *stop = strchrnul(format.at, '%');
    hunt_emit(sink, format.at, (uint64_t)(stop - format.at));
    if (*stop == '\0') {
      break;
    }
    format.at = stop + 1;
    convert(sink, &format);
  }
  va_end(format.first);
  va_end(format.arguments);
  return sink->failed ? -1 : (int)sink->count;
}

int vfprintf(FILE *file, const char *format, va_list arguments) {
  format_sink sink = {.file = file, .drops_bytes = hunt_drops_output(file)};
  int count = format_to(&sink, format, arguments);
  return sink.drops_bytes ? (int)pick(hunt_drop(file, sink.count), (uint64_t)EOF, (uint64_t)count)
                          : count;
}

int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments) {
  format_sink sink = {.buffer = buffer, .room = excess(size, 1)};
  int count = format_to(&sink, format, arguments);
  if (size > 0) {
    buffer[least(sink.count, sink.room)] = '\0';
  }
  return count;
}

int vsprintf(char *buffer, const char *format, va_list arguments) {
  return vsnprintf(buffer, SIZE_MAX, format, arguments);
}

int vprintf(const char *format, va_list arguments) { return vfprintf(stdout, format, arguments); }

int vasprintf(char **result, const char *format, va_list arguments) {
  int count = vsnprintf(NULL, 0, format, arguments);
  if (count < 0 || (*result = malloc((size_t)count + 1)) == NULL) {
    return -1;
  }
  return vsprintf(*result, format, arguments);
}

int vdprintf(int descriptor, const char *format, va_list arguments) {
  FILE *file = fdopen(descriptor, "w");
  int count = file == NULL ? -1 : vfprintf(file, format, arguments);
  return count < 0 ? -1 : count | fflush(file);
}

int printf(const char *format, ...) { FORWARD(format, vfprintf, stdout, format); }
int fprintf(FILE *file, const char *format, ...) { FORWARD(format, vfprintf, file, format); }
int dprintf(int to, const char *format, ...) { FORWARD(format, vdprintf, to, format); }
int sprintf(char *buffer, const char *format, ...) { FORWARD(format, vsprintf, buffer, format); }
int asprintf(char **to, const char *format, ...) { FORWARD(format, vasprintf, to, format); }

int snprintf(char *buffer, size_t size, const char *format, ...) {
  FORWARD(format, vsnprintf, buffer, size, format);
}
