package osprey_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

// hunt explores a program on the built-in engine, and replays what it finds.
func hunt(t *testing.T, program *osprey.Program, opts osprey.Options) *report.Report {
	t.Helper()
	const inputBytes = 2
	tools, dir := toolsWithRuntime(t), t.TempDir()
	if tools.Symex == "" {
		t.Skip("no engine binary")
	}
	opts.Mode = osprey.Symbolic
	symbolic := lower(t, program, opts)
	opts.Mode = osprey.Replay
	replayer := &pipeline.Replayer{Tools: tools, Native: pipeline.NativeOptions{
		Inputs: []string{write(t, "replay.ll", lower(t, program, opts).IR)}, Runtime: pipeline.OspreyRuntime,
	}}
	defer replayer.Close()

	link := pipeline.LinkOptions{
		Inputs: []string{write(t, "prog.ll", symbolic.IR)}, Runtime: pipeline.OspreyRuntime, Entry: symbolic.Side.Entry,
		InputBytes: inputBytes, Out: filepath.Join(dir, "linked.bc"),
	}
	if err := pipeline.Link(t.Context(), tools, link); err != nil {
		t.Fatal(err)
	}
	run := pipeline.HuntOptions{Module: link.Out, Entry: link.Entry, Out: filepath.Join(dir, "run"), MaxSteps: 50_000_000, Workers: 1}
	if _, err := pipeline.Hunt(t.Context(), tools, run); err != nil {
		t.Fatal(err)
	}
	result, err := pipeline.Report(t.Context(), pipeline.ReportOptions{
		Runs: []string{run.Out}, Head: report.Report{InputBytes: inputBytes}, Program: &pipeline.Osprey{Side: &symbolic.Side}, Replayer: replayer,
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// An exit would end the path normally, and so hide the failure from an engine.
func TestFatalPathsAreFindings(t *testing.T) {
	for _, p := range fatalPrograms {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			found := hunt(t, check(t, p.source), osprey.Options{}).Findings
			if len(found) != 1 {
				t.Fatalf("got %d findings, want 1", len(found))
			}
			if f, line := found[0], strings.Count(p.source, "\n")+1; string(f.Class) != p.class || f.Line != line || f.Replay != report.ReplayReproduced {
				t.Errorf("got %s at line %d, %s (%s); want %s at line %d, reproduced", f.Class, f.Line, f.Replay, f.ReplayDetail, p.class, line)
			}
		})
	}
}

func TestSamplesHuntClean(t *testing.T) {
	for _, path := range samplePrograms(t) {
		if filepath.Base(path) == "extern.osp" {
			continue // it calls C that only a native run is sure to have
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			if r := hunt(t, checkFile(t, "", path), osprey.Options{}); r.Verdict != report.VerdictExhausted {
				t.Errorf("got %s: %+v %+v", r.Verdict, r.Findings, r.Incomplete)
			}
		})
	}
}

// With nothing that branches on a value, a hunt has one path for each shape within the bounds,
// as far as the function looks.
func TestBuildersMakeEveryShapeOnce(t *testing.T) {
	program := check(t, `
type Tree = Leaf | Node(Tree, int, Tree)
type Rose = { children: List<Rose> }
type Even = Zero | AfterOdd(Odd)
type Odd = AfterEven(Even) | One
fn scalars(n: int, b: bool, x: float) = print("${n} and ${b} and ${x}")
fn list(xs: List<int>) = xs
fn nested(xs: List<List<bool>>) = xs
fn tree(t: Tree) = toString(t)
fn unread(t: Tree) = t
fn isLeaf(t: Tree) = match t {
    Leaf => true
    _ => false
}
fn rose(r: Rose) = r
fn even(e: Even) = toString(e)
fn outcome(r: Result<int, bool>) = r`)
	for _, c := range []struct {
		opts  osprey.Options
		paths uint64
	}{
		{osprey.Options{Fn: "scalars"}, 1},
		{osprey.Options{Fn: "list"}, 5},
		{osprey.Options{Fn: "nested", CollectionSize: 2}, 1 + 3 + 9},
		{osprey.Options{Fn: "tree"}, 26},
		{osprey.Options{Fn: "tree", Depth: 2}, 5},
		{osprey.Options{Fn: "unread"}, 1},
		{osprey.Options{Fn: "isLeaf"}, 2},
		{osprey.Options{Fn: "rose", CollectionSize: 2}, 1 + 3 + 9},
		{osprey.Options{Fn: "even"}, 4},
		{osprey.Options{Fn: "outcome"}, 2},
	} {
		t.Run(c.opts.Fn, func(t *testing.T) {
			t.Parallel()
			if r := hunt(t, program, c.opts); r.Verdict != report.VerdictExhausted || r.Explored.Completed != c.paths {
				t.Errorf("got %s after %d paths, want exhausted after %d: %+v", r.Verdict, r.Explored.Completed, c.paths, r.Incomplete)
			}
		})
	}
}

func TestEntryWrapsArithmetic(t *testing.T) {
	program := check(t, `
fn grows(n: int) = expectTrue(n + 1 > n)
fn policy(n: int, zero: int) = {
    assume(zero == 0)
    expect(n + 9223372036854775807, wrapAdd(n, 9223372036854775807))
    expect(n % zero, 0)
}`)
	if found := hunt(t, program, osprey.Options{Fn: "grows"}).Findings; len(found) != 1 || found[0].Call != "grows(9223372036854775807)" {
		t.Errorf("got %+v, want the one call that wraps", found)
	}
	if r := hunt(t, program, osprey.Options{Fn: "policy"}); r.Verdict != report.VerdictExhausted {
		t.Errorf("got %s: %+v %+v", r.Verdict, r.Findings, r.Incomplete)
	}
}

func TestSizedArgumentsTakeEveryValueOfTheirTypeAndNoOther(t *testing.T) {
	program := check(t, `
fn within(a: int8, b: uint16, x: float16) = expectAll([toInt(a) < 128, toInt(a) > -129, toInt(b) >= 0, toFloat(x) != 0.1])
fn grows(n: uint8) = expectTrue(n + 1 > n)
fn exact(x: float32) = expectTrue(x != 0.75)`)
	if r := hunt(t, program, osprey.Options{Fn: "within"}); r.Verdict != report.VerdictExhausted {
		t.Errorf("got %s: %+v %+v", r.Verdict, r.Findings, r.Incomplete)
	}
	for fn, call := range map[string]string{"grows": "grows(255)", "exact": "exact(0.75)"} {
		found := hunt(t, program, osprey.Options{Fn: fn}).Findings
		if len(found) != 1 || found[0].Call != call || found[0].Replay != report.ReplayReproduced {
			t.Errorf("got %+v, want %s, reproduced", found, call)
		}
	}
}

func TestRunawayOnASymbolicCounter(t *testing.T) {
	program := check(t, "fn count(n: int) = if n == 0 { 0 } else { wrapAdd(1, count(wrapSub(n, 1))) }\n"+
		"fn near(n: int) = {\n    assume(n >= -1 && n < 20)\n    count(n)\n}")
	r := hunt(t, program, osprey.Options{Fn: "near"})
	if len(r.Findings) != 1 || r.Findings[0].Class != report.ClassStack || r.Findings[0].Call != "near(-1)" {
		t.Errorf("got %+v, want a stack finding for near(-1)", r.Findings)
	}
	if r.Explored.Completed != 20 {
		t.Errorf("%d paths ended normally, want one for each of 0 to 19, and none for those that assume drops", r.Explored.Completed)
	}
}

func TestSchedulesInterleavePerformsButNotArms(t *testing.T) {
	const bank = `
effect Bank { get: fn() -> int  set: fn(int) -> Unit  add: fn() -> Unit }
effect Log { note: fn() -> Unit }
fn main() = {
    mut total = 0
    handle Log { note => print("note") }
    handle Bank {
        get => total
        set n => { total = n }
        add => {
            let before = total
            perform Log.note()
            total = wrapAdd(before, 1)
        }
    }
    let first = spawn DEPOSIT
    let second = spawn DEPOSIT
    await(first)
    await(second)
    expect(total, 2)
}`
	const racy = "perform Bank.set(wrapAdd(perform Bank.get(), 1))"
	for _, c := range []struct {
		deposit             string
		schedules, findings int
	}{{racy, 0, 0}, {racy, 5, 1}, {"perform Bank.add()", 8, 0}} {
		r := hunt(t, check(t, strings.ReplaceAll(bank, "DEPOSIT", c.deposit)), osprey.Options{Schedules: c.schedules})
		if r.Bounds.OneSchedule != (c.schedules == 0) {
			t.Errorf("with %d choices the report's bounds are %+v", c.schedules, r.Bounds)
		}
		if len(r.Findings) != c.findings || len(r.Incomplete) > 0 || c.findings > 0 && r.Findings[0].Replay != report.ReplayReproduced {
			t.Errorf("%s with %d choices: got %+v %+v, want %d findings", c.deposit, c.schedules, r.Findings, r.Incomplete, c.findings)
		}
	}
}

func TestCoverageMarksTheLinesThatRan(t *testing.T) {
	r := hunt(t, check(t, `// A comment.
fn total(parts: List<int>, sum: int) -> Result<int, string> = match parts {
    [] => Success { value: sum }
    [0] => Error { message: "never" }
    [first, ...rest] => {
        use next <- try(checkedAdd(sum, first))
        total(rest, next)
    }
}
print(total([1, 2], 0))`), osprey.Options{})
	if got := fmt.Sprint(r.Coverage[0].Covered, r.Coverage[0].Uncovered); got != "[2 3 6 7 10] [4]" {
		t.Errorf("covered and uncovered: %s", got)
	}
}

// The race lies in a computation that an arm has resumed, which is no part of that arm.
func TestAFindingTellsWhichFiberRanWhichLine(t *testing.T) {
	program := check(t, `effect Meter { read: fn() -> int  write: fn(int) -> Unit }
effect Start { control go: fn() -> Unit }
fn bump() = perform Meter.write(satAdd(perform Meter.read(), 1))
fn main() = {
    mut n = 0
    handle Meter { read => n  write v => { n = v } }
    handle Start { go => {
        resume(sleep(0))
        print("done")
    } }
    perform Start.go()
    let other = spawn bump()
    bump()
    await(other)
    expect(n, 2)
}`)
	if r := hunt(t, program, osprey.Options{}); r.Verdict != report.VerdictExhausted || !r.Bounds.OneSchedule {
		t.Errorf("in the default order: got %s within %+v", r.Verdict, r.Bounds)
	}
	found := hunt(t, program, osprey.Options{Switches: 3}).Findings
	if len(found) != 1 || found[0].Replay != report.ReplayReproduced {
		t.Fatalf("got %+v", found)
	}
	var told []string
	for _, event := range found[0].Events {
		told = append(told, event.Subject+" "+event.Value)
	}
	want := []string{
		"main runs up to perform Meter.write at prog.osp:3",
		"fiber 1 starts from the spawn at prog.osp:12, and runs to its end",
		"main runs up to the finding",
	}
	if !slices.Equal(told, want) {
		t.Errorf("got %q", told)
	}
}
