// The bound lets the slot equal the table's length.
#include <stdint.h>

enum { SLOTS = 8 };
static const int64_t weights[SLOTS] = {3, 1, 4, 1, 5, 9, 2, 6};

int64_t weight(int64_t slot) {
  if (slot < 0 || slot > SLOTS) {
    return 0;
  }
  return weights[slot]; // planted
}
