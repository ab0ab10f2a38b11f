// A hash of the whole input picks a slot before each test of it.
#include <stddef.h>
#include <stdint.h>

void klee_make_symbolic(void *, size_t, const char *);
void klee_report_error(const char *, int, const char *, const char *);

static uint64_t mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  return (x ^ x >> 27) * 0x94d049bb133111eb;
}

int main(void) {
  uint8_t data[12];
  klee_make_symbolic(data, sizeof data, "data");
  uint64_t salt = 1;
  for (int i = 0; i < 12; i++) salt = mix(salt + data[i]);
  static uint8_t taken[256];
#define ENTER(i, letter)                                         \
  for (uint8_t at = mix(salt + i) >> 56; taken[at]++; at++) continue; \
  if (data[i] != letter) return i;
  ENTER(0, 's')
  ENTER(1, 'a')
  ENTER(2, 'l')
  ENTER(3, 't')
  ENTER(4, 'e')
  ENTER(5, 'd')
  ENTER(6, ' ')
  ENTER(7, 'h')
  ENTER(8, 'a')
  ENTER(9, 's')
  ENTER(10, 'h')
  klee_report_error("", 0, "behind the table", "found.err");
}
