// Its checks come after more paths than a test's budget covers, and after a hash of SIZE bytes.
#include <stdint.h>
#include <string.h>

void klee_make_symbolic(void *, size_t, const char *);
void klee_report_error(const char *, int, const char *, const char *);

static volatile unsigned sink;

int main(void) {
  uint8_t data[SIZE];
  klee_make_symbolic(data, sizeof data, "data");
  uint32_t hash = 0;
  for (int i = 0; i < SIZE - 200; i++)
    if (data[i] == 1) sink = hash = hash * 31 + i;
  if (hash != HASH) return 0;
  for (int i = SIZE - 200; i < SIZE - 100; i++) sink = data[i] < 9 ? sink + 1 : 0;
  uint32_t word;
  memcpy(&word, data + SIZE - 100, sizeof word);
  if (word == 0x4b434f4c) klee_report_error("", 0, "behind the seed", "found.err");
  return "keyword"[sink & 7];
}
