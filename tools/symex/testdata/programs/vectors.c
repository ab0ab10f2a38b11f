// levels: -O0 -O2
#include "../harness.h"

typedef int32_t ints __attribute__((vector_size(16)));
typedef uint8_t bytes __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef _Bool mask __attribute__((ext_vector_type(4)));

NOINLINE ints reverse(ints v) { return __builtin_shufflevector(v, v, 3, 2, 1, 0); }

NOINLINE uint32_t total(const uint8_t *items, int count) {
  uint32_t sum = 0;
  for (int i = 0; i < count; i++) sum += items[i] > 9 ? items[i] : 0;
  return sum;
}

int main(void) {
  SYMBOLIC(uint8_t, n);
  ints v = {1, 2, 3, n};
  ints r = reverse(v) * 2 + (v > 2);
  CHECK(r[0] == 2 * n && r[1] == 6 && r[2] == 3);
  CHECK(((bytes)v)[12] == n && (__int128)v >> 96 == n);
  CHECK(__builtin_reduce_add(v) == 6 + n && __builtin_reduce_max(v) >= 3);
  CHECK((__builtin_convertvector(reverse(v), floats) / 2)[1] == 1.5f);
  volatile mask large = __builtin_convertvector(v > 1, mask);
  CHECK(!large[0] && large[1]);
  v[n & 1] = 9;
  CHECK(v[0] + v[1] == 11 - (n & 1));

  uint8_t items[70];
  for (int i = 0; i < 70; i++) items[i] = i;
  items[33] = n;
  FOUND(total(items, HIDE(70)) == 2337 + 200);  // want: found = c8
  return 0;
}
