// Streams. They have glibc's layout but no buffer, so the inline getc and putc
// of its headers always call __uflow and __overflow.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model.h"

enum { PUSHBACK = 8 };

typedef struct {
  FILE public;
  int is_closed;
  unsigned pushed;
  uint8_t pushback[PUSHBACK];
} stream;

static stream standard_streams[] = {
    {.public._fileno = STDIN_FILENO},
    {.public._fileno = STDOUT_FILENO},
    {.public._fileno = STDERR_FILENO},
};

FILE *stdin = &standard_streams[0].public;
FILE *stdout = &standard_streams[1].public;
FILE *stderr = &standard_streams[2].public;

static stream *checked(FILE *file) {
  stream *self = (stream *)file;
  if (self->is_closed && file->_fileno > STDERR_FILENO) {
    hunt_fail("ptr", "memory error: use of a FILE after fclose");
  }
  return self;
}

// The stream's cursor, or NULL if it was opened as `wrong_mode`.
static hunt_cursor *cursor_unless(FILE *file, int wrong_mode) {
  hunt_cursor *cursor = hunt_descriptor(checked(file)->public._fileno);
  if (cursor == NULL || (cursor->flags & O_ACCMODE) == wrong_mode) {
    file->_flags |= _IO_ERR_SEEN;
    errno = EBADF;
    return NULL;
  }
  return cursor;
}

int hunt_drops_output(FILE *file) {
  const hunt_cursor *cursor = cursor_unless(file, O_RDONLY);
  return cursor != NULL && cursor->file == NULL;
}

uint64_t hunt_drop(FILE *file, uint64_t size) { return (void)file, (void)size, 0; }
size_t hunt_printed_length(const char *text) { return strlen(text); }

// The flags of open for a mode of fopen, or -1.
static int flags_of(const char *mode) {
  if (*mode != 'r' && *mode != 'w' && *mode != 'a') {
    errno = EINVAL;
    return -1;
  }
  int flags = *mode == 'r' ? 0 : O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND);
  flags |= strchr(mode, '+') != NULL ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
  return flags | (strchr(mode, 'x') != NULL ? O_EXCL : 0);
}

static FILE *wrap(int descriptor) {
  if (descriptor < 0) {
    return NULL;
  }
  stream *self = hunt_private(sizeof *self);
  self->public._fileno = descriptor;
  return &self->public;
}

static int open_with_mode(const char *path, const char *mode) {
  int flags = flags_of(mode);
  int descriptor = flags < 0 ? -1 : hunt_descriptor_open(hunt_file_open(path, flags), flags);
  if (descriptor >= 0 && (flags & O_APPEND) && (flags & O_ACCMODE) == O_WRONLY) {
    lseek(descriptor, 0, SEEK_END);
  }
  return descriptor;
}

FILE *fopen(const char *path, const char *mode) { return wrap(open_with_mode(path, mode)); }

FILE *fdopen(int descriptor, const char *mode) {
  return flags_of(mode) < 0 || hunt_descriptor(descriptor) == NULL ? NULL : wrap(descriptor);
}

FILE *freopen(const char *path, const char *mode, FILE *file) {
  if (path == NULL) {
    return file;
  }
  close(checked(file)->public._fileno);
  *(stream *)file = (stream){.public._fileno = open_with_mode(path, mode)};
  return file->_fileno < 0 ? NULL : file;
}

FILE *tmpfile(void) {
  hunt_file *file = hunt_private(sizeof *file);
  file->bytes = hunt_private(0);
  return wrap(hunt_descriptor_open(file, O_RDWR));
}

FILE *fmemopen(void *buffer, size_t size, const char *mode) {
  if (flags_of(mode) != O_RDONLY || buffer == NULL) {
    hunt_unmodelled("fmemopen for writing");
  }
  hunt_file *file = hunt_private(sizeof *file);
  file->bytes = buffer;
  file->bound = file->length = hunt_concrete_size(size, "fmemopen of symbolic size");
  return wrap(hunt_descriptor_open(file, O_RDONLY));
}

int fclose(FILE *file) {
  checked(file)->is_closed = 1;
  return close(file->_fileno) == 0 ? 0 : EOF;
}

static size_t read_bytes(FILE *file, uint8_t *buffer, size_t size) {
  stream *self = checked(file);
  size_t count = 0;
  while (self->pushed > 0 && count < size) {
    buffer[count++] = self->pushback[--self->pushed];
  }
  hunt_cursor *cursor = cursor_unless(file, O_WRONLY);
  if (cursor != NULL && count < size) {
    count += hunt_cursor_read(cursor, buffer + count, size - count);
    if (count < size) {
      file->_flags |= _IO_EOF_SEEN;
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
  stream *self = checked(file);
  if (c == EOF) {
    return EOF;
  }
  if (self->pushed == PUSHBACK) {
    hunt_unmodelled("ungetc of more than 8 bytes");
  }
  file->_flags &= ~_IO_EOF_SEEN;
  return self->pushback[self->pushed++] = (uint8_t)c;
}

char *fgets(char *buffer, int size, FILE *file) {
  if (size <= 0) {
    return NULL;
  }
  int count = 0;
  while (count < size - 1 && read_bytes(file, (uint8_t *)buffer + count, 1) == 1) {
    if (buffer[count++] == '\n') {
      break;
    }
  }
  if (count == 0 && size > 1) {
    return NULL;
  }
  buffer[count] = '\0';
  return buffer;
}

char *gets(char *buffer) {
  size_t count = 0;
  uint8_t byte = 0;
  while (read_bytes(stdin, &byte, 1) == 1 && byte != '\n') {
    buffer[count++] = (char)byte;
  }
  if (count == 0 && byte != '\n') {
    return NULL;
  }
  buffer[count] = '\0';
  return buffer;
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

size_t fwrite(const void *buffer, size_t size, size_t count, FILE *file) {
  hunt_cursor *cursor = cursor_unless(file, O_RDONLY);
  if (cursor == NULL) {
    return 0;
  }
  hunt_cursor_write(cursor, buffer, size * count);
  return pick(size == 0, 0, count);
}

int fputc(int c, FILE *file) {
  uint8_t byte = (uint8_t)c;
  return fwrite(&byte, 1, 1, file) == 1 ? byte : EOF;
}

int fputs(const char *text, FILE *file) {
  size_t length = strlen(text);
  return fwrite(text, 1, length, file) == length ? 1 : EOF;
}

int puts(const char *text) {
  size_t length = strlen(text);
  return fwrite(text, 1, length, stdout) == length && fputc('\n', stdout) != EOF ? (int)length + 1
                                                                                 : EOF;
}

void perror(const char *prefix) {
  if (prefix != NULL) {
    fputs(prefix, stderr);
  }
}

int fseek(FILE *file, long offset, int origin) {
  stream *self = checked(file);
  uint64_t unread = origin == SEEK_CUR ? self->pushed : 0;
  if (lseek(file->_fileno, (off_t)((uint64_t)offset - unread), origin) < 0) {
    return -1;
  }
  self->pushed = 0;
  file->_flags &= ~_IO_EOF_SEEN;
  return 0;
}

long ftell(FILE *file) {
  off_t position = lseek(checked(file)->public._fileno, 0, SEEK_CUR);
  return position < 0 ? -1 : position - checked(file)->pushed;
}

void rewind(FILE *file) {
  fseek(file, 0, SEEK_SET);
  clearerr(file);
}

int fgetpos(FILE *file, fpos_t *position) { return (position->__pos = ftell(file)) < 0 ? -1 : 0; }
int fsetpos(FILE *file, const fpos_t *position) { return fseek(file, position->__pos, SEEK_SET); }

int feof(FILE *file) { return (checked(file)->public._flags & _IO_EOF_SEEN) != 0; }
int ferror(FILE *file) { return (checked(file)->public._flags & _IO_ERR_SEEN) != 0; }
int fileno(FILE *file) { return checked(file)->public._fileno; }
void clearerr(FILE *file) { checked(file)->public._flags &= ~(_IO_EOF_SEEN | _IO_ERR_SEEN); }

int fflush(FILE *file) {
  if (file != NULL) {
    checked(file);
  }
  return 0;
}

int setvbuf(FILE *file, char *buffer, int mode, size_t size) {
  (void)buffer, (void)mode, (void)size;
  return fflush(file);
}

void setbuf(FILE *file, char *buffer) { setvbuf(file, buffer, _IONBF, 0); }
void setlinebuf(FILE *file) { checked(file); }
void flockfile(FILE *file) { checked(file); }
void funlockfile(FILE *file) { checked(file); }
