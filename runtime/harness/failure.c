// The reads and writes that the witness makes fail.
#include "files.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// ---- The program's own calls ----

extern __typeof__(read) __interceptor_read;
extern __typeof__(write) __interceptor_write;

// Shortens a call that the fault strikes, or says that it fails.
static int is_struck(const char *name, unsigned *calls, size_t *size, int error) {
  if (*calls == HUNT_FALLIBLE_CALLS) {
    return 0;
  }
  hunt_fault fault;
  memcpy(&fault, &(uint32_t){hunt_witness_number(name, 0)}, sizeof fault);
  if (++*calls != fault.call || *size == 0) {
    return 0;
  }
  if (fault.count == 0) {
    errno = fault.is_interrupted ? EINTR : error;
    return 1;
  }
  *size = least(*size, fault.count);
  return 0;
}

ssize_t read(int descriptor, void *buffer, size_t size) {
  static unsigned calls;
  return is_struck(HUNT_READ_FAULT, &calls, &size, EIO)
             ? -1
             : __interceptor_read(descriptor, buffer, size);
}

ssize_t write(int descriptor, const void *buffer, size_t size) {
  static unsigned calls;
  return is_struck(HUNT_WRITE_FAULT, &calls, &size, ENOSPC)
             ? -1
             : __interceptor_write(descriptor, buffer, size);
}

// ---- Streams ----
//
// glibc's streams reach the kernel through a table of functions, and not through
// read and write. Changing the table leaves all the rest of stdio real.

static ssize_t (*real_read)(FILE *, void *, ssize_t);
static ssize_t (*real_write)(FILE *, const void *, ssize_t);
static off64_t (*real_seek)(FILE *, off64_t, int, int);

// A seek may read ahead, and hides it if that fails.
static int is_seeking;

static off64_t stream_seek(FILE *stream, off64_t offset, int origin, int mode) {
  is_seeking = 1;
  off64_t position = real_seek(stream, offset, origin, mode);
  is_seeking = 0;
  return position;
}

static uint32_t answer(const char *question, const replay_file *file) {
  return file != NULL ? hunt_witness_number(hunt_joined(question, file->label), 0) : 0;
}

static ssize_t stream_read(FILE *stream, void *buffer, ssize_t size) {
  replay_file *file = hunt_file_at(fileno_unlocked(stream));
  uint32_t error = answer(HUNT_FILE_READ_ERROR, file);
  if (error == HUNT_FIRST_READ_FAILS && !file->was_read) {
    file->was_read = !is_seeking;
    return errno = EIO, -1;
  }
  ssize_t count = real_read(stream, buffer, size);
  if (error == HUNT_END_FAILS && count == 0 && !file->has_met_end && !is_seeking) {
    file->has_met_end = 1;
    return errno = EIO, -1;
  }
  return count;
}

static uint64_t room_in(int descriptor, size_t size) {
  if (hunt_is_output(descriptor)) {
    return hunt_witness_number(HUNT_OUTPUT_STATE, 0) != HUNT_OUTPUT_WORKS ? 0 : size;
  }
  replay_file *file = hunt_file_at(descriptor);
  uint32_t room = answer(HUNT_FILE_ROOM, file);
  if (room == 0) {
    return size;
  }
  size = least(size, room - 1 - file->flushed);
  file->flushed += size;
  return size;
}

static ssize_t stream_write(FILE *stream, const void *bytes, ssize_t size) {
  ssize_t room = (ssize_t)room_in(fileno_unlocked(stream), (size_t)size);
  ssize_t count = real_write(stream, bytes, room);
  if (room < size) {
    stream->_flags |= _IO_ERR_SEEN;
    errno = ENOSPC;
  }
  return count;
}

// Puts `ours` in the place of one of glibc's functions in both tables, and returns that one.
static void *take_over(const char *function, void *ours) {
  enum { TABLE_SLOTS = 21, PAGE = 4096 };
  static const char *const tables[] = {"_IO_file_jumps", "_IO_wfile_jumps"};
  void *theirs = dlsym(RTLD_NEXT, function);
  int replaced = 0;
  for (size_t i = 0; i < sizeof tables / sizeof *tables && theirs != NULL; i++) {
    void **table = dlsym(RTLD_NEXT, tables[i]);
    for (void **slot = table; table != NULL && slot < table + TABLE_SLOTS; slot++) {
      if (*slot == theirs &&
          mprotect((void *)((uintptr_t)slot / PAGE * PAGE), PAGE, PROT_READ | PROT_WRITE) == 0) {
        *slot = ours;
        replaced = 1;
      }
    }
  }
  if (!replaced) {
    hunt_unmodelled("a failing stream in a replay on this C library");
  }
  return theirs;
}

static int has_answer(const char *question) {
  hunt_object object;
  for (uint32_t i = 0; hunt_witness_next(&i, question, &object);) {
    if (hunt_witness_number(hunt_joined(question, object.name), 0) != 0) {
      return 1;
    }
  }
  return 0;
}

HUNT_AT_START static void break_streams(void) {
  if (has_answer(HUNT_FILE_READ_ERROR)) {
    real_read = take_over("_IO_file_read", stream_read);
    real_seek = take_over("_IO_file_seekoff", stream_seek);
  }
  if (has_answer(HUNT_FILE_ROOM) || has_answer(HUNT_OUTPUT_STATE)) {
    real_write = take_over("_IO_file_write", stream_write);
  }
  enum { MOST_OUTPUT = 1 << 20 };
  uint32_t state = hunt_witness_number(HUNT_OUTPUT_STATE, HUNT_OUTPUT_WORKS);
  if (state == HUNT_OUTPUT_FAILS_AT_FLUSH) {
    setvbuf(stdout, hunt_private(MOST_OUTPUT), _IOFBF, MOST_OUTPUT);
  } else if (state == HUNT_OUTPUT_FAILS_AT_ONCE) {
    setvbuf(stdout, NULL, _IONBF, 0);
  }
}
