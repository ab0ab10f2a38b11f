package fuzz

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"time"

	"rules_hunt/tools/internal/outcome"
)

const (
	// leastPatience is how long a turn waits for libFuzzer after the engine, given a budget in time alone.
	leastPatience = time.Second
	// largeCorpus is the size past which inputs that add nothing are dropped.
	largeCorpus = 256
)

// awaitFuzzer waits for libFuzzer's build, unless ctx ends first.
func (h *hybrid) awaitFuzzer(ctx context.Context) error {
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
func (h *hybrid) excuseBuild(idleSince time.Time) {
	if waited := h.builtAt.Sub(idleSince); !h.deadline.IsZero() && h.builtAt.After(idleSince) {
		h.deadline, h.started = h.deadline.Add(waited), h.started.Add(waited)
	}
}

// fuzz is the fuzzer's part of a turn. Its time starts once it is built, as compiling is no part of the budget.
func (h *hybrid) fuzz(ctx context.Context, allowed stint, seeds corpus, engineDone <-chan time.Duration) (yield, error) {
	left := cmp.Or(allowed.time, max(h.timeLeft(), leastPatience))
	if err := h.awaitFuzzer(ctx); ctx.Err() != nil {
		return yield{}, nil
	} else if err != nil {
		return yield{failure: &fuzzerError{err.Error()}}, nil
	}
	ctx, stop := context.WithTimeout(ctx, left)
	defer stop()
	if h.MaxSteps == 0 && allowed.time == 0 {
		// The clock bounds this hunt anyway, so a target that is slow to fuzz need not starve the engine.
		go func() {
			select {
			case took := <-engineDone:
				time.AfterFunc(max(2*took, leastPatience), stop)
			case <-ctx.Done():
			}
		}()
	}
	return asFailure(h.fuzzer.run(ctx, seeds, seeds.names(), allowed.work))
}

// asFailure lets the hunt go on without a fuzzer that cannot start.
func asFailure(fuzzed yield, err error) (yield, error) {
	if errors.As(err, &fuzzed.failure) {
		return fuzzed, nil
	}
	return fuzzed, err
}

// assess gives the fuzzer the engine's inputs, and counts the edges that each arm was the first to reach.
// The longer inputs that reach one guide the search within the bound.
func (h *hybrid) assess(ctx context.Context, leads [armCount]corpus) (edges [armCount]int, err error) {
	var names []string
	for _, some := range leads {
		maps.Copy(h.unassessed, some)
		names = append(names, some.without(h.crashes).names()...)
	}
	if h.evidence.Fuzzing == nil || h.fuzzerIsOut() || h.whole() || ctx.Err() != nil {
		return edges, nil
	}
	judged, err := asFailure(h.fuzzer.run(ctx, h.unassessed, names, 0))
	for a, some := range leads {
		for name, input := range some {
			if edges[a] += judged.worth[name]; arm(a) == engineLong && judged.mayGuide(name) {
				h.guide(corpus{name: input})
			}
		}
		h.unassessed = h.unassessed.without(some.without(judged.unjudged))
	}
	return edges, errors.Join(err, h.absorb(judged))
}

// runGiven runs each of the user's inputs once, whole, where the engine would cut some or drown in them.
// It drops those that add nothing to shorter ones.
func (h *hybrid) runGiven(ctx context.Context) error {
	if len(h.given) <= largeCorpus && len(h.given.longerThan(h.longest())) == 0 {
		return nil
	}
	start := time.Now()
	if h.awaitFuzzer(ctx) != nil {
		return nil // the first turn meets the same failure, and reports it
	}
	h.excuseBuild(start)
	judged, err := asFailure(h.fuzzer.judge(ctx, h.given))
	if err != nil || ctx.Err() != nil || judged.failure != nil {
		return err
	}
	h.short.guides, h.long.guides, h.unassessed = corpus{}, corpus{}, corpus{}
	for name, input := range h.given {
		if !judged.mayBeUseful(name) {
			delete(h.corpus, name)
		} else if judged.mayGuide(name) {
			h.guide(corpus{name: input})
		}
	}
	if err := h.absorb(judged); err != nil {
		return err
	}
	return h.tryNatively(judged.unjudged.without(h.crashes), outcome.FromCorpus)
}
