// --leaks => exhausted
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static char *cache;

static void release(void) { free(cache); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  cache = realloc(calloc(1, 1), 8);
  atexit(release);
  return 0;
}
