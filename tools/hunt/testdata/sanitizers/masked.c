// flags: --input-bytes=2
// verdict: exhausted
#include "probes.h"

static uint32_t load(const void *from) {
  uint32_t word;
  memcpy(&word, from, sizeof word);
  return word;
}
static uint32_t low_byte(uint32_t word) { return word & 0xff; }
static uint64_t high_half(long double number) {
  uint64_t halves[2];
  memcpy(halves, &number, sizeof halves);
  return halves[1];
}

static void probe(uint8_t which, uint8_t n) {
  uint8_t bytes[4];
  bytes[0] = n;
  if (which == 0 && low_byte(load(bytes)) == 7) sink = 1;
  if (which == 1 && high_half(2.5L) >> 15 & 1) sink = 2;
}
