#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  volatile uint8_t first = size > 0 ? data[0] : 0;
  (void)first;
  return 0;
}
