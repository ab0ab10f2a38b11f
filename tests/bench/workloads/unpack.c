// Symbolic lengths and distances in a decompressor. Defect: a match may start before the output.
#include "sym.h"

enum { PACKED = 7, ROOM = 12 };

int main(void) {
  uint8_t in[PACKED], out[ROOM];
  klee_make_symbolic(in, sizeof in, "in");
  int read = 0, written = 0;
  while (read < PACKED) {
    int literals = in[read] >> 4, repeats = in[read] & 15;
    read++;
    if (literals > PACKED - read || literals + repeats > ROOM - written) return 1;
    for (int i = 0; i < literals; i++) out[written++] = in[read++];
    if (repeats == 0 || read == PACKED) break;
    int distance = in[read++];
    if (distance == 0 || distance > written + 1) return 2;
    for (int i = 0; i < repeats; i++, written++) out[written] = out[written - distance];
  }
  return written;
}
