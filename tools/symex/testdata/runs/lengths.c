// One defect that inputs of many lengths reach; a depth-first search meets the longest first.
#include "../harness.h"

int main(void) {
  uint8_t input[12];
  uint32_t length;
  klee_make_symbolic(input, sizeof input, "input");
  klee_make_symbolic(&length, sizeof length, "input.len");
  klee_assume(length <= sizeof input);
  for (uint32_t i = 0; i < length; i++)
    if (input[i] != '!') continue;
    else FOUND(i > 0);
  return 0;
}
