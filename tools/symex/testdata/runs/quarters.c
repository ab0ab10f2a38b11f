#include "../harness.h"

int main(void) {
  SYMBOLIC(int32_t, x);
  if (x % 4 == 0)
    if (x / 4 > 10) FOUND(x == 44);
  return 0;
}
