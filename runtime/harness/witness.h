// The witness of a replay: the objects in the .ktest file named by KTEST_FILE.
#ifndef HUNT_WITNESS_H
#define HUNT_WITNESS_H

#define HUNT_NO_ENGINE

// On a function of libc's that a replay takes over but a program may define.
// Those that ASan intercepts cannot be weak, since ASan's own are.
#define HUNT_REPLACEABLE __attribute__((weak))

// On a function that runs before any of the program's.
#define HUNT_AT_START __attribute__((constructor(101)))

#include "../libc/model.h"

// Our descriptors start here, so that the program's are the ones it would get.
enum { HUNT_FIRST_DESCRIPTOR = 512 };

int hunt_has_witness(void);

// The first object of that name, or NULL.
const uint8_t *hunt_witness_find(const char *name, uint32_t *size);

// The value of an object of up to 4 bytes, or `otherwise` if the witness has none.
uint32_t hunt_witness_number(const char *name, uint32_t otherwise);

typedef struct {
  const char *name; // after the prefix
  const uint8_t *bytes;
  uint32_t size;
} hunt_object;

// Finds the next object whose name has the prefix. `index` starts at 0.
int hunt_witness_next(uint32_t *index, const char *prefix, hunt_object *result);

#endif
