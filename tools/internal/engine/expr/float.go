package expr

import "math/bits"

// Rounding says which integer FRound takes.
type Rounding uint8

// The roundings of floor, ceil, trunc, rint and round.
const (
	Floor Rounding = iota
	Ceil
	TowardZero
	NearestEven
	NearestAway
)

// Format describes the IEEE format of a width, which is 32 or 64.
type Format struct {
	Fraction              int // bits, without the hidden one
	Sign, Infinity, Quiet uint64
}

// FormatOf returns the format of float or double.
func FormatOf(width int) Format {
	if width == 32 {
		return Format{23, 1 << 31, 0xff << 23, 1 << 22}
	}
	return Format{52, 1 << 63, 0x7ff << 52, 1 << 51}
}

// DefaultNaN is the NaN that x86-64 makes of an invalid operation.
func (f Format) DefaultNaN() uint64 { return f.Sign | f.Infinity | f.Quiet }

func (f Format) isNaN(v uint64) bool { return v&^f.Sign > f.Infinity }

// FAdd returns a+b, rounded to nearest like all float arithmetic here.
func FAdd(a, b *Expr) *Expr { return binary(OpFAdd, a, b) }

// FSub returns a-b.
func FSub(a, b *Expr) *Expr { return binary(OpFSub, a, b) }

// FMul returns a*b.
func FMul(a, b *Expr) *Expr { return binary(OpFMul, a, b) }

// FDiv returns a/b.
func FDiv(a, b *Expr) *Expr { return binary(OpFDiv, a, b) }

// FRem returns C's fmod(a, b).
func FRem(a, b *Expr) *Expr { return binary(OpFRem, a, b) }

// FMA returns a*b+c, rounded once.
func FMA(a, b, c *Expr) *Expr { return apply(OpFMA, a.Width(), 0, nil, a, b, c) }

// FSqrt returns the square root.
func FSqrt(a *Expr) *Expr { return unary(OpFSqrt, a.Width(), a) }

// FRound rounds to an integral float.
func FRound(a *Expr, mode Rounding) *Expr {
	return apply(OpFRound, a.Width(), uint64(mode), nil, a, nil, nil)
}

// FAbs clears the sign.
func FAbs(a *Expr) *Expr { return And(a, like(a, ^FormatOf(a.Width()).Sign)) }

// FIsNaN reports whether a is a NaN.
func FIsNaN(a *Expr) *Expr { return Ugt(FAbs(a), like(a, FormatOf(a.Width()).Infinity)) }

// The bits of LLVM's fcmp predicates.
const (
	cmpEqual = 1 << iota
	cmpGreater
	cmpLess
	cmpUnordered
)

// FMin is llvm.minnum as x86-64 computes it: a NaN loses.
func FMin(a, b *Expr) *Expr { return Select(Or(FIsNaN(a), FCmp(cmpLess, b, a)), b, a) }

// FMax is llvm.maxnum as x86-64 computes it: a NaN loses.
func FMax(a, b *Expr) *Expr { return Select(Or(FIsNaN(a), FCmp(cmpGreater, b, a)), b, a) }

// FCmp compares by one of LLVM's sixteen predicates. It needs only integer reasoning.
func FCmp(predicate int, a, b *Expr) *Expr {
	x, y := orderKey(a), orderKey(b)
	var holds *Expr
	switch predicate &^ cmpUnordered {
	case 0:
		holds = False
	case cmpEqual:
		holds = Eq(x, y)
	case cmpGreater:
		holds = Sgt(x, y)
	case cmpGreater | cmpEqual:
		holds = Sge(x, y)
	case cmpLess:
		holds = Slt(x, y)
	case cmpLess | cmpEqual:
		holds = Sle(x, y)
	case cmpLess | cmpGreater:
		holds = Ne(x, y)
	default:
		holds = True
	}
	unordered := Or(FIsNaN(a), FIsNaN(b))
	if predicate&cmpUnordered != 0 {
		return Or(unordered, holds)
	}
	return And(Not(unordered), holds)
}

// orderKey maps floats to signed integers of the same order, both zeros to 0.
func orderKey(a *Expr) *Expr { return Select(isNegative(a), Neg(FAbs(a)), FAbs(a)) }

// FResize converts between float and double.
func FResize(a *Expr, width int) *Expr {
	if width == a.Width() {
		return a
	}
	return unary(OpFResize, width, a)
}

// FToSI truncates to a signed integer. Out of range, it gives what cvttsd2si does.
func FToSI(a *Expr, width int) *Expr {
	switch {
	case width <= 32:
		return Trunc(unary(OpFToSI, 32, a), width)
	case width <= 64:
		return Trunc(unary(OpFToSI, 64, a), width)
	}
	whole := wideMagnitude(a, width)
	return Select(signBit(a), Neg(whole), whole)
}

// FToUI truncates to an unsigned integer, by the instructions that clang emits.
func FToUI(a *Expr, width int) *Expr {
	if width < 64 {
		return Trunc(FToSI(a, width+1), width)
	}
	if width > 64 {
		return wideMagnitude(a, width)
	}
	low := FToSI(a, 64)
	high := FToSI(FSub(a, UIToF(Const(1<<63, 64), a.Width())), 64)
	return Select(signBit(low), Or(low, high), low)
}

func wideMagnitude(a *Expr, width int) *Expr {
	a = FResize(a, 64)
	significand := ZExt(Concat(True, Trunc(a, 52)), width)
	exponent, point := ZExt(Extract(a, 52, 11), width), Const(1023+52, width)
	return Select(Ult(exponent, point), LShr(significand, Sub(point, exponent)), Shl(significand, Sub(exponent, point)))
}

// SIToF converts a signed integer.
func SIToF(a *Expr, width int) *Expr {
	if a.width <= 64 {
		return unary(OpSIToF, width, a)
	}
	return Concat(signBit(a), Trunc(UIToF(Abs(a), width), width-1))
}

// UIToF converts an unsigned integer.
func UIToF(a *Expr, width int) *Expr {
	if a.width <= 64 {
		return unary(OpUIToF, width, a)
	}
	// Convert the top word, with a sticky bit for the rest, and scale it.
	format := FormatOf(width)
	dropped := Sub(like(a.a, uint64(a.a.width)), LeadingZeros(a.a))
	shift := ZExt(dropped, a.Width())
	top := LShr(a, shift)
	rounded := UIToF(Or(top.b, ZExt(Ne(Shl(top, shift), a), 64)), width)
	scale := Resize(dropped, width)
	room := uint64(1)<<(bits.OnesCount64(format.Infinity)-1) - 64
	scaled := UMin(Add(rounded, Shl(scale, like(scale, uint64(format.Fraction)))), like(scale, format.Infinity))
	return Select(Ugt(scale, like(scale, room)), like(scale, format.Infinity), scaled)
}
