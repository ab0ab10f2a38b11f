// The test builtins. A native run prints TAP; in a hunt a failure is a finding.
#include <stdlib.h>

#include "internal.h"

static struct {
  uint64_t run, failed, skipped;
  int failed_outside_a_case;
} totals;

static struct {
  int running, failed;
  osp_value skip_reason;
} current;

// `summary` is the finding's message where `details` may be symbolic.
static void fail(const char *summary, osp_value details) {
#if defined(OSP_SYMBOLIC)
  (void)details;
  hunt_fail("expect", summary);
#elif defined(OSP_REPLAY)
  (void)summary;
  hunt_fail("expect", osp_terminated(details));
#else
  (void)summary;
  osp_print(osp_string_concat(LITERAL("# "), details));
  *(current.running ? &current.failed : &totals.failed_outside_a_case) = 1;
#endif
}

// OSPREY_TEST_FILTER names the one case that a native run is to run.
static int is_selected(osp_value name) {
#ifdef OSP_HUNTING
  (void)name;
  return 1;
#else
  const char *filter = getenv("OSPREY_TEST_FILTER");
  return filter == NULL || *filter == '\0' || strcmp(filter, osp_terminated(name)) == 0;
#endif
}

osp_value osp_test_begin(osp_value name) {
  if (current.running) {
    fail("test() inside a test body",
         JOIN(LITERAL("nested test '"), name,
              LITERAL("' skipped: test() inside a test body is not supported")));
    return 0;
  }
  current.running = is_selected(name);
  current.failed = 0;
  current.skip_reason = 0;
  return (osp_value)current.running;
}

osp_value osp_test_end(osp_value name) {
  totals.run++;
  current.running = 0;
  totals.failed += current.failed != 0;
  totals.skipped += !current.failed && current.skip_reason != 0;
#ifdef OSP_SYMBOLIC
  (void)name;
  return 0;
#else
  osp_value line = JOIN(current.failed ? LITERAL("not ok ") : LITERAL("ok "),
                        osp_int_to_string(totals.run), LITERAL(" - "), name);
  if (!current.failed && current.skip_reason != 0) {
    osp_value gap = osp_string_is_empty(current.skip_reason) ? LITERAL("") : LITERAL(" ");
    line = JOIN(line, LITERAL(" # SKIP"), gap, current.skip_reason);
  }
  return osp_print(line);
#endif
}

osp_value osp_test_assert(osp_value label, osp_value holds, osp_value expected, osp_value actual) {
  if (holds) {
    return 0;
  }
  osp_value what =
      label == 0 ? LITERAL("expect failed") : JOIN(LITERAL("check '"), label, LITERAL("' failed"));
  const char *summary = "check failed";
  if (label == 0 || kind_of(label) == OSP_FLAT) {
    osp_span span = osp_view(what);
    summary = osp_is_constant(&span) ? osp_terminated(what) : summary;
  }
  fail(summary, JOIN(what, LITERAL(": expected "), expected, LITERAL(", got "), actual));
  return 0;
}

osp_value osp_test_fail(osp_value reason) {
  fail("the test's verdict is Fail",
       osp_string_concat(LITERAL("fail: "), reason != 0 ? reason : LITERAL("")));
  return 0;
}

osp_value osp_test_skip(osp_value reason) {
  current.skip_reason = reason != 0 ? reason : LITERAL("");
  return 0;
}

osp_value osp_test_finalize(void) {
  uint64_t passed = totals.run - totals.failed - totals.skipped;
  osp_print(JOIN(LITERAL("1.."), osp_int_to_string(totals.run)));
  osp_print(JOIN(LITERAL("# tests="), osp_int_to_string(totals.run), LITERAL(" passed="),
                 osp_int_to_string(passed), LITERAL(" failed="), osp_int_to_string(totals.failed),
                 LITERAL(" skipped="), osp_int_to_string(totals.skipped)));
  return totals.failed > 0 || totals.failed_outside_a_case;
}
