// One 64-bit value in 2^64 aborts, behind a mix that hides it from a comparison hook.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint64_t key;
  if (size < sizeof key) return 0;
  memcpy(&key, data, sizeof key);
  key ^= key >> 29;
  if (key + 0x9e3779b97f4a7c15u == 0x0123456789abcdefu) abort(); // defect
  return 0;
}
