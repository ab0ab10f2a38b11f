// flags: --input-bytes=10 --max-steps=3000000
#include "probes.h"

// The variables make a million paths, and the defect is on the last of the thousand without any.
int main(void) {
  unsigned char bytes[10];
  volatile size_t total = 0;
  for (char name[] = "A"; *name <= 'T'; ++*name) {
    if (getenv(name)) total += strlen(getenv(name));
  }
  if (fread(bytes, 1, 10, stdin) != 10) return 0;
  unsigned trail = 0;
  for (int i = 0; i < 10; i++) {
    if (bytes[i] == 'x') trail = 2 * trail + (getpagesize() > 0);
    else trail = 2 * trail;
  }
  assert(total > 0 || trail != 0x2b5); // expect: abort
  return 0;
}
