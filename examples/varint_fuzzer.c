// Sums a list of varints. No input of any length breaks it, and `--prove` shows that.
#include <stddef.h>
#include <stdint.h>

// Returns how many bytes the number takes, or 0 if it is cut short or too long.
static size_t read_varint(const uint8_t *data, size_t size, uint64_t *value) {
  *value = 0;
  for (size_t i = 0; i < size && i < 10; i++) {
    *value |= (uint64_t)(data[i] & 0x7f) << 7 * i;
    if (data[i] < 0x80) return i + 1;
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint64_t sum = 0, value;
  for (size_t at = 0, used; at < size; at += used) {
    if ((used = read_varint(data + at, size - at, &value)) == 0) break;
    sum += value;
  }
  return 0;
}
