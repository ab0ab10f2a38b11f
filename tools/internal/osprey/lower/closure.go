package lower

import (
	"strconv"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/mir"
)

// arity is the group of the function values that take n arguments.
func arity(n int) mir.Group { return mir.Group("function/" + strconv.Itoa(n)) }

// code describes the function of a closure.
type code struct {
	pos    diag.Pos
	params int // after the closure itself
	groups []mir.Group
	free   []*core.Var
	body   func(f *function)
}

// closure makes a closure that captures c.free: for a mutable variable, its cell.
func (f *function) closure(c code) mir.Value {
	f.nested++
	out := f.newFunc(f.Func.Name+".fn"+strconv.Itoa(f.nested), 1+c.params)
	out.Source, out.Pos, out.Groups = f.Func.Source, c.pos, c.groups
	if !c.pos.IsValid() {
		out.Pos = f.Pos
	}
	inner := f.begin(out)
	words := []mir.Value{{Func: out}}
	for _, v := range c.free {
		value := f.vars[v]
		if r, ok := f.results[v]; ok {
			value = f.box(r)
		}
		if value.Reg != 0 {
			words = append(words, value)
			value = inner.Load(inner.Param(0), len(words)-1)
		}
		inner.vars[v] = value
	}
	c.body(inner)
	return f.cell(words...)
}

// closureOf makes a closure of params and body. It takes at least `least` arguments.
func (f *function) closureOf(group mir.Group, least int, params []*core.Var, body core.Expr) mir.Value {
	return f.closure(code{
		pos: body.Head().Pos, params: max(least, len(params)), groups: []mir.Group{group}, free: core.FreeVars(body, params...),
		body: func(f *function) {
			for i, param := range params {
				f.bind(param, f.Param(1+i))
			}
			f.tail(body)
		},
	})
}

func (f *function) lambda(e *core.Lambda) mir.Value {
	return f.closureOf(arity(len(e.Params)), 0, e.Params, e.Body)
}

// funcValue gives a top-level function as a closure.
func (f *function) funcValue(e *core.FuncRef) mir.Value {
	key, n := e.Func.Name, len(e.Func.Params)
	if !e.Func.Extern() {
		key = f.instance(e.Func, e.TypeArgs).Name
	}
	return f.interned("function "+key, func() mir.Value {
		thunk := f.helper("value", key, 1+n, func(f *function) mir.Value {
			args := make([]mir.Value, n)
			for i := range args {
				args[i] = f.Param(1 + i)
			}
			return f.callable(e)(args...)
		})
		thunk.Groups = []mir.Group{arity(n)}
		return f.static(mir.Value{Func: thunk})
	})
}

// callee emits a call of some function. It serves for one call only.
type callee func(args ...mir.Value) mir.Value

// callable evaluates e as far as is needed to call it: a lambda's body is written in place, and a
// known function is called directly.
func (f *function) callable(e core.Expr) callee {
	switch e := e.(type) {
	case *core.FuncRef:
		if e.Func.Extern() {
			return func(args ...mir.Value) mir.Value { return f.callC(e, args) }
		}
		return func(args ...mir.Value) mir.Value { return f.Call(f.instance(e.Func, e.TypeArgs), args...) }
	case *core.Lambda:
		return func(args ...mir.Value) mir.Value {
			for i, param := range e.Params {
				f.bind(param, args[i])
			}
			return f.expr(e.Body)
		}
	}
	closure := f.expr(e)
	return func(args ...mir.Value) mir.Value { return f.apply(closure, args...) }
}

// apply calls a function value.
func (f *function) apply(closure mir.Value, args ...mir.Value) mir.Value {
	if closure.Data != nil {
		return f.Call(f.Load(closure, 0).Func, append([]mir.Value{closure}, args...)...)
	}
	return f.CallClosure(arity(len(args)), closure, args...)
}
