// Reading from a stream.
#include <fcntl.h>
#include <stdlib.h>

#include "stream.h"

// Something else may have moved the descriptor since the stream read ahead.
static hunt_cursor *forget_ahead(stream *self) {
  hunt_cursor *cursor = hunt_descriptor(self->public._fileno);
  self->reader.file = NULL;
  return cursor != NULL && known_true(cursor->position == self->end_of_ahead) ? cursor : NULL;
}

int hunt_stream_unread(stream *self) {
  if (self->reader.file == NULL) {
    return 1;
  }
  hunt_cursor *cursor = hunt_descriptor(self->public._fileno);
  if (cursor == NULL || !hunt_can_seek(cursor)) {
    return 0;
  }
  cursor->position = forget_ahead(self) != NULL
                         ? self->reader.position
                         : excess(cursor->position, self->end_of_ahead - self->reader.position);
  return 1;
}

// While nothing has shown the file's length, a first read that fails is the same
// as an error at the end of an empty file.
static int fails_at_once(hunt_file *file) {
  int fails = hunt_is_directory(file) || (known_true(file->length > 0) && hunt_read_fails(file));
  file->was_read = 1;
  return fails;
}

// Reads a block ahead without forking on its length. Says whether it holds anything.
static int read_ahead(stream *self, size_t wanted) {
  if (forked(hunt_stream_flush(self))) {
    return 0;
  }
  self->is_writing = 0;
  hunt_cursor *cursor = hunt_stream_cursor(self, O_WRONLY);
  if (cursor == NULL || fails_at_once(cursor->file)) {
    self->failed = 1;
    return 0;
  }
  hunt_file *file = cursor->file;
  uint64_t start = cursor->position;
  if (!file->is_endless && (start >= file->bound || start >= file->length)) {
    uint64_t fails = hunt_end_fails(file);
    self->failed |= fails;
    self->at_end = fails ^ 1;
    return 0;
  }
  if (self->at_end) { // it stays there until clearerr, though the file has grown
    return 0;
  }
  uint64_t limit = start + (self->buffering == _IONBF ? wanted : self->capacity);
  uint64_t end = known_true(file->bound <= limit) ? file->length : least(file->length, limit);
  self->ahead = (hunt_file){.bytes = file->bytes, .bound = file->bound, .length = end};
  self->ahead.is_endless = file->is_endless && known_true(end == file->bound);
  self->reader = (hunt_cursor){.file = &self->ahead, .position = start};
  cursor->position = self->end_of_ahead = end;
  file->is_lent = 1;
  return 1;
}

static size_t read_bytes(FILE *file, uint8_t *buffer, size_t size) {
  stream *self = hunt_stream_of(file);
  size_t count = 0;
  while (self->pushed > 0 && count < size) {
    buffer[count++] = self->pushback[--self->pushed];
  }
  while (count < size && (self->reader.file != NULL || read_ahead(self, size - count))) {
    count += hunt_cursor_read(&self->reader, buffer + count, size - count);
    if (count >= size) {
      break;
    }
    hunt_cursor *cursor = forget_ahead(self);
    if (cursor != NULL) {
      cursor->position = self->reader.position; // the same place, as a constant
    }
  }
  return count;
}

size_t fread(void *buffer, size_t size, size_t count, FILE *file) {
  return size == 0 ? 0 : read_bytes(file, buffer, size * count) / size;
}

int fgetc(FILE *file) {
  uint8_t byte;
  return read_bytes(file, &byte, 1) == 1 ? byte : EOF;
}

int ungetc(int c, FILE *file) {
  stream *self = hunt_stream_of(file);
  if (c == EOF) {
    return EOF;
  }
  if (self->pushed == PUSHBACK) {
    hunt_unmodelled("ungetc of more than 8 bytes");
  }
  self->at_end = 0;
  return self->pushback[self->pushed++] = (uint8_t)c;
}

// An error in the middle of a line gives NULL, as it does for the input without
// that line. So only that shorter input is explored.
static char *end_line(FILE *file, char *buffer, size_t count, int is_cut_off) {
  stream *self = hunt_stream_of(file);
  if (is_cut_off && (count == 0 || known_false(self->at_end))) {
    return NULL;
  }
  if (is_cut_off && symbolic(self->at_end)) {
    klee_assume(self->at_end);
  }
  buffer[count] = '\0';
  return buffer;
}

char *fgets(char *buffer, int size, FILE *file) {
  if (size <= 0) {
    return NULL;
  }
  int count = 0;
  while (count < size - 1) {
    if (read_bytes(file, (uint8_t *)buffer + count, 1) == 0) {
      return end_line(file, buffer, (size_t)count, 1);
    }
    if (buffer[count++] == '\n') {
      break;
    }
  }
  return end_line(file, buffer, (size_t)count, 0);
}

char *gets(char *buffer) {
  size_t count = 0;
  for (uint8_t byte; read_bytes(stdin, &byte, 1) == 1; buffer[count++] = (char)byte) {
    if (byte == '\n') {
      return end_line(stdin, buffer, count, 0);
    }
  }
  return end_line(stdin, buffer, count, 1);
}

static int make_room(char **line, size_t *capacity, size_t needed) {
  if (*line != NULL && *capacity >= needed) {
    return 1;
  }
  size_t larger = *line == NULL || *capacity == 0 ? 120 : 2 * *capacity;
  char *moved = realloc(*line, larger);
  if (moved == NULL) {
    return 0;
  }
  *line = moved;
  *capacity = larger;
  return 1;
}

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *file) {
  size_t count = 0;
  uint8_t byte;
  if (!make_room(line, capacity, 1)) {
    return -1;
  }
  while (read_bytes(file, &byte, 1) == 1) {
    if (!make_room(line, capacity, count + 2)) {
      return -1;
    }
    (*line)[count++] = (char)byte;
    (*line)[count] = '\0';
    if (byte == (uint8_t)delimiter) {
      break;
    }
  }
  return count > 0 ? (ssize_t)count : -1;
}
