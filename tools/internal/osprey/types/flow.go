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

// The analysis forgets function values beyond these bounds. What such a function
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
	places   map[place]*contents
	resumed  map[*core.Var]request      // what each continuation answers
	reads    map[string]map[string]bool // what each signalDependencies has found
	typeArgs map[string][]*core.Type    // by the key that a request holds
	forgot   bool                       // some value has met a bound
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
		captures: map[*core.Lambda][]*core.Var{}, outcomes: map[callKey]*outcome{}, places: map[place]*contents{},
		resumed: map[*core.Var]request{}, reads: map[string]map[string]bool{},
		typeArgs: map[string][]*core.Type{}, room: MaxCodeSize, fuel: maxFlowSteps}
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
	known, result := o.requests.size(), o.result
	if o.callee.body != nil {
		o.result = union(result, a.eval(o.callee.body, o.requests))
	} else {
		for _, callback := range o.args {
			a.call(diag.Pos{}, callback, nil, o.requests)
		}
	}
	if known != o.requests.size() || !slices.Equal(result, o.result) {
		f.invalidate(&o.callers)
	}
}

// invalidate queues the outcomes that rest on something that has changed.
func (f *flow) invalidate(dependents *[]*outcome) {
	for _, o := range *dependents {
		if !o.queued {
			o.queued = true
			f.stale = append(f.stale, o)
		}
	}
	*dependents = nil
}

// place is where functions pass between calls by other ways than arguments and
// results. Whatever is put in a place at any time may be taken from it at any other.
type place struct {
	variable *core.Var // a cell or a file-scope binding
	channel  string    // all the channels of this type
	answers  request   // all the answers to this request
}

type contents struct {
	held    value
	readers []*outcome
}

func (f *flow) contentsOf(p place) *contents {
	if f.places[p] == nil {
		f.places[p] = &contents{}
	}
	return f.places[p]
}

func (f *flow) put(p place, v value) {
	if len(v) == 0 {
		return
	}
	c := f.contentsOf(p)
	if all := union(c.held, v); !slices.Equal(all, c.held) {
		c.held = all
		f.invalidate(&c.readers)
	}
}
