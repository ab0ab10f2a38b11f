package solver

import "rules_hunt/tools/internal/engine/expr"

// Simplify folds e with what p knows, with no search. The result equals e on p
// and on the paths that extend p, and must not be used on any other.
func (s *Solver) Simplify(p *Path, e *expr.Expr) *expr.Expr {
	if e.InputMask()&p.narrowed == 0 || e.TooDeep() {
		return e
	}
	s.memo.Reset()
	s.simplified = s.simplified[:0]
	return s.simplify(p, e)
}

func (s *Solver) simplify(p *Path, e *expr.Expr) *expr.Expr {
	if e == nil || e.InputMask()&p.narrowed == 0 {
		return e
	}
	if at, ok := s.memo.Get(e.Hash()); ok {
		return s.simplified[at]
	}
	s.steps += simplifySteps
	simple := s.rebuild(p, e)
	s.memo.Put(e.Hash(), int32(len(s.simplified)))
	s.simplified = append(s.simplified, simple)
	return simple
}

func (s *Solver) rebuild(p *Path, e *expr.Expr) *expr.Expr {
	if id, single := e.OnlyInput(); single {
		cell, _ := p.cell(id)
		switch {
		case cell.values == nil && cell.links == nil:
			return e
		case e.Op() == expr.OpInput:
			facts := cell.domain().Facts()
			return expr.Narrow(e, &facts)
		case isByteTest(e):
			s.steps += truthSteps(e) / 8
			switch allowed := cell.domain().And(*e.Truth()); {
			case allowed.IsEmpty():
				return expr.False
			case allowed == *cell.domain():
				return expr.True
			}
			return e
		}
	}
	known := p.terms.find(e.Hash())
	if known != nil && known.IsExact() {
		return expr.Const(known.UMin, e.Width())
	}
	simple := s.rebuildOperands(p, e)
	if e.Width() > 64 || simple.IsConst() {
		return simple
	}
	if !expr.Same(simple, e) {
		if also := p.terms.find(simple.Hash()); also != nil {
			simple = expr.Narrow(simple, also)
		}
	}
	if known != nil {
		simple = expr.Narrow(simple, known)
	}
	return expr.Narrow(simple, e.Facts())
}

func (s *Solver) rebuildOperands(p *Path, e *expr.Expr) *expr.Expr {
	a, b, c := e.Operands()
	first := s.simplify(p, a)
	if first.IsConst() {
		// Leave alone the operands that no longer matter.
		switch holds := first.Value() != 0; {
		case e.Op() == expr.OpSelect && holds:
			return s.simplify(p, b)
		case e.Op() == expr.OpSelect:
			return s.simplify(p, c)
		case e.Op() == expr.OpAnd && !holds, e.Op() == expr.OpOr && holds && e.Width() == 1:
			return first
		}
	}
	return e.With(first, s.simplify(p, b), s.simplify(p, c))
}

// Bounds returns unsigned bounds of an expression of at most 64 bits, with no search.
// They hold, but may not be reached.
func (s *Solver) Bounds(p *Path, e *expr.Expr) (lo, hi uint64) {
	facts := s.Simplify(p, e).Facts()
	return facts.UMin, facts.UMax
}

// Eval returns the low 64 bits of e in the model of p.
func (s *Solver) Eval(p *Path, e *expr.Expr) uint64 {
	if e.Width() > 64 {
		e = expr.Trunc(e, 64)
	}
	if e.TooDeep() {
		return s.evalDeep(p, e, nil)
	}
	s.memo.Reset()
	s.evaluated = s.evaluated[:0]
	return s.eval(p, e)
}

func (s *Solver) eval(p *Path, e *expr.Expr) uint64 {
	switch {
	case e == nil:
		return 0
	case e.Op() == expr.OpConst:
		return e.Value()
	case e.Op() == expr.OpInput:
		_, value := p.cell(uint32(e.Aux()))
		return uint64(value)
	}
	a, b, c := e.Operands()
	if e.Size() < 8 {
		return e.Compute(s.eval(p, a), s.eval(p, b), s.eval(p, c))
	}
	if at, ok := s.memo.Get(e.Hash()); ok {
		return s.evaluated[at]
	}
	s.steps += 2
	value := e.Compute(s.eval(p, a), s.eval(p, b), s.eval(p, c))
	s.memo.Put(e.Hash(), int32(len(s.evaluated)))
	s.evaluated = append(s.evaluated, value)
	return value
}

// EvalConst returns e in the model of p, as a constant of any width.
func (s *Solver) EvalConst(p *Path, e *expr.Expr) *expr.Expr {
	if e.Width() <= 64 {
		return expr.Const(s.Eval(p, e), e.Width())
	}
	high, low, _ := e.Operands()
	return expr.Concat(s.EvalConst(p, high), s.EvalConst(p, low))
}
