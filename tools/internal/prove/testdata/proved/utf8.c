// Decodes UTF-8 with a function that reads one character.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int decode(const uint8_t *p, size_t left, uint32_t *out) {
  uint32_t c = p[0];
  int more = c < 0x80 ? 0 : (c & 0xe0) == 0xc0 ? 1 : (c & 0xf0) == 0xe0 ? 2 : (c & 0xf8) == 0xf0 ? 3 : -1;
  if (more < 0 || (size_t)more >= left) return -1;
  if (more > 0) c &= 0x3f >> more;
  for (int i = 1; i <= more; i++) {
    if ((p[i] & 0xc0) != 0x80) return -1;
    c = c << 6 | (p[i] & 0x3f);
  }
  *out = c;
  return more + 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  int characters = 0;
  while (size > 0) {
    uint32_t c;
    int used = decode(data, size, &c);
    if (used < 0 || c > 0x10ffff) break;
    data += used;
    size -= used;
    characters++;
  }
  return characters < 0;
}
