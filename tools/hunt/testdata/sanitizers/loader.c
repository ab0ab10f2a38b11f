// flags: --input-bytes=2
// found: by the engine
// assumed: cpu-features
#include "probes.h"

#include <emmintrin.h>

static int ready;
static void set_up(void) { ready = 1; }
__attribute__((section(".init_array"), used)) static void (*hook)(void) = set_up;

static int one(void) { return 1; }
__attribute__((no_sanitize("address", "undefined"), disable_sanitizer_instrumentation)) static void *resolve(void) { return one; }
int chosen(void) __attribute__((ifunc("resolve")));

static void probe(uint8_t which, uint8_t n) {
  if (which == 0 && ready && n == 'x') abort(); // expect: abort
  if (which == 1 && chosen() && n == 'x') abort(); // expect: abort
  __m128i quotes = _mm_cmpeq_epi8(_mm_set1_epi16((short)(which << 8 | n)), _mm_set1_epi8('"'));
  if (__builtin_cpu_supports("sse2") && _mm_movemask_epi8(quotes) == 0xaaaa) abort(); // expect: abort
}
