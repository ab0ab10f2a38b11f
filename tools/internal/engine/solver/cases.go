package solver

import "rules_hunt/tools/internal/engine/expr"

// caseDepth is how many conditions may be assumed at once.
const caseDepth = 4

// snapshot is what propagation changes in a problem.
type snapshot struct {
	facts   []expr.Facts
	domains []expr.ByteSet
}

func (s *snapshot) save(pr *problem) {
	s.facts, s.domains = append(s.facts[:0], pr.facts...), append(s.domains[:0], pr.domains...)
}

func (s *snapshot) restore(pr *problem) {
	copy(pr.facts, s.facts)
	copy(pr.domains, s.domains)
}

// refuteByCases looks for a contradiction in a propagated problem, splitting on
// disjunctions and selects, which ranges see through poorly. It gives up at the
// first case that stands, and leaves the problem as it was.
func (s *Solver) refuteByCases(pr *problem, depth int, steps *uint64) bool {
	refuted := s.linearizer.contradicts(pr)
	*steps += s.linearizer.steps
	at := pr.undecided()
	if refuted || at == 0 || depth == caseDepth {
		return refuted
	}
	s.snapshots[depth].save(pr)
	for _, assumed := range [...]*expr.Expr{expr.True, expr.False} {
		*steps += 25 * uint64(len(pr.Nodes))
		refuted = !pr.assume(at, assumed.Facts()) || s.orderer.contradicts(pr) || s.refuteByCases(pr, depth+1, steps)
		s.snapshots[depth].restore(pr)
		if !refuted {
			break
		}
	}
	return refuted
}

// undecided returns the condition that is best to split on, or 0.
func (pr *problem) undecided() int32 {
	var choice int32
	for at := range pr.Nodes {
		n, facts := &pr.Nodes[at], &pr.facts[at]
		if n.IsConst() || pr.facts[n.A].IsExact() || pr.slot[at] >= 0 && n.Width() == 1 {
			continue
		}
		switch op := n.Op(); {
		case op == expr.OpSelect && choice == 0:
			choice = n.A
		case n.Width() > 1 || pr.facts[n.B].IsExact():
		case op == expr.OpOr && facts.UMin == 1, op == expr.OpAnd && facts.UMax == 0:
			return n.A
		}
	}
	return choice
}
