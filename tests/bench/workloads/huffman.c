// Reads canonical prefix codes bit by bit. The table of symbols lacks the last code.
#include "sym.h"
enum { BYTES = 2, LONGEST = 4 };
static const int counts[LONGEST + 1] = {0, 0, 2, 2, 4};
static const char symbols[7] = {'e', 't', 'a', 'o', 'i', 'n', 's'};
int main(void) {
  uint8_t stream[BYTES];
  klee_make_symbolic(stream, sizeof stream, "stream");
  int sum = 0;
  for (int bit = 0; bit + LONGEST <= 8 * BYTES;) {
    for (int length = 1, code = 0, first = 0, index = 0; length <= LONGEST; length++) {
      code |= stream[bit / 8] >> bit % 8 & 1, bit++;
      if (code - first < counts[length]) { sum = 3 * sum + symbols[index + code - first]; break; }
      index += counts[length], first = (first + counts[length]) << 1, code <<= 1;
    }
  }
  return sum == 4321;
}
