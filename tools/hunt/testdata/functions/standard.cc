// Each builder of C++ has a planted defect and a clean twin.
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lib {

int reference_bad(const int &a, int &b) { return b = a == 4 ? 1 / b : 0; } // expect: arith
int reference_ok(const int &a, int &b) { return b = b > 0 ? a / b : 0; }
int string_bad(std::string s) { return s.size() == 2 && s[1] == 'x' ? 1 / (s[0] - 'a') : 0; } // expect: arith
std::string string_ok(const std::string &s) { return s.size() < 3 ? s + "!" : std::string(); }
int view_bad(std::string_view s) { return s.size() == 3 ? s.data()[3] : 0; } // expect: memory
int view_ok(std::string_view s) { return s.empty() ? 0 : s.back(); }
int span_bad(std::span<const short> s) { return s.size() > 1 ? s.data()[2] : 0; } // expect: memory
int span_ok(std::span<const short, 3> s) { return s.data()[2]; }
int vector_bad(const std::vector<int> &v) { return v.size() == 2 ? v.data()[2] : 0; } // expect: memory
size_t vector_ok(std::vector<std::string> v) { return v.empty() ? 0 : v.back().size(); }
int optional_bad(std::optional<int> n) { return 6 / n.value_or(1); } // expect: arith
int optional_ok(std::optional<bool> on) { return 6 / (on ? *on + 1 : 1); }
int refuses_ok(int n) { return n ? n : throw std::invalid_argument("zero"); }

class Meter {
 public:
  explicit Meter(unsigned char scale) : scale_(scale + 1) {}
  void shrink() { scale_ /= 2; }
  int read_bad(int raw) const { return raw / scale_; } // expect: arith
  int read_ok(int raw) const;

 private:
  int scale_;
};

int Meter::read_ok(int raw) const { return raw / (scale_ + 1); }

int area(short side) { return side * side; }
int area(short width, short height) { return width * height; }

}  // namespace lib
