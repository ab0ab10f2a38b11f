// paths: at most 60
#include "../harness.h"

int main(void) {
  uint8_t text[40];
  klee_make_symbolic(text, sizeof text, "text");
  int letters = 0;
  for (int i = 0; i < 40; i++)
    if (text[i] >= 'a' && text[i] <= 'z') letters++;
  CHECK(letters <= 40);
  // A side that can fail must keep its check.
  int quotient = letters == 40 ? 100 / (text[0] - 'q') : 0;  // want: div
  return quotient;
}
