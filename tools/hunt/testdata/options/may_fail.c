// => exhausted
// --alloc may-fail => memory
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *block = malloc(4);
  block[1] = 0; // here
  free(block);
  return 0;
}
