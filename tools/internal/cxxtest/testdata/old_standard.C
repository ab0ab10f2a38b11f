// C++11, with exception specifications, replaced operators, and allocations that fail.
#include <cassert>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <vector>

static int live;

void *operator new(size_t size) {
  void *block = malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  live++;
  return block;
}

void operator delete(void *block) noexcept {
  live -= block != nullptr;
  free(block);
}

static void fail(int kind) throw(int, char) {
  if (kind == 0) throw 'c';
  throw 1.5; // expect: abort of type double
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size != 1) return 0;
  int before = live;
  if (int *some = new (std::nothrow) int[3]) {
    assert(live == before + 1);
    delete[] some;
  }
  assert(live == before);
  try {
    if (data[0] < 2) fail(data[0]);
    std::vector<int> numbers(3);
  } catch (char) {
  } catch (const std::bad_alloc &) {
    abort(); // expect: abort
  } catch (double) {
  }
  return 0;
}
