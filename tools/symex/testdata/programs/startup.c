// levels: -O0 -O2
#include "../harness.h"

static int order;
static void step(int digit) { order = order * 10 + digit; }
static void first(void) { step(2); }
static void early(void) { step(3); }
__attribute__((constructor(200))) static void middle(void) { step(HIDE(4)); }
static void fifth(void) { step(5); }
static void sixth(void) { step(6); }
static void last(void) { FOUND(order == 1234567); }  // want: found
static void next_to_last(void) { step(7); }

#define IN(name) __attribute__((section(name), used)) static void
IN(".init_array") (*hooks[])(void) = {fifth, sixth};
IN(".init_array.00150") (*early_hook)(void) = early;
IN(".preinit_array") (*first_hook)(void) = first;
IN(".fini_array") (*final_hooks[])(void) = {last, next_to_last};

static int twice(int x) { return 2 * x; }
static void *resolve(void) {
  step(1);
  return twice;
}
int chosen(int x) __attribute__((ifunc("resolve")));

int main(void) {
  int (*volatile pointer)(int) = chosen;
  CHECK(chosen(4) == 8 && pointer(5) == 10 && order == 123456);
  return 0;
}
