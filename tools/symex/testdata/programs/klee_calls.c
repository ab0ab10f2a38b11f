// incomplete: klee_get_value
// incomplete: unmodelled: no model of mystery
// incomplete: unmodelled: no definition of the variable elsewhere
// incomplete: unmodelled: the engine cannot run inline assembly
#include "../harness.h"

int mystery(void);
extern int elsewhere;

int main(void) {
  int n = klee_range(-3, 10, "n");
  CHECK(n >= -3 && n < 10 && klee_is_symbolic(n) && !klee_is_symbolic(4));
  klee_assume(n != 5);
  CHECK(n != 5);
  if (n == 0) klee_silent_exit(0);
  CHECK(n != 0);
  if (n == 1) klee_assume(n == 2);     // want: user = 01000000
  if (n == 2) return mystery();        // want: unmodelled = 02000000
  if (n == 3) return elsewhere;        // want: unmodelled = 03000000
  if (n == 4) __asm__ volatile("syscall");  // want: unmodelled = 04000000
  if (n < 0) return klee_get_value_i32(n);
  uint8_t *device = (uint8_t *)0x40000000;
  klee_define_fixed_object(device, 9);
  device[n] = 1;  // want: ptr = 09000000
  CHECK(device[n] == 1 && device[0] == 0);
  klee_prefer_cex(&n, n == 8);
  FOUND(n > 5);  // want: found = 08000000
  return 0;
}
