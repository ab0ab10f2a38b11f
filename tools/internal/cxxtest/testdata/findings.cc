// Each marked line is one finding, of that class and with those words in its message or function.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cwchar>
#include <exception>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace shop {

struct SoldOut : std::runtime_error {
  using runtime_error::runtime_error;
};

template <class Count> struct Shelf {
  void take(Count) { throw SoldOut("none"); } // expect: abort shop::Shelf::take
};

void sell() {
  throw SoldOut("none"); // expect: abort uncaught exception of type shop::SoldOut
}

void close() { throw 7; } // expect: abort of type int
void promise() noexcept { close(); }
void restock() { throw std::string("late"); } // expect: abort of type std::string

struct Part {
  int size = 0;
};
struct Whole : Part {
  long more[4];
};

struct Abstract {
  Abstract() { start(); }
  void start() { run(); } // expect: abort pure virtual
  virtual void run() = 0;
};
struct Concrete : Abstract {
  void run() override {}
};

} // namespace shop

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size != 2) return 0;
  std::vector<int> numbers;
  numbers.reserve(300);
  numbers.resize(3);
  std::array<int, 3> three{};
  std::string text = "short";
  wchar_t wide[4] = L"abc";
  switch (data[0]) {
  case 0: return numbers[data[1]]; // expect: memory vector[] index out of bounds
  case 1: return numbers.data()[4]; // expect: memory
  case 2: return three[data[1] & 3]; // expect: memory
  case 3: return text[data[1] & 7]; // expect: memory string index out of bounds
  case 4: return *std::optional<int>(); // expect: memory
  case 5: return numbers.at(data[1]); // expect: abort of type std::out_of_range
  case 6: shop::Shelf<int>().take(1); break;
  case 7: shop::sell(); break;
  case 8: shop::promise(); break;
  case 9: {
    std::exception_ptr kept;
    try { shop::restock(); } catch (...) { kept = std::current_exception(); }
    std::rethrow_exception(kept);
  }
  case 10: {
    int *first = &numbers[0];
    numbers.resize(400);
    return *first; // expect: memory
  }
  case 11: delete static_cast<int *>(malloc(4)); break; // expect: memory
  case 12: free(new int); break; // expect: memory
  case 13: delete new int[2]; break; // expect: memory
  case 14: delete static_cast<shop::Part *>(new shop::Whole); break; // expect: memory
  case 15: shop::Concrete(); break;
  case 16: (void)new int(1); break; // expect: leak
  case 17: std::terminate(); // expect: abort std::terminate
  case 18: wcscpy(wide, L"four"); break; // expect: memory
  case 19: swprintf(wide, 9, L"%d", 9000 + data[1] % 2); break; // expect: memory
  case 20: wmemset(wide, 0, data[1] % 6); break; // expect: memory
  case 21: {
    std::unique_ptr<char[]> unset(new char[4]);
    return std::string(unset.get(), 4).find('x') == 2; // expect: uninit
  }
  }
  return 0;
}
