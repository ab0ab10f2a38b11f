// Bit fields across bytes: decode UTF-8 and encode it again. Defect: an overlong form of three bytes passes.
#include "sym.h"

enum { LENGTH = 6 };

static int encoded_size(uint32_t point) { return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4; }

int main(void) {
  uint8_t text[LENGTH];
  klee_make_symbolic(text, sizeof text, "text");
  static const uint32_t least[] = {0, 0, 0x80, 0x400, 0x10000};
  for (int at = 0; at < LENGTH;) {
    int size = 0;
    while (size < 5 && text[at] & 0x80 >> size) size++;
    if (size == 1 || size == 5 || at + size > LENGTH) return 1;
    uint32_t point = text[at++] & 0x7f >> size;
    for (int i = 1; i < size; i++) {
      if ((text[at] & 0xc0) != 0x80) return 2;
      point = point << 6 | (text[at++] & 0x3f);
    }
    if (point < least[size] || point > 0x10ffff) return 3;
    if (point >= 0xd800 && point <= 0xdfff) return 4;
    if (size && encoded_size(point) != size) abort();
  }
  return 0;
}
