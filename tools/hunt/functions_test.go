package main

import (
	"embed"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/report"
)

//go:embed testdata/outside*.osp
var outsidePrograms embed.FS

// outsideMark is on a line that fails. A call that `finds` it can be written as a test in source.
var outsideMark = regexp.MustCompile(`// (finds|follows): (.*)`)

func TestValuesFromOutsideAreFoundAndWrittenAsSource(t *testing.T) {
	for _, name := range []string{"outside.osp", "outside_0.16.osp"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, err := outsidePrograms.ReadFile("testdata/" + name)
			u := newUser(t, name, string(source))
			u.must(err)
			wantCalls, wantAgain := map[int]string{}, []int(nil)
			for i, line := range strings.Split(string(source), "\n") {
				if mark := outsideMark.FindStringSubmatch(line); mark != nil {
					wantCalls[i+1] = mark[2]
					if mark[1] == "finds" {
						wantAgain = append(wantAgain, i+1)
					}
				}
			}
			budget := []string{"--json", "--input-bytes=2", "--max-time=3000", "--max-steps=20000000"}
			found := u.hunt(1, append(budget, name, "--all-fns", "--write-tests=tests")...).report()
			calls := map[int]string{}
			for _, f := range found.Findings {
				calls[f.Line] += f.Call
				if f.Replay != report.ReplayReproduced || f.Entry == "inner" && !slices.Equal(f.AlsoFrom, []string{"middle", "outer"}) {
					t.Errorf("%s is %s, and also from %q", f.Call, f.Replay, f.AlsoFrom)
				}
			}
			if diff := cmp.Diff(wantCalls, calls); diff != "" || len(found.Skipped)+len(found.Incomplete) > 0 {
				t.Errorf("skipped %v, incomplete %v; calls (-want +got):\n%s", found.Skipped, found.Incomplete, diff)
			}

			// The tests make up nothing: each fails on its own line with no input at all.
			tests, err := filepath.Glob(u.path("tests/*.osp"))
			u.must(err)
			var again []int
			for _, f := range u.hunt(1, slices.Concat(budget, []string{name, "--fn=regress_*"}, tests)...).report().Findings {
				again = append(again, f.Line)
				if len(f.Inputs) > 0 {
					t.Errorf("%s still needs %v", f.Entry, f.Inputs)
				}
			}
			if diff := cmp.Diff(wantAgain, again); diff != "" {
				t.Errorf("the lines at which the tests fail (-want +got):\n%s", diff)
			}
		})
	}
}

func TestFunctionsAreChosenByPattern(t *testing.T) {
	u := newUser(t, "p.osp", "fn addOne(n: int) = n\nfn addTwo(n: int) = n\nfn other(n: int) = n\nfn broken(n: int) = expectTrue(n != 1)\n")
	r := u.hunt(0, "p.osp", "--json", "--no-replay", "--fn=add*", "--fn=other", "--skip-fn=*Two", "--max-time=3000").report()
	var rows []string
	for _, row := range r.Functions {
		rows = append(rows, fmt.Sprint(row.Function, " ", row.Verdict))
	}
	if got := fmt.Sprint(rows, r.Skipped); got != "[addOne exhausted other exhausted] [{addTwo it was left out}]" {
		t.Errorf("got %s", got)
	}
	u.hunt(2, "p.osp", "--skip-fn=brokn").says("nearest: broken")

	// With no time, no function is given any, and none is called exhausted.
	r = u.hunt(0, "p.osp", "--json", "--no-replay", "--all-fns", "--max-time=0.000000001").report()
	if r.Verdict != report.VerdictIncomplete || len(r.Incomplete) != 4 || r.Explored.Paths > 0 {
		t.Errorf("got %s after %d paths: %v", r.Verdict, r.Explored.Paths, r.Incomplete)
	}
}
