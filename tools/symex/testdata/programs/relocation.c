// sanitized
// flags: --leaks
#include <sanitizer/lsan_interface.h>

#include "../harness.h"

static char home[8], away[16], *past;
static int walk(int k) { return k ? walk(k - 1) + 1 : 0; }  // want: stack

int main(void) {
  SYMBOLIC(uint8_t, which);
  SYMBOLIC(uint8_t, n);
  char *old = malloc(8), *new = malloc(16), *at = old + 2;
  if (which == 0) {
    at += new - old;
    *at = 1;
    CHECK(new[2] == 1);
    at[14] = 1;  // want: ptr
  } else if (which == 1) {
    at = old + (n & 7);
    at -= (intptr_t)old - (intptr_t) new;
    *at = 1;
    CHECK(new[n & 7] == 1);
    at = home + 1;
    at += away - home;
    at[14] = 1;
  } else if (which == 2) {
    at[HIDE(1L << 35)] = 1;  // want: ptr
  } else if (which == 3) {
    *(void **)old = malloc(1);
    __lsan_ignore_object(old + 1);
    old = NULL;
    __lsan_disable();
    at = malloc(2);
    __lsan_enable();
  } else if (which == 4) {
    past = (char *)malloc(4) + 4;  // want: leak
  } else if (which == 5) {
    __lsan_do_leak_check();
    at = malloc(2);
  } else if (which == 6) {
    CHECK(walk(n ? 400000 : 1000));
  }
  free(old);
  free(new);
  return 0;
}
