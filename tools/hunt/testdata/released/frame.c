#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return size > 1 && data[0] == 'F' ? data[size] : 0;
}
