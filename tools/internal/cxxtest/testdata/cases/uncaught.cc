#include <cstdint>
#include <stdexcept>
#include <string>
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  try {
    std::stoi(std::string(reinterpret_cast<const char *>(data), size)); // expect: abort std::out_of_range
  } catch (const std::invalid_argument &) {
  }
  return 0;
}
