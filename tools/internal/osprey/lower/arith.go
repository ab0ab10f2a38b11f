package lower

import (
	"math"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

const (
	overflowMessage = "integer overflow"
	zeroMessage     = "division by zero"
)

var (
	never  = mir.Int(0)
	minInt = mir.Int(math.MinInt64)

	checkedOps = map[core.ArithOp]mir.Op{core.Add: mir.AddChecked, core.Sub: mir.SubChecked, core.Mul: mir.MulChecked}
	floatOps   = map[core.ArithOp]mir.Op{core.FloatDiv: mir.FDiv, core.FloatRem: mir.FRem}
	plainOps   = map[core.PrimOp]mir.Op{
		core.Not: mir.Not, core.FloatAdd: mir.FAdd, core.FloatSub: mir.FSub, core.FloatMul: mir.FMul,
		core.FloatNeg: mir.FNeg, core.IntToFloat: mir.ToFloat,
	}
	intOrders   = map[core.PrimOp]mir.Op{core.Lt: mir.Lt, core.Le: mir.Le, core.Gt: mir.Gt, core.Ge: mir.Ge}
	floatOrders = map[core.PrimOp]mir.Op{core.Lt: mir.FLt, core.Le: mir.FLe, core.Gt: mir.FGt, core.Ge: mir.FGe}
)

func (f *function) prim(e *core.Prim) mir.Value {
	args, t := f.exprs(e.Args), e.Args[0].Head().Type
	if e.Op == core.IntToFloat && core.Equal(e.Type, core.Float32) {
		return f.Runtime("osp_int_to_float32", args...) // by way of a float, it would round twice
	}
	if op, ok := plainOps[e.Op]; ok {
		return f.fit(f.Do(op, args...), e.Type)
	}
	switch {
	case e.Op == core.FloatToFloat:
		return f.fit(args[0], e.Type)
	case e.Op == core.FloatAbs:
		return f.Do(mir.And, args[0], mir.Int(math.MaxInt64))
	case e.Op == core.Eq:
		return f.equal(args[0], args[1], t)
	case e.Op == core.Ne && t.Kind == core.KindFloat && f.program.Dialect == builtin.V016:
		// That dialect's comparisons are all false of a NaN, this one too.
		return f.Do(mir.Or, f.Do(mir.FLt, args...), f.Do(mir.FGt, args...))
	case e.Op == core.Ne:
		return f.Do(mir.Not, f.equal(args[0], args[1], t))
	case t.Kind == core.KindFloat:
		return f.Do(floatOrders[e.Op], args...)
	case t.Kind == core.KindString:
		return f.Do(intOrders[e.Op], f.Runtime("osp_string_compare", args...), mir.Int(0))
	}
	return f.Do(intOrders[e.Op], args...)
}

// checked is the outcome of checked arithmetic. Its value wraps on overflow.
type checked struct{ value, overflow, byZero mir.Value }

// check computes an operation without a branch, and without an instruction that can trap.
func (f *function) check(e *core.Arith, args []mir.Value) checked {
	var c checked
	switch e.Op {
	case core.Neg, core.Abs:
		c.value, c.overflow = f.Do(mir.Sub, mir.Int(0), args[0]), f.Do(mir.Eq, args[0], minInt)
		if e.Op == core.Abs {
			c.value = f.Do(mir.Select, f.Do(mir.Lt, args[0], mir.Int(0)), c.value, args[0])
		}
	case core.Quot, core.Rem:
		c = f.divide(e.Op, args[0], args[1])
	case core.Convert:
		c.value = args[0]
	case core.FloatDiv, core.FloatRem:
		c.value = f.Do(floatOps[e.Op], args...)
		if divisor := args[1]; !divisor.IsConst() || divisor.Const<<1 == 0 {
			c.byZero = f.Do(mir.FEq, divisor, mir.Int(0))
		}
	default:
		c.value, c.overflow = f.Checked(checkedOps[e.Op], args[0], args[1])
	}
	if t, exact := valueType(e), c.value; t.IsSized() {
		if c.value = f.fit(exact, t); t.Kind == core.KindInt && e.Op != core.Rem {
			c.overflow = f.Do(mir.Ne, c.value, exact) // a product past the int range is negative, so it differs too
		}
	}
	if e.Total {
		c.overflow, c.byZero = never, never
	}
	if f.opts.Arith {
		f.When(c.byZero, func() { f.finding("arith", zeroMessage) })
		f.When(c.overflow, func() { f.finding("arith", overflowMessage+" in `"+e.Spelling()+"`") })
		c.overflow, c.byZero = never, never
	}
	return c
}

func (f *function) divide(op core.ArithOp, x, y mir.Value) checked {
	var c checked
	if !y.IsConst() || y.Const == 0 || y.Const == -1 {
		c.byZero = f.Do(mir.Eq, y, mir.Int(0))
		c.overflow = f.Do(mir.And, f.Do(mir.Eq, x, minInt), f.Do(mir.Eq, y, mir.Int(-1)))
		// Dividing by one gives the wrapped quotient, and the right remainder.
		y = f.Do(mir.Select, f.Do(mir.Or, c.byZero, c.overflow), mir.Int(1), y)
	}
	if op == core.Rem {
		return checked{value: f.Do(mir.Rem, x, y), byZero: c.byZero}
	}
	c.value = f.Do(mir.Div, x, y)
	return c
}

func (f *function) arithResult(e *core.Arith) result {
	c := f.check(e, f.exprs(e.Args))
	switch {
	case c.byZero == never:
		return result{c.overflow, c.value, f.text(overflowMessage)}
	case c.overflow == never:
		return result{c.byZero, c.value, f.text(zeroMessage)}
	}
	message := f.If(c.byZero,
		func() mir.Value { return f.text(zeroMessage) },
		func() mir.Value { return f.text(overflowMessage) })
	return result{f.Do(mir.Or, c.byZero, c.overflow), c.value, message}
}

func (f *function) arith(e *core.Arith) mir.Value {
	if e.Type.IsResult() {
		return f.box(f.arithResult(e))
	}
	args := f.exprs(e.Args)
	c := f.check(e, args)
	value := f.Copy(c.value)
	onFault := func(fault mir.Value, op int, args ...mir.Value) {
		if fault != never {
			f.When(fault, func() { f.Set(value, f.fit(f.perform(mir.Int(0), f.program.Arith.Ops[op], nil, args...), e.Type)) })
		}
	}
	spelling, right := f.text(e.Spelling()), mir.Int(0)
	if len(args) > 1 {
		right = args[1]
	}
	onFault(c.overflow, core.ArithOverflow, spelling, args[0], right, c.value)
	if _, isFloat := floatOps[e.Op]; isFloat {
		onFault(c.byZero, core.ArithDivideByZero, spelling, args[0])
	} else {
		onFault(c.byZero, core.ArithRemainderByZero, args[0])
	}
	return value
}
