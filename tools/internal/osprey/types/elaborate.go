package types

import (
	"math"

	"rules_hunt/tools/internal/osprey/core"
)

// This file writes the code of the overloaded operators, once their types are ground.

var (
	intOps   = map[string]core.ArithOp{"+": core.Add, "-": core.Sub, "*": core.Mul, "%": core.Rem}
	floatOps = map[string]core.PrimOp{"+": core.FloatAdd, "-": core.FloatSub, "*": core.FloatMul}
)

func (b builder) arithmetic(op string, t *core.Type, x, y core.Expr) core.Expr {
	if !typeOf(x).IsResult() && !typeOf(y).IsResult() {
		return b.plainArithmetic(op, t, x, y)
	}
	chain := func(x, y core.Expr) core.Expr {
		return b.andThen(t, x, func(x core.Expr) core.Expr {
			return b.andThen(t, y, func(y core.Expr) core.Expr { return b.succeed(t, b.plainArithmetic(op, t, x, y)) })
		})
	}
	if !typeOf(x).IsResult() || inert(y) {
		return chain(x, y)
	}
	return b.withBoth(x, y, chain) // the right operand runs even if the left has failed
}

// inert reports whether it is certain that skipping e changes nothing.
func inert(e core.Expr) bool {
	switch e := e.(type) {
	case *core.Lit, *core.VarRef:
		return true
	case *core.Project:
		return inert(e.Record)
	case *core.Arith:
		return e.Type.IsResult() && inert(e.Args[0]) && inert(e.Args[len(e.Args)-1])
	}
	return false
}

// plainArithmetic takes operands that are not Results. t is the type of an operation that can fail.
func (b builder) plainArithmetic(op string, t *core.Type, x, y core.Expr) core.Expr {
	left, right := typeOf(x), typeOf(y)
	switch {
	case left.Kind == core.KindString:
		return &core.Concat{Node: b.node(left), Parts: []core.Expr{x, y}}
	case left.Kind == core.KindList:
		if t.IsResult() {
			t = t.Elem()
		}
		return b.builtin("listConcat", t, b.convert(x, t), b.convert(y, t))
	case left.Kind == core.KindMap:
		return b.builtin("mapMerge", left, x, y)
	case op == "/":
		return b.checked(core.FloatDiv, t, b.toFloat(x), b.toFloat(y))
	case left.Kind == core.KindInt && right.Kind == core.KindInt:
		return b.checked(intOps[op], t, x, y)
	case op == "%":
		return b.checked(core.FloatRem, t, b.toFloat(x), b.toFloat(y))
	}
	if !left.IsSized() {
		t = core.Float
	}
	return b.prim(floatOps[op], t, b.toFloat(x), b.toFloat(y))
}

func (b builder) checked(op core.ArithOp, t *core.Type, args ...core.Expr) core.Expr {
	e := &core.Arith{Node: b.node(t), Op: op, Args: args}
	if last, ok := args[len(args)-1].(*core.Lit); ok {
		switch op {
		case core.Abs, core.Neg:
			e.Total = last.Int != math.MinInt64 && (op == core.Abs && last.Int >= 0 || last.Type.Holds(-last.Int))
		case core.Quot:
			e.Total = last.Int != 0 && last.Int != -1
		case core.Rem:
			e.Total = last.Int != 0
		case core.FloatDiv, core.FloatRem:
			e.Total = last.Float != 0
		}
	}
	return e
}

func (b builder) toFloat(x core.Expr) core.Expr {
	if typeOf(x).Kind == core.KindFloat {
		return x
	}
	if n, ok := intConstant(x); ok {
		return &core.Lit{Node: b.node(core.Float), Float: float64(n)}
	}
	return b.prim(core.IntToFloat, core.Float, x)
}

func (b builder) negate(t *core.Type, args []core.Expr) core.Expr {
	return b.andThen(t, args[0], func(x core.Expr) core.Expr {
		if typeOf(x).Kind == core.KindFloat {
			return b.succeed(t, b.prim(core.FloatNeg, typeOf(x), x))
		}
		return b.checked(core.Neg, t, x)
	})
}

func (b builder) compare(op core.PrimOp, x, y core.Expr) core.Expr {
	if typeOf(x).Kind != typeOf(y).Kind {
		x, y = b.toFloat(x), b.toFloat(y)
	}
	return b.prim(op, core.Bool, x, y)
}

func (b builder) index(t *core.Type, args []core.Expr) core.Expr {
	switch typeOf(args[0]).Kind {
	case core.KindMap:
		return b.builtin("mapGet", t, args...)
	case core.KindString:
		return b.builtin("stringIndex", t, args...)
	}
	if !b.current() {
		return b.builtin("listGet", t, args...)
	}
	return b.withBoth(args[0], args[1], func(list, i core.Expr) core.Expr {
		return b.unwrap(b.builtin("listGet", b.result.Of(t.Elem(), core.String), list, i),
			func(value core.Expr) core.Expr { return b.wrap(t, core.TagSuccess, value) },
			func(core.Expr) core.Expr {
				return b.wrap(t, core.TagError, &core.Construct{Node: b.node(b.indexErr), Variant: b.indexErr.Data.Variants[0],
					Args: []core.Expr{i, b.builtin("listLength", core.Int, list)}})
			})
	})
}

func (b builder) show(_ *core.Type, args []core.Expr) core.Expr {
	if typeOf(args[0]).Kind == core.KindString {
		return args[0]
	}
	return &core.Show{Node: b.node(core.String), Value: args[0]}
}

func (b builder) project(record core.Expr, name string) core.Expr {
	t := typeOf(record)
	if t.IsRecord() {
		field := t.Data.Variants[0].Field(name)
		return &core.Project{Node: b.node(t.FieldType(field)), Record: record, Field: field}
	}
	return b.match(record, mapped(t.Data.Variants, func(variant *core.Variant) core.Case {
		v := temp(t.FieldType(variant.Field(name)))
		return b.when(&core.VariantPattern{Type: t, Variant: variant, Fields: mapped(variant.Fields, func(f *core.Field) core.Pattern {
			if f.Name == name {
				return &core.BindPattern{Var: v}
			}
			return &core.BindPattern{}
		})}, b.ref(v))
	})...)
}
