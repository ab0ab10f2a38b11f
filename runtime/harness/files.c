// The files of a replay.
//
// A path that the witness records, or that the program writes, is a file in
// memory. So a replay can have any path, can make an open fail, and changes
// nothing on disk. The calls themselves remain glibc's.
#include "witness.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ABSENT = -1, ON_DISK = -2 };

typedef struct entry {
  const char *path;
  int descriptor;
  int writable;
  struct entry *next;
} entry;

static int file_holding(const uint8_t *bytes, size_t size) {
  int made = (int)syscall(SYS_memfd_create, "replay", 0);
  int moved = fcntl(made, F_DUPFD, HUNT_FIRST_DESCRIPTOR);
  if (moved < 0 || (size > 0 && pwrite(moved, bytes, size, 0) != (ssize_t)size)) {
    hunt_unmodelled("a file that the replay cannot create");
  }
  close(made);
  return moved;
}

static int recorded_file(const char *path) {
  uint32_t size, exists = hunt_witness_number(hunt_joined("file.ok:", path), 2);
  if (exists != 1) {
    return exists == 0 ? ABSENT : ON_DISK;
  }
  const uint8_t *bytes = hunt_witness_find(hunt_joined("file.data:", path), &size);
  return file_holding(bytes, least(size, hunt_witness_number(hunt_joined("file.len:", path), 0)));
}

static entry *look_up(const char *path) {
  static entry *entries;
  for (entry *known = entries; known != NULL; known = known->next) {
    if (strcmp(known->path, path) == 0) {
      return known;
    }
  }
  entry *added = hunt_private(sizeof *added);
  added->path = hunt_joined(path, "");
  added->descriptor = recorded_file(path);
  added->writable = *path != '\0' && hunt_witness_number(hunt_joined("file.wok:", path), 1) != 0;
  added->next = entries;
  return entries = added;
}

static const char *name_of(int descriptor) {
  static char name[HUNT_NAME_SIZE];
  return hunt_numbered(name, "/proc/self/fd/", (uint64_t)descriptor);
}

static const char *refuse(int error) {
  errno = error;
  return NULL;
}

// The path to give glibc in place of `path`, or NULL with errno set.
static const char *redirect(const char *path, int flags) {
  if (getenv("KTEST_FILE") != NULL &&
      (strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0)) {
    uint8_t bytes[HUNT_DEVICE_BYTES];
    hunt_entropy(bytes, sizeof bytes);
    return name_of(file_holding(bytes, sizeof bytes));
  }
  entry *file = look_up(path);
  int found = file->descriptor >= 0, writes = (flags & O_ACCMODE) != O_RDONLY || (flags & O_CREAT);
  if (file->descriptor == ON_DISK &&
      (!writes || getenv("KTEST_FILE") == NULL || strncmp(path, "/dev/std", 8) == 0)) {
    return path;
  }
  if (!found && (!(flags & O_CREAT) || *path == '\0')) {
    return refuse(ENOENT);
  }
  if (found && (flags & O_CREAT) && (flags & O_EXCL)) {
    return refuse(EEXIST);
  }
  if (((flags & O_ACCMODE) != O_RDONLY || !found) && !file->writable) {
    return refuse(EACCES);
  }
  if (!found) {
    file->descriptor = file_holding(NULL, 0);
  }
  return name_of(file->descriptor);
}

static int open_file(const char *path, int flags) {
  const char *actual = redirect(path, flags);
  if (actual != path) {
    flags &= ~(O_EXCL | O_NOFOLLOW);
  }
  return actual == NULL ? -1 : (int)syscall(SYS_openat, AT_FDCWD, actual, flags, 0666);
}

static int flags_of(const char *mode) {
  int flags = *mode == 'r' ? 0 : O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND);
  flags |= strchr(mode, '+') != NULL ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
  return flags | (strchr(mode, 'x') != NULL ? O_EXCL : 0);
}

FILE *fopen(const char *path, const char *mode) {
  int descriptor = open_file(path, flags_of(mode));
  return descriptor < 0 ? NULL : fdopen(descriptor, mode);
}

FILE *freopen(const char *path, const char *mode, FILE *file) {
  __typeof__(freopen) *real = (__typeof__(freopen) *)dlsym(RTLD_NEXT, "freopen");
  if (path != NULL && (path = redirect(path, flags_of(mode))) == NULL) {
    return NULL;
  }
  return real(path, mode, file);
}

FILE *fopen64(const char *path, const char *mode) { return fopen(path, mode); }
FILE *freopen64(const char *path, const char *mode, FILE *file) {
  return freopen(path, mode, file);
}

HUNT_REPLACEABLE int open(const char *path, int flags, ...) { return open_file(path, flags); }
HUNT_REPLACEABLE int open64(const char *path, int flags, ...) { return open_file(path, flags); }
HUNT_REPLACEABLE int __open_2(const char *path, int flags) { return open_file(path, flags); }
HUNT_REPLACEABLE int __open64_2(const char *path, int flags) { return open_file(path, flags); }

HUNT_REPLACEABLE int openat(int directory, const char *path, int flags, ...) {
  return directory == AT_FDCWD ? open_file(path, flags)
                               : (int)syscall(SYS_openat, directory, path, flags, 0666);
}

HUNT_REPLACEABLE int creat(const char *path, mode_t mode) {
  (void)mode;
  return open_file(path, O_WRONLY | O_CREAT | O_TRUNC);
}

HUNT_REPLACEABLE int access(const char *path, int mode) {
  path = redirect(path, mode & W_OK ? O_WRONLY : O_RDONLY);
  return path == NULL ? -1 : (int)syscall(SYS_access, path, mode);
}

static int remove_file(const char *path) {
  entry *file = look_up(path);
  if (file->descriptor < 0) {
    errno = ENOENT;
    return -1;
  }
  file->descriptor = ABSENT;
  return 0;
}

HUNT_REPLACEABLE int unlink(const char *path) { return remove_file(path); }
HUNT_REPLACEABLE int remove(const char *path) { return remove_file(path); }

HUNT_REPLACEABLE int rename(const char *from, const char *to) {
  int descriptor = look_up(from)->descriptor;
  if (descriptor < 0 || !look_up(to)->writable) {
    errno = descriptor < 0 ? ENOENT : EACCES;
    return -1;
  }
  remove_file(from);
  look_up(to)->descriptor = descriptor;
  return 0;
}

// glibc 2.28 sends stat and lstat through these.
#define STAT_CALL(name, result_type)                                                               \
  int name(int version, const char *path, result_type *result) {                                   \
    (void)version;                                                                                 \
    path = redirect(path, O_RDONLY);                                                               \
    return path == NULL ? -1 : (int)syscall(SYS_stat, path, result);                               \
  }

STAT_CALL(__xstat, struct stat)
STAT_CALL(__lxstat, struct stat)
STAT_CALL(__xstat64, struct stat64)
STAT_CALL(__lxstat64, struct stat64)
