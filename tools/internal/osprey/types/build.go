package types

import (
	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
)

// builder makes core nodes at one position. It changes no type, so it also
// serves after the check, when an Overload is resolved.
type builder struct {
	*language
	pos diag.Pos
}

func (l *language) builder(pos diag.Pos) builder { return builder{l, pos} }

func (b builder) node(t *core.Type) core.Node { return core.Node{Pos: b.pos, Type: t} }

// elaborator writes the code of an operation of type t on arguments of ground types.
type elaborator func(b builder, t *core.Type, args []core.Expr) core.Expr

func (b builder) overload(t *core.Type, elaborate elaborator, args ...core.Expr) core.Expr {
	return &core.Overload{Node: b.node(t), Args: args, Resolve: func(o *core.Overload) core.Expr {
		return elaborate(b, o.Type, o.Args)
	}}
}

func (b builder) unit() *core.Lit           { return &core.Lit{Node: b.node(core.Unit)} }
func (b builder) integer(n int64) *core.Lit { return &core.Lit{Node: b.node(core.Int), Int: n} }
func (b builder) text(s string) *core.Lit   { return &core.Lit{Node: b.node(core.String), Str: s} }

func (b builder) boolean(v bool) *core.Lit {
	lit := &core.Lit{Node: b.node(core.Bool)}
	if v {
		lit.Int = 1
	}
	return lit
}

func (b builder) ref(v *core.Var) core.Expr { return &core.VarRef{Node: b.node(v.Type), Var: v} }

func temp(t *core.Type) *core.Var { return &core.Var{Name: "_", Type: t} }

func (b builder) prim(op core.PrimOp, t *core.Type, args ...core.Expr) core.Expr {
	return &core.Prim{Node: b.node(t), Op: op, Args: args}
}

func (b builder) builtin(name string, t *core.Type, args ...core.Expr) core.Expr {
	fn := builtin.Lookup(name, b.dialect)
	if fn == nil {
		fn = builtin.Lookup(name, builtin.Both)
	}
	return &core.Builtin{Node: b.node(t), Fn: fn, Args: args}
}

func (b builder) call(fn core.Expr, args ...core.Expr) core.Expr {
	return &core.Call{Node: b.node(typeOf(fn).Result()), Fn: fn, Args: args}
}

// lambda makes a function whose body is made from its parameters.
func (b builder) lambda(params []*core.Type, body func(args []core.Expr) core.Expr) *core.Lambda {
	vars := mapped(params, temp)
	result := body(mapped(vars, b.ref))
	return &core.Lambda{Node: b.node(core.FuncOf(params, typeOf(result))), Params: vars, Body: result}
}

func (b builder) choose(cond, then, otherwise core.Expr) core.Expr {
	return &core.If{Node: b.node(typeOf(then)), Cond: cond, Then: then, Else: otherwise}
}

func (b builder) when(p core.Pattern, body core.Expr) core.Case {
	return core.Case{Pos: b.pos, Pattern: p, Body: body}
}

func (b builder) match(value core.Expr, cases ...core.Case) core.Expr {
	return &core.Match{Node: b.node(typeOf(cases[0].Body)), Value: value, Cases: cases}
}

// then evaluates first for its effects, and gives result.
func (b builder) then(first, result core.Expr) core.Expr {
	return &core.Block{Node: b.node(typeOf(result)), Stmts: []core.Stmt{{Value: first}}, Result: result}
}

// with evaluates e once, and lets body use its value any number of times.
func (b builder) with(e core.Expr, body func(value core.Expr) core.Expr) core.Expr {
	if _, ok := e.(*core.Lit); ok {
		return body(e)
	}
	v := temp(typeOf(e))
	result := body(b.ref(v))
	return &core.Block{Node: b.node(typeOf(result)), Stmts: []core.Stmt{{Var: v, Value: e}}, Result: result}
}

func (b builder) withBoth(x, y core.Expr, body func(x, y core.Expr) core.Expr) core.Expr {
	return b.with(x, func(x core.Expr) core.Expr {
		return b.with(y, func(y core.Expr) core.Expr { return body(x, y) })
	})
}

// wrap builds the Success or Error of the Result type t.
func (b builder) wrap(t *core.Type, tag int, payload core.Expr) core.Expr {
	return &core.Construct{Node: b.node(t), Variant: b.result.Variants[tag], Args: []core.Expr{payload}}
}

// unwrap branches on a Result, handing each side its payload.
func (b builder) unwrap(result core.Expr, success, failure func(payload core.Expr) core.Expr) core.Expr {
	t := typeOf(result)
	side := func(tag int, body func(core.Expr) core.Expr) core.Case {
		variant := b.result.Variants[tag]
		v := temp(t.FieldType(variant.Fields[0]))
		return b.when(&core.VariantPattern{Type: t, Variant: variant, Fields: []core.Pattern{&core.BindPattern{Var: v}}}, body(b.ref(v)))
	}
	return b.match(result, side(core.TagSuccess, success), side(core.TagError, failure))
}

// andThen gives body x's value, or passes on x's Error as a t. A plain x is its own value.
func (b builder) andThen(t *core.Type, x core.Expr, body func(core.Expr) core.Expr) core.Expr {
	if !typeOf(x).IsResult() {
		return b.with(x, body)
	}
	return b.unwrap(x, body, func(failure core.Expr) core.Expr { return b.wrap(t, core.TagError, failure) })
}

// succeed makes a plain value a Success if t is a Result.
func (b builder) succeed(t *core.Type, value core.Expr) core.Expr {
	if t.IsResult() && !typeOf(value).IsResult() {
		return b.wrap(t, core.TagSuccess, value)
	}
	return value
}
