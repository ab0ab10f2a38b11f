// A confined run cannot write to the shared folders for temporary files, so it has a folder of its own.
#ifndef HUNT_TEMPORARY_H
#define HUNT_TEMPORARY_H

#include <limits.h>

// The path to use in place of `path`, which may be kept in `room`. A path in a shared folder leads to
// the run's own if the call creates a file or the run has created that one.
const char *hunt_own_temporary(const char *path, int creates, char room[PATH_MAX]);

#endif
