// flags: --input-bytes=9
// found: by the engine
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  union { double x; float f; uint32_t n; } in;
  if (size != 9) return 0;
  memcpy(&in, data + 1, 8);
  if (data[0] == 0 && exp(in.x) > 1000 && exp(in.x) < 1000.001) abort(); // expect: abort
  if (data[0] == 1 && in.n > 0 && (int)(log(in.n) * 1000) == 17777) abort(); // expect: abort
  if (data[0] == 2 && in.x > 100 && in.x < 200 && fabs(sin(in.x) - 0.25) < 1e-6) abort(); // expect: abort
  if (data[0] == 3 && fabsf(powf(in.f, 2.5f) - 77.f) < 0.01f) abort(); // expect: abort
  if (data[0] == 4 && fabs(pow(1.07, in.x) + log10(in.x) - 12) < 1e-4) abort(); // expect: abort
  return 0;
}
