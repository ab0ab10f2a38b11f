package types

import (
	"cmp"
	"slices"
	"strconv"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
)

// activation evaluates the body of one call.
type activation struct {
	*flow
	outcome *outcome
	env     map[*core.Var]value
}

func (a *activation) restOn(dependents *[]*outcome) {
	if n := len(*dependents); n == 0 || (*dependents)[n-1] != a.outcome {
		*dependents = append(*dependents, a.outcome)
	}
}

func (a *activation) take(p place) value {
	c := a.contentsOf(p)
	a.restOn(&c.readers)
	return c.held
}

func (a *activation) read(v *core.Var) value {
	if v.Global || v.Mutable {
		return a.take(place{variable: v})
	}
	if held, ok := a.env[v]; ok {
		return held
	}
	return a.outcome.callee.env[v]
}

func (a *activation) write(v *core.Var, held value) {
	switch {
	case v == nil || len(held) == 0:
	case v.Global || v.Mutable:
		a.put(place{variable: v}, held)
	default:
		a.env[v] = held
	}
}

func (a *activation) call(pos diag.Pos, fn value, args []value, out requests) value {
	var result value
	for _, target := range fn {
		if target.field != "" {
			continue
		}
		o := a.outcomeOf(target.fn, args)
		a.restOn(&o.callers)
		for r, s := range o.requests {
			out.add(r, site{pos, s.origin, s.args})
		}
		result = union(result, o.result)
	}
	return result
}

// eval adds e's requests to out, and returns the functions that its value may hold.
func (a *activation) eval(e core.Expr, out requests) value {
	a.fuel--
	v := a.evalAny(e, out)
	a.forgot = a.forgot || len(v) >= maxValueSize
	if len(v) > 0 && e.Head().Type.Kind < core.KindList {
		return nil
	}
	return v
}

func (a *activation) evalAll(exprs []core.Expr, out requests) []value {
	return mapped(exprs, func(e core.Expr) value { return a.eval(e, out) })
}

func (a *activation) evalAny(e core.Expr, out requests) value {
	pos := e.Head().Pos
	var result value
	switch e := e.(type) {
	case *core.VarRef:
		return a.read(e.Var)
	case *core.FuncRef:
		return value{{fn: a.instance(pos, e.Func, e.TypeArgs)}}
	case *core.Lambda:
		return value{{fn: a.close(e)}}
	case *core.Call:
		return a.call(pos, a.eval(e.Fn, out), a.evalAll(e.Args, out), out)
	case *core.Builtin:
		return a.builtin(e, out)
	case *core.Block:
		for _, s := range e.Stmts {
			a.write(s.Var, a.eval(s.Value, out))
		}
		return a.eval(e.Result, out)
	case *core.Match:
		subject := a.eval(e.Value, out)
		for _, k := range e.Cases {
			a.destructure(k.Pattern, subject)
			result = union(result, a.eval(k.Body, out))
		}
		return result
	case *core.Construct:
		for i, v := range a.evalAll(e.Args, out) {
			if !e.Type.IsResult() {
				v = store(v, e.Variant.Fields[i].Name)
			}
			result = union(result, v)
		}
		return result
	case *core.Project:
		return load(a.eval(e.Record, out), e.Field.Name, e.Type)
	case *core.Handle:
		if e.Mask {
			return a.mask(e, out)
		}
		return a.handle(e, out)
	case *core.Perform:
		for i, v := range a.evalAll(e.Args, out) {
			result = union(result, store(v, strconv.Itoa(i)))
		}
		r := request{op: e.Op, args: core.Key(e.TypeArgs...)}
		a.typeArgs[r.args] = e.TypeArgs
		out.add(r, site{pos, pos, result})
		return a.take(place{answers: r})
	case *core.Resume:
		a.put(place{answers: a.resumed[e.Continuation]}, a.eval(e.Value, out))
		return nil
	case *core.Assign:
		a.write(e.Var, a.eval(e.Value, out))
		return nil
	case *core.Arith:
		for _, op := range a.arithRequests(e) {
			out.add(request{op: op}, site{here: pos, origin: pos})
		}
	}
	core.Children(e, func(child core.Expr) { result = union(result, a.eval(child, out)) })
	return result
}

func (a *activation) close(e *core.Lambda) *closure {
	free, ok := a.captures[e]
	if !ok {
		free = slices.DeleteFunc(core.FreeVars(e), func(v *core.Var) bool { return v.Mutable })
		a.captures[e] = free
	}
	held, depth := mapped(free, a.read), 0
	for i, v := range held {
		held[i] = slices.DeleteFunc(slices.Clone(v), func(x atom) bool { return x.fn.depth >= maxClosureDepth || a.fuel < 0 })
		a.forgot = a.forgot || len(held[i]) < len(v)
		for _, x := range held[i] {
			depth = max(depth, x.fn.depth+1)
		}
	}
	key := closureKey{e, valuesKey(held)}
	if a.closures[key] == nil {
		fn := &closure{id: len(a.funcs) + len(a.closures), depth: depth, params: e.Params, body: e.Body, env: map[*core.Var]value{}}
		for i, v := range free {
			if len(held[i]) > 0 {
				fn.env[v] = held[i]
			}
		}
		a.closures[key] = fn
	}
	return a.closures[key]
}

// stage is the field in which an Iterator holds the functions that run when it is consumed.
const stage = "|>"

// builtin calls each callback with the other arguments' functions, any of which the result may hold.
func (a *activation) builtin(e *core.Builtin, out requests) value {
	args := a.evalAll(e.Args, out)
	switch e.Fn.Name {
	case dependenciesBuiltin:
		a.query(e, args[0])
		return nil
	case "send", "sendNow":
		a.put(place{channel: core.Key(typeOf(e.Args[0]))}, args[1])
	case "recv", "recvNow":
		return a.take(place{channel: core.Key(typeOf(e.Args[0]))})
	}
	params := a.signatureOf(e.Fn).typ.Params()
	lazy := e.Fn.Name == "map" || e.Fn.Name == "filter"
	var data, results value
	for i, v := range args {
		if params[i].Kind == core.KindFunc {
			continue
		}
		if consumes := params[i].Kind == core.KindIterator || e.Fn.Name == "toGpu"; consumes && !lazy {
			v = a.drain(e.Pos, v, out)
		}
		data = union(data, v)
	}
	for i, v := range args {
		if params[i].Kind != core.KindFunc {
			continue
		}
		performed := requests{}
		results = a.call(e.Pos, v, slices.Repeat([]value{data}, len(params[i].Params())), performed)
		if lazy {
			return union(union(data, results), store(v, stage))
		}
		if takesKernel(e.Fn) {
			a.checkKernel(e.Pos, performed)
		}
		for r, s := range performed {
			out.add(r, s)
		}
	}
	return union(data, results)
}

// drain runs an iterator's stages, and returns the functions that its items may hold.
func (a *activation) drain(pos diag.Pos, iterator value, out requests) value {
	items := slices.DeleteFunc(slices.Clone(iterator), func(x atom) bool { return x.field == stage })
	for _, x := range iterator {
		if x.field == stage {
			a.call(pos, value{{fn: x.fn}}, []value{items}, out)
		}
	}
	return items
}

// store notes that v's own functions are now in a field.
func store(v value, field string) value {
	return normal(mapped(v, func(x atom) atom { return atom{x.fn, cmp.Or(x.field, field)} }))
}

// load returns what a field of type t may hold of v.
func load(v value, field string, t *core.Type) value {
	if len(v) == 0 {
		return nil
	}
	for t = t.Resolved(); t.Kind != core.KindFunc && t.Kind != core.KindIterator && len(t.Args) > 0 && (t.Kind != core.KindData || t.IsResult()); {
		t = t.Elem().Resolved()
	}
	if t.Kind == core.KindData || t.Kind == core.KindIterator {
		return v
	}
	var out value
	for _, x := range v {
		if x.field == field && t.Kind == core.KindFunc && len(x.fn.params) == len(t.Params()) {
			out = append(out, atom{fn: x.fn})
		}
	}
	return out
}

func (a *activation) destructure(p core.Pattern, v value) {
	if len(v) == 0 {
		return
	}
	switch p := p.(type) {
	case *core.BindPattern:
		a.write(p.Var, v)
	case *core.VariantPattern:
		for i, f := range p.Variant.Fields {
			if p.Type.IsResult() {
				a.destructure(p.Fields[i], v)
			} else {
				a.destructure(p.Fields[i], load(v, f.Name, p.Type.FieldType(f)))
			}
		}
	case *core.ListPattern:
		for _, elem := range p.Elems {
			a.destructure(elem, v)
		}
		if p.Rest != nil {
			a.write(p.Rest.Var, v)
		}
	}
}
