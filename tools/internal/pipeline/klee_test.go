package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

// Each test here is a way in which KLEE, left to its defaults, loses a defect or hides a loss.
// Where the built-in engine must do as well, it runs too.

func TestTwoFailuresThroughOneHelperAreBothReported(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.expect(f.hunt(`
unsigned long strlen(const char *);
int main(void) {
  char unterminated[2] = {'a', 'b'};
  int n = input();
  if (n == 1) return strlen(unterminated);
  if (n == 2) return strlen(unterminated + 1);
}`, pipeline.HuntOptions{}), report.VerdictFindings, "memory:prog.c:5 reproduced", "memory:prog.c:6 reproduced")
	})
}

func TestAUseAfterFreeIsFoundAfterManyAllocations(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.expect(f.hunt(`
int main(void) {
  int *stale = malloc(sizeof *stale);
  free(stale);
  for (int i = 0; i < 100; i++) free(malloc(sizeof *stale));
  for (int i = 0; i < 100; i++) *(int *)malloc(sizeof *stale) = 0;
  return *stale;
}`, pipeline.HuntOptions{}), report.VerdictFindings, "memory:prog.c:6 reproduced")
	})
}

func TestAHuntWithoutATimeBudgetIsNotHaltedEarly(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		// KLEE needs more than the second after which its own watchdog would halt it.
		f.expect(f.hunt(`
int main(void) {
  for (volatile unsigned i = 0; i < 1000000; i++) {}
  abort();
}`, pipeline.HuntOptions{}), report.VerdictFindings, "abort:prog.c:3 reproduced")
	})
}

func TestAFixedFloatMakesKLEEIncomplete(t *testing.T) {
	f := newFixture(t, pipeline.KLEE)
	result := f.hunt(`
int main(void) {
  double x;
  klee_make_symbolic(&x, sizeof x, "x");
  if (x > 1.25 && x < 1.26) abort();
}`, pipeline.HuntOptions{})
	f.expect(result, report.VerdictIncomplete)
	f.expectReason(result, outcome.LossFloat)
}

func TestASymbolicAllocationSizeMakesKLEEIncomplete(t *testing.T) {
	f := newFixture(t, pipeline.KLEE)
	result := f.hunt(`
int main(void) {
  free(malloc((input() & 15) | 16));
}`, pipeline.HuntOptions{})
	f.expect(result, report.VerdictIncomplete)
	f.expectReason(result, outcome.LossSymbolicSize)
}

// Lowered Osprey counts its own depth, which tests/hunt/runaway_recursion.osp shows. C does not.
func TestRunawayRecursionInCIsNeverExhaustedOnKLEE(t *testing.T) {
	f := newFixture(t, pipeline.KLEE)
	result := f.hunt(`
static void descend(void) { descend(); }
int main(void) { descend(); }`, pipeline.HuntOptions{})
	f.expect(result, report.VerdictIncomplete)
	f.expectReason(result, outcome.LossEngineLimit)
}

func TestAUBSanErrorIsAtTheUsersLine(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		result := f.hunt(`
static int next(int n) {
  return n + 1;
}
int main(void) { return next(input()) > 0; }`, pipeline.HuntOptions{})
		f.expect(result, report.VerdictFindings, "arith:prog.c:2 reproduced")
		if found := result.Findings[0]; found.Function != "next" || found.Inputs[0].Hex != "ffffff7f" {
			f.Errorf("got %+v", found)
		}
	})
}

func TestTheEnginesOutputIsTheSameInEveryRun(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		run := func() map[string]string {
			f := newFixture(f.T, f.engine) // another folder
			module := f.link(pipeline.LinkOptions{Inputs: []string{f.compile("prog.c", `
int main(void) {
  char *block = malloc(1);
  unsigned long address;
  klee_make_symbolic(&address, sizeof address, "address");
  if (address == (unsigned long)block) return block[1];
  return input() + 1;
}`)}})
			dir := f.explore(module, pipeline.HuntOptions{})
			entries, err := os.ReadDir(dir)
			f.must(err)
			files := map[string]string{}
			for _, entry := range entries {
				text := string(f.read(filepath.Join(dir, entry.Name())))
				if strings.Contains(text, " /") || strings.Contains(text, "=/") {
					f.Errorf("%s holds an absolute path:\n%s", entry.Name(), text)
				}
				files[entry.Name()] = text
			}
			return files
		}
		first := run()
		if diff := cmp.Diff(first, run()); diff != "" || len(first) < 5 {
			f.Errorf("of %d files:\n%s", len(first), diff)
		}
	})
}

const endless = `
int main(void) {
  if (input() == 9) abort();
  for (volatile unsigned long i = 0;; i++) if (input() == 1) return 0;
}`

func TestEachBudgetLeavesTheHuntIncomplete(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		for reason, opts := range map[outcome.LossKind]pipeline.HuntOptions{
			outcome.LossSteps: {MaxSteps: 2000},
			outcome.LossTime:  {MaxTime: 500 * time.Millisecond},
			outcome.LossDepth: {MaxDepth: 5},
		} {
			result := f.hunt(strings.Replace(endless, "abort()", "return 0", 1), opts)
			f.expect(result, report.VerdictIncomplete)
			f.expectReason(result, reason)
		}
	})
}

func TestAPreconditionLosesNoPath(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		result := f.hunt(`
int main(void) {
  int n = input();
  if (n == 1) klee_silent_exit(0);
  if (n == 2) klee_assume(n != 2);
  if (n == 1 || n == 2)
    abort();
}`, pipeline.HuntOptions{})
		f.expect(result, report.VerdictExhausted)
		if len(result.Coverage) != 1 || !cmp.Equal(result.Coverage[0].Uncovered, []int{6}) {
			f.Errorf("coverage is %+v", result.Coverage)
		}
	})
}

func TestAPreconditionThatNothingMeetsExhaustsNothing(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		result := f.hunt(`
int main(void) {
  int n = input();
  if (n == 5) klee_silent_exit(0);
  klee_assume(n > 5);
  klee_assume(n < 5);
}`, pipeline.HuntOptions{})
		f.expect(result, report.VerdictIncomplete)
		f.expectReason(result, outcome.LossAssumptions)
	})
}

func TestShardsTogetherFindEverything(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		inputs := []string{f.compile("prog.c", `
int main(void) {
  int n = input();
  if (n == 1) abort();
  if (n == 2) abort();
}`)}
		module := f.link(pipeline.LinkOptions{Inputs: inputs})
		result := f.report(pipeline.NativeOptions{Inputs: inputs},
			f.explore(module, pipeline.HuntOptions{Shard: 0, Shards: 2}), f.explore(module, pipeline.HuntOptions{Shard: 1, Shards: 2}))
		f.expect(result, report.VerdictFindings, "abort:prog.c:3 reproduced", "abort:prog.c:4 reproduced")
		if len(result.Incomplete) > 0 || result.Explored.Completed != 1 {
			f.Errorf("got %+v %+v", result.Explored, result.Incomplete)
		}
	})
}
