package expr

import "math/big"

// A value of more than 64 bits is a concatenation whose low operand is one
// word and whose high operand is the rest. Its operations recurse on that shape.

// BigConst returns v modulo 2^width.
func BigConst(v *big.Int, width int) *Expr {
	low := new(big.Int).And(v, new(big.Int).SetUint64(Mask(64))).Uint64()
	if width <= 64 {
		return Const(low, width)
	}
	return join(BigConst(new(big.Int).Rsh(v, 64), width-64), Const(low, 64))
}

// Big returns the unsigned value of a constant.
func (e *Expr) Big() *big.Int {
	v := new(big.Int).SetUint64(e.Value())
	if e.width > 64 {
		high := e.a.Big()
		v.Or(v, high.Lsh(high, 64))
	}
	return v
}

func wideExtract(a *Expr, low, width int) *Expr {
	switch {
	case low >= 64:
		return Extract(a.a, low-64, width)
	case low+width <= 64:
		return Extract(a.b, low, width)
	}
	return Concat(Trunc(a.a, low+width-64), Extract(a.b, low, 64-low))
}

func wideConcat(high, low *Expr) *Expr {
	switch {
	case low.width == 64:
		return join(high, low)
	case low.width > 64:
		return join(Concat(high, low.a), low.b)
	}
	borrowed := 64 - low.Width()
	return join(Extract(high, borrowed, high.Width()-borrowed), Concat(Trunc(high, borrowed), low))
}

func wideBinary(op Op, a, b *Expr) *Expr {
	width := a.Width()
	switch op {
	case OpAnd, OpOr, OpXor:
		return join(binary(op, a.a, b.a), binary(op, a.b, b.b))
	case OpAdd:
		return join(Add(Add(a.a, b.a), ZExt(UAddOverflow(a.b, b.b), width-64)), Add(a.b, b.b))
	case OpSub:
		return join(Sub(Sub(a.a, b.a), ZExt(Ult(a.b, b.b), width-64)), Sub(a.b, b.b))
	case OpMul:
		cross := Add(Mul(a.a, Trunc(b, width-64)), Mul(Resize(a.b, width-64), b.a))
		return join(Add(cross, Resize(mulHigh(a.b, b.b), width-64)), Mul(a.b, b.b))
	case OpUDiv, OpURem:
		return wideDivide(op, a, b)
	case OpSDiv:
		quotient := UDiv(Abs(a), Abs(b))
		return Select(Xor(signBit(a), signBit(b)), Neg(quotient), quotient)
	case OpSRem:
		remainder := URem(Abs(a), Abs(b))
		return Select(signBit(a), Neg(remainder), remainder)
	case OpShl, OpLShr, OpAShr:
		return wideShift(op, a, b)
	case OpEq:
		return And(Eq(a.a, b.a), Eq(a.b, b.b))
	case OpUlt, OpSlt:
		return Or(binary(op, a.a, b.a), And(Eq(a.a, b.a), Ult(a.b, b.b)))
	case OpUAddOverflow:
		return Ult(Add(a, b), a)
	case OpSAddOverflow:
		return Xor(Slt(Add(a, b), a), signBit(b))
	case OpSSubOverflow:
		return Xor(Slt(a, Sub(a, b)), signBit(b))
	case OpUMulOverflow:
		return Not(isZero(Extract(Mul(ZExt(a, 2*width), ZExt(b, 2*width)), width, width)))
	case OpSMulOverflow:
		product := Mul(SExt(a, 2*width), SExt(b, 2*width))
		return Ne(product, SExt(Trunc(product, width), 2*width))
	}
	panic("expr: " + op.String() + " wider than 64 bits")
}

// mulHigh returns the high word of the product of two words.
func mulHigh(a, b *Expr) *Expr {
	if UMulOverflow(a, b).is(0) {
		return Const(0, 64)
	}
	low := func(x *Expr) *Expr { return ZExt(Trunc(x, 32), 64) }
	high := func(x *Expr) *Expr { return ZExt(Extract(x, 32, 32), 64) }
	middle := Add(Mul(high(a), low(b)), high(Mul(low(a), low(b))))
	other := Add(Mul(low(a), high(b)), low(middle))
	return Add(Add(Mul(high(a), high(b)), high(middle)), high(other))
}

func wideDivide(op Op, a, b *Expr) *Expr {
	width := a.Width()
	if a.IsConst() && b.IsConst() && b.Big().Sign() != 0 {
		quotient, remainder := new(big.Int).QuoRem(a.Big(), b.Big(), new(big.Int))
		if op == OpUDiv {
			return BigConst(quotient, width)
		}
		return BigConst(remainder, width)
	}
	if isZero(a.a).is(1) && isZero(b.a).is(1) && isZero(b.b).is(0) {
		return ZExt(binary(op, a.b, b.b), width)
	}
	// Long division, a bit at a time.
	divisor := ZExt(b, width+1)
	remainder, quotient := like(a, 0), like(a, 0)
	for i := width - 1; i >= 0; i-- {
		partial := Concat(remainder, Extract(a, i, 1))
		fits := Uge(partial, divisor)
		remainder = Trunc(Select(fits, Sub(partial, divisor), partial), width)
		quotient = Or(quotient, shiftBy(OpShl, ZExt(fits, width), i))
	}
	if op == OpUDiv {
		return quotient
	}
	return remainder
}

func wideShift(op Op, a, amount *Expr) *Expr {
	width := a.Width()
	inRange := Ult(amount, like(a, uint64(width)))
	if amount.IsConst() && inRange.is(1) {
		return shiftBy(op, a, int(amount.Value()))
	}
	result := a
	for i := 0; 1<<i < width; i++ {
		result = Select(Extract(amount, i, 1), shiftBy(op, result, 1<<i), result)
	}
	if op == OpAShr {
		return Select(inRange, result, SExt(signBit(a), width))
	}
	return Select(inRange, result, like(a, 0))
}

// shiftBy shifts by a constant that is less than the width.
func shiftBy(op Op, a *Expr, n int) *Expr {
	width := a.Width()
	switch {
	case n == 0:
		return a
	case op == OpShl:
		return Concat(Trunc(a, width-n), Const(0, n))
	case op == OpLShr:
		return ZExt(Extract(a, n, width-n), width)
	}
	return SExt(Extract(a, n, width-n), width)
}
