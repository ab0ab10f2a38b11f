// levels: -O0 -O2
// cflags: -fno-math-errno
#include "../harness.h"

static void concrete(void) {
  long double third = HIDE(1.0L) / 3;
  CHECK(third == 1.0L / 3 && third != 1.0 / 3 && (double)third == 1.0 / 3);
  CHECK((long)(HIDE(1e18L) + 1) == 1000000000000000001 && __builtin_sqrtl(HIDE(2.0L)) == 1.41421356237309504880L);
  CHECK(__builtin_isinf(HIDE(1e4000L) * 1e4000L) && __builtin_isnan(HIDE(0.0L) / HIDE(0.0L)) && __builtin_floorl(-third) == -1);
  CHECK(HIDE((__float128)1) / 3 == (__float128)1 / 3);
  volatile _Float16 half = 2049;
  CHECK(half == 2048);
  CHECK(__builtin_fma(HIDE(0.1), 10, -1) == 0x1p-54 && __builtin_round(HIDE(2.5)) == 3 && __builtin_rint(HIDE(2.5)) == 2);
  CHECK(__builtin_copysign(HIDE(2.0), -0.0) == -2 && __builtin_fmax(HIDE(__builtin_nan("")), 1) == 1);
  CHECK(__builtin_pow(HIDE(2.0), 10) == 1024 && __builtin_lround(HIDE(-1.5)) == -2 && __builtin_fmod(HIDE(7.5), 2) == 1.5);
  CHECK(__builtin_isnormal(HIDE(1e-300)) && !__builtin_isnormal(HIDE(1e-310)) && __builtin_isfinite(HIDE(-0.0f)));
  CHECK((unsigned long)HIDE(1e19) == 10000000000000000000UL && (float)HIDE(16777217) == 16777216);
}

static long double from_bits(unsigned short exponent, unsigned long significand) {
  union {
    unsigned long words[2];
    long double number;
  } both = {{HIDE(significand), HIDE(exponent)}};
  return both.number;
}

// A long double stores its leading bit, so an input can hold one that contradicts its exponent.
static void odd_encodings(void) {
  long double refused[] = {from_bits(0xfff9, 0), from_bits(0x3fff, 1UL << 62), from_bits(0x7fff, 0)};
  for (int i = 0; i < 3; i++) {
    long double x = refused[i];
    CHECK(x != x && !(x < 0) && !(x >= 0) && __builtin_isnan((double)(x + 1)));
    CHECK(__builtin_isnan(x) && !__builtin_isnormal(x) && !__builtin_isinf(x) && !__builtin_isfinite(x));
  }
  CHECK(from_bits(0, 1UL << 63) == from_bits(1, 1UL << 63) && !__builtin_isnormal(from_bits(0, 1UL << 63)));
}

int main(void) {
  concrete();
  odd_encodings();
  SYMBOLIC(float, x);
  FOUND(x * 2 == 7);  // want: found = 00006040
  CHECK(__builtin_isnan(x) || __builtin_fabsf(x) >= 0);
  FOUND(x > 1000 && x < 1000.0001f);  // want: found = 01007a44
  FOUND(x != x);                      // want: found
  return 0;
}
