package prove_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/prove"
)

var (
	targetLine = regexp.MustCompile(`^TARGET\((\w+)\)`)
	openMark   = regexp.MustCompile(`// open: (\w+)$`)
)

// An entry of checks.c is open at the marked line that is its own, or that of the helper before it.
type entry struct {
	name string
	kind outcome.OpenKind
	line int
}

func readEntries(source string) (entries []entry) {
	var next entry
	for i, line := range strings.Split(source, "\n") {
		if mark := openMark.FindStringSubmatch(line); mark != nil {
			next.kind, next.line = outcome.OpenKind(mark[1]), i+1
		}
		if target := targetLine.FindStringSubmatch(line); target != nil {
			next.name = target[1]
			entries, next = append(entries, next), entry{}
		}
	}
	return entries
}

func TestEachCheckOfAHuntIsMade(t *testing.T) {
	tools, source := toolsFor(t), read(t, "testdata/checks.c")
	entries := readEntries(source)
	source += "int main(void) {"
	for _, e := range entries {
		source += fmt.Sprintf("%s(0, 0);", e.name)
	}
	module, err := link(t, tools, source+"}", "main")
	must(t, err)
	for _, e := range entries {
		t.Run(e.name, func(t *testing.T) {
			open := run(t, tools, prove.Options{Module: module, Goal: prove.Goal{Claim: fuzzClaim(e.name)}}).Open
			switch {
			case open == nil && e.kind != "":
				t.Error("it was proved")
			case open != nil && (open.Kind != e.kind || open.At != nil && open.At.Line != e.line):
				t.Errorf("got %+v at %+v, want the kind %q at line %d", open, open.At, e.kind, e.line)
			}
		})
	}
}

// The loop keeps a relation of four variables, which no template has.
const needsHelp = `#include <stddef.h>
#include <stdlib.h>
struct tally { size_t digits, spaces, others; };
static int sum(int n) { return n == 0 ? 0 : sum(n - 1) + 7; }
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  struct tally t = {0, 0, 0};
  size_t i = 0;
  for (; i < size; i++) {
    if (data[i] == '0') t.digits++;
    else if (data[i] == ' ') t.spaces++;
    else t.others++;
  }
  if (t.digits + t.spaces + t.others != size) abort();
  int n = size % 50;
  if (sum(n) != 7 * n) abort();
  return 0;
}`

func TestInvariantsFromTheUserAreChecked(t *testing.T) {
	tools := toolsFor(t)
	module, err := link(t, tools, needsHelp, fuzzEntry)
	must(t, err)
	opts := prove.Options{Module: module, Goal: prove.Goal{Claim: fuzzClaim(fuzzEntry)}, Budget: 1_500_000}
	const relation, contract = "target.c:8: t.digits + t.spaces + t.others == i", "sum: result == 7 * before(n)"

	opts.Invariants = []string{contract, "target.c:8: 0 == 1", "target.c:8: i == 0", "target.c:8: nothing > 0", "target.c:3: i >= 0", "sum: result == 0"}
	proof := run(t, tools, opts)
	if proof.Open == nil || proof.Open.Loop == nil {
		t.Fatalf("false invariants gave %+v", proof)
	}
	var reasons []string
	for _, rejected := range proof.Rejected {
		reasons = append(reasons, rejected.Invariant+" -> "+rejected.Reason)
	}
	for _, want := range []string{"0 == 1 -> .*at first", "i == 0 -> .*after a turn", "nothing > 0 -> no .* nothing", "c:3: .* -> no loop", "result == 0 -> .*on return"} {
		if !slices.ContainsFunc(reasons, regexp.MustCompile(want).MatchString) {
			t.Errorf("no rejection matches %q: %q", want, reasons)
		}
	}

	opts.Invariants, opts.Budget = []string{relation, contract}, 0
	proof = run(t, tools, opts)
	if proof.Open != nil || len(proof.Rejected) > 0 || !slices.Contains(proof.Loops[0].Invariants, "t.digits + t.spaces + t.others == i") {
		t.Fatalf("got %+v, open %+v", proof, proof.Open)
	}
	if prove.CheckInvariants([]string{"i < 3"}) == nil || prove.CheckInvariants([]string{"f: i <"}) == nil {
		t.Error("a malformed invariant was taken")
	}
}
