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

	gains     gains
	savedTime time.Duration // by libFuzzer's long arm
	length    int           // of the inputs in libFuzzer's main arm

	hasFuzzedLongest bool
	inputTime        time.Duration // of one native run, as last measured

	edges      map[int]bool // all that the corpus reaches in libFuzzer's build
	unassessed corpus       // the inputs whose edges are not among those yet
	thinnedTo  int          // the size of the corpus when it was last thinned
}

func (h *hunt) runHybrid(ctx context.Context, dictionary []byte) error {
	scratch, err := os.MkdirTemp("", "hunt-fuzz-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if scratch, err = filepath.Abs(scratch); err != nil {
		return err
	}
	both := &hybrid{
		hunt: h, started: time.Now(), length: h.InputBytes, edges: map[int]bool{}, unassessed: maps.Clone(h.given),
		short: newSide(h.InputBytes, false), long: newSide(pipeline.MaxInputBytes, true),
		fuzzer: &fuzzer{
			setting: h.Setting, dictionary: dictionary, scratch: scratch, saved: map[string]bool{},
			leaks: h.Leaks && h.Plan.Channel == fuzzimport.Call, stopsAtFailure: h.FirstFinding,
			starts: int(h.RandomSeed%(1<<21)) << 10, // so that no two seeds share a start
		},
	}
	both.guide(h.given)
	err = both.alternate(ctx)
	return errors.Join(err, both.finish(ctx, &both.short, err), both.finish(ctx, &both.long, err))
}

// play runs a turn, and returns how many new edges each arm reached.
func (h *hybrid) play(ctx context.Context, t turn) (edges [armCount]int, err error) {
	if h.whole() {
		t[fuzzerShort] = stint{}
	}
	fuzzes := t[fuzzerShort].work+t[fuzzerLong].work > 0 && !h.fuzzerFailed()
	fuzzerCtx, stopFuzzer := context.WithCancel(ctx)
	defer stopFuzzer()
	before := h.fuzzer.snapshot()
	var replies [armCount]leg.Reply
	var fuzzed [armCount]yield
	var engineEnd time.Time
	var group errgroup.Group
	group.SetLimit(max(1, min(h.Workers, 2)))
	engineDone, seeds := make(chan time.Duration, 1), h.corpus.without(h.crashes)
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
			fuzzed, err = h.fuzz(fuzzerCtx, t, seeds, engineDone)
			return err
		})
	}
	err = group.Wait()
	if before.binary == "" {
		h.excuseBuild(engineEnd)
	}
	if exhausted { // how far libFuzzer had come when it was stopped depends on the machine
		before.binary = h.fuzzer.binary
		*h.fuzzer, fuzzed = before, [armCount]yield{}
	}
	if err = errors.Join(err, h.collect(&h.short), h.collect(&h.long)); err != nil {
		return edges, err
	}
	return h.exchange(ctx, fuzzed, replies)
}

// exchange gives each side what the other found in a turn.
func (h *hybrid) exchange(ctx context.Context, fuzzed [armCount]yield, replies [armCount]leg.Reply) (edges [armCount]int, err error) {
	var found [armCount]corpus
	for a := range armCount {
		if err := h.absorb(fuzzed[a]); err != nil {
			return edges, err
		}
		var leads [][]byte
		for _, lead := range replies[a].Leads {
			inputs, _ := h.Plan.Inputs(lead) // a path may not have come to its input yet
			leads = append(leads, inputs...)
		}
		found[a] = fuzzed[a].found.with(leads...).without(h.corpus)
		h.fuzzer.learnWords(replies[a].Words)
	}
	h.hasFuzzedLongest = h.hasFuzzedLongest || fuzzed[fuzzerLong].runs > 0 || fuzzed[fuzzerShort].runs > 0 && h.length == h.longest()
	if fuzzed[fuzzerLong].runs > 0 && h.goesLong() {
		h.evidence.Longer = cmp.Or(h.evidence.Longer, &outcome.Longer{Bytes: h.longest()})
	}
	return h.assess(ctx, found)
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
