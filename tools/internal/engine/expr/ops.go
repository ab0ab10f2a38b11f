package expr

import "fmt"

// Add returns a+b.
func Add(a, b *Expr) *Expr { return binary(OpAdd, a, b) }

// Sub returns a-b.
func Sub(a, b *Expr) *Expr { return binary(OpSub, a, b) }

// Mul returns a*b.
func Mul(a, b *Expr) *Expr { return binary(OpMul, a, b) }

// UDiv returns the unsigned quotient, which is all ones when b is 0.
func UDiv(a, b *Expr) *Expr { return binary(OpUDiv, a, b) }

// URem returns the unsigned remainder, which is a when b is 0.
func URem(a, b *Expr) *Expr { return binary(OpURem, a, b) }

// SDiv returns the signed quotient, rounded toward zero.
func SDiv(a, b *Expr) *Expr { return binary(OpSDiv, a, b) }

// SRem returns the signed remainder, which has the sign of a.
func SRem(a, b *Expr) *Expr { return binary(OpSRem, a, b) }

// And returns a&b.
func And(a, b *Expr) *Expr { return binary(OpAnd, a, b) }

// Or returns a|b.
func Or(a, b *Expr) *Expr { return binary(OpOr, a, b) }

// Xor returns a^b.
func Xor(a, b *Expr) *Expr { return binary(OpXor, a, b) }

// Shl returns a<<b.
func Shl(a, b *Expr) *Expr { return binary(OpShl, a, b) }

// LShr shifts right, filling with zeros.
func LShr(a, b *Expr) *Expr { return binary(OpLShr, a, b) }

// AShr shifts right, filling with the sign.
func AShr(a, b *Expr) *Expr { return binary(OpAShr, a, b) }

// Not flips every bit.
func Not(a *Expr) *Expr {
	switch {
	case a.op == OpNot && a.narrowing == 0:
		return a.a
	case a.width > 64:
		return join(Not(a.a), Not(a.b))
	}
	return unary(OpNot, a.Width(), a)
}

// Neg returns -a.
func Neg(a *Expr) *Expr { return Sub(Const(0, a.Width()), a) }

// Eq returns a == b.
func Eq(a, b *Expr) *Expr { return binary(OpEq, a, b) }

// Ne returns a != b.
func Ne(a, b *Expr) *Expr { return Not(Eq(a, b)) }

// Ult returns the unsigned a < b.
func Ult(a, b *Expr) *Expr { return binary(OpUlt, a, b) }

// Ule returns the unsigned a <= b.
func Ule(a, b *Expr) *Expr { return Not(Ult(b, a)) }

// Ugt returns the unsigned a > b.
func Ugt(a, b *Expr) *Expr { return Ult(b, a) }

// Uge returns the unsigned a >= b.
func Uge(a, b *Expr) *Expr { return Not(Ult(a, b)) }

// Slt returns the signed a < b.
func Slt(a, b *Expr) *Expr { return binary(OpSlt, a, b) }

// Sle returns the signed a <= b.
func Sle(a, b *Expr) *Expr { return Not(Slt(b, a)) }

// Sgt returns the signed a > b.
func Sgt(a, b *Expr) *Expr { return Slt(b, a) }

// Sge returns the signed a >= b.
func Sge(a, b *Expr) *Expr { return Not(Slt(a, b)) }

// UAddOverflow reports whether the unsigned sum wraps.
func UAddOverflow(a, b *Expr) *Expr { return binary(OpUAddOverflow, a, b) }

// SAddOverflow reports whether the signed sum wraps.
func SAddOverflow(a, b *Expr) *Expr { return binary(OpSAddOverflow, a, b) }

// USubOverflow reports whether the unsigned difference wraps.
func USubOverflow(a, b *Expr) *Expr { return Ult(a, b) }

// SSubOverflow reports whether the signed difference wraps.
func SSubOverflow(a, b *Expr) *Expr { return binary(OpSSubOverflow, a, b) }

// UMulOverflow reports whether the unsigned product wraps.
func UMulOverflow(a, b *Expr) *Expr { return binary(OpUMulOverflow, a, b) }

// SMulOverflow reports whether the signed product wraps.
func SMulOverflow(a, b *Expr) *Expr { return binary(OpSMulOverflow, a, b) }

// ZExt widens a with zeros.
func ZExt(a *Expr, width int) *Expr {
	switch {
	case width <= a.Width():
		return Trunc(a, width)
	case width > 64:
		return Concat(Const(0, width-a.Width()), a)
	}
	return unary(OpZExt, width, a)
}

// SExt widens a with copies of its sign.
func SExt(a *Expr, width int) *Expr {
	switch {
	case width <= a.Width():
		return Trunc(a, width)
	case width > 64 && a.width < 64:
		return SExt(SExt(a, 64), width)
	case width > 64:
		return Concat(SExt(signBit(a), width-a.Width()), a)
	}
	return unary(OpSExt, width, a)
}

// Trunc keeps the low bits of a.
func Trunc(a *Expr, width int) *Expr { return Extract(a, 0, width) }

// Resize truncates a or widens it with zeros.
func Resize(a *Expr, width int) *Expr { return ZExt(a, width) }

// Extract returns width bits of a, starting at bit low.
func Extract(a *Expr, low, width int) *Expr {
	switch {
	case low < 0 || width < 1 || low+width > a.Width():
		panic(fmt.Sprintf("expr: %d bits from bit %d of %d", width, low, a.width))
	case width == a.Width():
		return a
	case a.width > 64:
		return wideExtract(a, low, width)
	}
	return apply(OpExtract, width, uint64(low), nil, a, nil, nil)
}

// Concat returns the bits of high above those of low.
func Concat(high, low *Expr) *Expr {
	if high.width+low.width > 64 {
		return wideConcat(high, low)
	}
	return join(high, low)
}

func join(high, low *Expr) *Expr {
	return apply(OpConcat, high.Width()+low.Width(), 0, nil, high, low, nil)
}

// Select returns then if cond holds, and otherwise if not.
func Select(cond, then, otherwise *Expr) *Expr {
	switch {
	case cond.width != 1 || then.width != otherwise.width:
		panic(fmt.Sprintf("expr: select of widths %d, %d and %d", cond.width, then.width, otherwise.width))
	case cond.is(1):
		return then
	case cond.is(0):
		return otherwise
	case then.width > 64:
		return join(Select(cond, then.a, otherwise.a), Select(cond, then.b, otherwise.b))
	}
	return apply(OpSelect, then.Width(), 0, nil, cond, then, otherwise)
}

func signBit(a *Expr) *Expr { return Extract(a, a.Width()-1, 1) }

func isNegative(a *Expr) *Expr { return Slt(a, Const(0, a.Width())) }

func isZero(a *Expr) *Expr { return Eq(a, Const(0, a.Width())) }

// like returns v as a constant as wide as e.
func like(e *Expr, v uint64) *Expr { return Const(v, e.Width()) }
