package core

import "slices"

// Children calls visit on each direct subexpression of e.
func Children(e Expr, visit func(Expr)) {
	each := func(exprs ...Expr) {
		for _, child := range exprs {
			if child != nil {
				visit(child)
			}
		}
	}
	switch e := e.(type) {
	case *Lambda:
		each(e.Body)
	case *Call:
		each(e.Fn)
		each(e.Args...)
	case *Builtin:
		each(e.Args...)
	case *Block:
		for _, s := range e.Stmts {
			each(s.Value)
		}
		each(e.Result)
	case *Assign:
		each(e.Value)
	case *If:
		each(e.Cond, e.Then, e.Else)
	case *Match:
		each(e.Value)
		for _, c := range e.Cases {
			each(c.Body)
		}
	case *Construct:
		each(e.Args...)
	case *Project:
		each(e.Record)
	case *List:
		each(e.Elems...)
	case *Show:
		each(e.Value)
	case *Concat:
		each(e.Parts...)
	case *Erase:
		each(e.Value)
	case *Prim:
		each(e.Args...)
	case *Arith:
		each(e.Args...)
	case *Perform:
		each(e.Instance)
		each(e.Args...)
	case *Handle:
		for _, arm := range e.Arms {
			each(arm.Body)
		}
		each(e.Instance, e.Body, e.Return, e.Finally)
	case *Resume:
		each(e.Value)
	case *Overload:
		each(e.Args...)
	}
}

// Walk calls visit on e and on every expression below it, parents first.
func Walk(e Expr, visit func(Expr)) {
	visit(e)
	Children(e, func(child Expr) { Walk(child, visit) })
}

// PatternVars calls visit on each variable that p binds.
func PatternVars(p Pattern, visit func(*Var)) {
	var parts []Pattern
	switch p := p.(type) {
	case *BindPattern:
		if p != nil && p.Var != nil {
			visit(p.Var)
		}
	case *VariantPattern:
		parts = p.Fields
	case *RowPattern:
		parts = p.Fields
	case *ListPattern:
		parts = p.Elems
		defer PatternVars(p.Rest, visit)
	}
	for _, part := range parts {
		PatternVars(part, visit)
	}
}

// FreeVars returns the local variables that e uses and neither e nor bound
// binds, in order of first use. Continuations count as variables.
func FreeVars(e Expr, bound ...*Var) []*Var {
	var free []*Var
	seen := map[*Var]bool{}
	bind := func(vars ...*Var) {
		for _, v := range vars {
			seen[v] = true
		}
	}
	use := func(v *Var) {
		if !v.Global && !seen[v] {
			seen[v] = true
			free = append(free, v)
		}
	}
	bind(bound...)
	Walk(e, func(e Expr) {
		switch e := e.(type) {
		case *VarRef:
			use(e.Var)
		case *Assign:
			use(e.Var)
		case *Resume:
			use(e.Continuation)
		case *Lambda:
			bind(e.Params...)
		case *Block:
			for _, s := range e.Stmts {
				bind(s.Var)
			}
		case *Match:
			for _, c := range e.Cases {
				PatternVars(c.Pattern, func(v *Var) { bind(v) })
			}
		case *Handle:
			bind(e.ReturnVar)
			for _, arm := range e.Arms {
				bind(arm.Continuation)
				bind(arm.Params...)
			}
		}
	})
	return free
}

// Mentions reports whether a value of t can hold one of the given kinds, or is one.
func Mentions(t *Type, kinds ...Kind) bool {
	seen := map[*Data]bool{}
	var visit func(t *Type) bool
	visit = func(t *Type) bool {
		t = t.Resolved()
		parts := slices.Clip(t.Args)
		if t.Data != nil && !seen[t.Data] {
			seen[t.Data] = true
			for _, v := range t.Data.Variants {
				for _, field := range v.Fields {
					parts = append(parts, field.Type)
				}
			}
		}
		return slices.Contains(kinds, t.Kind) || slices.ContainsFunc(parts, visit)
	}
	return visit(t)
}
