// Writing to a stream.
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "stream.h"

// ---- stdout and stderr, whose bytes are checked and then dropped ----

int hunt_drops_output(FILE *file) {
  const hunt_cursor *cursor = hunt_stream_cursor(hunt_stream_of(file), O_RDONLY);
  return cursor != NULL && cursor->file == NULL;
}

enum exposure { NEVER_FAILS, FAILS_IF_UNBUFFERED, FAILS_IF_BROKEN };

static enum exposure exposure_of(const stream *self) {
  return self->buffering != _IOFBF    ? FAILS_IF_BROKEN
         : self->has_chosen_buffering ? NEVER_FAILS
                                      : FAILS_IF_UNBUFFERED;
}

static uint64_t fails_under(enum exposure exposure) {
  return exposure == NEVER_FAILS       ? 0
         : exposure == FAILS_IF_BROKEN ? hunt_output_state() != HUNT_OUTPUT_WORKS
                                       : hunt_output_state() == HUNT_OUTPUT_FAILS_AT_ONCE;
}

// Leaves errno alone if it already says so, or it would grow with every call.
static uint64_t fail_under(enum exposure exposure) {
  static enum exposure latest;
  static int error;
  uint64_t fails = fails_under(exposure);
  if (!known_false(fails) && (exposure > latest || !known_true(errno == error))) {
    errno = error = (int)pick(fails, ENOSPC, (unsigned)errno);
    latest = exposure;
  }
  return fails;
}

uint64_t hunt_drop(FILE *file, uint64_t size) {
  stream *self = (stream *)file;
  uint64_t is_any = size > 0;
  self->has_dropped |= is_any;
  self->holds_dropped |= is_any & (self->buffering == _IOFBF);
  return known_false(is_any) ? 0 : is_any & fail_under(exposure_of(self));
}

uint64_t hunt_dropping_failed(const stream *self) {
  if (known_false(self->has_dropped | self->has_flushed_dropped)) {
    return 0;
  }
  return (self->has_dropped & fails_under(exposure_of(self))) |
         (self->has_flushed_dropped & fails_under(FAILS_IF_BROKEN));
}

// Output that has failed at once is not there to be flushed.
static uint64_t flush_dropped(stream *self) {
  uint64_t holds = self->holds_dropped;
  if (known_false(holds)) {
    return 0;
  }
  self->has_flushed_dropped |= holds;
  self->holds_dropped = 0;
  return holds & fail_under(FAILS_IF_BROKEN) & (fails_under(exposure_of(self)) ^ 1);
}

// ---- Files ----

static int send(stream *self, const uint8_t *bytes, size_t size) {
  if (size == 0) {
    return 1;
  }
  hunt_cursor *cursor = hunt_stream_cursor(self, O_RDONLY);
  if (cursor == NULL || (cursor->file != NULL && hunt_write_fails(cursor->file, size))) {
    self->failed = 1;
    return 0;
  }
  hunt_cursor_write(cursor, bytes, size);
  return 1;
}

uint64_t hunt_stream_flush(stream *self) {
  size_t count = self->held_count;
  self->held_count = 0;
  return flush_dropped(self) | !send(self, self->held, count);
}

static void hold(stream *self, const uint8_t *bytes, size_t size) {
  if (self->held == NULL) {
    self->held = hunt_private(self->capacity);
  }
  memcpy(self->held + self->held_count, bytes, size);
  self->held_count += size;
}

// As glibc does: fills the buffer, flushes it, sends whole blocks, and holds the
// rest. A stream that has not yet written has no room. Gives the bytes taken.
static size_t write_buffered(stream *self, const uint8_t *bytes, size_t size) {
  size_t taken = self->is_writing ? least(size, self->capacity - self->held_count) : 0;
  self->is_writing = 1;
  hold(self, bytes, taken);
  if (taken == size) {
    return size;
  }
  size_t rest = (size - taken) % self->capacity;
  if (hunt_stream_flush(self) || !send(self, bytes + taken, size - taken - rest)) {
    return taken;
  }
  hold(self, bytes + size - rest, rest);
  return size;
}

static size_t write_bytes(stream *self, const uint8_t *bytes, size_t size) {
  hunt_stream_unread(self);
  size_t urgent = self->buffering == _IONBF ? size : 0;
  if (self->buffering == _IOLBF) {
    const uint8_t *last = memrchr(bytes, '\n', size);
    urgent = last != NULL ? hunt_concrete((uint64_t)(last - bytes) + 1, size + 1) : 0;
  }
  if (urgent > 0 && (write_buffered(self, bytes, urgent) < urgent || hunt_stream_flush(self))) {
    return 0;
  }
  return urgent + write_buffered(self, bytes + urgent, size - urgent);
}

// ---- The calls ----

size_t fwrite(const void *buffer, size_t size, size_t count, FILE *file) {
  stream *self = hunt_stream_of(file);
  const hunt_cursor *cursor = hunt_descriptor(file->_fileno);
  if (cursor == NULL || (cursor->flags & O_ACCMODE) == O_RDONLY) {
    self->failed = 1;
    errno = EBADF;
    return 0;
  }
  size_t total = size * count;
  hunt_check_output(buffer, total);
  if (cursor->file == NULL) {
    return pick(hunt_drop(file, total) | (size == 0), 0, count);
  }
  total = hunt_concrete_size(total, "a file write of symbolic size");
  size_t written = total > 0 ? write_bytes(self, buffer, total) : 0;
  return written == total ? pick(size == 0, 0, count) : written / size;
}

int fputc(int c, FILE *file) {
  uint8_t byte = (uint8_t)c;
  return (int)pick(fwrite(&byte, 1, 1, file) == 1, byte, (uint64_t)EOF);
}

// Gives the length, and whether writing fails. Neither forks for dropped output.
static uint64_t put_text(const char *text, FILE *file, size_t *length) {
  if (hunt_drops_output(file)) {
    return hunt_drop(file, *length = hunt_printed_length(text));
  }
  *length = strlen(text);
  return fwrite(text, 1, *length, file) != *length;
}

int fputs(const char *text, FILE *file) {
  size_t length;
  return (int)pick(put_text(text, file, &length), (uint64_t)EOF, 1);
}

int puts(const char *text) {
  size_t length;
  uint64_t fails = put_text(text, stdout, &length);
  fails |= fputc('\n', stdout) == EOF;
  return (int)pick(fails, (uint64_t)EOF, length + 1);
}

void perror(const char *prefix) {
  int error = errno;
  if (prefix != NULL) {
    fputs(prefix, stderr);
  }
  if (!hunt_drops_output(stderr)) {
    fprintf(stderr, "%s%s\n", prefix != NULL && *prefix != '\0' ? ": " : "", strerror(error));
  }
  errno = error;
}
