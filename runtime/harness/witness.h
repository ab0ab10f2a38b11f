// The witness of a replay: the objects in the .ktest file named by KTEST_FILE.
#ifndef HUNT_WITNESS_H
#define HUNT_WITNESS_H

#define HUNT_NO_ENGINE

// On a function of libc's that a replay takes over but a program may define.
// Those that ASan intercepts cannot be weak, since ASan's own are.
#define HUNT_REPLACEABLE __attribute__((weak))

#include "../libc/model.h"

// The first object of that name, or NULL.
const uint8_t *hunt_witness_find(const char *name, uint32_t *size);

// A 4-byte object's value, or `otherwise` if the witness has none.
uint32_t hunt_witness_number(const char *name, uint32_t otherwise);

#endif
