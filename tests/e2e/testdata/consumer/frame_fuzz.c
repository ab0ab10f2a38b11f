#include "frame.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  last_byte(data, size);
  return 0;
}
