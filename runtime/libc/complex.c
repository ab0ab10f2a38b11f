// What clang calls to multiply and divide complex numbers, with libgcc's results.
#include <math.h>

#include "model.h"

// Beyond these sizes libgcc scales its operands, or recovers infinities.
static void require_ordinary(double x) {
  if (x != 0 && !(fabs(x) > 0x1p-300 && fabs(x) < 0x1p300)) {
    hunt_unmodelled("complex division of a huge, tiny or undefined number");
  }
}

static void require_divisible(double a, double b, double c, double d) {
  require_ordinary(a), require_ordinary(b), require_ordinary(c), require_ordinary(d);
  if ((c == 0) & (d == 0)) {
    hunt_unmodelled("complex division by zero");
  }
}

// Smith's method.
double _Complex __divdc3(double a, double b, double c, double d) {
  require_divisible(a, b, c, d);
  if (fabs(c) < fabs(d)) {
    double ratio = c / d, scale = c * ratio + d;
    return __builtin_complex((a * ratio + b) / scale, (b * ratio - a) / scale);
  }
  double ratio = d / c, scale = d * ratio + c;
  return __builtin_complex((b * ratio + a) / scale, (b - a * ratio) / scale);
}

float _Complex __divsc3(float a, float b, float c, float d) {
  require_divisible(a, b, c, d);
  double real = c, imaginary = d, scale = real * real + imaginary * imaginary;
  return __builtin_complex((float)((a * real + b * imaginary) / scale), (float)((b * real - a * imaginary) / scale));
}
