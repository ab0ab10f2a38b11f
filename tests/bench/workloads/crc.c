// A table-driven CRC that has to be inverted. Defect: one checksum is taken for "no checksum".
#include "sym.h"

enum { LENGTH = 5 };

static uint16_t table[256];

int main(void) {
  for (int i = 0; i < 256; i++) {
    uint16_t entry = (uint16_t)i;
    for (int bit = 0; bit < 8; bit++) entry = entry & 1 ? entry >> 1 ^ 0xa001 : entry >> 1;
    table[i] = entry;
  }
  uint8_t name[LENGTH];
  klee_make_symbolic(name, sizeof name, "name");
  uint16_t crc = 0xffff;
  for (int i = 0; i < LENGTH && name[i]; i++) {
    if (name[i] < 'a' || name[i] > 'z') return 1;
    crc = crc >> 8 ^ table[(crc ^ name[i]) & 0xff];
  }
  if (crc == 0x1234) abort();
  return 0;
}
