package types

import (
	"maps"
	"slices"
	"strconv"

	"rules_hunt/tools/internal/osprey/core"
)

// signalDependencies(work) is a constant: the static operations that the effect
// analysis finds work may perform. A function that hands on a callback must give
// each of its callers their own answer, so it gets one more type parameter, whose
// argument names the chain of calls that led to it. The builtin gets such a name
// too, as the type of a second argument, and Program.Dependencies is keyed by it.

const dependenciesBuiltin = "signalDependencies"

// querySite is a function's part in naming the queries.
type querySite struct {
	rank    int        // callees rank lower, except around a recursion
	chain   *core.Type // its added type parameter; nil if it has none
	refs    []*core.FuncRef
	queries []*core.Builtin
}

// nameQueries adds the type parameters and arguments that tell the queries apart.
func (c *checker) nameQueries() {
	sites, order := map[*core.Func]*querySite{}, []*querySite(nil)
	var visit func(fn *core.Func) *querySite
	visit = func(fn *core.Func) *querySite {
		if sites[fn] != nil {
			return sites[fn]
		}
		s := newQuerySite(fn)
		sites[fn] = s
		asks := len(s.queries) > 0
		for _, ref := range s.refs {
			asks = visit(ref.Func).chain != nil || asks
		}
		if asks && mayTakeFunctions(fn) {
			s.chain = typeParam("")
			if len(fn.DefaultArgs) == len(fn.TypeParams) {
				fn.DefaultArgs = append(slices.Clip(fn.DefaultArgs), core.Unit)
			}
			fn.TypeParams = append(slices.Clip(fn.TypeParams), s.chain)
		}
		s.rank, order = len(order), append(order, s)
		return s
	}
	for _, fn := range append(slices.Clip(c.prog.Funcs), c.prog.Init) {
		visit(fn)
	}
	count := 0
	name := func(from *core.Type) *core.Type {
		count++
		t := &core.Type{Kind: core.KindOpaque, Name: "call" + strconv.Itoa(count)}
		if from != nil {
			t.Args = []*core.Type{from}
		}
		return t
	}
	for _, s := range order {
		for _, query := range s.queries {
			query.Args = append(slices.Clip(query.Args), &core.Lit{Node: core.Node{Pos: query.Pos, Type: name(s.chain)}})
		}
		for _, ref := range s.refs {
			switch callee := sites[ref.Func]; {
			case callee.chain == nil:
			case callee.rank < s.rank:
				ref.TypeArgs = append(slices.Clip(ref.TypeArgs), name(s.chain))
			default: // a recursion starts the chain again, or it would have no end
				ref.TypeArgs = append(slices.Clip(ref.TypeArgs), name(nil))
			}
		}
	}
}

func newQuerySite(fn *core.Func) *querySite {
	s, seen := &querySite{}, map[core.Expr]bool{}
	if fn.Extern() {
		return s
	}
	core.Walk(fn.Body, func(e core.Expr) {
		if seen[e] {
			return // the alternatives of one pattern share a body
		}
		seen[e] = true
		if ref, ok := e.(*core.FuncRef); ok {
			s.refs = append(s.refs, ref)
		} else if call, ok := e.(*core.Builtin); ok && call.Fn.Name == dependenciesBuiltin {
			s.queries = append(s.queries, call)
		}
	})
	return s
}

func mayTakeFunctions(fn *core.Func) bool {
	return len(fn.TypeParams) > 0 || slices.ContainsFunc(fn.Params, func(v *core.Var) bool { return v.Type.Resolved().Kind >= core.KindList })
}

// query notes what the callback of a signalDependencies may read. It is not called, so it requests nothing.
func (a *activation) query(e *core.Builtin, work value) {
	if len(work) == 0 {
		return
	}
	key, performed := core.Key(typeOf(e.Args[1])), requests{}
	a.call(e.Pos, work, nil, performed)
	if a.reads[key] == nil {
		a.reads[key] = map[string]bool{}
	}
	for r := range performed {
		if r.op.Effect.Static {
			a.reads[key][r.String()] = true
		}
	}
}

// dependencies returns the answer to each query whose callback is known.
func (f *flow) dependencies() core.Dependencies {
	answers := core.Dependencies{}
	for key, reads := range f.reads {
		if f.forgot || f.fuel < 0 {
			reads[core.UnknownDependency] = true
		}
		answers[key] = slices.Sorted(maps.Keys(reads))
	}
	return answers
}
