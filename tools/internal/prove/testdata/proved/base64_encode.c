// Encodes three bytes as four, through a table.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char digits[64] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size > 1 << 30) return 0;
  char *text = malloc((size + 2) / 3 * 4 + 1), *out = text;
  for (size_t i = 0; i < size; i += 3) {
    uint32_t group = data[i] << 16;
    if (i + 1 < size) group |= data[i + 1] << 8;
    if (i + 2 < size) group |= data[i + 2];
    *out++ = digits[group >> 18];
    *out++ = digits[group >> 12 & 63];
    *out++ = i + 1 < size ? digits[group >> 6 & 63] : '=';
    *out++ = i + 2 < size ? digits[group & 63] : '=';
  }
  *out = 0;
  free(text);
  return 0;
}
