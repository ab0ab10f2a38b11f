// The paths of a replay.
//
// A path that the witness records, or that the program writes, is a file in
// memory. So a replay can have any path, can make an open fail, and changes
// nothing on disk. The calls themselves remain glibc's.
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct entry {
  const char *path, *label;
  replay_file *file;
  int is_on_disk; // the witness does not say whether it exists
  struct entry *next;
} entry;

static replay_file *files;

int hunt_kernel_status(int descriptor, struct stat *result) {
  return (int)syscall(SYS_fstat, descriptor, memset(result, 0, sizeof *result));
}

replay_file *hunt_adopt(int descriptor, const char *label) {
  struct stat status;
  hunt_kernel_status(descriptor, &status);
  replay_file *file = hunt_private(sizeof *file);
  *file = (replay_file){descriptor, status.st_dev, status.st_ino, label, .mode = 0666, .next = files};
  file->number = files != NULL ? files->number + 1 : 1;
  return files = file;
}

replay_file *hunt_file_at(int descriptor) {
  struct stat status;
  replay_file *file = hunt_kernel_status(descriptor, &status) == 0 ? files : NULL;
  while (file != NULL && (file->device != status.st_dev || file->inode != status.st_ino)) {
    file = file->next;
  }
  return file;
}

static int set_aside(long descriptor) {
  int moved = fcntl((int)descriptor, F_DUPFD, HUNT_FIRST_DESCRIPTOR);
  if (moved < 0) {
    hunt_unmodelled("a file that the replay cannot create");
  }
  close((int)descriptor);
  return moved;
}

static int file_holding(const uint8_t *bytes, size_t size) {
  int descriptor = set_aside(syscall(SYS_memfd_create, "replay", 0));
  if (size > 0 && syscall(SYS_pwrite64, descriptor, bytes, size, 0) != (long)size) {
    hunt_unmodelled("a file that the replay cannot fill");
  }
  return descriptor;
}

static uint32_t answer(const char *question, const char *label, uint32_t otherwise) {
  return hunt_witness_number(hunt_joined(question, label), otherwise);
}

enum { UNRECORDED = 2 };

static int is_recorded(const char *label) {
  return label != NULL && (answer(HUNT_FILE_EXISTS, label, UNRECORDED) != UNRECORDED ||
                           answer(HUNT_FILE_WRITABLE, label, UNRECORDED) != UNRECORDED);
}

static replay_file *recorded_file(const char *label) {
  if (answer(HUNT_FILE_DIRECTORY, label, 0) != 0) {
    return hunt_adopt(set_aside(syscall(SYS_openat, AT_FDCWD, ".", O_RDONLY)), label);
  }
  uint32_t size;
  const uint8_t *bytes = hunt_witness_find(hunt_joined(HUNT_FILE_BYTES, label), &size);
  return hunt_adopt(file_holding(bytes, least(size, answer(HUNT_FILE_LENGTH, label, 0))), label);
}

// The label that the model gave the `count`th path.
static const char *label_for(const char *path, uint64_t count) {
  char numbered[HUNT_NAME_SIZE];
  const char *candidates[] = {hunt_numbered(numbered, HUNT_PATH_LABEL, count), path,
                              hunt_label_of(path)};
  for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++) {
    if (is_recorded(candidates[i])) {
      return hunt_joined(candidates[i], "");
    }
  }
  return hunt_joined(path, "");
}

static entry *look_up(const char *path) {
  static entry *entries;
  uint64_t count = 1;
  for (entry *known = entries; known != NULL; known = known->next, count++) {
    if (strcmp(known->path, path) == 0) {
      return known;
    }
  }
  entry *added = hunt_private(sizeof *added);
  *added = (entry){hunt_joined(path, ""), label_for(path, count), .next = entries};
  uint32_t exists = answer(HUNT_FILE_EXISTS, added->label, UNRECORDED);
  added->is_on_disk = exists == UNRECORDED;
  added->file = exists == 1 ? recorded_file(added->label) : NULL;
  return entries = added;
}

static int is_writable(const entry *named) {
  return *named->path != '\0' && answer(HUNT_FILE_WRITABLE, named->label, 1) != 0;
}

static const char *name_of(int descriptor) {
  static char name[HUNT_NAME_SIZE];
  return hunt_numbered(name, "/proc/self/fd/", (uint64_t)descriptor);
}

static const char *refuse(int error) {
  errno = error;
  return NULL;
}

static int is_device(const char *path) {
  return strcmp(path, "/dev/null") == 0 || strncmp(path, "/dev/std", 8) == 0;
}

const char *hunt_redirect(const char *path, int flags, replay_file **file) {
  *file = NULL;
  if (!hunt_has_witness()) {
    return path;
  }
  entry *named = look_up(path);
  if (named->is_on_disk && (strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0)) {
    uint8_t bytes[HUNT_DEVICE_BYTES];
    hunt_entropy(bytes, sizeof bytes);
    return name_of(file_holding(bytes, sizeof bytes));
  }
  int found = named->file != NULL, writes = (flags & O_ACCMODE) != O_RDONLY;
  if (named->is_on_disk && (!(writes || (flags & O_CREAT)) || is_device(path))) {
    return path;
  }
  if (!found && (!(flags & O_CREAT) || *path == '\0')) {
    return refuse(ENOENT);
  }
  if (found && (flags & O_CREAT) && (flags & O_EXCL)) {
    return refuse(EEXIST);
  }
  if ((writes || !found) && !is_writable(named)) {
    return refuse(EACCES);
  }
  if (!found) {
    named->is_on_disk = 0;
    named->file = hunt_adopt(file_holding(NULL, 0), named->label);
    named->file->is_made = 1;
  }
  return name_of((*file = named->file)->descriptor);
}

// hunt_redirect for a call that opens the file, and so may be refused.
static const char *redirect_open(const char *path, int flags, mode_t mode) {
  const replay_file *newest = files;
  replay_file *file;
  path = hunt_redirect(path, flags, &file);
  if (file == NULL) {
    return path;
  }
  if (file->is_made && files != newest) {
    file->mode = mode;
  } else if (file->opens++ < HUNT_FALLIBLE_OPENS &&
             hunt_unlikely(hunt_joined(HUNT_FILE_REFUSED, file->label))) {
    return refuse(EACCES);
  }
  return path;
}

static int open_file(int directory, const char *path, int flags, mode_t mode) {
  const char *actual = directory == AT_FDCWD ? redirect_open(path, flags, mode) : path;
  if (actual != path) {
    flags &= ~(O_EXCL | O_NOFOLLOW);
  }
  return actual == NULL ? -1 : (int)syscall(SYS_openat, directory, actual, flags, mode);
}

static int flags_of(const char *mode) {
  int flags = *mode == 'r' ? 0 : O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND);
  flags |= strchr(mode, '+') != NULL ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
  return flags | (strchr(mode, 'x') != NULL ? O_EXCL : 0);
}

FILE *fopen(const char *path, const char *mode) {
  if (*mode != 'r' && *mode != 'w' && *mode != 'a') {
    return (FILE *)refuse(EINVAL);
  }
  int descriptor = open_file(AT_FDCWD, path, flags_of(mode), 0666);
  if (descriptor >= 0 && *mode == 'a' && strchr(mode, '+') == NULL) {
    lseek(descriptor, 0, SEEK_END);
  }
  return descriptor < 0 ? NULL : fdopen(descriptor, mode);
}

FILE *freopen(const char *path, const char *mode, FILE *file) {
  extern __typeof__(freopen) __interceptor_freopen;
  if (path == NULL || (path = redirect_open(path, flags_of(mode), 0666)) != NULL) {
    return __interceptor_freopen(path, mode, file);
  }
  int error = errno;
  __interceptor_freopen("", mode, file); // fails, and so closes the stream
  return (FILE *)refuse(error);
}

FILE *fopen64(const char *path, const char *mode) { return fopen(path, mode); }
FILE *freopen64(const char *path, const char *mode, FILE *file) {
  return freopen(path, mode, file);
}

HUNT_REPLACEABLE FILE *tmpfile(void) {
  replay_file *file = hunt_adopt(file_holding(NULL, 0), "tmpfile");
  file->is_made = 1;
  file->mode = 0600;
  return fdopen(dup(file->descriptor), "w+");
}

HUNT_REPLACEABLE FILE *tmpfile64(void) { return tmpfile(); }

// Only a call that may create the file passes a mode.
#define OPEN(directory, path, flags)                                                               \
  va_list arguments;                                                                               \
  va_start(arguments, flags);                                                                      \
  mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0600;                                \
  va_end(arguments);                                                                               \
  return open_file(directory, path, flags, mode)

HUNT_REPLACEABLE int open(const char *path, int flags, ...) { OPEN(AT_FDCWD, path, flags); }
HUNT_REPLACEABLE int open64(const char *path, int flags, ...) { OPEN(AT_FDCWD, path, flags); }
HUNT_REPLACEABLE int openat(int in, const char *path, int flags, ...) { OPEN(in, path, flags); }

HUNT_REPLACEABLE int __open_2(const char *path, int flags) {
  return open_file(AT_FDCWD, path, flags, 0);
}

HUNT_REPLACEABLE int __open64_2(const char *path, int flags) { return __open_2(path, flags); }

HUNT_REPLACEABLE int creat(const char *path, mode_t mode) {
  return open_file(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

int hunt_file_exists(const char *path) { return look_up(path)->file != NULL; }

HUNT_REPLACEABLE int access(const char *path, int mode) {
  replay_file *file;
  path = hunt_redirect(path, mode & W_OK ? O_WRONLY : O_RDONLY, &file);
  return path == NULL ? -1 : file != NULL ? 0 : (int)syscall(SYS_access, path, mode);
}

// Takes a file from its path, or sets errno.
static replay_file *detach(entry *named) {
  replay_file *file = named->file;
  if (file == NULL || answer(HUNT_FILE_DIRECTORY, file->label, 0) != 0) {
    errno = file == NULL ? ENOENT : EISDIR;
    return NULL;
  }
  named->file = NULL;
  return file;
}

HUNT_REPLACEABLE int unlink(const char *path) { return detach(look_up(path)) != NULL ? 0 : -1; }
HUNT_REPLACEABLE int remove(const char *path) { return detach(look_up(path)) != NULL ? 0 : -1; }

HUNT_REPLACEABLE int rename(const char *from, const char *to) {
  entry *old = look_up(from), *new = look_up(to);
  if (old->file != NULL && !is_writable(new)) {
    errno = EACCES;
    return -1;
  }
  replay_file *file = detach(old);
  if (file == NULL) {
    return -1;
  }
  new->file = file;
  new->is_on_disk = 0;
  return 0;
}
