package core

import (
	"fmt"
	"math"
)

// Instantiate returns a copy of f with typeArgs for its type parameters. A type
// that nothing in the program decides becomes int. The copy's local variables
// are its own, so it may be changed freely. The checker has made sure that a
// program has finitely many instances.
func Instantiate(f *Func, typeArgs []*Type) *Func {
	room := math.MaxInt
	return InstantiateWithin(f, typeArgs, &room, math.MaxInt)
}

// InstantiateWithin is Instantiate with limits. It takes one from room for each
// expression, and returns nil if that runs out or a type has more than typeSize parts.
func InstantiateWithin(f *Func, typeArgs []*Type, room *int, typeSize int) *Func {
	c := newCopier(&copier{room: room, typeSize: typeSize}, f.TypeParams, typeArgs)
	out := *f
	out.TypeParams, out.DefaultArgs = nil, nil
	out.Params = c.bindAll(f.Params)
	out.Result = c.typ(f.Result)
	out.Body = c.expr(f.Body)
	if *room < 0 {
		return nil
	}
	return &out
}

// copier copies code under one choice of type arguments. Each instance of a
// polymorphic local has a copier of its own, below that of its Block.
type copier struct {
	parent *copier
	args   map[*Type]*Type
	ground map[*Type]*Type
	vars   map[*Var]*Var
	polys  map[*Var]*polyLocal

	room     *int
	typeSize int
}

// polyLocal collects the instances of a polymorphic local as its uses are met.
type polyLocal struct {
	owner     *copier
	stmt      Stmt
	byKey     map[string]*Var
	instances []Stmt
}

func newCopier(parent *copier, params, args []*Type) *copier {
	c := &copier{parent: parent, room: parent.room, typeSize: parent.typeSize,
		args: map[*Type]*Type{}, ground: map[*Type]*Type{},
		vars: map[*Var]*Var{}, polys: map[*Var]*polyLocal{}}
	for i, param := range params {
		if i < len(args) {
			c.args[param] = args[i]
		}
	}
	return c
}

func (c *copier) typ(t *Type) *Type {
	t = t.Resolved()
	if t.Kind == KindVar {
		for ; c != nil; c = c.parent {
			if arg, ok := c.args[t]; ok {
				return arg
			}
		}
		return Int
	}
	if len(t.Args) == 0 || *c.room < 0 {
		return t
	}
	out, ok := c.ground[t]
	if !ok {
		out = &Type{Kind: t.Kind, Data: t.Data, Name: t.Name, Args: mapSlice(t.Args, c.typ)}
		c.ground[t] = out
		if left := c.typeSize; left != math.MaxInt && !fits(out, &left) {
			*c.room = -1
		}
	}
	return out
}

// fits takes one from left for each part of t, and reports whether there were enough.
func fits(t *Type, left *int) bool {
	*left--
	for _, arg := range t.Args {
		if *left < 0 || !fits(arg, left) {
			return false
		}
	}
	return *left >= 0
}

func mapSlice[T any](in []T, f func(T) T) []T {
	if len(in) == 0 {
		return nil
	}
	out := make([]T, len(in))
	for i, item := range in {
		out[i] = f(item)
	}
	return out
}

func (c *copier) bind(v *Var) *Var {
	if v == nil || v.Global {
		return v
	}
	out := &Var{Name: v.Name, Type: c.typ(v.Type), Mutable: v.Mutable}
	c.vars[v] = out
	return out
}

func (c *copier) bindAll(vars []*Var) []*Var { return mapSlice(vars, c.bind) }

func (c *copier) use(v *Var, typeArgs []*Type) *Var {
	for scope := c; scope != nil; scope = scope.parent {
		if out, ok := scope.vars[v]; ok {
			return out
		}
		if poly, ok := scope.polys[v]; ok {
			if args := mapSlice(typeArgs, c.typ); *c.room >= 0 {
				return poly.instance(args)
			}
		}
	}
	return v
}

func (p *polyLocal) instance(typeArgs []*Type) *Var {
	key := Key(typeArgs...)
	if v, ok := p.byKey[key]; ok {
		return v
	}
	c := newCopier(p.owner, p.stmt.TypeParams, typeArgs)
	stmt := Stmt{Value: c.expr(p.stmt.Value), Var: c.bind(p.stmt.Var)}
	p.byKey[key] = stmt.Var
	p.instances = append(p.instances, stmt)
	return stmt.Var
}

func (c *copier) block(n Node, b *Block) Expr {
	stmts := make([]Stmt, len(b.Stmts))
	for i, s := range b.Stmts {
		if len(s.TypeParams) > 0 {
			c.polys[s.Var] = &polyLocal{owner: c, stmt: s, byKey: map[string]*Var{}}
			continue
		}
		stmts[i] = Stmt{Value: c.expr(s.Value), Var: c.bind(s.Var)}
	}
	out := &Block{Node: n, Result: c.expr(b.Result)}
	for i, s := range b.Stmts {
		if len(s.TypeParams) > 0 {
			out.Stmts = append(out.Stmts, c.polys[s.Var].instances...)
		} else {
			out.Stmts = append(out.Stmts, stmts[i])
		}
	}
	return out
}

func (c *copier) exprs(exprs []Expr) []Expr { return mapSlice(exprs, c.expr) }

func (c *copier) expr(e Expr) Expr {
	if e == nil {
		return nil
	}
	n := Node{Pos: e.Head().Pos, Type: c.typ(e.Head().Type)}
	if *c.room--; *c.room < 0 {
		return &Lit{Node: n}
	}
	switch e := e.(type) {
	case *Lit:
		return &Lit{n, e.Int, e.Float, e.Str}
	case *VarRef:
		return &VarRef{Node: n, Var: c.use(e.Var, e.TypeArgs)}
	case *FuncRef:
		return &FuncRef{n, e.Func, mapSlice(e.TypeArgs, c.typ)}
	case *Lambda:
		return &Lambda{n, c.bindAll(e.Params), c.expr(e.Body)}
	case *Call:
		return &Call{n, c.expr(e.Fn), c.exprs(e.Args)}
	case *Builtin:
		return &Builtin{n, e.Fn, c.exprs(e.Args)}
	case *Block:
		return c.block(n, e)
	case *Assign:
		return &Assign{n, c.use(e.Var, nil), c.expr(e.Value)}
	case *If:
		return &If{n, c.expr(e.Cond), c.expr(e.Then), c.expr(e.Else)}
	case *Match:
		return &Match{n, c.expr(e.Value), mapSlice(e.Cases, func(k Case) Case {
			return Case{k.Pos, c.pattern(k.Pattern), c.expr(k.Body)}
		})}
	case *Construct:
		return &Construct{n, e.Variant, c.exprs(e.Args)}
	case *Project:
		return &Project{n, c.expr(e.Record), e.Field}
	case *List:
		return &List{n, c.exprs(e.Elems)}
	case *Show:
		return &Show{n, c.expr(e.Value)}
	case *Concat:
		return &Concat{n, c.exprs(e.Parts)}
	case *Erase:
		return &Erase{n, c.expr(e.Value)}
	case *Prim:
		return &Prim{n, e.Op, c.exprs(e.Args)}
	case *Arith:
		return &Arith{n, e.Op, c.exprs(e.Args), e.Total}
	case *Perform:
		return &Perform{n, e.Op, mapSlice(e.TypeArgs, c.typ), c.exprs(e.Args), c.expr(e.Instance)}
	case *Instance:
		return &Instance{n}
	case *Handle:
		arms := mapSlice(e.Arms, func(a Arm) Arm {
			return Arm{a.Pos, a.Op, c.bindAll(a.Params), c.bind(a.Continuation), c.expr(a.Body)}
		})
		return &Handle{n, e.Effect, mapSlice(e.TypeArgs, c.typ), arms, c.expr(e.Body),
			c.bind(e.ReturnVar), c.expr(e.Return), c.expr(e.Finally), e.Static, c.expr(e.Instance), e.Mask}
	case *Resume:
		return &Resume{n, c.use(e.Continuation, nil), c.expr(e.Value)}
	case *Overload:
		ground := &Overload{Node: n, Args: c.exprs(e.Args)}
		if *c.room < 0 {
			return ground
		}
		return e.Resolve(ground)
	}
	panic(fmt.Sprintf("core: unknown expression %T", e))
}

func (c *copier) pattern(p Pattern) Pattern {
	switch p := p.(type) {
	case *BindPattern:
		return &BindPattern{c.bind(p.Var)}
	case *VariantPattern:
		return &VariantPattern{c.typ(p.Type), p.Variant, mapSlice(p.Fields, c.pattern)}
	case *RowPattern:
		return &RowPattern{p.Names, mapSlice(p.Fields, c.pattern), p.Open}
	case *ListPattern:
		out := &ListPattern{Elems: mapSlice(p.Elems, c.pattern)}
		if p.Rest != nil {
			out.Rest = &BindPattern{c.bind(p.Rest.Var)}
		}
		return out
	}
	return p
}
