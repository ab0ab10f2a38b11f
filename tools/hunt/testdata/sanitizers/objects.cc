// flags: --input-bytes=2
// found: by the engine
#include "probes.h"

#include <cstring>
#include <new>
#include <vector>

struct Base { int a = 0; };
struct Derived : Base { int b = 0; };
struct Counted { int count = 1; ~Counted() {} };
struct Record { char name[4]; int is_admin; };
enum Small { ZERO, ONE };

static int partial(int n) { if (n) return 1; } // expect: ub

static void probe(uint8_t which, uint8_t n) {
  char *array = new char[4];
  switch (which) {
  case 0: if (n == 1) std::free(array); break; // expect: memory
  case 1: if (n == 1) delete array; break; // expect: memory
  case 2: delete (char *)std::malloc(1); break; // expect: memory
  case 3: delete static_cast<Base *>(new Derived); break; // expect: memory
  case 4: delete[] new Counted[n & 3]; break;
  case 5: {
    std::vector<int> numbers;
    numbers.reserve(8);
    numbers.push_back(1);
    sink = numbers.data()[n & 3]; // expect: memory
    break;
  }
  case 6: {
    alignas(Counted) char storage[sizeof(Counted)];
    Counted *counted = new (storage) Counted;
    counted->~Counted();
    if (counted->count) sink = 1; // expect: uninit
    break;
  }
  case 7: {
    Record record{};
    std::memcpy(record.name, "abcdefgh", n & 7); // expect: memory
    break;
  }
  case 8: {
    int raw = n;
    sink = *reinterpret_cast<Small *>(&raw); // expect: ub
    break;
  }
  case 9: partial(n);
  }
  delete[] array;
}
