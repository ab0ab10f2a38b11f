package project

import "rules_hunt/tools/internal/osprey/syntax"

// mark is the state of a constant in the walk that orders them.
type mark uint8

const (
	unvisited mark = iota
	visiting
	placed
)

func (s *symbol) isConstant() bool { return s.let() != nil && s.let().Constant }

// firstAction returns the first part of x that runs code, or nil if x only builds data.
func firstAction(x syntax.Expr) (action syntax.Node) {
	syntax.Inspect(x, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Lambda, *syntax.Handler:
			return false
		case *syntax.Call:
			if callee, ok := n.Func.(*syntax.Ident); action == nil && (!ok || !syntax.IsUpper(callee.Name)) {
				action = n
			}
		case *syntax.MethodCall, *syntax.Perform, *syntax.Handle, *syntax.Spawn, *syntax.Await,
			*syntax.Yield, *syntax.Send, *syntax.Recv, *syntax.Select:
			if action == nil {
				action = n
			}
		}
		return action == nil
	})
	return action
}

func (a *assembler) countEntryNames(file *syntax.File) {
	for _, s := range TopLevel(file) {
		switch s := s.(type) {
		case *syntax.Let:
			a.entryNames[s.Name]++
		case *syntax.Func:
			a.entryNames[s.Name]++
		}
	}
}

// isEntryConstant reports whether a binding at the top of the entry file is plain data made of
// earlier constants, so that the whole namespace may read it.
func (a *assembler) isEntryConstant(namespace *scope, let *syntax.Let) bool {
	if let.Mutable || let.Name == syntax.Wildcard || a.entryNames[let.Name] > 1 || firstAction(let.Value) != nil {
		return false
	}
	constant := true
	readable := func(name string) bool {
		sym := namespace.symbols[key{values, name}]
		return a.entryNames[syntax.BaseName(name)] == 0 || sym != nil && sym.isConstant()
	}
	syntax.Inspect(let.Value, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Ident:
			constant = constant && readable(n.Name)
		case *syntax.Construct:
			constant = constant && readable(n.Name)
		case *syntax.Lambda, *syntax.Handler:
			constant = false
		}
		return constant
	})
	return constant
}

// checkConstant refuses an initialiser that would have to run when its module is imported.
func (a *assembler) checkConstant(let *syntax.Let) {
	if action := firstAction(let.Value); action != nil {
		a.errs.Addf(action.Position(), "the value of `%s` must be a constant, as importing runs no code; make it a function", let.Name)
	}
}

// orderConstant appends a constant to the program, after those that it names.
func (a *assembler) orderConstant(sym *symbol) {
	switch sym.mark {
	case visiting:
		a.errs.Addf(sym.pos, "the constant `%s` is defined in terms of itself", sym.name)
	case unvisited:
		sym.mark = visiting
		for _, needed := range sym.needs {
			a.orderConstant(needed)
		}
		sym.mark = placed
		a.Stmts = append(a.Stmts, sym.decl)
	}
}

// installCells gives each function that handles a state module's effect fresh cells of its own.
func (a *assembler) installCells(module *symbol) {
	var cells []*syntax.Let
	exportsEffect, exportsInstaller := false, false
	for _, sym := range module.inner.order {
		if sym.isCell() {
			cells = append(cells, sym.let())
		}
		exportsEffect = exportsEffect || sym.space == effects && sym.exported
	}
	if len(cells) == 0 {
		return
	}
	for _, installer := range a.installers[module.inner] {
		exportsInstaller = exportsInstaller || installer.exported
		fn := installer.decl.(*syntax.Func)
		body := &fn.Body
		for lambda, ok := (*body).(*syntax.Lambda); ok; lambda, ok = (*body).(*syntax.Lambda) {
			body = &lambda.Body
		}
		block := &syntax.Block{At: fn.At, Value: *body}
		for _, cell := range cells {
			fresh := *cell
			block.Stmts = append(block.Stmts, &fresh)
			a.refer(module.inner.symbols[key{values, syntax.BaseName(cell.Name)}], &fresh.Name)
		}
		*body = block
	}
	if !exportsEffect {
		a.errs.Addf(module.pos, "state module `%s` has cells, so it must export an effect through which they are reached", module.name)
	} else if !exportsInstaller {
		a.errs.Addf(module.pos, "state module `%s` has cells, so it must export a function that handles its effect", module.name)
	}
}
