package pipeline

import (
	"context"
	"os"
	"slices"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/witness"
)

// mostPasses bounds the searches behind unconfirmed findings; each may meet new ones.
const mostPasses = 4

// lookBehind searches the paths that ended at findings which the native build did not confirm. The
// program goes on there, so a true defect may follow. It returns the evidence, and a loss if it could
// not follow them all.
func (j *judge) lookBehind(ctx context.Context, search *HuntOptions) (*outcome.Run, error) {
	evidence, followed, isWhole := &outcome.Run{}, 0, true
	for range mostPasses {
		unconfirmed := j.withVerdict(report.ReplayEngineOnly)
		if len(unconfirmed) <= followed || search == nil || j.scope.Arbiter != nil || !search.Engine.Traits().PassesOver || ctx.Err() != nil {
			break
		}
		run, err := j.passOver(ctx, *search, unconfirmed)
		if err != nil {
			return nil, err
		}
		evidence = outcome.Merge(evidence, &outcome.Run{Coverage: run.Coverage, Assumptions: run.Assumptions})
		followed, isWhole = len(unconfirmed), run.Whole()
	}
	if left := len(j.withVerdict(report.ReplayEngineOnly)); left > followed || left > 0 && !isWhole {
		evidence.Lose(outcome.Loss{Kind: outcome.LossUnconfirmed})
	}
	return evidence, nil
}

// passOver hunts again from the findings' witnesses, with a share of the budget, and judges what it finds.
func (j *judge) passOver(ctx context.Context, search HuntOptions, unconfirmed []judged) (*outcome.Run, error) {
	folder, err := os.MkdirTemp("", "hunt-behind-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	search.Out, search.Shard, search.Shards, search.Progress, search.Leaks = folder, 0, 0, nil, j.scope.Leaks
	search.MaxTime, search.MaxSteps = search.MaxTime/mostPasses, (search.MaxSteps+mostPasses-1)/mostPasses
	search.Seeds, search.ExtraFlags = nil, slices.Clone(search.ExtraFlags)
	for _, c := range unconfirmed {
		search.Seeds = append(search.Seeds, c.values)
		if c.File != "" {
			search.ExtraFlags = append(search.ExtraFlags, "--pass-over="+c.Key())
		}
		if search.LongModule != "" && witness.Capacity(c.values) == MaxInputBytes {
			search.Module = search.LongModule
		}
	}
	run, err := Hunt(ctx, j.Tools, search)
	if run == nil {
		return nil, err
	}
	j.add(ctx, run) // after a crash too, which the run holds as a loss
	return run, nil
}
