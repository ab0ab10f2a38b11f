// Decodes base64 through an accumulator of bits, into a block of just the size needed.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int digit(uint8_t c) {
  if (c >= 'A' && c <= 'Z') return c - 'A';
  if (c >= 'a' && c <= 'z') return c - 'a' + 26;
  if (c >= '0' && c <= '9') return c - '0' + 52;
  return c == '+' ? 62 : c == '/' ? 63 : -1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t *out = malloc(size * 3 / 4);
  size_t used = 0;
  uint32_t held = 0;
  int bits = 0;
  for (size_t i = 0; i < size; i++) {
    int value = digit(data[i]);
    if (value < 0) continue;
    held = held << 6 | (uint32_t)value;
    bits += 6;
    if (bits >= 8) {
      bits -= 8;
      out[used++] = (uint8_t)(held >> bits);
    }
  }
  free(out);
  return 0;
}
