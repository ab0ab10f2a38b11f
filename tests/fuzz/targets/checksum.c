// A 32-bit checksum guards a copy that trusts its length field.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static uint32_t checksum(const uint8_t *bytes, size_t count) {
  uint32_t sum = 0x811c9dc5;
  for (size_t i = 0; i < count; i++) sum = (sum << 5 | sum >> 27) ^ bytes[i];
  return sum;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t name[8];
  uint32_t stored;
  if (size < 7 || data[0] != 'P' || data[1] != 'K' || data[2] != size - 7) return 0;
  memcpy(&stored, data + size - 4, sizeof stored);
  if (stored != checksum(data, size - 4)) return 0;
  memcpy(name, data + 3, data[2]); // defect
  return data[2] > 0 && name[0] == 0 ? -1 : 0;
}
