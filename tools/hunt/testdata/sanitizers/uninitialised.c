// flags: --input-bytes=2
// found: by the engine
#include "probes.h"

#include <sanitizer/msan_interface.h>

static void use(int v) { if (v == 3) sink = 1; }
static void ignore(int v) {}
static int fetch(const int *from) { return *from; } // expect: uninit

static void probe(uint8_t which, uint8_t n) {
  int maybe;
  double real;
  char text[4], *block;
  if (n != 'x') maybe = real = text[0] = text[1] = 0;
  switch (which) {
  case 0: use(maybe); break; // expect: uninit
  case 1: fetch(&maybe); break;
  case 2: printf("%d", maybe); break; // expect: uninit
  case 3: if (real > 1) sink = 1; break; // expect: uninit
  case 4: if (memcmp(text, "ab", 2) == 0) sink = 1; break; // expect: uninit
  case 5:
    block = realloc(calloc(1, 2), 4);
    if (block[n & 3]) sink = 1; // expect: uninit
    free(block);
    break;
  case 6:
    maybe = 0;
#if __has_feature(memory_sanitizer)
    __msan_poison(&maybe, n & 1);
    __msan_check_mem_is_initialized(&maybe, sizeof maybe); // expect: uninit
#endif
    break;
  case 7: // the value does no harm, so what lies behind is reached
    ignore(maybe + 1); // expect: uninit
    if (n == 'x') abort(); // expect: abort
  }
}
