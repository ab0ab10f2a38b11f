// The table of open files.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "model.h"

enum { DESCRIPTORS = 128 };

// What F_SETFL can change, and what the kernel adds to every file's flags.
enum { SETTABLE_FLAGS = O_APPEND | O_NONBLOCK, LARGE_FILE = 0100000 };

typedef struct {
  hunt_cursor *cursor;
  int closes_on_exec;
} slot;

static hunt_cursor standard_input = {.flags = O_RDONLY};
static hunt_cursor standard_output = {.flags = O_WRONLY};
static slot slots[DESCRIPTORS] = {
    {.cursor = &standard_input}, {.cursor = &standard_output}, {.cursor = &standard_output}};

hunt_cursor *hunt_stdin(void) {
  if (standard_input.file == NULL) {
    hunt_file *file = standard_input.file = hunt_file_new(HUNT_REGULAR);
    file->label = "stdin";
    file->bound = hunt_input_bytes;
    file->bytes = hunt_private(file->bound);
    file->length = hunt_stream("stdin", file->bytes);
  }
  if (standard_input.catch_up != NULL) {
    standard_input.catch_up(&standard_input);
    standard_input.catch_up = NULL;
  }
  return &standard_input;
}

int hunt_is_stdin(const hunt_file *file) { return file != NULL && file == standard_input.file; }

static int install(hunt_cursor *cursor, int lowest, int closes_on_exec) {
  for (int descriptor = lowest; descriptor < DESCRIPTORS; descriptor++) {
    if (slots[descriptor].cursor == NULL) {
      slots[descriptor] = (slot){cursor, closes_on_exec};
      return descriptor;
    }
  }
  hunt_unmodelled("more than 128 open files");
}

int hunt_descriptor_open(hunt_file *file, int flags) {
  if (file == NULL) {
    return -1;
  }
  hunt_cursor *cursor = hunt_private(sizeof *cursor);
  cursor->file = file;
  cursor->flags = flags;
  return install(cursor, 0, (flags & O_CLOEXEC) != 0);
}

static slot *slot_of(int descriptor) {
  slot *found = NULL;
  if ((unsigned)descriptor < DESCRIPTORS) {
    found = &slots[hunt_concrete((unsigned)descriptor, DESCRIPTORS)];
  }
  if (found == NULL || found->cursor == NULL) {
    errno = EBADF;
    return NULL;
  }
  return found;
}

hunt_cursor *hunt_descriptor(int descriptor) {
  const slot *found = slot_of(descriptor);
  return found == NULL ? NULL : found->cursor == &standard_input ? hunt_stdin() : found->cursor;
}

hunt_cursor *hunt_descriptor_unless(int descriptor, int wrong_mode) {
  hunt_cursor *cursor = hunt_descriptor(descriptor);
  if (cursor == NULL || (cursor->flags & O_ACCMODE) == wrong_mode) {
    errno = EBADF;
    return NULL;
  }
  if (cursor->file != NULL) {
    if (cursor->file->fill != NULL) {
      hunt_file_size(cursor->file);
    }
    cursor->position = hunt_concrete(cursor->position, UINT64_MAX);
  }
  return cursor;
}

static int open_path(const char *path, int flags, mode_t mode) {
  if (flags & (O_DIRECTORY | O_PATH)) {
    hunt_unmodelled("open with O_DIRECTORY, O_PATH or O_TMPFILE");
  }
  hunt_file *file = hunt_file_open(path, flags);
  if (file != NULL && file->is_made && file->opens <= 1 && (flags & O_CREAT)) {
    file->mode = mode;
  }
  return hunt_descriptor_open(file, flags);
}

// Only a call that may create the file passes a mode.
#define OPEN(path, flags)                                                                          \
  va_list arguments;                                                                               \
  va_start(arguments, flags);                                                                      \
  mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;                                   \
  va_end(arguments);                                                                               \
  return open_path(path, flags, mode)

int open(const char *path, int flags, ...) { OPEN(path, flags); }
int open64(const char *path, int flags, ...) { OPEN(path, flags); }
int __open_2(const char *path, int flags) { return open_path(path, flags, 0); }
int __open64_2(const char *path, int flags) { return open_path(path, flags, 0); }

int openat(int directory, const char *path, int flags, ...) {
  if (directory != AT_FDCWD) {
    hunt_unmodelled("openat");
  }
  OPEN(path, flags);
}

int creat(const char *path, mode_t mode) {
  return open_path(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

int close(int descriptor) {
  slot *found = slot_of(descriptor);
  if (found == NULL) {
    return -1;
  }
  found->cursor = NULL;
  return 0;
}

int dup(int descriptor) {
  const slot *found = slot_of(descriptor);
  return found == NULL ? -1 : install(found->cursor, 0, 0);
}

int dup2(int descriptor, int copy) {
  const slot *found = slot_of(descriptor);
  if (found == NULL || copy < 0) {
    return hunt_error(EBADF);
  }
  if (copy >= DESCRIPTORS) {
    hunt_unmodelled("more than 128 open files");
  }
  if (copy != descriptor) {
    slots[hunt_concrete((unsigned)copy, DESCRIPTORS)] = (slot){found->cursor, 0};
  }
  return copy;
}

static int output_is_terminal(void) {
  static int is_decided, is_terminal;
  if (!hunt_explores_environment) {
    ASSUMED("terminal", "there is no terminal");
  } else if (!is_decided) {
    is_decided = 1;
    is_terminal = hunt_unlikely(HUNT_OUTPUT_TERMINAL);
  }
  return is_terminal;
}

int isatty(int descriptor) {
  const slot *found = slot_of(descriptor);
  if (found == NULL) {
    return 0;
  }
  errno = ENOTTY;
  if (found->cursor == &standard_input) {
    return !hunt_stdin_is_file() && forked(hunt_stdin_kind() == HUNT_STDIN_TERMINAL);
  }
  return found->cursor == &standard_output && output_is_terminal();
}

int fsync(int descriptor) {
  const hunt_cursor *cursor = hunt_descriptor(descriptor);
  return cursor == NULL ? -1 : hunt_can_seek(cursor) ? 0 : hunt_error(EINVAL);
}

int fdatasync(int descriptor) { return fsync(descriptor); }

static int control(slot *found, int command, va_list arguments) {
  int *flags = &found->cursor->flags;
  switch (command) {
  case F_GETFD:
    return found->closes_on_exec;
  case F_SETFD:
    found->closes_on_exec = va_arg(arguments, int) & FD_CLOEXEC;
    return 0;
  case F_GETFL:
    return (*flags & (O_ACCMODE | SETTABLE_FLAGS)) | (found->cursor->file != NULL ? LARGE_FILE : 0);
  case F_SETFL:
    *flags = (*flags & ~SETTABLE_FLAGS) | (va_arg(arguments, int) & SETTABLE_FLAGS);
    if (*flags & O_NONBLOCK) {
      ASSUMED("non-blocking", "no read or write fails with EAGAIN");
    }
    return 0;
  default:
    hunt_unmodelled("fcntl");
  }
}

int fcntl(int descriptor, int command, ...) {
  slot *found = slot_of(descriptor);
  if (found == NULL) {
    return -1;
  }
  FORWARD(command, control, found, command);
}
