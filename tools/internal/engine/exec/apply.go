package exec

import (
	"math"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/engine/softfloat"
)

type term = *expr.Expr

var (
	unaryFuncs = [code.NumFuncs]func(a term) term{
		code.PopCount: expr.PopCount, code.LeadingZeros: expr.LeadingZeros, code.TrailingZeros: expr.TrailingZeros,
		code.ByteSwap: expr.ByteSwap, code.BitReverse: expr.BitReverse, code.Abs: expr.Abs, code.FSqrt: expr.FSqrt,
		code.FFloor: rounding(expr.Floor), code.FCeil: rounding(expr.Ceil), code.FTrunc: rounding(expr.TowardZero),
		code.FRoundEven: rounding(expr.NearestEven), code.FRound: rounding(expr.NearestAway),
	}
	binaryFuncs = [code.NumFuncs]func(a, b term) term{
		code.UMin: expr.UMin, code.UMax: expr.UMax, code.SMin: expr.SMin, code.SMax: expr.SMax,
		code.UAddSat: expr.UAddSat, code.SAddSat: expr.SAddSat, code.USubSat: expr.USubSat, code.SSubSat: expr.SSubSat,
		code.UShlSat: unsignedShiftSat, code.SShlSat: signedShiftSat,
		code.FAdd: expr.FAdd, code.FSub: expr.FSub, code.FMul: expr.FMul, code.FDiv: expr.FDiv, code.FRem: expr.FRem,
		code.FMin: expr.FMin, code.FMax: expr.FMax,
		code.FMinimum: propagatingNaN(expr.FMin, expr.Or), code.FMaximum: propagatingNaN(expr.FMax, expr.And),
	}
	ternaryFuncs = [code.NumFuncs]func(a, b, c term) term{
		code.FunnelLeft: expr.FunnelLeft, code.FunnelRight: expr.FunnelRight, code.FMA: expr.FMA,
	}
	conversions = [code.NumFuncs]func(a term, width int) term{
		code.FResize: expr.FResize, code.FToSI: expr.FToSI, code.FToUI: expr.FToUI, code.SIToF: expr.SIToF, code.UIToF: expr.UIToF,
	}
)

func rounding(mode expr.Rounding) func(term) term {
	return func(a term) term { return expr.FRound(a, mode) }
}

func unsignedShiftSat(a, n term) term {
	shifted := expr.Shl(a, n)
	return expr.Select(expr.Eq(expr.LShr(shifted, n), a), shifted, expr.Not(expr.Const(0, a.Width())))
}

func signedShiftSat(a, n term) term {
	shifted, zero := expr.Shl(a, n), expr.Const(0, a.Width())
	highest := expr.LShr(expr.Not(zero), expr.Const(1, a.Width()))
	return expr.Select(expr.Eq(expr.AShr(shifted, n), a), shifted, expr.Select(expr.Slt(a, zero), expr.Not(highest), highest))
}

// propagatingNaN turns minnum into minimum: a NaN wins, and zeros are told apart by their signs.
func propagatingNaN(pick, ofEquals func(a, b term) term) func(a, b term) term {
	const equal = 1
	return func(a, b term) term {
		number := expr.Select(expr.FCmp(equal, a, b), ofEquals(a, b), pick(a, b))
		return expr.Select(expr.FIsNaN(a), a, expr.Select(expr.FIsNaN(b), b, number))
	}
}

func applyTerms(in *code.Instr, a, b, c term) term {
	switch f := in.Func; {
	case f == code.FCmp:
		return expr.FCmp(int(in.Predicate), a, b)
	case unaryFuncs[f] != nil:
		return unaryFuncs[f](a)
	case binaryFuncs[f] != nil:
		return binaryFuncs[f](a, b)
	case ternaryFuncs[f] != nil:
		return ternaryFuncs[f](a, b, c)
	default:
		return conversions[f](a, int(in.Width))
	}
}

// hasTerms says whether expressions can state an Apply. They know only float and double, and
// convert only to and from integers of at most 64 bits.
func hasTerms(in *code.Instr) bool {
	ordinary := func(width int32) bool { return width == 32 || width == 64 }
	switch in.Func {
	case code.FToSI, code.FToUI:
		return ordinary(in.From) && in.Width <= 64
	case code.SIToF, code.UIToF:
		return ordinary(in.Width) && in.From <= 64
	case code.FResize:
		return ordinary(in.From) && ordinary(in.Width)
	default:
		return in.Func < code.FAdd || ordinary(in.From)
	}
}

// maxEnumerated is how many values of an operand are worth a path each, for want of a theory.
const maxEnumerated = 256

// applyConcretely computes with half, long double and __float128, on operands with few possible values.
func (l *lane) applyConcretely(in *code.Instr, a, b, c value) value {
	if a.Undef|b.Undef|c.Undef != 0 {
		return memory.Undefined
	}
	var operands [3]term
	for i, v := range []value{a, b, c} {
		operands[i] = l.pin(v.Term(int(in.From)), "a symbolic long double, half, __float128 or 128-bit conversion")
	}
	l.Charge(200)
	result := softfloat.Apply(in, operands[0].Big(), operands[1].Big(), operands[2].Big())
	return memory.Of(expr.BigConst(result, int(in.Width)))
}

// pin makes a constant of an expression that depends on at most one input byte or has few values, by
// forking on each. For any other, the path ends as unmodelled.
func (l *lane) pin(e term, what string) term {
	if e = l.solver.Simplify(l.state.path, e); e.IsConst() {
		return e
	}
	constant := l.solver.EvalConst(l.state.path, e)
	if l.hasFewValues(e) {
		l.Decide(expr.Eq(e, constant))
	} else if !l.certain(expr.Eq(e, constant)) {
		l.unmodelled("the engine cannot compute with " + what)
	}
	return constant
}

func (l *lane) hasFewValues(e term) bool {
	if _, single := e.OnlyInput(); single || e.Width() > 64 {
		return single
	}
	lo, hi := l.Bounds(e)
	return hi-lo < maxEnumerated
}

// applyConcrete is the fast path of the common operations on float and double.
func applyConcrete(in *code.Instr, a, b uint64) (uint64, bool) {
	if in.Func < code.FAdd || in.From != 32 && in.From != 64 {
		return 0, false
	}
	x, y := math.Float64frombits(a), math.Float64frombits(b)
	if in.From == 32 { // double has enough bits that rounding twice is exact for these operations
		x, y = float64(math.Float32frombits(uint32(a))), float64(math.Float32frombits(uint32(b)))
	}
	var result float64
	switch in.Func {
	case code.FAdd:
		result = x + y
	case code.FSub:
		result = x - y
	case code.FMul:
		result = x * y
	case code.FDiv:
		result = x / y
	case code.FResize:
		result = x
	case code.SIToF:
		n := expr.Signed(a, int(in.From))
		if result = float64(n); int64(result) != n {
			return 0, false
		}
	case code.FCmp: // the predicate's bits stand for equal, greater, less and unordered
		relation := boolBit(x == y) | boolBit(x > y)<<1 | boolBit(x < y)<<2 | boolBit(math.IsNaN(x) || math.IsNaN(y))<<3
		return boolBit(relation&uint64(in.Predicate) != 0), true
	default:
		return 0, false
	}
	if in.Width == 32 {
		return uint64(math.Float32bits(float32(result))), !math.IsNaN(result)
	}
	return math.Float64bits(result), in.Width == 64 && !math.IsNaN(result)
}
