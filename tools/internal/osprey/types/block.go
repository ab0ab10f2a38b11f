package types

import (
	"maps"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// frame is the state of checking one item.
type frame struct {
	item     *item
	level    int
	pending  []*constraint
	locals   map[string]*local
	bound    []*local // in order of binding, for leaving scopes
	typeVars map[string]*core.Type
	arm      *armContext   // the handler clause that the code is in, if any
	scopes   []effectScope // the enclosing handlers and declared effects
}

// local is a variable in scope.
type local struct {
	v        *core.Var
	scheme   scheme
	copied   bool // each instance of the scheme is a closure of its own
	param    bool
	used     bool
	shadowed *local
}

func newFrame(it *item) *frame {
	return &frame{item: it, level: bodyLevel, locals: map[string]*local{}, typeVars: map[string]*core.Type{}}
}

func (c *checker) bind(v *core.Var) *local {
	l := &local{v: v, shadowed: c.locals[v.Name]}
	if v.Name != syntax.Wildcard {
		c.locals[v.Name] = l
		c.bound = append(c.bound, l)
	}
	return l
}

// enter opens a scope, and returns the function that closes it.
func (c *checker) enter() (leave func()) {
	f, mark := c.frame, len(c.bound)
	return func() {
		for i := len(f.bound) - 1; i >= mark; i-- {
			f.locals[f.bound[i].v.Name] = f.bound[i].shadowed
		}
		f.bound = f.bound[:mark]
	}
}

// params makes the variables of parameters. One without a written type takes it from hints.
func (c *checker) params(written []syntax.Param, hints []*core.Type) []*core.Var {
	unique(c, "parameter", written, func(p syntax.Param) (string, diag.Pos) { return p.Name, p.Pos })
	vars := make([]*core.Var, len(written))
	for i, p := range written {
		vars[i] = &core.Var{Name: p.Name}
		if p.Type == nil && len(hints) == len(written) {
			vars[i].Type = hints[i]
		} else {
			vars[i].Type = c.annotation(p.Type)
		}
	}
	return vars
}

func (c *checker) bindParams(vars []*core.Var) {
	for _, v := range vars {
		c.bind(v).param = true
	}
}

func (c *checker) block(e *syntax.Block, want *core.Type) core.Expr {
	defer c.enter()()
	c.declareAll(e.Stmts)
	c.refuseValidators(e.Stmts)
	out := &core.Block{}
	for _, s := range e.Stmts {
		if stmt := c.statement(s); stmt.Value != nil {
			out.Stmts = append(out.Stmts, stmt)
		}
	}
	if e.Value == nil {
		out.Result = c.builder(e.Pos).unit()
	} else {
		out.Result = c.expr(e.Value, want)
	}
	out.Node = core.Node{Pos: e.Pos, Type: typeOf(out.Result)}
	return out
}

// statement checks a statement of a block. The result has no Value if there is nothing to run.
func (c *checker) statement(s syntax.Stmt) core.Stmt {
	switch s := s.(type) {
	case *syntax.Let:
		return c.let(s)
	case *syntax.Assign:
		return core.Stmt{Value: c.assignment(s)}
	case *syntax.ExprStmt:
		value := c.expr(s.X, nil)
		c.discard(s.Pos, typeOf(value), false)
		return core.Stmt{Value: value}
	case *syntax.Func:
		return c.localFunc(s)
	case *syntax.Extern:
		c.addItem(s)
	}
	return core.Stmt{}
}

// discard checks that a value may be dropped, once its type is final.
func (c *checker) discard(pos diag.Pos, t *core.Type, deliberate bool) {
	c.late = append(c.late, func() {
		switch t := t.Resolved(); {
		case t.IsResult():
			c.errorf(pos, "a Result cannot be discarded: handle it with `match` or `?:`")
		case c.current() && !deliberate && t.Kind != core.KindUnit && t.Kind != core.KindVar:
			c.errorf(pos, "this value of type %s is discarded: write `let _ =` before it if that is meant", t)
		}
	})
}

func (c *checker) let(s *syntax.Let) core.Stmt {
	c.level++
	value, generic, copied := c.binding(s, c.level-1, nil)
	c.level--
	v := &core.Var{Name: s.Name, Type: typeOf(value), Mutable: s.Mutable}
	l := c.bind(v)
	l.scheme, l.copied = generic, copied
	if copied {
		return core.Stmt{Var: v, Value: value, TypeParams: generic.params}
	}
	return core.Stmt{Var: v, Value: value}
}

// binding checks the value of a `let`, and generalises it above level. A
// function literal is copied for each instance. Any other value is computed
// once, so it is generic only in what no code depends on, as `[]` is.
func (c *checker) binding(s *syntax.Let, level int, it *item) (value core.Expr, generic scheme, copied bool) {
	mark := len(c.pending)
	var want *core.Type
	if s.Type != nil {
		want = c.annotation(s.Type)
	}
	value = c.expr(s.Value, want)
	t := typeOf(value)
	if s.Name == syntax.Wildcard && c.current() {
		c.discard(s.Pos, t, true)
	}
	recursive := it != nil && (it.low < it.place || len(c.open) > it.place+1)
	if s.Mutable || recursive {
		c.demand(s.Pos, pinned, "", t)
	} else if isFunctionLiteral(value) && s.Name != syntax.Wildcard {
		generic = c.generalise(level, mark, t)
		return value, generic, len(generic.params) > 0
	}
	c.settle(mark, eager)
	c.fix(level, mark)
	_, generic.params = c.reachable(level, len(c.pending), []*core.Type{t})
	for _, v := range generic.params {
		v.Level = genericLevel
	}
	return value, generic, false
}

func isFunctionLiteral(e core.Expr) bool {
	switch e := e.(type) {
	case *core.Lambda, *core.FuncRef:
		return true
	case *core.VarRef:
		return len(e.TypeArgs) > 0
	}
	return false
}

// localFunc checks a function that is declared in a block. One that calls
// itself reaches its own closure through a cell, and is not generic.
func (c *checker) localFunc(s *syntax.Func) core.Stmt {
	mark, outer := len(c.pending), c.typeVars
	c.level++
	c.typeVars = maps.Clone(outer)
	c.bindTypeParams(s)
	v := &core.Var{Name: s.Name, Type: c.fresh()}
	self := c.bind(v)
	fn := c.expr(&syntax.Lambda{At: s.At, Params: s.Params, Result: s.Result, Body: s.Body}, v.Type)
	c.level--
	c.typeVars = outer
	if !self.used {
		self.scheme = c.generalise(c.level, mark, v.Type)
		self.copied = len(self.scheme.params) > 0
		return core.Stmt{Var: v, Value: fn, TypeParams: self.scheme.params}
	}
	c.demote(v.Type, c.level)
	c.fix(c.level, mark)
	b := c.builder(s.Pos)
	v.Mutable = true
	unset := b.lambda(typeOf(fn).Params(), func([]core.Expr) core.Expr {
		return &core.Match{Node: b.node(typeOf(fn).Result()), Value: b.unit()}
	})
	result := &core.Var{Name: s.Name, Type: v.Type}
	c.bind(result)
	return core.Stmt{Var: result, Value: &core.Block{Node: b.node(v.Type), Result: b.ref(v), Stmts: []core.Stmt{
		{Var: v, Value: unset}, {Value: &core.Assign{Node: b.node(core.Unit), Var: v, Value: fn}}}}}
}

func (c *checker) assignment(s *syntax.Assign) core.Expr {
	var v *core.Var
	if l := c.locals[s.Name]; l != nil {
		v = l.v
	} else if it := c.global(s.Pos, s.Name); it != nil {
		c.dependOn(it)
		v = it.global
	}
	switch {
	case v == nil:
		return c.invalid(s.Pos, "cannot assign to `%s`, which is not declared", s.Name)
	case !v.Mutable:
		return c.invalid(s.Pos, "cannot assign to `%s`, which is immutable: declare it with `mut`", s.Name)
	case c.arm == nil:
		c.errorf(s.Pos, "`%s` may be assigned only inside a handler arm", s.Name)
	}
	return &core.Assign{Node: core.Node{Pos: s.Pos, Type: core.Unit}, Var: v, Value: c.expr(s.Value, v.Type)}
}
