// One error path returns without freeing.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 6 || memcmp(data, "RIFF", 4) != 0) return 0;
  uint8_t *chunk = malloc(size); // defect
  memcpy(chunk, data, size);
  if (chunk[4] == 0xff && chunk[5] > 0x7f) return 0;
  free(chunk);
  return 0;
}
