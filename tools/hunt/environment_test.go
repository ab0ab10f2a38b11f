package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/report"
)

var probeDirective = regexp.MustCompile(`(?m)^// (\w+): (.*)$`)

func TestTheEnvironmentIsExploredAndReplayed(t *testing.T) { huntProbes(t, "testdata/environment/*.c") }

func TestTheSanitizersChecksAreMadeAndHonoured(t *testing.T) {
	huntProbes(t, "testdata/sanitizers/*.c*")
}

// huntProbes wants a reproduced finding on each line of a file that ends in "// expect: CLASS", and
// on no other. Its first lines give flags, a verdict, kinds of assumption, and who must find them.
func huntProbes(t *testing.T, pattern string) {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no probes: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			text, err := os.ReadFile(path)
			u.must(err)
			u.dir, err = filepath.Abs(filepath.Dir(path))
			u.must(err)
			u.wantMarkedFindings(filepath.Base(path), string(text))
		})
	}
}

func (u *user) wantMarkedFindings(name, text string) {
	directives := map[string]string{}
	for _, match := range probeDirective.FindAllStringSubmatch(text, -1) {
		directives[match[1]] = match[2]
	}
	want, status := map[int]string{}, exitClean
	for i, line := range strings.Split(text, "\n") {
		if _, class, marked := strings.Cut(line, "// expect: "); marked {
			want[i+1], status = class+" "+string(report.ReplayReproduced), exitFault
		}
	}
	r := u.hunt(status, slices.Concat([]string{name, "--json", "--no-fuzz", "--max-steps=20000000"}, strings.Fields(directives["flags"]))...).report()
	got := map[int]string{}
	for _, f := range r.Findings {
		if got[f.Line] == "" || got[f.Line] != want[f.Line] { // a line may fail in more ways than one
			got[f.Line] = string(f.Class) + " " + string(f.Replay)
		}
		if only := directives["found"]; only == "by the engine" && f.Suffix == "native.err" {
			u.Errorf("line %d was found only by a native run", f.Line)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		u.Error(diff)
	}
	if verdict := directives["verdict"]; verdict != "" && string(r.Verdict) != verdict {
		u.Errorf("verdict = %s, for %+v", r.Verdict, r.Incomplete)
	}
	for kind := range strings.FieldsSeq(directives["assumed"]) {
		if !slices.ContainsFunc(r.Assumed, func(a report.Assumption) bool { return a.Kind == kind }) {
			u.Errorf("%s is not among %+v", kind, r.Assumed)
		}
	}
}
