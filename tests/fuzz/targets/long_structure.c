// Tagged records: the twelfth whose tags rise overflows a table of eleven.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t tags[11];
  size_t count = 0, at = 4;
  if (size < at || memcmp(data, "TLV1", at) != 0) return 0;
  while (at + 3 <= size) {
    uint8_t tag = data[at], length = data[at + 1];
    if (length == 0 || length > 8 || at + 3 + length > size || data[at + 2 + length] != ';') return 0;
    if (count > 0 && tag <= tags[count - 1]) return 0;
    tags[count++] = tag; // defect
    at += 3 + length;
  }
  return 0;
}
