// Keeps a histogram of the last few bytes, which a ring holds as indices.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t ring[10] = {0};
  unsigned counts[16] = {0}, head = 0;
  for (size_t i = 0; i < size; i++) {
    counts[ring[head]]--;
    ring[head] = data[i] % 16;
    counts[ring[head]]++;
    head = (head + 1) % 10;
  }
  return 0;
}
