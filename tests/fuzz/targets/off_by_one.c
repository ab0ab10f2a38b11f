// A parsed index may equal the length of its table.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 750 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 5 || size > 9 || memcmp(data, "set ", 4) != 0) return 0;
  unsigned index = 0;
  for (size_t i = 4; i < size; i++) {
    if (data[i] < '0' || data[i] > '9') return 0;
    index = index * 10 + (data[i] - '0');
  }
  if (index > SLOTS) return 0;
  char *table = calloc(SLOTS, 1);
  table[index] = 1; // defect
  free(table);
  return 0;
}
