package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/testenv"
)

func tree(t *testing.T, size int) string {
	return compile(t, "testdata/runs/tree.c", fmt.Sprint("-DSIZE=", size))
}

func TestEverySearcherFindsTheFourPaths(t *testing.T) {
	module := compile(t, "testdata/runs/quarters.c")
	for _, searcher := range []string{"dfs", "bfs", "random-path", "nurs:covnew", "default", "dfs,bfs"} {
		got := explore(t, module, "--merge=off", "-search="+searcher)
		if paths := got.count(t, "explored paths"); paths != 4 || got.incomplete() != nil {
			t.Errorf("%s: %d paths, incomplete for %q", searcher, paths, got.incomplete())
		}
		if diff := cmp.Diff(map[string][]string{"found:6": {"2c000000"}}, got.errors(t)); diff != "" {
			t.Errorf("%s: %s", searcher, diff)
		}
	}
}

func TestWorkersChangeNoOutput(t *testing.T) {
	module := tree(t, 21)
	for _, limit := range []string{"--max-steps=0", "--max-steps=3000000", "--max-memory=1"} {
		flags := []string{limit, "--emit-all-errors", "--max-tests-per-error=3"}
		want := explore(t, module, flags...)
		for _, workers := range []string{"2", "7"} {
			if diff := cmp.Diff(want, explore(t, module, append(flags, "--workers", workers)...)); diff != "" {
				t.Errorf("%s with %s workers: %s", limit, workers, diff)
			}
		}
	}
}

func TestShardsAreDisjointCompleteAndBalanced(t *testing.T) {
	module := tree(t, 24)
	whole := explore(t, module)
	if paths := whole.count(t, "explored paths"); paths < 100_000 {
		t.Fatalf("only %d paths", paths)
	}
	for _, shards := range []int{2, 8} {
		paths, found := 0, map[string][]string{}
		for i := range shards {
			part := explore(t, module, fmt.Sprintf("--shard=%d/%d", i, shards))
			paths += part.count(t, "explored paths")
			maps.Copy(found, part.errors(t))
			if steps := part.count(t, "steps"); steps > 2*whole.count(t, "steps")/shards || part.incomplete() != nil {
				t.Errorf("shard %d/%d: %d of %d steps, incomplete for %q", i, shards, steps, whole.count(t, "steps"), part.incomplete())
			}
		}
		if paths != whole.count(t, "explored paths") {
			t.Errorf("%d shards have %d paths, want %d", shards, paths, whole.count(t, "explored paths"))
		}
		if diff := cmp.Diff(slices.Sorted(maps.Keys(whole.errors(t))), slices.Sorted(maps.Keys(found))); diff != "" {
			t.Errorf("%d shards: %s", shards, diff)
		}
	}
}

func TestEveryLimitShowsAsIncomplete(t *testing.T) {
	module := compile(t, "testdata/runs/late.c")
	for kind, limit := range map[outcome.LossKind][]string{
		outcome.LossSteps: {"--max-steps=100000"}, outcome.LossDepth: {"--max-depth=6"}, outcome.LossTime: {"--max-time=100ms"},
		outcome.LossMemory: {"--max-memory=2", "--search=bfs", "--max-steps=8000000"}, outcome.LossFirstFinding: {"--exit-on-error"},
	} {
		got := explore(t, module, limit...).outcome(t).Losses
		if !slices.ContainsFunc(got, func(loss outcome.Loss) bool { return loss.Kind == kind }) {
			t.Errorf("%s: incomplete for %v", limit, got)
		}
	}
}

func TestDefaultSearchGetsPastAnExplodingLoop(t *testing.T) {
	got := explore(t, compile(t, "testdata/runs/late.c"), "--max-steps=2000000")
	if got.errors(t)["found:14"] == nil {
		t.Errorf("errors: %v", got.errors(t))
	}
	if !strings.Contains(got["run.waiting"], "late.c:1") {
		t.Errorf("run.waiting: %q", got["run.waiting"])
	}
}

func TestSeeds(t *testing.T) {
	data, hash := make([]byte, 48), uint32(0)
	for i := 0; i < 47; i += 1 + i%3 {
		data[i], hash = 1, hash*31+uint32(i)
	}
	module, dir := compile(t, "testdata/runs/seeded.c", fmt.Sprintf("-DHASH=%du", hash)), t.TempDir()
	for name, content := range map[string][]byte{"a.ktest": data, "b.ktest": {1, 0, 1}} {
		seed := ktest.Test{Objects: []ktest.Object{{Name: "other", Bytes: []byte{9}}, {Name: "data", Bytes: content}}}
		if err := os.WriteFile(filepath.Join(dir, name), seed.Encode(), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got := explore(t, module, "--max-steps=200000").errors(t); len(got) != 0 {
		t.Errorf("without seeds: %v", got)
	}
	if got := explore(t, module, "--max-steps=200000", "--seed-dir", dir).errors(t); got["found:14"] == nil {
		t.Errorf("with seeds: %v", got)
	}
	replay := explore(t, module, "--seed-dir", dir, "--only-replay-seeds")
	if paths := replay.count(t, "explored paths"); paths != 2 || len(replay.errors(t)) != 0 {
		t.Errorf("replay: %d paths, errors %v", paths, replay.errors(t))
	}
	checkLosses(t, []string{"only the seeds"}, replay.incomplete())

	// Seeds change the order of a search, and never what it covers.
	small := tree(t, 10)
	for name, bits := range map[string][]byte{"a.ktest": {1, 1, 0, 1}, "b.ktest": {1, 1, 1}} {
		seed := ktest.Test{Objects: []ktest.Object{{Name: "bits", Bytes: bits}}}
		if err := os.WriteFile(filepath.Join(dir, name), seed.Encode(), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := explore(t, small, "--seed-dir", dir).count(t, "explored paths"), explore(t, small).count(t, "explored paths"); got != want {
		t.Errorf("%d paths with seeds, %d without", got, want)
	}
}

func TestRepeatsOfAnErrorAreCappedAndTheShortestIsKept(t *testing.T) {
	module := compile(t, "testdata/runs/lengths.c")
	if all := explore(t, module, "--emit-all-errors").errors(t)["found:12"]; len(all) < 11 {
		t.Errorf("%d tests without a cap", len(all))
	}
	kept := explore(t, module, "--emit-all-errors", "--max-tests-per-error=2", "--search=dfs").errors(t)["found:12"]
	if len(kept) != 2 || !slices.ContainsFunc(kept, func(witness string) bool { return strings.HasSuffix(witness, "02000000") }) {
		t.Errorf("kept %v, want two, one of length 2", kept)
	}
}

func TestCoverageStopsWhereEveryPathDied(t *testing.T) {
	source := filepath.Join(t.TempDir(), "dies.c")
	if err := os.WriteFile(source, []byte("int *p, n;\nint main(void) {\n  n = *p;\n  n++;\n  return n;\n}\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	covered := slices.Compact(captures(`(?m)^\d+ ([1-9]\d*) 1 `, explore(t, compile(t, source))["run.istats"]))
	if diff := cmp.Diff([]string{"3"}, covered); diff != "" {
		t.Error(diff)
	}
}

func TestBadInputGetsOneLine(t *testing.T) {
	testenv.Toolchain(t)
	dir := t.TempDir()
	write := func(name, content string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	valid := write("valid.ll", "define i32 @main() {\n  ret i32 0\n}\n")
	for _, c := range []struct {
		arguments []string
		status    int
		message   string
	}{
		{nil, 2, "no module"},
		{[]string{"--bogus", valid}, 2, "unknown flag"},
		{[]string{"--shard=2/2", valid}, 2, "--shard"},
		{[]string{"--search=best", valid}, 2, "unknown searcher"},
		{[]string{"--max-time=soon", valid}, 2, "--max-time"},
		{[]string{"--workers=0", valid}, 2, "--workers"},
		{[]string{"--seed-file", valid, valid}, 2, "valid.ll"},
		{[]string{"--entry-point=start", valid}, 1, `"start"`},
		{[]string{"--output-dir", dir, valid}, 1, "not empty"},
		{[]string{filepath.Join(dir, "absent.bc")}, 1, "no such file"},
		{[]string{write("text.ll", "hello")}, 1, "not a valid LLVM module"},
		{[]string{write("cut.bc", "BC\xc0\xde\x35\x14")}, 1, "not a valid LLVM module"},
		{[]string{write("order.ll", "define i32 @main() {\n  %a = add i32 %a, 1\n  ret i32 %a\n}\n")}, 1, "not a valid LLVM module"},
		{[]string{write("small.ll", "target datalayout = \"e-p:32:32\"\n")}, 1, "64-bit"},
	} {
		var stderr bytes.Buffer
		status := run(c.arguments, nil, &stderr, &stderr)
		if text := stderr.String(); status != c.status || !strings.Contains(text, c.message) || strings.Count(text, "\n") != 1 {
			t.Errorf("%q: status %d and %q, want %d and %q", c.arguments, status, text, c.status, c.message)
		}
	}
}

func TestAHardQueryHoldsNothingUpAndIsNeverForgotten(t *testing.T) {
	module := compile(t, "testdata/runs/factors.c")
	const budget = 30_000_000
	got := explore(t, module, fmt.Sprint("--max-steps=", budget))
	if steps := got.count(t, "steps"); got.errors(t)["found:8"] == nil || steps > 2*budget {
		t.Errorf("errors %v after %d steps", got.errors(t), steps)
	}
	checkLosses(t, []string{"step budget"}, got.incomplete())
	checkLosses(t, []string{"solver gave up"}, explore(t, module, "--max-solver-steps=20000000").incomplete())
}

func TestShardsAgreeOnATopThatHasErrors(t *testing.T) {
	module := compile(t, "testdata/runs/early.c")
	want, paths := explore(t, module).count(t, "explored paths"), 0
	var tops []string
	for i := range 3 {
		part := explore(t, module, fmt.Sprintf("--shard=%d/3", i))
		paths += part.count(t, "explored paths")
		tops = append(tops, strings.Join(strings.Split(part["run.progress"], "\n")[:3], "; "))
	}
	if len(slices.Compact(tops)) != 1 {
		t.Errorf("the shards' first rounds differ: %q", tops)
	}
	if paths != want {
		t.Errorf("the shards have %d paths, want %d", paths, want)
	}
}

func TestReplayReportsOnlyTheSeedsOwnError(t *testing.T) {
	// Without the seed, both a zero divisor and an overflow could fail this one check.
	source, seed := filepath.Join(t.TempDir(), "divide.c"), filepath.Join(t.TempDir(), "seed.ktest")
	text := "void klee_make_symbolic(void *, unsigned long, const char *);\nint n[2];\n" +
		"int main(void) { klee_make_symbolic(n, sizeof n, \"n\"); return n[0] / n[1]; }\n"
	input := ktest.Test{Objects: []ktest.Object{{Name: "n", Bytes: []byte{5}}}}
	if err := errors.Join(os.WriteFile(source, []byte(text), 0o666), os.WriteFile(seed, input.Encode(), 0o666)); err != nil {
		t.Fatal(err)
	}
	got := explore(t, compile(t, source, "-fsanitize=undefined"), "--seed-file", seed, "--only-replay-seeds").errors(t)
	if diff := cmp.Diff(map[string][]string{"div:3": {"0500000000000000"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestASignalEndsTheRunCleanlyWithItsFindingsOnDisk(t *testing.T) {
	module, dir := compile(t, "testdata/runs/late.c"), filepath.Join(t.TempDir(), "out")
	status := make(chan int, 1)
	go func() {
		status <- run([]string{"--output-dir", dir, "--only-output-states-covering-new", "--max-time=100", module}, nil, io.Discard, io.Discard)
	}()
	for {
		if found, _ := filepath.Glob(filepath.Join(dir, "*.found.err")); len(found) > 0 {
			break
		}
		select {
		case <-status:
			t.Fatal("the run ended before its finding was written")
		case <-time.After(5 * time.Millisecond):
		}
	}
	if err := syscall.Kill(os.Getpid(), syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if got := <-status; got != 0 {
		t.Errorf("exit status %d", got)
	}
	info, _ := os.ReadFile(filepath.Join(dir, "info"))
	checkLosses(t, []string{"interrupted"}, results{"info": string(info)}.incomplete())
}
