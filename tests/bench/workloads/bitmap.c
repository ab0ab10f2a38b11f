// A first-fit allocator over a bitmap, with symbolic sizes. Freeing a run twice loses count.
#include "sym.h"
enum { CELLS = 16, REQUESTS = 4 };
int main(void) {
  uint8_t requests[REQUESTS];
  klee_make_symbolic(requests, sizeof requests, "requests");
  uint32_t used = 0, runs[REQUESTS] = {0};
  int spare = CELLS;
  for (int i = 0; i < REQUESTS; i++) {
    if (requests[i] & 128) {
      uint32_t run = runs[requests[i] % REQUESTS];
      used &= ~run;
      for (int cell = 0; cell < CELLS; cell++) spare += run >> cell & 1;
      continue;
    }
    int cells = (requests[i] & 7) + 1;
    for (int at = 0; at + cells <= CELLS; at++) {
      uint32_t run = ((1u << cells) - 1) << at;
      if (!(used & run)) { used |= runs[i] = run, spare -= cells; break; }
    }
  }
  if (spare > CELLS) abort();
  return 0;
}
