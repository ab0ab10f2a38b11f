// levels: -O0 -O1 -O2
#include <stdarg.h>

#include "../harness.h"

struct pair { long a, b; };
struct floats { float x, y, z; };
struct big { long items[5]; char tag; };
struct padded { char c; int n; };
struct flags { unsigned low : 3, middle : 7, unused : 9; int high : 5; };

NOINLINE struct pair swap(struct pair p) { return (struct pair){p.b, p.a}; }
NOINLINE struct floats twice(struct floats f) { return (struct floats){2 * f.x, 2 * f.y, 2 * f.z}; }
NOINLINE int padded_sum(struct padded p) { return p.c + p.n; }

NOINLINE struct big bump(struct big b) {
  b.items[4]++;
  return b;
}

NOINLINE long sum(int count, ...) {
  va_list arguments, again;
  va_start(arguments, count);
  va_copy(again, arguments);
  long total = va_arg(again, int);
  va_end(again);
  while (count-- > 0) total += va_arg(arguments, int);
  total += (long)va_arg(arguments, double);
  total += (long)va_arg(arguments, long double);
  total += va_arg(arguments, struct pair).b;
  total += (long)va_arg(arguments, struct floats).y;
  total += va_arg(arguments, struct big).items[4];
  va_end(arguments);
  return total;
}

NOINLINE void set_fields(struct flags *f, unsigned n) {
  f->middle = n;
  f->high = -3;
}

int main(void) {
  SYMBOLIC(uint8_t, n);
  CHECK(swap((struct pair){n, 2}).b == n);
  CHECK(twice((struct floats){1, 2, 3}).z == 6);
  struct big b = {{1, 2, 3, 4, n}, 'x'};
  CHECK(bump(b).items[4] == n + 1 && b.items[4] == n);

  // Padding and unset fields are undefined, and must do no harm.
  struct padded p;
  p.c = 1;
  p.n = n;
  CHECK(padded_sum(p) == n + 1);
  struct flags f;
  set_fields(&f, n);
  CHECK(f.middle == (n & 127u) && f.high == -3);

  long total = sum(7, 1, 2, 3, 4, 5, 6, 7, 100.0, 1000.0L, (struct pair){0, 10000}, (struct floats){0, 20000, 0}, b);
  FOUND(total == 31129 + 77);  // want: found = 4d
  return 0;
}
