package types

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
)

// The analysis forgets function values beyond these bounds, and those that pass
// through a channel, an effect operation or an assignment. What such a function
// performs is then checked only when it runs.
const (
	maxClosureDepth = 5
	maxValueSize    = 64
	maxFlowSteps    = 4 * MaxCodeSize
)

// flow runs the instantiated program on abstract values, which tell only which
// functions a value may hold, to find the requests that each call may make.
type flow struct {
	*checker
	funcs    map[funcKey]*closure
	unopened []*closure // instances that are named, and perhaps never called
	closures map[closureKey]*closure
	captures map[*core.Lambda][]*core.Var
	outcomes map[callKey]*outcome
	stale    []*outcome
	statics  map[*core.Var]value // the file-scope bindings
	faults   diag.List
	room     int // expressions that may still be instantiated
	fuel     int
}

type (
	funcKey struct {
		fn   *core.Func
		args string
	}
	closureKey struct {
		code *core.Lambda
		env  string
	}
	callKey struct {
		callee *closure
		args   string
	}
)

// closure is an instance of a function, or a lambda with what it captured.
type closure struct {
	id, depth int
	params    []*core.Var
	body      core.Expr // nil for an extern
	env       map[*core.Var]value
}

// atom is a function that a value may be or, if field is set, may hold in such a field.
type atom struct {
	fn    *closure
	field string
}

// value is a sorted set of atoms. Lists, maps, fibers and Results stand for their contents.
type value []atom

func union(a, b value) value {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	return normal(slices.Concat(a, b))
}

func normal(v value) value {
	slices.SortFunc(v, func(a, b atom) int { return cmp.Or(a.fn.id-b.fn.id, cmp.Compare(a.field, b.field)) })
	v = slices.Compact(v)
	return v[:min(len(v), maxValueSize)]
}

func valuesKey(values []value) string {
	var key strings.Builder
	for i, v := range values {
		for _, a := range v {
			key.WriteString(strconv.Itoa(i) + ":" + strconv.Itoa(a.fn.id) + "." + a.field + " ")
		}
	}
	return key.String()
}

// outcome is what is known so far of calling a closure with some arguments.
type outcome struct {
	callee   *closure
	args     []value
	requests requests
	result   value
	callers  []*outcome
	queued   bool
}

func newFlow(c *checker) *flow {
	return &flow{checker: c, funcs: map[funcKey]*closure{}, closures: map[closureKey]*closure{},
		captures: map[*core.Lambda][]*core.Var{}, outcomes: map[callKey]*outcome{}, statics: map[*core.Var]value{},
		room: MaxCodeSize, fuel: maxFlowSteps}
}

func (f *flow) instance(pos diag.Pos, fn *core.Func, args []*core.Type) *closure {
	f.at = pos
	f.ground(args...) // refuses a type that is too large to spell
	key := funcKey{fn, core.Key(args...)}
	if f.funcs[key] == nil {
		ground := core.InstantiateWithin(fn, args, &f.room, MaxTypeSize)
		if ground == nil {
			f.fatalf(pos, "the program is too large: its generic code expands to more than %d expressions, or to a type of more than %d parts",
				MaxCodeSize, MaxTypeSize)
		}
		f.funcs[key] = &closure{id: len(f.funcs) + len(f.closures), params: ground.Params, body: ground.Body}
		f.unopened = append(f.unopened, f.funcs[key])
	}
	return f.funcs[key]
}

// instantiateRest makes every instance that any code names, so that the limits hold for all.
func (f *flow) instantiateRest() {
	for i := 0; i < len(f.unopened); i++ {
		if body := f.unopened[i].body; body != nil {
			core.Walk(body, func(e core.Expr) {
				if ref, ok := e.(*core.FuncRef); ok {
					f.instance(ref.Pos, ref.Func, ref.TypeArgs)
				}
			})
		}
	}
}

// root analyses a call of fn from outside the program.
func (f *flow) root(fn *core.Func, args []*core.Type) *outcome {
	return f.converge(f.instance(fn.Pos, fn, args))
}

func (f *flow) converge(callee *closure) *outcome {
	o := f.outcomeOf(callee, nil)
	for len(f.stale) > 0 {
		next := f.stale[0]
		f.stale, next.queued = f.stale[1:], false
		f.update(next)
	}
	return o
}

// fullApplication returns the requests of a call of fn and, if fn is curried, of the calls that complete it.
func (f *flow) fullApplication(fn *core.Func, o *outcome) requests {
	all := maps.Clone(o.requests)
	for body := fn.Body; len(o.result) == 1; {
		lambda, ok := body.(*core.Lambda)
		if !ok {
			break
		}
		body, o = lambda.Body, f.converge(o.result[0].fn)
		maps.Copy(all, o.requests)
	}
	return all
}

func (f *flow) outcomeOf(callee *closure, args []value) *outcome {
	if f.fuel < 0 {
		args = nil
	}
	key := callKey{callee, valuesKey(args)}
	o := f.outcomes[key]
	if o == nil {
		o = &outcome{callee: callee, args: args, requests: requests{}}
		f.outcomes[key] = o
		f.update(o)
	}
	return o
}

// update evaluates a call again, and marks its callers stale if more is now known.
func (f *flow) update(o *outcome) {
	a := &activation{flow: f, outcome: o, env: map[*core.Var]value{}}
	for i, param := range o.callee.params[:min(len(o.args), len(o.callee.params))] {
		a.env[param] = o.args[i]
	}
	known, result := len(o.requests), o.result
	if o.callee.body != nil {
		o.result = union(result, a.eval(o.callee.body, o.requests))
	} else {
		for _, callback := range o.args {
			a.call(diag.Pos{}, callback, nil, o.requests)
		}
	}
	if known == len(o.requests) && slices.Equal(result, o.result) {
		return
	}
	for _, caller := range o.callers {
		if !caller.queued {
			caller.queued = true
			f.stale = append(f.stale, caller)
		}
	}
	o.callers = nil
}

// activation evaluates the body of one call.
type activation struct {
	*flow
	outcome *outcome
	env     map[*core.Var]value
}

func (a *activation) read(v *core.Var) value {
	if v.Global {
		return a.statics[v]
	}
	if held, ok := a.env[v]; ok {
		return held
	}
	return a.outcome.callee.env[v]
}

func (a *activation) write(v *core.Var, held value) {
	switch {
	case v == nil || len(held) == 0:
	case v.Global:
		a.statics[v] = held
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
		if n := len(o.callers); n == 0 || o.callers[n-1] != a.outcome {
			o.callers = append(o.callers, a.outcome)
		}
		for r, s := range o.requests {
			out.add(r, site{pos, s.origin})
		}
		result = union(result, o.result)
	}
	return result
}

// eval adds e's requests to out, and returns the functions that its value may hold.
func (a *activation) eval(e core.Expr, out requests) value {
	a.fuel--
	v := a.evalAny(e, out)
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
			result = union(result, store(v, e.Variant, e.Variant.Fields[i]))
		}
		return result
	case *core.Project:
		return load(a.eval(e.Record, out), e.Field, e.Type)
	case *core.Handle:
		return a.handle(e, out)
	case *core.Perform:
		a.evalAll(e.Args, out)
		out.add(request{e.Op, core.Key(e.TypeArgs...)}, site{pos, pos})
		return nil
	case *core.Arith:
		for _, op := range a.arithRequests(e) {
			out.add(request{op: op}, site{pos, pos})
		}
	}
	core.Children(e, func(child core.Expr) { result = union(result, a.eval(child, out)) })
	return result
}

func (a *activation) close(e *core.Lambda) *closure {
	free, ok := a.captures[e]
	if !ok {
		free = core.FreeVars(e)
		a.captures[e] = free
	}
	held, depth := mapped(free, a.read), 0
	for i, v := range held {
		held[i] = slices.DeleteFunc(slices.Clone(v), func(x atom) bool { return x.fn.depth >= maxClosureDepth || a.fuel < 0 })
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

// builtin calls each callback with the other arguments' functions, any of which the result may hold.
func (a *activation) builtin(e *core.Builtin, out requests) value {
	args := a.evalAll(e.Args, out)
	params := a.signatureOf(e.Fn).typ.Params()
	var data, results value
	for i, v := range args {
		if params[i].Kind != core.KindFunc {
			data = union(data, v)
		}
	}
	for i, v := range args {
		if params[i].Kind == core.KindFunc {
			performed := requests{}
			results = a.call(e.Pos, v, slices.Repeat([]value{data}, len(params[i].Params())), performed)
			if takesKernel(e.Fn) {
				a.checkKernel(e.Pos, performed)
			}
			for r, s := range performed {
				out.add(r, s)
			}
		}
	}
	return union(data, results)
}

// store notes that v's own functions are now in a field.
func store(v value, variant *core.Variant, field *core.Field) value {
	if variant.Data.Form == core.FormResult || len(v) == 0 {
		return v
	}
	return normal(mapped(v, func(x atom) atom { return atom{x.fn, cmp.Or(x.field, field.Name)} }))
}

// load returns what a field of type t may hold of v.
func load(v value, field *core.Field, t *core.Type) value {
	if len(v) == 0 {
		return nil
	}
	for t = t.Resolved(); t.Kind != core.KindFunc && len(t.Args) > 0 && (t.Kind != core.KindData || t.IsResult()); {
		t = t.Elem().Resolved()
	}
	if t.Kind == core.KindData {
		return v
	}
	var out value
	for _, x := range v {
		if x.field == field.Name && t.Kind == core.KindFunc && len(x.fn.params) == len(t.Params()) {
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
				a.destructure(p.Fields[i], load(v, f, p.Type.FieldType(f)))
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
