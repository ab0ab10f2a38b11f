// Walks chunks with a magic number and 32-bit lengths, and copies a name into a struct.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct chunk {
  char name[8];
  uint32_t length;
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 4 || memcmp(data, "RIFF", 4) != 0) return 0;
  struct chunk last = {"", 0};
  for (size_t at = 4; at + 4 <= size;) {
    memcpy(&last.length, data + at, 4);
    at += 4;
    if (last.length > size - at) break;
    memcpy(last.name, data + at, last.length < 8 ? last.length : 8);
    at += last.length + (last.length & 1);
  }
  return 0;
}
