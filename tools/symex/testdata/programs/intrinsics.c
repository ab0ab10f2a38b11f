// levels: -O0 -O2
// cflags: -march=haswell -ffreestanding
// incomplete: the instruction sse.rcp.ps
// incomplete: inline assembly with syscall
#include <immintrin.h>

#include "../harness.h"

int main(void) {
  SYMBOLIC(uint8_t, which);
  SYMBOLIC(uint32_t, n);
  const __m128i digits = _mm_loadu_si128((const __m128i *)"0123456789abcdef"), spread = _mm_cvtsi32_si128(n);
  int partly[4];
  switch (which) {
    case 0: FOUND(_mm_crc32_u8(0, n) == 0x93ad1061 && n < 256); break;                                    // want: found = 0061000000
    case 1: FOUND(_mm_cvtsi128_si32(_mm_shuffle_epi8(digits, spread)) == 0x66656163 && n < 1 << 28 && !(n & 0xf0f0f0)); break;  // want: found = 010c0a0e0f
    case 2: FOUND(_pext_u32(n, 0xf0f0f0f0) == 0x1234 && _pdep_u32(0x5678, 0x0f0f0f0f) == (n & 0x0f0f0f0f)); break;  // want: found = 0248372615
    case 3: FOUND(_mm_cmpistri(_mm_cvtsi32_si128('"'), spread, _SIDD_CMP_EQUAL_ANY) == 3); break;        // want: found
    case 4: return _mm_cvtsi128_si32(_mm_maskload_epi32((int *)&n, _mm_set_epi32(0, 0, n, -1)));          // want: ptr
    case 5:  // only the lanes that were set are looked at
      partly[0] = n;
      FOUND((_mm_movemask_epi8(_mm_loadu_si128((__m128i *)partly)) & 15) == 15);  // want: found
      break;
    case 6: return _mm_rcp_ps((__m128)spread)[0];  // want: unmodelled
    case 7: __asm__ volatile("syscall");            // want: unmodelled
  }
  return 0;
}
