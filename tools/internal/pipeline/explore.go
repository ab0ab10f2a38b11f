package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/toolchain"
	"rules_hunt/tools/internal/witness"
)

const (
	// FirstSteps is the budget of a first round on the built-in engine: a fraction of a second.
	FirstSteps = 4_000_000
	// Growth multiplies the budget each round. The engine starts afresh every time, so the rounds
	// before the last must cost less than it does.
	Growth = 3
	// StretchedSeeds is how many short inputs are made long, to start a search of longer ones.
	StretchedSeeds = 8
	// longShare divides the budget for the longer inputs: within one of time, on top of one of steps.
	longShare = 8
)

// Explore is Hunt, and then, given a LongModule, a search of longer inputs. That goes on in rounds
// for as long as they reach new lines, and claims nothing unless it ends by itself.
func Explore(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions) (*outcome.Run, error) {
	if opts.OnlySeeds {
		opts.Module = cmp.Or(opts.LongModule, opts.Module) // which fits a seed of any length
	}
	if opts.LongModule == "" || opts.Shard > 0 || opts.OnlySeeds {
		return Hunt(ctx, tools, opts)
	}
	deadline, short := time.Now().Add(opts.MaxTime), opts
	short.MaxTime -= opts.MaxTime / longShare
	run, err := Hunt(ctx, tools, short)
	if err != nil || !run.ReadsStream {
		return run, err
	}
	left := uint64(math.MaxInt64)
	if opts.MaxSteps > 0 {
		left = opts.MaxSteps/longShare + 1
	}
	long := opts
	long.Module, long.Shards, long.Progress = opts.LongModule, 0, nil
	long.MaxSteps = FirstSteps / opts.Engine.Traits().StepCost
	isOver := func() bool {
		return opts.FirstFinding && run.HasDefect() && (!opts.Compares || run.Lost(outcome.LossFirstFinding))
	}
	for round, gaining := 1, true; gaining && left > 0 && ctx.Err() == nil && !isOver(); round++ {
		if opts.MaxTime > 0 {
			long.MaxTime = max(time.Until(deadline), opts.MaxTime/longShare/2)
		}
		long.MaxSteps, long.Out = min(long.MaxSteps, left), filepath.Join(opts.Out, fmt.Sprintf("long%d", round))
		long.Seeds = slices.Concat(opts.LongSeeds, opts.Seeds, stretched(run.Trials))
		var longer *outcome.Run
		if longer, err = Hunt(ctx, tools, long); longer == nil {
			return nil, err
		}
		before, _ := outcome.CountLines(run.Coverage...)
		run = outcome.Merge(run, longer.Beyond())
		run.Longer = &outcome.Longer{Bytes: MaxInputBytes, Whole: longer.Whole()}
		after, _ := outcome.CountLines(run.Coverage...)
		gaining = err == nil && after > before && longer.Lost(outcome.LossSteps)
		left, long.MaxSteps = left-long.MaxSteps, long.MaxSteps*Growth
	}
	return run, errors.Join(err, run.Save(opts.Out))
}

// stretched makes long seeds of the last paths to reach new code, which tend to reach the furthest.
func stretched(passed []outcome.Trial) (seeds []*ktest.Test) {
	for _, trial := range passed[max(0, len(passed)-StretchedSeeds):] {
		if test, err := ktest.Read(trial.Witness); err == nil { // a corrupt one is named when it is replayed
			seeds = append(seeds, witness.Stretch(test, MaxInputBytes))
		}
	}
	return seeds
}
