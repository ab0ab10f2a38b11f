// Hexadecimal encoding and decoding, with a round trip. No defect.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static char digit(unsigned nibble) { return "0123456789abcdef"[nibble]; }
static unsigned value(char digit) { return (digit & 15) + 9 * (digit >> 6); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = malloc(2 * size + 1);
  for (size_t i = 0; i < size; i++) {
    text[2 * i] = digit(data[i] >> 4);
    text[2 * i + 1] = digit(data[i] & 15);
  }
  for (size_t i = 0; i < size; i++)
    if ((value(text[2 * i]) << 4 | value(text[2 * i + 1])) != data[i]) abort();
  free(text);
  return 0;
}
