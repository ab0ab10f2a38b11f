#include <math.h>

#include "compare.h"

static int same(long double a, long double b) { return (isnan(a) && isnan(b)) || (a == b && !signbit(a) == !signbit(b)); }
static int near(long double a, long double b) { return same(a, b) || fabsl(a - b) <= fabsl(b) * 0x1p-54L; }

double _Complex __divdc3(double, double, double, double);
float _Complex __divsc3(float, float, float, float);

#define BY(test, name, ...)                                                                        \
  CHECK(test(MODEL(name)(__VA_ARGS__), name(__VA_ARGS__)), #name " at %La, %La: %La", x, y, (long double)MODEL(name)(__VA_ARGS__))

void compare_long_double(void) {
  for (int round = 0; round < 5000; round++) {
    long double x = random_double() / (below(2) ? 1.0L : 3.0L), y = random_double(), small = fmodl(x, 50);
    BY(same, floorl, x);
    BY(same, roundl, x);
    BY(same, rintl, x);
    BY(same, sqrtl, x);
    BY(same, fmodl, x, y);
    BY(same, ldexpl, x, round - 2500);
    BY(near, expl, small);
    BY(near, logl, x);
    BY(near, sinl, x);
    BY(near, atan2l, x, y);
    BY(near, powl, small, fmodl(y, 8));

    float a = (float)below(2000) / 7 - 99, b = (float)below(900) / 3, c = (float)below(50) - 20, d = 1 + (float)below(300) / 9;
    CHECK(MODEL(__divdc3)(a, b, c, d) == __divdc3(a, b, c, d) && MODEL(__divsc3)(a, b, c, d) == __divsc3(a, b, c, d), "%a %a %a %a", a, b, c, d);

    char text[64], *our_end, *end;
    snprintf(text, sizeof text, below(2) ? "%.*Lgz" : "%.*La", (int)below(24), ldexpl(x, (int)below(20000) - 10000));
    CHECK(same(MODEL(strtold)(text, &our_end), strtold(text, &end)) && our_end == end, "on \"%s\"", text);
  }
}
