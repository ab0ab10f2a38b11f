// Numbers of about 100 bits, as the sum of two doubles. A function computed in
// them and rounded once nearly always gives the double that glibc gives.
#ifndef HUNT_WIDE_H
#define HUNT_WIDE_H

#include <errno.h>
#include <math.h>

#include "model.h"

typedef struct {
  double high, low;
} wide;

#define WIDE(x) ((wide){(x), 0})

static const wide WIDE_LN2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const wide WIDE_HALF_PI = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};

wide hunt_wide_add(wide a, wide b);
wide hunt_wide_sub(wide a, wide b);
wide hunt_wide_mul(wide a, wide b);
wide hunt_wide_div(wide a, wide b);
wide hunt_wide_sqrt(wide a);

// e^x is the result times 2^*exponent. |x| must be below 2000.
wide hunt_wide_exp(wide x, int *exponent);

// The sum of x^n / n! for n = first, first + step and so on. `factor` takes one
// term's power of x to the next.
wide hunt_wide_series(wide term, wide factor, int first, int step);

// No solver follows a series, so a symbolic argument is sampled.
#define SAMPLE(x) ((x) = hunt_sample_argument((x), __func__))
double hunt_sample_argument(double x, const char *function);

HUNT_INLINE double domain_error(void) {
  errno = EDOM;
  return NAN;
}

HUNT_INLINE double range_error(double result) {
  errno = ERANGE;
  return result;
}

#endif
