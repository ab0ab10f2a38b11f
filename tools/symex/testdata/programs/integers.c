// levels: -O0 -O1 -O2
#include "../harness.h"

typedef unsigned __int128 u128;

static void wide(void) {
  u128 big = (u128)HIDE(0x0123456789abcdefULL) << 64 | HIDE(0xfedcba9876543210ULL);
  CHECK((uint64_t)(big / HIDE(1000000007ULL) % 1000) == (uint64_t)((((u128)0x0123456789abcdefULL << 64) | 0xfedcba9876543210ULL) / 1000000007ULL % 1000));
  CHECK((uint64_t)(big * 3 >> 64) == 0x0369d0369d0369cfULL);
  CHECK((__int128)HIDE(-5) >> 100 == -1);
  CHECK((__int128)HIDE(-7) % 3 == -1);
  unsigned _BitInt(200) huge = (unsigned _BitInt(200))HIDE(3) << 190;
  CHECK((int)((huge + huge) >> 191) == 3);
  _BitInt(17) odd = (_BitInt(17))HIDE(0x10000);
  CHECK(odd == -65536);
  switch (big >> 64 << 64) {
    case (u128)0x0123456789abcdefULL << 64: break;
    default: CHECK(0);
  }
}

static void bits(void) {
  uint32_t x = HIDE(0x00f01234u);
  CHECK(__builtin_popcount(x) == 9 && __builtin_clz(x) == 8 && __builtin_ctz(x) == 2);
  CHECK(__builtin_bswap32(x) == 0x3412f000 && __builtin_bitreverse32(x) == 0x2c480f00);
  CHECK(__builtin_rotateleft32(x, 12) == 0x0123400f && __builtin_rotateright32(x, 4) == 0x400f0123);
  CHECK(__builtin_abs(HIDE(-4)) == 4 && __builtin_elementwise_min(HIDE(-4), 3) == -4);
  CHECK(__builtin_elementwise_add_sat(HIDE(2000000000), 2000000000) == INT32_MAX);
  CHECK(__builtin_elementwise_sub_sat(HIDE(3u), 4u) == 0);
  int sum;
  long product;
  unsigned difference;
  CHECK(__builtin_add_overflow(HIDE(INT32_MAX), 1, &sum) && !__builtin_add_overflow(HIDE(-1), 1, &sum));
  CHECK(__builtin_sub_overflow(HIDE(INT32_MIN), 1, &sum) && __builtin_sub_overflow(HIDE(1u), 2u, &difference));
  CHECK(__builtin_mul_overflow(HIDE(INT64_MIN), -1L, &product) && !__builtin_mul_overflow(HIDE(-(1L << 62)), 2L, &product));
  CHECK(__builtin_mul_overflow(HIDE(65536), 32768, &sum) && !__builtin_mul_overflow(HIDE(-65536), 32768, &sum));
}

int main(void) {
  wide();
  bits();
  SYMBOLIC(uint32_t, x);
  FOUND(__builtin_bswap32(x) == 0x11223344);                  // want: found = 11223344
  FOUND(((u128)x << 80) + 5 == ((u128)0xdeadbeef << 80) + 5);  // want: found = efbeadde
  FOUND(__builtin_popcount(x) == 32);                         // want: found = ffffffff
  return 0;
}
