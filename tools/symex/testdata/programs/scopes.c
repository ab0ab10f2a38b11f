// cflags: -Xclang -fsanitize-address-use-after-scope
#include "../harness.h"

int main(void) {
  SYMBOLIC(uint8_t, n);
  int outer = 0, *last = &outer;
  for (int i = 0; i < 2; i++) {
    int inner[2], scalar;
    if (i == 0) inner[1] = scalar = 1;
    if (n == 1 && inner[1] == 0) return 1;  // want: uninit = 01
    if (n == 2 && scalar == 0) return 2;    // want: uninit = 02
    inner[0] = i;
    if (n == 3) last = inner;
    CHECK(*last == 0 || *last == i);
  }
  return *last;  // want: ptr = 03
}
