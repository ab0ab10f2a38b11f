// => exhausted
// --no-init => abort
// --init prepare => exhausted
// --init=idle => abort
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int ready;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  ready = *argc == 1 && (*argv)[1] == NULL;
  return 0;
}

void prepare(void) { ready = 1; }
void idle(void) {}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!ready) abort(); // here
  return 0;
}
