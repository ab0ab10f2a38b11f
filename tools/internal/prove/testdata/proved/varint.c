// Skips fields whose lengths are varints, with a reader in a struct.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct reader {
  const uint8_t *at, *end;
};

static int varint(struct reader *r, uint64_t *value) {
  *value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    if (r->at == r->end) return 0;
    uint8_t byte = *r->at++;
    *value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return 1;
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct reader r = {data, data + size};
  uint64_t length;
  while (varint(&r, &length) && length <= (uint64_t)(r.end - r.at)) r.at += length;
  return 0;
}
