package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
)

// judge gives the native build the last word. It confirms the engine's findings, and runs the inputs
// that the engine passed: whatever fails natively is a finding, whether or not the engine saw it.
type judge struct {
	*Replayer // nil if replay is off
	scope     Scope
	passing   int      // as ReportOptions.PassingPaths
	cases     []judged // one for each defect

	mu     sync.Mutex
	native []judged // failures that the engine had not predicted
	losses []outcome.Loss
}

// The suffixes of findings that no engine's file stands behind.
const (
	nativeSuffix = "native.err"
	fuzzerSuffix = "libfuzzer.err"
)

// add judges a run's faults and trials, but for the defects that it has judged already.
func (j *judge) add(ctx context.Context, run *outcome.Run) {
	if j.scope.Arbiter != nil {
		j.scope.Arbiter.Sift(run)
	}
	defects := slices.DeleteFunc(groupFaults(run.Faults), func(witnesses []judged) bool {
		return slices.ContainsFunc(j.cases, func(c judged) bool { return c.identity() == witnesses[0].identity() })
	})
	cases := make([]judged, len(defects))
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i, witnesses := range defects {
		group.Go(func() error {
			cases[i] = j.confirm(ctx, witnesses)
			return nil
		})
	}
	for _, trial := range selectTrials(run.Trials, j.passing) {
		group.Go(func() error {
			j.try(ctx, trial)
			return nil
		})
	}
	_ = group.Wait() // a failure is recorded in its finding, or as a loss

	j.cases = append(j.cases, cases...)
	slices.SortFunc(j.native, func(a, b judged) int { return cmp.Or(simpler(a, b), cmp.Compare(a.Key()+a.Suffix, b.Key()+b.Suffix)) })
	for _, found := range j.native {
		j.cases = admit(j.cases, found)
	}
}

func (j *judge) withVerdict(verdict report.Replay) []judged {
	return slices.DeleteFunc(slices.Clone(j.cases), func(c judged) bool { return c.Replay != verdict })
}

// unjudged lists what the native runs leave open.
func (j *judge) unjudged() []outcome.Loss {
	hasConfirmed := len(j.withVerdict(report.ReplayReproduced)) > 0
	// After one true failure, libFuzzer's process is no longer in a state to be believed.
	return slices.DeleteFunc(outcome.SortLosses(j.losses), func(loss outcome.Loss) bool { return hasConfirmed && loss.Kind == outcome.LossFuzzerOnly })
}

// admit adds a native failure, unless it is a confirmed finding already. It takes the place of an
// unconfirmed finding that told of the same defect in another way.
func admit(cases []judged, found judged) []judged {
	cases = slices.DeleteFunc(cases, func(c judged) bool {
		sameLine := c.File == found.File && c.Line == found.Line
		// MSan stops where a value is first passed on or tested, which may be before the engine did.
		sameValue := c.Class == report.ClassUninit && found.Class == c.Class && c.cost == found.cost
		return c.Replay == report.ReplayEngineOnly && (sameLine || sameValue)
	})
	if slices.ContainsFunc(cases, func(c judged) bool {
		onStack := c.Class == found.Class && slices.ContainsFunc(found.Stack, c.IsAt)
		return c.Replay == report.ReplayReproduced && (onStack || c.IsAt(report.Frame{File: found.File, Line: found.Line}))
	}) {
		return cases
	}
	return append(cases, found)
}

// confirm replays witnesses of one defect until one reproduces, and returns that one, or else the first.
func (j *judge) confirm(ctx context.Context, witnesses []judged) judged {
	for i := range witnesses {
		if j.replay(ctx, &witnesses[i]); witnesses[i].Replay == report.ReplayReproduced {
			return witnesses[i]
		}
	}
	return witnesses[0]
}

func (j *judge) replay(ctx context.Context, c *judged) {
	switch {
	case c.values == nil:
		return
	case !c.IsDefect():
		c.ReplayDetail = "there is nothing to replay: the engine stopped at a gap in the model"
		return
	case j.Replayer == nil:
		c.ReplayDetail = "replay is turned off"
		return
	case j.scope.Arbiter != nil:
		j.arbitrate(ctx, c)
		return
	}
	result, err := j.Run(ctx, c.Class, replay.Options{Witness: c.values})
	if err != nil {
		c.ReplayDetail = err.Error()
		return
	}
	// KLEE does not know where a leaked block was allocated, but the native run does.
	if failure := result.Failure(); c.Class == report.ClassLeak && c.File == "" && failure != nil {
		c.PlaceAt(failure.First)
	}
	if c.Replay, c.ReplayDetail = result.Judge(&c.Finding); c.Replay == report.ReplayEngineOnly {
		j.record(result, *c, nativeSuffix)
	}
}

// maxPassing bounds the passing paths that are run natively; each takes a process.
const maxPassing = 48

// selectTrials keeps an even spread of the passing paths, and every other trial.
func selectTrials(trials []outcome.Trial, most int) (selected []outcome.Trial) {
	var passing []outcome.Trial
	for _, trial := range trials {
		if trial.Origin == outcome.FromPath {
			passing = append(passing, trial)
		} else {
			selected = append(selected, trial)
		}
	}
	count := min(len(passing), cmp.Or(most, maxPassing), maxPassing)
	for i := range count {
		selected = append(selected, passing[i*len(passing)/count])
	}
	return selected
}

// try runs an input on which the engine saw no defect.
func (j *judge) try(ctx context.Context, trial outcome.Trial) {
	fromFuzzer := trial.Origin == outcome.FromFuzzer
	if j.Replayer == nil {
		if fromFuzzer {
			j.lose(outcome.Loss{Kind: outcome.LossFuzzerOnly, Detail: "replay is turned off"})
		}
		return
	}
	class, suffix := report.ClassMemory, nativeSuffix
	if j.scope.Leaks {
		class = report.ClassLeak
	}
	if fromFuzzer {
		suffix = fuzzerSuffix
	}
	for _, path := range append([]string{trial.Witness}, trial.Retries...) {
		var c judged
		if c.load(path); c.values == nil {
			j.lose(outcome.Loss{Kind: outcome.LossReplay, Detail: c.ReplayDetail})
			return
		}
		if j.scope.Arbiter != nil {
			j.arbitrateTrial(ctx, c)
			return
		}
		result, err := j.Run(ctx, class, replay.Options{Witness: c.values, KeepHandlers: true})
		switch {
		case ctx.Err() != nil:
			j.lose(outcome.Loss{Kind: outcome.LossInterrupted})
			return
		case err != nil:
			j.lose(outcome.Loss{Kind: outcome.LossReplay, Detail: err.Error()})
			return
		// The engine has seen a passing path end, so a long native run of one is only a wait.
		// An input that a proof suggests may be slow for its length alone.
		case result.TimedOut && trial.Origin != outcome.FromPath && trial.Origin != outcome.FromProof:
			c.Class, c.Message, c.Suffix = report.ClassHang, "the target does not return", suffix
			c.Replay, c.ReplayDetail = result.Judge(&c.Finding)
			j.keep(c)
			return
		case result.Exceeded == replay.MemoryLimit && (fromFuzzer || trial.Origin == outcome.FromCorpus):
			c.Class, c.Message, c.Suffix = report.ClassAbort, "the target runs out of memory", suffix
			c.Replay, c.ReplayDetail = report.ReplayReproduced, fmt.Sprintf("it uses more than %d MB", result.Limits.MemoryMB)
			j.keep(c)
			return
		case j.record(result, c, suffix):
			return
		}
	}
	if fromFuzzer {
		j.lose(outcome.Loss{Kind: outcome.LossFuzzerOnly})
	}
}

// record makes a finding of each way in which a native run failed, and says whether there was one.
func (j *judge) record(result *replay.Outcome, witness judged, suffix string) (failed bool) {
	for _, failure := range result.Failures() {
		if len(failure.Classes) == 0 {
			continue // a signal from outside
		}
		found := judged{values: witness.values, cost: witness.cost, Finding: report.Finding{
			Class: failure.Classes[len(failure.Classes)-1], Suffix: suffix, Message: failure.What,
			Stdin: witness.Stdin, Files: witness.Files, Inputs: witness.Inputs,
			Replay: report.ReplayReproduced, ReplayDetail: failure.What,
		}}
		found.PlaceAt(outcome.Innermost(failure.First))
		if found.IsDefect() { // or else the harness has a gap of its own
			j.keep(found)
			failed = true
		}
	}
	return failed
}

func (j *judge) keep(found judged) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.native = append(j.native, found)
}

func (j *judge) lose(loss outcome.Loss) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.losses = append(j.losses, loss)
}
