// The ways in which input and output go wrong.
//
// Where a failure only changes a result, that result is a formula, so a program
// that ignores it gets no further path.
#include <errno.h>

#include "model.h"

int hunt_explores_environment;

// A fresh object, which a witness leaves at zero unless the path depends on it.
static const void *answer(const char *prefix, const char *label, size_t size) {
  uint8_t *bytes = hunt_private(size);
  klee_make_symbolic(bytes, size, hunt_joined(prefix, label));
  for (size_t i = 0; i < size; i++) {
    prefer(bytes, bytes[i] == 0);
  }
  return bytes;
}

static const uint8_t *choice(const char *prefix, const char *label, unsigned last) {
  const uint8_t *chosen = answer(prefix, label, 1);
  klee_assume(*chosen <= last);
  return chosen;
}

static int may_fail(void) {
  if (!hunt_explores_environment) {
    ASSUMED("io", "no read or write fails or comes short");
    return 0;
  }
  ASSUMED("io", "one of the first 32 reads and one of the first 32 writes may fail or come short, "
                "and each stream may fail; close and fsync succeed");
  return 1;
}

uint64_t hunt_stdin_kind(void) {
  static const uint8_t *kind;
  if (!hunt_explores_environment) {
    ASSUMED("stdin", "standard input is a file");
    return HUNT_STDIN_FILE;
  }
  if (kind == NULL) {
    kind = choice(HUNT_STDIN_KIND, "", HUNT_STDIN_TERMINAL);
  }
  return *kind;
}

int hunt_stdin_is_file(void) {
  static int is_decided, is_file;
  if (!is_decided) {
    is_decided = 1;
    is_file = !hunt_rarely(hunt_stdin_kind() != HUNT_STDIN_FILE);
  }
  return is_file;
}

uint64_t hunt_output_state(void) {
  static const uint8_t *state;
  if (state == NULL && may_fail()) {
    state = choice(HUNT_OUTPUT_STATE, "", HUNT_OUTPUT_FAILS_AT_ONCE);
  }
  return state != NULL ? *state : HUNT_OUTPUT_WORKS;
}

static int has_faults(const hunt_file *file) {
  if (file->label == NULL) {
    ASSUMED("devices", "devices, temporary files and data files do not fail");
  }
  return file->label != NULL && may_fail();
}

static uint64_t read_error(hunt_file *file) {
  if (file->read_error == NULL && has_faults(file)) {
    file->read_error = choice(HUNT_FILE_READ_ERROR, file->label, HUNT_FIRST_READ_FAILS);
  }
  return file->read_error != NULL ? *file->read_error : HUNT_READS_WORK;
}

int hunt_read_fails(hunt_file *file) {
  int is_first = !file->was_read;
  file->was_read = 1;
  return is_first && hunt_rarely(read_error(file) == HUNT_FIRST_READ_FAILS) && hunt_error(EIO);
}

uint64_t hunt_end_fails(hunt_file *file) {
  if (file->has_met_end) {
    return 0;
  }
  file->has_met_end = 1;
  uint64_t fails = read_error(file) == HUNT_END_FAILS;
  errno = (int)pick(fails, EIO, (unsigned)errno);
  return fails;
}

int hunt_write_fails(hunt_file *file, uint64_t size) {
  if (!file->is_full && file->flushes < HUNT_FALLIBLE_CALLS && has_faults(file)) {
    if (file->room == NULL) {
      file->room = answer(HUNT_FILE_ROOM, file->label, sizeof *file->room);
    }
    file->is_full = hunt_rarely((size > 0) & (*file->room == file->flushed + 1));
    file->flushes++;
    file->flushed += size;
  }
  return file->is_full && forked(size > 0) && hunt_error(ENOSPC);
}

typedef struct {
  const hunt_fault *fault;
  unsigned calls;
} fault_site;

// The count stops at the bound, so that the state of an endless loop repeats.
static hunt_fault next_fault(fault_site *site, const char *name) {
  if (site->calls == HUNT_FALLIBLE_CALLS || !may_fail()) {
    return (hunt_fault){0};
  }
  if (site->fault == NULL) {
    site->fault = answer(name, "", sizeof *site->fault);
  }
  hunt_fault fault = *site->fault;
  fault.call = fault.call == ++site->calls;
  return fault;
}

hunt_fault hunt_next_read(void) {
  static fault_site reads;
  return next_fault(&reads, HUNT_READ_FAULT);
}

hunt_fault hunt_next_write(void) {
  static fault_site writes;
  return next_fault(&writes, HUNT_WRITE_FAULT);
}
