// Only a seed gets past the hash. One step off its path lies a defect.
#include "../harness.h"

static volatile int count;

int main(void) {
  uint8_t data[48];
  klee_make_symbolic(data, sizeof data, "data");
  uint32_t hash = 0;
  for (int i = 0; i < 47; i++) {
    if (data[i] & 1) count++, hash = hash * 31 + (uint32_t)i;
  }
  if (hash != HASH) return 0;
  FOUND(data[47] == 0xee);
  return 0;
}
