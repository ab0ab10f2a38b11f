package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/toolchain"
)

// Result is what one run makes of given inputs.
type Result string

// The results.
const (
	Pass       Result = "pass"
	Fail       Result = "fail"
	NotCovered Result = "not covered"
)

// Verdict is a result and its reason.
type Verdict struct {
	Result Result `json:"result"`
	Detail string `json:"detail,omitempty"`
}

func (v Verdict) String() string {
	if v.Detail == "" {
		return string(v.Result)
	}
	return fmt.Sprintf("%s (%s)", v.Result, report.Plain(v.Detail))
}

// Runner gives inputs to an imported target, natively and under the engine.
type Runner struct {
	*Target
	Tools toolchain.Toolchain
	// Search holds the linked module and the limits of one run.
	Search   pipeline.HuntOptions
	Replayer *pipeline.Replayer
}

// uncovered says why the driver cannot be given the inputs, one for each call, if it cannot.
func (t *Target) uncovered(inputs [][]byte) string {
	switch {
	case slices.ContainsFunc(inputs, func(input []byte) bool { return len(input) > t.InputBytes }):
		return fmt.Sprintf("longer than --input-bytes %d", t.InputBytes)
	case t.Plan.Calls > 0 && len(inputs) > t.Plan.Calls:
		return fmt.Sprintf("more calls than --stateful %d", t.Plan.Calls)
	}
	return ""
}

// Native runs the driver and the target under ASan and UBSan.
func (r *Runner) Native(ctx context.Context, inputs ...[]byte) (Verdict, error) {
	if why := r.uncovered(inputs); why != "" {
		return Verdict{NotCovered, why}, nil
	}
	outcome, err := r.Replayer.Run(ctx, report.ClassMemory, replay.Options{Witness: r.Plan.Witness(r.InputBytes, inputs...)})
	if err != nil {
		return Verdict{}, err
	}
	return verdictOf(outcome), nil
}

func verdictOf(outcome *replay.Outcome) Verdict {
	switch failure := outcome.Failure(); {
	case outcome.TimedOut:
		return Verdict{Fail, fmt.Sprintf("still running after %s", outcome.Limits.Time)}
	case outcome.Exceeded != "":
		return Verdict{NotCovered, "stopped at the limit on " + string(outcome.Exceeded)}
	case failure == nil:
		return Verdict{Result: Pass}
	case len(failure.Stack) == 0:
		return Verdict{Fail, failure.What}
	default:
		return Verdict{Fail, fmt.Sprintf("%s at %s:%d", failure.What, failure.Stack[0].File, failure.Stack[0].Line)}
	}
}

// Engine follows the inputs' path under the engine. It passes only if that path ends normally.
func (r *Runner) Engine(ctx context.Context, inputs ...[]byte) (Verdict, error) {
	if why := r.uncovered(inputs); why != "" {
		return Verdict{NotCovered, why}, nil
	}
	scratch, err := os.MkdirTemp("", "hunt-input-")
	if err != nil {
		return Verdict{}, err
	}
	defer os.RemoveAll(scratch)
	search := r.Search
	search.Out, search.Seeds = scratch, []*ktest.Test{r.Plan.Witness(r.InputBytes, inputs...)}
	search.OnlySeeds, search.Leaks, search.Workers = true, r.Scope().Leaks, 1
	run, err := pipeline.Hunt(ctx, r.Tools, search)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return Verdict{}, err
	}
	cutShort := slices.IndexFunc(run.Losses, func(loss outcome.Loss) bool { return loss.Kind != outcome.LossSeedsOnly })
	switch {
	case len(run.Faults) > 0 && !run.Faults[0].IsDefect():
		return Verdict{NotCovered, run.Faults[0].Message}, nil
	case len(run.Faults) > 0:
		at := r.orStart(run.Faults[0].Frame)
		return Verdict{Fail, fmt.Sprintf("%s at %s:%d", run.Faults[0].Ending.Class(), at.File, at.Line)}, nil
	case run.Counts.Completed > 0:
		return Verdict{Result: Pass}, nil
	case cutShort >= 0:
		return Verdict{NotCovered, run.Losses[cutShort].Reason()}, nil
	}
	return Verdict{NotCovered, "an assumption is false"}, nil
}
