package exec

import (
	"math/bits"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
)

const uninitKind = "uninit"

// settleUndefined prepares the operands of an instruction, of which one is partly undefined. Which
// bits of the result are undefined must be the same for all inputs of a path, so it forks on that.
func (l *lane) settleUndefined(in *code.Instr, a, b value) (value, value) {
	switch width := int(in.Width); {
	case width > 64:
	case in.Op == code.And || in.Op == code.Or:
		a = l.settleMask(in, a, b.Undef)
		b = l.settleMask(in, b, a.Undef)
	case in.Op == code.Shl || in.Op == code.LShr || in.Op == code.AShr:
		if b.Undef == 0 && a.Undef&in.Mask != in.Mask {
			b = value{Bits: l.Concretize(b.Term(width))}
		}
	case in.Op.IsComparison():
		if l.Decide(comparisonIsDefined(in.Op, a, b, width)) {
			return memory.Of(a.Term(width)), memory.Of(b.Term(width))
		}
	}
	return a, b
}

// settleMask makes constants of the bits of an And's or Or's operand that meet undefined ones. Where
// they can have many values, it tells apart only the inputs for which they hide them all.
func (l *lane) settleMask(in *code.Instr, mask value, undefined uint64) value {
	width := int(in.Width)
	meeting := expr.Const(undefined&^mask.Undef&in.Mask, width)
	part := expr.And(mask.Term(width), meeting)
	if part.IsConst() {
		return mask
	}
	settled := meeting
	if in.Op == code.And {
		settled = expr.Const(0, width)
	}
	if l.hasFewValues(part) {
		settled = expr.Const(l.Concretize(part), width)
	} else if !l.Decide(expr.Eq(part, settled)) {
		return mask
	}
	return memory.Partly(expr.Or(expr.And(mask.Term(width), expr.Not(meeting)), settled), mask.Undef)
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
	case code.Add, code.Sub:
		return all << bits.TrailingZeros64(undef)
	case code.Mul: // an undefined bit moves up by the other factor's trailing zeros
		zeros := func(v value) int { return bits.TrailingZeros64(^facts(v).Zeros | v.Undef) }
		return all << min(bits.TrailingZeros64(a.Undef)+zeros(b), bits.TrailingZeros64(b.Undef)+zeros(a))
	case code.Shl, code.LShr, code.AShr:
		if b.Expr == nil {
			return binaryOps[in.Op](expr.Const(undef, int(in.Width)), b.Term(int(in.Width))).Value()
		}
	case code.Apply:
		if in.Func == code.ByteSwap || in.Func == code.BitReverse {
			return applyTerms(in, expr.Const(undef, int(in.Width)), nil, nil).Value()
		}
	default:
		if in.Op.IsComparison() && expr.Same(comparisonIsDefined(in.Op, a, b, int(in.Width)), expr.True) {
			return 0
		}
	}
	return all
}

// comparisonIsDefined is the condition under which the defined bits alone settle a comparison.
func comparisonIsDefined(op code.Op, a, b value, width int) term {
	if a.Undef|b.Undef == 0 || width > 64 {
		return expr.Bool(a.Undef|b.Undef == 0)
	}
	if op == code.Eq || op == code.Ne {
		defined := expr.Const(^(a.Undef | b.Undef), width)
		return expr.Ne(expr.And(a.Term(width), defined), expr.And(b.Term(width), defined))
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
	return expr.Eq(binaryOps[op](aLow, bHigh), binaryOps[op](aHigh, bLow))
}
