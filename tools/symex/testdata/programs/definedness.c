// sanitized
#include <sanitizer/msan_interface.h>

#include "../harness.h"

#define UNCHECKED __attribute__((no_sanitize("memory")))
struct padded { char tag; int number; };
static volatile int sink;

static void test(int x) { if (x == 3) sink = 1; }
static void ignore(int x) {}
static int carry(struct padded value) { return value.number; }
static int fetch(const int *from) { return *from; }  // want: uninit = 0100
UNCHECKED static int fetch_any(const int *from) { return *from == 3 ? 1 : *from; }
UNCHECKED static int fresh(void) {
  int unset[2];
  return fetch(unset);
}

int main(void) {
  SYMBOLIC(uint8_t, which);
  SYMBOLIC(uint8_t, n);
  int never;
  uint32_t word;
  uint8_t *bytes = (uint8_t *)&word;
  switch (which) {
    case 0:
      if (n == 0) test(never);  // want: uninit = 0000
      if (n != 9) return 0;
      ignore(never);  // want: uninit = 0009
      FOUND(1);       // want: found = 0009
    case 1: return n ? 0 : fetch(&never);
    case 2: {
      struct padded value;
      value.number = n;
      if (carry(value) + fetch_any(&never) + fresh() == 7) sink = 1;
      return 0;
    }
    case 3: {  // only the bytes that were set pass the mask
      unsigned count = 1 + (n & 3);
      for (unsigned i = 0; i < count; i++) bytes[i] = n;
      if ((word & ~(0xffffffffull << 8 * count)) == 7) sink = 1;
      if (word << (32 - 8 * count) == 7) sink = 1;
      if ((word | (uint32_t)(0xffffffffull << 8 * count)) == 7) sink = 1;
      if ((word & ~(0xffffffffull << 9 * count)) == n) sink = 1;  // want: uninit
      return 0;
    }
    case 4:  // a set of bits
      word |= 1u << (n & 31);
      CHECK(word >> (n & 31) & 1);
      return 0;
    case 5:  // a defined byte that differs settles a comparison
      bytes[0] = n;
      if (word == 0x2a) sink = 1;  // want: uninit = 052a
      if ((uint16_t)(word * 256) == 0x700) sink = 1;
      return 0;
    case 6:
      word = 0x01020300 | n;
      __msan_poison(&word, sizeof word);
      CHECK(__msan_test_shadow(&word, 4) == 0);
      __msan_unpoison(bytes, 3);
      CHECK(__msan_test_shadow(&word, 4) == 3 && bytes[0] == n && bytes[2] == 2);
      if (n < 5) __msan_check_mem_is_initialized(bytes, n);  // want: uninit = 0604
      return 0;
    case 7: {
      char *block = malloc(300);
      memset(block, 1, n);
      __msan_check_mem_is_initialized(block, n);
      __msan_unpoison(block, 300);
      CHECK(block[299] == 0 && block[7] == (n > 7));
      return 0;
    }
  }
  return 0;
}
