// Reading, writing and seeking through a descriptor.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "model.h"

void __msan_check_mem_is_initialized(const volatile void *bytes, size_t size);

uint64_t hunt_file_size(hunt_file *file) {
  if (file->fill != NULL) {
    file->fill(file);
    file->fill = NULL;
    file->is_lent = 1;
  }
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
void hunt_check_output(const void *bytes, size_t size) {
  if (size == 0) {
    return;
  }
  if (!symbolic(size) && !symbolic(bytes)) {
    klee_check_memory_access(bytes, size);
  } else {
    (void)((const volatile uint8_t *)bytes)[0];
    (void)((const volatile uint8_t *)bytes)[size - 1];
  }
  __msan_check_mem_is_initialized(bytes, size);
}

void hunt_cursor_write(hunt_cursor *cursor, const void *buffer, size_t size) {
  hunt_file *file = cursor->file;
  if (file == NULL || file->kind == HUNT_DEVICE || size == 0) {
    return;
  }
  size = hunt_concrete_size(size, "a file write of symbolic size");
  uint64_t length = hunt_file_size(file);
  uint64_t start = cursor->flags & O_APPEND ? length : cursor->position, end = start + size;
  if (end > file->bound || file->is_lent) {
    file->bound = end + length;
    file->bytes = memcpy(hunt_private(file->bound), file->bytes, length);
    file->is_lent = 0;
  }
  if (start > length) {
    memset(file->bytes + length, 0, start - length);
  }
  memcpy(file->bytes + start, buffer, size);
  file->length = end > length ? end : length;
  cursor->position = end;
}

// Only a pipe or a terminal gives a part of what is to come.
static size_t short_count(const hunt_cursor *cursor, hunt_fault fault, size_t size) {
  if (!hunt_is_stdin(cursor->file) || forked(fault.count >= size) ||
      forked(hunt_stdin_kind() == HUNT_STDIN_FILE)) {
    klee_silent_exit(0);
  }
  uint64_t count = hunt_concrete(fault.count, UINT8_MAX + 1);
  if (cursor->position + count >= cursor->file->length) {
    klee_silent_exit(0);
  }
  return count;
}

ssize_t read(int descriptor, void *buffer, size_t size) {
  hunt_fault fault = hunt_next_read();
  hunt_cursor *cursor = hunt_descriptor_unless(descriptor, O_WRONLY);
  if (cursor == NULL || hunt_is_directory(cursor->file)) {
    return -1;
  }
  if (size > 0 && hunt_rarely(fault.call)) {
    if (forked(fault.count == 0)) {
      return hunt_error((int)pick(fault.is_interrupted != 0, EINTR, EIO));
    }
    size = short_count(cursor, fault, size);
  }
  return (ssize_t)hunt_cursor_read(cursor, buffer, size);
}

ssize_t write(int descriptor, const void *buffer, size_t size) {
  hunt_fault fault = hunt_next_write();
  hunt_cursor *cursor = hunt_descriptor_unless(descriptor, O_RDONLY);
  if (cursor == NULL) {
    return -1;
  }
  hunt_check_output(buffer, size);
  uint64_t error = pick(fault.is_interrupted != 0, EINTR, ENOSPC);
  if (cursor->file == NULL) {
    uint64_t strikes = fault.call & (size > 0), fails = strikes & (fault.count == 0);
    errno = (int)pick(fails, error, (unsigned)errno);
    return (ssize_t)pick(fails, UINT64_MAX, pick(strikes, least(fault.count, size), size));
  }
  if (size > 0 && hunt_rarely(fault.call)) {
    if (forked(fault.count == 0)) {
      return hunt_error((int)error);
    }
    if (fault.count >= size) {
      klee_silent_exit(0);
    }
    size = hunt_concrete(fault.count, UINT8_MAX + 1);
  }
  hunt_cursor_write(cursor, buffer, size);
  return (ssize_t)size;
}

int hunt_can_seek(const hunt_cursor *cursor) {
  if (cursor->file == NULL) {
    ASSUMED("stdout", "standard output and standard error are not files");
  } else if (!hunt_is_stdin(cursor->file) || hunt_stdin_is_file()) {
    return 1;
  }
  errno = ESPIPE;
  return 0;
}

off_t lseek(int descriptor, off_t offset, int origin) {
  hunt_cursor *cursor = hunt_descriptor(descriptor);
  if (cursor == NULL || !hunt_can_seek(cursor)) {
    return -1;
  }
  if (origin != SEEK_SET && origin != SEEK_CUR && origin != SEEK_END) {
    return hunt_error(EINVAL);
  }
  if (hunt_is_directory(cursor->file)) {
    hunt_unmodelled("a seek in a directory");
  }
  uint64_t position = (uint64_t)offset + (origin == SEEK_SET   ? 0
                                          : origin == SEEK_CUR ? cursor->position
                                                               : hunt_file_size(cursor->file));
  if ((int64_t)position < 0) {
    return hunt_error(EINVAL);
  }
  cursor->position = hunt_concrete_size(position, "a seek to a distant symbolic offset");
  return (off_t)cursor->position;
}

off64_t lseek64(int descriptor, off64_t offset, int origin) {
  return lseek(descriptor, offset, origin);
}

int ftruncate(int descriptor, off_t size) {
  const hunt_cursor *cursor = hunt_descriptor(descriptor);
  if (cursor == NULL) {
    return -1;
  }
  if (size < 0 || (cursor->flags & O_ACCMODE) == O_RDONLY || !hunt_can_seek(cursor)) {
    return hunt_error(EINVAL);
  }
  ASSUMED("ftruncate", "ftruncate has the room that it asks for");
  uint64_t length = hunt_concrete_size((uint64_t)size, "ftruncate to a symbolic size");
  if (length > hunt_file_size(cursor->file)) {
    hunt_cursor_write(&(hunt_cursor){.file = cursor->file, .position = length - 1}, "", 1);
  }
  cursor->file->length = length;
  return 0;
}

int ftruncate64(int descriptor, off64_t size) { return ftruncate(descriptor, size); }
