package fuzz

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/leg"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
)

// hybrid is a hunt in which libFuzzer and the engine take each other's inputs.
type hybrid struct {
	*hunt
	fuzzer      *fuzzer
	short, long side
	started     time.Time
	builtAt     time.Time // when libFuzzer's build was first seen to be done

	gains      gains
	unassessed corpus // the inputs that the fuzzer has yet to run
}

func (h *hunt) runHybrid(ctx context.Context, words dictionary) error {
	scratch, err := os.MkdirTemp("", "hunt-fuzz-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if scratch, err = filepath.Abs(scratch); err != nil {
		return err
	}
	f := newFuzzer(h.Setting, scratch)
	f.words, f.longest, f.leaks, f.stopsAtFailure = words, h.longest(), h.Leaks && h.Plan.Channel == fuzzimport.Call, h.FirstFinding
	f.starts = int(h.RandomSeed%(1<<21)) << 10 // so that no two seeds share a start
	both := &hybrid{
		hunt: h, fuzzer: f, started: time.Now(), unassessed: maps.Clone(h.given),
		short: newSide(h.InputBytes, false), long: newSide(pipeline.MaxInputBytes, true),
	}
	both.guide(h.given)
	err = both.alternate(ctx)
	maps.Copy(h.corpus, f.mutants())
	return errors.Join(err, both.finish(ctx, &both.short, err), both.finish(ctx, &both.long, err))
}

// play runs a turn, and returns how many new edges each arm reached.
func (h *hybrid) play(ctx context.Context, t turn) (edges [armCount]int, err error) {
	fuzzes := t[fuzzing].work > 0 && !h.fuzzerIsOut()
	fuzzerCtx, stopFuzzer := context.WithCancel(ctx)
	defer stopFuzzer()
	before := h.fuzzer.snapshot()
	var replies [armCount]leg.Reply
	var fuzzed yield
	var engineEnd time.Time
	var group errgroup.Group
	group.SetLimit(max(1, min(h.Workers, 2)))
	engineDone, seeds := make(chan time.Duration, 1), h.unassessed.without(h.crashes)
	var exhausted bool
	group.Go(func() (err error) {
		start, workers := time.Now(), h.Workers
		if fuzzes {
			workers--
		}
		replies[engineShort], err = h.advance(ctx, &h.short, t[engineShort], workers)
		if exhausted = t[engineShort].work > 0 && h.short.run != nil && h.short.run.Whole() && h.decisive == nil; exhausted || err != nil {
			stopFuzzer()
		}
		if err == nil && h.goesLong() && (!h.FirstFinding || !h.short.hasDefect) {
			replies[engineLong], err = h.advance(ctx, &h.long, t[engineLong], workers)
		}
		if err != nil || h.FirstFinding && (h.short.hasDefect || h.long.hasDefect) {
			stopFuzzer()
		}
		engineEnd = time.Now()
		engineDone <- engineEnd.Sub(start)
		return err
	})
	if fuzzes {
		group.Go(func() (err error) {
			fuzzed, err = h.fuzz(fuzzerCtx, t[fuzzing], seeds, engineDone)
			return err
		})
	}
	err = group.Wait()
	if before.binary == "" {
		h.excuseBuild(engineEnd)
	}
	if exhausted { // how far libFuzzer had come when it was stopped depends on the machine
		before.binary = h.fuzzer.binary
		*h.fuzzer, fuzzed = before, yield{}
		maps.Copy(h.corpus, h.fuzzer.mutants())
		h.unassessed, err = maps.Clone(h.corpus), errors.Join(err, h.fuzzer.forget())
	} else if fuzzed.unjudged != nil {
		h.unassessed = fuzzed.unjudged
	}
	if err = errors.Join(err, h.collect(&h.short), h.collect(&h.long)); err != nil {
		return edges, err
	}
	return h.exchange(ctx, fuzzed, replies)
}

// exchange gives each side what the other found in a turn.
func (h *hybrid) exchange(ctx context.Context, fuzzed yield, replies [armCount]leg.Reply) (edges [armCount]int, err error) {
	if err := h.absorb(fuzzed); err != nil {
		return edges, err
	}
	maps.Copy(h.corpus, fuzzed.guides)
	h.guide(fuzzed.guides)
	if fuzzed.runs > 0 && h.goesLong() {
		h.evidence.Longer = cmp.Or(h.evidence.Longer, &outcome.Longer{Bytes: h.longest()})
	}
	var leads [armCount]corpus
	for a, reply := range replies {
		var inputs [][]byte
		for _, lead := range reply.Leads {
			some, _ := h.Plan.Inputs(lead) // a path may not have come to its input yet
			inputs = append(inputs, some...)
		}
		leads[a] = corpus{}.with(inputs...).without(h.corpus)
		// The engine's build is not optimised, so its inputs may reach lines that share an edge in the fuzzer's.
		maps.Copy(h.corpus, leads[a])
		h.fuzzer.words.learn(reply.Words)
	}
	edges, err = h.assess(ctx, leads)
	edges[fuzzing] = fuzzed.edges
	return edges, err
}

// absorb counts libFuzzer's work. The engine explains each new crash if it can, and the native build has the last word.
func (h *hybrid) absorb(fuzzed yield) error {
	if fuzzed.runs > 0 || fuzzed.failure != nil {
		h.evidence.Fuzzing = cmp.Or(h.evidence.Fuzzing, &outcome.Fuzzing{})
		h.evidence.Fuzzing.Rounds++
		h.evidence.Fuzzing.Runs += fuzzed.runs
	}
	if fuzzed.failure != nil {
		h.evidence.Fuzzing.Failure = fuzzed.failure.Error()
	}
	fresh := fuzzed.crashes.without(h.crashes)
	err := h.tryNatively(fresh, outcome.FromFuzzer)
	maps.Copy(h.crashes, fresh)
	long := fresh.longerThan(h.InputBytes)
	maps.Copy(h.short.failing, fresh.without(long))
	maps.Copy(h.long.failing, long)
	return err
}
