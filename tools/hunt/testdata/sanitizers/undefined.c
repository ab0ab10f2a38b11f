// flags: --input-bytes=2
// found: by the engine
#include <inttypes.h>

#include "probes.h"

static int takes_ints(int *numbers) { return 0; }
__attribute__((returns_nonnull)) static void *never_null(void *p) { return p; } // expect: ub

static void probe(uint8_t which, uint8_t n) {
  int number = (int)((unsigned)n << 24), items[4] = {0};
  int (*volatile takes_chars)(char *) = (int (*)(char *))takes_ints;
  switch (which) {
  case 0: sink = abs(number); break; // expect: arith
  case 1: sink = labs((long)((unsigned long)n << 56)); break; // expect: arith
  case 2: if (n) takes_chars(0); break; // expect: ub
  case 3: sink = *(_Bool *)&n; break; // expect: ub
  case 4: sink = __builtin_ctz(n); break; // expect: ub
  case 5: sink = (int8_t)(n * 1.5); break; // expect: arith
  case 6: memcpy(items, n ? items + 1 : NULL, 0); break; // expect: ub
  case 7: never_null(n ? items : NULL); break;
  case 8: if (n == 1) __builtin_unreachable(); break; // expect: ub
  case 9: { char sized[n]; sink = sizeof sized; } break; // expect: memory
  case 10: sink = *(int *)((char *)items + (n & 1)); break; // expect: memory
  case 11: sink = !__builtin_assume_aligned((char *)items + (n & 1), 4); break; // expect: memory
  case 12: sink = !((char *)(n ? items : NULL) + 1); break; // expect: memory
  case 13: // every input overflows, and one then goes further
    sink = INT_MAX - 1 + (2 + (n & 1)); // expect: arith
    if (n == 77) abort(); // expect: abort
    break;
  case 15: sink = imaxabs((intmax_t)((uint64_t)n << 56)); break; // expect: arith
  case 14: // only an input that overflows gets to the second defect
    number = 1 << (n & 63); // expect: arith
    if (n == 34 && number == 4) abort(); // expect: abort
  }
}
