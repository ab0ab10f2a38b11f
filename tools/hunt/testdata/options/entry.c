// => exhausted
// --entry other => abort
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return 0; }

int other(const uint8_t *data, size_t size) {
  assert(size != 1 || data[0] != 'x'); // here
  return 0;
}
