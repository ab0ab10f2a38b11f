// Copies from earlier output, as in LZ77. The check on the distance is one short.
#include "sym.h"
enum { TOKENS = 4, ROOM = 12 };
int main(void) {
  uint8_t tokens[TOKENS], out[ROOM];
  klee_make_symbolic(tokens, sizeof tokens, "tokens");
  int made = 0;
  for (int i = 0; i < TOKENS && made < ROOM; i++) {
    if (tokens[i] < 128) { out[made++] = tokens[i]; continue; }
    int distance = (tokens[i] >> 2 & 7) + 1, length = (tokens[i] & 3) + 1;
    if (made == 0 || distance > made + 1 || made + length > ROOM) return 1;
    for (; length > 0; length--, made++) out[made] = out[made - distance];
  }
  if (made == 9 && out[8] == 'z' && out[7] == 'y') abort();
  return 0;
}
