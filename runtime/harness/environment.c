// The objects, entropy and clock of a replay: the model's own code, so that both
// ask for the same objects.
#include "witness.h"

#define IS_FREE_READING(name) (hunt_witness_find(name, &(uint32_t){0}) != NULL)
#define IS_FREE_DRAW(name, seed) IS_FREE_READING(name)

#include "../libc/shared/clock.h"
#include "../libc/shared/entropy.h"
#include "../libc/shared/objects.h"
#include "../libc/shared/temporary.h"
#include "../libc/shared/vectors.h"
