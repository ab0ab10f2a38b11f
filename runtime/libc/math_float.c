// The float forms of math.h: each rounds the result of its double form.
#include <math.h>

#include "model.h"

#define UNARY(name)                                                                                \
  float name##f(float x) { return (float)name(x); }
#define BINARY(name)                                                                               \
  float name##f(float x, float y) { return (float)name(x, y); }
#define GIVING(type, name)                                                                         \
  type name##f(float x) { return name(x); }

// clang-format off
UNARY(fabs) UNARY(trunc) UNARY(floor) UNARY(ceil) UNARY(round) UNARY(rint) UNARY(nearbyint)
UNARY(roundeven) UNARY(sqrt) UNARY(cbrt) UNARY(logb) UNARY(exp) UNARY(exp2) UNARY(exp10)
UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(sin) UNARY(cos) UNARY(tan)
UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh)
UNARY(atanh) UNARY(erf) UNARY(erfc) UNARY(tgamma) UNARY(lgamma) UNARY(j0) UNARY(j1) UNARY(y0)
UNARY(y1)

BINARY(copysign) BINARY(fmin) BINARY(fmax) BINARY(fdim) BINARY(fmod) BINARY(remainder) BINARY(pow)
BINARY(hypot) BINARY(atan2)

GIVING(long, lround) GIVING(long, lrint) GIVING(long long, llround) GIVING(long long, llrint)
GIVING(int, ilogb) GIVING(int, __isnan) GIVING(int, __isinf) GIVING(int, __finite)
GIVING(int, __signbit)
    // clang-format on

    float nanf(const char *tag) {
  return (float)nan(tag);
}
float frexpf(float x, int *exponent) { return (float)frexp(x, exponent); }
float remquof(float x, float y, int *quotient) { return (float)remquo(x, y, quotient); }
float ldexpf(float x, int exponent) { return (float)ldexp(x, exponent); }
float scalbnf(float x, int exponent) { return ldexpf(x, exponent); }

int __fpclassifyf(float x) { return x != 0 && fabs(x) < 0x1p-126 ? FP_SUBNORMAL : __fpclassify(x); }

float modff(float x, float *whole) {
  double wide_whole, fraction = modf(x, &wide_whole);
  *whole = (float)wide_whole;
  return (float)fraction;
}

void sincosf(float x, float *sine, float *cosine) {
  *sine = sinf(x);
  *cosine = cosf(x);
}
