// What the files of the libc model share, and what the Osprey runtime uses of
// it in a hunt.
#ifndef HUNT_MODEL_H
#define HUNT_MODEL_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "branchless.h"
#include "include/hunt.h"

// The body of a variadic function that passes what follows `last` on as a va_list.
#define FORWARD(last, function, ...)                                                               \
  va_list arguments;                                                                               \
  va_start(arguments, last);                                                                       \
  int result = function(__VA_ARGS__, arguments);                                                   \
  va_end(arguments);                                                                               \
  return result

// Zeroed memory of the model's own. It stays reachable and does not come from
// malloc, so that neither a leak check nor an allocation policy sees it.
void *hunt_private(size_t size);

// Ends the path as unmodelled, naming the function or the limit.
_Noreturn void hunt_unmodelled(const char *what);

// Continues with one value that `value` can have, and ends the path as
// unmodelled for all the others.
uint64_t hunt_sample(uint64_t value, const char *what);

// Forks on one value after another. Exact, but a wide value never runs out.
uint64_t hunt_enumerate(uint64_t value);

// hunt_concrete for a size with no useful bound: sizes above the model's limit
// end as unmodelled.
uint64_t hunt_concrete_size(uint64_t size, const char *what);

// Writes the `count` decimal digits of `value`, which must be below 10^count.
void hunt_decimal_digits(uint64_t value, uint8_t *digits, uint64_t count);

// How many decimal digits `value` has. Does not fork.
uint64_t hunt_decimal_width(uint64_t value);

// The two strings joined, in private memory.
const char *hunt_joined(const char *first, const char *second);

// Writes PREFIX, then `number` in decimal, to `name`, and returns it.
enum { HUNT_NAME_SIZE = 48 };
const char *hunt_numbered(char name[HUNT_NAME_SIZE], const char *prefix, uint64_t number);

// Fills a buffer from the next object entropy.N.
void hunt_entropy(void *buffer, size_t size);

// The contents of a file or of stdin. `length` may be symbolic, and is at most
// `bound`, the size of `bytes`.
typedef struct hunt_file {
  uint8_t *bytes;
  uint64_t bound;
  uint64_t length;
  // When set, makes the contents from `source` on first use.
  void (*fill)(struct hunt_file *file);
  uint64_t source;
  int is_endless; // a device: its end is a limit of the model
} hunt_file;

// An open file. Only Osprey's input() leaves `position` symbolic.
typedef struct hunt_cursor {
  hunt_file *file; // NULL where output is checked, then dropped
  uint64_t position;
  int flags; // as given to open
  // When set, moves the position past an earlier read before the next one.
  void (*catch_up)(struct hunt_cursor *cursor);
} hunt_cursor;

// The cursor of stdin, caught up.
hunt_cursor *hunt_stdin(void);

// Finds or creates a file as open does, or sets errno and returns NULL.
hunt_file *hunt_file_open(const char *path, int flags);

// Gives a file the lowest free descriptor. Returns -1 for NULL.
int hunt_descriptor_open(hunt_file *file, int flags);

// The cursor of a descriptor, ready for use, or NULL with errno set.
hunt_cursor *hunt_descriptor(int descriptor);

// The bytes read and the size of a file are constants.
size_t hunt_cursor_read(hunt_cursor *cursor, void *buffer, size_t size);
size_t hunt_cursor_write(hunt_cursor *cursor, const void *buffer, size_t size);
uint64_t hunt_file_size(hunt_file *file);

// Whether what is written to a stream is never read back.
int hunt_drops_output(FILE *file);

// Counts `size` bytes as written to such a stream, and says whether that fails.
// Does not fork.
uint64_t hunt_drop(FILE *file, uint64_t size);

// strlen for a string that is only printed.
size_t hunt_printed_length(const char *text);

// Starts the name of an object that marks an argument which a format from the
// input asks for. The conversion's letter follows.
#define HUNT_FORMAT_MARK "model.argument."

// The bytes that /dev/urandom gives before the model's limit.
enum { HUNT_DEVICE_BYTES = 256 };

#endif
