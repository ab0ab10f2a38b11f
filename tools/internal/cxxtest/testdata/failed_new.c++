#include <cstdint>
#include <new>
#include <string>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *, size_t) {
  delete new (std::nothrow) int;
  try {
    std::string caught(100, 'x');
  } catch (const std::bad_alloc &) {
  }
  std::string uncaught(100, 'x'); // expect: abort of type std::bad_alloc
  return 0;
}
