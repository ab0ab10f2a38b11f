package exec

import (
	"math/bits"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
)

var binaryOps = [...]func(a, b *expr.Expr) *expr.Expr{
	code.Add: expr.Add, code.Sub: expr.Sub, code.Mul: expr.Mul,
	code.And: expr.And, code.Or: expr.Or, code.Xor: expr.Xor,
	code.Shl: expr.Shl, code.LShr: expr.LShr, code.AShr: expr.AShr,
	code.UDiv: expr.UDiv, code.SDiv: expr.SDiv, code.URem: expr.URem, code.SRem: expr.SRem,
	code.Eq: expr.Eq, code.Ne: expr.Ne, code.Ult: expr.Ult, code.Ule: expr.Ule, code.Slt: expr.Slt, code.Sle: expr.Sle,
	code.SAddOverflow: expr.SAddOverflow, code.UAddOverflow: expr.UAddOverflow,
	code.SSubOverflow: expr.SSubOverflow, code.USubOverflow: expr.USubOverflow,
	code.SMulOverflow: expr.SMulOverflow, code.UMulOverflow: expr.UMulOverflow,
}

// symbolicSteps is what building an expression costs, over the instruction itself.
const symbolicSteps = 8

// operate runs an instruction that touches no memory, with the checks and forks that it needs.
func (l *lane) operate(in *code.Instr, a, b, c value) value {
	width := int(in.Width)
	l.Charge(symbolicSteps)
	switch in.Op {
	case code.UDiv, code.URem, code.SDiv, code.SRem:
		l.requireDefined(b)
		l.require(expr.Ne(b.Term(width), expr.Const(0, width)), "div", "divide by zero")
		if in.Op == code.SDiv || in.Op == code.SRem {
			l.require(expr.Not(quotientOverflows(a, b, width)), "overflow", "signed-integer-overflow")
		}
	case code.Shl, code.LShr, code.AShr:
		inRange := expr.Ult(b.Term(width), expr.Const(uint64(width), width))
		if !l.state.frame.body.Optimized && b.Undef == 0 {
			l.require(inRange, "overshift", "overshift error")
		} else if !l.Decide(inRange) {
			return memory.Undefined // poison, which is an error only if it is used
		}
	case code.Select:
		if a.Expr != nil && a.Undef == 0 && (b.Undef^c.Undef)&in.Mask != 0 {
			a = value{Bits: boolBit(l.Decide(a.Term(1)))}
		}
	case code.And, code.Or:
		// Whether "defined && undefined" is defined depends on its first operand.
		if width == 1 && a.Undef != 0 {
			a, b = b, a
		}
		if width == 1 && a.Undef == 0 && b.Undef != 0 {
			a = value{Bits: boolBit(l.Decide(a.Term(1)))}
		}
	case code.Offset:
		if a.Expr == nil && b.Expr == nil && !l.state.memory.Find(a.Bits).Live() {
			return value{Bits: a.Bits + uint64(signed(b.Bits, in))*in.C.K}
		}
	case code.Apply:
		if !hasTerms(in) {
			return l.applyConcretely(in, a, b, c)
		}
	}
	return compute(in, a, b, c)
}

func quotientOverflows(a, b value, width int) *expr.Expr {
	if b.Expr == nil && b.Bits != expr.Mask(width) || a.Undef != 0 {
		return expr.False
	}
	lowest := expr.Shl(expr.Const(1, width), expr.Const(uint64(width-1), width))
	return expr.And(expr.Eq(b.Term(width), expr.Not(expr.Const(0, width))), expr.Eq(a.Term(width), lowest))
}

// compute gives the result of an instruction that touches no memory, without any check.
func compute(in *code.Instr, a, b, c value) value {
	width, from := int(in.Width), int(in.From)
	var result *expr.Expr
	switch in.Op {
	case code.Move:
		return a
	case code.Wide:
		return value{Expr: expr.BigConst(in.Extra.Constant, width)}
	case code.Freeze:
		if a.Undef == 0 {
			return a
		}
		return memory.Of(a.Term(width))
	case code.Select:
		return selectValue(a, b, c, width)
	case code.Offset:
		result = expr.Add(a.Term(64), expr.Mul(expr.SExt(b.Term(from), 64), expr.Const(in.C.K, 64)))
		if a.Undef|b.Undef == 0 {
			return derivedPointer(result, a)
		}
	case code.Trunc, code.ZExt:
		result = expr.Resize(a.Term(from), width)
	case code.SExt:
		result = expr.SExt(a.Term(from), width)
	case code.Apply:
		result = applyTerms(in, a.Term(from), b.Term(from), c.Term(from))
	default:
		result = binaryOps[in.Op](a.Term(width), b.Term(width))
	}
	if a.Undef|b.Undef|c.Undef == 0 {
		return memory.Of(result)
	}
	return memory.Partly(result, undefinedBits(in, a, b)&expr.Mask(min(result.Width(), 64)))
}

// derivedPointer is an address that was computed from base, and so may reach only base's object.
func derivedPointer(address *expr.Expr, base value) value {
	origin := base.Bits
	if memory.SameRegion(origin, 0) { // an integer, to which a pointer may be added
		origin = 0
	}
	if address.IsConst() && (origin == 0 || memory.SameRegion(address.Value(), origin)) {
		return value{Bits: address.Value()}
	}
	return value{Expr: address, Bits: origin}
}

func selectValue(condition, then, otherwise value, width int) value {
	switch {
	case condition.Undef != 0:
		return value{Expr: then.Term(width), Undef: expr.Mask(min(width, 64))}
	case condition.Expr == nil && condition.Bits != 0 || then.Same(otherwise):
		return then
	case condition.Expr == nil:
		return otherwise
	}
	chosen := memory.Partly(expr.Select(condition.Term(1), then.Term(width), otherwise.Term(width)), then.Undef|otherwise.Undef)
	if chosen.Expr != nil && then.Expr != nil && otherwise.Expr != nil && memory.SameRegion(then.Bits, otherwise.Bits) {
		chosen.Bits = then.Bits
	}
	return chosen
}

// undefinedBits says which bits of a result an undefined operand bit can change. It is exact for
// the masks and shifts of bit-fields, and errs toward undefined elsewhere.
func undefinedBits(in *code.Instr, a, b value) uint64 {
	const all = ^uint64(0)
	if in.Width > 64 || in.From > 64 {
		return all
	}
	undef := (a.Undef | b.Undef) & in.Mask
	facts := func(v value) *expr.Facts { return v.Term(int(in.Width)).Facts() }
	switch in.Op {
	case code.Trunc, code.Xor:
		return undef
	case code.ZExt:
		return a.Undef & code.MaskOf(in.From)
	case code.SExt:
		return uint64(signed(a.Undef, in))
	case code.And:
		return undef &^ (facts(a).Zeros &^ a.Undef) &^ (facts(b).Zeros &^ b.Undef)
	case code.Or:
		return undef &^ (facts(a).Ones &^ a.Undef) &^ (facts(b).Ones &^ b.Undef)
	case code.Add, code.Sub, code.Mul:
		return all << bits.TrailingZeros64(undef)
	case code.Shl, code.LShr, code.AShr:
		if b.Expr == nil {
			return binaryOps[in.Op](expr.Const(undef, int(in.Width)), b.Term(int(in.Width))).Value()
		}
	case code.Apply:
		if in.Func == code.ByteSwap || in.Func == code.BitReverse {
			return applyTerms(in, expr.Const(undef, int(in.Width)), nil, nil).Value()
		}
	default:
		if in.Op.IsComparison() && comparisonIsDefined(in.Op, a, b, int(in.Width)) {
			return 0
		}
	}
	return all
}

// comparisonIsDefined says whether the defined bits alone settle a comparison.
func comparisonIsDefined(op code.Op, a, b value, width int) bool {
	if a.Undef|b.Undef == 0 {
		return true
	}
	if width > 64 {
		return false
	}
	x, y := a.Term(width).Facts(), b.Term(width).Facts()
	if op == code.Eq || op == code.Ne {
		return (x.Ones&y.Zeros|x.Zeros&y.Ones)&^(a.Undef|b.Undef) != 0
	}
	// Compare at the extremes that the undefined bits allow.
	var flip uint64
	if op == code.Slt || op == code.Sle {
		flip, op = 1<<(width-1), op-code.Slt+code.Ult
	}
	extremes := func(v value) (lo, hi *expr.Expr) {
		term := expr.Xor(v.Term(width), expr.Const(flip, width))
		return expr.And(term, expr.Const(^v.Undef, width)), expr.Or(term, expr.Const(v.Undef, width))
	}
	aLow, aHigh := extremes(a)
	bLow, bHigh := extremes(b)
	return expr.Same(binaryOps[op](aLow, bHigh), binaryOps[op](aHigh, bLow))
}

// condition is the comparison of a Branch or Check. It is false if that is undefined.
func condition(in *code.Instr, a, b value) (*expr.Expr, bool) {
	width := int(in.Width)
	defined := comparisonIsDefined(in.Cmp, a, b, width)
	if width == 1 && in.Cmp == code.Ne && b == (value{}) {
		return a.Term(1), defined
	}
	return binaryOps[in.Cmp](a.Term(width), b.Term(width)), defined
}
