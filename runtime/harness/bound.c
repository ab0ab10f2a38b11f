// The bound on streams is the witness's own, so one binary replays any witness.

// Everywhere else it is a constant.
#define hunt_input_bytes hunt_constant_bound
#include "witness.h"
#undef hunt_input_bytes

uint64_t hunt_input_bytes;

HUNT_AT_START static void measure_streams(void) {
  hunt_object object;
  for (uint32_t i = 0, size; hunt_witness_next(&i, "", &object);) {
    if (object.size > hunt_input_bytes &&
        hunt_witness_find(hunt_joined(object.name, ".len"), &size) != NULL) {
      hunt_input_bytes = object.size;
    }
  }
}
