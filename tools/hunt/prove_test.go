package main

import (
	"slices"
	"strings"
	"testing"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/report"
)

var proveFlags = []string{"--prove", "--json", "--max-steps=60000", "--workers=1"}

func (u *user) prove(status int, args ...string) *report.Report {
	u.Helper()
	return u.hunt(status, slices.Concat(args, proveFlags)...).report()
}

const copyingTarget = `#include <stdint.h>
#include <stdlib.h>
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  ROOM room = size + 1;
  char *copy = malloc(room);
  for (size_t i = 0; i < size; i++) copy[i] = data[i] == '%' ? 0 : data[i] < 9 ? abs(data[i]) : 1;
  copy[size] = 0;
  free(copy);
  return 0;
}
`

func TestProofOfAFuzzTarget(t *testing.T) {
	u := newUser(t, "copy.c", copyingTarget)

	proved := u.prove(exitClean, "copy.c", "-DROOM=size_t", "--alloc=assume", "--no-fuzz", "--no-replay")
	if !proved.Proved || proved.Verdict != report.VerdictExhausted || len(proved.Incomplete) > 0 || proved.Proofs[0].Loops[0].Line != 6 {
		t.Errorf("got %s %+v %+v", proved.Verdict, proved.Proofs, proved.Incomplete)
	}

	// The longest input asks for the limit itself. The hunt's own result stands.
	open := u.prove(exitClean, "copy.c", "-DROOM=size_t", "--no-fuzz", "--no-replay", "--input-bytes=2")
	if check := open.Proofs[0].Open; open.Proved || open.Verdict != report.VerdictExhausted || check == nil || check.At.Line != 5 {
		t.Errorf("got %s %+v", open.Verdict, check)
	}
	if failures := (report.Expectation{Proved: true}).Check(open); len(failures) != 1 || !strings.Contains(failures[0], "copy.c:5") {
		t.Errorf("a test that expects a proof says %q", failures)
	}

	long := u.prove(exitFault, "copy.c", "-DROOM=uint16_t", "--no-fuzz")
	if long.Proved || long.Reproduced() == 0 || len(long.Findings[0].Inputs[0].Hex) != 2*65535 {
		t.Errorf("the input of 65,535 bytes was not found: %s", long.Verdict)
	}

	u.hunt(exitUsage, "copy.c", "--invariant=f: i < 3").says("needs --prove")
	u.hunt(exitUsage, "copy.c", "--prove", "--invariant=i < 3").says("FUNCTION: FORMULA")
}

const (
	cbmcHarness = `_Bool nondet_bool();
int main() {
  int n = nondet_int(), total = 0;
  __CPROVER_assume(n >= 0 && n <= 1000000);
  for (int i = 0; i < n; i++) total += nondet_bool() ? 2 : 1;
  __CPROVER_assert(total <= 2 * n && total != UNLUCKY, "at most two each");
}
`
	svCompTask = `extern void abort(void);
void reach_error() {}
extern unsigned __VERIFIER_nondet_uint(void);
int main() {
  unsigned n = __VERIFIER_nondet_uint(), x = n, y = 0;
  if (n == 1) abort();
  while (x > 0) { x--; y++; }
  if (y != n || y == UNLUCKY) reach_error();
}
`
)

func TestHarnessesOfOtherVerifiers(t *testing.T) {
	u := newUser(t, "cbmc.c", cbmcHarness, "task.c", svCompTask)
	for file, safe := range map[string]string{"cbmc.c": "-1", "task.c": "1"} {
		if result := u.prove(exitClean, file, "-DUNLUCKY="+safe, "--no-replay"); !result.Proved {
			t.Errorf("%s: got %s, open %+v", file, result.Verdict, result.Proofs[0].Open)
		}
	}
	u.hunt(exitFault, "cbmc.c", "-DUNLUCKY=3", "--json", "--max-steps=60000").only("abort:cbmc.c:6")
	u.hunt(exitFault, "task.c", "-DUNLUCKY=3", "--json", "--max-steps=60000").only("abort:task.c:8")
}

const (
	cFunctions = `#include <string.h>
struct node { struct node *next; };
size_t words(const char *s) { size_t n = 0; while (*s) { while (*s == ' ') s++; if (*s) n++; while (*s && *s != ' ') s++; } return n; }
unsigned sum(const int *values, int count) { unsigned total = 0; for (int i = 0; i < count; i++) total += values[i]; return total; }
int narrow(const char *s) { unsigned short n = strlen(s); return s[n] ? s[-1] : 0; }
int deep(const struct node *n) { int depth = 0; for (; n != NULL; n = n->next) depth++; return 1 / (depth - 50); }
`
	ospreyFunctions = `fn sum(n: int, total: int) -> int = if n <= 0 { total } else { sum((n - 1) ?: 0, (total + 2) ?: 0) }
fn twice(n: int) = {
    assume(n >= 0 && n < 1000000000)
    expect(sum(n, 0), (2 * n) ?: 0)
}
fn unbounded(n: int) = {
    assume(n >= 0)
    expectTrue(sum(n, 0) >= n)
}
fn depth(n: int) -> int = if n <= 0 { 0 } else { (depth((n - 1) ?: 0) + 1) ?: 0 }
fn shallow(n: int) = {
    assume(n >= 0 && n < 100)
    expect(depth(n), n)
}
fn short(s: string) = expectTrue(length(s) < 5000)
`
)

func TestProofsOfFunctions(t *testing.T) {
	u := newUser(t, "lib.c", cFunctions, "lib.osp", ospreyFunctions)
	for file, want := range map[string]map[string]outcome.OpenKind{
		"lib.c":   {"words": "", "sum": "", "narrow": outcome.OpenSafety, "deep": outcome.OpenUnsupported},
		"lib.osp": {"sum": "", "twice": "", "unbounded": outcome.OpenSafety, "depth": outcome.OpenDepth, "shallow": "", "short": outcome.OpenUnsupported},
	} {
		result := u.prove(exitClean, file, "--all-fns", "--no-replay", "--max-time=3600", "--input-bytes=4")
		if result.Proved || len(result.Proofs) != len(want) {
			t.Fatalf("%s: got %+v", file, result.Proofs)
		}
		for _, proof := range result.Proofs {
			if proof.Function == "twice" && proof.Open == nil && !slices.Contains(proof.Loops[0].Invariants, "0 <= n") {
				t.Errorf("the invariants are not in source names: %q", proof.Loops[0].Invariants)
			}
			if kind := want[proof.Function]; (proof.Open == nil) != (kind == "") || proof.Open != nil && proof.Open.Kind != kind {
				t.Errorf("%s: open is %+v, want the kind %q", proof.Function, proof.Open, kind)
			}
		}
	}
}
