package fuzz

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

const (
	// firstSteps is the budget of the first round, in which the engine hunts alone: a small target
	// is exhausted before libFuzzer is even built.
	firstSteps = 4_000_000
	// growth multiplies the budget each round. The engine starts afresh every time, so the rounds
	// before the last must cost less than it does.
	growth = 3
	// stepsPerRun sets libFuzzer's run count so that the two halves of a round take about as long.
	stepsPerRun = 100
	// kleeSlowdown is roughly how many of the built-in engine's steps take as long as one of KLEE's.
	kleeSlowdown = 20
	// leastPatience is how long a round waits for libFuzzer after the engine, given a budget in time alone.
	leastPatience = 3 * time.Second
	// largeCorpus is the size past which following every input would leave the engine no steps to solve with.
	largeCorpus = 256
	// crashSteps bounds the engine's run on one crashing input, which may never end.
	crashSteps = 100_000_000
)

// alternate runs rounds until the engine has explored everything, or the budget is spent.
func (h *hunt) alternate(ctx context.Context, f *fuzzer) error {
	steps, runs := uint64(firstSteps), uint64(0)
	if h.Engine == pipeline.KLEE {
		steps /= kleeSlowdown
	}
	left := h.MaxSteps
	if left == 0 {
		left = math.MaxInt64
	}
	var previous time.Duration
	for exploring := true; ; {
		if left/2 < steps {
			steps = left
		}
		start, roundSteps, roundRuns := time.Now(), steps, runs
		if runs > 0 && h.isLastRound(previous) {
			roundSteps, roundRuns = math.MaxInt64, math.MaxInt32
		}
		run, err := h.round(ctx, f, roundSteps, roundRuns, exploring)
		previous = time.Since(start)
		if err != nil || run != nil && run.whole() {
			return err
		}
		// A run that ended within its budget lost paths that more steps would not bring back.
		exploring = run != nil && run.steps() >= roundSteps
		fuzzing := h.Warning == ""
		h.OutOfTime = h.MaxSteps == 0 && h.timeLeft() <= 0
		if left -= steps; ctx.Err() != nil || h.timeLeft() <= 0 || h.FirstFinding && h.failed || !exploring && !fuzzing {
			break
		}
		if left == 0 {
			if runs > 0 {
				break
			}
			exploring = false // a budget too small for a second round still gets libFuzzer's first
		}
		steps, runs = steps*growth, cmp.Or(runs, firstSteps/stepsPerRun)*growth
	}
	return h.followRest(ctx, steps)
}

// isLastRound reports whether the clock would cut the next round but one short. A fresh start of both
// halves would then gain less than going on. One worker runs them in turn, so each keeps its budget.
func (h *hunt) isLastRound(previous time.Duration) bool {
	return h.MaxSteps == 0 && h.Workers > 1 && h.timeLeft() < previous*(growth+growth*growth/2)
}

// timeLeft keeps back a twentieth of the budget for followRest.
func (h *hunt) timeLeft() time.Duration {
	if h.deadline.IsZero() {
		return math.MaxInt64
	}
	return time.Until(h.deadline) - h.MaxTime/20
}

// unsharded is the engine's options for one round.
func (h *hunt) unsharded(steps uint64) pipeline.HuntOptions {
	search := h.HuntOptions.HuntOptions
	search.MaxSteps, search.Shard, search.Shards = steps, 0, 0
	return search
}

// round runs the engine and libFuzzer side by side, both from the corpus as it stands. If one makes
// the other's work needless, that work is stopped and dropped, whatever point it had reached.
func (h *hunt) round(ctx context.Context, f *fuzzer, steps, runs uint64, exploring bool) (*engineRun, error) {
	engineCtx, stopEngine := context.WithCancel(ctx)
	defer stopEngine()
	fuzzerCtx, stopFuzzer := context.WithTimeout(ctx, h.timeLeft())
	defer stopFuzzer()
	seeds, fuzzing := h.corpus.without(h.crashes), runs > 0 && h.Warning == ""
	canThin := fuzzing && f.binary != ""
	search := h.unsharded(steps)
	if fuzzing {
		search.Workers = max(1, search.Workers-1)
	}

	var run *engineRun
	var fuzzed yield
	var group errgroup.Group
	group.SetLimit(max(1, min(h.Workers, 2)))
	if exploring {
		group.Go(func() (err error) {
			start := time.Now()
			if canThin {
				if err := h.thin(engineCtx, f); err != nil {
					return err
				}
			}
			if search.MaxTime > 0 {
				search.MaxTime = max(h.timeLeft(), time.Millisecond)
			}
			run, err = h.runEngine(engineCtx, search, h.witnesses(h.corpus.without(h.crashes).without(h.spare)))
			if err != nil || run.whole() || h.FirstFinding && run.hasDefect() {
				stopFuzzer()
			} else if h.MaxSteps == 0 {
				// The clock bounds this hunt anyway, so a target that is slow to fuzz need not starve the engine.
				time.AfterFunc(max(2*time.Since(start), leastPatience), stopFuzzer)
			}
			return err
		})
	}
	if fuzzing {
		group.Go(func() (err error) {
			if fuzzed, err = h.fuzz(fuzzerCtx, f, seeds, runs); err != nil || h.FirstFinding && len(fuzzed.crashes) > 0 {
				stopEngine()
			}
			return err
		})
	}
	err := group.Wait()
	if run != nil {
		maps.Copy(h.followed, seeds)
		if err = errors.Join(err, h.keep(run, true)); run.whole() {
			return run, err
		}
	}
	if err != nil || !fuzzing {
		return run, err
	}
	return run, h.absorb(ctx, fuzzed)
}

// thin drops the inputs of a large corpus that add nothing, but for the user's own.
func (h *hunt) thin(ctx context.Context, f *fuzzer) error {
	if len(h.corpus) <= largeCorpus {
		return nil
	}
	useful, guides, err := f.distil(ctx, h.corpus.without(h.crashes))
	if err != nil || ctx.Err() != nil {
		return err
	}
	maps.Copy(useful, guides)
	maps.Copy(useful, h.given)
	h.corpus, h.spare = useful, useful.without(guides)
	return nil
}

// fuzz is libFuzzer's half of a round. A target that libFuzzer cannot run is left to the engine.
func (h *hunt) fuzz(ctx context.Context, f *fuzzer, seeds corpus, runs uint64) (yield, error) {
	if f.binary == "" {
		built := make(chan error, 1)
		var binary string
		go func() {
			var err error
			binary, err = h.Fuzzer()
			built <- err
		}()
		select {
		case <-ctx.Done():
			return yield{}, nil
		case err := <-built:
			if err == nil {
				f.binary, err = filepath.Abs(binary)
			}
			if err != nil && ctx.Err() == nil {
				h.Warning = (&fuzzerError{err.Error()}).Error()
			}
			if err != nil {
				return yield{}, nil
			}
		}
	}
	fuzzed, err := f.run(ctx, seeds, runs, h.FirstFinding)
	if broken := (*fuzzerError)(nil); errors.As(err, &broken) {
		h.Warning, err = broken.Error(), nil
	}
	return fuzzed, err
}

// absorb adds libFuzzer's inputs to the corpus, and has the engine explain each new crash.
func (h *hunt) absorb(ctx context.Context, fuzzed yield) error {
	if fuzzed.runs > 0 {
		if h.Fuzzing == nil {
			h.Fuzzing = &report.Fuzzing{}
		}
		h.Fuzzing.Rounds++
		h.Fuzzing.Runs += fuzzed.runs
	}
	maps.Copy(h.corpus, fuzzed.found)
	fresh := fuzzed.crashes.without(h.crashes)
	maps.Copy(h.crashes, fresh)
	for _, name := range fresh.names() {
		crash := corpus{name: fresh[name]}
		run, err := h.follow(ctx, crash, crashSteps)
		if err != nil {
			return err
		}
		if !run.hasDefect() {
			if err := crash.write(filepath.Join(h.Out, crashesFolder)); err != nil {
				return err
			}
		}
	}
	return nil
}

// followRest gives the engine the inputs of libFuzzer's last round, so that their lines count as
// covered and the checks that only the engine makes are made.
func (h *hunt) followRest(ctx context.Context, steps uint64) error {
	rest := h.corpus.without(h.followed).without(h.crashes)
	if len(rest) == 0 || ctx.Err() != nil || h.FirstFinding && h.failed {
		return nil
	}
	_, err := h.follow(ctx, rest, steps)
	return err
}

// follow runs the engine along the inputs' paths only.
func (h *hunt) follow(ctx context.Context, inputs corpus, steps uint64) (*engineRun, error) {
	search := h.unsharded(steps)
	search.OnlySeeds, search.SeedDirs = true, nil
	if search.MaxTime > 0 {
		search.MaxTime = max(h.MaxTime/20, time.Second)
	}
	run, err := h.runEngine(ctx, search, h.witnesses(inputs))
	if run != nil {
		err = errors.Join(err, h.keep(run, false))
	}
	return run, err
}
