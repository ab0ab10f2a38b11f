// Table lookups in both directions: encode, decode, compare. No defect.
#include "sym.h"

enum { BYTES = 12 };

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
static int8_t position[256];

int main(void) {
  for (int c = 0; c < 256; c++) position[c] = -1;
  for (int i = 0; i < 64; i++) position[(uint8_t)alphabet[i]] = (int8_t)i;

  uint8_t data[BYTES];
  klee_make_symbolic(data, sizeof data, "data");
  uint8_t text[BYTES / 3 * 4];
  for (int i = 0; i < BYTES / 3; i++) {
    uint32_t group = data[3 * i] << 16 | data[3 * i + 1] << 8 | data[3 * i + 2];
    for (int j = 0; j < 4; j++) text[4 * i + j] = alphabet[group >> (18 - 6 * j) & 63];
  }
  for (int i = 0; i < BYTES / 3; i++) {
    uint32_t group = 0;
    for (int j = 0; j < 4; j++) {
      if (position[text[4 * i + j]] < 0) abort();
      group = group << 6 | position[text[4 * i + j]];
    }
    for (int j = 0; j < 3; j++)
      if ((uint8_t)(group >> (16 - 8 * j)) != data[3 * i + j]) abort();
  }
  return 0;
}
