// The strings that come from outside: arguments, and the values of variables.
//
// Making one does not fork, so one that the program ignores, only prints or only
// opens costs no path. Its block ends at its terminator, as a formula.
#include <string.h>

#include "model.h"

// A longer string's block is as long as the bound, which keeps the formula small.
enum { MEASURED_BYTES = 64 };

// A witness is asked to end a string within so many bytes.
enum { PREFERRED_BYTES = 24 };

// The arguments after these have at most MEASURED_BYTES, whatever the bound.
enum { LONG_ARGUMENTS = 2 };

typedef struct made_text {
  char *block, *text;
  size_t bound;
  uint64_t size; // of the block
  const char *label;
  struct made_text *next;
} made_text;

static made_text *texts;

// The size of a block that ends with the first NUL among `count` bytes, which come
// after `skipped` others; or `otherwise`. Does not fork.
static uint64_t size_to_nul(const char *bytes, size_t count, size_t skipped, uint64_t otherwise) {
  for (size_t i = count; i-- > 0;) {
    otherwise = pick(bytes[i] == '\0', skipped + i + 1, otherwise);
  }
  return otherwise;
}

char *hunt_make_text(const char *prefix, const char *name, const char *label, size_t bound) {
  size_t skipped = strlen(prefix);
  char *fresh = hunt_private(bound), *block = hunt_private(skipped + bound + 1);
  if (bound > 0) {
    klee_make_symbolic(fresh, bound, name);
  }
  for (size_t i = 0; i < least(bound, PREFERRED_BYTES); i++) {
    prefer(fresh, fresh[i] == '\0');
  }
  memcpy(mempcpy(block, prefix, skipped), fresh, bound);
  uint64_t size = size_to_nul(fresh, least(bound, MEASURED_BYTES), skipped, skipped + bound + 1);
  made_text *added = hunt_private(sizeof *added);
  *added = (made_text){block, block + skipped, bound, size, label, texts};
  texts = added;
  if (bound > MEASURED_BYTES) {
    ASSUMED("string-end", "an argument or variable of 64 bytes or more is not read past its end");
  }
  hunt_name_block(block, label);
  hunt_narrow_block(block, size);
  return block;
}

// Finds the string that `text` points into, and makes the offset a constant.
static const made_text *owner_of(const char *text, size_t *offset) {
  (void)*(const volatile char *)text;
  for (const made_text *made = texts; made != NULL; made = made->next) {
    uint64_t distance = (uintptr_t)text - (uintptr_t)made->text;
    if (forked(distance <= made->bound)) {
      *offset = hunt_concrete(distance, made->bound + 1);
      return made;
    }
  }
  return NULL;
}

// Copies the string and what follows it, and returns its length. The program may
// have written over the terminator, so that is checked.
static uint64_t peek(const made_text *made, size_t offset, char *copy) {
  size_t count = made->bound - offset + 1, skipped = (size_t)(made->text - made->block) + offset;
  hunt_narrow_block(made->block, skipped + count);
  memcpy(copy, made->block + skipped, count);
  hunt_narrow_block(made->block, made->size);
  uint64_t size = size_to_nul(copy, count - 1, skipped, skipped + count + (copy[count - 1] != 0));
  if (size > made->size) {
    (void)((volatile char *)made->block)[size - 1];
  }
  return size - skipped - 1;
}

int hunt_copy_outside_text(const char *text, hunt_outside_text *copy) {
  size_t offset;
  const made_text *made = owner_of(text, &offset);
  if (made != NULL) {
    char *bytes = hunt_private(made->bound - offset + 1);
    peek(made, offset, bytes);
    *copy = (hunt_outside_text){bytes, made->bound - offset, offset == 0 ? made->label : NULL};
  }
  return made != NULL;
}

size_t hunt_printed_length(const char *text) {
  size_t offset;
  const made_text *made = texts != NULL ? owner_of(text, &offset) : NULL;
  if (made == NULL) {
    return strlen(text);
  }
  char copy[made->bound - offset + 1];
  return peek(made, offset, copy);
}

// The count stays symbolic, and so does each pointer, which is NULL past the last
// argument. So a program that ignores its later arguments is explored once.
int hunt_command_line(char ***vector, char *program, int most, int may_be_given) {
  uint8_t count;
  klee_make_symbolic(&count, sizeof count, HUNT_ARGUMENT_COUNT);
  if (may_be_given && forked(count == 0)) {
    return 0;
  }
  if (may_be_given) {
    hunt_postpone();
  }
  klee_assume(between(count, 1, (unsigned)most + 1));
  char **arguments = *vector = hunt_private(((size_t)most + 2) * sizeof *arguments);
  arguments[0] = program;
  for (int i = 1; i <= most; i++) {
    char name[HUNT_NAME_SIZE], label[HUNT_NAME_SIZE];
    size_t bound = hunt_input_bytes;
    if (i > LONG_ARGUMENTS && bound > MEASURED_BYTES) {
      ASSUMED("argument-length", "each argument after the second has at most 64 bytes");
      bound = MEASURED_BYTES;
    }
    char *text = hunt_make_text("", hunt_numbered(name, HUNT_ARGUMENT, (unsigned)i),
                                hunt_joined(hunt_numbered(label, "argv[", (unsigned)i), "]"), bound);
    arguments[i] = (char *)pick(i < count, (uintptr_t)text, 0);
  }
  hunt_name_block(arguments, "argv");
  hunt_narrow_block(arguments, (count + UINT64_C(1)) * sizeof *arguments);
  return count;
}
