// What stat says beyond a file's type and size.
#include <sys/stat.h>

#include "answers.h"

enum { USUAL_PERMISSIONS = 0644, USUAL_MASK = 022, DIRECTORY_SIZE = 4096 };

static inline void set_status(struct stat *result, mode_t type, hunt_file_status status) {
  result->st_mode = type | ((status.permissions ^ USUAL_PERMISSIONS) & ALLPERMS);
  result->st_nlink = 1;
  result->st_uid = result->st_gid = status.owner;
  result->st_atim = result->st_ctim = result->st_mtim = (struct timespec){status.modified, 0};
  result->st_blksize = 4096;
  result->st_blocks = (blkcnt_t)(((uint64_t)result->st_size + 511) / 512);
}

// The status of a file that the program made with that mode.
static inline hunt_file_status status_of_new_file(mode_t mode) {
  return (hunt_file_status){.permissions = (uint16_t)((mode & ~USUAL_MASK) ^ USUAL_PERMISSIONS)};
}

// In optimised code glibc 2.28's headers turn stat into __xstat.
#define STAT_CALL(name, versioned, subject_type, result_type, implementation)                      \
  HUNT_REPLACEABLE int name(subject_type subject, result_type *result) {                           \
    return implementation(subject, (struct stat *)result);                                         \
  }                                                                                                \
  int versioned(int version, subject_type subject, result_type *result) {                          \
    (void)version;                                                                                 \
    return implementation(subject, (struct stat *)result);                                         \
  }

#define STAT_CALLS(of_path, of_descriptor)                                                         \
  STAT_CALL(stat, __xstat, const char *, struct stat, of_path)                                     \
  STAT_CALL(lstat, __lxstat, const char *, struct stat, of_path)                                   \
  STAT_CALL(fstat, __fxstat, int, struct stat, of_descriptor)                                      \
  STAT_CALL(stat64, __xstat64, const char *, struct stat64, of_path)                               \
  STAT_CALL(lstat64, __lxstat64, const char *, struct stat64, of_path)                             \
  STAT_CALL(fstat64, __fxstat64, int, struct stat64, of_descriptor)
