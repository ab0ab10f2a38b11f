package check

import "slices"

// induct proves a function once for all its nested calls, by its contract, and then takes the
// state m.s past the outermost call. The registers are the callee's.
func (m *machine) induct(f *frame) {
	parameters := slices.Collect(f.function.Params())
	for i := range parameters {
		if f.function.ByValue(i) != nil {
			m.refuse("a recursion that passes a struct by value")
		}
	}
	site := m.newSite(f.key, f, parameters)
	if scope := f.function.Subprogram(); scope != nil {
		site.At = Position{scope.File(), scope.Line(), scope.FunctionName()}
	}
	site.Recursive, f.contract = true, site
	outermost, nesting := m.s, m.nesting
	site.begin(outermost)
	site.Head = site.forget(site.Entry)
	site.assume(site.Head, nil, site.Plan.Invariants)
	m.s, m.nesting = site.Head.State.clone(), min(nesting*(min(max(site.Plan.Depth, 0), maxStack)+1), maxStack)
	if returned := m.runBody(f); returned != nil {
		site.arrive(Ensured, site.Head.State, returned, site.Plan.Ensures)
	}
	m.s, m.nesting, m.inside = outermost, nesting, site.Parent
	site.apply(site.Arrivals[0])
}

// recur takes the state m.s past a nested call.
func (site *Site) recur() {
	m := site.m
	call, deeper := site.arrive(Preserved, site.Head.State, m.s, site.Plan.Invariants), m.t.False
	if measure := site.Plan.Measure; measure != nil {
		now := site.Evaluate(measure, call)
		deeper = site.Evaluate(measure, site.Head).Lt(now).And(now.Le(site.Evaluate(measure, site.Arrivals[0]).Plus(site.Plan.Depth)))
	}
	site.demand(Bounded, m.s, deeper, "the input may drive a recursion deeper than the stack allows")
	site.apply(call)
}

// apply forgets what a call may write, and assumes what it ensures.
func (site *Site) apply(call Arrival) {
	after := site.forget(site.m.s)
	site.assume(after, append([]Value{}, call.Cells...), site.Plan.Ensures)
	site.m.s = after.State
}
