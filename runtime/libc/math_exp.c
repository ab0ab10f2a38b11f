// Exponentials, logarithms, and the functions made from them.
#include "wide.h"

#define add hunt_wide_add
#define sub hunt_wide_sub
#define mul hunt_wide_mul
#define quotient hunt_wide_div

// Below this, x + x^2 rounds to x.
static const double TINY = 0x1p-55;

static const wide LN10 = {0x1.26bb1bbb55516p1, -0x1.f48ad494ea3e9p-53};
static const wide TWO_OVER_ROOT_PI = {0x1.20dd750429b6dp0, 0x1.1ae3a914fed8p-56};

static wide scaled(wide x, int exponent) {
  double factor = ldexp(1, exponent);
  return (wide){x.high * factor, x.low * factor};
}

// e^x times `factor`.
static double exp_times(wide x, wide factor) {
  if (fabs(x.high) > 1000) {
    return range_error(x.high > 0 ? INFINITY : 0);
  }
  int exponent;
  double fraction = mul(hunt_wide_exp(x, &exponent), factor).high;
  return ldexp(fraction, exponent);
}

// e^x - 1, for |x| up to 100.
static wide wide_expm1(wide x) {
  if (fabs(x.high) < 0.3) {
    return hunt_wide_series(x, x, 1, 1);
  }
  int exponent;
  wide fraction = hunt_wide_exp(x, &exponent);
  return sub(scaled(fraction, exponent), WIDE(1));
}

// log(1 + u) is 2 atanh(u / (2 + u)), whose series is quick for small u.
static wide log_near_one(wide u) {
  wide power = quotient(u, add(WIDE(2), u)), square = mul(power, power), sum = power;
  for (int n = 3; fabs(power.high) > fabs(sum.high) * 0x1p-85; n += 2) {
    power = mul(power, square);
    sum = add(sum, quotient(power, WIDE(n)));
  }
  return scaled(sum, 1);
}

static wide wide_log(wide x) {
  int exponent;
  if (frexp(x.high, &exponent) < M_SQRT1_2) {
    exponent--;
  }
  wide fraction = scaled(scaled(x, -exponent / 2), exponent / 2 - exponent);
  return add(mul(WIDE(exponent), WIDE_LN2), log_near_one(sub(fraction, WIDE(1))));
}

static wide wide_log1p(wide u) {
  return fabs(u.high) < 0.25 ? log_near_one(u) : wide_log(add(WIDE(1), u));
}

static double power_of(wide log_base, double x) {
  if (!isfinite(x)) {
    return x < 0 ? 0 : x;
  }
  return exp_times(fabs(x) > 0x1p80 ? WIDE(x * log_base.high) : mul(WIDE(x), log_base), WIDE(1));
}

double exp(double x) { return power_of(WIDE(1), SAMPLE(x)); }
double exp2(double x) { return power_of(WIDE_LN2, SAMPLE(x)); }
double exp10(double x) { return power_of(LN10, SAMPLE(x)); }

double expm1(double x) {
  if (!(fabs(SAMPLE(x)) >= TINY)) {
    return x;
  }
  return x > 100 ? exp(x) : x < -100 ? -1 : wide_expm1(WIDE(x)).high;
}

static double logarithm(double x, wide log_base) {
  if (x <= 0) {
    return x == 0 ? range_error(-INFINITY) : -domain_error();
  }
  return isfinite(x) ? quotient(wide_log(WIDE(x)), log_base).high : x;
}

double log(double x) { return logarithm(SAMPLE(x), WIDE(1)); }
double log2(double x) { return logarithm(SAMPLE(x), WIDE_LN2); }
double log10(double x) { return SAMPLE(x) < 0 ? domain_error() : logarithm(x, LN10); }

double log1p(double x) {
  if (!(fabs(SAMPLE(x)) >= TINY)) {
    return x;
  }
  return x <= -1 || isinf(x) ? log(x + 1) : wide_log1p(WIDE(x)).high;
}

static double positive_power(double x, double y) {
  if (x == 0 || isinf(x) || isinf(y)) {
    double result = x == 1 ? 1 : (x > 1) == (y > 0) ? INFINITY : 0;
    return x == 0 && y < 0 && !isinf(y) ? range_error(result) : result;
  }
  // A whole power is multiplied out, so that one that fits a double is exact.
  int exponent;
  wide base = WIDE(frexp(x, &exponent)), result = WIDE(1);
  if (y == trunc(y) && fabs(y) <= 512) {
    for (int rest = (int)fabs(y); rest > 0; rest /= 2, base = mul(base, base)) {
      result = rest % 2 == 1 ? mul(result, base) : result;
    }
    return ldexp((y < 0 ? quotient(WIDE(1), result) : result).high, exponent * (int)y);
  }
  return x == 1 ? 1 : power_of(wide_log(WIDE(x)), y);
}

double pow(double x, double y) {
  SAMPLE(x);
  if (SAMPLE(y) == 0 || x == 1) {
    return 1;
  }
  if (isnan(x) || isnan(y)) {
    return x + y;
  }
  if (x < 0 && !isinf(x) && y != trunc(y)) {
    return -domain_error();
  }
  int is_odd = y == trunc(y) && y / 2 != trunc(y / 2);
  return copysign(positive_power(fabs(x), y), is_odd ? x : 1);
}

double cbrt(double x) {
  if (SAMPLE(x) == 0 || !isfinite(x)) {
    return x;
  }
  return copysign(exp_times(quotient(wide_log(WIDE(fabs(x))), WIDE(3)), WIDE(1)), x);
}

double hypot(double x, double y) {
  SAMPLE(x);
  if (isinf(SAMPLE(y)) || isinf(x)) {
    return INFINITY;
  }
  double large = fmax(fabs(x), fabs(y)), small = fmin(fabs(x), fabs(y));
  if (isnan(x) || isnan(y) || small <= large * TINY) {
    return fabs(x) + fabs(y);
  }
  int exponent;
  wide a = WIDE(frexp(large, &exponent)), b = WIDE(ldexp(small, -exponent));
  return ldexp(hunt_wide_sqrt(add(mul(a, a), mul(b, b))).high, exponent);
}

double sinh(double x) {
  if (!(fabs(SAMPLE(x)) >= TINY) || isinf(x)) {
    return x;
  }
  if (fabs(x) > 100) {
    return copysign(exp_times(WIDE(fabs(x)), WIDE(0.5)), x);
  }
  wide e = wide_expm1(WIDE(fabs(x)));
  return copysign(add(e, quotient(e, add(e, WIDE(1)))).high / 2, x);
}

double cosh(double x) {
  if (!(fabs(SAMPLE(x)) <= 100)) {
    return isfinite(x) ? exp_times(WIDE(fabs(x)), WIDE(0.5)) : fabs(x);
  }
  wide e = add(wide_expm1(WIDE(fabs(x))), WIDE(1));
  return add(e, quotient(WIDE(1), e)).high / 2;
}

double tanh(double x) {
  if (!(fabs(SAMPLE(x)) >= TINY)) {
    return x;
  }
  wide e = wide_expm1(WIDE(fmin(2 * fabs(x), 100)));
  return copysign(quotient(e, add(e, WIDE(2))).high, x);
}

// log(x + sqrt(x^2 + offset))
static double inverse_hyperbolic(double x, double offset) {
  if (x > 0x1p60) {
    return isinf(x) ? x : add(wide_log(WIDE(x)), WIDE_LN2).high;
  }
  wide root = hunt_wide_sqrt(add(mul(WIDE(x), WIDE(x)), WIDE(offset)));
  return wide_log(add(WIDE(x), root)).high;
}

double asinh(double x) {
  return fabs(SAMPLE(x)) >= 0x1p-28 ? copysign(inverse_hyperbolic(fabs(x), 1), x) : x;
}

double acosh(double x) {
  return SAMPLE(x) < 1 ? -domain_error() : isnan(x) ? x : inverse_hyperbolic(x, -1);
}

double atanh(double x) {
  double size = fabs(SAMPLE(x));
  if (size >= 1) {
    return size == 1 ? range_error(copysign(INFINITY, x)) : -domain_error();
  }
  if (!(size >= TINY)) {
    return x;
  }
  return copysign(wide_log1p(quotient(WIDE(2 * size), sub(WIDE(1), WIDE(size)))).high / 2, x);
}

// erf(x) for |x| below 3, from the series with no negative terms.
static wide small_erf(double x) {
  wide square = mul(WIDE(x), WIDE(x)), term = WIDE(x), sum = term;
  for (int n = 3; fabs(term.high) > fabs(sum.high) * 0x1p-85; n += 2) {
    term = quotient(mul(term, scaled(square, 1)), WIDE(n));
    sum = add(sum, term);
  }
  return quotient(mul(sum, TWO_OVER_ROOT_PI), add(wide_expm1(square), WIDE(1)));
}

// erfc(x) for x of 3 or more, from its continued fraction.
static double large_erfc(double x) {
  if (x > 28) {
    return 0;
  }
  wide tail = WIDE(x);
  for (int n = 80; n > 0; n--) {
    tail = add(WIDE(x), quotient(WIDE(n / 2.0), tail));
  }
  return exp_times(mul(WIDE(-x), WIDE(x)), quotient(scaled(TWO_OVER_ROOT_PI, -1), tail));
}

double erf(double x) {
  if (isnan(SAMPLE(x)) || x == 0) {
    return x;
  }
  return fabs(x) < 3 ? small_erf(x).high : copysign(1 - large_erfc(fabs(x)), x);
}

double erfc(double x) {
  if (isnan(SAMPLE(x))) {
    return x;
  }
  return fabs(x) < 3 ? sub(WIDE(1), small_erf(x)).high : x > 0 ? large_erfc(x) : 2 - large_erfc(-x);
}
