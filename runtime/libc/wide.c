// Double-double arithmetic, from Knuth's exact sum and Dekker's exact product.
#include "wide.h"

double hunt_sample_argument(double x, const char *function) {
  uint64_t bits = bits_of(x);
  return symbolic(bits)
             ? double_of(hunt_sample(bits, hunt_joined(function, " of a symbolic value")))
             : x;
}

static wide exact_sum(double a, double b) {
  double sum = a + b, from_b = sum - a;
  return (wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

static wide halves(double a) {
  double spread = a * (0x1p27 + 1), high = spread - (spread - a);
  return (wide){high, a - high};
}

wide hunt_wide_add(wide a, wide b) {
  wide high = exact_sum(a.high, b.high), low = exact_sum(a.low, b.low);
  high = exact_sum(high.high, high.low + low.high);
  return exact_sum(high.high, high.low + low.low);
}

wide hunt_wide_sub(wide a, wide b) { return hunt_wide_add(a, (wide){-b.high, -b.low}); }

wide hunt_wide_mul(wide a, wide b) {
  wide x = halves(a.high), y = halves(b.high);
  double product = a.high * b.high;
  double error = x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low;
  return exact_sum(product, error + (a.high * b.low + a.low * b.high));
}

wide hunt_wide_div(wide a, wide b) {
  double first = a.high / b.high;
  return exact_sum(first, hunt_wide_sub(a, hunt_wide_mul(WIDE(first), b)).high / b.high);
}

wide hunt_wide_sqrt(wide a) {
  double root = sqrt(a.high);
  if (root == 0) {
    return a;
  }
  return exact_sum(root, hunt_wide_sub(a, hunt_wide_mul(WIDE(root), WIDE(root))).high / (2 * root));
}

wide hunt_wide_series(wide term, wide factor, int first, int step) {
  wide sum = term;
  for (int n = first + step; fabs(term.high) > fabs(sum.high) * 0x1p-85; n += step) {
    term = hunt_wide_div(hunt_wide_mul(term, factor), WIDE(step == 1 ? n : n * (n - 1)));
    sum = hunt_wide_add(sum, term);
  }
  return sum;
}

wide hunt_wide_exp(wide x, int *exponent) {
  double doublings = rint(x.high / WIDE_LN2.high);
  *exponent = (int)doublings;
  wide rest = hunt_wide_sub(x, hunt_wide_mul(WIDE(doublings), WIDE_LN2));
  return hunt_wide_add(WIDE(1), hunt_wide_series(rest, rest, 1, 1));
}
