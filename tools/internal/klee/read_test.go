package klee_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rules_hunt/tools/internal/klee"
	"rules_hunt/tools/internal/outcome"

	"github.com/google/go-cmp/cmp"
)

type files = map[string]string

func read(t *testing.T, content files) *outcome.Run {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	run, err := klee.Read(dir, 0, "")
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func summary(completed, partial int) string {
	return fmt.Sprintf("KLEE: done: completed paths = %d\nKLEE: done: partially completed paths = %d\n", completed, partial)
}

func failure(message string, frames ...string) string {
	text := "Error: " + message + "\nFile: elsewhere.c\nLine: 99\nStack: \n"
	for i, frame := range frames {
		text += fmt.Sprintf("\t#%03d in %s\n", i, frame)
	}
	return text + "Info: \n\taddress: 0\n"
}

func TestEveryLostPathHasAReason(t *testing.T) {
	for name, test := range map[string]struct {
		files  files
		reason string // empty if nothing was lost
	}{
		"all complete":       {files{"info": summary(3, 0)}, ""},
		"precondition":       {files{"info": summary(3, 1), "test1.user.err": failure("invalid klee_assume call (provably false)")}, ""},
		"no summary":         {files{}, "without writing its summary"},
		"cut summary":        {files{"info": strings.TrimSuffix(summary(3, 0), "\n")}, "without writing its summary"},
		"uncounted paths":    {files{"info": summary(3, 2)}, "left paths unfinished"},
		"halted":             {files{"info": summary(3, 2), "messages.txt": "KLEE: HaltTimer invoked\n"}, "time budget"},
		"early":              {files{"info": summary(3, 1), "test1.early": "max-depth exceeded.\n"}, "limit on depth"},
		"solver":             {files{"info": summary(3, 1), "test1.solver.err": failure("Query timed out (fork).")}, "Query timed out"},
		"misused intrinsic":  {files{"info": summary(3, 1), "test1.user.err": failure("wrong size given to klee_make_symbolic")}, "wrong size"},
		"fixed float":        {files{"info": summary(1, 0), "warnings.txt": "silently concretizing (reason: floating point) expression"}, "float"},
		"fixed other value":  {files{"info": summary(1, 0), "warnings.txt": "silently concretizing (reason: fancy) expression"}, ": fancy"},
		"skipped fork":       {files{"info": summary(1, 0), "warnings.txt": "skipping fork (memory cap exceeded)"}, "one side"},
		"external call made": {files{"info": summary(1, 0), "warnings.txt": "calling external: puts(1234)"}, "ran puts"},
	} {
		run := read(t, test.files)
		switch {
		case len(run.Faults) > 0:
			t.Errorf("%s: got the defects %+v", name, run.Faults)
		case test.reason == "" && len(run.Losses) > 0,
			test.reason != "" && (len(run.Losses) != 1 || !strings.Contains(run.Losses[0].Reason(), test.reason)):
			t.Errorf("%s: got %+v, want %q", name, run.Losses, test.reason)
		}
	}
}

func TestClasses(t *testing.T) {
	for _, test := range []struct {
		suffix, message string
		want            outcome.Class
	}{
		{"ptr", "memory error", outcome.ClassMemory},
		{"assert", "ASSERTION FAIL", outcome.ClassAbort},
		{"overflow", "signed-integer-overflow", outcome.ClassArith},
		{"invalid_builtin_use", "invalid-builtin-use", outcome.ClassUB},
		{"exec", `reached "unreachable" instruction`, outcome.ClassUB},
		{"exec", "unimplemented intrinsic", outcome.ClassUnmodelled},
		{"user", "external calls disallowed (in particular fork)", outcome.ClassUnmodelled},
		{"mine", "a harness's own suffix", outcome.ClassAbort},
	} {
		run := read(t, files{"test1." + test.suffix + ".err": failure(test.message, "main() at a.c:1")})
		if len(run.Faults) != 1 || run.Faults[0].Ending.Class() != test.want {
			t.Errorf("%s %q: got %+v, want %s", test.suffix, test.message, run.Faults, test.want)
		}
	}
}

func TestAFindingIsAtTheUsersInnermostFrame(t *testing.T) {
	found := read(t, files{"test1.ptr.err": failure("memory error: null",
		"report(m=1) at build/klee/runtime/Sanitizer/ubsan/ubsan_handlers.cpp:37",
		"strlen(symbolic) at rules_hunt/runtime/libc/string.c:12",
		"stop()",
		"apply<(int) -> int>(1, 2) at ./my dir (new)/café.osp:7:15",
		"main() at main.osp:2",
	)}).Faults[0]
	want := outcome.Fault{
		Ending: "ptr", Message: "memory error: null", Witness: found.Witness, Column: 15,
		Frame:        outcome.Frame{File: "my dir (new)/café.osp", Line: 7, Function: "apply<(int) -> int>"},
		RuntimeFrame: "strlen at rules_hunt/runtime/libc/string.c:12",
		Stack: []outcome.Frame{
			{Function: "apply<(int) -> int>", File: "my dir (new)/café.osp", Line: 7},
			{Function: "main", File: "main.osp", Line: 2},
		},
	}
	if diff := cmp.Diff(want, found); diff != "" {
		t.Error(diff)
	}
}

func TestCoverageCountsOnlyTheUsersLines(t *testing.T) {
	run := read(t, files{
		"run.istats": "events: Forks Icov I\nfl=a.c\nfn=main\n1 3 0 1 5\n2 3 0 0 0\n3 4 7 0 0\n" +
			"cfn=f\ncalls=1 9 9\n3 4 0 8 8\n4 0 0 1 1\nfl=rules_hunt/runtime/libc/a.c\n5 1 0 1 1\n",
	})
	want := []outcome.Coverage{{File: "a.c", Covered: []int{3}, Uncovered: []int{4}, Functions: []outcome.FunctionCoverage{{Name: "main", Lines: []int{3, 4}}}}}
	if diff := cmp.Diff(want, run.Coverage); diff != "" {
		t.Error(diff)
	}
}

func TestAssumptionsComeFromTheLog(t *testing.T) {
	const kind, text = "KLEE: WARNING: hunt_note_assumption: ", "KLEE: WARNING ONCE: hunt_note_assumption: "
	run := read(t, files{"info": summary(1, 0), "warnings.txt": kind + "locale\n" + text + "it is C\n" + kind + "locale\n" + kind + "zone\n" + text + "it is UTC\n"})
	if diff := cmp.Diff([]outcome.Assumption{{Kind: "locale", Text: "it is C"}, {Kind: "zone", Text: "it is UTC"}}, run.Assumptions); diff != "" {
		t.Error(diff)
	}
}
