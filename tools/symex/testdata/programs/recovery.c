// sanitized
// paths: at most 40
#include "../harness.h"

static int narrow(int *p) { return 1; }
static int (*same)(int *) = narrow, (*other)(char *) = (int (*)(char *))narrow;
static volatile int sink;

int main(void) {
  SYMBOLIC(uint8_t, which);
  SYMBOLIC(int32_t, n);
  int items[4] = {0}, total = 0;
  switch (which) {
    case 0:
      total = n + 1;        // want: overflow = 00ffffff7f
      FOUND(total < n);     // want: found = 00ffffff7f
      return 0;
    case 1:  // every input fails, and each turn of the loop would again
      for (int i = 0; i < 50; i++) total ^= HIDE(INT32_MAX) + (1 + (n & 1));  // want: overflow
      FOUND(n == 77);  // want: found = 014d000000
      return 0;
    case 2:
      total = 1 << (n & 32);  // want: overflow
      FOUND(total == 1 && n == 32);  // want: found = 0220000000
      return 0;
    case 3: return items[n];  // want: ptr
    case 4:
      sink = (*same)(items);
      total = (*other)(0);  // want: function_type_mismatch
      return 7 / (total - 1);                    // want: div
    case 5: {
      SYMBOLIC(int32_t, a);
      SYMBOLIC(int32_t, b);
      sink = n + a;  // want: overflow
      sink = n - b;  // want: overflow
      sink = a + b;  // want: overflow
      sink = a - 1;  // want: overflow
      sink = b + 1;  // want: overflow
    }
  }
  return 0;
}
