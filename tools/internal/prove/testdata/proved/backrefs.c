// Expands literals and back references into a window, which must never be read ahead of its end.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t window[512];
  size_t used = 0;
  for (size_t i = 0; i + 1 < size; i += 2) {
    size_t count = data[i], back = data[i + 1];
    if (count == 0) {
      if (used >= 512) break;
      window[used++] = data[i + 1];
      continue;
    }
    if (back == 0 || back > used || count > 512 - used) break;
    for (; count > 0; count--, used++) window[used] = window[used - back] == 0 ? 1 : 2;
  }
  return 0;
}
