// The trigonometric functions and their inverses.
#include "wide.h"

#define add hunt_wide_add
#define sub hunt_wide_sub
#define mul hunt_wide_mul
#define quotient hunt_wide_div

// Below this, x + x^3 rounds to x.
static const double TINY = 0x1p-28;

// The bits of pi / 2 that WIDE_HALF_PI has no room for.
static const double HALF_PI_TAIL = -0x1.f1976b7ed8fbcp-110;

// The sine of x plus so many quarter turns.
static wide sine(double x, long quarters) {
  if (fabs(x) > 0x1p50) {
    hunt_unmodelled("a trigonometric function of an angle above 2^50");
  }
  wide turns = WIDE(rint(x / WIDE_HALF_PI.high));
  wide rest = sub(WIDE(x), mul(turns, WIDE(WIDE_HALF_PI.high)));
  rest = sub(sub(rest, mul(turns, WIDE(WIDE_HALF_PI.low))), WIDE(turns.high * HALF_PI_TAIL));
  quarters += (long)turns.high;
  wide factor = sub(WIDE(0), mul(rest, rest));
  wide value =
      quarters & 1 ? hunt_wide_series(WIDE(1), factor, 0, 2) : hunt_wide_series(rest, factor, 1, 2);
  return quarters & 2 ? sub(WIDE(0), value) : value;
}

static double not_an_angle(double x) { return isnan(x) ? x : -domain_error(); }

double sin(double x) {
  return !isfinite(SAMPLE(x)) ? not_an_angle(x) : fabs(x) < TINY ? x : sine(x, 0).high;
}

double cos(double x) { return !isfinite(SAMPLE(x)) ? not_an_angle(x) : sine(x, 1).high; }

double tan(double x) {
  if (!isfinite(SAMPLE(x))) {
    return not_an_angle(x);
  }
  return fabs(x) < TINY ? x : quotient(sine(x, 0), sine(x, 1)).high;
}

void sincos(double x, double *sine_of_x, double *cosine_of_x) {
  *sine_of_x = sin(x);
  *cosine_of_x = cos(x);
}

// The angle of (x, y) for y of at least 0. Both are of moderate size.
static double angle(wide y, wide x) {
  // Each step halves the angle, which quickens the series.
  enum { HALVINGS = 3 };
  int is_behind = signbit(x.high);
  x = is_behind ? sub(WIDE(0), x) : x;
  for (int i = 0; i < HALVINGS; i++) {
    x = add(x, hunt_wide_sqrt(add(mul(x, x), mul(y, y))));
  }
  wide power = quotient(y, x), factor = sub(WIDE(0), mul(power, power)), sum = power;
  for (int n = 3; fabs(power.high) > fabs(sum.high) * 0x1p-85; n += 2) {
    power = mul(power, factor);
    sum = add(sum, quotient(power, WIDE(n)));
  }
  sum = mul(sum, WIDE(1 << HALVINGS));
  return is_behind ? sub(add(WIDE_HALF_PI, WIDE_HALF_PI), sum).high : sum.high;
}

double atan2(double y, double x) {
  SAMPLE(x);
  if (isnan(SAMPLE(y)) || isnan(x)) {
    return x + y;
  }
  if (isinf(x) || isinf(y)) {
    x = copysign(isinf(x) != 0, x);
    y = copysign(isinf(y) != 0, y);
  }
  if (y == 0 || fabs(y) < fabs(x) * 0x1p-60) {
    return copysign(signbit(x) ? M_PI : y == 0 ? 0 : y / x, y);
  }
  int exponent = ilogb(fmax(fabs(x), fabs(y)));
  x = fabs(x) < fabs(y) * 0x1p-200 ? 0 : ldexp(x, -exponent);
  return copysign(angle(WIDE(ldexp(fabs(y), -exponent)), WIDE(x)), y);
}

double atan(double x) { return atan2(SAMPLE(x), 1); }

static wide other_side(double x) { return hunt_wide_sqrt(sub(WIDE(1), mul(WIDE(x), WIDE(x)))); }

double asin(double x) {
  if (fabs(SAMPLE(x)) > 1) {
    return domain_error();
  }
  return fabs(x) >= TINY ? copysign(angle(WIDE(fabs(x)), other_side(x)), x) : x;
}

double acos(double x) {
  if (fabs(SAMPLE(x)) > 1) {
    return domain_error();
  }
  return isnan(x) ? x : angle(other_side(x), WIDE(x));
}
