// levels: -O0 -O2
#include <setjmp.h>
#include <stdatomic.h>

#include "../harness.h"

static int order;
static _Thread_local int local = 5;
static atomic_int counter;
static jmp_buf retry;
static uint8_t n;

__attribute__((constructor(200))) static void second(void) { order = order * 10 + 2; }
__attribute__((constructor(101))) static void first(void) { order = HIDE(1); }
static void handler(void) { order = order * 10 + 3; }

__attribute__((destructor)) static void last(void) {
  CHECK(order == 123);
  FOUND(n == 200);  // want: found = c8
}

NOINLINE static int add(int x) { return x + 1; }
NOINLINE static int negate(int x) { return -x; }
NOINLINE static int identity(int x) { return x; }
int alias(int) __attribute__((alias("add")));
extern int absent(void) __attribute__((weak));
static int (*const operations[])(int) = {add, negate, identity};

NOINLINE static void descend(int depth) {
  char scratch[8] = {0};
  if (depth == 0) longjmp(retry, scratch[HIDE(0)]);
  descend(depth - 1);
}

NOINLINE static int jump(int which) {
  static void *const labels[] = {&&zero, &&one};
  goto *labels[which];
zero:
  return HIDE(10);
one:
  return HIDE(20);
}

int main(int argc, char **argv) {
  klee_make_symbolic(&n, 1, "n");
  CHECK(argc == 1 && argv[0][0] != 0 && argv[1] == NULL);
  CHECK(order == 12 && ++local == 6 && alias(1) == 2 && !absent);
  atexit(handler);

  int expected = 3;
  CHECK(atomic_fetch_add(&counter, 3) == 0 && atomic_compare_exchange_strong(&counter, &expected, 8));
  CHECK(!atomic_compare_exchange_strong(&counter, &expected, 9) && expected == 8 && atomic_exchange(&counter, 1) == 8);

  volatile int tries = 0;
  int status = setjmp(retry);
  if (++tries < 3) descend(4);
  CHECK(status == 1 && tries == 3);

  for (int size = 1; size < 4; size++) {
    int grown[HIDE(size)];
    grown[size - 1] = size;
    CHECK(grown[size - 1] == size);
  }
  CHECK(jump(n & 1) == 10 + 10 * (n & 1));
  FOUND(operations[n % 3](n) == -100);  // want: found = 64
  if (n & 8) exit(0);
  return 0;
}
