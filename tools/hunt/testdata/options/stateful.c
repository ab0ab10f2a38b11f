// --input-bytes 1 => exhausted
// --input-bytes 1 --stateful 2 => exhausted
// --input-bytes 1 --stateful 3 => abort
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static int matched;
  if (size == 1 && data[0] == "abc"[matched] && ++matched == 3) abort(); // here
  return 0;
}
