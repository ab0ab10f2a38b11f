package memory

import "rules_hunt/tools/internal/engine/expr"

// A Value is what a register holds. It does not know its width.
type Value struct {
	// Bits is the value when Expr is nil. Otherwise it is an address in the object that the value
	// was derived from by pointer arithmetic, or zero.
	Bits uint64
	Expr *expr.Expr
	// Undef marks the bits that were never initialised. A value with any has an Expr, so that one
	// test finds all that is unusual. Beyond 64 bits, a value is undefined as a whole or not at all.
	Undef uint64
}

// Undefined is a value of any width with no bit defined.
var Undefined = Value{Expr: expr.False, Undef: ^uint64(0)}

// Of unboxes an expression if it is a constant.
func Of(e *expr.Expr) Value {
	if e.IsConst() && e.Width() <= 64 {
		return Value{Bits: e.Value()}
	}
	return Value{Expr: e}
}

// Partly is Of for a value whose bits in undef are undefined.
func Partly(e *expr.Expr, undef uint64) Value {
	if undef == 0 {
		return Of(e)
	}
	return Value{Expr: e, Undef: undef}
}

// Term is the value as an expression.
func (v Value) Term(width int) *expr.Expr {
	switch {
	case v.Expr == nil:
		return expr.Const(v.Bits, width)
	case v.Expr.Width() != width:
		return expr.Resize(v.Expr, width)
	default:
		return v.Expr
	}
}

// Same says whether two values are equal for every input, as far as their structure shows.
func (v Value) Same(w Value) bool {
	return v.Bits == w.Bits && v.Undef == w.Undef && sameTerm(v.Expr, w.Expr)
}

func sameTerm(a, b *expr.Expr) bool { return a == b || a != nil && b != nil && expr.Same(a, b) }
