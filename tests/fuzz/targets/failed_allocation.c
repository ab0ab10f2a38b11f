// The second of two allocations is not checked.
// hunt: --alloc may-fail
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct record {
  char *text;
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct record *record = malloc(sizeof *record);
  if (!record) return 0;
  record->text = malloc(size + 1);
  record->text[size] = 0; // defect
  memcpy(record->text, data, size);
  free(record->text);
  free(record);
  return 0;
}
