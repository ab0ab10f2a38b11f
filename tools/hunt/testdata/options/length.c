// --input-bytes 2 => exhausted
// --max-len 3 => memory
// --input-bytes 3 --style afl => memory
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return size == 3 ? data[3] : 0; // here
}
