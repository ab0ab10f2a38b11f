package solver

import (
	"slices"

	"rules_hunt/tools/internal/engine/expr"
)

// extend adds the side of q that the model of p already takes.
func (s *Solver) extend(p *Path, q *question, side bool) *Path {
	d := p.draft()
	if q.simple.TooDeep() {
		s.pin(&d, q.simple)
	} else {
		s.constrain(&d, q, side)
	}
	return d.Path
}

// satisfy adds the side of q that the model of p does not take, and looks for another model.
func (s *Solver) satisfy(p *Path, q *question, side bool) (*Path, Result) {
	if q.simple.TooDeep() {
		return nil, Unknown
	}
	d := p.draft()
	if !s.constrain(&d, q, side) {
		return nil, Unsat
	}
	linked := false
	for _, id := range s.touched {
		cell, value := d.cell(id)
		d.setModel(id, nearestByte(cell.domain(), value))
		linked = linked || cell.links != nil
	}
	if linked {
		if result := s.search(&d); result != Sat {
			return nil, result
		}
	}
	return d.Path, Sat
}

func nearestByte(values *expr.ByteSet, to uint8) uint8 {
	if next := values.Next(int(to)); next < 256 {
		return uint8(next)
	}
	return values.Max()
}

// noteForced remembers that a search found only one side of q possible.
func (s *Solver) noteForced(p *Path, q *question) *Path {
	d := p.draft()
	s.touched = s.touched[:0]
	if q.truth != nil {
		s.restrict(&d, q.input, oriented(q.truth, q.side))
		return d.Path
	}
	verdict := expr.Bool(q.side).Facts()
	s.learn(&d, q.simple, verdict, learnDepth)
	d.noteTerm(q.asked, verdict)
	return d.Path
}

// constrain adds one side of q and lists the inputs concerned in s.touched.
// It returns false if it meets a contradiction.
func (s *Solver) constrain(d *draft, q *question, side bool) bool {
	s.touched = s.touched[:0]
	if q.truth != nil {
		return s.restrict(d, q.input, oriented(q.truth, side))
	}
	linked := d.linked
	if !s.assert(d, q.simple, side) {
		return false
	}
	if d.linked != linked && !expr.Same(q.asked, q.simple) {
		d.noteTerm(q.asked, expr.Bool(side).Facts())
	}
	return true
}

func (s *Solver) restrict(d *draft, id uint32, values expr.ByteSet) bool {
	cell, _ := d.cell(id)
	values = values.And(*cell.domain())
	if values.IsEmpty() {
		return false
	}
	if values != *cell.domain() {
		d.setDomain(id, values)
		s.touched = append(s.touched, id)
	}
	return true
}

// splitSteps bounds the work of adding the parts of one condition separately.
const splitSteps = 200_000

// assert splits a condition into the smallest parts that must each hold, and
// lets each profit from those before it.
func (s *Solver) assert(d *draft, cond *expr.Expr, side bool) bool {
	if !side {
		cond = expr.Not(cond)
	}
	s.memo.Reset()
	parts := s.conjuncts(nil, cond)
	rest, deadline := expr.True, s.steps+splitSteps
	for i, part := range parts {
		if i > 0 && !isByteTest(part) {
			if s.steps > deadline {
				rest = expr.And(rest, part)
				continue
			}
			part = s.Simplify(d.Path, part)
		}
		if !s.assertWhole(d, part) {
			return false
		}
	}
	return s.assertWhole(d, rest)
}

func (s *Solver) conjuncts(parts []*expr.Expr, cond *expr.Expr) []*expr.Expr {
	if _, seen := s.memo.Get(cond.Hash()); seen {
		return parts
	}
	s.memo.Put(cond.Hash(), 0)
	s.steps += simplifySteps
	a, b, _ := cond.Operands()
	switch op := cond.Op(); {
	case isByteTest(cond):
	case op == expr.OpAnd:
		return s.conjuncts(s.conjuncts(parts, a), b)
	case op == expr.OpNot && a.Op() == expr.OpOr:
		x, y, _ := a.Operands()
		return s.conjuncts(s.conjuncts(parts, expr.Not(x)), expr.Not(y))
	case op == expr.OpEq && a.Op() == expr.OpConcat && b.IsConst():
		high, low, _ := a.Operands()
		parts = s.conjuncts(parts, expr.Eq(high, expr.Extract(b, low.Width(), high.Width())))
		return s.conjuncts(parts, expr.Eq(low, expr.Trunc(b, low.Width())))
	}
	return append(parts, cond)
}

func (s *Solver) assertWhole(d *draft, cond *expr.Expr) bool {
	if cond.IsConst() {
		return cond.Value() == 1
	}
	if isByteTest(cond) {
		id, _ := cond.OnlyInput()
		return s.restrict(d, id, *cond.Truth())
	}
	earlierTerms, touched := d.terms, len(s.touched)
	if !s.learn(d, cond, expr.True.Facts(), learnDepth) {
		return false
	}
	if len(s.touched) > touched {
		// The new byte sets may say it all, as for a small bound on a word. The
		// facts just learnt from cond must have no say in that.
		view := *d.Path
		view.terms = earlierTerms
		if rest := s.Simplify(&view, cond); rest.IsConst() || isByteTest(rest) {
			d.terms = earlierTerms
			return s.assertWhole(d, rest)
		}
	}
	start := len(s.touched)
	s.memo.Reset()
	s.listInputs(cond)
	slices.Sort(s.touched[start:])
	d.link(cond, s.touched[start:])
	return true
}

func (s *Solver) listInputs(e *expr.Expr) {
	if e == nil || e.IsConst() {
		return
	}
	if id, single := e.OnlyInput(); single {
		e = expr.Input(id)
	}
	if _, seen := s.memo.Get(e.Hash()); seen {
		return
	}
	s.memo.Put(e.Hash(), 0)
	s.steps += 2
	if e.Op() == expr.OpInput {
		s.touched = append(s.touched, uint32(e.Aux()))
	}
	a, b, c := e.Operands()
	s.listInputs(a)
	s.listInputs(b)
	s.listInputs(c)
}

// learnDepth bounds the branching descent of learn.
const learnDepth = 6

// learn records that e has the given facts, and what follows for its operands.
// It returns false if it meets a contradiction.
func (s *Solver) learn(d *draft, e *expr.Expr, facts *expr.Facts, depth int) bool {
	switch {
	case facts.Covers(e.Facts()):
		return true
	case e.IsConst():
		return false
	case e.Op() == expr.OpInput:
		return s.restrict(d, uint32(e.Aux()), facts.Bytes())
	case isByteTest(e):
		id, _ := e.OnlyInput()
		return s.restrict(d, id, oriented(e.Truth(), facts.UMin == 1))
	}
	s.steps += 4 * simplifySteps
	met, ok := facts.Meet(e.Facts(), e.Width())
	if known := d.terms.find(e.Hash()); ok && known != nil {
		if met.Covers(known) {
			return true
		}
		met, ok = met.Meet(known, e.Width())
	}
	if !ok {
		return false
	}
	if e.Op() != expr.OpNot {
		d.noteTerm(e, &met)
	}
	if op := e.Op(); op != expr.OpConcat && op != expr.OpNot {
		if depth--; depth == 0 {
			return true
		}
	}
	a, b, c := e.Operands()
	operands := [...]*expr.Expr{a, b, c}
	var refined [3]expr.Facts
	for i, operand := range operands {
		if operand != nil {
			refined[i] = *operand.Facts()
		}
	}
	if !e.Refine(&met, &refined[0], &refined[1], &refined[2]) {
		return false
	}
	for i, operand := range operands {
		if operand != nil && !s.learn(d, operand, &refined[i], depth) {
			return false
		}
	}
	return true
}
