// The header is four bytes long, and only two are checked for.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 2 || data[0] != 0x1f || data[1] != 0x8b) return 0;
  int flags = data[3]; // defect
  return flags & 0xe0 ? -1 : 0;
}
