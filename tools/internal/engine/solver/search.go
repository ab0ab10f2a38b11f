package solver

import (
	"sync/atomic"
	"time"

	"rules_hunt/tools/internal/engine/expr"
)

const (
	quickMoves     = 3
	patientMoves   = 24
	floatMoves     = 100
	smallDomain    = 40_000     // steps of enumeration that beat bit-blasting
	firstTurn      = 60_000     // steps of bit-blasting before a sweep is thought of
	briefBisection = 200_000    // steps, for products of unknowns
	longBisection  = 20_000_000 // steps, for what would go to Z3
	blastingShare  = 4          // bit-blasting may use one part in this many of the run's limit
)

// rung names what answered a search.
type rung uint8

const (
	byListing rung = iota
	byCache
	byEditing
	byPropagation
	byOrdering
	byEnumeration
	byCases
	byBisection
	byBlasting
	bySweeping
	byZ3
)

var rungNames = [...]string{"list", "cache", "edit", "ranges", "order", "enumerate", "cases", "bisect", "blast", "sweep", "z3"}

// answer is the outcome of a search that does not depend on the path's model.
type answer struct {
	key    expr.Hash
	result Result
	rung   rung
	model  []uint8
	steps  uint64
}

// answerCache holds the last answer that fell in each slot.
type answerCache [1 << 15]atomic.Pointer[answer]

func (c *answerCache) find(key expr.Hash) *answer {
	if a := c[key.Lo%uint64(len(c))].Load(); a != nil && a.key == key {
		return a
	}
	return nil
}

func (c *answerCache) store(a *answer) { c[a.key.Lo%uint64(len(c))].Store(a) }

// search looks for a model of d, whose touched inputs have new constraints.
func (s *Solver) search(d *draft) Result {
	var start time.Time
	if s.shared.log != nil {
		start = time.Now()
	}
	pr := &s.problem
	pr.gather(d.Path, s.touched)
	if s.shared.queries != nil {
		s.save(pr)
	}
	a := s.decide(pr)
	s.searched = a.steps + searchSteps/8*uint64(len(pr.Nodes))
	a.steps += searchSteps * uint64(len(pr.Nodes))
	s.steps += a.steps
	s.counts[a.rung]++
	if a.result == Sat {
		for _, at := range pr.Inputs {
			d.setModel(uint32(pr.Nodes[at].Aux()), uint8(pr.Values[at]))
		}
	}
	if s.shared.log != nil {
		s.shared.log.Printf("%v %s inputs=%d constraints=%d nodes=%d steps=%d micros=%d",
			a.result, rungNames[a.rung], len(pr.Inputs), len(pr.roots), len(pr.Nodes), a.steps, time.Since(start).Microseconds())
	}
	return a.result
}

// decide leaves any solution in the problem's values. A cached solution is used
// only where a fresh search would have been, so that hits cannot be observed.
func (s *Solver) decide(pr *problem) answer {
	if pr.load(pr.start); pr.solved() {
		return answer{result: Sat, rung: byEditing}
	}
	key := pr.key(s.limit)
	known := s.shared.answers.find(key)
	if known == nil || known.result != Unsat {
		if a, done := s.tryCheaply(pr); done {
			if a.result == Unsat {
				s.remember(key, a)
			}
			return a
		}
	}
	var a answer
	if known != nil {
		a = *known
	} else {
		a = s.solve(pr)
		s.remember(key, a)
	}
	if a.result == Sat && !pr.accepts(a.model) {
		a.result = Unknown
	}
	return a
}

func (s *Solver) remember(key expr.Hash, a answer) {
	if s.uses(byCache) && !s.shared.interrupted.Load() {
		a.key, a.rung = key, byCache
		s.shared.answers.store(&a)
	}
}

// tryCheaply runs the incomplete methods. It leaves the problem propagated if they fail.
func (s *Solver) tryCheaply(pr *problem) (a answer, done bool) {
	moves := patientMoves
	if pr.floats {
		moves = floatMoves
	}
	switch pr.assumeLittle(); {
	case s.uses(byEditing) && s.editor.repair(pr, quickMoves):
		return answer{result: Sat, rung: byEditing}, true
	case !s.narrow(pr):
		return answer{result: Unsat, rung: byPropagation}, true
	case s.uses(byOrdering) && s.orderer.contradicts(pr):
		return answer{result: Unsat, rung: byOrdering}, true
	case s.enumerates(pr):
	case s.uses(byEditing) && s.editor.repair(pr, moves):
		return answer{result: Sat, rung: byEditing, steps: s.editor.steps}, true
	}
	return answer{}, false
}

// narrow gives each node its facts, which the later methods need even where ranges may decide nothing.
func (s *Solver) narrow(pr *problem) (possible bool) {
	if s.uses(byPropagation) {
		return pr.propagate()
	}
	pr.propagateForward()
	return true
}

func (s *Solver) enumerates(pr *problem) bool {
	return s.uses(byEnumeration) && pr.canEnumerate(smallDomain)
}

// solve runs the methods that do not depend on the model, the cheapest first.
func (s *Solver) solve(pr *problem) answer {
	spent := patientMoves * 4 * uint64(len(pr.Nodes)) // for the edits that failed
	switch {
	case s.enumerates(pr):
		return pr.enumerate()
	case s.uses(byCases) && s.refuteByCases(pr, 0, &spent):
		return answer{result: Unsat, rung: byCases, steps: spent}
	}
	a := answer{result: Unknown, rung: byCases}
	try := func(applies bool, method func() answer) {
		if a.result == Unknown && applies && !s.shared.interrupted.Load() {
			a = method()
			spent += a.steps
		}
	}
	try(s.uses(byBisection) && pr.nonlinear && !pr.floats, func() answer { return s.bisector.solve(pr, min(briefBisection, s.limit/8)) })
	try(true, func() answer { return s.blastAndSweep(pr) })
	try(s.uses(byBisection) && (pr.nonlinear || pr.floats), func() answer { return s.bisector.solve(pr, min(longBisection, s.limit/4)) })
	try(s.uses(byZ3) && spent < s.limit, func() answer {
		if setup, fits := z3Setup(pr); fits && setup < s.limit-spent {
			return s.askZ3(pr, s.limit-spent-setup)
		}
		return answer{result: Unknown, rung: a.rung}
	})
	a.steps = spent
	return a
}

// blastAndSweep gives the two methods turns of growing length, since nothing tells beforehand which
// will do. The sweep gets a small share, but for its last layer, which is sure to give an answer.
func (s *Solver) blastAndSweep(pr *problem) answer {
	stop, blasting := &s.shared.interrupted, s.uses(byBlasting) && !pr.floats
	if blasting {
		s.blaster.start(pr, min(s.limit, s.shared.queryLimit/blastingShare))
	}
	if !s.uses(bySweeping) {
		if blasting {
			return s.blaster.advance(s.limit, stop)
		}
		return answer{result: Unknown, rung: byBlasting}
	}
	var blasted answer
	for turn := uint64(firstTurn); ; turn *= 2 {
		if blasting {
			if blasted = s.blaster.advance(turn, stop); blasted.result != Unknown {
				if turn > firstTurn {
					blasted.steps += s.sweeper.steps
				}
				return blasted
			}
		}
		if turn == firstTurn {
			s.sweeper.start(pr)
		}
		hopeful, certain := turn/4, min(8*turn, s.limit/2)
		if blasting = blasting && !s.blaster.tooLarge(); !blasting {
			hopeful, certain = s.limit/4, s.limit/2
		}
		if swept := s.sweeper.advance(hopeful, certain); swept.result != Unknown || !blasting || stop.Load() {
			swept.steps += blasted.steps
			return swept
		}
	}
}
