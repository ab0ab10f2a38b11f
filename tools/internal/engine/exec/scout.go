package exec

import (
	"bytes"
	"math/bits"
	"slices"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/search"
	"rules_hunt/tools/internal/ktest"
)

// Scouts look for new code from seeds that come while the run is under way. The other states already
// hold every path between them, so a scout claims nothing, and may be dropped without a loss.
//
// Such a seed is first probed: run on its own values, at concrete speed. If that reaches new code, it
// is traced on symbolic values, and some of the sides that it passes by become scouts.

// scouting says how a scout follows its seed. The zero value is for the seeds that a run starts from.
type scouting uint8

const (
	probing scouting = iota + 1
	tracing
	explaining // tracing, with every byte symbolic, before other seeds
)

// scoutTeam is a lane's part of the scouting.
type scoutTeam struct {
	scouts     *search.Pool[*state]
	couriers   []*state // the scouts that follow a seed
	passed     map[search.PlaceID]int
	scoutSteps int64
	origin     *state // where its scouts start: the root, and later the prelude
	prelude    *state
	leads      []*ktest.Test
}

const (
	// Scouts get half of the steps while they have a seed or new code before them, and else a quarter.
	urgentScoutShare, scoutShare = 2, 4
	maxScouts                    = 256
	// scrambledSize is the size, as a tree, past which a value is taken for a hash of the input.
	scrambledSize = 4096
)

func (c *common) scoutsHaveRoom(share uint64) bool { return share*c.scoutStepsBefore <= c.stepsBefore }

// wantsToScout says whether the lane has scouting to do in the next round.
func (l *lane) wantsToScout() bool {
	if l.onlySeeds {
		return len(l.couriers) > 0
	}
	return len(l.couriers)+l.scouts.Len() > 0 && l.scoutsHaveRoom(urgentScoutShare)
}

// nextScout takes the scout whose turn it is, if it is any's.
func (l *lane) nextScout(stillUnreached func(uint64) bool) *state {
	if !l.wantsToScout() {
		return nil
	}
	if l.onlySeeds || len(l.couriers) > 0 && l.couriers[0].seed.scouting != tracing {
		return l.nextCourier()
	}
	if s, found := l.scouts.PopUrgent(stillUnreached); found {
		return s
	}
	if len(l.couriers) > 0 {
		return l.nextCourier()
	}
	if l.scoutsHaveRoom(scoutShare) {
		return l.scouts.Pop(stillUnreached)
	}
	return nil
}

func (l *lane) nextCourier() (s *state) {
	s, l.couriers = l.couriers[0], l.couriers[1:]
	return s
}

// queueCourier keeps probes before traces, since they tell which code is new. A seed that has run
// for long waits behind all others.
func (l *lane) queueCourier(s *state) {
	at := 0
	switch run := s.seed; {
	case run.slices%maxSeedSlices == maxSeedSlices-1 || run.slices == 0 && run.scouting == tracing:
		at = len(l.couriers)
	case run.slices == 0 && run.scouting == probing:
		for at < len(l.couriers) && l.couriers[at].seed.scouting != tracing {
			at++
		}
	}
	l.couriers = slices.Insert(l.couriers, at, s)
}

// trimScouts drops those that have waited longest.
func (l *lane) trimScouts(most int) {
	running := l.account
	for l.account = &l.scouted; l.scouts.Len() > most; {
		s, _ := l.scouts.TakeOldest()
		l.drop(s, lossMemory)
	}
	l.account = running
}

// briefScouts tells the lanes, between rounds, what scouts have cost and where they start.
func (e *Engine) briefScouts() {
	e.scoutStepsBefore = 0
	for _, l := range e.lanes {
		e.scoutStepsBefore += uint64(l.scoutSteps)
		if l.prelude != nil && !e.hasPrelude {
			e.hasPrelude = true
			for _, other := range e.lanes {
				other.origin = other.copyOf(l.prelude)
			}
		}
		l.prelude = nil
	}
}

func (l *lane) copyOf(original *state) *state {
	s := *original
	if s.memory = original.memory.Fork(); s.frame != nil {
		s.frame = l.frames.clone(s.frame)
	}
	return &s
}

// send starts a scout on a seed.
func (l *lane) send(run *seedRun) {
	s := l.copyOf(l.origin)
	if s.seed, s.scout = run, true; s.frame != nil {
		l.countMidway(s.frame, 1)
	}
	l.queueCourier(s)
}

// keepPrelude copies the state that is about to take the run's first input, so that no scout repeats
// what comes before, such as the constructors.
func (l *lane) keepPrelude() {
	if s := l.state; s.inputs == nil && !l.hasPrelude && l.prelude == nil && l.usesScouts() {
		l.prelude = l.clone(l.frames.clone(s.frame), s.path)
	}
}

// afterProbe has a seed traced if its probe reached new code.
func (l *lane) afterProbe(run *seedRun) {
	if run.scouting == probing && run.reachedNew && !l.onlySeeds {
		l.send(&seedRun{input: run.input, scouting: tracing, focus: run.focus})
	}
}

// isDue thins out the times that a place is passed, to those whose count is a power of two.
func (l *lane) isDue(place search.PlaceID) bool {
	l.passed[place]++
	return bits.OnesCount(uint(l.passed[place])) == 1
}

// triesPerSeed is how many of one seed's sides may lead to the same unreached code.
const triesPerSeed = 2

// leaveScout queues a side that a traced seed passes by, if it is worth a try.
func (l *lane) leaveScout(w way) {
	s, place := l.state, l.placeAt(w.pc)
	if place.Unreached {
		if s.seed.tries == nil {
			s.seed.tries = map[search.PlaceID]int{}
		}
		if s.seed.tries[place.ID()]++; s.seed.tries[place.ID()] > triesPerSeed {
			return
		}
	} else if !l.isDue(place.ID()) {
		return
	}
	child := l.clone(l.frameAt(w.pc), s.path)
	child.unchecked = w.guard
	l.scouts.Push(child, place)
}

// unscramble gives an address that hangs on a hash the value that it has for the seed, and leaves
// the path as it is: every later query would otherwise have to invert that hash. A state that follows no
// seed must stay exact, so it hands its input to a scout.
func (l *lane) unscramble(pointer value) value {
	s := l.state
	switch {
	case pointer.Undef != 0:
	case s.scout && s.seed != nil:
		s.inexact = true
		return value{Bits: l.solver.Eval(s.path, pointer.Term(64))}
	case l.usesScouts() && l.isDue(l.placeOf(s).ID()):
		l.probeModel(true)
	}
	return pointer
}

// probeModel sends a scout along the input that the current path has now.
func (l *lane) probeModel(trace bool) {
	input := l.modelInput(l.state, l.state.path)
	l.send(&seedRun{input: &input, scouting: probing, isOwn: true, reachedNew: trace})
}

// Of an object with more than longSeed bytes in use, a trace makes symbolic only its two ends, and
// the bytes within reach of where its probe met new code. The probe tells that from each tripwire'th byte.
const (
	longSeed = 256
	reach    = 64
	tripwire = 32
	maxFocus = 3
)

// symbolicBytes says which bytes of a seed's object stay symbolic, or is nil for all.
func (run *seedRun) symbolicBytes(seed []byte, first uint32) func(offset int) bool {
	used := len(bytes.TrimRight(seed, "\x00"))
	switch {
	case seed == nil:
		return nil
	case run.scouting == probing:
		return func(offset int) bool { return used > longSeed && offset%tripwire == 0 }
	case run.scouting == tracing && used > longSeed:
		run.isWindowed = true
		return func(offset int) bool {
			isNear := func(id uint32) bool { return max(id, first+uint32(offset))-min(id, first+uint32(offset)) < reach }
			return offset < reach || offset < used && used-offset <= reach || slices.ContainsFunc(run.focus, isNear)
		}
	case run.isWindowed: // a length that stayed symbolic would slow every access
		return func(int) bool { return false }
	}
	return nil
}

// noteTest remembers the byte that a probe has looked at last.
func (run *seedRun) noteTest(condition *expr.Expr) {
	if id, isOne := condition.OnlyInput(); isOne {
		run.lastTested = id
	}
}

func (run *seedRun) noteNewCode() {
	run.reachedNew = true
	if run.scouting == probing && len(run.focus) < maxFocus && !slices.Contains(run.focus, run.lastTested) {
		run.focus = append(run.focus, run.lastTested)
	}
}
