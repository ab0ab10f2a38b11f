package exec

import (
	"fmt"
	"os"
	"runtime/debug"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/search"
	"rules_hunt/tools/internal/outcome"
)

// A lane runs a share of the states. During a round it writes nothing outside itself.
type lane struct {
	*common
	number   int
	*worker  // the one that runs the lane in this round
	pool     *search.Pool[*state]
	hard     *search.Pool[*state] // the states whose unchecked condition needs more effort
	unlikely *search.Pool[*state]
	state    *state // the one that is running

	instructions  int64
	otherSteps    int64 // of the solver, forks and bulk memory
	yieldAt       int64 // the count of instructions at which the running state must pause
	hardSteps     int64
	unlikelySteps int64
	overrun       int64  // how far the last round went past its end
	solverSteps   uint64 // among otherSteps

	hits        []int64 // by segment
	reached     []bool  // by segment: this lane or, in an earlier round, any has run it
	midway      map[*code.Instr]int64
	newSegments []segment

	*account        // that of the running state: one of the next two
	claims, scouted account
	readsStream     bool
	assumptions     map[outcome.Assumption]bool
	tests           []pendingTest
	errors          map[errorKey]errorGroup // those of this round
	stopped         bool                    // the round ends early
	metDefect       bool                    // in this turn

	seeding
	scoutTeam
	frames    framePool
	spare     []*state
	arguments []value
	ways      []way
	merger    merger
}

// An account says how paths have ended.
type account struct {
	completed, partial uint64
	discarded          uint64 // among completed
	losses             map[loss]bool
}

func newLane(run *common, number int) *lane {
	seed := uint64(run.RandomSeed)<<32 + uint64(number)
	l := &lane{
		common: run, number: number, pool: search.NewPool[*state](run.Strategy, seed),
		unlikely: search.NewPool[*state](run.Strategy, seed),
		hard:     search.NewPool[*state](search.Strategy{search.Coverage}, seed),
		claims:   account{losses: map[loss]bool{}}, scouted: account{losses: map[loss]bool{}},
		midway: map[*code.Instr]int64{}, errors: map[errorKey]errorGroup{}, assumptions: map[outcome.Assumption]bool{},
		scoutTeam: scoutTeam{scouts: search.NewPool[*state](search.Strategy{search.Coverage, search.DepthFirst}, seed), passed: map[search.PlaceID]int{}},
	}
	l.account = &l.claims
	return l
}

type segment struct {
	number int32
	size   int
}

func (l *lane) steps() int64 { return l.instructions + l.otherSteps }

// Charge counts work other than instructions.
func (l *lane) Charge(steps uint64) {
	l.otherSteps += int64(steps)
	l.yieldAt -= int64(steps)
}

// bytesPerStep prices memory that is copied or allocated.
const bytesPerStep = 32

// settle charges for what the solver and the memory did since the last call.
func (l *lane) settle() {
	space := &l.state.memory
	solving := l.solver.TakeSteps()
	l.solverSteps += solving
	l.Charge(solving + space.Allocated/bytesPerStep)
	space.Allocated %= bytesPerStep
}

// sliceSteps is how long a state runs before the searcher chooses again.
const sliceSteps = 50_000

// runRound runs states for about quantum steps.
func (l *lane) runRound(quantum int64) {
	l.growCoverage()
	l.stopped = false
	stillUnreached := func(key uint64) bool { return !l.reached[key>>32] }
	for end := l.steps() + quantum; l.steps() < end && !l.stopped && !l.halted.Load() && !l.pausing.Load(); {
		pool := l.nextPool()
		if len(l.seeds) > 0 {
			l.state, l.seeds = l.seeds[0], l.seeds[1:]
		} else {
			l.state = l.nextScout(stillUnreached)
		}
		switch {
		case l.state != nil:
		case l.phase == followingSeeds || l.onlySeeds || l.backlog() == 0:
			return
		case l.hard.Len() > 0 && (pool.Len() == 0 || hardShare*l.hardSteps < l.steps()):
			l.state = l.hard.Pop(stillUnreached)
		default:
			l.state = pool.Pop(stillUnreached)
		}
		start := l.steps()
		l.yieldAt = l.instructions + min(sliceSteps, end-start)
		if l.state.scout {
			pool, l.account = l.scouts, &l.scouted
		}
		l.takeTurn()
		switch pool.Spend(l.steps() - start); pool {
		case l.unlikely:
			l.unlikelySteps += l.steps() - start
		case l.scouts:
			l.scoutSteps += l.steps() - start
		}
		l.overrun = l.steps() - end
		pool.Release()
		l.trimScouts(maxScouts)
		l.state, l.account = nil, &l.claims
		if l.phase == dividing && l.pool.Len() >= l.frontier() {
			return
		}
	}
}

// takeTurn runs the current state, and puts it where it belongs afterwards.
func (l *lane) takeTurn() {
	s, known := l.state, len(l.newSegments)
	l.metDefect = false
	ended := l.runTurn()
	if len(l.newSegments) > known && (!ended || !l.metDefect) {
		l.noteLead(s)
	}
	switch {
	case ended && s.seed != nil:
		l.afterProbe(s.seed)
		l.retire(s)
	case ended:
		l.retire(s)
	case s.seed != nil:
		l.pauseSeed(s)
	default:
		l.enqueue(s)
	}
}

// A state that goes deepDive frames down in each slice, without a fork, may go on for maxDive steps.
const (
	deepDive = 256
	maxDive  = 50_000_000
)

// runTurn runs one slice, or more for a state that is on its way to a stack overflow.
func (l *lane) runTurn() (ended bool) {
	s, start := l.state, l.steps()
	for {
		forks, frames := s.depth, s.frames()
		if l.runSlice() {
			return true
		}
		if s.depth != forks || s.frames() < frames+deepDive || uint64(l.steps()-start) >= min(l.stepsLeft, maxDive) || l.halted.Load() {
			return false
		}
		l.yieldAt = l.instructions + sliceSteps
	}
}

// pathEnded is the panic that leaves a path that has been accounted for.
type pathEnded struct{}

// runSlice runs the current state until it yields or ends.
func (l *lane) runSlice() (ended bool) {
	defer func() {
		if cause := recover(); cause != nil {
			if ended = true; cause != (pathEnded{}) {
				// A defect of the engine costs one path, and never passes for a finished hunt.
				fmt.Fprintf(os.Stderr, "symex: internal error: %v\n%s", cause, debug.Stack())
				l.lose(loss{Kind: outcome.LossCrash, Detail: fmt.Sprint("internal error: ", cause)})
				l.partial++
			}
		}
		l.settle()
	}()
	if l.state.unchecked != nil && !l.checkSide() {
		return true
	}
	if l.state.frame == nil && !l.nextCall() {
		return true
	}
	return l.interpret()
}

// retire recycles what only a finished state held.
func (l *lane) retire(s *state) {
	for f := s.frame; f != nil; {
		parent := f.parent
		l.frames.put(f)
		if f = parent; f != nil && f.epoch != s.epoch {
			break
		}
	}
	const maxSpare = 64
	if *s = (state{}); len(l.spare) < maxSpare {
		l.spare = append(l.spare, s)
	}
}

func (l *lane) lose(reason loss) { l.losses[reason] = true }

// placeOf says where a state waits: at the start of a segment, or inside one that has been reached.
func (l *lane) placeOf(s *state) search.Place {
	if s.frame == nil {
		return search.Place{}
	}
	f, start := s.frame, s.frame.pc
	for !isEnter(&f.body.Code[start]) {
		start--
	}
	number := f.body.Code[start].Then
	place := search.Place{Key: uint64(number)<<32 | uint64(f.pc-start), Unreached: start == f.pc && !l.reached[number]}
	if caller := f.parent; caller != nil {
		place.Caller = uint64(caller.body.FirstSegment)<<32 | uint64(caller.pc)
	}
	return place
}

// placeAt is where the current state would wait, at another instruction of its function.
func (l *lane) placeAt(pc int32) search.Place {
	at := *l.state.frame
	at.pc = pc
	return l.placeOf(&state{frame: &at})
}

func isEnter(in *code.Instr) bool { return in.Op == code.Enter || in.Op == code.EnterLoop }

// noteAssumption records that the running path depends on something fixed.
func (l *lane) noteAssumption(kind, text string) {
	l.assumptions[outcome.Assumption{Kind: kind, Text: text}] = true
}
