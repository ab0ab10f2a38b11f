// levels: -O0 -O1
// cflags: -fsanitize=undefined
#include "../harness.h"

NOINLINE static int twice(int x) { return x * 2; }  // want: overflow

int main(void) {
  SYMBOLIC(uint8_t, which);
  SYMBOLIC(int32_t, n);
  int items[4] = {0}, *pointers[2] = {items, NULL};
  int (*volatile function)(int) = twice;
  switch (which) {
    case 0: return n + 1;                                // want: overflow = 00ffffff7f
    case 1: return 7 / n;                                // want: div = 0100000000
    case 2: return n / HIDE(-1);                         // want: overflow = 0200000080
    case 3: return 1 << (n & 63);                        // want: overflow
    case 4: return items[n & 7];                         // want: ptr
    case 5: return *pointers[n & 1];                     // want: ptr
    case 6: return *(int *)((char *)items + (n & 1));    // want: ptr
    case 7: return *(_Bool *)&n;                         // want: invalid_load
    case 8: return __builtin_clz(n);                     // want: invalid_builtin_use = 0800000000
    case 9: return function(n);
    case 10: return (int)((__int128)n * HIDE((__int128)1 << 100) >> 100);  // want: overflow
    default: return 0;
  }
}
