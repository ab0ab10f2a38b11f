// stat in a replay: the kernel's answer, with what the witness says in its place.
#include "files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../libc/shared/status.h"

static void amend(struct stat *result, const replay_file *file) {
  hunt_file_status status = {0};
  uint32_t size;
  const uint8_t *recorded = hunt_witness_find(hunt_joined(HUNT_FILE_STATUS, file->label), &size);
  if (file->is_made) {
    status = status_of_new_file(file->mode);
  } else if (size == sizeof status) {
    memcpy(&status, recorded, size);
  }
  mode_t type = result->st_mode & S_IFMT;
  if (type == S_IFIFO && hunt_witness_number(HUNT_STDIN_KIND, 0) == HUNT_STDIN_TERMINAL) {
    type = S_IFCHR;
  }
  result->st_size = type == S_IFDIR ? DIRECTORY_SIZE : result->st_size;
  result->st_dev = 1;
  result->st_ino = file->number;
  set_status(result, type, status);
}

// The kernel's answer is copied, so that the sanitizers see the write.
static int give(struct stat *result, struct stat *status, const replay_file *file) {
  if (file != NULL) {
    amend(status, file);
  }
  *result = *status;
  return 0;
}

static int stat_path(const char *path, struct stat *result) {
  struct stat status = {0};
  replay_file *file;
  path = hunt_redirect(path, O_RDONLY, &file);
  return path == NULL || syscall(SYS_stat, path, &status) != 0 ? -1 : give(result, &status, file);
}

static int stat_descriptor(int descriptor, struct stat *result) {
  struct stat status;
  return hunt_kernel_status(descriptor, &status) != 0
             ? -1
             : give(result, &status, hunt_file_at(descriptor));
}

STAT_CALLS(stat_path, stat_descriptor)
