// => abort
// --style afl => exhausted
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 1) exit(0); // here
  return 0;
}

int main(void) { exit(3); }
