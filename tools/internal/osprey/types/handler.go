package types

import (
	"slices"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// effectScope is an instance of an effect that the enclosing code handles or declares.
type effectScope struct {
	effect *core.Effect
	args   []*core.Type
	// instance is set where a capability stands for the effect. The last of args then says which.
	instance core.Expr
	named    bool // a row's entry is for capabilities
}

// armContext describes the handler clause that is being checked.
type armContext struct {
	op           *core.Op  // nil in a return or finally clause
	continuation *core.Var // nil if the clause cannot resume
	static       bool
}

// contracts holds the promises about effects that the last pass checks.
type contracts struct {
	rows    map[*core.Func]*row
	kernels map[diag.Pos]bool // the handlers that open a `kernel` region
}

// row is the set of effects that a function declares.
type row struct {
	pos     diag.Pos
	effects []effectScope
	open    bool
}

func (c *checker) effectRef(ref syntax.EffectRef) (effectScope, bool) {
	effect := c.effects[ref.Name]
	if effect == nil {
		c.errorf(ref.Pos, "unknown effect `%s`", ref.Name)
		c.suggest(ref.Name, keys(c.effects))
		return effectScope{}, false
	}
	args := c.freshList(len(effect.Params))
	c.pinTypeArgs(ref.Pos, "effect `"+ref.Name+"`", ref.Args, args)
	return effectScope{effect: effect, args: args, named: ref.Instance}, true
}

func (c *checker) useEffect(pos diag.Pos, s effectScope) {
	if n := len(s.effect.Params); n > 0 {
		c.require(&constraint{kind: effectUse, effect: s.effect, in: s.args[:n], pos: pos})
	}
}

func (c *checker) declaredRow(decl *syntax.Func) *row {
	r := &row{pos: decl.Effects.Pos, open: decl.Effects.Tail != ""}
	for _, ref := range decl.Effects.Effects {
		if s, ok := c.effectRef(ref); ok {
			r.effects = append(r.effects, s)
		}
	}
	c.scopes = append(c.scopes, r.effects...)
	return r
}

func (c *checker) operation(pos diag.Pos, s effectScope, name string) (*core.Op, *core.Type) {
	for _, op := range s.effect.Ops {
		if op.Name == name {
			return op, core.Substitute(op.Type, s.effect.Params, s.args)
		}
	}
	c.errorf(pos, "effect `%s` has no operation `%s`", s.effect.Name, name)
	c.suggest(name, mapped(s.effect.Ops, func(op *core.Op) string { return op.Name }))
	return nil, nil
}

func (c *checker) perform(e *syntax.Perform) core.Expr {
	s, ok := c.target(e.Effect, e.Op)
	if !ok {
		return c.unknown(e.Pos)
	}
	op, t := c.operation(e.Pos, s, e.Op)
	if op == nil {
		return c.unknown(e.Pos)
	}
	if slices.ContainsFunc(e.Args, func(arg syntax.Arg) bool { return arg.Name != "" }) {
		c.errorf(e.Pos, "`perform` takes no named arguments")
	}
	// In 0.16 the nearest scope decides the instance. In the current dialect the arguments come first.
	if !c.current() {
		c.adoptScope(s)
	}
	return c.apply(e.Pos, &callee{name: s.effect.Name + "." + op.Name, typ: t, apply: func(args []core.Expr) core.Expr {
		c.adoptScope(s)
		c.useEffect(e.Pos, s)
		return &core.Perform{Node: core.Node{Pos: e.Pos, Type: t.Result()}, Op: op, TypeArgs: s.args, Args: args, Instance: s.instance}
	}}, arguments(e.Args))
}

// adoptScope gives s the type arguments of the nearest enclosing instance that it can have.
func (c *checker) adoptScope(s effectScope) {
	if len(s.args) == 0 || s.instance != nil {
		return
	}
	for _, outer := range slices.Backward(c.scopes) {
		if outer.effect == s.effect && c.unify(core.FuncOf(outer.args, core.Unit), core.FuncOf(s.args, core.Unit)) {
			return
		}
	}
}

func (c *checker) handlerValue(e *syntax.Handler) core.Expr {
	b := c.builder(e.Pos)
	work := core.FuncOf(nil, c.fresh())
	return b.lambda([]*core.Type{work}, func(args []core.Expr) core.Expr {
		return c.handle(e, nil, func(want *core.Type) core.Expr { return c.coerce(b.call(args[0]), want) })
	})
}

// handle checks a handler around a body, which must have the type that it is given.
func (c *checker) handle(e *syntax.Handler, hint *core.Type, body func(want *core.Type) core.Expr) core.Expr {
	answer := c.newJoin(hint).typ
	s, ok := c.target(e.Effect, mapped(e.Arms, func(arm syntax.HandlerArm) string { return arm.Op })...)
	if !ok {
		return body(answer)
	}
	out := &core.Handle{Node: core.Node{Pos: e.Pos, Type: answer}, Effect: s.effect, TypeArgs: s.args, Static: e.Static, Instance: s.instance}
	unique(c, "operation", e.Arms, func(arm syntax.HandlerArm) (string, diag.Pos) { return arm.Op, arm.Pos })
	// Value arms tell the instance, which the body needs; the body tells the answer, which control arms need.
	var control []func()
	for _, arm := range e.Arms {
		op, t := c.operation(arm.Pos, s, arm.Op)
		if op == nil {
			continue
		}
		check := func() { out.Arms = append(out.Arms, c.handlerArm(arm, e.Static, op, t, answer)) }
		if c.isControl(arm, e.Static, op) {
			control = append(control, check)
		} else {
			check()
		}
	}
	result := answer
	if e.Return != nil {
		result = c.fresh()
	}
	c.scopes = append(c.scopes, s)
	out.Body = body(result)
	c.scopes = c.scopes[:len(c.scopes)-1]
	if e.Return != nil {
		vars := c.params(e.Return.Params, []*core.Type{result})
		c.expect(e.Return.Pos, vars[0].Type, result)
		out.ReturnVar, out.Return = vars[0], c.clause(&armContext{}, vars, e.Return.Body, answer)
	}
	for _, check := range control {
		check()
	}
	if e.Finally != nil {
		out.Finally = c.clause(&armContext{}, nil, e.Finally, core.Unit)
	}
	c.useEffect(e.Pos, s)
	c.checkStage(e, out)
	return out
}

func (c *checker) clause(arm *armContext, params []*core.Var, body syntax.Expr, want *core.Type) core.Expr {
	defer c.enter()()
	c.bindParams(params)
	outer := c.arm
	c.arm = arm
	defer func() { c.arm = outer }()
	return c.expr(body, want)
}

func (c *checker) isControl(arm syntax.HandlerArm, static bool, op *core.Op) bool {
	if c.current() {
		return op.Mode != core.ModeValue
	}
	return !static && resumes(arm.Body)
}

// resumes reports whether an arm's body holds a `resume` of its own.
func resumes(body syntax.Expr) bool {
	found := false
	var visit func(syntax.Node) bool
	visit = func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Resume:
			found = true
		case *syntax.Handle:
			syntax.Inspect(n.Body, visit)
			return false
		case *syntax.Handler, *syntax.Lambda:
			return false
		}
		return !found
	}
	syntax.Inspect(body, visit)
	return found
}

func (c *checker) handlerArm(arm syntax.HandlerArm, static bool, op *core.Op, t, answer *core.Type) core.Arm {
	out := core.Arm{Pos: arm.Pos, Op: op, Params: c.params(arm.Params, t.Params())}
	if len(out.Params) != len(t.Params()) {
		c.errorf(arm.Pos, "`%s.%s` has %s, but this arm binds %d", op.Effect.Name, op.Name, plural(len(t.Params()), "parameter"), len(out.Params))
	} else {
		for i, v := range out.Params {
			c.expect(arm.Params[i].Pos, t.Args[i], v.Type)
		}
	}
	context := &armContext{op: op, static: static}
	switch result := t.Result().Resolved(); {
	case c.isControl(arm, static, op):
		out.Continuation = &core.Var{Name: "resume", Type: core.FuncOf([]*core.Type{result}, answer)}
		context.continuation = out.Continuation
		before := len(c.errs)
		out.Body = c.clause(context, out.Params, arm.Body, answer)
		if len(c.errs) > before && len(c.errs[len(c.errs)-1].Notes) == 0 {
			c.errs.Notef("the arm `%s` takes control, so its value is that of the whole handler, %s", op.Name, answer)
		}
	case result.Kind == core.KindUnit:
		value, b := c.clause(context, out.Params, arm.Body, nil), c.builder(arm.Pos)
		c.discard(arm.Pos, typeOf(value), true)
		if out.Body = value; typeOf(value).Kind != core.KindUnit {
			out.Body = b.then(value, b.unit())
		}
	default:
		out.Body = c.clause(context, out.Params, arm.Body, result)
	}
	return out
}

func (c *checker) checkStage(e *syntax.Handler, h *core.Handle) {
	name := h.Effect.Name
	switch {
	case h.Static && h.Instance != nil:
		c.errorf(e.Pos, "a static handler cannot answer a capability, which exists only at run time")
	case h.Effect.Static && !h.Static:
		c.errorf(e.Pos, "effect `%s` is static, so its handler must be `handle static %s`", name, name)
	case h.Static && !h.Effect.Static && !c.current():
		c.errorf(e.Pos, "effect `%s` is dynamic, so it cannot have a static handler: declare it as `static effect %s`", name, name)
	case h.Static:
		for _, op := range h.Effect.Ops {
			if op.Mode != core.ModeValue {
				c.errorf(e.Pos, "a static handler cannot answer the control operation `%s.%s`", name, op.Name)
			} else if !slices.ContainsFunc(h.Arms, func(arm core.Arm) bool { return arm.Op == op }) {
				c.errorf(e.Pos, "a static handler must answer every operation, and this one leaves out `%s.%s`", name, op.Name)
			}
		}
	}
}

func (c *checker) resume(e *syntax.Resume) core.Expr {
	switch arm := c.arm; {
	case arm == nil || arm.op == nil:
		return c.invalid(e.Pos, "`resume` is allowed only directly inside a handler arm")
	case arm.static:
		return c.invalid(e.Pos, "a static handler cannot `resume`: its arm's value is the operation's result")
	case arm.continuation == nil:
		return c.invalid(e.Pos, "`%s` is a value operation, so its arm cannot `resume`: declare it `control`", arm.op.Name)
	case arm.op.Mode == core.ModeAbort:
		return c.invalid(e.Pos, "`%s` is declared `abort`, so its arm cannot `resume`", arm.op.Name)
	}
	b, k := c.builder(e.Pos), c.arm.continuation
	with := func(args []core.Expr) core.Expr {
		return &core.Resume{Node: b.node(k.Type.Result()), Continuation: k, Value: args[0]}
	}
	switch {
	case e.Bare && c.current():
		return b.lambda(k.Type.Params(), with)
	case e.Value == nil:
		return with([]core.Expr{c.coerce(b.unit(), k.Type.Args[0])})
	}
	return with([]core.Expr{c.expr(e.Value, k.Type.Args[0])})
}
