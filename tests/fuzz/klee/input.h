// What every KLEE harness here shares: one call of the target on 0 to 64 symbolic bytes.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void klee_make_symbolic(void *bytes, size_t size, const char *name);
int klee_range(int begin, int end, const char *name);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void call_target(void) {
  uint8_t bytes[64];
  klee_make_symbolic(bytes, sizeof bytes, "bytes");
  int wanted = klee_range(0, sizeof bytes + 1, "size"), size = 0;
  while (size != wanted) size++;
  uint8_t *data = (malloc)(size);
  memcpy(data, bytes, size);
  LLVMFuzzerTestOneInput(data, size);
  (free)(data);
}
