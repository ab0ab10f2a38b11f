// What long double needs beside musl's functions of math.h.
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

// clang-format off
long double ldexpl(long double x, int exponent) { return scalbnl(x, exponent); }
long double nearbyintl(long double x) { return rintl(x); }
long double nanl(const char *tag) { return nan(tag); }
long double remainderl(long double x, long double y) { return remquol(x, y, &(int){0}); }
long double nexttowardl(long double x, long double y) { return nextafterl(x, y); }
int __isnanl(long double x) { return x != x; }
int __finitel(long double x) { return fabsl(x) < INFINITY; }
int __isinfl(long double x) { return (x == INFINITY) - (x == -INFINITY); }

static long to_long(long double whole) { return fabsl(whole) < 0x1p63L ? (long)whole : INT64_MIN; }

long lroundl(long double x) { return to_long(roundl(x)); }
long lrintl(long double x) { return to_long(rintl(x)); }
long long llroundl(long double x) { return lroundl(x); }
long long llrintl(long double x) { return lrintl(x); }
// clang-format on

// musl's reader of numbers mentions this, and never calls it for a string.
int hunt_musl_uflow(void *stream) { return (void)stream, EOF; }

long double hunt_musl_strtold(const char *text, char **end);

long double strtold(const char *text, char **end) {
  int before = errno;
  long double value = hunt_musl_strtold(text, end);
  if (errno == EINVAL) { // glibc has no error for text without a number
    errno = before;
  }
  return value;
}
