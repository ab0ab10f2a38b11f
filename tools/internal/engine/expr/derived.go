package expr

import "math/bits"

// PopCount returns the number of set bits.
func PopCount(a *Expr) *Expr {
	if a.op == OpConst {
		return like(a, uint64(bits.OnesCount64(a.aux)))
	}
	if a.width == 1 {
		return a
	}
	half, needed := a.Width()/2, bits.Len(uint(a.width))
	low, high := PopCount(Trunc(a, half)), PopCount(Extract(a, half, a.Width()-half))
	return Resize(Add(Resize(low, needed), Resize(high, needed)), a.Width())
}

// LeadingZeros counts the zeros above the highest set bit; of 0 it is the width.
func LeadingZeros(a *Expr) *Expr {
	count := like(a, uint64(a.width))
	for i := range a.Width() {
		count = Select(Extract(a, i, 1), like(a, uint64(a.Width()-1-i)), count)
	}
	return count
}

// TrailingZeros counts the zeros below the lowest set bit; of 0 it is the width.
func TrailingZeros(a *Expr) *Expr {
	count := like(a, uint64(a.width))
	for i := a.Width() - 1; i >= 0; i-- {
		count = Select(Extract(a, i, 1), like(a, uint64(i)), count)
	}
	return count
}

// ByteSwap reverses the bytes of a.
func ByteSwap(a *Expr) *Expr { return reverse(a, 8) }

// BitReverse reverses the bits of a.
func BitReverse(a *Expr) *Expr { return reverse(a, 1) }

func reverse(a *Expr, unit int) *Expr {
	result := Extract(a, a.Width()-unit, unit)
	for low := a.Width() - 2*unit; low >= 0; low -= unit {
		result = Concat(Extract(a, low, unit), result)
	}
	return result
}

// FunnelLeft is llvm.fshl: the high half of a:b shifted left by n modulo the width.
func FunnelLeft(a, b, n *Expr) *Expr {
	width := like(a, uint64(a.width))
	n = URem(n, width)
	return Or(Shl(a, n), LShr(b, Sub(width, n)))
}

// FunnelRight is llvm.fshr: the low half of a:b shifted right by n modulo the width.
func FunnelRight(a, b, n *Expr) *Expr {
	width := like(a, uint64(a.width))
	n = URem(n, width)
	return Or(Shl(a, Sub(width, n)), LShr(b, n))
}

// Abs returns the magnitude of a signed value, read as unsigned.
func Abs(a *Expr) *Expr { return Select(isNegative(a), Neg(a), a) }

// UMin returns the unsigned minimum.
func UMin(a, b *Expr) *Expr { return Select(Ult(a, b), a, b) }

// UMax returns the unsigned maximum.
func UMax(a, b *Expr) *Expr { return Select(Ult(a, b), b, a) }

// SMin returns the signed minimum.
func SMin(a, b *Expr) *Expr { return Select(Slt(a, b), a, b) }

// SMax returns the signed maximum.
func SMax(a, b *Expr) *Expr { return Select(Slt(a, b), b, a) }

// UAddSat returns the unsigned sum, held at its limit.
func UAddSat(a, b *Expr) *Expr { return Select(UAddOverflow(a, b), Not(like(a, 0)), Add(a, b)) }

// USubSat returns the unsigned difference, held at 0.
func USubSat(a, b *Expr) *Expr { return Select(Ult(a, b), like(a, 0), Sub(a, b)) }

// SAddSat returns the signed sum, held at its limits.
func SAddSat(a, b *Expr) *Expr { return Select(SAddOverflow(a, b), signedLimit(a), Add(a, b)) }

// SSubSat returns the signed difference, held at its limits.
func SSubSat(a, b *Expr) *Expr { return Select(SSubOverflow(a, b), signedLimit(a), Sub(a, b)) }

// signedLimit returns the extreme value that has the sign of a.
func signedLimit(a *Expr) *Expr {
	greatest := LShr(Not(like(a, 0)), like(a, 1))
	return Select(isNegative(a), Not(greatest), greatest)
}
