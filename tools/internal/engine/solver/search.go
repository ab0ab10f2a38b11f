package solver

import (
	"sync/atomic"

	"rules_hunt/tools/internal/engine/expr"
)

const (
	quickMoves    = 3
	patientMoves  = 24
	floatMoves    = 400
	smallDomain   = 40_000     // steps of enumeration that beat bit-blasting
	largeDomain   = 20_000_000 // steps of enumeration that beat a hard search
	blastingShare = 4          // bit-blasting may use one part in this many of the limit
)

// answer is the outcome of a search that does not depend on the path's model.
type answer struct {
	key    expr.Hash
	result Result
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
	pr := &s.problem
	pr.gather(d.Path, s.touched)
	s.stats.Searches++
	s.steps += searchSteps * uint64(len(pr.Nodes))
	result := s.decide(pr)
	if result == Sat {
		for _, at := range pr.Inputs {
			d.setModel(uint32(pr.Nodes[at].Aux()), uint8(pr.Values[at]))
		}
	}
	return result
}

// decide leaves any solution in the problem's values. A cached solution is used
// only where a fresh search would have been, so that hits cannot be observed.
func (s *Solver) decide(pr *problem) Result {
	if pr.load(pr.start); pr.solved() {
		s.stats.Edited++
		return Sat
	}
	key := pr.key(s.limit)
	known := s.shared.answers.find(key)
	if known == nil || known.result != Unsat {
		pr.assumeLittle()
		if s.editor.repair(pr, quickMoves) {
			s.stats.Edited++
			return Sat
		}
		if s.refute(pr) {
			s.shared.answers.store(&answer{key: key, result: Unsat})
			return Unsat
		}
		moves := patientMoves
		if pr.floats {
			moves = floatMoves
		}
		if s.editor.repair(pr, moves) {
			s.stats.Edited++
			s.steps += s.editor.steps
			return Sat
		}
	}
	if known != nil {
		s.stats.Cached++
	} else {
		fresh := s.solve(pr)
		fresh.key, known = key, &fresh
		if !s.shared.interrupted.Load() {
			s.shared.answers.store(known)
		}
	}
	s.steps += known.steps
	if known.result == Unknown || known.result == Sat && !pr.accepts(known.model) {
		s.stats.Unknown++
		return Unknown
	}
	return known.result
}

// refute reports whether cheap reasoning shows that there is no solution.
func (s *Solver) refute(pr *problem) bool {
	switch {
	case !pr.propagate():
		s.stats.Propagated++
	case s.orderer.contradicts(pr):
		s.stats.Ordered++
	default:
		return false
	}
	return true
}

// solve runs the complete methods, the cheapest first.
func (s *Solver) solve(pr *problem) answer {
	if a, done := pr.enumerate(smallDomain); done {
		s.stats.Enumerated++
		return a
	}
	var spent uint64
	if !pr.floats {
		a := s.blaster.solve(pr, s.limit/blastingShare, &s.shared.interrupted)
		if a.result != Unknown {
			s.stats.Blasted++
			return a
		}
		spent = a.steps
	}
	a, done := pr.enumerate(min(largeDomain, s.limit))
	switch {
	case done:
		s.stats.Enumerated++
	case s.limit < spent+z3StartSteps:
		a.result = Unknown
	default:
		s.stats.Z3++
		a = s.askZ3(pr, s.limit-spent)
	}
	a.steps += spent
	return a
}
