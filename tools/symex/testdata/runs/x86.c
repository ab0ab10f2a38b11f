// Every x86 intrinsic and instruction that the engine decodes. Built with NATIVE, it writes operands
// and what the processor makes of them. In the engine both are symbolic, and must agree.
#include <cpuid.h>
#include <immintrin.h>

#include "../harness.h"

typedef union {
  __m256i y;
  __m256 fy;
  __m256d dy;
  __m128i x;
  __m128 f;
  __m128d d;
  uint64_t q;
  uint32_t l;
  uint16_t w;
  uint8_t bytes[32];
} operand;

enum { MOST_RESULTS = 330 };
static operand in[3], results[MOST_RESULTS];
static int count;
#define a in[0]
#define b in[1]
#define c in[2]

static void settle(operand *result, const char *what) {
#ifdef NATIVE
  results[count] = *result;
#else
  if (memcmp(result, &results[count], sizeof *result) != 0) klee_report_error("", 0, what, "check.err");
#endif
  count++;
}

#define IS(member, ...)            \
  {                                \
    operand r = {0};               \
    r.member = __VA_ARGS__;        \
    settle(&r, #__VA_ARGS__);      \
  }
// Which NaN comes out is not modelled.
#define PS(...) IS(f, ({ __m128 v = __VA_ARGS__; _mm_or_ps(v, _mm_cmpunord_ps(v, v)); }))
#define PD(...) IS(d, ({ __m128d v = __VA_ARGS__; _mm_or_pd(v, _mm_cmpunord_pd(v, v)); }))
#define PS256(...) IS(fy, ({ __m256 v = __VA_ARGS__; _mm256_or_ps(v, _mm256_cmp_ps(v, v, _CMP_UNORD_Q)); }))
#define PD256(...) IS(dy, ({ __m256d v = __VA_ARGS__; _mm256_or_pd(v, _mm256_cmp_pd(v, v, _CMP_UNORD_Q)); }))
#define BOTH(name) IS(x, _mm_##name(a.x, b.x)) IS(y, _mm256_##name(a.y, b.y))
#define FLOATS(name) PS(_mm_##name##_ps(a.f, b.f)) PD(_mm_##name##_pd(a.d, b.d)) PS256(_mm256_##name##_ps(a.fy, b.fy)) PD256(_mm256_##name##_pd(a.dy, b.dy))
#define SHIFT(name, size)                                                                                   \
  IS(x, _mm_##name##_epi##size(a.x, _mm_cvtsi32_si128(c.l & 127))) IS(y, _mm256_##name##_epi##size(a.y, b.x)) \
  IS(x, _mm_##name##i_epi##size(a.x, c.l & 127)) IS(y, _mm256_##name##i_epi##size(a.y, 3))
#define SHIFT_EACH(name, size) IS(x, _mm_##name##_epi##size(a.x, b.x)) IS(y, _mm256_##name##_epi##size(a.y, b.y & _mm256_set1_epi##size##_(127)))
#define _mm256_set1_epi32_ _mm256_set1_epi32
#define _mm256_set1_epi64_ _mm256_set1_epi64x
#define TESTS(name, p) IS(l, _mm_testz_##name(a.p, b.p) + 2 * _mm_testc_##name(a.p, b.p) + 4 * _mm_testnzc_##name(a.p, b.p))
#define TESTS256(name, p) IS(l, _mm256_testz_##name(a.p, b.p) + 2 * _mm256_testc_##name(a.p, b.p) + 4 * _mm256_testnzc_##name(a.p, b.p))
#define COMPARE(name) IS(f, _mm_cmp##name##_ss(a.f, b.f)) IS(l, _mm_comi##name##_ss(a.f, b.f) + 2 * _mm_ucomi##name##_sd(a.d, b.d))
#define EXPLICIT(kind, control) _mm_cmpestr##kind(a.x, (int8_t)c.bytes[0] % 20, b.x, (int8_t)c.bytes[1] % 20, control)
#define STRINGS(control) IS(x, _mm_cmpistrm(a.x, b.x, control)) IS(l, _mm_cmpistri(a.x, b.x, control) << 8 | EXPLICIT(i, control))

static void integers(void) {
  BOTH(packs_epi16) BOTH(packs_epi32) BOTH(packus_epi16) BOTH(packus_epi32) BOTH(avg_epu8) BOTH(avg_epu16)
  BOTH(hadd_epi16) BOTH(hadd_epi32) BOTH(hadds_epi16) BOTH(hsub_epi16) BOTH(hsub_epi32) BOTH(hsubs_epi16)
  BOTH(sign_epi8) BOTH(sign_epi16) BOTH(sign_epi32) BOTH(sad_epu8) BOTH(shuffle_epi8)
  BOTH(mulhi_epi16) BOTH(mulhi_epu16) BOTH(mulhrs_epi16) BOTH(madd_epi16) BOTH(maddubs_epi16)
  BOTH(adds_epi8) BOTH(subs_epu16) BOTH(min_epu8) BOTH(mul_epi32) BOTH(cmpgt_epi8) BOTH(unpackhi_epi8)
  SHIFT(sll, 16) SHIFT(sll, 32) SHIFT(sll, 64) SHIFT(srl, 16) SHIFT(srl, 32) SHIFT(srl, 64) SHIFT(sra, 16) SHIFT(sra, 32)
  SHIFT_EACH(sllv, 32) SHIFT_EACH(sllv, 64) SHIFT_EACH(srlv, 32) SHIFT_EACH(srlv, 64) SHIFT_EACH(srav, 32)
  IS(l, _mm_movemask_epi8(a.x)) IS(l, _mm256_movemask_epi8(a.y)) IS(x, _mm_minpos_epu16(a.x)) IS(y, _mm256_abs_epi16(a.y))
  IS(x, _mm_blendv_epi8(a.x, b.x, c.x)) IS(y, _mm256_blendv_epi8(a.y, b.y, c.y)) IS(y, _mm256_alignr_epi8(a.y, b.y, 5))
  IS(x, _mm_mpsadbw_epu8(a.x, b.x, 6)) IS(y, _mm256_mpsadbw_epu8(a.y, b.y, 0x2b)) IS(y, _mm256_permutevar8x32_epi32(a.y, b.y))
  TESTS(si128, x) TESTS(ps, f) TESTS(pd, d) TESTS256(si256, y) TESTS256(ps, fy) TESTS256(pd, dy)
}

static void floats(void) {
  FLOATS(min) FLOATS(max) FLOATS(hadd) FLOATS(hsub) FLOATS(addsub)
  PS(_mm_min_ss(a.f, b.f)) PD(_mm_max_sd(a.d, b.d)) PS(_mm_fmaddsub_ps(a.f, b.f, c.f)) PD256(_mm256_fmsubadd_pd(a.dy, b.dy, c.dy))
  COMPARE(eq) COMPARE(lt) COMPARE(le) COMPARE(gt) COMPARE(ge) COMPARE(neq)
  IS(d, _mm_cmp_sd(a.d, b.d, _CMP_NEQ_OQ)) IS(f, _mm_cmp_ss(a.f, b.f, _CMP_NGE_UQ)) IS(f, _mm_cmp_ss(a.f, b.f, _CMP_TRUE_US))
  PS(_mm_round_ps(a.f, 8)) PD256(_mm256_floor_pd(a.dy)) PS(_mm_ceil_ss(a.f, b.f)) PD(_mm_round_sd(a.d, b.d, 11)) PS256(_mm256_round_ps(a.fy, 7))
  IS(l, _mm_cvtss_si32(a.f)) IS(q, _mm_cvttss_si64(a.f)) IS(q, _mm_cvtsd_si64(a.d)) IS(l, _mm_cvttsd_si32(a.d))
  IS(x, _mm_cvtps_epi32(a.f)) IS(x, _mm_cvttps_epi32(a.f)) IS(x, _mm_cvtpd_epi32(a.d)) IS(x, _mm_cvttpd_epi32(a.d))
  IS(y, _mm256_cvtps_epi32(a.fy)) IS(y, _mm256_cvttps_epi32(a.fy)) IS(x, _mm256_cvtpd_epi32(a.dy)) IS(x, _mm256_cvttpd_epi32(a.dy))
  PS(_mm_cvtpd_ps(a.d)) PS(_mm256_cvtpd_ps(a.dy)) PS(_mm_cvtsd_ss(a.f, b.d))
  PS(_mm_dp_ps(a.f, b.f, 0xf5)) PD(_mm_dp_pd(a.d, b.d, 0x32)) PS256(_mm256_dp_ps(a.fy, b.fy, 0x7a)) IS(f, _mm_insert_ps(a.f, b.f, 0x98))
  IS(f, _mm_blendv_ps(a.f, b.f, c.f)) IS(d, _mm_blendv_pd(a.d, b.d, c.d)) IS(fy, _mm256_blendv_ps(a.fy, b.fy, c.fy))
  IS(l, _mm_movemask_ps(a.f) << 8 | _mm256_movemask_pd(a.dy)) IS(fy, _mm256_permutevar8x32_ps(a.fy, b.y))
  IS(f, _mm_permutevar_ps(a.f, b.x)) IS(dy, _mm256_permutevar_pd(a.dy, b.y))
  _mm256_zeroupper();
}

static void memory(void) {
  const __m128i small = _mm_set1_epi32(3);
  IS(x, _mm_lddqu_si128((__m128i *)(a.bytes + 1))) IS(y, _mm256_maskload_epi32((int *)&a, b.y)) IS(d, _mm_maskload_pd((double *)&a, b.x))
  IS(y, _mm256_i32gather_epi64((long long *)&a, b.x & small, 8)) IS(x, _mm_mask_i32gather_epi32(c.x, (int *)&a, b.x & small, a.x, 4))
  IS(x, _mm_i64gather_epi32((int *)&a, b.x & _mm_set1_epi64x(7), 2))
  IS(y, ({ operand to = c; _mm256_maskstore_ps((float *)&to, b.y, a.fy); to.y; }))
  IS(y, ({ operand to = c; _mm_maskmoveu_si128(a.x, b.x, (char *)to.bytes + 3); to.y; }))
  IS(l, _mm_getcsr() & ~0x3fu)
}

static void bits_and_strings(void) {
  IS(l, _mm_crc32_u8(a.l, b.l)) IS(l, _mm_crc32_u16(a.l, b.l)) IS(l, _mm_crc32_u32(a.l, b.l)) IS(q, _mm_crc32_u64(a.q, b.q))
  IS(x, _mm_clmulepi64_si128(a.x, b.x, 0x01)) IS(x, _mm_clmulepi64_si128(a.x, b.x, 0x10))
  IS(l, _pdep_u32(a.l, b.l)) IS(q, _pdep_u64(a.q, b.q)) IS(l, _pext_u32(a.l, b.l)) IS(q, _pext_u64(a.q, b.q))
  IS(l, _bzhi_u32(a.l, b.l & 0x13f)) IS(q, _bzhi_u64(a.q, b.l)) IS(l, __bextr_u32(a.l, b.l & 0x3f3f)) IS(q, __bextr_u64(a.q, b.q & 0x17f3f))
  IS(q, _tzcnt_u64(a.q) + _lzcnt_u32(b.l) + _blsr_u64(c.q))
  IS(q, ({ unsigned long long sum; _addcarry_u64(c.l, a.q, b.q, &sum) + sum; }))
  IS(l, ({ unsigned difference; _subborrow_u32(c.l & 1, a.l, b.l, &difference) + difference; }))
  STRINGS(0x00) STRINGS(0x44) STRINGS(0x06) STRINGS(0x18) STRINGS(0x0c) STRINGS(0x30) STRINGS(0x4d) STRINGS(0x77)
  IS(x, EXPLICIT(m, 0x4c))
  IS(l, EXPLICIT(a, 0) | EXPLICIT(c, 8) << 1 | EXPLICIT(o, 4) << 2 | EXPLICIT(s, 1) << 3 | EXPLICIT(z, 0) << 4)
  IS(l, _mm_cmpistra(a.x, b.x, 0x18) | _mm_cmpistrs(a.x, b.x, 0) << 1 | _mm_cmpistrz(a.x, b.x, 1) << 2)
}

// Runs assembly on p and r, which start as a and b.
#define ASM(type, ...) IS(x, ({ type p = a.q, r = b.q; __asm__ volatile(__VA_ARGS__); _mm_set_epi64x(p, r); }))

static void assembly(void) {
  ASM(uint32_t, "bswap %0" : "+r"(p)) ASM(uint64_t, "bswapq %0" : "=r"(p) : "0"(r))
  ASM(uint32_t, "rorw $8, %w0; rorl $16, %0" : "+r"(p)) ASM(uint64_t, "rolq %%cl, %0" : "+r"(p) : "c"(r))
  ASM(uint32_t, "roll %1, %0" : "+r"(p) : "I"(7)) ASM(uint8_t, "rol %0\n\tshlb %b1, %0" : "+r"(p) : "c"(r))
  ASM(uint64_t, "shr $3, %0; sar %%cl, %1" : "+r"(p), "+r"(r) : "c"(c.l)) ASM(uint64_t, "shld %%cl, %1, %0; shrd $9, %0, %1" : "+r"(p), "+r"(r) : "c"(c.l))
  ASM(uint32_t, "bsrl %1, %0" : "=r"(p) : "rm"(r | 1)) ASM(uint64_t, "bsf %1, %0; cmovz %1, %0" : "=&r"(p) : "r"(r))
  ASM(uint64_t, "popcnt %0, %0; lzcnt %k1, %k1" : "+r"(p), "+r"(r)) ASM(uint32_t, "tzcnt %1, %0" : "=r"(p) : "m"(r))
  ASM(uint64_t, "mulq %3" : "=a"(p), "=d"(r) : "%0"(p), "rm"(r)) ASM(uint32_t, "imull %1" : "+a"(p), "+d"(r))
  ASM(uint64_t, "divq %4" : "=a"(p), "=d"(r) : "0"(p), "1"(r >> 1), "r"(c.q | 1ull << 63))
  ASM(uint64_t, "add %2, %0; adc $0, %1; sbb %2, %0" : "+&r"(p), "+&r"(r) : "r"(c.q))
  ASM(uint32_t, "cmp %1, %0; cmova %2, %0; setbe %b1" : "+&r"(p), "+&q"(r) : "r"(c.l)) ASM(uint8_t, "test %2, %0" : "+q"(p), "=@ccnz"(r) : "q"(c.bytes[0]))
  ASM(uint64_t, "xor %%eax, %%eax; inc %%rax; or %%rax, %0; not %1; xchg %0, %1 # swap" : "+r"(p), "+r"(r) : : "rax")
  ASM(uint32_t, "lock; xaddl %1, %0" : "+m"(p), "+r"(r)) ASM(uint32_t, "lock cmpxchgl %2, %0" : "+m"(p), "+a"(r) : "r"(c.l))
  ASM(uint64_t, "crc32b %b1, %k0; crc32 %0, %1" : "+r"(p), "+r"(r)) ASM(uint64_t, "mov 8(%1), %0; and $-16, %0" : "=r"(p) : "r"(&c), "m"(c))
  IS(y, ({ operand to = c; long n, end; __asm__ volatile("cld; rep; stosq" : "=c"(n), "=D"(end) : "a"(0), "0"(3), "1"(&to) : "memory"); to.y; }))
  IS(l, __rdtsc() < __rdtsc())
  // What the engine claims to have, this processor has too.
  unsigned eax, ebx, ecx, edx;
  IS(l, __get_cpuid(1, &eax, &ebx, &ecx, &edx) ? ecx & (bit_SSE4_2 | bit_AVX | bit_OSXSAVE | bit_PCLMUL | bit_FMA | bit_POPCNT) : 0)
  IS(l, __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) ? ebx & (bit_AVX2 | bit_BMI | bit_BMI2) : 0)
  IS(l, ({ __asm__(".byte 0x0f, 0x01, 0xd0" : "=a"(eax), "=d"(edx) : "c"(0)); eax & _xgetbv(0) & 7; }))
  __builtin_cpu_init();
  IS(l, __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("sse4.2"))
}

int main(void) {
#ifdef NATIVE
  long read(int, void *, size_t), write(int, const void *, size_t);
  while (read(0, in, sizeof in) == sizeof in) {
#else
  klee_make_symbolic(in, sizeof in, "operands");
  klee_make_symbolic(results, sizeof results, "results");
  {
#endif
    count = 0;
    integers(), floats(), memory(), bits_and_strings(), assembly();
#ifdef NATIVE
    if (count > MOST_RESULTS || write(1, results, sizeof results) != sizeof results) return 1;
#endif
  }
  return 0;
}
