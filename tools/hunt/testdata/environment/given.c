// flags: --input-bytes=2
// verdict: exhausted
// assumed: allocation io stdin variables writable
#include "probes.h"

static char *cache;

// A fuzz target has the environment that it is given, and a reachable block is no leak.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!cache) cache = calloc(256, 1);
  assert(!getenv("HOME") && write(1, "a", 1) == 1 && ftell(stdin) == 0);
  char path[] = "/tmp/inputXXXXXX";
  struct stat status;
  int copy = mkstemp(path);
  assert(write(copy, data, size) == (ssize_t)size && ftruncate(copy, size + 2) == 0 && close(copy) == 0);
  assert(stat(path, &status) == 0 && status.st_size == (off_t)size + 2 && unlink(path) == 0);
  return size ? cache[data[0]] : 0;
}
