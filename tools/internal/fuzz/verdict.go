package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"rules_hunt/tools/internal/finding"
	"rules_hunt/tools/internal/ktest"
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
		return Verdict{NotCovered, "stopped at the limit on " + outcome.Exceeded}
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
	search.Out, search.SeedDirs = filepath.Join(scratch, "out"), []string{filepath.Join(scratch, "seeds")}
	search.OnlySeeds, search.Leaks, search.Workers = true, r.Plan.Leaks, 1
	if err := writeSeeds(search.SeedDirs[0], []*ktest.Test{r.Plan.Witness(r.InputBytes, inputs...)}); err != nil {
		return Verdict{}, err
	}
	if err := cmp.Or(pipeline.Hunt(ctx, r.Tools, search), ctx.Err()); err != nil {
		return Verdict{}, err
	}
	run, err := finding.Read(search.Out)
	switch {
	case err != nil:
		return Verdict{}, err
	case len(run.Defects) > 0:
		f := run.Defects[0][0].Finding
		r.placeAtStart(&f)
		if !f.IsDefect() {
			return Verdict{NotCovered, f.Message}, nil
		}
		return Verdict{Fail, fmt.Sprintf("%s at %s:%d", f.Class, f.File, f.Line)}, nil
	case run.Explored.Completed > 0:
		return Verdict{Result: Pass}, nil
	case len(run.Incomplete) > 0:
		return Verdict{NotCovered, run.Incomplete[0].Reason}, nil
	}
	return Verdict{NotCovered, "an assumption is false"}, nil
}
