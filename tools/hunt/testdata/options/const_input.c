// --input-bytes 65 => abort
// --input-bytes 65 --const-input loose => exhausted
// --input-bytes 65 --const-input loose -DAT=64 => abort
// --input-bytes 65 --const-input off --define AT=64 => exhausted
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifndef AT
#define AT 32
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // here
  if (size == 65) ((uint8_t *)data)[AT] ^= 1;
  return 0;
}
