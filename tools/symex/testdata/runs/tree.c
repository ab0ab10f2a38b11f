// A lopsided tree of tens of thousands of paths, with errors all over it.
#include "../harness.h"

static volatile uint32_t taken;

static void walk(const uint8_t *bits, int left) {
  if (left <= 0) return;
  taken *= 2;
  if (*bits & 1) {
    taken++;
    walk(bits + 1, left - 1);
  } else {
    walk(bits + 1, left - 2);
  }
}

int main(void) {
  uint8_t bits[32];
  klee_make_symbolic(bits, sizeof bits, "bits");
  walk(bits, SIZE);
  FOUND(taken == 0);
  FOUND(taken == 0x1555);
  FOUND(taken % 1000 == 999);
  return 0;
}
