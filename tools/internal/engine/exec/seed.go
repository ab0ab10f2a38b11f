package exec

import (
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/search"
	"rules_hunt/tools/internal/engine/solver"
	"rules_hunt/tools/internal/ktest"
)

// A seedRun is a state's progress along a seed. The state asks the solver nothing: each side that
// it passes by is left as a state with an unchecked condition.
type seedRun struct {
	input  *ktest.Test
	trail  expr.Hash // of the decisions so far, which names a node of the tree of paths
	slices int

	scouting   scouting
	isOwn      bool // the engine made the input
	reachedNew bool
	isWindowed bool     // only some of its bytes are symbolic
	lastTested uint32   // an input
	focus      []uint32 // the inputs that were tested last before new code
	tries      map[search.PlaceID]int
}

// seeding is a lane's part of the seed phase.
type seeding struct {
	seeds   []*state
	sides   []side
	known   map[expr.Hash]bool // true for a node that a seed went through, false for one in sides
	atPlace map[search.PlaceID]int
	skipped bool // some side was not kept
}

type side struct {
	trail expr.Hash
	state *state
}

const (
	// A lane keeps maxSides sides, and beyond them, up to sidesPerPlace at each place in the code.
	maxSides      = 1024
	sidesPerPlace = 4
	// After maxSeedSlices, a seed's state must take turns with the others.
	maxSeedSlices = 400
)

// seedBytes is the seed's value for the next object: the same occurrence of the same name.
func (s *state) seedBytes(name string, size int) []byte {
	if s.seed == nil {
		return nil
	}
	earlier := 0
	for inputs := s.inputs; inputs != nil; inputs = inputs.rest {
		if inputs.head.Name == name {
			earlier++
		}
	}
	for _, object := range s.seed.input.Objects {
		if object.Name != name {
			continue
		}
		if earlier--; earlier < 0 {
			return object.Bytes[:min(size, len(object.Bytes))]
		}
	}
	return nil
}

// seedHolds says that the input is the seed's. The newest object stays free if the seed lacks it:
// the libc model derives such objects, as the digits of a number, through an assumption.
func (l *lane) seedHolds() term {
	s, holds := l.state, expr.True
	for inputs := s.inputs; inputs != nil; inputs = inputs.rest {
		if _, given := s.seed.input.Lookup(inputs.head.Name); !given && inputs == s.inputs {
			continue
		}
		for i := range inputs.head.Size {
			input := expr.Input(inputs.head.First + uint32(i))
			holds = expr.And(holds, expr.Eq(input, expr.Const(l.solver.Eval(s.path, input), 8)))
		}
	}
	return holds
}

// followSeed narrows the path to the way that the seed takes, and returns its index.
func (l *lane) followSeed(ways []way) (taken int) {
	s := l.state
	for taken < len(ways)-1 && l.solver.Eval(s.path, ways[taken].guard) == 0 {
		taken++
	}
	guard := ways[taken].guard
	next, _, forced := l.solver.Follow(s.path, guard)
	switch {
	case forced || l.OnlyReplaySeeds:
	case s.seed.scouting == probing:
		s.seed.noteTest(guard)
	case s.scout:
		s.depth++
		for i, w := range ways {
			if i != taken {
				l.leaveScout(w)
			}
		}
		if guard.Size() > scrambledSize {
			next, s.inexact = s.path, true
		}
	default:
		l.deepen()
		before := s.seed.trail
		for i, w := range ways {
			h := w.guard.Hash()
			if trail := before.Mix(h.Lo, h.Hi); i == taken {
				s.seed.trail, l.known[trail] = trail, true
			} else {
				l.leaveSide(trail, w)
			}
		}
	}
	s.path = next
	return taken
}

// splitSeed is split for a state that follows a seed: the side that the seed does not take is missing.
func (l *lane) splitSeed(condition term) solver.Fork {
	s := l.state
	if l.followSeed([]way{{guard: condition, pc: s.frame.pc}, {guard: expr.Not(condition), pc: s.frame.pc}}) == 0 {
		return solver.Fork{True: s.path, Model: true}
	}
	return solver.Fork{False: s.path}
}

func (l *lane) leaveSide(trail expr.Hash, w way) {
	if _, known := l.known[trail]; known {
		return
	}
	s, place := l.state, l.placeAt(w.pc).ID()
	if len(l.sides) >= maxSides && l.atPlace[place] >= sidesPerPlace {
		l.skipped = true
		return
	}
	l.atPlace[place]++
	l.known[trail] = false
	child := l.clone(l.frameAt(w.pc), s.path)
	child.unchecked = w.guard
	l.sides = append(l.sides, side{trail, child})
}

func (l *lane) pauseSeed(s *state) {
	if s.seed.slices++; s.scout {
		l.queueCourier(s)
		return
	}
	if s.seed.slices < maxSeedSlices || l.OnlyReplaySeeds {
		l.seeds = append([]*state{s}, l.seeds...)
		if s.seed.slices%maxSeedSlices == 0 { // let the other seeds go first
			l.seeds = append(l.seeds[1:], s)
		}
		return
	}
	s.seed = nil
	l.enqueue(s)
}

// plantSeeds deals a state for each seed to the lanes.
func (e *Engine) plantSeeds() {
	for _, l := range e.lanes {
		l.known, l.atPlace = map[expr.Hash]bool{}, map[search.PlaceID]int{}
	}
	for i, input := range e.Seeds {
		s, l := e.newRoot(), e.lanes[i%len(e.lanes)]
		s.seed = &seedRun{input: input}
		l.seeds = append(l.seeds, s)
	}
}

// harvestSides queues the sides that no seed took. If some were not kept, the whole tree is
// explored again from its root, so that none is lost.
func (e *Engine) harvestSides() {
	done := map[expr.Hash]bool{}
	skipped := false
	for _, l := range e.lanes {
		for trail, followed := range l.known {
			if followed {
				done[trail] = true
			}
		}
		skipped = skipped || l.skipped
	}
	// The sides at one place share a lane, which stops trying them once one has reached new code.
	laneOf := map[uint64]*lane{}
	for _, l := range e.lanes {
		for _, side := range l.sides {
			if done[side.trail] {
				continue
			}
			done[side.trail] = true
			place := l.placeOf(side.state)
			if laneOf[place.Key] == nil {
				laneOf[place.Key] = e.lanes[len(laneOf)%len(e.lanes)]
			}
			laneOf[place.Key].pool.Push(side.state, place)
		}
		l.seeding = seeding{}
	}
	if skipped {
		e.lanes[0].pool.Push(e.newRoot(), search.Place{})
	}
}
