// The first loop has 2^64 paths; what comes after it must still be reached.
#include "../harness.h"

static volatile int count;

int main(void) {
  uint8_t noise[64], key[4];
  klee_make_symbolic(noise, sizeof noise, "noise");
  klee_make_symbolic(key, sizeof key, "key");
  if (key[0] == 'h' && key[1] == 'i') count++;
  int greeted = count;
  for (int i = 0; i < 64; i++)
    if (noise[i] > 100) count++;
  if (greeted && key[2] == '!') FOUND(key[3] == '?');
  return 0;
}
