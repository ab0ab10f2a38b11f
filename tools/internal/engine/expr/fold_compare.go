package expr

import "math/bits"

func foldEq(a, b *Expr) *Expr {
	switch {
	case Same(a, b):
		return True
	case a.width == 1:
		return Not(Xor(a, b))
	case b.op == OpConst:
		return foldEqConst(a, b)
	case a.op == b.op && (a.op == OpZExt || a.op == OpSExt) && a.a.width == b.a.width:
		return Eq(a.a, b.a)
	}
	if difference, ok := constantDifference(a, b); ok {
		return Bool(difference == 0)
	}
	return nil
}

// foldEqConst undoes the last operation of a. The facts of a allow the constant k.
func foldEqConst(a, k *Expr) *Expr {
	if unknown := Mask(a.Width()) &^ (a.facts.Zeros | a.facts.Ones); unknown&(unknown-1) == 0 {
		at := bits.TrailingZeros64(unknown)
		return Eq(Extract(a, at, 1), Extract(k, at, 1))
	}
	switch a.op {
	case OpZExt, OpSExt:
		narrow := Trunc(k, a.a.Width())
		return And(Eq(a.With(narrow, nil, nil), k), Eq(a.a, narrow))
	case OpNot:
		return Eq(a.a, Not(k))
	case OpAdd:
		if a.b.op == OpConst {
			return Eq(a.a, Sub(k, a.b))
		}
	case OpSub:
		if a.a.op == OpConst {
			return Eq(a.b, Sub(a.a, k))
		}
		if k.is(0) {
			return Eq(a.a, a.b)
		}
	case OpXor:
		if a.b.op == OpConst {
			return Eq(a.a, Xor(k, a.b))
		}
		if k.is(0) {
			return Eq(a.a, a.b)
		}
	case OpSelect:
		if a.b.op == OpConst || a.c.op == OpConst {
			return Select(a.a, Eq(a.b, k), Eq(a.c, k))
		}
	}
	return nil
}

func foldUlt(a, b *Expr) *Expr {
	switch {
	case Same(a, b):
		return False
	case a.width == 1:
		return And(Not(a), b)
	case a.op == OpConst:
		// Constants go on the right, so that x <= k and x < k+1 are one node.
		return Not(Ult(b, like(a, a.aux+1)))
	case b.is(1):
		return isZero(a)
	case a.op == OpZExt && b.op == OpConst:
		return Ult(a.a, Trunc(b, a.a.Width()))
	case a.op == OpZExt && b.op == OpZExt:
		width := max(a.a.Width(), b.a.Width())
		return Ult(ZExt(a.a, width), ZExt(b.a, width))
	case b.op == OpConst:
		return foldBelow(a, b.aux)
	}
	x, i := a.offset()
	y, j := b.offset()
	if Same(x, y) {
		// x+i < x+j depends only on whether adding the distance wraps.
		return Ule(a, like(a, ^(j-i)))
	}
	return nil
}

// foldBelow moves the last operation of a, where it cannot wrap, to the bound of a < bound.
// The facts leave the comparison open, so the bound lies within the range of a.
func foldBelow(a *Expr, bound uint64) *Expr {
	if a.b == nil || a.b.op != OpConst || a.c != nil {
		return nil
	}
	x, k, width := a.a, a.b.aux, a.Width()
	switch {
	case a.op == OpUDiv && productFits(bound, k, width):
		return Ult(x, like(a, bound*k))
	case a.op == OpMul && productFits(x.facts.UMax, k, width):
		return Ule(x, like(a, (bound-1)/k))
	case a.op == OpShl && productFits(x.facts.UMax, 1<<k, width):
		return Ule(x, like(a, (bound-1)>>k))
	case a.op == OpAdd:
		lo, hi := (x.facts.UMin+k)&Mask(width), (x.facts.UMax+k)&Mask(width)
		if lo < bound && bound <= hi {
			return Ult(x, like(a, bound-k))
		}
	}
	return nil
}

func foldSlt(a, b *Expr) *Expr {
	switch {
	case Same(a, b):
		return False
	case a.facts.SMin >= 0 && b.facts.SMin >= 0, a.facts.SMax < 0 && b.facts.SMax < 0:
		return Ult(a, b)
	case a.width == 1:
		return And(a, Not(b))
	case a.op == OpConst:
		return Not(Slt(b, like(a, a.aux+1)))
	case a.op == OpSExt && b.op == OpConst:
		return Slt(a.a, Trunc(b, a.a.Width()))
	case a.op == OpSExt && b.op == OpSExt:
		width := max(a.a.Width(), b.a.Width())
		return Slt(SExt(a.a, width), SExt(b.a, width))
	}
	return nil
}
