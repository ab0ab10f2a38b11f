#include "input.h"
#define malloc(size) (klee_range(0, 2, "fails") ? NULL : malloc(size))
#include TARGET

int main(void) { call_target(); }
