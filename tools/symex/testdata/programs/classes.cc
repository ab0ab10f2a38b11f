// levels: -O0 -O2
#include "../harness.h"

static int destroyed;

struct Shape {
  virtual int area() const = 0;
  virtual ~Shape() { destroyed++; }
};

template <int Scale>
struct Square : Shape {
  int side;
  explicit Square(int side) : side(side) {}
  int area() const override { return Scale * side * side; }
};

static volatile int one = 1;
static Square<1> unit(one);

static int once() {
  static int first = ++destroyed;
  return first;
}

int main() {
  SYMBOLIC(uint8_t, n);
  CHECK(once() == 1 && once() == 1 && unit.area() == 1);
  Shape *shape = n & 1 ? static_cast<Shape *>(new Square<2>(n)) : new Square<3>(n);
  FOUND(shape->area() == 98);  // want: found = 07
  delete shape;
  CHECK(destroyed == 2);
  return 0;
}
