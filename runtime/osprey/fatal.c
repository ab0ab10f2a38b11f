// The ways in which a path ends early.
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

static void report(const char *message, const char *rest) {
#ifdef OSP_SYMBOLIC
  fputs(message, stderr);
  fputs(rest, stderr);
#else
  fflush(stdout);
  fprintf(stderr, "%s%s\n", message, rest);
#endif
}

#ifdef OSP_HUNTING

void osp_fatal(const char *message) {
  report(message, "");
  abort();
}

void osp_unsupported(const char *name) { hunt_unmodelled(name); }

osp_value osp_assume(osp_value condition) {
  if (!condition) {
    klee_silent_exit(0);
  }
  return 0;
}

osp_value osp_concrete(osp_value value, uint64_t count) {
  return symbolic(value) ? hunt_concrete(value, count) : value;
}

#else

void osp_fatal(const char *message) {
  report(message, "");
  exit(1);
}

void hunt_fail(const char *finding_class, const char *message) {
  (void)finding_class;
  osp_fatal(message);
}

void osp_unsupported(const char *name) {
  report(name, " is not supported in a native run");
  exit(1);
}

osp_value osp_assume(osp_value condition) {
  if (!condition) {
    osp_fatal("assume: the precondition does not hold");
  }
  return 0;
}

osp_value osp_concrete(osp_value value, uint64_t count) {
  (void)count;
  return value;
}

#endif
