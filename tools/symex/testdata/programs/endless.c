#include "../harness.h"

static int recurse(int depth) { return recurse(depth + 1) + 1; }  // want: stack = 01

static int next(int state) {
  int table[3] = {1, 2, 0};
  for (int i = 0; i < 2; i++) state = table[state];
  return state;
}

int main(void) {
  SYMBOLIC(uint8_t, n);
  static int in_memory;
  if (n == 1) return recurse(0);
  for (int state = 0; n == 2;) state = next(state);  // want: hang = 02
  for (uint8_t i = 0; n == 3 && i != n; i += 2) {}   // want: hang = 03
  while (n == 4 && ++in_memory < 100000) {}
  char large[n == 5 ? 100 << 20 : 1];  // want: stack = 05
  return sizeof large;
}
