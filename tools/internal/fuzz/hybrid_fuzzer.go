package fuzz

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"rules_hunt/tools/internal/outcome"
)

const (
	// leastPatience is how long a turn waits for libFuzzer after the engine, given a budget in time alone.
	leastPatience = time.Second
	// largeCorpus is the size past which inputs that add nothing are dropped.
	largeCorpus = 256
	// measurableInputs take longer than the start of their process.
	measurableInputs = 64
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

// fuzz is libFuzzer's half of a turn. Its time starts once it is built, as compiling is no part of the budget.
func (h *hybrid) fuzz(ctx context.Context, t turn, seeds corpus, engineDone <-chan time.Duration) (fuzzed [armCount]yield, err error) {
	left := max(h.timeLeft(), leastPatience)
	if err := h.awaitFuzzer(ctx); ctx.Err() != nil {
		return fuzzed, nil
	} else if err != nil {
		fuzzed[fuzzerShort].failure = &fuzzerError{err.Error()}
		return fuzzed, nil
	}
	ctx, stop := context.WithTimeout(ctx, left)
	defer stop()
	if h.MaxSteps == 0 && t[fuzzerShort].time == 0 {
		// The clock bounds this hunt anyway, so a target that is slow to fuzz need not starve the engine.
		go func() {
			select {
			case took := <-engineDone:
				time.AfterFunc(max(2*took, leastPatience), stop)
			case <-ctx.Done():
			}
		}()
	}
	for a, length := range []int{fuzzerShort: h.length, fuzzerLong: h.longest()} {
		if t[a].work == 0 {
			continue
		}
		starts := seeds.cut(length)
		if length > h.length {
			maps.Copy(starts, seeds.cut(h.InputBytes).stretched(length))
		}
		h.fuzzer.maxLength = length
		fuzzed[a], err = h.fuzzer.runFor(ctx, t[a], starts.without(h.crashes))
		if errors.As(err, &fuzzed[a].failure) {
			return fuzzed, nil
		} else if err != nil || h.FirstFinding && len(fuzzed[a].crashes) > 0 {
			return fuzzed, err
		}
	}
	return fuzzed, nil
}

// assess adds a turn's inputs to the corpus, and counts the edges that each arm was the first to reach.
// Those of libFuzzer's inputs that reach one guide the engine.
func (h *hybrid) assess(ctx context.Context, found [armCount]corpus) (edges [armCount]int, err error) {
	all, names, finder := maps.Clone(h.unassessed), h.unassessed.without(h.crashes).names(), map[string]arm{}
	for a := range armCount {
		for _, name := range found[a].without(all).without(h.crashes).names() {
			all[name], names, finder[name] = found[a][name], append(names, name), a
		}
	}
	// Where the engine has finished, the few inputs that are left to judge are not worth a process.
	if h.evidence.Fuzzing == nil || h.fuzzerFailed() || h.whole() && len(finder) <= largeCorpus || ctx.Err() != nil {
		maps.Copy(h.corpus, all)
		h.unassessed = all
		h.guide(found[fuzzerShort])
		h.guide(found[fuzzerLong])
		return edges, nil
	}
	start := time.Now()
	sorted, err := h.fuzzer.distilInOrder(ctx, all, names)
	if err != nil {
		return edges, err
	}
	if len(names) >= measurableInputs {
		h.inputTime = time.Since(start) / time.Duration(len(names))
	}
	for _, name := range names {
		fresh := slices.DeleteFunc(sorted.edges[name], func(edge int) bool { return h.edges[edge] })
		for _, edge := range fresh {
			h.edges[edge] = true
		}
		a, isNew := finder[name]
		if isNew {
			edges[a] += len(fresh)
		}
		// The engine's build is not optimised, so its inputs may reach lines that share an edge here.
		if _, isUseful := sorted.useful[name]; isUseful || a >= engineShort {
			h.corpus[name] = all[name]
		}
		if _, isUnjudged := sorted.unjudged[name]; isNew && a != engineShort && (len(fresh) > 0 || isUnjudged) {
			h.guide(corpus{name: all[name]})
		}
	}
	h.unassessed = corpus{}
	// Without value profiles few inputs are dropped, which on the clock does not repay a slow run of them all.
	isDear := h.MaxSteps == 0 && !h.fuzzer.profilesValues && h.corpusTime() > leastTurn/4
	if err := h.absorb(yield{crashes: sorted.crashes}); err != nil || isDear || len(h.corpus) <= max(largeCorpus, 2*h.thinnedTo) {
		return edges, err
	}
	_, err = h.thin(ctx)
	return edges, err
}

// runGiven runs each of the user's inputs once, whole, where the turns would cut some or drown in them.
func (h *hybrid) runGiven(ctx context.Context) error {
	if len(h.given) <= largeCorpus && len(h.given.longerThan(h.longest())) == 0 {
		return nil
	}
	start := time.Now()
	if h.awaitFuzzer(ctx) != nil {
		return nil // the first turn meets the same failure, and reports it
	}
	h.excuseBuild(start)
	sorted, err := h.thin(ctx)
	if err != nil || ctx.Err() != nil {
		return err
	}
	h.short.guides, h.long.guides, h.unassessed = corpus{}, corpus{}, maps.Clone(sorted.guides)
	h.guide(sorted.guides)
	return h.tryNatively(sorted.unjudged.without(h.crashes), outcome.FromCorpus)
}

// thin drops the inputs that add nothing to shorter ones.
func (h *hybrid) thin(ctx context.Context) (distilled, error) {
	sorted, err := h.fuzzer.distil(ctx, h.corpus.without(h.crashes))
	if err != nil || ctx.Err() != nil {
		return sorted, err
	}
	maps.Copy(sorted.useful, sorted.guides)
	h.corpus, h.thinnedTo = sorted.useful, len(sorted.useful)
	return sorted, h.absorb(yield{crashes: sorted.crashes})
}
