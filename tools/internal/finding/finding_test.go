package finding_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/finding"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/report"
)

type files = map[string]string

func read(t *testing.T, content files) *finding.Run {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	run, err := finding.Read(dir)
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

func stdin(text string) string {
	var witness ktest.Test
	witness.AddStream("stdin", "stdin.len", []byte(text), 8)
	return string(witness.Encode())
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
		"early":              {files{"info": summary(3, 1), "test1.early": "max-depth exceeded.\n"}, "max-depth exceeded"},
		"solver":             {files{"info": summary(3, 1), "test1.solver.err": failure("Query timed out (fork).")}, "Query timed out"},
		"misused intrinsic":  {files{"info": summary(3, 1), "test1.user.err": failure("wrong size given to klee_make_symbolic")}, "wrong size"},
		"stated loss":        {files{"info": summary(3, 0) + "KLEE: done: steps = 9\nKLEE: incomplete: out of memory\n"}, "out of memory"},
		"fixed float":        {files{"info": summary(1, 0), "warnings.txt": "silently concretizing (reason: floating point) expression"}, "float"},
		"fixed other value":  {files{"info": summary(1, 0), "warnings.txt": "silently concretizing (reason: fancy) expression"}, "(fancy)"},
		"skipped fork":       {files{"info": summary(1, 0), "warnings.txt": "skipping fork (memory cap exceeded)"}, "one side"},
		"external call made": {files{"info": summary(1, 0), "warnings.txt": "calling external: puts(1234)"}, "ran puts"},
	} {
		run := read(t, test.files)
		switch {
		case len(run.Defects) > 0:
			t.Errorf("%s: got the defects %+v", name, run.Defects)
		case test.reason == "" && len(run.Incomplete) > 0,
			test.reason != "" && (len(run.Incomplete) != 1 || !strings.Contains(run.Incomplete[0].Reason, test.reason)):
			t.Errorf("%s: got %+v, want %q", name, run.Incomplete, test.reason)
		}
	}
}

func TestClasses(t *testing.T) {
	for _, test := range []struct {
		suffix, message string
		want            report.Class
	}{
		{"ptr", "memory error", report.ClassMemory},
		{"assert", "ASSERTION FAIL", report.ClassAbort},
		{"overflow", "signed-integer-overflow", report.ClassArith},
		{"invalid_builtin_use", "invalid-builtin-use", report.ClassUB},
		{"exec", `reached "unreachable" instruction`, report.ClassUB},
		{"exec", "unimplemented intrinsic", report.ClassUnmodelled},
		{"user", "external calls disallowed (in particular fork)", report.ClassUnmodelled},
		{"mine", "a harness's own suffix", report.ClassAbort},
	} {
		run := read(t, files{"test1." + test.suffix + ".err": failure(test.message, "main() at a.c:1")})
		if len(run.Defects) != 1 || run.Defects[0][0].Class != test.want {
			t.Errorf("%s %q: got %+v, want %s", test.suffix, test.message, run.Defects, test.want)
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
	)}).Defects[0][0].Finding
	want := report.Finding{
		Test: "test1", Class: report.ClassMemory, Suffix: "ptr.err", Message: "memory error: null",
		File: "my dir (new)/café.osp", Line: 7, Column: 15, Function: "apply<(int) -> int>",
		RuntimeFrame: "strlen at rules_hunt/runtime/libc/string.c:12", Replay: report.ReplaySkipped,
		Stack: []report.Frame{
			{Function: "apply<(int) -> int>", File: "my dir (new)/café.osp", Line: 7},
			{Function: "main", File: "main.osp", Line: 2},
		},
	}
	if diff := cmp.Diff(want, found); diff != "" {
		t.Error(diff)
	}
}

func TestWitnessesOfOneDefectAreKeptSimplestFirst(t *testing.T) {
	content := files{"info": summary(0, 6), "test9.abort.err": failure("abort", "main() at a.c:1"), "test9.ktest": stdin("z")}
	for i, witness := range []string{"corrupt", stdin("long"), stdin("\x01"), stdin("b"), stdin("ab")} {
		content[fmt.Sprintf("test%d.abort.err", i)] = failure("abort", "main() at a.c:5")
		content[fmt.Sprintf("test%d.ktest", i)] = witness
	}
	run := read(t, content)
	var got [][]string
	for _, witnesses := range run.Defects {
		var inputs []string
		for _, witness := range witnesses {
			if witness.Values == nil {
				witness.Stdin = "unreadable"
			}
			inputs = append(inputs, witness.Stdin)
		}
		got = append(got, inputs)
	}
	if diff := cmp.Diff([][]string{{"z"}, {"b", "\x01", "ab", "long", "unreadable"}}, got); diff != "" || len(run.Incomplete) > 0 {
		t.Error(diff, run.Incomplete)
	}
}

func TestAStreamLongerThanItsObjectIsCorrupt(t *testing.T) {
	witness := &ktest.Test{Objects: []ktest.Object{{Name: "stdin", Bytes: []byte("ab")}, {Name: "stdin.len", Bytes: []byte{3, 0, 0, 0}}}}
	if _, err := finding.Decode(witness); err == nil {
		t.Error("no error")
	}
}

func TestCoverageAndWaitingCountOnlyTheUsersLines(t *testing.T) {
	run := read(t, files{
		"run.istats": "events: Forks Icov I\nfl=a.c\nfn=main\n1 3 0 1 5\n2 3 0 0 0\n3 4 7 0 0\n" +
			"cfn=f\ncalls=1 9 9\n3 4 0 8 8\n4 0 0 1 1\nfl=rules_hunt/runtime/libc/a.c\n5 1 0 1 1\n",
		"run.waiting": "2\ta.c:4\n5\trules_hunt/runtime/libc/a.c:1\ta.c:3\n1\ta.c:3\ta.c:9\n",
	})
	if diff := cmp.Diff([]report.Coverage{{File: "a.c", Covered: []int{3}, Uncovered: []int{4}}}, run.Coverage); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]report.Waiting{{File: "a.c", Line: 3, Paths: 6}, {File: "a.c", Line: 4, Paths: 2}}, run.Waiting); diff != "" {
		t.Error(diff)
	}
}

func TestMatchReport(t *testing.T) {
	const got = `{"verdict": "findings", "findings": [{"line": 4, "stdin": "9"}], "incomplete": []}`
	for want, failure := range map[string]string{
		`{"findings": [{"line": 4}], "incomplete": []}`: "",
		`{"findings": [{"line": 5}]}`:                   "report.findings[0].line is 4, want 5",
		`{"findings": []}`:                              "report.findings is [",
		`{"dialect": "0.16"}`:                           `report.dialect is null, want "0.16"`,
		`{"findings": 3}`:                               "want 3",
	} {
		err := finding.MatchReport([]byte(want), []byte(got))
		if (err == nil) != (failure == "") || err != nil && !strings.Contains(err.Error(), failure) {
			t.Errorf("%s: got %v, want %q", want, err, failure)
		}
	}
}
