// Uses each part of the library and of the language's runtime. No assertion fails, on any build.
#include <algorithm>
#include <any>
#include <cassert>
#include <charconv>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cxxabi.h>
#include <deque>
#include <exception>
#include <expected>
#include <filesystem>
#include <format>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <locale>
#include <map>
#include <memory>
#include <mutex>
#include <regex>
#include <shared_mutex>
#include <sstream>
#include <thread>
#include <unordered_map>
#include <variant>

using namespace std::literals;

static std::string events;

struct Noted {
  char name;
  explicit Noted(char name) : name(name) { events += name; }
  ~Noted() { events += char(name - 'a' + 'A'); }
};

// Made first, so it sees the order in which the others end.
static struct Last {
  ~Last() { assert(events.ends_with("TLS")); }
} last;
static Noted global('s');
static thread_local Noted of_thread('t');

struct Base {
  virtual ~Base() = default;
  int base = 1;
};
struct Left : virtual Base {
  int left = 2;
};
struct Right : virtual Base {
  int right = 3;
};
struct Both : Left, Right {};

template <class Caught, class Action> static bool throws(Action action) {
  try {
    action();
  } catch (const Caught &) {
    return true;
  }
  return false;
}

static void language() {
  assert(events == "s" && of_thread.name == 't');
  static Noted local('l');
  Both both;
  Base *base = &both;
  assert(dynamic_cast<Right *>(static_cast<Left *>(&both))->right == 3 && typeid(*base) == typeid(Both));
  assert(throws<std::bad_cast>([] { Left left; (void)dynamic_cast<Right &>(static_cast<Base &>(left)); }));
  try { throw both; } catch (const Right &right) { assert(right.right == 3 && right.base == 1); }
  try { throw &both; } catch (const Base *caught) { assert(caught == base); }
  struct Counter { ~Counter() { assert(std::uncaught_exceptions() == 1); } };
  try {
    try { Counter counter; throw 1.5; } catch (...) { std::throw_with_nested(std::logic_error("outer")); }
  } catch (const std::logic_error &error) {
    assert(error.what() == "outer"s && throws<double>([&] { std::rethrow_if_nested(error); }));
  }
  assert(throws<int>([] { std::rethrow_exception(std::make_exception_ptr(1)); }));
  struct alignas(64) Aligned {};
  delete[] new Aligned[2];
  char *name = abi::__cxa_demangle(typeid(both).name(), nullptr, nullptr, nullptr);
  assert(name == "Both"s);
  free(name);
}

static void containers() {
  std::unordered_map<std::string, int> counts;
  std::deque<int> queue;
  for (int i = 0; i < 30; i++) {
    counts[std::to_string(i % 7)]++;
    queue.push_front(i * 7 % 11);
  }
  std::ranges::sort(queue);
  assert(counts["1"] == 5 && queue.back() == 10);
  auto shared = std::make_shared<std::map<int, std::any>>();
  std::weak_ptr weak = shared;
  (*shared)[1] = "one"s;
  assert(throws<std::bad_any_cast>([&] { (void)std::any_cast<int>(shared->at(1)); }));
  shared.reset();
  assert(weak.expired() && throws<std::bad_function_call>(std::function<void()>()));
  assert(throws<std::bad_variant_access>([] { (void)std::get<1>(std::variant<int, char>(1)); }));
  assert((std::expected<int, char>(std::unexpected('e')).value_or(4) == 4));
}

static void text() {
  std::stringstream stream;
  stream << std::hex << 255 << ' ' << std::setw(6) << std::fixed << std::setprecision(2) << 2.5 << ' ' << 0.25L << " word";
  int number;
  double real;
  long double longer;
  std::string word;
  assert(stream.str() == "ff   2.50 0.25 word" && stream >> number >> real >> longer >> word && number == 255 && longer == 0.25);
  std::wostringstream wide;
  wide << L"n=" << 12;
  assert(wide.str() == L"n=12" && std::stoi(L"-3"s) == -3 && std::to_wstring(1.5) == L"1.500000");
  assert(std::toupper('a', std::locale("C")) == 'A' && throws<std::runtime_error>([] { std::locale("no such"); }));
  char digits[32];
  assert(std::string(digits, std::to_chars(digits, digits + 32, 0.1).ptr) == "0.1");
  assert(std::from_chars(digits, digits + 3, number).ptr == digits + 1 && std::format("{:>4}{}", 7, 1.5) == "   71.5");
  std::cmatch match;
  assert(std::regex_search("to: a12", match, std::regex("([a-z])(\\d+)")) && match[2] == "12");
  assert(std::filesystem::path("a/../b.txt").lexically_normal().extension() == ".txt");
  std::cout << word << std::endl;
}

static void locks_and_time() {
  std::mutex mutex;
  std::shared_mutex shared;
  std::condition_variable ready;
  std::once_flag once;
  int calls = 0;
  std::unique_lock lock(mutex);
  std::shared_lock reading(shared);
  assert(throws<int>([&] { std::call_once(once, [] { throw 1; }); }));
  std::call_once(once, [&] { calls++; });
  std::call_once(once, [&] { calls++; });
  ready.wait(lock, [&] { return calls == 1; });
  assert(std::this_thread::get_id() != std::thread::id());
  using namespace std::chrono;
  assert(year_month_day(sys_days(days(19000))) == 2022y / 1 / 8 && steady_clock::now() >= steady_clock::time_point());
}

int main() {
  language();
  containers();
  text();
  locks_and_time();
}
