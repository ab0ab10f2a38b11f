// => exhausted
// --style honggfuzz => abort
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // here
  return size == 2 && data[1] == 7;
}
