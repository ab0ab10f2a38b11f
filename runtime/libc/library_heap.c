// The allocator of the functions from musl. Its blocks are the model's own, and are never reused.
#include <string.h>

#include "model.h"

enum { HEADER = 16 }; // holds the size, and keeps the alignment

void *hunt_library_malloc(size_t size) {
  char *block = hunt_private(HEADER + size);
  *(size_t *)block = size;
  return block + HEADER;
}

void *hunt_library_calloc(size_t count, size_t size) { return hunt_library_malloc(count * size); }

void *hunt_library_realloc(char *block, size_t size) {
  void *moved = hunt_library_malloc(size);
  return block == NULL ? moved : memcpy(moved, block, least(size, *(size_t *)(block - HEADER)));
}

void hunt_library_free(void *block) { (void)block; }
