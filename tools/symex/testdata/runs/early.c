// Errors and long stretches near the root, where every shard must do exactly the same.
#include "../harness.h"

static volatile uint32_t taken;

int main(void) {
  uint8_t bits[12];
  klee_make_symbolic(bits, sizeof bits, "bits");
  for (int i = 0; i < 11; i++) {
    for (uint32_t spin = 0; spin < 50 + taken % 7 * 40; spin++) {}
    taken *= 3;
    if ((bits[i] + bits[i + 1]) & 1) taken++;
    FOUND(i > 2 && taken % 11 == 3);
  }
  return 0;
}
