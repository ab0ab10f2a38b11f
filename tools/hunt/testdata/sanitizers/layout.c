// flags: --input-bytes=2
// assumed: layout
#include "probes.h"

// A file that declares a library function again is compiled without the check of array members.
extern void *memcpy(void *, const void *, size_t);

static void probe(uint8_t which, uint8_t n) {
  static char seen[128];
  char *blocks[64];
  for (int i = 0; i < 64; i++) seen[((uintptr_t)(blocks[i] = malloc(64)) >> 4) & 255] = 1; // expect: memory
  for (int i = 0; i < 64; i++) free(blocks[i]);
}
