// The file system: a table of the paths that the program has named.
//
// Whether a path exists (file.ok:PATH), what it holds (file.data:PATH and
// file.len:PATH) and whether it can be written (file.wok:PATH) are each decided
// once, when the program first depends on them.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model.h"

enum answer { UNDECIDED, YES, NO };

typedef struct path_entry {
  const char *path;
  enum answer exists, writable;
  hunt_file *file;
  struct path_entry *next;
} path_entry;

static path_entry *paths;

static path_entry *look_up(const char *path) {
  size_t length = strlen(path);
  char *name = hunt_private(length + 1);
  for (size_t i = 0; i < length; i++) {
    name[i] = (char)hunt_sample((uint8_t)path[i], "a symbolic file name");
  }
  path_entry *entry = paths;
  while (entry != NULL && strcmp(entry->path, name) != 0) {
    entry = entry->next;
  }
  if (entry == NULL) {
    entry = hunt_private(sizeof *entry);
    entry->path = name;
    entry->exists = entry->writable = length == 0 ? NO : UNDECIDED;
    entry->next = paths;
    paths = entry;
  }
  return entry;
}

static enum answer decide(const char *question, const path_entry *entry) {
  return forked(klee_range(0, 2, hunt_joined(question, entry->path)) != 0) ? YES : NO;
}

static int exists(path_entry *entry) {
  if (entry->exists == UNDECIDED) {
    entry->exists = decide("file.ok:", entry);
    if (entry->exists == YES) {
      hunt_file *file = entry->file = hunt_private(sizeof *file);
      file->bound = hunt_input_bytes;
      file->bytes = hunt_private(file->bound);
      if (file->bound > 0) {
        klee_make_symbolic(file->bytes, file->bound, hunt_joined("file.data:", entry->path));
      }
      file->length =
          (uint32_t)klee_range(0, (int)file->bound + 1, hunt_joined("file.len:", entry->path));
    }
  }
  if (entry->exists == NO) {
    errno = ENOENT;
  }
  return entry->exists == YES;
}

static int is_writable(path_entry *entry) {
  if (entry->writable == UNDECIDED) {
    entry->writable = decide("file.wok:", entry);
  }
  if (entry->writable == NO) {
    errno = *entry->path == '\0' ? ENOENT : EACCES;
  }
  return entry->writable == YES;
}

static hunt_file *open_device(const char *path) {
  if (strcmp(path, "/dev/stdin") == 0) {
    return hunt_stdin()->file;
  }
  int is_random = strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0;
  if (!is_random && strcmp(path, "/dev/null") != 0 && strcmp(path, "/dev/stdout") != 0 &&
      strcmp(path, "/dev/stderr") != 0) {
    return NULL;
  }
  hunt_file *device = hunt_private(sizeof *device);
  device->is_endless = is_random;
  device->bound = device->length = is_random ? HUNT_DEVICE_BYTES : 0;
  device->bytes = hunt_private(device->bound);
  hunt_entropy(device->bytes, device->bound);
  return device;
}

hunt_file *hunt_file_open(const char *path, int flags) {
  path_entry *entry = look_up(path);
  hunt_file *device = open_device(entry->path);
  if (device != NULL) {
    return device;
  }
  int replaces = (flags & (O_CREAT | O_TRUNC | O_EXCL)) == (O_CREAT | O_TRUNC);
  int found = replaces ? entry->exists == YES : exists(entry);
  if (!found && !(flags & O_CREAT)) {
    return NULL;
  }
  if (found && (flags & O_CREAT) && (flags & O_EXCL)) {
    errno = EEXIST;
    return NULL;
  }
  if (((flags & O_ACCMODE) != O_RDONLY || !found) && !is_writable(entry)) {
    return NULL;
  }
  if (!found) {
    entry->exists = YES;
    entry->file = hunt_private(sizeof(hunt_file));
  }
  if (!found || (flags & O_TRUNC)) {
    *entry->file = (hunt_file){.bytes = hunt_private(0)};
  }
  return entry->file;
}

int access(const char *path, int mode) {
  return hunt_file_open(path, mode & W_OK ? O_WRONLY : O_RDONLY) != NULL ? 0 : -1;
}

int unlink(const char *path) {
  path_entry *entry = look_up(path);
  if (!exists(entry)) {
    return -1;
  }
  entry->exists = NO;
  return 0;
}

int remove(const char *path) { return unlink(path); }

int rename(const char *from, const char *to) {
  path_entry *old = look_up(from), *new = look_up(to);
  if (!exists(old) || !is_writable(new)) {
    return -1;
  }
  old->exists = NO;
  new->exists = YES;
  new->file = old->file;
  return 0;
}

static int describe(hunt_file *file, mode_t type, struct stat *result) {
  memset(result, 0, sizeof *result);
  result->st_mode = type | 0644;
  result->st_nlink = 1;
  result->st_blksize = 4096;
  result->st_size = type == S_IFREG ? (off_t)hunt_file_size(file) : 0;
  result->st_blocks = (result->st_size + 511) / 512;
  return 0;
}

static int stat_path(const char *path, void *result) {
  hunt_file *file = hunt_file_open(path, O_RDONLY);
  return file == NULL ? -1 : describe(file, file->is_endless ? S_IFCHR : S_IFREG, result);
}

static int stat_descriptor(int descriptor, void *result) {
  const hunt_cursor *cursor = hunt_descriptor(descriptor);
  if (cursor == NULL) {
    return -1;
  }
  hunt_file *file = cursor->file;
  return describe(file, file == NULL ? S_IFIFO : file->is_endless ? S_IFCHR : S_IFREG, result);
}

// In optimised code glibc 2.28's headers turn stat into __xstat.
#define STAT_CALL(name, versioned, subject_type, result_type, implementation)                      \
  int name(subject_type subject, result_type *result) { return implementation(subject, result); }  \
  int versioned(int version, subject_type subject, result_type *result) {                          \
    (void)version;                                                                                 \
    return implementation(subject, result);                                                        \
  }

STAT_CALL(stat, __xstat, const char *, struct stat, stat_path)
STAT_CALL(lstat, __lxstat, const char *, struct stat, stat_path)
STAT_CALL(fstat, __fxstat, int, struct stat, stat_descriptor)
STAT_CALL(stat64, __xstat64, const char *, struct stat64, stat_path)
STAT_CALL(lstat64, __lxstat64, const char *, struct stat64, stat_path)
STAT_CALL(fstat64, __fxstat64, int, struct stat64, stat_descriptor)
