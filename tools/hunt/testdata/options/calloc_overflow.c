// => abort
// --alloc may-fail => exhausted
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 1) free(calloc(SIZE_MAX / 2, 4)); // here
  return 0;
}
