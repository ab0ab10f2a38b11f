#include <stdint.h>
#include <stdlib.h>

static volatile int seen;

static void known(void) { abort(); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 2) return 0;
  if (data[0] == 'k') known();
  if (data[0] == 'a') seen = 1;
#ifdef FEATURE
  if (data[0] == 'f' && data[1] == '!') abort();
#endif
  if (seen == 2) {
    seen = 3;
  }
  return 0;
}
