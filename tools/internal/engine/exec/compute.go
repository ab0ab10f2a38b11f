package exec

import (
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
	if a.Undef|b.Undef != 0 && l.Uninit {
		a, b = l.settleUndefined(in, a, b)
	}
	switch in.Op {
	case code.Freeze:
		if a.Undef != 0 && l.state.frame.body.NoMemory {
			l.noteAssumption("unchecked-value", "a no_sanitize function reads uninitialised memory as zeros")
		}
	case code.UDiv, code.URem, code.SDiv, code.SRem:
		l.requireDefined(b)
		l.require(expr.Ne(b.Term(width), expr.Const(0, width)), "div", "divide by zero")
		if in.Op == code.SDiv || in.Op == code.SRem {
			l.require(expr.Not(quotientOverflows(a, b, width)), "overflow", "signed-integer-overflow")
		}
	case code.Shl, code.LShr, code.AShr:
		inRange := expr.Ult(b.Term(width), expr.Const(uint64(width), width))
		switch body := l.state.frame.body; {
		case body.Sanitized || l.state.survived != nil: // UBSan has had its say, and the processor takes the low bits
			if !l.Decide(inRange) {
				b = memory.Partly(expr.URem(b.Term(width), expr.Const(uint64(width), width)), b.Undef)
			}
		case !body.Optimized && b.Undef == 0:
			l.require(inRange, "overshift", "overshift error")
		case !l.Decide(inRange):
			return memory.Undefined // poison, which is an error only if it is used
		}
	case code.Select:
		if a.Expr != nil && a.Undef == 0 && (b.Undef^c.Undef)&in.Mask != 0 {
			a = value{Bits: boolBit(l.Decide(a.Term(1)))}
		}
	case code.Offset:
		if a.Expr == nil && b.Expr == nil {
			if moved := a.Bits + uint64(signed(b.Bits, in))*in.C.K; !l.state.memory.Find(a.Bits).Live() || l.state.mayReach(a.Bits, moved) {
				return value{Bits: moved}
			}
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
	case condition.Expr == nil && condition.Bits != 0 || then.Same(otherwise):
		return then
	case condition.Undef != 0:
		return value{Expr: then.Term(width), Undef: expr.Mask(min(width, 64))}
	case condition.Expr == nil:
		return otherwise
	}
	chosen := memory.Partly(expr.Select(condition.Term(1), then.Term(width), otherwise.Term(width)), then.Undef|otherwise.Undef)
	if chosen.Expr != nil && then.Expr != nil && otherwise.Expr != nil && memory.SameRegion(then.Bits, otherwise.Bits) {
		chosen.Bits = then.Bits
	}
	return chosen
}

// condition is the comparison of a Branch or Check. It is false if that is undefined.
func condition(in *code.Instr, a, b value) (*expr.Expr, bool) {
	width := int(in.Width)
	defined := expr.Same(comparisonIsDefined(in.Cmp, a, b, width), expr.True)
	if width == 1 && in.Cmp == code.Ne && b == (value{}) {
		return a.Term(1), defined
	}
	return binaryOps[in.Cmp](a.Term(width), b.Term(width)), defined
}
