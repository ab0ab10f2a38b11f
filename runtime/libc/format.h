// What the parts of printf share.
#ifndef HUNT_FORMAT_H
#define HUNT_FORMAT_H

#include "model.h"

// Where formatted bytes go: to `file`, or else to `buffer` while it has room.
// When the bytes are dropped only `count` is kept, and it may be symbolic.
typedef struct {
  FILE *file;
  char *buffer;
  uint64_t room;
  uint64_t count;
  int drops_bytes;
  int failed;
} format_sink;

typedef struct {
  int left, plus, space, zero, alternate;
  uint64_t width;
  int64_t precision; // negative if not given
  char conversion;
} format_spec;

void hunt_emit(format_sink *sink, const char *bytes, uint64_t count);
void hunt_emit_repeated(format_sink *sink, char byte, uint64_t count);

// A field is padding, the prefix, a body of `length` bytes, then padding.
void hunt_begin_field(format_sink *sink, const format_spec *spec, const char *prefix,
                      uint64_t length);
void hunt_end_field(format_sink *sink, const format_spec *spec, uint64_t start);

const char *hunt_sign_prefix(const format_spec *spec, uint64_t negative);
void hunt_format_float(format_sink *sink, format_spec spec, double value);
void hunt_format_long_float(format_sink *sink, format_spec spec, long double value);

// Passes over "N$" and gives N, or gives 0 if the text does not start so.
uint64_t hunt_argument_number(const char **at);

// Makes the argument of that number the next one of a format for printf.
void hunt_seek_argument(va_list arguments, va_list first, const char *format, uint64_t number);

#endif
