// Runaway recursion. Lowered code counts in osp_depth and holds the limit.
#include "control.h"

#ifdef OSP_SYMBOLIC
#include "../libc/include/klee/klee.h"
#else
#include <sys/resource.h>
#endif

osp_value osp_depth;

void osp_stack_overflow(void) { hunt_fail("stack", "stack overflow: the recursion is too deep"); }

// Makes room for a recursion as deep as the limit allows.
void osp_reserve_stack(void) {
#ifndef OSP_SYMBOLIC
  const rlim_t wanted = (rlim_t)1 << 30;
  struct rlimit limit;
  if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < wanted) {
    limit.rlim_cur = limit.rlim_max < wanted ? limit.rlim_max : wanted;
    setrlimit(RLIMIT_STACK, &limit);
  }
#endif
}

// Returns its argument. Under an engine it also splits off a few paths on which
// the argument is a constant, and these reach the limit without a solver. The
// remaining values stay on the symbolic path, so no input is lost.
osp_value osp_probe(osp_value argument, osp_value depth) {
#ifdef OSP_SYMBOLIC
  if (!klee_is_symbolic(argument)) {
    return argument;
  }
  // What a countdown that began at -1 has reached, and one too long to finish.
  const osp_value candidates[] = {~depth - 1, 1000000 - depth - 1};
  for (unsigned i = 0; i < sizeof(candidates) / sizeof(candidates[0]); i++) {
    if (argument == candidates[i]) {
      return candidates[i];
    }
  }
  osp_value example = (osp_value)klee_get_value_i64((int64_t)argument);
  if (argument == example) {
    return example;
  }
#endif
  (void)depth;
  return argument;
}
