package expr

import "math/bits"

// offset splits e into a term and the constant added to it.
func (e *Expr) offset() (*Expr, uint64) {
	if e.op == OpAdd && e.b.op == OpConst {
		return e.a, e.b.aux
	}
	return e, 0
}

func (e *Expr) isNegation() bool { return e.op == OpSub && e.a.is(0) }

func foldAdd(a, b *Expr) *Expr {
	switch {
	case a.width == 1:
		return Xor(a, b)
	case b.is(0):
		return a
	case b.op == OpConst:
		if term, k := a.offset(); k != 0 {
			return Add(term, like(a, k+b.aux))
		}
		if a.op == OpSub && a.a.op == OpConst {
			return Sub(Add(a.a, b), a.b)
		}
	case b.isNegation():
		return Sub(a, b.b)
	case a.isNegation():
		return Sub(b, a.b)
	case a.op == OpSub && Same(a.b, b):
		return a.a
	case b.op == OpSub && Same(b.b, a):
		return b.a
	default:
		return cancelled(a, b, 1)
	}
	return nil
}

func foldSub(a, b *Expr) *Expr {
	switch {
	case a.width == 1:
		return Xor(a, b)
	case Same(a, b):
		return like(a, 0)
	case b.op == OpConst:
		return Add(a, like(a, -b.aux))
	case b.isNegation():
		return Add(a, b.b)
	case a.op == OpAdd && Same(a.a, b):
		return a.b
	case a.op == OpAdd && Same(a.b, b):
		return a.a
	}
	return cancelled(a, b, Mask(64))
}

func foldMul(a, b *Expr) *Expr {
	switch {
	case a.width == 1:
		return And(a, b)
	case b.op != OpConst:
		return nil
	case b.isAllOnes():
		return Neg(a)
	case b.aux&(b.aux-1) == 0:
		return Shl(a, like(a, uint64(bits.TrailingZeros64(b.aux))))
	case a.op == OpMul && a.b.op == OpConst:
		return Mul(a.a, Mul(a.b, b))
	case a.op == OpAdd && a.b.op == OpConst && a.a.op == OpMul && a.a.b.op == OpConst:
		// Steps of a congruential generator come to one step.
		return Add(Mul(a.a, b), Mul(a.b, b))
	}
	return nil
}

func foldUnsignedDivision(op Op, a, b *Expr) *Expr {
	switch {
	case op == OpURem && (a.facts.UMax < b.facts.UMin || b.is(0)):
		return a
	case b.op != OpConst:
		return nil
	case b.aux == 0:
		return Not(b)
	case b.aux&(b.aux-1) == 0 && op == OpURem:
		return And(a, like(a, b.aux-1))
	case b.aux&(b.aux-1) == 0:
		return LShr(a, like(a, uint64(bits.TrailingZeros64(b.aux))))
	}
	if exact := divideSum(op, a, b.aux); exact != nil {
		return exact
	}
	if op == OpUDiv && a.op == OpUDiv && a.b.op == OpConst && productFits(a.b.aux, b.aux, a.Width()) {
		return UDiv(a.a, Mul(a.b, b))
	}
	return nil
}

func foldSignedDivision(op Op, a, b *Expr) *Expr {
	unsigned := OpUDiv
	if op == OpSRem {
		unsigned = OpURem
	}
	switch {
	case b.facts.SMin < 0:
		return nil
	case a.facts.SMin >= 0:
		return binary(unsigned, a, b)
	case a.facts.SMax <= 0 && b.facts.SMin > 0:
		return Neg(binary(unsigned, Neg(a), b))
	case b.is(1) && op == OpSDiv:
		return a
	}
	return nil
}

// foldOverflow turns an overflow test against a constant into bounds on the other operand.
func foldOverflow(op Op, a, b *Expr) *Expr {
	if b.op != OpConst {
		return nil
	}
	limits, k := Anything(a.Width()), Signed(b.aux, a.Width())
	below := func(bound int64) *Expr { return Slt(a, like(a, uint64(bound))) }
	above := func(bound int64) *Expr { return Sgt(a, like(a, uint64(bound))) }
	switch {
	case op == OpUAddOverflow:
		return Ugt(a, Not(b))
	case op == OpUMulOverflow && k != 0:
		return Ugt(a, like(a, limits.UMax/b.aux))
	case op == OpSAddOverflow && k >= 0:
		return above(limits.SMax - k)
	case op == OpSAddOverflow:
		return below(limits.SMin - k)
	case op == OpSSubOverflow && k >= 0:
		return below(limits.SMin + k)
	case op == OpSSubOverflow:
		return above(limits.SMax + k)
	case op == OpSMulOverflow && k > 0:
		return Or(below(limits.SMin/k), above(limits.SMax/k))
	}
	return nil
}

// foldRoundTrip undoes the conversion of an integer that a float holds exactly.
func foldRoundTrip(e *Expr) *Expr {
	if e.a.op != OpSIToF {
		return nil
	}
	whole, limits := e.a.a, Anything(min(e.Width(), FormatOf(e.a.Width()).Fraction+2))
	if whole.facts.SMin < limits.SMin || whole.facts.SMax > limits.SMax {
		return nil
	}
	return SExt(whole, e.Width())
}
