#include <math.h>

#include "compare.h"

// How many doubles apart two results are. Any NaN equals any other.
static uint64_t distance(double a, double b) {
  int64_t x, y;
  memcpy(&x, &a, sizeof x);
  memcpy(&y, &b, sizeof y);
  if (isnan(a) || isnan(b) || (x < 0) != (y < 0)) {
    return isnan(a) && isnan(b) ? 0 : UINT64_MAX;
  }
  return (uint64_t)llabs(x - y);
}

#define WITHIN(steps, name, ...)                                                                   \
  do {                                                                                             \
    double ours = MODEL(name)(__VA_ARGS__), theirs = name(__VA_ARGS__);                            \
    CHECK(distance(ours, theirs) <= (steps), #name " at %a, %a: %a, not %a", x, y, ours, theirs);  \
  } while (0)

void compare_exact_math(void) {
  for (int round_number = 0; round_number < 40000; round_number++) {
    double x = random_double(), y = random_double(), our_whole, whole;
    int exponent = (int)below(4400) - 2200, our_exponent;
    WITHIN(0, floor, x);
    WITHIN(0, ceil, x);
    WITHIN(0, trunc, x);
    WITHIN(0, round, x);
    WITHIN(0, rint, x);
    WITHIN(0, lround, fmod(x, 1e15));
    WITHIN(0, sqrt, x);
    WITHIN(0, sqrtf, (float)x);
    WITHIN(0, fabs, x);
    WITHIN(0, logb, x);
    WITHIN(0, ilogb, x);
    WITHIN(0, __fpclassify, x);
    WITHIN(0, copysign, x, y);
    WITHIN(0, fmod, x, y);
    CHECK(distance(MODEL(remainder)(x, y), (double)remainderl(x, y)) == 0, "%a, %a", x, y);
    WITHIN(0, fdim, x, y);
    WITHIN(0, nextafter, x, y);
    WITHIN(0, ldexp, x, exponent);
    if (x != y && !isnan(x) && !isnan(y)) {
      WITHIN(0, fmin, x, y);
      WITHIN(0, fmax, x, y);
    }
    CHECK(distance(MODEL(frexp)(x, &our_exponent), frexp(x, &exponent)) == 0 &&
              our_exponent == exponent,
          "%a", x);
    CHECK(distance(MODEL(modf)(x, &our_whole), modf(x, &whole)) == 0 &&
              distance(our_whole, whole) == 0,
          "%a", x);
  }
}

// Neither library always rounds correctly, so the last bits may differ. errno may not.
#define ROUNDED(name, ...)                                                                         \
  do {                                                                                             \
    errno = MODEL_ERRNO = 0;                                                                       \
    double ours = MODEL(name)(__VA_ARGS__), theirs = name(__VA_ARGS__);                            \
    CHECK(distance(ours, theirs) <= 4 && (errno == MODEL_ERRNO || fpclassify(ours) == FP_SUBNORMAL), \
          #name " at %a, %a: %a with errno %d, not %a with %d", x, y, ours, MODEL_ERRNO, theirs, errno); \
    results++;                                                                                     \
    unlike_host += distance(ours, theirs) != 0;                                                    \
  } while (0)

void compare_rounded_math(void) {
  int results = 0, unlike_host = 0;
  for (int round = 0; round < 2500; round++) {
    double x = random_double(), y = random_double();
    ROUNDED(exp, x);
    ROUNDED(exp2, x);
    ROUNDED(expm1, x);
    ROUNDED(log, x);
    ROUNDED(log2, x);
    ROUNDED(log10, x);
    ROUNDED(log1p, x);
    ROUNDED(pow, x, y);
    ROUNDED(cbrt, x);
    ROUNDED(hypot, x, y);
    ROUNDED(sin, x);
    ROUNDED(cos, x);
    ROUNDED(tan, x);
    ROUNDED(asin, x);
    ROUNDED(acos, x);
    ROUNDED(atan, x);
    ROUNDED(atan2, x, y);
    ROUNDED(sinh, x);
    ROUNDED(cosh, x);
    ROUNDED(tanh, x);
    ROUNDED(asinh, x);
    ROUNDED(acosh, x);
    ROUNDED(atanh, x);
    ROUNDED(erf, x);
    ROUNDED(erfc, x);
  }
  fprintf(stderr, "of %d results, %d differ from the host's\n", results, unlike_host);
  CHECK(unlike_host * 20 < results, "%d of %d", unlike_host, results);
}
