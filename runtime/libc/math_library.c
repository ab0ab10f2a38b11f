// The functions of math.h that are series or tables. musl computes them, and this sets errno as
// glibc does.
#include <errno.h>
#include <math.h>

#include "model.h"

// The built-in engine replaces these two. The first gives each value of an argument a path, if it
// has few. The second stores an expression for the result, and says whether it could.
double hunt_try_each(double x) { return x; }

int hunt_approximate(const char *function, double x, double y, double *result) {
  (void)function, (void)x, (void)y, (void)result;
  return 0;
}

// Says whether the result is an expression, and then sets errno without a fork.
static int is_searched(const char *function, double *x, double *y, double *result) {
  *x = hunt_try_each(*x);
  *y = hunt_try_each(*y);
  if (!(symbolic(bits_of(*x)) | symbolic(bits_of(*y))) || !hunt_approximate(function, *x, *y, result)) {
    return 0;
  }
  uint64_t is_undefined = (*result != *result) & (*x == *x) & (*y == *y);
  uint64_t overflows = (fabs(*result) == INFINITY) & (fabs(*x) < INFINITY) & (fabs(*y) < INFINITY);
  errno = (int)pick(is_undefined, EDOM, pick(overflows, ERANGE, (uint64_t)errno));
  return 1;
}

// No solver follows a series, so an argument that is still symbolic is sampled.
static double argument(double x, const char *function) {
  ASSUMED("math", "exp, log, pow, sin and their kin round as musl's do");
  uint64_t bits = bits_of(x = hunt_try_each(x));
  return symbolic(bits)
             ? double_of(hunt_sample(bits, hunt_joined(function, " of a symbolic value")))
             : x;
}

// Whether a result of 0 from arguments that are not 0 is an underflow.
enum zero { HAS_ROOTS, UNDERFLOWS };

static double checked(double result, double x, double y, enum zero zero) {
  if (isnan(result) && !isnan(x) && !isnan(y)) {
    errno = EDOM;
  } else if (isfinite(x) && isfinite(y) &&
             (isinf(result) || (zero == UNDERFLOWS && result == 0 && x != 0))) {
    errno = ERANGE;
  }
  return result;
}

#define UNARY(name, zero)                                                                          \
  double hunt_musl_##name(double);                                                                 \
  double name(double x) {                                                                          \
    double none = 0, result;                                                                       \
    if (is_searched(#name, &x, &none, &result)) {                                                  \
      return result;                                                                               \
    }                                                                                              \
    x = argument(x, #name);                                                                        \
    return checked(hunt_musl_##name(x), x, x, zero);                                               \
  }

#define BINARY(name, zero)                                                                         \
  double hunt_musl_##name(double, double);                                                         \
  double name(double x, double y) {                                                                \
    double result;                                                                                 \
    if (is_searched(#name, &x, &y, &result)) {                                                     \
      return result;                                                                               \
    }                                                                                              \
    x = argument(x, #name);                                                                        \
    y = argument(y, #name);                                                                        \
    return checked(hunt_musl_##name(x, y), x, y, zero);                                            \
  }

#define OF_ORDER(name)                                                                             \
  double hunt_musl_##name(int, double);                                                            \
  double name(int order, double x) {                                                               \
    x = argument(x, #name);                                                                        \
    return checked(hunt_musl_##name(order, x), x, x, HAS_ROOTS);                                   \
  }

// clang-format off
UNARY(exp, UNDERFLOWS) UNARY(exp2, UNDERFLOWS) UNARY(exp10, UNDERFLOWS) UNARY(expm1, HAS_ROOTS)
UNARY(log, HAS_ROOTS) UNARY(log2, HAS_ROOTS) UNARY(log10, HAS_ROOTS) UNARY(log1p, HAS_ROOTS)
UNARY(sin, HAS_ROOTS) UNARY(cos, HAS_ROOTS) UNARY(tan, HAS_ROOTS)
UNARY(asin, HAS_ROOTS) UNARY(acos, HAS_ROOTS) UNARY(atan, HAS_ROOTS)
UNARY(sinh, HAS_ROOTS) UNARY(cosh, HAS_ROOTS) UNARY(tanh, HAS_ROOTS)
UNARY(asinh, HAS_ROOTS) UNARY(atanh, HAS_ROOTS)
UNARY(cbrt, HAS_ROOTS) UNARY(erf, HAS_ROOTS) UNARY(erfc, UNDERFLOWS) UNARY(tgamma, UNDERFLOWS)
UNARY(j0, HAS_ROOTS) UNARY(j1, HAS_ROOTS) UNARY(y0, HAS_ROOTS) UNARY(y1, HAS_ROOTS)
BINARY(pow, UNDERFLOWS) BINARY(atan2, UNDERFLOWS) BINARY(hypot, HAS_ROOTS)
OF_ORDER(jn) OF_ORDER(yn)
// clang-format on

double hunt_musl_acosh(double);

// musl gives a number for some large negative arguments.
double acosh(double x) {
  double none = 0, result;
  if (is_searched("acosh", &x, &none, &result)) {
    return result;
  }
  x = argument(x, "acosh");
  return checked(x < 1 ? NAN : hunt_musl_acosh(x), x, x, HAS_ROOTS);
}

void sincos(double x, double *sine, double *cosine) {
  *sine = sin(x);
  *cosine = cos(x);
}

int signgam;
extern int __signgam __attribute__((alias("signgam")));

double hunt_musl_lgamma_r(double, int *);

double lgamma_r(double x, int *sign) {
  x = argument(x, "lgamma");
  return checked(hunt_musl_lgamma_r(x, sign), x, x, HAS_ROOTS);
}

double lgamma(double x) { return lgamma_r(x, &signgam); }

double hunt_musl_remquo(double, double, int *);

double remquo(double x, double y, int *quotient) {
  return hunt_musl_remquo(argument(x, "remquo"), argument(y, "remquo"), quotient);
}

// The engines have these as one operation, on symbolic values too.
double fma(double x, double y, double z) { return __builtin_elementwise_fma(x, y, z); }
float fmaf(float x, float y, float z) { return __builtin_elementwise_fma(x, y, z); }
long double fmal(long double x, long double y, long double z) { return __builtin_elementwise_fma(x, y, z); }
