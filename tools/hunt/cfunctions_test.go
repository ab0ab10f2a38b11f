package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/kballard/go-shellquote"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/report"
)

var quickly = []string{"--json", "--workers=2", "--max-steps=5000000", "--max-time=600"}

// withFunctions is a user who has copies of those files of testdata/functions.
func withFunctions(t *testing.T, names ...string) *user {
	u := newUser(t)
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join("testdata", "functions", name))
		u.must(err)
		u.write(name, string(text))
	}
	return u
}

var plantedDefect = regexp.MustCompile(`// expect: (\w+)`)

// expectPlanted demands a reproduced finding on each marked line and no other, and that each clean twin is exhausted.
func (u *user) expectPlanted(result *report.Report, files ...string) {
	u.Helper()
	var want, got []string
	for _, file := range files {
		for i, line := range strings.Split(u.read(file), "\n") {
			if mark := plantedDefect.FindStringSubmatch(line); mark != nil {
				want = append(want, fmt.Sprintf("%s:%s:%d reproduced", mark[1], file, i+1))
			}
		}
	}
	for _, f := range result.Findings {
		got = append(got, f.Key()+" "+string(f.Replay))
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		u.Errorf("findings (-want +got):\n%s", diff)
	}
	for _, row := range result.Functions {
		if strings.HasSuffix(row.Function, "_ok") && row.Verdict != report.VerdictExhausted {
			u.Errorf("%s is %s", row.Function, row.Verdict)
		}
	}
}

func (u *user) findingOf(result *report.Report, entry string) report.Finding {
	u.Helper()
	at := slices.IndexFunc(result.Findings, func(f report.Finding) bool { return f.Entry == entry })
	if at < 0 {
		u.Fatalf("nothing was found in %s", entry)
	}
	return result.Findings[at]
}

func skips(result *report.Report) map[string]string {
	reasons := map[string]string{}
	for _, skipped := range result.Skipped {
		reasons[skipped.Function] = skipped.Reason
	}
	return reasons
}

func TestEachBuilderAndPointerRuleFindsItsDefectAndPassesItsTwin(t *testing.T) {
	t.Parallel()
	files := []string{"builders.c", "pointers.c", "handles.c", "private.c", "span.c", "sound.c"}
	u := withFunctions(t, append(files, "private.h")...)
	u.write("MODULE.bazel", "")
	stated := []string{"--all-fns", "--assume=stated_ok: b->key > 0", "--assume=corrected_ok: p is buffer(k)", "--write-tests=tests"}
	result := u.hunt(exitFault, slices.Concat(files, stated, quickly)...).report()
	u.expectPlanted(result, files...)
	if len(result.Functions) < 70 || len(result.Incomplete) > 0 {
		t.Errorf("%d functions were hunted, and these are left: %v", len(result.Functions), result.Incomplete)
	}
	for entry, call := range map[string]string{
		"second_key":     "second_key(&(struct node){.key = 0, .next = NULL})",
		"ends_in_digit":  `ends_in_digit("", 0)`,
		"colour_bad":     "colour_bad(BLUE)",
		"stack_next_bad": "stack *s = stack_new(); stack_push(s, 0); stack_push(s, 0); stack_next_bad(s)",
	} {
		if got := u.findingOf(result, entry).Call; got != call {
			t.Errorf("the call is %s, want %s", got, call)
		}
	}
	if diff := cmp.Diff(map[string]string{
		"blob_skipped":     "parameter b: the field data of struct blob: what it points at cannot be told; state it with --assume",
		"variadic_skipped": "it takes a variable number of arguments",
		"secret_skipped":   "parameter s: struct secret is private to private.c, and no function hands one out",
	}, skips(result)); diff != "" {
		t.Errorf("skipped (-want +got):\n%s", diff)
	}
	if guess := (outcome.Assumption{Kind: "argument", Text: "sum: bytes has exactly count elements, 0 to 64"}); !slices.Contains(result.Assumed, guess) {
		t.Errorf("%v is not among %v", guess, result.Assumed)
	}

	words, err := shellquote.Split(u.findingOf(result, "stack_next_bad").Reproduce)
	u.must(err)
	u.hunt(exitFault, words[1:]...).says("heap-buffer-overflow")

	// A written test is a program of its own, which fails until the function is mended.
	const test = "tests/stack_next_bad_memory_15_regress.c"
	u.expectIn("tests/BUILD.bazel", `"narrow_bad_arith_7_regress.c"`, `"//:handles.c"`, "cc_test(", "-fsanitize=address")
	u.hunt(exitFault, slices.Concat([]string{test, "--no-fuzz"}, quickly)...).says("handles.c")
	u.write("handles.c", strings.Replace(u.read("handles.c"), "return *s->top;", "return s->top < s->limit ? *s->top : 0;", 1))
	u.hunt(exitClean, slices.Concat([]string{test, "--no-fuzz"}, quickly)...)
}

func TestAKeptHarnessIsHuntedAndNeverOverwritten(t *testing.T) {
	t.Parallel()
	u := withFunctions(t, "span.c")
	u.hunt(exitClean, "import-fuzz", "span.c", "--fn=second_key").says("wrote harness/second_key_driver.c")
	u.hunt(exitFault, slices.Concat([]string{"harness/second_key_driver.c", "--no-fuzz"}, quickly)...).only("memory:span.c:6")
	u.write("harness/second_key_driver.c", u.read("harness/second_key_driver.c")+"// mine\n")
	u.hunt(exitUsage, "import-fuzz", "span.c", "--fn=second_key").says("may hold your edits")
}

func TestAWrongFunctionOrAssumptionIsExplained(t *testing.T) {
	t.Parallel()
	u := withFunctions(t, "span.c")
	u.write("area.cc", "int area(short side) { return side * side; }\nint area(short w, short h) { return w * h; }\n")
	for want, args := range map[string][]string{
		"nearest: mean":                     {"span.c", "--fn=meen"},
		"area(short, short), at area.cc:2":  {"area.cc", "--fn=area"},
		"names no function or struct":       {"span.c", "--all-fns", "--assume=median: a > 0"},
		"there are: const char *text":       {"span.c", "--all-fns", "--assume=ends_in_digit: txt is string"},
		"the meaning must be":               {"span.c", "--all-fns", "--assume=ends_in_digit: text is long"},
		"use of undeclared identifier 'c'":  {"span.c", "--fn=mean", "--assume=mean: c > 0"},
		"--depth needs --fn":                {"span.c", "--depth=2"},
		"--corpus applies to a fuzz target": {"span.c", "--fn=mean", "--corpus=."},
		"cannot tell which of two versions": {"span.c", "--same-as=span.c", "--write-tests=tests"},
		"gone.c: no such file":              {"span.c", "--same-as=gone.c"},
	} {
		u.hunt(exitUsage, args...).says(want)
	}
}

func TestAComparisonFindsEachKindOfDifferenceAndNoOther(t *testing.T) {
	t.Parallel()
	u := withFunctions(t, "new.c", "old.c", "round_new.c", "round_old.c")
	result := u.hunt(exitFault, slices.Concat([]string{"new.c", "round_new.c", "--same-as=old.c", "--same-as=round_old.c", "--input-bytes=6"}, quickly)...).report()
	for _, row := range result.Functions {
		differs := strings.HasSuffix(row.Function, "_differs") || row.Function == "half"
		if want := map[bool]report.Verdict{true: report.VerdictFindings, false: report.VerdictExhausted}[differs]; row.Verdict != want {
			t.Errorf("%s is %s, want %s", row.Function, row.Verdict, want)
		}
		want := outcome.Comparison{Unchanged: row.Function == "moved", OldFailures: strings.Count(row.Function, "ratio_same")}
		if *row.Comparison != want {
			t.Errorf("%s has %+v, want %+v", row.Function, *row.Comparison, want)
		}
	}
	for _, f := range result.Findings {
		if f.Class != report.ClassDiffers || f.Replay != report.ReplayReproduced || f.Function != f.Entry {
			t.Errorf("%s in %s is %s", f.Key(), f.Function, f.Replay)
		}
	}
	half := u.findingOf(result, "half")
	if got := fmt.Sprint(half.Call, half.Events); len(result.Findings) != 10 || got != "half(-1)[{old old result = 0 } {new new result = -1 }]" {
		t.Errorf("there are %d findings, and that of half is %s", len(result.Findings), got)
	}
	if diff := cmp.Diff(map[string]string{
		"retyped": "the signatures differ: it was int retyped(int n), and is long retyped(long n)",
		"added":   "only the new version has it",
		"removed": "only the old version has it",
	}, skips(result)); diff != "" || !result.Lost(outcome.LossNotCompared) {
		t.Errorf("skipped (-want +got):\n%s\nincomplete: %v", diff, result.Incomplete)
	}
	words, err := shellquote.Split(u.findingOf(result, "print_differs").Reproduce)
	u.must(err)
	u.hunt(exitFault, words[1:]...).says(`old: output = "many\n"`, `new: output = "few\n"`)
}

func TestAnOverflowInBothVersionsIsNoDifferenceAndHidesNone(t *testing.T) {
	t.Parallel()
	u := newUser(t, "old.c", "int next(int a) { return a + 1; }\n",
		"same.c", "int next(int a) { return 1 + a; }\n",
		"other.c", "int next(int a) { return a == 77 ? 0 : 1 + a; }\n")
	compare := slices.Concat([]string{"--same-as=old.c", "--first-finding"}, quickly)
	if result := u.hunt(exitClean, append(compare, "same.c")...).report(); result.Verdict != report.VerdictExhausted || len(result.Findings) > 0 {
		t.Errorf("the same function is %s, with %v", result.Verdict, result.Findings)
	}
	if call := u.findingOf(u.hunt(exitFault, append(compare, "other.c")...).report(), "next").Call; call != "next(77)" {
		t.Errorf("the call is %s", call)
	}
}

func TestAFuzzTargetIsComparedWithARevision(t *testing.T) {
	t.Parallel()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Skip("git is not installed")
	}
	const target = "#include <stdio.h>\n#include \"limit.h\"\n" +
		"int LLVMFuzzerTestOneInput(const unsigned char *data, unsigned long size) {\n  if (size > 0 && data[0] > LIMIT) puts(__FILE__);\n  return 0;\n}\n"
	u := newUser(t, "src/target.c", target, "include/limit.h", "#define LIMIT 99\n", ".gitattributes", "include export-ignore\n")
	u.env = append(u.env, "PATH="+filepath.Dir(git))
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "Start"}} {
		command := exec.Command(git, args...)
		command.Dir, command.Env = u.dir, u.env
		u.must(command.Run())
	}
	compare := slices.Concat([]string{"src/target.c", "-Iinclude", "--same-as=git:HEAD"}, quickly)
	if result := u.hunt(exitClean, compare...).report(); result.Verdict != report.VerdictExhausted || !result.Comparison.Unchanged {
		t.Errorf("the same code is %s, with %+v", result.Verdict, result.Comparison)
	}
	u.write("include/limit.h", "#define LIMIT 100\n")
	if call := u.hunt(exitFault, compare...).only("differs:src/target.c:3").Call; !strings.Contains(call, `"d", 1`) {
		t.Errorf("the call is %s", call)
	}
	u.hunt(exitUsage, "src/target.c", "-Iinclude", "--same-as=git:--nothing").says("cannot read git:--nothing")
}
