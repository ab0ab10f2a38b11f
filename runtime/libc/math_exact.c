// The functions of math.h that have one exact answer. Most work on the bits
// without forking, so their argument may stay symbolic, even on KLEE.
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <math.h>

#include "model.h"

enum { FRACTION_BITS = 52, BIAS = 1023 };

#define HIDDEN_BIT (UINT64_C(1) << FRACTION_BITS)
#define ONE_BITS UINT64_C(0x3ff0000000000000)
#define HALF_BITS UINT64_C(0x3fe0000000000000)

static uint64_t magnitude(double x) { return bits_of(x) & ~DOUBLE_SIGN; }
static uint64_t sign(double x) { return bits_of(x) & DOUBLE_SIGN; }

double fabs(double x) { return double_of(magnitude(x)); }
double copysign(double x, double y) { return double_of(magnitude(x) | sign(y)); }
double nan(const char *tag) { return (void)tag, NAN; }

int __isnan(double x) { return magnitude(x) > DOUBLE_INFINITY; }
int __finite(double x) { return magnitude(x) < DOUBLE_INFINITY; }
int __signbit(double x) { return sign(x) != 0; }

int __isinf(double x) {
  return (int)pick(magnitude(x) == DOUBLE_INFINITY, pick(sign(x) != 0, UINT64_MAX, 1), 0);
}

int __fpclassify(double x) {
  uint64_t m = magnitude(x);
  uint64_t small = pick(m == 0, FP_ZERO, pick(m < HIDDEN_BIT, FP_SUBNORMAL, FP_NORMAL));
  return (int)pick(m < DOUBLE_INFINITY, small, pick(m == DOUBLE_INFINITY, FP_INFINITE, FP_NAN));
}

int(isnan)(double x) { return __isnan(x); }
int(isinf)(double x) { return __isinf(x); }
int finite(double x) { return __finite(x); }
int fegetround(void) { return FE_TONEAREST; }

// The bits below the binary point, for a magnitude of at least 1.
static uint64_t fraction_mask(uint64_t m) {
  return (HIDDEN_BIT - 1) >> (least(excess(m >> FRACTION_BITS, BIAS), FRACTION_BITS) & 63);
}

// Adds `nudge` to the fraction and drops it; below 1 gives 1 if `reaches_one`.
static double to_integer(double x, uint64_t nudge, uint64_t reaches_one) {
  uint64_t m = magnitude(x), mask = fraction_mask(m);
  uint64_t rounded =
      pick(m < ONE_BITS, pick(reaches_one, ONE_BITS, 0), (m + (nudge & mask)) & ~mask);
  return double_of(rounded | sign(x));
}

static double outwards_if(double x, uint64_t condition) {
  return to_integer(x, pick(condition, UINT64_MAX, 0), condition & (magnitude(x) != 0));
}

double trunc(double x) { return to_integer(x, 0, 0); }
double floor(double x) { return outwards_if(x, sign(x) != 0); }
double ceil(double x) { return outwards_if(x, sign(x) == 0); }

double round(double x) {
  return to_integer(x, (fraction_mask(magnitude(x)) + 1) / 2, magnitude(x) >= HALF_BITS);
}

double rint(double x) {
  uint64_t m = magnitude(x), mask = fraction_mask(m), odd = (m & (mask + 1)) != 0;
  return to_integer(x, mask / 2 + odd, m > HALF_BITS);
}

static long to_long(double whole) { return fabs(whole) < 0x1p63 ? (long)whole : LONG_MIN; }

double nearbyint(double x) { return rint(x); }
double roundeven(double x) { return rint(x); }
long lround(double x) { return to_long(round(x)); }
long lrint(double x) { return to_long(rint(x)); }
long long llround(double x) { return lround(x); }
long long llrint(double x) { return lrint(x); }

double modf(double x, double *whole) {
  *whole = trunc(x);
  return copysign(__isinf(x) ? 0 : x - *whole, x);
}

double fmin(double x, double y) {
  return double_of(pick((x < y) | __isnan(y), bits_of(x), bits_of(y)));
}

double fmax(double x, double y) {
  return double_of(pick((x > y) | __isnan(y), bits_of(x), bits_of(y)));
}

double fdim(double x, double y) { return double_of(pick(x <= y, 0, bits_of(x - y))); }

double nextafter(double x, double y) {
  if (__isnan(x) || __isnan(y) || x == y) {
    return __isnan(x) ? x : y;
  }
  if (x == 0) {
    return copysign(double_of(1), y);
  }
  return double_of((x < y) == (x > 0) ? bits_of(x) + 1 : bits_of(x) - 1);
}

// Splits a finite, non-zero magnitude into a 53-bit integer times 2^exponent.
static uint64_t unpack(uint64_t m, int64_t *exponent) {
  *exponent = (int64_t)pick(m < HIDDEN_BIT, 1, m >> FRACTION_BITS) - BIAS - FRACTION_BITS;
  if (m >= HIDDEN_BIT) {
    return m % HIDDEN_BIT | HIDDEN_BIT;
  }
  for (; m < HIDDEN_BIT; m *= 2) {
    --*exponent;
  }
  return m;
}

static uint64_t is_special(double x) {
  return (magnitude(x) == 0) | (magnitude(x) >= DOUBLE_INFINITY);
}

double frexp(double x, int *exponent) {
  *exponent = 0;
  if (is_special(x)) {
    return x;
  }
  int64_t power;
  uint64_t integer = unpack(magnitude(x), &power);
  *exponent = (int)power + FRACTION_BITS + 1;
  return double_of(sign(x) | HALF_BITS | integer % HIDDEN_BIT);
}

double ldexp(double x, int exponent) {
  if (is_special(x)) {
    return x;
  }
  int64_t power;
  uint64_t fraction = sign(x) | unpack(magnitude(x), &power) % HIDDEN_BIT;
  int64_t biased = power + exponent + FRACTION_BITS + BIAS;
  if (biased > 2 * BIAS || biased < -60) {
    errno = ERANGE;
    return copysign(biased > 0 ? INFINITY : 0, x);
  }
  if (biased < 1) { // one multiplication, so one rounding
    return double_of(fraction | (uint64_t)(biased + 64) << FRACTION_BITS) * 0x1p-64;
  }
  return double_of(fraction | (uint64_t)biased << FRACTION_BITS);
}

double scalbn(double x, int exponent) { return ldexp(x, exponent); }

int ilogb(double x) {
  int exponent;
  frexp(x, &exponent);
  return !is_special(x) ? exponent - 1 : __isinf(x) ? INT_MAX : INT_MIN;
}

double logb(double x) { return !is_special(x) ? ilogb(x) : x == 0 ? -INFINITY : fabs(x); }

double fmod(double x, double y) {
  if (__isnan(x) || __isnan(y)) {
    return x + y;
  }
  if (__isinf(x) || magnitude(y) == 0) {
    errno = EDOM;
    return -NAN;
  }
  if (magnitude(x) < magnitude(y)) {
    return x;
  }
  int64_t high, low;
  uint64_t rest = unpack(magnitude(x), &high), divisor = unpack(magnitude(y), &low);
  for (rest %= divisor; high > low; high--) {
    rest = pick(2 * rest >= divisor, 2 * rest - divisor, 2 * rest);
  }
  return copysign(ldexp((double)(int64_t)rest, (int)low), x);
}

double remainder(double x, double y) {
  y = fabs(y);
  double rest = fabs(fmod(x, 2 * y));
  if (rest > y - rest) {
    rest -= y;
    rest = rest >= y - rest ? rest - y : rest;
  }
  return sign(x) ? -rest : rest;
}

// One bit of the root at a time, then a last bit to round on.
double sqrt(double x) {
  if ((bits_of(x) > DOUBLE_SIGN) & (magnitude(x) <= DOUBLE_INFINITY)) {
    errno = EDOM;
    return -NAN;
  }
  if (is_special(x)) {
    return x;
  }
  int64_t power;
  uint64_t rest = unpack(bits_of(x), &power), odd = (uint64_t)power & 1, root = 0;
  rest = pick(odd, 4 * rest, 2 * rest);
  for (uint64_t bit = 2 * HIDDEN_BIT; bit > 0; bit /= 2) {
    uint64_t trial = 2 * root + bit, fits = trial <= rest;
    root |= pick(fits, bit, 0);
    rest = 2 * pick(fits, rest - trial, rest);
  }
  uint64_t biased = ((uint64_t)power - odd + FRACTION_BITS + 2 * BIAS) / 2;
  return double_of((root + 1) / 2 + ((biased - 1) << FRACTION_BITS));
}
