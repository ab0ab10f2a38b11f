package exec

import (
	"cmp"
	"iter"
	"math/bits"

	"rules_hunt/tools/internal/engine/search"
	"rules_hunt/tools/internal/engine/solver"
)

// A query first gets little effort. If that is not enough, the side in question waits among the
// lane's hard states, which get more each time, so that one hard query does not hold up easy paths.
var effortLimits = [...]uint64{1 << 20, 1 << 23, 1 << 26, fullEffort}

const (
	fullEffort = ^uint64(0) // the solver's own limit
	// hardShare is the part of a lane's steps that goes to hard states while there are others.
	hardShare = 4
)

// limitEffort sets the solver's limit. It returns false if waiting could not get a query a higher one.
func (l *lane) limitEffort(effort uint8) (canWait bool) {
	if l.phase == dividing || l.MaxSteps == 0 && !l.inLegs && l.Strategy.Only(search.DepthFirst) {
		l.solver.SetLimit(fullEffort)
		return false
	}
	// A long run can afford longer queries. A power of two keeps the cache, whose key has the limit, of use.
	limit := max(effortLimits[effort], uint64(1)<<bits.Len64(l.stepsBefore/512))
	// Near the end of the budget, a query is cut short and waits, so that the run stops in time.
	limit = min(limit, max(l.stepsLeft, effortLimits[1]))
	l.solver.SetLimit(limit)
	return limit < cmp.Or(l.Solver.QueryLimit, solver.DefaultQueryLimit)
}

// postpone leaves the side of the current instruction on which condition holds for later.
func (l *lane) postpone(path *solver.Path, condition term) {
	s := l.state
	if l.MaxDepth > 0 && int(s.depth) >= l.MaxDepth {
		l.lose(lossDepth)
		return
	}
	child := l.clone(l.frameAt(s.frame.pc), path)
	child.unchecked, child.depth = condition, s.depth+1
	l.waitForEffort(child, 1)
}

func (l *lane) waitForEffort(s *state, effort uint8) {
	s.effort = min(effort, uint8(len(effortLimits)-1))
	switch key := l.placeOf(s).Key ^ uint64(s.effort)<<30; {
	case !s.scout:
		l.hard.Push(s, search.Place{Key: key})
	case effort == 1: // more than that is better spent on other scouts
		l.scouts.Push(s, search.Place{Key: key})
	}
}

// checkSide assumes the current state's unchecked condition. If that is not possible, or not yet,
// it ends the state.
func (l *lane) checkSide() bool {
	s, before := l.state, l.steps()
	canWait := l.limitEffort(s.effort)
	path, result := l.solver.Assume(s.path, s.unchecked)
	if l.settle(); s.effort > 0 && !s.scout {
		l.hardSteps += l.steps() - before
	}
	switch {
	case path != nil && s.inexact: // only a run from the start can tell where this input goes
		s.path = path
		l.probeModel(false)
		return false
	case path != nil:
		s.path, s.unchecked, s.effort = path, nil, 0
		l.countMidway(s.frame, 1)
	case result == solver.Unknown && canWait:
		l.waitForEffort(l.clone(l.frames.clone(s.frame), s.path), s.effort+1)
	case result == solver.Unknown:
		l.lose(lossSolver)
	}
	return path != nil
}

// waiting yields the lane's states that are not seeds or their sides.
func (l *lane) waiting() iter.Seq[*state] {
	return func(yield func(*state) bool) {
		for _, pool := range l.pools() {
			for s := range pool.All() {
				if !yield(s) {
					return
				}
			}
		}
	}
}

func (l *lane) pools() [3]*search.Pool[*state] {
	return [3]*search.Pool[*state]{l.pool, l.hard, l.unlikely}
}

func (l *lane) backlog() int { return l.pool.Len() + l.hard.Len() + l.unlikely.Len() }
