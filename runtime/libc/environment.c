// The objects, entropy, clocks and derived calls of a hunt. harness/environment.c builds the
// same definitions for a replay.

// Marks a function that a replay lets the program define for itself.
#define HUNT_REPLACEABLE

// Whether the number `name` is drawn freely rather than from the generator.
#define IS_FREE_DRAW(name, seed) symbolic(seed)

// Whether the clock's reading `name` is an object rather than the last one again.
#define IS_FREE_READING(name) 1

#include "shared/clock.h"
#include "shared/entropy.h"
#include "shared/objects.h"
#include "shared/temporary.h"
#include "shared/vectors.h"
