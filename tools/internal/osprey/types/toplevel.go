package types

import (
	"slices"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/project"
	"rules_hunt/tools/internal/osprey/syntax"
)

// item is a function, binding or statement at file scope.
type item struct {
	stmt  syntax.Stmt
	index int // its place in the file

	fn       *core.Func // set for a function, and for a generic function bound by `let`
	global   *core.Var
	value    core.Expr // what Init runs for it; nil for a function
	scheme   scheme
	typeVars map[string]*core.Type // a function's declared type parameters
	declared bool                  // its whole type is written, so callers need not wait for its body

	state state
	// While a group of mutually recursive functions is open: the item's place in
	// checker.open, the lowest place that it refers to, and what the group owes.
	place, low int
	pending    []*constraint
	selfRefs   []*core.FuncRef
}

type state uint8

const (
	unchecked state = iota
	checking
	checked
)

func (c *checker) checkFile(src *project.Program) {
	for _, s := range src.Stmts {
		c.addItem(s)
	}
	for i := 0; i < len(c.items); i++ {
		c.checkItem(c.items[i])
	}
	c.pending = c.leftover
	c.settleAll(0)
	for _, check := range c.late {
		check()
	}
	start := diag.Pos{File: src.Entry, Line: 1, Col: 1}
	body := &core.Block{Node: core.Node{Pos: start, Type: core.Unit}, Result: c.builder(start).unit()}
	c.prog.Init = &core.Func{Name: "init", Pos: start, Result: core.Unit, Body: body}
	for _, it := range c.items {
		switch {
		case it.fn != nil:
			c.prog.Funcs = append(c.prog.Funcs, it.fn)
			if len(it.scheme.params) > 0 && len(c.errs) == 0 {
				c.at = it.fn.Pos
				it.fn.DefaultArgs = c.defaultArgs(it.fn.Pos, it.scheme)
			}
		case it.value != nil:
			body.Stmts = append(body.Stmts, core.Stmt{Var: it.global, Value: it.value})
			if it.global != nil {
				c.prog.Globals = append(c.prog.Globals, it.global)
			}
		}
	}
	c.checkMain()
}

func (c *checker) checkMain() {
	main := c.funcs["main"]
	if main == nil || main.fn.Extern() {
		return
	}
	c.prog.Main = main.fn
	if len(main.fn.Params) > 0 {
		c.errorf(main.fn.Pos, "`main` takes no parameters")
	}
	for _, it := range c.items {
		switch s := it.stmt.(type) {
		case *syntax.ExprStmt, *syntax.Assign:
			c.errorf(s.Position(), "a statement cannot stand beside `main`, which is the program's entry: move it into `main`")
		}
	}
}

func (c *checker) addItem(s syntax.Stmt) {
	it := &item{stmt: s, index: len(c.items)}
	switch s := s.(type) {
	case *syntax.TypeDecl:
		if s.Validator != "" {
			c.declareValidator(s)
		}
		return
	case *syntax.EffectDecl:
		return
	case *syntax.Let:
		if s.Name != syntax.Wildcard {
			it.global = &core.Var{Name: s.Name, Mutable: s.Mutable, Global: true, Type: &core.Type{Level: fileLevel}}
			c.globals[s.Name] = append(c.globals[s.Name], it)
		}
	case *syntax.Extern:
		it.state = checked
		result := s.Result
		if result == nil {
			result = &syntax.NamedType{At: s.At, Name: "Unit"}
		}
		c.addFunc(it, &syntax.Func{At: s.At, Name: s.Name, Params: s.Params, Result: result})
		if it.fn != nil && passesFloat16(it.fn.Type()) {
			c.errorf(s.Pos, "a float16 cannot cross into C: use float32")
		}
	case *syntax.Func:
		if fn := builtin.Lookup(s.Name, builtin.V016); fn != nil && !fn.Shadowable && !fn.Hidden {
			c.errorf(s.Pos, "`%s` is a built-in function, and cannot be defined again", s.Name)
		}
		c.addFunc(it, s)
	}
	c.items = append(c.items, it)
}

func (c *checker) addFunc(it *item, decl *syntax.Func) {
	outer := c.frame
	c.frame = newFrame(it)
	defer func() { c.frame = outer }()
	if decl.Body == nil {
		c.level = fileLevel
	}
	c.bindTypeParams(decl)
	it.typeVars = c.typeVars
	it.fn = &core.Func{Name: decl.Name, Pos: decl.Pos, Params: c.params(decl.Params, nil), Result: c.annotation(decl.Result)}
	it.fn.Library = decl.Pos.File == project.PreludeFile
	it.declared = len(decl.TypeParams) == 0 && c.ground(it.fn.Type())
	earlier := c.funcs[decl.Name]
	if earlier == nil {
		c.funcs[decl.Name] = it
	} else if decl.Body != nil || earlier.state != checked || !c.unify(earlier.fn.Type(), it.fn.Type()) {
		c.errorf(decl.Pos, "function `%s` is already defined at %s", decl.Name, earlier.fn.Pos)
	} else {
		it.fn = nil // the same extern, declared by two files
	}
}

func (c *checker) bindTypeParams(decl *syntax.Func) {
	for i, v := range c.typeParams(decl.TypeParams) {
		if p := decl.TypeParams[i]; p.Variance != syntax.Invariant {
			c.errorf(p.Pos, "`%s` marks the variance of a type or an effect, not of a function's type parameter", p.Variance)
		}
		v.Level = c.level
		c.typeVars[v.Name] = v
	}
}

// checkItem checks an item unless that has begun. It may interrupt another item.
func (c *checker) checkItem(it *item) {
	if it.state != unchecked {
		return
	}
	outer, at := c.frame, c.at
	c.frame, c.at = newFrame(it), it.stmt.Position()
	it.state, it.place, it.low = checking, len(c.open), len(c.open)
	c.open = append(c.open, it)
	switch s := it.stmt.(type) {
	case *syntax.Func:
		c.checkFunc(it, s)
	case *syntax.Let:
		c.checkGlobal(it, s)
	default:
		it.value = c.statement(s).Value
	}
	it.pending = c.pending
	if it.low == it.place {
		c.at = it.stmt.Position()
		c.closeGroup(it)
	}
	c.frame, c.at = outer, at
}

// dependOn checks target first if it can, and notes a cycle if it cannot.
func (c *checker) dependOn(target *item) {
	if c.checkItem(target); target.state == checking {
		c.item.low = min(c.item.low, target.low)
	}
}

// maxGroupSize bounds a recursive group's functions times its type parameters,
// which each of them takes. A larger group is not generic.
const maxGroupSize = 50_000

// closeGroup generalises root and the functions that are recursive with it.
func (c *checker) closeGroup(root *item) {
	group := c.open[root.place:]
	c.pending = nil
	var types []*core.Type
	for _, it := range group {
		c.pending = append(c.pending, it.pending...)
		if _, isFunc := it.stmt.(*syntax.Func); isFunc {
			types = append(types, it.fn.Type())
		}
	}
	var s scheme
	_, open := c.reachable(fileLevel, len(c.pending), types)
	if len(types) == len(group) && root.fn.Name != "main" && len(group)*len(open) <= maxGroupSize {
		s = c.generalise(fileLevel, 0, types...)
	} else {
		c.settle(0, eager)
		c.fix(fileLevel, 0)
		for _, t := range types {
			c.demote(t, fileLevel)
		}
	}
	for _, it := range group {
		it.state, it.pending = checked, nil
		if _, isFunc := it.stmt.(*syntax.Func); isFunc {
			it.scheme, it.fn.TypeParams = s, s.params
		}
		for _, ref := range it.selfRefs {
			ref.TypeArgs = s.params
		}
	}
	c.leftover = append(c.leftover, c.pending...)
	c.open = c.open[:root.place]
}

func (c *checker) checkFunc(it *item, decl *syntax.Func) {
	c.typeVars = it.typeVars
	c.bindParams(it.fn.Params)
	if decl.Effects != nil {
		c.contract.rows[it.fn] = c.declaredRow(decl)
	}
	it.fn.Body = c.expr(decl.Body, it.fn.Result)
}

func (c *checker) checkGlobal(it *item, decl *syntax.Let) {
	value, s, copied := c.binding(decl, fileLevel, it)
	it.value, it.scheme = value, s
	switch {
	case it.global == nil:
	case copied:
		// A generic function cannot be one value, so it becomes a function of the program.
		fn, ok := value.(*core.Lambda)
		if b := c.builder(decl.Pos); !ok {
			fn = b.lambda(typeOf(value).Params(), func(args []core.Expr) core.Expr { return b.call(value, args...) })
		}
		it.fn = &core.Func{Name: decl.Name, Pos: decl.Pos, TypeParams: s.params, Params: fn.Params, Result: typeOf(fn).Result(), Body: fn.Body}
	case len(s.params) > 0:
		it.global.Type = typeOf(value)
	default:
		c.expect(decl.Pos, it.global.Type, typeOf(value))
	}
}

// global finds the file-scope binding that name means in the current item.
func (c *checker) global(pos diag.Pos, name string) *item {
	bindings := c.globals[name]
	after, _ := slices.BinarySearchFunc(bindings, c.item.index, func(it *item, index int) int { return it.index - index })
	if after == 0 {
		if len(bindings) > 0 && bindings[0].stmt.(*syntax.Let).Constant {
			return bindings[0]
		}
		return nil
	}
	if _, inFunc := c.item.stmt.(*syntax.Func); inFunc && len(bindings) > 1 {
		c.errorf(pos, "file-scope `%s` is bound more than once, so a function cannot read it: rename one binding", name)
	}
	return bindings[after-1]
}

// itemRef refers to a function or file-scope binding. typeArgs are those written at the call.
func (c *checker) itemRef(pos diag.Pos, it *item, typeArgs []syntax.Type) core.Expr {
	if !it.declared {
		c.dependOn(it)
	}
	args, apply := c.instantiate(pos, it.scheme)
	var params []syntax.TypeParam
	if decl, ok := it.stmt.(*syntax.Func); ok {
		params = decl.TypeParams
	}
	c.pinTypeArgs(pos, "this function", typeArgs, mapped(params, func(p syntax.TypeParam) *core.Type { return apply(it.typeVars[p.Name]) }))
	if n, ok := intConstant(it.value); ok && it.stmt.(*syntax.Let).Constant {
		return c.builder(pos).integer(n) // so that arithmetic on a module's constants folds
	}
	if it.fn == nil {
		return &core.VarRef{Node: core.Node{Pos: pos, Type: apply(it.global.Type)}, Var: it.global}
	}
	ref := &core.FuncRef{Node: core.Node{Pos: pos, Type: apply(it.fn.Type())}, Func: it.fn, TypeArgs: args}
	if it.state == checking && !it.declared {
		it.selfRefs = append(it.selfRefs, ref)
	}
	return ref
}

// pinTypeArgs makes args the types that are written, if any are.
func (c *checker) pinTypeArgs(pos diag.Pos, what string, written []syntax.Type, args []*core.Type) {
	if len(written) > 0 && len(written) != len(args) {
		c.errorf(pos, "%s takes %s, found %d", what, plural(len(args), "type argument"), len(written))
		return
	}
	for i, t := range written {
		c.expect(t.Position(), args[i], c.annotation(t))
	}
}

// checkInitOrder rejects a file-scope statement that can reach a binding whose
// initialiser has not run. Naming a function counts as calling it.
func (c *checker) checkInitOrder() {
	ready := map[*core.Var]bool{}
	seen := map[*core.Func]bool{}
	for _, s := range c.prog.Init.Body.(*core.Block).Stmts {
		work := []core.Expr{s.Value}
		for len(work) > 0 {
			next := work[len(work)-1]
			work = work[:len(work)-1]
			core.Walk(next, func(e core.Expr) {
				var used *core.Var
				switch e := e.(type) {
				case *core.FuncRef:
					if !seen[e.Func] && !e.Func.Extern() {
						seen[e.Func] = true
						work = append(work, e.Func.Body)
					}
				case *core.VarRef:
					used = e.Var
				case *core.Assign:
					used = e.Var
				}
				if used != nil && used.Global && !ready[used] {
					c.errorf(s.Value.Head().Pos, "this can read `%s` before its initialiser has run", used.Name)
					c.errs.Notef("`%s` is read at %s", used.Name, e.Head().Pos)
				}
			})
		}
		ready[s.Var] = true
	}
}
