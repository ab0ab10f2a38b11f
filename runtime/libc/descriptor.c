// Open files and the POSIX calls on their descriptors.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "model.h"

enum { DESCRIPTORS = 128, PAGE_SIZE = 4096 };

static hunt_cursor standard_input = {.flags = O_RDONLY};
static hunt_cursor standard_output = {.flags = O_WRONLY};
static hunt_cursor *descriptors[DESCRIPTORS] = {&standard_input, &standard_output,
                                                &standard_output};

hunt_cursor *hunt_stdin(void) {
  if (standard_input.file == NULL) {
    hunt_file *file = standard_input.file = hunt_private(sizeof *file);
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

static int fail(int error) {
  errno = error;
  return -1;
}

static int install(hunt_cursor *cursor) {
  for (int descriptor = 0; descriptor < DESCRIPTORS; descriptor++) {
    if (descriptors[descriptor] == NULL) {
      descriptors[descriptor] = cursor;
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
  return install(cursor);
}

static hunt_cursor **slot_of(int descriptor) {
  hunt_cursor **slot = NULL;
  if ((unsigned)descriptor < DESCRIPTORS) {
    slot = &descriptors[hunt_concrete((unsigned)descriptor, DESCRIPTORS)];
  }
  if (slot == NULL || *slot == NULL) {
    errno = EBADF;
    return NULL;
  }
  return slot;
}

static void make_contents(hunt_file *file) {
  if (file->fill != NULL) {
    file->fill(file);
    file->fill = NULL;
    file->bytes = memcpy(hunt_private(file->bound), file->bytes, file->bound);
  }
}

hunt_cursor *hunt_descriptor(int descriptor) {
  hunt_cursor **slot = slot_of(descriptor);
  if (slot == NULL) {
    return NULL;
  }
  hunt_cursor *cursor = *slot == &standard_input ? hunt_stdin() : *slot;
  if (cursor->file != NULL) {
    make_contents(cursor->file);
    cursor->position = hunt_concrete(cursor->position, UINT64_MAX);
  }
  return cursor;
}

uint64_t hunt_file_size(hunt_file *file) {
  make_contents(file);
  return file->length = hunt_concrete(file->length, file->bound + 1);
}

// Forks on the file's length only when the read comes up short.
size_t hunt_cursor_read(hunt_cursor *cursor, void *buffer, size_t size) {
  hunt_file *file = cursor->file;
  uint64_t start = cursor->position, room = excess(file->bound, start);
  if (size == 0) {
    return 0;
  }
  if (size > room || start + size > file->length) {
    if (file->is_endless) {
      hunt_unmodelled("a long read from a random device");
    }
    if (room == 0 || start >= file->length) {
      return 0;
    }
    size = hunt_file_size(file) - start;
  }
  size = hunt_concrete(size, room + 1);
  memcpy(buffer, file->bytes + start, size);
  cursor->position += size;
  return size;
}

// Reads both ends rather than each byte, so a symbolic size does not fork.
static void check_readable(const volatile uint8_t *bytes, size_t size) {
  if (!symbolic(size) && !symbolic(bytes)) {
    if (size > 0) {
      klee_check_memory_access((const void *)bytes, size);
    }
  } else if (size > 0) {
    (void)bytes[0];
    (void)bytes[size - 1];
  }
}

size_t hunt_cursor_write(hunt_cursor *cursor, const void *buffer, size_t size) {
  hunt_file *file = cursor->file;
  check_readable(buffer, size);
  if (file == NULL || size == 0) {
    return size;
  }
  size = hunt_concrete_size(size, "a file write of symbolic size");
  uint64_t length = hunt_file_size(file);
  uint64_t start = cursor->flags & O_APPEND ? length : cursor->position, end = start + size;
  if (end > file->bound) {
    file->bound = end + length;
    file->bytes = memcpy(hunt_private(file->bound), file->bytes, length);
  }
  if (start > length) {
    memset(file->bytes + length, 0, start - length);
  }
  memcpy(file->bytes + start, buffer, size);
  file->length = end > length ? end : length;
  cursor->position = end;
  return size;
}

static int open_path(const char *path, int flags) {
  return hunt_descriptor_open(hunt_file_open(path, flags), flags);
}

int open(const char *path, int flags, ...) { return open_path(path, flags); }
int open64(const char *path, int flags, ...) { return open_path(path, flags); }
int __open_2(const char *path, int flags) { return open_path(path, flags); }
int __open64_2(const char *path, int flags) { return open_path(path, flags); }

int openat(int directory, const char *path, int flags, ...) {
  if (directory != AT_FDCWD) {
    hunt_unmodelled("openat");
  }
  return open_path(path, flags);
}

int creat(const char *path, mode_t mode) {
  (void)mode;
  return open_path(path, O_WRONLY | O_CREAT | O_TRUNC);
}

int close(int descriptor) {
  hunt_cursor **slot = slot_of(descriptor);
  if (slot == NULL) {
    return -1;
  }
  *slot = NULL;
  return 0;
}

int dup(int descriptor) {
  hunt_cursor **slot = slot_of(descriptor);
  return slot == NULL ? -1 : install(*slot);
}

int dup2(int descriptor, int copy) {
  hunt_cursor **slot = slot_of(descriptor);
  if (slot == NULL || copy < 0) {
    return fail(EBADF);
  }
  if (copy >= DESCRIPTORS) {
    hunt_unmodelled("more than 128 open files");
  }
  descriptors[hunt_concrete((unsigned)copy, DESCRIPTORS)] = *slot;
  return copy;
}

ssize_t read(int descriptor, void *buffer, size_t size) {
  hunt_cursor *cursor = hunt_descriptor(descriptor);
  if (cursor == NULL || (cursor->flags & O_ACCMODE) == O_WRONLY) {
    return fail(EBADF);
  }
  return (ssize_t)hunt_cursor_read(cursor, buffer, size);
}

ssize_t write(int descriptor, const void *buffer, size_t size) {
  hunt_cursor *cursor = hunt_descriptor(descriptor);
  if (cursor == NULL || (cursor->flags & O_ACCMODE) == O_RDONLY) {
    return fail(EBADF);
  }
  return (ssize_t)hunt_cursor_write(cursor, buffer, size);
}

ssize_t writev(int descriptor, const struct iovec *parts, int count) {
  size_t total = 0;
  for (int i = 0; i < count; i++) {
    if (write(descriptor, parts[i].iov_base, parts[i].iov_len) < 0) {
      return -1;
    }
    total += parts[i].iov_len;
  }
  return (ssize_t)total;
}

off_t lseek(int descriptor, off_t offset, int origin) {
  hunt_cursor *cursor = hunt_descriptor(descriptor);
  if (cursor == NULL || cursor->file == NULL) {
    return fail(cursor == NULL ? EBADF : ESPIPE);
  }
  if (origin != SEEK_SET && origin != SEEK_CUR && origin != SEEK_END) {
    return fail(EINVAL);
  }
  uint64_t position = (uint64_t)offset + (origin == SEEK_SET   ? 0
                                          : origin == SEEK_CUR ? cursor->position
                                                               : hunt_file_size(cursor->file));
  if ((int64_t)position < 0) {
    return fail(EINVAL);
  }
  cursor->position = hunt_concrete_size(position, "a seek to a distant symbolic offset");
  return (off_t)cursor->position;
}

ssize_t pread(int descriptor, void *buffer, size_t size, off_t offset) {
  off_t before = lseek(descriptor, 0, SEEK_CUR);
  if (before < 0 || lseek(descriptor, offset, SEEK_SET) < 0) {
    return -1;
  }
  ssize_t count = read(descriptor, buffer, size);
  lseek(descriptor, before, SEEK_SET);
  return count;
}

int isatty(int descriptor) {
  if (slot_of(descriptor) != NULL) {
    errno = ENOTTY;
  }
  return 0;
}

int fsync(int descriptor) { return slot_of(descriptor) == NULL ? -1 : 0; }

int fcntl(int descriptor, int command, ...) {
  hunt_cursor **slot = slot_of(descriptor);
  if (slot == NULL) {
    return -1;
  }
  if (command != F_GETFL && command != F_SETFL && command != F_GETFD && command != F_SETFD) {
    hunt_unmodelled("fcntl");
  }
  return command == F_GETFL ? (*slot)->flags : 0;
}

// A mapping is a private copy, padded with zeros to whole pages.
void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
  (void)address;
  int shares_writes = (flags & MAP_SHARED) && (protection & PROT_WRITE);
  if ((flags & MAP_FIXED) || (shares_writes && !(flags & MAP_ANONYMOUS))) {
    hunt_unmodelled("mmap with MAP_FIXED, or of a shared writable file");
  }
  if (size == 0 || offset % PAGE_SIZE != 0) {
    errno = EINVAL;
    return MAP_FAILED;
  }
  size =
      hunt_concrete_size((size + PAGE_SIZE - 1) / PAGE_SIZE, "mmap of symbolic size") * PAGE_SIZE;
  void *mapping = hunt_private(size);
  return (flags & MAP_ANONYMOUS) || pread(descriptor, mapping, size, offset) >= 0 ? mapping
                                                                                  : MAP_FAILED;
}

int munmap(void *address, size_t size) {
  (void)address, (void)size;
  return 0;
}

int madvise(void *address, size_t size, int advice) {
  (void)address, (void)size, (void)advice;
  return 0;
}

off64_t lseek64(int descriptor, off64_t offset, int origin) {
  return lseek(descriptor, offset, origin);
}

ssize_t pread64(int descriptor, void *buffer, size_t size, off64_t offset) {
  return pread(descriptor, buffer, size, offset);
}

void *mmap64(void *address, size_t size, int protection, int flags, int descriptor,
             off64_t offset) {
  return mmap(address, size, protection, flags, descriptor, offset);
}
