// => exhausted
// --leaks => leak
// --leaks --cleanup release => exhausted
// --no-leaks => exhausted
// --style afl => exhausted
// --style afl --leaks => leak
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static char *cache;

void release(void) { free(cache); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 2) cache = strdup("reachable"); // here
  return 0;
}
