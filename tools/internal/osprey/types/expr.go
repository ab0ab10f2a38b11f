package types

import (
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// expr checks e, and converts it to want unless that is nil.
func (c *checker) expr(e syntax.Expr, want *core.Type) core.Expr {
	c.at = e.Position()
	if want != nil {
		want = want.Resolved()
	}
	out := c.infer(e, want)
	c.at = e.Position()
	c.solve()
	if want != nil {
		out = c.coerce(out, want)
		c.solve()
	}
	return out
}

// infer checks e. The hint, which may be nil, only guides it.
func (c *checker) infer(e syntax.Expr, hint *core.Type) core.Expr {
	b := c.builder(e.Position())
	switch e := e.(type) {
	case *syntax.IntLit:
		return b.integer(e.Value)
	case *syntax.FloatLit:
		return &core.Lit{Node: b.node(core.Float), Float: e.Value}
	case *syntax.StringLit:
		return b.text(e.Value)
	case *syntax.BoolLit:
		return b.boolean(e.Value)
	case *syntax.UnitLit:
		return b.unit()
	case *syntax.Interp:
		return c.interpolation(e)
	case *syntax.Ident:
		return c.value(e.Pos, c.resolve(e.Pos, e.Name, nil, hint))
	case *syntax.ListLit:
		elems := c.newJoin(part(hint, core.KindList))
		return &core.List{Elems: mapped(e.Elems, elems.add), Node: b.node(core.Of(core.KindList, elems.typ))}
	case *syntax.MapLit:
		return c.mapLiteral(e, hint)
	case *syntax.RecordLit:
		return c.validated(e.Pos, c.anonymousRecord(e, hint))
	case *syntax.Construct:
		return c.validated(e.Pos, c.construct(e, hint))
	case *syntax.Field:
		return c.field(e.Pos, c.expr(e.X, nil), e.Name)
	case *syntax.Index:
		return c.index(e)
	case *syntax.Unary:
		return c.unary(e)
	case *syntax.Binary:
		return c.binary(e)
	case *syntax.OrElse:
		return c.orElse(e)
	case *syntax.If:
		branches := c.newJoin(hint)
		return b.choose(c.expr(e.Cond, core.Bool), branches.add(e.Then), branches.add(e.Else))
	case *syntax.Match:
		return c.match(e, hint)
	case *syntax.Block:
		return c.block(e, hint)
	case *syntax.Lambda:
		return c.lambda(e, hint)
	case *syntax.Call:
		return c.call(e, hint)
	case *syntax.MethodCall:
		return c.methodCall(e)
	}
	return c.effectful(e, hint)
}

// effectful checks the expressions of effects and fibers.
func (c *checker) effectful(e syntax.Expr, hint *core.Type) core.Expr {
	pos := e.Position()
	b := c.builder(pos)
	switch e := e.(type) {
	case *syntax.Perform:
		return c.perform(e)
	case *syntax.Handler:
		return c.handlerValue(e)
	case *syntax.Handle:
		if e.Kernel {
			c.contract.kernels[e.Handler.Pos] = true
		}
		return c.handle(e.Handler, hint, func(want *core.Type) core.Expr { return c.expr(e.Body, want) })
	case *syntax.Resume:
		return c.resume(e)
	case *syntax.Spawn:
		work := c.lambda(&syntax.Lambda{At: e.At, Body: e.X}, nil)
		return b.builtin("spawn", core.Of(core.KindFiber, typeOf(work).Result()), work)
	case *syntax.Await:
		return c.callBuiltin(pos, "await", e.X)
	case *syntax.Send:
		return c.callBuiltin(pos, "send", e.Chan, e.Value)
	case *syntax.Recv:
		return c.callBuiltin(pos, "recv", e.Chan)
	case *syntax.Yield:
		if e.X == nil {
			return b.builtin("yield", core.Unit)
		}
		return b.yield(nil, []core.Expr{c.expr(e.X, nil)})
	case *syntax.Select:
		return c.selection(e, hint)
	case *syntax.Mask:
		return c.mask(e, hint)
	case *syntax.Instance:
		return c.capability(e)
	}
	return c.invalid(pos, "this expression is not supported")
}

// part returns the element type of hint if that is a container of the kind, or nil.
func part(hint *core.Type, kind core.Kind) *core.Type {
	if hint != nil && hint.Kind == kind {
		return hint.Elem()
	}
	return nil
}

// join checks expressions that must have one type: branches, or elements. Each
// is converted to the type if the context gave it; otherwise they must agree.
type join struct {
	c     *checker
	typ   *core.Type
	given bool
}

func (c *checker) newJoin(hint *core.Type) *join {
	if hint == nil || c.awaited(hint) {
		hint = c.fresh()
	}
	return &join{c, hint, !isVar(hint)}
}

func (j *join) add(e syntax.Expr) core.Expr {
	c, t := j.c, j.typ.Resolved()
	if j.given || !t.IsResult() && t.Kind != core.KindAny {
		return c.expr(e, t)
	}
	out := c.expr(e, nil)
	c.expect(out.Head().Pos, t, typeOf(out))
	return out
}

func (c *checker) interpolation(e *syntax.Interp) core.Expr {
	return &core.Concat{Node: core.Node{Pos: e.Pos, Type: core.String}, Parts: mapped(e.Parts, func(part syntax.Expr) core.Expr {
		value := c.expr(part, nil)
		if typeOf(value).Kind == core.KindString {
			return value
		}
		class := pinned
		if c.current() {
			class = interpolated
		}
		c.demand(part.Position(), class, "${…}", typeOf(value))
		return c.builder(part.Position()).overload(core.String, builder.show, value)
	})}
}

func (c *checker) mapLiteral(e *syntax.MapLit, hint *core.Type) core.Expr {
	b := c.builder(e.Pos)
	values := c.newJoin(part(hint, core.KindMap))
	t := core.Of(core.KindMap, values.typ)
	// A flat block, since a literal may have more entries than a tree may have levels.
	out := &core.Block{Node: b.node(t), Result: b.builtin("Map", t)}
	for _, entry := range e.Entries {
		v := temp(t)
		out.Stmts = append(out.Stmts, core.Stmt{Var: v, Value: out.Result})
		out.Result = b.builtin("mapSet", t, b.ref(v), c.expr(entry.Key, core.String), values.add(entry.Value))
	}
	return out
}

func (c *checker) orElse(e *syntax.OrElse) core.Expr {
	x := c.expr(e.X, nil)
	if isVar(typeOf(x)) {
		t := c.result.Of(c.fresh(), c.fresh())
		if k := c.producer[typeOf(x)]; k != nil {
			c.producer[t.Elem()] = k
		}
		c.unify(typeOf(x), t)
	}
	if !typeOf(x).IsResult() {
		c.errorf(e.Pos, "`?:` needs a Result on its left, found %s", typeOf(x))
		c.expr(e.Fallback, nil)
		return x
	}
	fallback := c.expr(e.Fallback, typeOf(x).Elem())
	return c.builder(e.Pos).unwrap(x, func(value core.Expr) core.Expr { return value }, func(core.Expr) core.Expr { return fallback })
}

func (c *checker) lambda(e *syntax.Lambda, hint *core.Type) core.Expr {
	var hints []*core.Type
	var result *core.Type
	if hint != nil && hint.Kind == core.KindFunc && len(hint.Params()) == len(e.Params) {
		hints, result = hint.Params(), hint.Result()
	}
	if e.Result != nil || result == nil {
		result = c.annotation(e.Result)
	}
	params := c.params(e.Params, hints)
	t := core.FuncOf(core.TypesOf(params), result)
	if hint != nil && isVar(hint) && !c.awaited(hint) {
		c.unify(hint, t) // a local function's own calls see its parameters
	}
	defer c.enter()()
	c.bindParams(params)
	arm := c.arm
	if !c.current() {
		c.arm = nil
	}
	body := c.expr(e.Body, result)
	c.arm = arm
	return &core.Lambda{Node: core.Node{Pos: e.Pos, Type: t}, Params: params, Body: body}
}

func (c *checker) localRef(pos diag.Pos, l *local) core.Expr {
	l.used = true
	args, apply := c.instantiate(pos, l.scheme)
	ref := &core.VarRef{Node: core.Node{Pos: pos, Type: apply(l.v.Type)}, Var: l.v}
	if l.copied {
		ref.TypeArgs = args
	}
	return ref
}
