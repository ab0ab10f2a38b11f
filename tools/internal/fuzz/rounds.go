package fuzz

import (
	"context"
	"math"
	"time"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
)

const (
	// stepsPerRun sets libFuzzer's run count so that the two halves of a round take about as long.
	stepsPerRun = 100
	// leastRuns is libFuzzer's share of a hunt that the engine finishes at once.
	leastRuns = 20_000
	// shortRounds is how many rounds libFuzzer keeps to short inputs, whose bytes it can vary faster.
	shortRounds = 3
	unlimited   = math.MaxInt64
)

// alternate runs rounds until there is nothing left to gain, or the budget is spent. Each turn has a
// round within the bound, until one ends by itself, and a smaller round of longer inputs.
func (h *hunt) alternate(ctx context.Context) error {
	if err := h.runGiven(ctx); err != nil {
		return err
	}
	cost := h.Engine.Traits().StepCost
	steps, runs, left := pipeline.FirstSteps/cost, uint64(pipeline.FirstSteps/stepsPerRun), h.MaxSteps
	if left == 0 {
		left = unlimited
	}
	var previous time.Duration
	exploring, exploringLong := true, true
	for turn := 1; ; turn++ {
		if left/2 < steps {
			steps = left
		}
		start, last := time.Now(), turn > 1 && h.isLastTurn(previous)
		if !h.whole() {
			short := round{steps: steps, runs: runs, length: h.InputBytes, explores: exploring, time: h.timeLeft()}
			switch {
			case turn == 1: // a small target is exhausted before libFuzzer is even built
				short.runs = 0
			case turn > shortRounds:
				short.length = h.longest()
			}
			if last {
				short.steps, short.runs = unlimited, math.MaxInt32
			}
			if h.goesLong() {
				short.time -= short.time / (pipeline.Growth + 1)
			}
			run, err := h.play(ctx, short)
			if err != nil {
				return err
			}
			// A run that ended within its budget lost paths that more steps would not bring back.
			exploring = run != nil && (run.Lost(outcome.LossSteps) || run.Lost(outcome.LossTime))
		}
		left -= steps

		gained := false
		if neverFuzzed := h.evidence.Fuzzing == nil && (h.whole() || left == 0); !h.mustStop(ctx) && (h.goesLong() || neverFuzzed) {
			long := round{
				long: true, steps: max(steps/pipeline.Growth, min(steps, pipeline.FirstSteps/cost)), runs: max(runs/pipeline.Growth, leastRuns),
				length: h.longest(), explores: exploringLong && h.goesLong(), time: h.timeLeft(),
			}
			if last {
				long.steps, long.runs = unlimited, math.MaxInt32
			}
			before := h.linesCovered()
			run, err := h.play(ctx, long)
			if err != nil {
				return err
			}
			exploringLong = run != nil && run.Lost(outcome.LossSteps)
			gained = exploringLong && h.linesCovered() > before
		}
		if h.mustStop(ctx) || h.timeLeft() <= 0 || left == 0 || h.whole() && !gained || !exploring && !h.whole() && h.fuzzerFailed() {
			return h.followRest(ctx, steps)
		}
		steps, runs, previous = steps*pipeline.Growth, runs*pipeline.Growth, time.Since(start)
	}
}

func (h *hunt) whole() bool { return h.decisive != nil && h.decisive.Whole() }

func (h *hunt) mustStop(ctx context.Context) bool {
	return ctx.Err() != nil || h.FirstFinding && h.failed()
}

func (h *hunt) fuzzerFailed() bool {
	return h.evidence.Fuzzing != nil && h.evidence.Fuzzing.Failure != ""
}

// goesLong reports whether the hunt goes on past the bound on inputs.
func (h *hunt) goesLong() bool { return h.LongModule != "" }

// longest is the length of the longest input that the hunt may make.
func (h *hunt) longest() int {
	if h.goesLong() {
		return pipeline.MaxInputBytes
	}
	return h.InputBytes
}

func (h *hunt) linesCovered() int {
	covered, _ := outcome.CountLines(h.evidence.Coverage...)
	return covered
}

// isLastTurn reports whether the clock would cut the next turn but one short. A fresh start of both
// halves would then gain less than going on. One worker runs them in turn, so each keeps its budget.
func (h *hunt) isLastTurn(previous time.Duration) bool {
	return h.MaxSteps == 0 && h.Workers > 1 && h.timeLeft() < previous*(pipeline.Growth+pipeline.Growth*pipeline.Growth/2)
}

// timeLeft keeps back a twentieth of the budget for followRest.
func (h *hunt) timeLeft() time.Duration {
	if h.deadline.IsZero() {
		return unlimited
	}
	return time.Until(h.deadline) - h.MaxTime/20
}
