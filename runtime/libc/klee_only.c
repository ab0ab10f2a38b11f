// What only the built-in engine can do. It runs its own in place of these.
#include "model.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

void hunt_postpone(void) {}
void hunt_name_block(void *block, const char *name) {}

void hunt_narrow_block(void *block, size_t size) {
  ASSUMED("engine", "KLEE does not see a read past the end of an argument or a variable");
}

void hunt_set_writable(void *block, int is_writable) {
  ASSUMED("engine", "KLEE does not see a write to a read-only mapping");
}

void hunt_set_accessible(void *start, size_t size, int is_accessible) {
  ASSUMED("engine", "KLEE does not see an access to an unmapped or forbidden page");
}
