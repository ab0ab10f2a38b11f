#include <stddef.h>

void *lib_alloc(size_t size);
void lib_free(void *block);

void *make_and_drop(void) {
  void *block = lib_alloc(8);
  lib_free(block);
  return block;
}
