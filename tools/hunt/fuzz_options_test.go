package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/testenv"
)

// Each file in testdata/options starts with lines "// FLAGS => OUTCOME". An outcome is a verdict,
// or the class of the only finding, which is reproduced at the line marked "// here".
func TestImportOptionsDecideTheVerdict(t *testing.T) {
	paths, err := filepath.Glob("testdata/options/*.c*")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	folder, err := filepath.Abs("testdata/options")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name, lines := filepath.Base(path), strings.Split(string(text), "\n")
		marked := 1 + slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(line, "// here") })
		for _, line := range lines {
			flags, outcome, isCase := strings.Cut(strings.TrimPrefix(line, "//"), " => ")
			if !isCase {
				continue
			}
			for _, engine := range []string{"builtin", "klee"} {
				t.Run(engine+"/"+name+flags, func(t *testing.T) {
					t.Parallel()
					if engine == "klee" {
						testenv.KLEE(t)
					}
					args := slices.Concat([]string{name, "--json", "--no-fuzz", "--engine", engine, "--input-bytes=3"}, strings.Fields(flags))
					u := newUser(t)
					u.dir = folder
					u.wantOutcome(args, outcome, fmt.Sprintf("%s:%d", name, marked))
				})
			}
		}
	}
}

func (u *user) wantOutcome(args []string, outcome, place string) {
	if verdict := report.Verdict(outcome); verdict == report.VerdictExhausted || verdict == report.VerdictIncomplete {
		if c := u.hunt(exitClean, args...); c.report().Verdict != verdict {
			u.Errorf("want %s in %s", verdict, &c.stdout)
		}
		return
	}
	if f := u.hunt(exitFault, args...).only(outcome + ":" + place); f.Replay != report.ReplayReproduced {
		u.Errorf("replay = %s (%s)", f.Replay, f.ReplayDetail)
	}
}
