// The files of the libc model. The Osprey runtime uses them too.
#ifndef HUNT_FILES_H
#define HUNT_FILES_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "shared/answers.h"

enum hunt_file_kind {
  HUNT_REGULAR,
  HUNT_UNSEEN, // it exists, and nothing has yet shown that it is no directory
  HUNT_DIRECTORY,
  HUNT_DEVICE,
};

// The contents of a file or of stdin. `length` may be symbolic, and is at most
// `bound`, the size of `bytes`.
typedef struct hunt_file {
  uint8_t *bytes;
  uint64_t bound;
  uint64_t length;
  // When set, makes the contents from `source` on first use.
  void (*fill)(struct hunt_file *file);
  uint64_t source;
  int is_endless; // a random device: its end is a limit of the model
  int is_lent;    // a stream has read ahead, so a write must copy `bytes` first
  enum hunt_file_kind kind;
  uint32_t number;   // tells it from the others, as an inode does
  int is_made;       // by the program,
  mode_t mode;       // with these permissions
  const char *label; // names its objects; NULL if it has none, and never fails
  // Objects, each made when it is first needed.
  const hunt_file_status *status;
  const uint8_t *read_error;
  const uint32_t *room;
  uint32_t opens, fallible_opens, flushes; // each stops at its bound
  uint64_t flushed; // bytes
  int was_read, has_met_end, is_full;
} hunt_file;

// An open file. `position` is symbolic after a stream or Osprey's input() has
// read ahead.
typedef struct hunt_cursor {
  hunt_file *file; // NULL where output is checked, then dropped
  uint64_t position;
  int flags; // as given to open
  // When set, moves the position past an earlier read before the next one.
  void (*catch_up)(struct hunt_cursor *cursor);
} hunt_cursor;

// Sets errno and gives -1.
int hunt_error(int error);

// ---- filesystem.c ----

hunt_file *hunt_file_new(enum hunt_file_kind kind);

// Finds or creates a file as open does, or sets errno and returns NULL.
hunt_file *hunt_file_open(const char *path, int flags);

// The same, but with no refusal of a file that exists.
hunt_file *hunt_file_find(const char *path, int flags);

// Settles what an unseen file is. Sets errno for a directory.
int hunt_is_directory(hunt_file *file);

// ---- descriptor.c ----

// The cursor of stdin, caught up.
hunt_cursor *hunt_stdin(void);
int hunt_is_stdin(const hunt_file *file);

// Gives a file the lowest free descriptor. Returns -1 for NULL.
int hunt_descriptor_open(hunt_file *file, int flags);

// The cursor of a descriptor, or NULL with errno set. The second also makes its
// position a constant, and refuses one that was opened as `wrong_mode`.
hunt_cursor *hunt_descriptor(int descriptor);
hunt_cursor *hunt_descriptor_unless(int descriptor, int wrong_mode);

// ---- transfer.c ----

// The bytes read and the size of a file are constants.
size_t hunt_cursor_read(hunt_cursor *cursor, void *buffer, size_t size);
void hunt_cursor_write(hunt_cursor *cursor, const void *buffer, size_t size);
uint64_t hunt_file_size(hunt_file *file);

// Checks that the bytes can be read, and are initialised. Does not fork.
void hunt_check_output(const void *bytes, size_t size);

// Sets errno if the cursor cannot be moved.
int hunt_can_seek(const hunt_cursor *cursor);

// ---- failure.c ----

// What stdin is, as one of enum hunt_stdin_kind; symbolic unless it is a file.
uint64_t hunt_stdin_kind(void);
int hunt_stdin_is_file(void);

// One of enum hunt_output_state. Does not fork.
uint64_t hunt_output_state(void);

// The first forks on whether a file's first read through a stream fails. The
// second says, without a fork, whether a stream that meets the file's end gets
// an error in its place. Both set errno.
int hunt_read_fails(hunt_file *file);
uint64_t hunt_end_fails(hunt_file *file);

// Forks on whether a stream's flush of `size` bytes fails, and sets errno.
int hunt_write_fails(hunt_file *file, uint64_t size);

// The fault of the next call of read or write, whose `call` is 1 if it strikes
// and 0 if not. Does not fork.
hunt_fault hunt_next_read(void);
hunt_fault hunt_next_write(void);

// ---- text.c ----

// A string that is an argument, a variable's value or the tail of one.
typedef struct {
  const char *bytes; // a copy that goes on past the terminator,
  size_t bound;      // and has a NUL at this index
  const char *label; // such as argv[1] or $HOME; NULL for a tail
} hunt_outside_text;

// Makes a string of up to `bound` bytes from the object `name`, after a prefix.
char *hunt_make_text(const char *prefix, const char *name, const char *label, size_t bound);

// Copies a string that hunt_make_text made, without forking on its length.
int hunt_copy_outside_text(const char *text, hunt_outside_text *copy);

#endif
