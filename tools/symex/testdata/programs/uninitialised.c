#include "../harness.h"

struct flags { unsigned set : 4, unset : 4; };

static int pass(int x) { return x; }

int main(void) {
  SYMBOLIC(uint8_t, n);
  int maybe, never, partly[4], copied[4];
  struct flags f;
  f.set = 1;
  if (n != 1) maybe = 0;
  if (maybe) return 1;  // want: uninit = 01
  partly[0] = partly[1] = partly[3] = 0;
  memcpy(copied, partly, sizeof copied);
  if (n < 4 && copied[n]) return 2;  // want: uninit = 02
  int moved = pass(never) + 1;
  if (n == 5 && moved) return 3;  // want: uninit = 05
  if (f.set != 1 || (never & 0)) return 4;
  if (n == 6 && f.unset) return 5;  // want: uninit = 06
  char *block = malloc(16);
  if (n == 7) return partly[block[0] & 1];  // want: uninit = 07
  if (n < 8 || n > 9) return 0;
  block[n] = 1;
  switch (block[9]) {  // want: uninit = 08
    case 1: return 0;
    default: return 6;
  }
}
