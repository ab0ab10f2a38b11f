// flags: --input-bytes=2
// found: by the engine
#include "probes.h"

#include <alloca.h>
#include <malloc.h>
#include <sanitizer/asan_interface.h>

static char *escape(void) {
  char local[4] = {0}, *volatile address = local;
  return address;
}

static int walk(int k) { return k ? walk(k - 1) + 1 : 0; } // expect: stack

static void probe(uint8_t which, uint8_t n) {
  static char arena[64];
  char text[16] = "abcdef", *at = text, *block = calloc(1, 8), *moved;
  switch (which) {
  case 0:
    ASAN_POISON_MEMORY_REGION(arena + 8, 56);
    arena[n & 15] = 1; // expect: memory
    break;
  case 1:
#if __has_feature(address_sanitizer)
    __asan_poison_memory_region(block, 8);
#endif
    if (n == 1) sink = strlen(block); // expect: memory
    break;
  case 2: strcpy(text + 1 + (n & 7), text); break; // expect: memory
  case 3: sink = *escape(); break; // expect: memory
  case 4:
    { char inner[2] = {0}; at = inner; }
    sink = *at; // expect: memory
    break;
  case 5:
    at = alloca(1 + (n & 3));
    at[3] = 1; // expect: memory
    break;
  case 6: memset(block, 0, (int8_t)n < 0 ? (int8_t)n : 1); break; // expect: memory
  case 7: sink = memcmp(block, text, 8 + (n & 1)); break; // expect: memory
  case 8:
    moved = realloc(block, 9);
    if (n == 1) printf("%s", block); // expect: memory
    block = moved;
    break;
  case 9: sink = malloc_usable_size(block + (n & 1)); break; // expect: memory
  case 10: free(n == 1 ? at : NULL); break; // expect: memory
  case 11: sink = walk(n == 1 ? 400000 : 1000); break;
  case 12: // a pointer that is moved to another block hides nothing
    moved = malloc(16);
    at = block + 2;
    at += moved - block;
    *at = 1;
    free(moved);
    if (n == 'x') abort(); // expect: abort
    break;
  case 13: strncat(text + (n & 1), text + 2, 3); break; // expect: memory
  case 14: strcpy(at, n == 1 ? text : "a"); break; // expect: memory
  }
  free(block);
}
