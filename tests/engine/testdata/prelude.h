// What generated programs build on. Their arithmetic is defined for all values, and each
// defect is spelt twice: as the engine must find it, and as a native run reports it.
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void klee_make_symbolic(void *addr, size_t size, const char *name);
void klee_assume(uintptr_t condition);

#ifdef NATIVE
void fail(const char *suffix, int line);
#define ABORT() fail("abort", __LINE__)
#define DIVISOR(x) ((x) ? (x) : (fail("div", __LINE__), 1))
#define INDEX(i, count) ((i) < (count) ? (i) : (fail("ptr", __LINE__), 0))
#else
void abort(void);
#define ABORT() abort()
#define DIVISOR(x) (x)
#define INDEX(i, count) (i)
#endif

typedef uint64_t u64;
typedef unsigned __int128 u128;
typedef uint32_t lanes __attribute__((vector_size(16)));

typedef struct {
  uint8_t tag;
  unsigned low : 5;
  int high : 9;
  u64 words[3];
} Record;

static const uint8_t table[16] = {3, 0, 250, 17, 9, 9, 128, 1, 77, 64, 2, 255, 0, 31, 100, 5};

static inline u64 udiv(u64 a, u64 b) { return b ? a / b : a; }
static inline u64 urem(u64 a, u64 b) { return b ? a % b : a; }
static inline u64 sdiv(int32_t a, int32_t b) { return b && b != -1 ? a / b : a; }
static inline u64 srem(int32_t a, int32_t b) { return b && b != -1 ? a % b : a; }
static inline u64 smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static inline u64 rotate(uint32_t a, u64 n) { return a << (n & 31) | a >> (-n & 31); }
static inline u64 high_product(u64 a, u64 b) { return (u128)a * b >> 64; }
static inline u64 scaled(int16_t a, uint8_t b) { return (int64_t)((float)a * 0.37f + b / 3.0); }

static inline u64 checked(int32_t a, int32_t b) {
  int32_t sum, product;
  return __builtin_add_overflow(a, b, &sum) ? 1 : __builtin_mul_overflow(a, b, &product) ? 2 : sum ^ product;
}

static inline u64 across(u64 a, u64 b) {
  lanes v = (lanes){a, b, a >> 3, 7} * (lanes){3, 5, b, a} + 1;
  return v[0] ^ v[1] ^ v[2] ^ v[3];
}

static inline Record updated(Record r, u64 value) {
  r.tag += value;
  r.low = value >> 2;
  r.high = (int8_t)value;
  r.words[r.tag % 3] ^= value;
  return r;
}
