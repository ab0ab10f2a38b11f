// A reading aborts only between two close constants.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  double reading;
  if (size != sizeof reading) return 0;
  memcpy(&reading, data, sizeof reading);
  if (reading > 273.15 && reading < 273.1500001) abort(); // defect
  return 0;
}
