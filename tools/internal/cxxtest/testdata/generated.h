// What the generated programs are made of.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <exception>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

static uint64_t trace;

static void note(uint64_t event) { trace = (trace ^ event) * 0x100000001b3; }

struct Guard {
  unsigned id;
  explicit Guard(unsigned id) : id(id) { note(id); }
  ~Guard() { note(id + 1000 * std::uncaught_exceptions()); }
};

struct Low {
  unsigned low;
  explicit Low(unsigned low = 0) : low(low) {}
  Low(const Low &other) : low(other.low + 1) {}
  virtual ~Low() { note(low); }
};
struct Left : virtual Low {
  unsigned left = 2;
};
struct Right : virtual Low {
  unsigned right = 3;
};
struct Both : Left, Right {
  explicit Both(unsigned low) : Low(low) {}
};

// Its constructors throw now and then, after a member has been made.
struct Fragile {
  Guard member;
  explicit Fragile(unsigned id = 4) : member(id) {
    if (id % 5 == 0) throw Both(id);
  }
  Fragile(const Fragile &other) : Fragile(other.member.id + 1) {}
  Fragile &operator=(const Fragile &) = default;
};

// It throws and catches while another exception may be in flight.
struct Catcher {
  uint64_t id;
  ~Catcher() {
    try {
      Fragile inner(id);
    } catch (const Left &caught) {
      note(caught.low + std::uncaught_exceptions());
    }
  }
};

static bool fragile_less(unsigned a, unsigned b) {
  if (a == 7) throw std::domain_error("seven");
  return a < b;
}

struct World {
  std::vector<unsigned> numbers;
  std::vector<Fragile> fragile;
  std::map<std::string, unsigned> names;
  std::string text = "some text";
  std::exception_ptr kept;
  Both shared{1};
  Left lone;
  Low &either(unsigned which) { return which % 2 ? static_cast<Low &>(shared) : lone; }
};

static bool claims(const uint8_t *data, const World &w) {
  for (unsigned number : w.numbers) note(number);
  for (const auto &[name, count] : w.names) note(name[0] + count);
  note(std::hash<std::string>()(w.text) + w.fragile.size());
  return memcmp(data, &trace, sizeof trace) == 0;
}
