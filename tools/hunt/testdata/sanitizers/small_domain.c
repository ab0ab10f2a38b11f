// flags: --input-bytes=2
// verdict: exhausted
#include "probes.h"

#include <math.h>

static void probe(uint8_t which, uint8_t n) {
  double angle = (which << 8 | n) % 360 * M_PI / 180;
  if (fabs(sin(angle) * sin(angle) + cos(angle) * cos(angle) - 1) > 1e-15) abort();
}
