package expr

import (
	"math/bits"
	"slices"
)

const (
	maxTerms  = 24
	maxVisits = 96
)

// linear is a sum of scaled terms and a constant, modulo 2^width.
// Each term stands for its unsigned value.
type linear struct {
	width     int
	constant  uint64
	count     int
	terms     [maxTerms]scaled
	visits    int
	divisor   uint64 // if not 0, terms that it divides or exceeds are left whole
	comparing bool   // only a constant result is of use, so remainders are spelt out too
	failed    bool
	merged    bool // a term came up twice
}

type scaled struct {
	term  *Expr
	scale uint64
}

// add adds scale*e, opening e up wherever that is exact.
func (l *linear) add(e *Expr, scale uint64) {
	if e.op == OpConst {
		l.constant += scale * e.aux
		return
	}
	if l.visits++; l.visits > maxVisits || l.keepsWhole(e, scale) || !l.open(e, scale) {
		l.addTerm(e, scale)
	}
}

func (l *linear) keepsWhole(e *Expr, scale uint64) bool {
	if l.divisor == 0 {
		return false
	}
	size := magnitude(Signed(scale, l.width))
	return size%l.divisor == 0 || e.facts.UMax <= (l.divisor-1)/size
}

func (l *linear) open(e *Expr, scale uint64) bool {
	// An operation narrower than the sum may be opened only if it wraps always or never.
	modular, mask := e.Width() >= l.width, Mask(e.Width())
	a, b := e.a, e.b
	switch e.op {
	case OpZExt:
		l.add(a, scale)
	case OpSExt:
		if a.Width() < l.width {
			return false
		}
		l.add(a, scale)
	case OpExtract:
		if e.aux != 0 || !modular && a.facts.UMax > mask {
			return false
		}
		l.add(a, scale)
	case OpNot:
		l.constant += scale * mask
		l.add(a, -scale)
	case OpAdd:
		always, never := decide(OpUAddOverflow, &a.facts, &b.facts, e.Width())
		if !modular && !always && !never {
			return false
		}
		l.constant -= scale * (mask + 1) * bit(always)
		l.add(a, scale)
		l.add(b, scale)
	case OpSub:
		if !modular && a.facts.UMin < b.facts.UMax {
			return false
		}
		l.add(a, scale)
		l.add(b, -scale)
	case OpOr, OpXor:
		if a.facts.Zeros|b.facts.Zeros != mask {
			return false
		}
		l.add(a, scale)
		l.add(b, scale)
	case OpMul, OpShl:
		factor := b.aux
		if e.op == OpShl {
			factor = 1 << b.aux
		}
		if b.op != OpConst || !modular && !productFits(a.facts.UMax, factor, e.Width()) {
			return false
		}
		l.add(a, scale*factor)
	case OpSelect:
		// A merged "if c { x += d }" is x and a gated d, which can cancel that of "y -= d".
		base, change, sign := e.conditionalChange()
		if !modular || base == nil || l.divisor != 0 {
			return false
		}
		l.add(base, scale)
		l.addTerm(change, scale*sign)
	case OpURem, OpSRem:
		if !l.comparing || b.op != OpConst || e.op == OpSRem && !modular {
			return false
		}
		quotient := UDiv
		if e.op == OpSRem {
			quotient = SDiv
		}
		l.add(a, scale)
		l.add(quotient(a, b), -scale*b.aux)
	default:
		return false
	}
	return true
}

// conditionalChange writes a select as base + sign*change, if one side adds to the other. Otherwise base is nil.
func (e *Expr) conditionalChange() (base, change *Expr, sign uint64) {
	cond, changed, base := e.a, e.b, e.c
	if changed.size < base.size {
		cond, changed, base = Not(cond), base, changed
	}
	var amount *Expr
	switch sign = 1; {
	case base.is(0):
		return nil, nil, 0
	case changed.op == OpAdd && Same(changed.a, base):
		amount = changed.b
	case changed.op == OpAdd && Same(changed.b, base):
		amount = changed.a
	case changed.op == OpSub && Same(changed.a, base):
		amount, sign = changed.b, Mask(64)
	default:
		return nil, nil, 0
	}
	if amount.op == OpConst { // x -= k is x + -k
		return base, Select(cond, like(e, 1), like(e, 0)), sign * amount.aux
	}
	return base, Select(cond, amount, like(e, 0)), sign
}

func (l *linear) addTerm(e *Expr, scale uint64) {
	for i := range l.terms[:l.count] {
		if t := &l.terms[i]; Same(t.term, e) {
			l.merged = true
			if t.scale += scale; t.scale&Mask(l.width) == 0 {
				copy(l.terms[i:], l.terms[i+1:l.count])
				l.count--
			}
			return
		}
	}
	switch {
	case scale&Mask(l.width) == 0:
	case l.count == maxTerms:
		l.failed = true
	default:
		l.terms[l.count] = scaled{e, scale}
		l.count++
	}
}

func (l *linear) expr() *Expr {
	sum := Const(0, l.width)
	for _, t := range l.terms[:l.count] {
		sum = Add(sum, Mul(Resize(t.term, l.width), Const(t.scale, l.width)))
	}
	return Add(sum, Const(l.constant, l.width))
}

// isRepetitive reports whether l is a total of a few terms, some of them added more than once.
func (l *linear) isRepetitive() bool {
	isSubtracted := func(t scaled) bool { return Signed(t.scale, l.width) < 0 }
	return l.merged && l.visits <= maxVisits && l.count <= maxTerms/3 && !slices.ContainsFunc(l.terms[:l.count], isSubtracted)
}

// constantDifference returns a-b if every term cancels.
func constantDifference(a, b *Expr) (uint64, bool) {
	if a.inputs&b.inputs == 0 {
		return 0, false
	}
	l := linear{width: a.Width(), comparing: true, visits: -2 * maxVisits}
	l.add(a, 1)
	l.visits = -2 * maxVisits
	l.add(b, Mask(64))
	return l.constant & Mask(l.width), l.count == 0 && !l.failed
}

// cancelled returns a+scale*b if its terms cancel or repeat, or if it is a remainder spelt out.
func cancelled(a, b *Expr, scale uint64) *Expr {
	if a.inputs&b.inputs == 0 {
		return nil
	}
	l := linear{width: a.Width()}
	l.add(a, 1)
	l.visits = 0
	l.add(b, scale)
	if l.failed {
		return nil
	}
	if _, fits := decide(OpUAddOverflow, &a.facts, &b.facts, l.width); l.count <= 1 || scale == 1 && fits && l.isRepetitive() {
		return l.expr()
	}
	for _, t := range l.terms[:l.count] {
		// Optimisers write x%k as x - x/k*k.
		if q := t.term; q.op == OpUDiv && q.b.op == OpConst && (t.scale+q.b.aux)&Mask(l.width) == 0 {
			l.visits = 0
			l.addTerm(q, q.b.aux)
			l.add(q.a, Mask(64))
			if l.count > 0 || l.failed {
				return nil
			}
			return Add(Resize(URem(q.a, q.b), l.width), like(a, l.constant))
		}
	}
	return nil
}

// divideSum divides a sum of multiples of the divisor and of terms too small to
// carry into them, as in (10*n + digit) / 10. It returns nil for any other sum.
func divideSum(op Op, a *Expr, divisor uint64) *Expr {
	width := a.Width()
	l := linear{width: width, divisor: divisor}
	l.add(a, 1)
	if l.failed {
		return nil
	}
	// Count each term up from the value at which it adds least.
	quotient, remainder := linear{width: width}, linear{width: width}
	least := l.constant
	var span, smallSpan uint64
	for _, t := range l.terms[:l.count] {
		start, length := t.term.facts.UMin, t.term.facts.UMax-t.term.facts.UMin
		if t.term.Width() >= width {
			start, length = t.term.facts.arc()
		}
		scale := Signed(t.scale, width)
		if scale < 0 {
			start += length
		}
		least += t.scale * start
		high, reach := bits.Mul64(magnitude(scale), length)
		var carry uint64
		if span, carry = bits.Add64(span, reach, 0); high|carry != 0 {
			return nil
		}
		part, factor := &remainder, t.scale
		if magnitude(scale)%divisor == 0 {
			if part, factor = &quotient, magnitude(scale)/divisor; scale < 0 {
				factor = -factor
			}
		} else {
			smallSpan += reach
		}
		part.addTerm(t.term, factor)
		part.constant -= factor * start
	}
	least &= Mask(width)
	if span > Mask(width)-least || smallSpan >= divisor-least%divisor {
		return nil
	}
	if op == OpUDiv {
		quotient.constant += least / divisor
		return quotient.expr()
	}
	remainder.constant += least % divisor
	return remainder.expr()
}
