// The files of a replay, which live in memory.
#ifndef HUNT_REPLAY_FILES_H
#define HUNT_REPLAY_FILES_H

#include "witness.h"

#include <sys/stat.h>

typedef struct replay_file {
  int descriptor;
  dev_t device;
  ino_t inode;
  const char *label; // names its objects
  uint32_t number;
  int is_made; // by the program,
  mode_t mode; // with these permissions
  uint32_t opens;
  uint64_t flushed;
  int was_read, has_met_end;
  struct replay_file *next;
} replay_file;

// Makes the file behind a descriptor known, under that label.
replay_file *hunt_adopt(int descriptor, const char *label);

// The file that a descriptor of the program's leads to, or NULL.
replay_file *hunt_file_at(int descriptor);

// The path to give the kernel in place of `path`, or NULL with errno set. `file`
// is NULL for one that is not in memory.
const char *hunt_redirect(const char *path, int flags, replay_file **file);

// The label, such as argv[1], of the string that starts at `text`, or NULL.
const char *hunt_label_of(const char *text);

// Whether a descriptor leads where stdout or stderr first did.
int hunt_is_output(int descriptor);

// fstat, past our own and the sanitizers'.
int hunt_kernel_status(int descriptor, struct stat *result);

#endif
