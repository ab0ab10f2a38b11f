// --stateful 2 => exhausted
// --input-bytes 0 --stateful unbounded --max-steps 200000 => incomplete
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return 0; }
