package solver

import (
	"math"

	"rules_hunt/tools/internal/engine/expr"
)

// Min returns the least unsigned value of an expression of at most 64 bits.
// With Unknown, the value is possible but may not be the least.
func (s *Solver) Min(p *Path, e *expr.Expr) (uint64, Result) {
	best, result := s.minimise(p, e, math.MaxUint64)
	return s.Eval(best, e), result
}

// Max is Min for the greatest value.
func (s *Solver) Max(p *Path, e *expr.Expr) (uint64, Result) {
	best, result := s.minimise(p, expr.Not(e), math.MaxUint64)
	return s.Eval(best, e), result
}

// minimise returns an extension of p in whose model e is least. It gives up once s.steps passes the deadline.
func (s *Solver) minimise(p *Path, e *expr.Expr, deadline uint64) (*Path, Result) {
	lo, _ := s.Bounds(p, e)
	hi := s.Eval(p, e)
	// Gallop up from the lower bound, since the least value is usually near it.
	for reach := uint64(0); lo < hi; reach = min(reach, 1<<40)<<2 | 3 {
		if s.steps > deadline {
			return p, Unknown
		}
		middle := lo + (hi-lo-1)/2
		if reach < 1<<40 {
			middle = min(middle, lo+min(reach, hi-lo))
		}
		next, found := s.Assume(p, expr.Ule(e, expr.Const(middle, e.Width())))
		switch found {
		case Sat:
			p, hi = next, s.Eval(next, e)
		case Unsat:
			lo = middle + 1
		default:
			return p, Unknown
		}
	}
	return p, Sat
}

// Unique returns the value of e in the model, and whether e is known to have no other.
func (s *Solver) Unique(p *Path, e *expr.Expr) (uint64, bool) {
	value := s.EvalConst(p, e)
	return value.Value(), s.Check(p, expr.Ne(e, value)) == Unsat
}
