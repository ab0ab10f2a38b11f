package fuzz

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"rules_hunt/tools/internal/leg"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
)

const (
	// lastSteps bounds the engine's run on the inputs of libFuzzer's last turn. One that fails may never end.
	lastSteps = 100_000_000
	// grace is how far past the hunt's deadline the engine may be in a query.
	grace = time.Second
)

// A side is the engine's search within the bound, or that of longer inputs, which claims nothing unless it ends by itself.
type side struct {
	isLong   bool
	capacity int // of its streams
	search   pipeline.Search

	guides, failing corpus // what it has yet to be given
	coverage        []outcome.Coverage
	hasDefect       bool
	ended           bool
	run             *outcome.Run // from its end until it is collected
}

func newSide(capacity int, isLong bool) side {
	return side{isLong: isLong, capacity: capacity, guides: corpus{}, failing: corpus{}}
}

func (s *side) isOpen() bool { return s.search != nil && !s.ended }

// linesCovered counts those of the sides that have ended, and then those of the long one too.
func (h *hybrid) linesCovered() int {
	covered, _ := outcome.CountLines(outcome.MergeCoverage(slices.Concat(h.evidence.Coverage, h.long.coverage))...)
	return covered
}

// guide has the engine follow inputs that reached new code.
func (h *hybrid) guide(inputs corpus) {
	maps.Copy(h.short.guides, inputs)
	maps.Copy(h.long.guides, inputs.longerThan(h.InputBytes))
}

// advance runs one leg of a side. The first starts it from the guides so far, which no later leg can drop.
func (h *hybrid) advance(ctx context.Context, s *side, allowed stint, workers int) (leg.Reply, error) {
	if allowed.work == 0 || s.ended {
		return leg.Reply{}, nil
	}
	request := leg.Request{Steps: allowed.work, Workers: max(1, workers), WantsCoverage: h.short.ended}
	if allowed.time > 0 {
		request.Steps, request.Time = 0, allowed.time
	} else if !h.deadline.IsZero() {
		request.Time = max(h.timeLeft(), time.Millisecond)
	}
	if s.search == nil {
		if s.isLong {
			maps.Copy(s.guides, h.corpus.without(h.crashes).cut(h.InputBytes).stretched(s.capacity))
		}
		if err := h.begin(ctx, s); err != nil {
			return leg.Reply{}, err
		}
	}
	return h.send(s, request)
}

func (h *hybrid) begin(ctx context.Context, s *side) (err error) {
	opts := h.HuntOptions.HuntOptions
	opts.Shard, opts.Shards, opts.Out, opts.Progress = 0, 0, h.newFolder(), h.meter.part()
	opts.Seeds, s.guides = slices.Concat(opts.Seeds, h.witnesses(s.guides.without(h.crashes), s.capacity)), corpus{}
	// Both may run at once, within the one limit on memory.
	switch {
	case s.isLong && !h.short.ended:
		opts.MaxMemoryMB = (opts.MaxMemoryMB + 3) / 4
	case !s.isLong && h.goesLong():
		opts.MaxMemoryMB -= opts.MaxMemoryMB / 4
	}
	if s.isLong {
		opts.Module = opts.LongModule
	}
	s.search, err = pipeline.BeginSearch(ctx, h.tools, opts)
	return err
}

func (h *hybrid) send(s *side, request leg.Request) (leg.Reply, error) {
	request.Seeds, request.Failing = h.witnesses(s.guides.without(h.crashes), s.capacity), h.witnesses(s.failing, s.capacity)
	s.guides, s.failing = corpus{}, corpus{}
	patience := time.Duration(unlimited)
	if !h.deadline.IsZero() {
		patience = max(time.Until(h.deadline), request.Time) + grace
	}
	reply, err := s.search.Advance(request, patience)
	s.coverage, s.hasDefect = reply.Coverage, s.hasDefect || reply.HasDefect
	if reply.Ended {
		err = errors.Join(err, s.end())
	}
	return reply, err
}

func (s *side) end() (err error) {
	s.ended = true
	s.run, err = s.search.End()
	return err
}

// collect makes the run of a side that has ended part of the hunt's result.
func (h *hybrid) collect(s *side) error {
	run := s.run
	if s.run = nil; run == nil {
		return nil
	}
	if s.isLong {
		h.evidence.Longer = &outcome.Longer{Bytes: s.capacity, Whole: run.Whole()}
		return h.keep(run.Beyond())
	}
	h.decisive = run
	return h.keep(run.Sample())
}

// finish gives a side the inputs of libFuzzer's last turn, so that their lines count as covered and the
// checks that only the engine makes are made. After a failure it only ends the side.
func (h *hybrid) finish(ctx context.Context, s *side, failure error) (err error) {
	if h.mustStop(ctx) {
		s.guides = nil
	}
	if s.isOpen() && failure == nil && ctx.Err() == nil && len(s.guides)+len(s.failing) > 0 {
		request := leg.Request{Steps: lastSteps / h.Engine.Traits().StepCost, Workers: h.Workers, OnlySeeds: true}
		if len(s.failing) == 0 {
			request.Steps = min(request.Steps, cmp.Or(h.MaxSteps/4, request.Steps))
		}
		if !h.deadline.IsZero() {
			request.Time = max(h.MaxTime/60, time.Second/2)
		}
		_, err = h.send(s, request)
	}
	if s.isOpen() {
		err = errors.Join(err, s.end())
	}
	return errors.Join(err, h.collect(s))
}
