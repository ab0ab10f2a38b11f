// The files through which the fuzzer and the hunt talk.
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "fuzzer.h"

control *hunt_control;

static void *map(const char *path, long file, size_t size) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, (int)file, 0);
  if (memory == MAP_FAILED) {
    perror(path);
    syscall(SYS_exit_group, 1);
  }
  syscall(SYS_close, file);
  return memory;
}

void *hunt_keep(const char *path, size_t size) {
  long file = syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CREAT, 0644);
  return map(path, syscall(SYS_ftruncate, file, size) == 0 ? file : -1, size);
}

span hunt_records(const char *path) {
  long file = syscall(SYS_openat, AT_FDCWD, path, O_RDWR);
  size_t size = (size_t)syscall(SYS_lseek, file, 0L, SEEK_END);
  return (span){map(path, file, size + (size == 0)), size};
}

span hunt_next_record(span *records) {
  uint32_t size;
  if (records->size < sizeof size) {
    return (span){NULL, 0};
  }
  memcpy(&size, records->data, sizeof size);
  span record = {records->data + sizeof size, size};
  *records = (span){record.data + size, records->size - sizeof size - size};
  return record;
}

void hunt_write(const char *path, int mode, span head, span body) {
  struct iovec parts[] = {{(void *)head.data, head.size}, {(void *)body.data, body.size}};
  long file = syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_CREAT | mode, 0644);
  syscall(SYS_writev, file, parts, 2);
  syscall(SYS_close, file);
}
