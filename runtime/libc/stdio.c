// Streams: opening and closing them, their positions, and their indicators.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "stream.h"

#define STREAM(descriptor, mode, next)                                                             \
  { .public._fileno = descriptor, .buffering = mode, .capacity = BLOCK, .older = next }

static stream standard_streams[] = {
    STREAM(STDIN_FILENO, _IOFBF, NULL),
    STREAM(STDOUT_FILENO, _IOFBF, &standard_streams[0]),
    STREAM(STDERR_FILENO, _IONBF, &standard_streams[1]),
};

FILE *stdin = &standard_streams[0].public;
FILE *stdout = &standard_streams[1].public;
FILE *stderr = &standard_streams[2].public;

static stream *newest = &standard_streams[2];

stream *hunt_stream_of(FILE *file) {
  stream *self = (stream *)file;
  if (self->is_closed) {
    hunt_fail("ptr", "memory error: use of a FILE after fclose");
  }
  return self;
}

hunt_cursor *hunt_stream_cursor(stream *self, int wrong_mode) {
  hunt_cursor *cursor = hunt_descriptor_unless(self->public._fileno, wrong_mode);
  if (cursor == NULL) {
    self->failed = 1;
  }
  return cursor;
}

// The flags of open for a mode of fopen, or -1.
static int flags_of(const char *mode) {
  if (*mode != 'r' && *mode != 'w' && *mode != 'a') {
    return hunt_error(EINVAL);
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
  *self = (stream)STREAM(descriptor, _IOFBF, newest);
  return &(newest = self)->public;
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
  int flags = flags_of(mode);
  const hunt_cursor *cursor = flags < 0 ? NULL : hunt_descriptor(descriptor);
  if (cursor == NULL) {
    return NULL;
  }
  int allowed = cursor->flags & O_ACCMODE;
  return wrap(allowed == O_RDWR || allowed == (flags & O_ACCMODE) ? descriptor : hunt_error(EINVAL));
}

FILE *freopen(const char *path, const char *mode, FILE *file) {
  stream *self = hunt_stream_of(file);
  hunt_stream_flush(self);
  if (path == NULL) {
    ASSUMED("freopen", "freopen without a path changes nothing");
    return file;
  }
  int descriptor = open_with_mode(path, mode);
  if (descriptor >= 0 && file->_fileno >= 0 && descriptor != file->_fileno) {
    dup2(descriptor, file->_fileno);
    close(descriptor);
    descriptor = file->_fileno;
  } else if (descriptor < 0 && file->_fileno >= 0) {
    close(file->_fileno);
  }
  *self = (stream)STREAM(descriptor, _IOFBF, self->older);
  return descriptor < 0 ? NULL : file;
}

FILE *tmpfile(void) {
  ASSUMED("tmpfile", "tmpfile succeeds");
  hunt_file *file = hunt_file_new(HUNT_REGULAR);
  file->is_made = 1;
  file->mode = 0600;
  return wrap(hunt_descriptor_open(file, O_RDWR));
}

FILE *fmemopen(void *buffer, size_t size, const char *mode) {
  if (flags_of(mode) != O_RDONLY || buffer == NULL) {
    hunt_unmodelled("fmemopen for writing");
  }
  hunt_file *file = hunt_file_new(HUNT_REGULAR);
  file->bytes = buffer;
  file->bound = file->length = hunt_concrete_size(size, "fmemopen of symbolic size");
  return wrap(hunt_descriptor_open(file, O_RDONLY));
}

// glibc frees every stream but the standard ones.
int fclose(FILE *file) {
  stream *self = hunt_stream_of(file);
  uint64_t fails = hunt_stream_flush(self);
  fails |= close(file->_fileno) != 0;
  file->_fileno = -1;
  self->reader.file = NULL;
  self->is_closed = (uintptr_t)self - (uintptr_t)standard_streams >= sizeof standard_streams;
  return -(int)fails;
}

int fflush(FILE *file) {
  uint64_t fails = 0;
  if (file == NULL) {
    for (stream *self = newest; self != NULL; self = self->older) {
      fails |= hunt_stream_flush(self);
    }
    return -(int)fails;
  }
  hunt_stream_unread(hunt_stream_of(file));
  return -(int)hunt_stream_flush(hunt_stream_of(file));
}

int fseek(FILE *file, long offset, int origin) {
  stream *self = hunt_stream_of(file);
  if (hunt_stream_flush(self) || !hunt_stream_unread(self)) {
    return -1;
  }
  uint64_t unread = origin == SEEK_CUR ? self->pushed : 0;
  if (lseek(file->_fileno, (off_t)((uint64_t)offset - unread), origin) < 0) {
    return -1;
  }
  self->pushed = 0;
  self->at_end = 0;
  self->is_writing = 0;
  return 0;
}

long ftell(FILE *file) {
  const stream *self = hunt_stream_of(file);
  const hunt_cursor *cursor = hunt_descriptor(file->_fileno);
  if (cursor == NULL || !hunt_can_seek(cursor)) {
    return -1;
  }
  uint64_t position = self->reader.file != NULL ? self->reader.position : cursor->position;
  if (self->held_count > 0 && (cursor->flags & O_APPEND)) {
    position = hunt_file_size(cursor->file);
  }
  return (long)(position + self->held_count - self->pushed);
}

void rewind(FILE *file) {
  fseek(file, 0, SEEK_SET);
  clearerr(file);
}

int fgetpos(FILE *file, fpos_t *position) { return (position->__pos = ftell(file)) < 0 ? -1 : 0; }
int fsetpos(FILE *file, const fpos_t *position) { return fseek(file, position->__pos, SEEK_SET); }

int feof(FILE *file) { return (int)hunt_stream_of(file)->at_end; }
int fileno(FILE *file) { return hunt_stream_of(file)->public._fileno; }

int ferror(FILE *file) {
  const stream *self = hunt_stream_of(file);
  return (int)(self->failed | hunt_dropping_failed(self));
}

void clearerr(FILE *file) {
  stream *self = hunt_stream_of(file);
  self->at_end = self->failed = self->has_dropped = self->has_flushed_dropped = 0;
}

// The bytes are kept in a buffer of the model's, which has the size of the program's.
int setvbuf(FILE *file, char *buffer, int mode, size_t size) {
  stream *self = hunt_stream_of(file);
  if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF) {
    return EOF;
  }
  hunt_stream_flush(self);
  self->buffering = (int)hunt_concrete((unsigned)mode, _IONBF + 1);
  self->has_chosen_buffering = 1;
  if (buffer != NULL && mode != _IONBF && size > 0) {
    ASSUMED("setvbuf", "the buffer given to setvbuf outlives its stream");
    self->capacity = hunt_concrete_size(size, "setvbuf of symbolic size");
    klee_check_memory_access(buffer, self->capacity);
    self->held = NULL;
    self->is_writing = 0;
  }
  return 0;
}

void setbuffer(FILE *file, char *buffer, size_t size) {
  setvbuf(file, buffer, buffer != NULL ? _IOFBF : _IONBF, size);
}

void setbuf(FILE *file, char *buffer) { setbuffer(file, buffer, BUFSIZ); }
void setlinebuf(FILE *file) { setvbuf(file, NULL, _IOLBF, 0); }
void flockfile(FILE *file) { hunt_stream_of(file); }
void funlockfile(FILE *file) { hunt_stream_of(file); }
