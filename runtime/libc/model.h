// What the files of the libc model share, and what the Osprey runtime uses of
// it in a hunt.
#ifndef HUNT_MODEL_H
#define HUNT_MODEL_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "branchless.h"
#include "files.h"
#include "include/hunt.h"

// The body of a variadic function that passes what follows `last` on as a va_list.
#define FORWARD(last, function, ...)                                                               \
  va_list arguments;                                                                               \
  va_start(arguments, last);                                                                       \
  int result = function(__VA_ARGS__, arguments);                                                   \
  va_end(arguments);                                                                               \
  return result

// Names something fixed that the path depends on, the first time it gets here.
#define ASSUMED(kind, text)                                                                        \
  do {                                                                                             \
    static char is_noted;                                                                          \
    if (!is_noted) {                                                                               \
      is_noted = 1;                                                                                \
      hunt_note_assumption(kind, text);                                                            \
    }                                                                                              \
  } while (0)

#define HUNT_NO_SIGNALS "no signal arrives but those that the program raises"

// Whether variables, failed calls and the kind of stdin are explored, as for a
// main. If not they are the given ones, as for a fuzz target.
extern int hunt_explores_environment;

// Forks on a condition that seldom holds. The side where it does waits for the
// others, and is dropped if its path has already had HUNT_UNLIKELY_ANSWERS.
int hunt_rarely(uint64_t condition);

// hunt_rarely on a fresh one-byte object. A name may be asked again.
int hunt_unlikely(const char *name);

// Lets the other paths go first. Only the built-in engine does.
void hunt_postpone(void);

// Makes a heap block end after `size` bytes, at most as many as it was made with.
// Does not fork. Only the built-in engine does.
void hunt_narrow_block(void *block, size_t size);

// Says what a finding is to call a block that the process starts with.
void hunt_name_block(void *block, const char *name);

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
