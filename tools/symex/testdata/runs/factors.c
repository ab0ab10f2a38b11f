// A hard query stands before an easy defect.
#include "../harness.h"

int main(void) {
  SYMBOLIC(uint32_t, p);
  SYMBOLIC(uint32_t, q);
  FOUND((uint64_t)p * q == 0xc5a3f1e9b7d24c6bULL);
  FOUND(p == 7);
  return 0;
}
