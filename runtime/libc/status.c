// stat. A file's permissions, owner and time are symbolic, and it may turn out to
// be a directory.
#include <fcntl.h>
#include <string.h>

#include "model.h"

#define HUNT_REPLACEABLE
#include "shared/status.h"

static hunt_file_status status_of(hunt_file *file) {
  ASSUMED("stat", "a file has one link and one time, which writing does not change, and the "
                  "umask is 022");
  if (file->is_made) {
    return status_of_new_file(file->mode);
  }
  if (file->label == NULL || !hunt_explores_environment) {
    ASSUMED("permissions", "a given file has mode 0644, owner 0 and time 0");
    return (hunt_file_status){0};
  }
  if (file->status == NULL) {
    hunt_file_status *fresh = hunt_private(sizeof *fresh);
    klee_make_symbolic(fresh, sizeof *fresh, hunt_joined(HUNT_FILE_STATUS, file->label));
    file->status = fresh;
  }
  return *file->status;
}

static mode_t type_of(hunt_file *file) {
  if (file->kind == HUNT_UNSEEN) {
    int is_directory =
        hunt_explores_environment && hunt_unlikely(hunt_joined(HUNT_FILE_DIRECTORY, file->label));
    file->kind = is_directory ? HUNT_DIRECTORY : HUNT_REGULAR;
  }
  if (hunt_is_stdin(file) && !hunt_stdin_is_file()) {
    return forked(hunt_stdin_kind() == HUNT_STDIN_PIPE) ? S_IFIFO : S_IFCHR;
  }
  return file->kind == HUNT_DIRECTORY ? S_IFDIR : file->kind == HUNT_DEVICE ? S_IFCHR : S_IFREG;
}

static int describe(hunt_file *file, struct stat *result) {
  mode_t type = type_of(file);
  memset(result, 0, sizeof *result);
  result->st_dev = 1;
  result->st_ino = file->number;
  if (type == S_IFREG || type == S_IFDIR) {
    result->st_size = type == S_IFDIR ? DIRECTORY_SIZE : (off_t)hunt_file_size(file);
  }
  set_status(result, type, status_of(file));
  return 0;
}

static int stat_path(const char *path, struct stat *result) {
  hunt_file *file = hunt_file_find(path, O_RDONLY);
  return file == NULL ? -1 : describe(file, result);
}

static int stat_descriptor(int descriptor, struct stat *result) {
  const hunt_cursor *cursor = hunt_descriptor(descriptor);
  if (cursor == NULL || cursor->file != NULL) {
    return cursor == NULL ? -1 : describe(cursor->file, result);
  }
  ASSUMED("stdout", "standard output and standard error are not files");
  set_status(memset(result, 0, sizeof *result), S_IFIFO, status_of_new_file(0600));
  return 0;
}

STAT_CALLS(stat_path, stat_descriptor)
