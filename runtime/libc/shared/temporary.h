// mkstemp. The names are counted, so that a hunt and a replay make the same ones.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "../model.h"

static int make_temporary(char *path, int suffix_length) {
  static const char placeholder[] = "XXXXXX";
  enum { LETTERS = sizeof placeholder - 1 };
  static unsigned made;
  size_t length = strlen(path), tail = LETTERS + (size_t)suffix_length;
  if (suffix_length < 0 || length < tail || memcmp(path + length - tail, placeholder, LETTERS) != 0) {
    errno = EINVAL;
    return -1;
  }
  for (unsigned i = 0, rest = made++; i < LETTERS; i++, rest /= 26) {
    path[length - tail + i] = (char)('a' + rest % 26);
  }
  return open(path, O_RDWR | O_CREAT | O_TRUNC, 0600);
}

HUNT_REPLACEABLE int mkstemp(char *path) { return make_temporary(path, 0); }
HUNT_REPLACEABLE int mkstemp64(char *path) { return make_temporary(path, 0); }
HUNT_REPLACEABLE int mkstemps(char *path, int suffix) { return make_temporary(path, suffix); }
HUNT_REPLACEABLE int mkstemps64(char *path, int suffix) { return make_temporary(path, suffix); }
