package fuzz

import (
	"context"
	"math"
	"time"

	"rules_hunt/tools/internal/pipeline"
)

const (
	// stepsPerRun sets libFuzzer's run count so that equal shares take about as long.
	stepsPerRun = 200
	// leastRuns is libFuzzer's share of a hunt that the engine finishes at once.
	leastRuns = 20_000
	// A turn on the clock takes a third of the time gone by, but at least leastTurn.
	leastTurn = time.Second
	unlimited = math.MaxInt64
)

// A stint is what one arm may do in one turn. It does nothing without work.
type stint struct {
	work uint64        // steps or runs
	time time.Duration // 0 for no limit but the hunt's
}

// A turn runs each arm once, from the corpus as it stands.
type turn [armCount]stint

// alternate plays turns until there is nothing left to gain, or the budget is spent.
func (h *hybrid) alternate(ctx context.Context) error {
	if err := h.runGiven(ctx); err != nil {
		return err
	}
	cost := h.Engine.Traits().StepCost
	first := pipeline.FirstSteps / cost
	left := h.MaxSteps
	if left == 0 {
		left = unlimited
	}
	for number, steps := 1, first; ; number, steps = number+1, min(2*steps, unlimited/stepsPerRun) {
		if left/2 < steps {
			steps = left
		}
		left -= steps
		shares := h.gains.shares()
		var next turn
		switch {
		case number == 1: // a small target is exhausted before libFuzzer is even built
			if _, err := h.play(ctx, turn{engineShort: {work: steps}}); err != nil || h.mustStop(ctx) {
				return err
			}
			next = turn{engineLong: {work: min(steps, first)}, fuzzing: {work: leastRuns}}
		case h.whole():
			next = turn{engineLong: {work: steps / 2}, fuzzing: {work: steps * cost / stepsPerRun / 2}}
		case h.MaxSteps > 0:
			next = h.countedTurn(shares, steps)
		default:
			next = h.timedTurn(shares)
		}
		wasWhole, before := h.whole(), h.linesCovered()
		edges, err := h.play(ctx, next)
		if err != nil {
			return err
		}
		if !wasWhole && h.whole() && h.evidence.Fuzzing == nil { // the fuzzer's work in that turn was dropped
			if _, err := h.play(ctx, turn{fuzzing: {work: leastRuns}}); err != nil {
				return err
			}
		}
		if number > 1 {
			h.gains.note(edges, shares)
		} else if h.MaxSteps == 0 && edges[fuzzing] > 0 {
			h.gains[fuzzing] = headStart
		}
		gainsLong := h.long.isOpen() && h.linesCovered() > before
		if h.mustStop(ctx) || h.timeLeft() <= 0 || left == 0 || h.whole() && !gainsLong || !h.whole() && h.short.ended && h.fuzzerIsOut() {
			return nil
		}
	}
}

// countedTurn gives the same work on every machine. The engine gets its steps within the bound, as the
// budget promises, and each other arm gets work in proportion.
func (h *hybrid) countedTurn(shares [armCount]float64, steps uint64) (t turn) {
	most := [armCount]float64{fuzzing: 2.5, engineShort: 1, engineLong: 0.25}
	for a := range armCount {
		t[a].work = max(1, uint64(float64(steps)*min(shares[a]/shares[engineShort], most[a])))
	}
	t[fuzzing].work = max(1, t[fuzzing].work*h.Engine.Traits().StepCost/stepsPerRun)
	return t
}

// timedTurn divides a stretch of time. With a second worker, each side has all of it.
func (h *hybrid) timedTurn(shares [armCount]float64) (t turn) {
	span := max(leastTurn, time.Since(h.started)/3)
	if left := h.timeLeft(); left < span*3/2 {
		span = max(left, time.Millisecond)
	}
	isIdle := [armCount]bool{h.fuzzerIsOut(), h.short.ended, h.long.ended || !h.goesLong()}
	var totals [2]float64
	core := func(a arm) int {
		if h.Workers > 1 && a >= engineShort {
			return 1
		}
		return 0
	}
	for a := range armCount {
		if !isIdle[a] {
			totals[core(a)] += shares[a]
		}
	}
	for a := range armCount {
		if !isIdle[a] {
			t[a] = stint{work: math.MaxInt32, time: max(time.Millisecond, time.Duration(float64(span)*shares[a]/totals[core(a)]))}
		}
	}
	return t
}

func (h *hybrid) whole() bool { return h.decisive != nil && h.decisive.Whole() }

func (h *hybrid) mustStop(ctx context.Context) bool {
	return ctx.Err() != nil || h.FirstFinding && (h.failed() || h.short.hasDefect || h.long.hasDefect)
}

func (h *hybrid) fuzzerIsOut() bool {
	return h.fuzzer.isStuck() || h.evidence.Fuzzing != nil && h.evidence.Fuzzing.Failure != ""
}
