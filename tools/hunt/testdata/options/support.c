// --allow-undefined -I lib => incomplete
// -I lib --support lib/hooked.c --alloc-hook lib_alloc=malloc --alloc-hook lib_free=free => exhausted
// -I lib --support lib/hooked.c --alloc-hook lib_alloc=malloc --allow-undefined => incomplete
// -Ilib -D TWICE --support lib/hooked.c --alloc-hook lib_alloc=malloc --alloc-hook lib_free=free => memory
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <hooked.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  void *block = make_and_drop();
#ifdef TWICE
  free(block); // here
#endif
  return 0;
}
