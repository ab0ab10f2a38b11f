// The data files and variables that the user gave. They are constants in a hunt.
#ifndef HUNT_GIVEN_H
#define HUNT_GIVEN_H

#include <stdint.h>

// `bytes` is NULL for a folder, whose size is 0, and for a file too large to hold.
struct hunt_given_file {
  const char *path; // with no "./" or "//"
  const uint8_t *bytes;
  uint64_t size;
};

// These end at a NULL path, and at NULL. A variable is NAME=VALUE.
extern const struct hunt_given_file hunt_given_files[];
extern const char *const hunt_given_environment[];

#endif
