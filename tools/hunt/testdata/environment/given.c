// flags: --input-bytes=2
// verdict: exhausted
// assumed: allocation io stdin variables
#include "probes.h"

static char *cache;

// A fuzz target has the environment that it is given, and a reachable block is no leak.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!cache) cache = calloc(256, 1);
  assert(!getenv("HOME") && write(1, "a", 1) == 1 && ftell(stdin) == 0);
  return size ? cache[data[0]] : 0;
}
