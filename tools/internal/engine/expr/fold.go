package expr

import "math/bits"

// fold returns a simpler equal of a new node, or nil. The node has an operand
// that is not constant, and a commuting operation has its constant last.
func fold(e *Expr) *Expr {
	if lifted := liftSelect(e); lifted != nil {
		return lifted
	}
	switch e.op {
	case OpConcat:
		return foldConcat(e.a, e.b)
	case OpExtract:
		return foldExtract(e.a, int(e.aux), e.Width())
	case OpZExt, OpSExt:
		return foldExtension(e)
	case OpSelect:
		return foldSelect(e.a, e.b, e.c)
	case OpNot:
		if e.a.op == OpNot {
			return e.a.a
		}
	case OpAnd, OpOr, OpXor:
		return foldBitwise(e.op, e.a, e.b)
	case OpAdd:
		return foldAdd(e.a, e.b)
	case OpSub:
		return foldSub(e.a, e.b)
	case OpMul:
		return foldMul(e.a, e.b)
	case OpUDiv, OpURem:
		return foldUnsignedDivision(e.op, e.a, e.b)
	case OpSDiv, OpSRem:
		return foldSignedDivision(e.op, e.a, e.b)
	case OpShl, OpLShr, OpAShr:
		return foldShift(e.op, e.a, e.b)
	case OpEq:
		return foldEq(e.a, e.b)
	case OpUlt:
		return foldUlt(e.a, e.b)
	case OpSlt:
		return foldSlt(e.a, e.b)
	case OpUAddOverflow, OpSAddOverflow, OpSSubOverflow, OpUMulOverflow, OpSMulOverflow:
		return foldOverflow(e.op, e.a, e.b)
	case OpFMul:
		if e.b.is(FloatBits(2, e.Width())) {
			return FAdd(e.a, e.a)
		}
	case OpFToSI:
		return foldRoundTrip(e)
	}
	return nil
}

// isChoice reports whether e selects between two constants.
func (e *Expr) isChoice() bool { return e.op == OpSelect && e.b.op == OpConst && e.c.op == OpConst }

// liftSelect applies an operation whose other operand is constant to both sides of a choice.
func liftSelect(e *Expr) *Expr {
	switch {
	case e.c != nil:
		return nil
	case e.a.isChoice() && (e.b == nil || e.b.op == OpConst):
		return Select(e.a.a, e.With(e.a.b, e.b, nil), e.With(e.a.c, e.b, nil))
	case e.a.op == OpConst && e.b.isChoice():
		return Select(e.b.a, e.With(e.a, e.b.b, nil), e.With(e.a, e.b.c, nil))
	}
	return nil
}

func foldSelect(cond, then, otherwise *Expr) *Expr {
	switch {
	case cond.is(1) || Same(then, otherwise):
		return then
	case cond.is(0):
		return otherwise
	case cond.op == OpNot:
		return Select(cond.a, otherwise, then)
	case then.op == OpSelect && Same(then.a, cond):
		return Select(cond, then.b, otherwise)
	case otherwise.op == OpSelect && Same(otherwise.a, cond):
		return Select(cond, then, otherwise.c)
	case then.op == OpSelect && Same(then.c, otherwise):
		return Select(And(cond, then.a), then.b, otherwise)
	case then.op == OpSelect && Same(then.b, otherwise):
		return Select(And(cond, Not(then.a)), then.c, otherwise)
	case otherwise.op == OpSelect && Same(otherwise.b, then):
		return Select(Or(cond, otherwise.a), then, otherwise.c)
	case otherwise.op == OpSelect && Same(otherwise.c, then):
		return Select(Or(cond, Not(otherwise.a)), then, otherwise.b)
	case then.width > 1:
		return nil
	case then.is(1) || Same(then, cond):
		return Or(cond, otherwise)
	case then.is(0):
		return And(Not(cond), otherwise)
	case otherwise.is(1):
		return Or(Not(cond), then)
	case otherwise.is(0) || Same(otherwise, cond):
		return And(cond, then)
	}
	return nil
}

func foldExtension(e *Expr) *Expr {
	switch a := e.a; {
	case a.width == 1:
		return Select(a, e.With(True, nil, nil), like(e, 0))
	case a.op == OpZExt:
		return ZExt(a.a, e.Width())
	case e.op == OpSExt && a.facts.SMin >= 0:
		return ZExt(a, e.Width())
	case e.op == OpSExt && a.op == OpSExt:
		return SExt(a.a, e.Width())
	case a.op == OpExtract && a.aux == 0:
		// A truncation that lost nothing is undone.
		if e.op == OpZExt && a.a.facts.UMax <= Mask(a.Width()) {
			return Resize(a.a, e.Width())
		}
		if limits := Anything(a.Width()); e.op == OpSExt && a.a.facts.SMin >= limits.SMin && a.a.facts.SMax <= limits.SMax {
			return SExt(a.a, e.Width())
		}
	}
	return nil
}

func foldExtract(a *Expr, low, width int) *Expr {
	switch a.op {
	case OpExtract:
		return Extract(a.a, low+int(a.aux), width)
	case OpConcat:
		split := a.b.Width()
		switch {
		case low >= split:
			return Extract(a.a, low-split, width)
		case low+width <= split:
			return Extract(a.b, low, width)
		}
		return Concat(Trunc(a.a, low+width-split), Extract(a.b, low, split-low))
	case OpZExt, OpSExt:
		from := a.a.Width()
		low = min(low, from-1) // above a zero extension, the facts have already answered
		part := Extract(a.a, low, min(width, from-low))
		if a.op == OpZExt {
			return ZExt(part, width)
		}
		return SExt(part, width)
	case OpAnd, OpOr, OpXor:
		field := Mask(width) << low
		neutral := func(x *Expr) bool { return a.op != OpAnd && x.facts.Zeros&field == field }
		if neutral(a.a) {
			return Extract(a.b, low, width)
		}
		if neutral(a.b) {
			return Extract(a.a, low, width)
		}
		if width == 1 && a.b.op == OpConst {
			return binary(a.op, Extract(a.a, low, 1), Extract(a.b, low, 1))
		}
	case OpShl:
		if a.b.op == OpConst && uint64(low) >= a.b.aux {
			return Extract(a.a, low-int(a.b.aux), width)
		}
	}
	return nil
}

func foldConcat(high, low *Expr) *Expr {
	width := high.Width() + low.Width()
	if high.is(0) {
		return ZExt(low, width)
	}
	if high.op == OpZExt {
		return ZExt(Concat(high.a, low), width)
	}
	if high.op == OpExtract {
		// Neighbouring parts of one value join up again.
		if start := int(high.aux) - low.Width(); start >= 0 && Same(Extract(high.a, start, low.Width()), low) {
			return Extract(high.a, start, width)
		}
	}
	if sign := signBit(low); Same(high, SExt(sign, high.Width())) {
		return SExt(low, width)
	}
	if high.isChoice() && low.isChoice() && Same(high.a, low.a) {
		return Select(high.a, Concat(high.b, low.b), Concat(high.c, low.c))
	}
	if high.op == OpConcat {
		// One shape for a word, in whichever order its bytes were joined.
		return Concat(high.a, Concat(high.b, low))
	}
	return nil
}

func foldBitwise(op Op, a, b *Expr) *Expr {
	mask := Mask(a.Width())
	opposite := a.op == OpNot && Same(a.a, b) || b.op == OpNot && Same(b.a, a)
	switch {
	case opposite && op == OpAnd, Same(a, b) && op == OpXor:
		return like(a, 0)
	case opposite:
		return like(a, mask)
	case Same(a, b),
		op == OpAnd && a.facts.Zeros|b.facts.Ones == mask,
		op == OpOr && a.facts.Ones|b.facts.Zeros == mask,
		op == OpXor && b.is(0):
		return a
	case op == OpAnd && b.facts.Zeros|a.facts.Ones == mask, op == OpOr && b.facts.Ones|a.facts.Zeros == mask:
		return b
	case op == OpXor && b.isAllOnes():
		return Not(a)
	case a.op == op && a.b.op == OpConst && b.op == OpConst:
		return binary(op, a.a, binary(op, a.b, b))
	case op == OpAnd && b.op == OpConst && b.aux&(b.aux+1) == 0:
		return ZExt(Trunc(a, bits.Len64(b.aux)), a.Width())
	case a.op == OpZExt && b.op == OpZExt && a.a.width == b.a.width:
		return ZExt(binary(op, a.a, b.a), a.Width())
	case op == OpXor && a.op == OpXor && Same(a.a, b):
		return a.b
	case op == OpXor && a.op == OpXor && Same(a.b, b):
		return a.a
	}
	for _, pair := range [...][2]*Expr{{a, b}, {b, a}} {
		if folded := unmask(op, pair[0], pair[1]); folded != nil {
			return folded
		}
		if op != OpAnd && a.facts.Zeros|b.facts.Zeros == mask {
			if joined := joinFields(pair[0], pair[1]); joined != nil {
				return joined
			}
		}
	}
	return nil
}

// gated splits a select that has one side 0 into its condition and its other side.
func (e *Expr) gated() (cond, value *Expr) {
	switch {
	case e.op != OpSelect:
		return nil, nil
	case e.c.is(0):
		return e.a, e.b
	case e.b.is(0):
		return Not(e.a), e.c
	}
	return nil, nil
}

// unmask recovers conditions and selects from branch-free code that computes them with masks.
func unmask(op Op, a, b *Expr) *Expr {
	cond, value := a.gated()
	if cond == nil {
		return nil
	}
	otherCond, otherValue := b.gated()
	switch {
	case otherCond != nil && Same(value, otherValue):
		return Select(binary(op, cond, otherCond), value, like(a, 0))
	case op == OpAnd && value.isAllOnes():
		return Select(cond, b, like(a, 0))
	case op != OpAnd && otherCond != nil && Same(Not(cond), otherCond):
		return Select(cond, value, otherValue)
	case op == OpXor && value.op == OpXor && (Same(value.a, b) || Same(value.b, b)):
		return Select(cond, Xor(value, b), b)
	}
	return nil
}

// joinFields turns high<<n | low, as decoders write it, into a concatenation.
func joinFields(high, low *Expr) *Expr {
	if high.op != OpShl || high.b.op != OpConst || low.facts.UMax>>high.b.aux != 0 {
		return nil
	}
	n := int(high.b.aux)
	return Concat(Trunc(high.a, high.Width()-n), Trunc(low, n))
}

func foldShift(op Op, a, n *Expr) *Expr {
	switch {
	case op == OpAShr && a.facts.SMin >= 0:
		return LShr(a, n)
	case n.op != OpConst:
		return nil
	case n.aux == 0:
		return a
	case op == OpShl:
		if a.op == OpShl && a.b.op == OpConst {
			return Shl(a.a, like(a, min(a.b.aux+n.aux, uint64(a.width))))
		}
		return nil
	}
	return shiftBy(op, a, int(min(n.aux, uint64(a.width-1))))
}
