// Package softfloat computes with concrete floats of every format that clang has on x86-64. Each
// operation is done exactly on rationals and rounded once, to nearest even.
package softfloat

import (
	"math/big"

	"rules_hunt/tools/internal/engine/code"
)

type format struct {
	exponentBits, precision int
	explicitOne             bool // x87 stores the leading bit
}

var formats = map[int32]format{16: {5, 11, false}, 32: {8, 24, false}, 64: {11, 53, false}, 80: {15, 64, true}, 128: {15, 113, false}}

func (f format) storedBits() int {
	if f.explicitOne {
		return f.precision
	}
	return f.precision - 1
}

func (f format) bias() int        { return 1<<(f.exponentBits-1) - 1 }
func (f format) topExponent() int { return 1<<f.exponentBits - 1 }

// A number is a NaN, an infinity or a rational. negative also gives the sign of zero.
type number struct {
	nan, infinite, negative bool
	exact                   *big.Rat
}

// invalid is the NaN that x86-64 makes of an invalid operation.
var invalid = number{nan: true, negative: true}

func (n number) zero() bool { return n.exact != nil && n.exact.Sign() == 0 }

func finite(exact *big.Rat, negativeIfZero bool) number {
	return number{exact: exact, negative: exact.Sign() < 0 || exact.Sign() == 0 && negativeIfZero}
}

func power(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// scale is x times two to the n.
func scale(x *big.Rat, n int) *big.Rat {
	if n >= 0 {
		return new(big.Rat).Mul(x, new(big.Rat).SetInt(power(n)))
	}
	return new(big.Rat).Quo(x, new(big.Rat).SetInt(power(-n)))
}

func (f format) decode(bits *big.Int) number {
	n := number{negative: bits.Bit(f.storedBits()+f.exponentBits) == 1}
	exponent := int(new(big.Int).Rsh(bits, uint(f.storedBits())).Int64()) & f.topExponent()
	significand := new(big.Int).Mod(bits, power(f.precision-1))
	leadingOne := exponent > 0
	if f.explicitOne {
		if leadingOne = bits.Bit(f.precision-1) == 1; exponent > 0 && !leadingOne {
			return invalid // the processor refuses such an operand
		}
	}
	if exponent == f.topExponent() {
		n.nan, n.infinite = significand.Sign() != 0, significand.Sign() == 0
		return n
	}
	if leadingOne {
		significand.SetBit(significand, f.precision-1, 1)
	}
	if n.negative {
		significand.Neg(significand)
	}
	n.exact = scale(new(big.Rat).SetInt(significand), max(exponent, 1)-f.bias()-f.precision+1)
	return n
}

func (f format) encode(n number) *big.Int {
	exponent, significand := f.topExponent(), power(f.precision-1)
	switch {
	case n.nan:
		significand.SetBit(significand, f.precision-2, 1)
	case n.zero():
		exponent, significand = 0, new(big.Int)
	case !n.infinite:
		magnitude := new(big.Rat).Abs(n.exact)
		e := magnitude.Num().BitLen() - magnitude.Denom().BitLen()
		if scale(magnitude, -e).Cmp(big.NewRat(1, 1)) < 0 {
			e--
		}
		e = max(e, 1-f.bias())
		rounded := toInteger(scale(magnitude, f.precision-1-e), code.FRoundEven)
		if rounded.BitLen() > f.precision {
			rounded.Rsh(rounded, 1)
			e++
		}
		if rounded.BitLen() < f.precision {
			exponent, significand = 0, rounded
		} else if e+f.bias() < f.topExponent() {
			exponent, significand = e+f.bias(), rounded
		}
	}
	bits := big.NewInt(int64(exponent))
	bits.Lsh(bits, uint(f.storedBits())).Or(bits, significand.Mod(significand, power(f.storedBits())))
	if n.negative {
		bits.SetBit(bits, f.storedBits()+f.exponentBits, 1)
	}
	return bits
}

// toInteger rounds as one of the rounding functions does.
func toInteger(x *big.Rat, mode code.Func) *big.Int {
	floor, rest := new(big.Int).DivMod(x.Num(), x.Denom(), new(big.Int))
	if rest.Sign() == 0 {
		return floor
	}
	half := rest.Lsh(rest, 1).Cmp(x.Denom())
	up := map[code.Func]bool{
		code.FCeil:      true,
		code.FTrunc:     x.Sign() < 0,
		code.FRound:     half > 0 || half == 0 && x.Sign() > 0,
		code.FRoundEven: half > 0 || half == 0 && floor.Bit(0) == 1,
	}
	if up[mode] {
		floor.Add(floor, big.NewInt(1))
	}
	return floor
}

// Apply computes a float instruction on its operands' bits. An integer result may be negative.
func Apply(in *code.Instr, a, b, c *big.Int) *big.Int {
	from, to := formats[in.From], formats[in.Width]
	if in.Func == code.SIToF || in.Func == code.UIToF {
		if in.Func == code.SIToF && a.Bit(int(in.From)-1) == 1 {
			a = new(big.Int).Sub(a, power(int(in.From)))
		}
		return to.encode(finite(new(big.Rat).SetInt(a), false))
	}
	x, y, z := from.decode(a), from.decode(b), from.decode(c)
	switch in.Func {
	case code.FCmp:
		return big.NewInt(int64(min(relation(x, y)&in.Predicate, 1)))
	case code.FToSI, code.FToUI:
		if x.exact == nil {
			return power(int(in.Width) - 1)
		}
		return toInteger(x.exact, code.FTrunc)
	default:
		return to.encode(arithmetic(in.Func, x, y, z, to))
	}
}

// The relations, as bits of LLVM's predicates.
const equal, greater, less, unordered = 1, 2, 4, 8

func relation(x, y number) uint8 {
	if x.nan || y.nan {
		return unordered
	}
	order := x.infinity() - y.infinity()
	if !x.infinite && !y.infinite {
		order = x.exact.Cmp(y.exact)
	}
	return [...]uint8{less, less, equal, greater, greater}[order+2]
}

func (n number) infinity() int {
	switch {
	case !n.infinite:
		return 0
	case n.negative:
		return -1
	default:
		return 1
	}
}

func arithmetic(function code.Func, x, y, z number, f format) number {
	switch {
	case (function == code.FMin || function == code.FMax) && x.nan:
		return y
	case x.nan || (function == code.FMin || function == code.FMax) && y.nan:
		return x
	case y.nan:
		return y
	}
	switch function {
	case code.FAdd:
		return add(x, y)
	case code.FSub:
		return add(x, multiply(y, finite(big.NewRat(-1, 1), false)))
	case code.FMul:
		return multiply(x, y)
	case code.FDiv:
		return multiply(x, reciprocal(y))
	case code.FMA:
		return add(multiply(x, y), z)
	case code.FRem:
		return remainder(x, y)
	case code.FSqrt:
		return squareRoot(x, f)
	case code.FMin, code.FMinimum, code.FMax, code.FMaximum:
		below := relation(x, y) == less || relation(x, y) == equal && x.negative
		if below == (function == code.FMin || function == code.FMinimum) {
			return x
		}
		return y
	}
	if function == code.FResize || x.infinite {
		return x
	}
	return finite(new(big.Rat).SetInt(toInteger(x.exact, function)), x.negative)
}

func add(x, y number) number {
	switch {
	case x.infinite && y.infinite && x.negative != y.negative:
		return invalid
	case x.nan || x.infinite && !y.nan:
		return x
	case y.exact == nil:
		return y
	default:
		return finite(new(big.Rat).Add(x.exact, y.exact), x.negative && y.negative)
	}
}

func multiply(x, y number) number {
	switch {
	case x.infinite && y.zero() || x.zero() && y.infinite:
		return invalid
	case x.infinite || y.infinite:
		return number{infinite: true, negative: x.negative != y.negative}
	default:
		return finite(new(big.Rat).Mul(x.exact, y.exact), x.negative != y.negative)
	}
}

func reciprocal(x number) number {
	switch {
	case x.infinite:
		return finite(new(big.Rat), x.negative)
	case x.zero():
		return number{infinite: true, negative: x.negative}
	default:
		return finite(new(big.Rat).Inv(x.exact), false)
	}
}

func remainder(x, y number) number {
	switch {
	case x.infinite || y.zero():
		return invalid
	case y.infinite:
		return x
	}
	multiple := new(big.Rat).SetInt(toInteger(new(big.Rat).Quo(x.exact, y.exact), code.FTrunc))
	return finite(multiple.Sub(x.exact, multiple.Mul(multiple, y.exact)), x.negative)
}

func squareRoot(x number, f format) number {
	switch {
	case x.negative && !x.zero():
		return invalid
	case x.infinite || x.zero():
		return x
	}
	// With more than twice the precision, rounding a square root twice does no harm.
	root := new(big.Float).SetPrec(uint(2*f.precision + 8)).SetRat(x.exact)
	exact, _ := root.Sqrt(root).Rat(nil)
	return finite(exact, false)
}
