package fuzz

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
)

const (
	// leastPatience is how long a round waits for libFuzzer after the engine, given a budget in time alone.
	leastPatience = time.Second
	// largeCorpus is the size past which following every input would leave the engine no steps to solve with.
	largeCorpus = 256
	// crashSteps bounds the engine's run on the crashing inputs, which may never end.
	crashSteps = 100_000_000
)

// round is one run of the engine and one of libFuzzer, side by side.
type round struct {
	long     bool // the engine takes inputs past the bound, and so claims nothing
	explores bool // the engine takes part
	steps    uint64
	runs     uint64 // none leaves libFuzzer out
	length   int    // of libFuzzer's longest input
	time     time.Duration
}

// play runs a round from the corpus as it stands, and returns the engine's run, if it had one.
func (h *hunt) play(ctx context.Context, r round) (*outcome.Run, error) {
	fuzzing := r.runs > 0 && !h.fuzzerFailed()
	if fuzzing && h.fuzzer.binary != "" && len(h.corpus) > largeCorpus {
		if _, err := h.thin(ctx); err != nil {
			return nil, err
		}
	}
	seeds, search := h.corpus.without(h.crashes), h.unsharded(r.steps, r.long)
	guides, capacity := seeds.without(h.spare), h.InputBytes
	if r.long && h.goesLong() {
		stretched := guides.cut(h.InputBytes).stretched(r.length)
		guides, capacity = guides.longerThan(h.InputBytes), r.length
		maps.Copy(guides, stretched)
		maps.Copy(seeds, stretched.without(h.crashes))
	}
	search.Seeds = slices.Concat(search.Seeds, h.witnesses(guides, capacity))
	if fuzzing {
		search.Workers = max(1, search.Workers-1)
	}
	if search.MaxTime > 0 {
		search.MaxTime = max(r.time, time.Millisecond)
	}

	engineCtx, stopEngine := context.WithCancel(ctx)
	defer stopEngine()
	fuzzerCtx, stopFuzzer := context.WithCancel(ctx)
	defer stopFuzzer()
	before := *h.fuzzer
	before.saved = maps.Clone(before.saved)
	var run *outcome.Run
	var fuzzed yield
	var engineEnd time.Time
	var group errgroup.Group
	group.SetLimit(max(1, min(h.Workers, 2)))
	start := time.Now()
	engineDone := make(chan time.Duration, 1)
	if r.explores {
		group.Go(func() (err error) {
			run, err = h.runEngine(engineCtx, search)
			// libFuzzer gets a round of its own after one that leaves nothing within the bound.
			if err != nil || !r.long && run.Whole() || h.FirstFinding && run.HasDefect() {
				stopFuzzer()
			}
			engineEnd = time.Now()
			engineDone <- engineEnd.Sub(start)
			return err
		})
	} else if h.whole() {
		engineDone <- 0
	}
	if fuzzing {
		group.Go(func() (err error) {
			if fuzzed, err = h.fuzz(fuzzerCtx, r, seeds, engineDone); err != nil || h.FirstFinding && len(fuzzed.crashes) > 0 {
				stopEngine()
			}
			return err
		})
	}
	err := group.Wait()
	if before.binary == "" {
		h.excuseBuild(cmp.Or(engineEnd, start))
	}
	if run != nil {
		maps.Copy(h.followed, h.spare)
		maps.Copy(h.followed, guides.without(guides.longerThan(capacity)))
		// How far libFuzzer had come when it was stopped depends on the machine, so its work is dropped.
		if err = errors.Join(err, h.keepRound(run, r.long)); !r.long && run.Whole() {
			*h.fuzzer = before
			return run, err
		}
	}
	if err != nil || !fuzzing {
		return run, err
	}
	if r.length > h.InputBytes && fuzzed.runs > 0 {
		h.evidence.Longer = cmp.Or(h.evidence.Longer, &outcome.Longer{Bytes: r.length})
	}
	return run, h.absorb(ctx, fuzzed)
}

func (h *hunt) keepRound(run *outcome.Run, long bool) error {
	if long {
		h.evidence.Longer = &outcome.Longer{Bytes: pipeline.MaxInputBytes, Whole: run.Whole()}
		return h.keep(run.Beyond())
	}
	// The end of the time budget may have cut this round shorter than the one before.
	if h.decisive == nil || run.Whole() || run.Counts.Paths >= h.decisive.Counts.Paths {
		h.decisive = run
	}
	return h.keep(run.Sample())
}

// unsharded is the engine's options for one run.
func (h *hunt) unsharded(steps uint64, long bool) pipeline.HuntOptions {
	search := h.HuntOptions.HuntOptions
	search.MaxSteps, search.Shard, search.Shards = steps, 0, 0
	if long {
		search.Module = search.LongModule
	}
	return search
}

// awaitFuzzer waits for libFuzzer's build, unless ctx ends first.
func (h *hunt) awaitFuzzer(ctx context.Context) error {
	if h.fuzzer.binary != "" {
		return nil
	}
	built := make(chan error, 1)
	var binary string
	go func() {
		var err error
		binary, err = h.Fuzzer()
		built <- err
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-built:
		if err == nil {
			h.builtAt = time.Now()
			h.fuzzer.binary, err = filepath.Abs(binary)
		}
		return err
	}
}

// excuseBuild gives back the time for which the hunt has only waited for libFuzzer's build.
func (h *hunt) excuseBuild(idleSince time.Time) {
	if !h.deadline.IsZero() && h.builtAt.After(idleSince) {
		h.deadline = h.deadline.Add(h.builtAt.Sub(idleSince))
	}
}

// fuzz is libFuzzer's half of a round. Its time starts once it is built, as compiling is no part of the budget.
func (h *hunt) fuzz(ctx context.Context, r round, seeds corpus, engineDone <-chan time.Duration) (yield, error) {
	if err := h.awaitFuzzer(ctx); ctx.Err() != nil {
		return yield{}, nil
	} else if err != nil {
		return yield{failure: &fuzzerError{err.Error()}}, nil
	}
	ctx, stop := context.WithTimeout(ctx, max(min(r.time, h.timeLeft()), leastPatience))
	defer stop()
	if h.MaxSteps == 0 {
		// The clock bounds this hunt anyway, so a target that is slow to fuzz need not starve the engine.
		go func() {
			select {
			case took := <-engineDone:
				time.AfterFunc(max(2*took, leastPatience), stop)
			case <-ctx.Done():
			}
		}()
	}
	h.fuzzer.maxLength = r.length
	fuzzed, err := h.fuzzer.run(ctx, seeds.cut(r.length).without(h.crashes), r.runs)
	if errors.As(err, &fuzzed.failure) {
		err = nil
	}
	return fuzzed, err
}

// runGiven runs each of the user's inputs once, whole, where the rounds would cut some or drown in them.
func (h *hunt) runGiven(ctx context.Context) error {
	if len(h.given) <= largeCorpus && len(h.given.longerThan(h.longest())) == 0 {
		return nil
	}
	start := time.Now()
	if h.awaitFuzzer(ctx) != nil {
		return nil // the first round meets the same failure, and reports it
	}
	h.excuseBuild(start)
	unjudged, err := h.thin(ctx)
	if err != nil || ctx.Err() != nil {
		return err
	}
	return h.tryNatively(unjudged.without(h.crashes), outcome.FromCorpus)
}

// thin drops the inputs that add nothing. It returns those that libFuzzer did not get through.
func (h *hunt) thin(ctx context.Context) (corpus, error) {
	inputs := h.corpus.without(h.crashes)
	if len(inputs) == 0 {
		return nil, nil
	}
	names := inputs.names()
	h.fuzzer.maxLength = max(1, len(inputs[names[len(names)-1]]))
	sorted, err := h.fuzzer.distil(ctx, inputs)
	if err != nil || ctx.Err() != nil {
		return nil, err
	}
	maps.Copy(sorted.useful, sorted.guides)
	h.corpus, h.spare = sorted.useful, sorted.useful.without(sorted.guides)
	return sorted.unjudged, h.absorb(ctx, yield{crashes: sorted.crashes})
}

// absorb adds libFuzzer's inputs to the corpus. The engine explains each new crash if it can, and the
// native build has the last word.
func (h *hunt) absorb(ctx context.Context, fuzzed yield) error {
	if fuzzed.runs > 0 || fuzzed.failure != nil {
		h.evidence.Fuzzing = cmp.Or(h.evidence.Fuzzing, &outcome.Fuzzing{})
		h.evidence.Fuzzing.Rounds++
		h.evidence.Fuzzing.Runs += fuzzed.runs
	}
	if fuzzed.failure != nil {
		h.evidence.Fuzzing.Failure = fuzzed.failure.Error()
	}
	maps.Copy(h.corpus, fuzzed.found)
	fresh := fuzzed.crashes.without(h.crashes)
	err := h.tryNatively(fresh, outcome.FromFuzzer)
	maps.Copy(h.crashes, fresh)
	return errors.Join(err, h.follow(ctx, fresh, crashSteps))
}

// followRest gives the engine the inputs of libFuzzer's last round, so that their lines count as
// covered and the checks that only the engine makes are made.
func (h *hunt) followRest(ctx context.Context, steps uint64) error {
	rest := h.corpus.without(h.followed).without(h.crashes)
	if h.whole() {
		rest = rest.longerThan(h.InputBytes)
	}
	if h.mustStop(ctx) || h.evidence.Longer != nil && h.evidence.Longer.Whole {
		return nil
	}
	return h.follow(ctx, rest, steps)
}

// follow runs the engine along the inputs' paths only.
func (h *hunt) follow(ctx context.Context, inputs corpus, steps uint64) error {
	long := inputs.longerThan(h.InputBytes)
	for _, part := range []struct {
		inputs corpus
		long   bool
	}{{inputs.without(long), false}, {long, true}} {
		if len(part.inputs) == 0 || part.long && !h.goesLong() {
			continue
		}
		search, capacity, sample := h.unsharded(steps, part.long), h.InputBytes, (*outcome.Run).Sample
		if part.long {
			capacity, sample = h.longest(), (*outcome.Run).Beyond
		}
		search.OnlySeeds, search.SeedDirs, search.Seeds = true, nil, h.witnesses(part.inputs, capacity)
		if search.MaxTime > 0 {
			search.MaxTime = max(h.MaxTime/40, time.Second)
		}
		run, err := h.runEngine(ctx, search)
		if run != nil {
			err = errors.Join(err, h.keep(sample(run)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
