// What the parts of stdio share.
//
// A stream has glibc's layout, but keeps its buffer elsewhere, so the inline getc
// and putc of glibc's headers always call __uflow and __overflow. It reads ahead
// and holds writes back as glibc does.
#ifndef HUNT_STREAM_H
#define HUNT_STREAM_H

#include <stdio.h>

#include "model.h"

enum { PUSHBACK = 8, BLOCK = 4096 };

typedef struct stream {
  FILE public;
  int is_closed;
  int buffering, has_chosen_buffering;
  size_t capacity;
  uint64_t at_end, failed; // these may be symbolic
  struct stream *older;

  // What has been read ahead, if `reader` has a file. The descriptor stands at its end.
  hunt_file ahead;
  hunt_cursor reader;
  uint64_t end_of_ahead;
  unsigned pushed;
  uint8_t pushback[PUSHBACK];

  // What is held back.
  uint8_t *held;
  size_t held_count;
  int is_writing;

  // Whether output has been dropped: at all, since the last flush, and before it.
  uint64_t has_dropped, holds_dropped, has_flushed_dropped;
} stream;

// A use after fclose is a finding.
stream *hunt_stream_of(FILE *file);

// The stream's cursor, or NULL with its error set if it was opened as `wrong_mode`.
hunt_cursor *hunt_stream_cursor(stream *self, int wrong_mode);

// Writes what is held back, and says whether that fails. The result may be symbolic.
uint64_t hunt_stream_flush(stream *self);

// Whether dropped output has failed. Does not fork.
uint64_t hunt_dropping_failed(const stream *self);

// Gives back what has been read ahead, unless the descriptor cannot seek.
int hunt_stream_unread(stream *self);

#endif
