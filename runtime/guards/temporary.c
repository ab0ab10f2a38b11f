// The calls that make temporary files and folders, which neither the harness nor a link can redirect.
#include "temporary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guards.h"

// Package replay makes it, for a confined run. It is no longer than the name of any shared folder.
static const char own_folder[] = "../t";

static int exists(const char *path) {
  int before = errno, found = syscall(SYS_access, path, F_OK) == 0;
  errno = before;
  return found;
}

// The length of the shared folder's name with which the path starts, if it is to be replaced.
static size_t shared_prefix(const char *path) {
  static const char *const folders[] = {"/tmp/", "/var/tmp/", "/dev/shm/"};
  for (size_t i = 0; path != NULL && i < sizeof folders / sizeof *folders; i++) {
    if (strncmp(path, folders[i], strlen(folders[i])) == 0 && exists(own_folder)) {
      return strlen(folders[i]);
    }
  }
  return 0;
}

// The path keeps its length. Whatever the program then does with it, it names the same file.
static char *move_in_place(char *path) {
  size_t length = shared_prefix(path);
  if (length > 0) {
    memset(path, '/', length);
    memcpy(path, own_folder, sizeof own_folder - 1);
  }
  return path;
}

const char *hunt_own_temporary(const char *path, int creates, char room[PATH_MAX]) {
  if (shared_prefix(path) == 0 || strlen(path) >= PATH_MAX) {
    return path;
  }
  move_in_place(strcpy(room, path));
  return creates || exists(room) ? room : path;
}

static int make_file(char *pattern, int suffix, int flags) {
  return REAL(mkostemps)(move_in_place(pattern), suffix, flags);
}

#define MAKERS(size)                                                                               \
  GUARD int mkstemp##size(char *pattern) { return make_file(pattern, 0, 0); }                \
  GUARD int mkostemp##size(char *pattern, int flags) { return make_file(pattern, 0, flags); } \
  GUARD int mkstemps##size(char *pattern, int suffix) { return make_file(pattern, suffix, 0); } \
  GUARD int mkostemps##size(char *pattern, int suffix, int flags) {                          \
    return make_file(pattern, suffix, flags);                                                      \
  }
MAKERS() MAKERS(64)

GUARD char *mkdtemp(char *pattern) {
  return REAL(mkdtemp)(move_in_place(pattern));
}

GUARD int mkdir(const char *path, mode_t mode) {
  char room[PATH_MAX];
  return (int)syscall(SYS_mkdir, hunt_own_temporary(path, 1, room), mode);
}

GUARD int rmdir(const char *path) {
  char room[PATH_MAX];
  return (int)syscall(SYS_rmdir, hunt_own_temporary(path, 0, room));
}
