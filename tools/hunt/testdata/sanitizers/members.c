// flags: --input-bytes=2
// found: by the engine
#include "probes.h"

#include <wchar.h>

struct account {
  char name[4];
  wchar_t title[2];
  int is_admin, spare[8];
};

static struct account global;
static const char letters[] = "abcdefghijklmnopqrstuvwxyz";

static void probe(uint8_t which, uint8_t n) {
  struct account local = {0}, *heap = calloc(1, sizeof *heap);
  char out[16];
  n &= 7;
  switch (which) {
  case 0: memcpy(local.name, letters, n); break; // expect: memory
  case 1: memmove(global.name, letters, n); break; // expect: memory
  case 2: memset(&heap->name[1], 0, n); break; // expect: memory
  case 3: memcpy(out, (const void *)heap->name, n); break; // expect: memory
  case 4: strcpy(heap->name, letters + 26 - n); break; // expect: memory
  case 5: strncat(local.name, letters, n); break; // expect: memory
  case 6: sprintf(heap->name, "%d", 999 + (n == 1)); break; // expect: memory
  case 7: strncpy(local.name + 2, letters, n); break; // expect: memory
  case 8: wmemset(heap->title, 0, n); break; // expect: memory
  case 9: memcpy(&local.name, letters, n); break; // expect: memory
  case 10: sink = read(0, heap->name, 4 + (n == 1)); break; // expect: memory
  }
  free(heap);
}
