// flags: --input-bytes=1
#include "probes.h"

static char *cache;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  cache = malloc(8);
  char *lost = malloc(8); // expect: leak
  if (size == 0 || data[0] != 'x') free(lost);
  return 0;
}
