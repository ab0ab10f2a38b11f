// UBSan checks abs, labs and llabs where they are called, but not imaxabs.
#include <inttypes.h>

#include "guards.h"

GUARD intmax_t imaxabs(intmax_t n) { return n < 0 ? -n : n; }
