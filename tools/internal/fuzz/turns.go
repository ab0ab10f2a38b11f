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
	// firstLength is where libFuzzer starts on the clock. Short inputs run faster, and keep long ones out of the corpus.
	firstLength = 16
	// A turn on the clock takes a third of the time gone by, but at least leastTurn, and turnsPerCorpusRun times
	// what one run of the corpus takes, as each process starts with that.
	turnsPerCorpusRun = 12
	leastTurn         = time.Second
	leastStint        = time.Second / 2
	unlimited         = math.MaxInt64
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
			next = turn{engineLong: {work: min(steps, first)}}
			if h.MaxSteps == 0 && !h.whole() {
				next[fuzzerShort].work, h.length, h.savedTime = leastRuns, min(firstLength, h.length), leastStint
			} else if h.goesLong() || h.whole() || left == 0 {
				next[fuzzerLong].work = leastRuns
			}
		case h.whole():
			next = turn{engineLong: {work: steps / 2}, fuzzerLong: {work: steps * cost / stepsPerRun / 2}}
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
		if !wasWhole && h.whole() && !h.hasFuzzedLongest { // libFuzzer's work in that turn was dropped, or was on short inputs
			if _, err := h.play(ctx, turn{fuzzerLong: {work: leastRuns}}); err != nil {
				return err
			}
		}
		if number > 1 {
			h.learn(edges, shares)
		} else if h.MaxSteps == 0 && edges[fuzzerShort] > 0 {
			h.gains[fuzzerShort] = headStart
		}
		gainsLong := h.long.isOpen() && h.linesCovered() > before
		if h.mustStop(ctx) || h.timeLeft() <= 0 || left == 0 || h.whole() && !gainsLong || !h.whole() && h.short.ended && h.fuzzerFailed() {
			return nil
		}
	}
}

// learn adapts the next turn to what the last one gained.
func (h *hybrid) learn(edges [armCount]int, shares [armCount]float64) {
	h.gains.note(edges, shares)
	stalled := edges[fuzzerShort] == 0
	// Short inputs vary faster, and values that come closer to a comparison's flood the corpus.
	h.fuzzer.profilesValues = stalled && !h.fuzzer.profilesValues
	if stalled || edges[fuzzerLong] > 0 || h.length < h.InputBytes {
		h.length = min(2*h.length, h.longest())
	}
}

// countedTurn gives the same work on every machine. The engine gets its steps within the bound, as the
// budget promises, and each other arm gets work in proportion.
func (h *hybrid) countedTurn(shares [armCount]float64, steps uint64) (t turn) {
	most := [armCount]float64{fuzzerShort: 2, fuzzerLong: 0.5, engineShort: 1, engineLong: 0.25}
	for a := range armCount {
		t[a].work = max(1, uint64(float64(steps)*min(shares[a]/shares[engineShort], most[a])))
	}
	for _, a := range []arm{fuzzerShort, fuzzerLong} {
		t[a].work = max(1, t[a].work*h.Engine.Traits().StepCost/stepsPerRun)
	}
	if !h.goesLong() {
		t[fuzzerLong] = stint{}
	}
	return t
}

// timedTurn divides a stretch of time. With a second worker, each side has all of it.
func (h *hybrid) timedTurn(shares [armCount]float64) (t turn) {
	span := max(leastTurn, time.Since(h.started)/3, turnsPerCorpusRun*h.corpusTime())
	if left := h.timeLeft(); left < span*3/2 {
		span = max(left, time.Millisecond)
	}
	isIdle := [armCount]bool{h.fuzzerFailed(), h.fuzzerFailed() || !h.goesLong(), h.short.ended, h.long.ended || !h.goesLong()}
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
	// A process needs time to start and run its seeds, so the least arm saves up for its turns.
	if long := &t[fuzzerLong]; long.work > 0 {
		if h.savedTime += long.time; h.savedTime < leastStint {
			*long = stint{}
		} else {
			long.time, h.savedTime = h.savedTime, 0
		}
	}
	return t
}

// corpusTime estimates one native run of each input of the corpus.
func (h *hybrid) corpusTime() time.Duration { return h.inputTime * time.Duration(len(h.corpus)) }

func (h *hybrid) whole() bool { return h.decisive != nil && h.decisive.Whole() }

func (h *hybrid) mustStop(ctx context.Context) bool {
	return ctx.Err() != nil || h.FirstFinding && (h.failed() || h.short.hasDefect || h.long.hasDefect)
}

func (h *hybrid) fuzzerFailed() bool {
	return h.fuzzer.isStuck() || h.evidence.Fuzzing != nil && h.evidence.Fuzzing.Failure != ""
}
