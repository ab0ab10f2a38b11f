// Symbolic reads and writes: open addressing with a multiplicative hash. Defect: probing does not wrap.
#include "sym.h"

enum { SLOTS = 8, KEYS = 4 };

int main(void) {
  uint16_t keys[KEYS], slots[SLOTS] = {0};
  klee_make_symbolic(keys, sizeof keys, "keys");
  int count = 0;
  for (int i = 0; i < KEYS; i++) {
    if (keys[i] == 0) return 1;
    uint32_t at = (keys[i] * 40503u >> 8) % SLOTS;
    while (slots[at] != 0 && slots[at] != keys[i]) at++;
    if (slots[at] == 0) count++;
    slots[at] = keys[i];
  }
  return count;
}
