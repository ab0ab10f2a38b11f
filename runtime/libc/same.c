// Runs two versions of a program on one path, and compares what they do.
//
// The link gives each version its own copy of the whole model, this file too, and
// sends the version's uses of exit, klee_make_symbolic and hunt_decimal_digits to
// the functions here. Only hunt_same_shared is common to both.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model.h"

typedef struct record {
  const char *name;
  uint8_t *bytes; // with one more, which holds the filler
  uint64_t size, value;
  int is_served;
  struct record *next;
} record;

typedef struct {
  record *first, *last;
} list;

typedef struct {
  list observed;
  hunt_file *output, *errors;
} account;

__attribute__((weak)) struct {
  list objects, decimals; // those that the old version made
  account old, new;
  int is_new; // the new version has begun
  void (*run_new)(void);
} hunt_same_shared;

#define shared hunt_same_shared

static account own;

static record *append(list *to, const void *bytes, uint64_t size, uint8_t filler) {
  record *added = hunt_private(sizeof *added);
  added->size = size;
  added->bytes = memcpy(hunt_private(size + 1), bytes, size);
  added->bytes[size] = filler;
  *(to->last != NULL ? &to->last->next : &to->first) = added;
  return to->last = added;
}

static int begins_with(const char *text, const char *start) {
  for (; *start != '\0' && *text == *start; text++, start++) {
  }
  return *start == '\0';
}

// The new version gets the old one's objects by name and in order, as a replay serves them.
void hunt_same_make_symbolic(void *address, size_t size, const char *name) {
  name = name != NULL ? name : "";
  int is_input = !begins_with(name, "model.digits.") && !begins_with(name, "model.width.");
  for (record *made = shared.objects.first; is_input && shared.is_new && made != NULL; made = made->next) {
    if (!made->is_served && begins_with(made->name, name) && begins_with(name, made->name)) {
      made->is_served = 1;
      memcpy(memset(address, 0, size), made->bytes, size < made->size ? size : made->size);
      while (shared.objects.first != NULL && shared.objects.first->is_served) {
        shared.objects.first = shared.objects.first->next;
      }
      return;
    }
  }
  klee_make_symbolic(address, size, name);
  if (is_input && !shared.is_new) {
    append(&shared.objects, address, size, 0)->name = hunt_joined(name, "");
  }
}

// A solver finds it hard that a number has only one spelling, so equal numbers share their digits.
void hunt_same_decimal_digits(uint64_t value, uint8_t *digits, uint64_t count) {
  record *earlier = symbolic(value) && shared.is_new ? shared.decimals.first : NULL;
  if (earlier != NULL) {
    shared.decimals.first = earlier->next;
    if (earlier->size == count && forked(earlier->value == value)) {
      memcpy(digits, earlier->bytes, count);
      return;
    }
  }
  hunt_decimal_digits(value, digits, count);
  if (symbolic(value) && !shared.is_new) {
    append(&shared.decimals, digits, count, 0)->value = value;
  }
}

// The last such object in a witness says how far its path got.
void hunt_same_mark(const char *stage) {
  uint8_t mark;
  klee_make_symbolic(&mark, sizeof mark, hunt_joined("model.same.", stage));
}

void hunt_same_observing(void) { hunt_same_mark("observing"); }

// Bytes past the end count as the filler.
void hunt_same_observe(const void *bytes, size_t size, uint8_t filler) {
  append(&own.observed, bytes, size, filler);
}

static hunt_file *capture(int descriptor) {
  hunt_file *file = hunt_file_new(HUNT_REGULAR);
  int opened = hunt_descriptor_open(file, O_WRONLY | O_APPEND);
  dup2(opened, descriptor);
  close(opened);
  return file;
}

// Runs before the version's constructors.
void hunt_same_start(void) {
  own.output = capture(STDOUT_FILENO);
  own.errors = capture(STDERR_FILENO);
}

// Handlers and destructors wait for the end of the path, where both versions' run.
_Noreturn void hunt_same_exit(int status) {
  uint8_t low = (uint8_t)status;
  hunt_same_observe(&low, sizeof low, 0);
  if (!shared.is_new) {
    shared.is_new = 1;
    hunt_same_mark("new");
    shared.run_new();
  }
  hunt_same_mark("new");
  exit(0);
}

_Noreturn void hunt_same_run(int (*entry)(void), void (*run_new)(void)) {
  shared.run_new = run_new;
  hunt_same_exit(entry());
}

// Runs after the version's destructors.
void hunt_same_stop(int is_new) {
  fflush(stdout);
  fflush(stderr);
  *(is_new ? &shared.new : &shared.old) = own;
}

static void require(uint64_t is_same, const char *what) {
  if (!is_same) {
    hunt_fail("differs", what);
  }
}

// Lengths that depend on the input are compared at one unknown place, which takes no fork.
static uint64_t is_same(const record *a, const record *b) {
  if (!symbolic(a->size) && !symbolic(b->size) && a->size == b->size) {
    return memcmp(a->bytes, b->bytes, a->size) == 0;
  }
  uint32_t place;
  klee_make_symbolic(&place, sizeof place, "model.same.place");
  return a->bytes[least(place, a->size)] == b->bytes[least(place, b->size)];
}

static uint64_t is_same_text(const hunt_file *a, const hunt_file *b) {
  return a->length == b->length && memcmp(a->bytes, b->bytes, a->length) == 0;
}

void hunt_same_compare(void) {
  if (!shared.is_new) {
    return;
  }
  hunt_same_mark("observing");
  const record *a = shared.old.observed.first, *b = shared.new.observed.first;
  for (; a != NULL && b != NULL; a = a->next, b = b->next) {
    require(is_same(a, b), "the results differ");
  }
  require(a == b, "the results differ");
  require(is_same_text(shared.old.output, shared.new.output), "the output differs");
  require(is_same_text(shared.old.errors, shared.new.errors), "the output differs");
}
