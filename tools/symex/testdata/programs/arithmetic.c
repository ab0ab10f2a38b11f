#include "../harness.h"

int main(void) {
  SYMBOLIC(uint8_t, which);
  SYMBOLIC(int32_t, n);
  switch (which) {
    case 0: return 100 / (n - 5);                        // want: div = 0005000000
    case 1: return n % HIDE(-1);                         // want: overflow = 0100000080
    case 2: return n >= 0 && n <= 32 ? 1 << n : 0;       // want: overshift = 0220000000
    case 3: if (n == 9) __builtin_unreachable();         // want: exec = 0309000000
      return 0;
    case 4: if (n == 9) __builtin_trap();                // want: abort = 0409000000
      return 0;
    default: return 0;
  }
}
