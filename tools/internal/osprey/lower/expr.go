package lower

import (
	"fmt"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/mir"
)

// at gives pos to the instructions that follow, and returns a function that undoes it.
func (f *function) at(pos diag.Pos) func() {
	outer := f.Pos
	if pos.IsValid() {
		f.Pos = pos
	}
	return func() { f.Pos = outer }
}

// expr gives the value of e.
func (f *function) expr(e core.Expr) mir.Value {
	defer f.at(e.Head().Pos)()
	switch e := e.(type) {
	case *core.Lit:
		return f.literal(e)
	case *core.VarRef:
		return f.read(e.Var)
	case *core.Assign:
		f.noteChange()
		f.Store(f.home(e.Var), 0, f.expr(e.Value))
		return mir.Int(0)
	case *core.FuncRef:
		return f.funcValue(e)
	case *core.Lambda:
		return f.lambda(e)
	case *core.Call:
		return f.callable(e.Fn)(f.exprs(e.Args)...)
	case *core.Builtin:
		if e.Fn.KeepsState {
			f.noteChange()
		}
		return f.builtin(e)
	case *core.Block:
		f.statements(e.Stmts)
		return f.expr(e.Result)
	case *core.If, *core.Match:
		return f.choice(e)
	case *core.Construct:
		return f.construct(e.Variant, f.exprs(e.Args))
	case *core.Project:
		return f.Load(f.expr(e.Record), e.Field.Slot)
	case *core.List:
		return f.list(f.exprs(e.Elems))
	case *core.Show:
		return f.show(f.expr(e.Value), e.Value.Head().Type, literalStyle)
	case *core.Concat:
		return f.interpolate(f.exprs(e.Parts))
	case *core.Erase:
		return f.erase(f.expr(e.Value), e.Value.Head().Type)
	case *core.Prim:
		return f.prim(e)
	case *core.Arith:
		return f.arith(e)
	case *core.Perform:
		return f.performExpr(e)
	case *core.Instance:
		return f.Runtime("osp_instance_new")
	case *core.Handle:
		return f.handle(e)
	case *core.Resume:
		return f.resume(e)
	}
	panic(fmt.Sprintf("lower: unknown expression %T", e))
}

func (f *function) exprs(exprs []core.Expr) []mir.Value {
	values := make([]mir.Value, len(exprs))
	for i, e := range exprs {
		values[i] = f.expr(e)
	}
	return values
}

// home gives the cell of a global or mutable variable.
func (f *function) home(v *core.Var) mir.Value {
	if v.Global {
		return f.global(v)
	}
	return f.vars[v]
}

func (f *function) read(v *core.Var) mir.Value {
	if v.Global || v.Mutable {
		return f.Load(f.home(v), 0)
	}
	if r, ok := f.results[v]; ok {
		return f.box(r)
	}
	return f.vars[v]
}

func (f *function) bind(v *core.Var, value mir.Value) {
	switch {
	case v == nil:
	case v.Global:
		f.Store(f.global(v), 0, value)
	case v.Mutable:
		f.vars[v] = f.allocate(value)
	default:
		f.vars[v] = value
	}
}

func (f *function) statements(stmts []core.Stmt) {
	for _, s := range stmts {
		if v := s.Var; v != nil && !v.Global && !v.Mutable && f.unboxes(s.Value) {
			f.results[v] = f.result(s.Value)
			continue
		}
		undo := f.at(s.Value.Head().Pos)
		f.bind(s.Var, f.expr(s.Value))
		undo()
	}
}

// leaves runs the statements and choices of e, and then leaf on the expression that gives its value.
func (f *function) leaves(e core.Expr, leaf func(core.Expr)) {
	defer f.at(e.Head().Pos)()
	switch e := asIf(e).(type) {
	case *core.Block:
		f.statements(e.Stmts)
		f.leaves(e.Result, leaf)
	case *core.If:
		yes, no, done := &mir.Block{}, &mir.Block{}, &mir.Block{}
		f.condition(e.Cond, yes, no)
		f.At(yes)
		f.leaves(e.Then, leaf)
		f.Jump(done)
		f.At(no)
		f.leaves(e.Else, leaf)
		f.Jump(done)
		f.At(done)
	case *core.Match:
		f.match(e, leaf)
	default:
		leaf(e)
	}
}

// tail returns the value of e from the function.
func (f *function) tail(e core.Expr) {
	if isCheapTest(e) {
		f.Return(f.expr(e))
		return
	}
	f.leaves(e, func(e core.Expr) { f.Return(f.expr(e)) })
}

// choice gives the value of an If or a Match.
func (f *function) choice(e core.Expr) mir.Value {
	if c, ok := asIf(e).(*core.If); ok && isCheapTest(c) {
		return f.logic(f.expr(c.Cond), f.expr(c.Then), f.expr(c.Else))
	}
	value := f.Var()
	f.leaves(e, func(e core.Expr) { f.Set(value, f.expr(e)) })
	return value
}

// logic chooses between two truth values without a branch.
func (f *function) logic(cond, yes, no mir.Value) mir.Value {
	switch {
	case no == mir.Int(0):
		return f.Do(mir.And, cond, yes)
	case yes == mir.Int(1):
		return f.Do(mir.Or, cond, no)
	}
	return f.Do(mir.Select, cond, yes, no)
}

// condition branches on e.
func (f *function) condition(e core.Expr, yes, no *mir.Block) {
	branch := func(e core.Expr) { f.Branch(f.expr(e), yes, no) }
	if isCheapTest(e) {
		defer f.at(e.Head().Pos)()
		branch(e)
		return
	}
	f.leaves(e, branch)
}

// isCheapTest reports whether e is a truth value that is better computed whole than by `&&` and
// `||` branching, each branch being a fork under an engine.
func isCheapTest(e core.Expr) bool {
	budget := 32
	var cheap func(e core.Expr) bool
	cheap = func(e core.Expr) bool {
		if budget--; budget < 0 {
			return false
		}
		switch e := asIf(e).(type) {
		case *core.Lit:
			return true
		case *core.VarRef:
			return !e.Type.IsResult()
		case *core.Project:
			return cheap(e.Record)
		case *core.If:
			return e.Type.Kind == core.KindBool && cheap(e.Cond) && cheap(e.Then) && cheap(e.Else)
		case *core.Prim:
			return isScalar(e.Args[0].Head().Type) && cheap(e.Args[0]) && cheap(e.Args[len(e.Args)-1])
		}
		return false
	}
	return e.Head().Type.Kind == core.KindBool && cheap(e)
}

// isScalar reports whether values of t are not addresses.
func isScalar(t *core.Type) bool {
	return t.Kind == core.KindInt || t.Kind == core.KindFloat || t.Kind == core.KindBool || t.Kind == core.KindUnit
}
