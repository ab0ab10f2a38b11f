// => arith
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <klee/klee.h>

int main(int argc, char **argv) {
  int divisor = klee_int("divisor");
  klee_assume(divisor < 100);
  return 100 / (divisor | 1) + 1 / (divisor & 7); // here
}
