// paths: at most 400
#include "../harness.h"

static void copies(uint32_t n) {
  char source[100], target[100] = {0};
  for (int i = 0; i < 100; i++) source[i] = (char)(i + 1);
  if (n > 100) return;
  memcpy(target, source, n);
  FOUND(target[41] == 42 && target[42] == 0);  // want: found = 002a000000
  memmove(target + 1, target, n / 2);
  CHECK(n < 10 || target[5] == 5);
  memset(target, 7, n + 1);  // want: ptr = 0064000000
}

static void blocks(uint32_t n) {
  if (n == 0 || n > 1000000000) return;
  char *block = malloc(n);
  CHECK(klee_get_obj_size(block) == n);
  memset(block, 3, n);
  block[n - 1] = 9;
  CHECK(block[n / 2] == 3 || n <= 2);
  if (n > 777777) FOUND(block[777777] == 9);  // want: found = 0132de0b00
  block = realloc(block, n + 1);
  CHECK(block[n - 1] == 9);
  block[n] = 0;
  if (n == 123456) block[n + 1] = 0;  // want: ptr = 0140e20100
  free(block);
}

static void terminated(uint32_t n) {
  if (n > 6) return;
  char *text = malloc(n + 1);
  memcpy(text, "osprey", n);
  text[n] = 0;
  uint32_t length = 0;
  while (text[length]) length++;
  CHECK(length == n);
  int *zeros = calloc(n, sizeof *zeros);
  if (n >= 3) CHECK(zeros[3] == 0);  // want: ptr = 0203000000
}

static void tables(uint32_t n) {
  static uint16_t large[50000];
  large[40000] = 1;
  large[n % 50000] += 2;
  FOUND(n < 50000 && large[40000] == 3);  // want: found = 03409c0000
  CHECK(large[n % 50000] >= 2);
  char local[n % 8 + 1];
  local[6] = 0;  // want: ptr
}

static void huge(uint32_t n) {
  uint32_t *items = calloc(n, sizeof *items);
  if (n < 4000000000) return;
  items[3999999999] = 7;
  CHECK(items[3999999998] == 0 && items[3999999999] == 7);
  items[4000000000] = 0;  // want: ptr = 0400286bee
}

int main(void) {
  SYMBOLIC(uint8_t, which);
  SYMBOLIC(uint32_t, n);
  if (which == 0) copies(n);
  if (which == 1) blocks(n);
  if (which == 2) terminated(n);
  if (which == 3) tables(n);
  if (which == 4) huge(n);
  CHECK(malloc(HIDE(SIZE_MAX)) == NULL && calloc(HIDE(1UL << 40), 1UL << 40) == NULL);
  return 0;
}
