package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/report"
)

// entryWith is a fuzz target whose body starts on line 2.
func entryWith(body string) string {
	return "void abort(void), *memcpy(void *, const void *, unsigned long); unsigned klee_is_symbolic(unsigned long); " +
		"int LLVMFuzzerTestOneInput(const unsigned char *data, unsigned long size) {\n" + body + "\nreturn 0; }\n"
}

// verdicts lists each finding as "KEY REPLAY", in the report's order.
func (c *typed) verdicts(want ...string) *typed {
	c.Helper()
	var got []string
	for _, f := range c.report().Findings {
		got = append(got, f.Key()+" "+string(f.Replay))
	}
	if !slices.Equal(got, want) {
		c.Errorf("got %q, want %q in %s", got, want, &c.stdout)
	}
	return c
}

func TestAHuntGoesPastItsDefaultBoundButNotPastAGivenOne(t *testing.T) {
	t.Parallel()
	u := newUser(t, "long.c", entryWith("char copy[128]; if (size && data[0] == 'N') memcpy(copy, data, size);"),
		"exact.c", entryWith("if (size == 3000 && data[2999] * 77 + data[7] == 9001) abort();"),
		"long.osp", "let line = input()\nexpect(length(line) < 200, true)\n")
	u.hunt(exitFault, "long.c", "--json").verdicts("memory:long.c:2 reproduced")
	u.hunt(exitFault, "exact.c", "--json", "--no-fuzz").verdicts("abort:exact.c:2 reproduced")
	u.hunt(exitFault, "long.osp", "--json", "--write-tests=tests").verdicts("expect:long.osp:2 reproduced")
	if build, _ := os.ReadFile(u.path("tests/BUILD.bazel")); !regexp.MustCompile(`input_bytes = (200|4096),`).Match(build) {
		t.Errorf("the regression test would cut its witness:\n%s", build)
	}
	r := u.hunt(exitClean, "long.c", "--json", "--input-bytes=64").report()
	if r.Verdict != report.VerdictExhausted || *r.ExhaustedBytes != 64 || r.SampledBytes != 0 || r.Fuzzing.Runs == 0 {
		t.Errorf("got %+v, fuzzing %+v", r, r.Fuzzing)
	}
}

func TestTheVerdictSaysHowFarWasExhaustedAndHowFarSampled(t *testing.T) {
	t.Parallel()
	u := newUser(t, "sum.c", entryWith("unsigned sum = 0; for (unsigned long i = 0; i < size; i++) { if (!data[i]) break; sum += data[i]; }"))
	u.hunt(exitClean, "sum.c", "--max-steps=20000000").says("exhausted: no path fails for inputs of up to 64 bytes", "up to 4,096 bytes, were only sampled")
}

func TestCorpusFilesRunWhole(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", entryWith("if (size > 5000 && data[size - 1] == '!') abort();"), "seeds/long", strings.Repeat("!", 9000))
	for _, flag := range []string{"--no-fuzz", "--quiet", "--input-bytes=8"} {
		if f := u.hunt(exitFault, "t.c", "--json", "--corpus=seeds", flag).only("abort:t.c:2"); len(f.Inputs[0].Hex) != 2*9000 {
			t.Errorf("%s: the input has %d digits", flag, len(f.Inputs[0].Hex))
		}
	}
}

// klee_is_symbolic stands for a gap in the model: it is true only under the engine.
func TestTheNativeBuildOverrulesAPassingPath(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", entryWith("if (size == 3 && data[0] * 251 + data[1] == 40000 && !klee_is_symbolic(data[2])) abort();"))
	if f := u.hunt(exitFault, "t.c", "--json", "--no-fuzz", "--input-bytes=3").only("abort:t.c:2"); f.Suffix != "native.err" {
		t.Errorf("got %+v", f)
	}
}

func TestAnUnconfirmedFindingHidesNothingAndComesLast(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", entryWith("if (size != 2) return 0; volatile int got = *(volatile char *)(data + 9 * klee_is_symbolic(data[0]));\n"+
		"if (data[0] * 251 + data[1] == 40000) abort();"))
	c := u.hunt(exitFault, "t.c", "--json", "--no-fuzz", "--input-bytes=2").verdicts("abort:t.c:3 reproduced", "memory:t.c:2 klee-only")
	if r := c.report(); r.Lost(outcome.LossUnconfirmed) {
		t.Errorf("got %+v", r.Incomplete)
	}
}

func TestACrashThatNeedsEarlierInputsIsConfirmed(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", entryWith("static int calls; if (++calls == 100) abort();"), "late.c", entryWith("static int calls; if (++calls == 9000) abort();"))
	u.hunt(exitFault, "t.c", "--json", "--input-bytes=2").verdicts("abort:t.c:2 reproduced")
	if r := u.hunt(exitClean, "late.c", "--json", "--input-bytes=2").report(); !r.Lost(outcome.LossFuzzerOnly) {
		t.Errorf("got %s, %+v", r.Verdict, r.Incomplete)
	}
}

func TestAFuzzTargetWhoseAssumptionsNeverHoldIsNotExhausted(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", "#include <klee/klee.h>\nint main(void) { int x = klee_int(\"x\"); klee_assume(x > 5); klee_assume(x < 3); }\n")
	if r := u.hunt(exitClean, "t.c", "--json").report(); !r.Lost(outcome.LossAssumptions) || r.Incomplete[0].Hint != "check the calls of assume" {
		t.Errorf("got %s, %+v", r.Verdict, r.Incomplete)
	}
}

func TestAHuntWhoseNativeBuildFailsIsAnError(t *testing.T) {
	t.Parallel()
	u := newUser(t, "clean.c", entryWith(""), "faulty.c", entryWith("abort();"))
	for _, source := range []string{"clean.c", "faulty.c"} {
		u.hunt(exitUsage, source, "--input-bytes=1", "--no-fuzz", "--linkopt=-Wl,--no-such-option").says("the replay could not run")
	}
}

func TestLibFuzzerGoesOnAroundEveryKindOfCrashAndALargeCorpus(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", entryWith(`unsigned hash = 7; char two[2]; volatile int sink;
for (unsigned long i = 0; i < size; i++) hash = hash * 2654435761u + data[i] + (hash >> 13);
if (hash % 400 == 1) sink = data[size];
if (hash % 400 == 2) abort();
if (hash % 400 == 3) sink = *(volatile char *)memcpy(two, "abcdef", 3 + size % 2);
if (hash % 400 == 4) sink = 2147483647 + (int)(size | 1);`))
	for i := range 600 {
		u.write(fmt.Sprintf("seeds/%d", i), fmt.Sprint(i))
	}
	c := u.hunt(exitFault, "t.c", "--json", "--input-bytes=32", "--max-steps=100000", "--corpus=seeds")
	c.verdicts("memory:t.c:4 reproduced", "abort:t.c:5 reproduced", "memory:t.c:6 reproduced", "arith:t.c:7 reproduced")
	if fuzzing := c.report().Fuzzing; fuzzing.Runs < 20_000 || fuzzing.Corpus > 100 {
		t.Errorf("fuzzing = %+v", fuzzing)
	}
}

func TestAcceptedFindingsSurviveAnEditAndNewOnesFail(t *testing.T) {
	t.Parallel()
	const known = "if (size == 1) abort();"
	u := newUser(t, "t.c", entryWith(known), "known.txt", "# ours\nleak:gone")
	hunt := func(status int, flag string) *typed {
		return u.hunt(status, "t.c", "--no-fuzz", "--input-bytes=2", flag)
	}
	hunt(exitClean, "--write-suppressions=known.txt").says("1 suppressed", "entries added to known.txt: 1", "leak:gone fits no finding")
	if text, _ := os.ReadFile(u.path("known.txt")); !strings.HasPrefix(string(text), "# ours\nleak:gone\nabort:") {
		t.Errorf("the file holds %q", text)
	}
	u.write("t.c", entryWith("\n\n"+known))
	hunt(exitClean, "--suppressions=known.txt").says("t.c:4:16: note: ", "suppressed by")
	u.write("t.c", entryWith("if (size == 2) abort();\n"+known))
	hunt(exitFault, "--suppressions=known.txt").says("t.c:2:16: error: ", "2 reproduced, 1 suppressed")
}
