// => exhausted
// --malloc-limit-mb 1 => abort
// --malloc-limit-mb 1 --alloc assume => exhausted
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 1 && data[0] == 'M') free(malloc(1 << 20)); // here
  return 0;
}
