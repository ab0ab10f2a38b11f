// FuzzedDataProvider for an engine: the same values as LLVM's for every input, with fewer forks.
// Native builds use LLVM's, so each replay checks this one.
//
// Text is taken from the front of the input and numbers from the back. The front may become
// symbolic. The back then still moves by constants, and passes the front once the input is used up.
#ifndef LLVM_FUZZER_FUZZED_DATA_PROVIDER_H_
#define LLVM_FUZZER_FUZZED_DATA_PROVIDER_H_

// Programs count on LLVM's header to include all of these.
#include <algorithm>
#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

extern "C" unsigned klee_is_symbolic(uintptr_t);
extern "C" void hunt_postpone();

class FuzzedDataProvider {
public:
  FuzzedDataProvider(const uint8_t *data, size_t size) : data_(data), front_(0), back_(size) {}
  FuzzedDataProvider(const FuzzedDataProvider &) = delete;
  FuzzedDataProvider &operator=(const FuzzedDataProvider &) = delete;

  size_t remaining_bytes() { return back_ - Least(front_, back_); }

  size_t ConsumeData(void *destination, size_t most) {
    size_t count = Available(most);
    std::memcpy(destination, Take(count), count);
    return count;
  }

  template <typename T> std::vector<T> ConsumeBytes(size_t most) { return Bytes<T>(Available(most), 0); }
  template <typename T> std::vector<T> ConsumeRemainingBytes() { return Bytes<T>(remaining_bytes(), 0); }

  template <typename T> std::vector<T> ConsumeBytesWithTerminator(size_t most, T terminator = 0) {
    std::vector<T> bytes = Bytes<T>(Available(most), 1);
    bytes.back() = terminator;
    return bytes;
  }

  std::string ConsumeBytesAsString(size_t most) { return Text(Available(most)); }
  std::string ConsumeRemainingBytesAsString() { return Text(remaining_bytes()); }
  std::string ConsumeRandomLengthString() { return ConsumeRandomLengthString(SIZE_MAX); }

  // Two backslashes stand for one, and a backslash before anything else ends the string. Only the
  // places of such pairs fork.
  std::string ConsumeRandomLengthString(size_t most) {
    Anchor();
    std::string text;
    text.reserve(Available(most)); // it allocates as LLVM's does, since a witness counts the requests
    for (;;) {
      const size_t start = front_;
      size_t length;
      if (!Fork(TakePlain(most - text.size(), length))) {
        text.append(Characters(start), length);
        text.shrink_to_fit();
        return text;
      }
      hunt_postpone(); // such paths are many, and seldom matter
      Anchor();
      text.append(Characters(start), front_ - start - 1);
    }
  }

  template <typename T> T ConsumeIntegralInRange(T min, T max) {
    static_assert(std::is_integral<T>::value && sizeof(T) <= sizeof(uint64_t), "An integer of at most 64 bits is required.");
    if (min > max) {
      abort();
    }
    uint64_t range = static_cast<uint64_t>(max) - static_cast<uint64_t>(min), drawn = 0;
    for (size_t shift = 0; shift < sizeof(T) * CHAR_BIT; shift += CHAR_BIT) {
      uint64_t wanted = (range >> shift != 0) & (back_ != 0);
      if (!Constant(wanted, 1)) {
        break;
      }
      back_ -= wanted;
      drawn = Pick(wanted & (front_ <= back_), drawn << CHAR_BIT | Byte(Least(back_, size_ - 1)), drawn);
    }
    uint64_t whole = range == UINT64_MAX;
    return static_cast<T>(static_cast<uint64_t>(min) + Pick(whole, drawn, drawn % (range + 1 + whole)));
  }

  template <typename T> T ConsumeIntegral() {
    return ConsumeIntegralInRange(std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
  }

  bool ConsumeBool() { return ConsumeIntegral<uint8_t>() & 1; }

  template <typename T> T ConsumeEnum() {
    static_assert(std::is_enum<T>::value, "An enum is required.");
    return static_cast<T>(ConsumeIntegralInRange<uint32_t>(0, static_cast<uint32_t>(T::kMaxValue)));
  }

  template <typename T> T ConsumeProbability() {
    static_assert(std::is_floating_point<T>::value, "A floating-point type is required.");
    typedef typename std::conditional<sizeof(T) <= sizeof(uint32_t), uint32_t, uint64_t>::type Word;
    return static_cast<T>(ConsumeIntegral<Word>()) / static_cast<T>(std::numeric_limits<Word>::max());
  }

  template <typename T> T ConsumeFloatingPointInRange(T min, T max) {
    if (min > max) {
      abort();
    }
    T start = min, width = max - min;
    if (max > 0 && min < 0 && max > min + std::numeric_limits<T>::max()) { // the width overflows
      width = max / 2.0 - min / 2.0;
      start = ConsumeBool() ? min + width : min;
    }
    return start + width * ConsumeProbability<T>();
  }

  template <typename T> T ConsumeFloatingPoint() {
    return ConsumeFloatingPointInRange(std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max());
  }

  template <typename T, size_t size> T PickValueInArray(const T (&values)[size]) { return values[Index(size)]; }
  template <typename T, size_t size> T PickValueInArray(const std::array<T, size> &values) { return values[Index(size)]; }
  template <typename T> T PickValueInArray(std::initializer_list<const T> values) { return values.begin()[Index(values.size())]; }

private:
  // A choice between constants is a select even in unoptimised code.
  static uint64_t Pick(uint64_t condition, uint64_t yes, uint64_t no) {
    uint64_t mask = condition ? UINT64_MAX : 0;
    return (yes & mask) | (no & ~mask);
  }

  // Gives a constant: no engine merges a side that makes a call.
  static bool Fork(uint64_t condition) {
    if (condition) {
      (void)klee_is_symbolic(condition);
      return true;
    }
    return false;
  }

  static size_t Constant(size_t value, size_t otherwise) { return klee_is_symbolic(value) ? otherwise : value; }
  static size_t Least(size_t a, size_t b) { return __builtin_elementwise_min(a, b); }

  uint64_t Byte(size_t at) { return data_[at]; }

  size_t Available(size_t most) { return Least(most, remaining_bytes()); }

  const uint8_t *Take(size_t count) {
    front_ += count;
    return data_ + (front_ - count);
  }

  const char *Characters(size_t at) { return reinterpret_cast<const char *>(data_ + at); }

  // Takes the `length` bytes before the first escape, and then the escape. It says whether that was
  // a pair of backslashes. The front must be a constant.
  uint64_t TakePlain(size_t most, size_t &length) {
    const size_t limit = length = Available(most);
    uint64_t escaped = 0, paired = 0;
    for (size_t count = Constant(limit, size_ - front_); count-- > 0;) {
      size_t at = front_ + count + 1;
      if (at < Constant(back_, size_)) {
        uint64_t escapes = (count < limit) & (at < back_) & (Byte(at - 1) == '\\');
        length = Pick(escapes, count, length);
        paired = Pick(escapes, Byte(at) == '\\', paired);
        escaped |= escapes;
      }
    }
    front_ = Least(front_ + length + Pick(escaped, 2, 0), size_);
    return paired;
  }

  // Forks on where the last text ended. Texts that all float would be too much for a solver.
  void Anchor() {
    size_t low = 0, high = size_;
    while (klee_is_symbolic(front_) && low < high) {
      size_t middle = (low + high) / 2;
      Fork(front_ <= middle) ? high = middle : low = middle + 1;
    }
    front_ = Constant(front_, low);
  }

  std::string Text(size_t count) { return std::string(reinterpret_cast<const char *>(Take(count)), count); }

  template <typename T> std::vector<T> Bytes(size_t count, size_t spare) {
    static_assert(sizeof(T) == 1, "A type of one byte is required.");
    const T *start = reinterpret_cast<const T *>(Take(count));
    if (spare == 0) {
      return std::vector<T>(start, start + count);
    }
    std::vector<T> bytes(count + spare);
    std::memcpy(bytes.data(), start, count);
    return bytes;
  }

  size_t Index(size_t count) {
    if (count == 0) {
      abort();
    }
    return ConsumeIntegralInRange<size_t>(0, count - 1);
  }

  const uint8_t *data_;
  size_t front_, back_;
  size_t size_ = back_;
};

#endif
