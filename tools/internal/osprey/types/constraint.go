package types

import (
	"slices"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
)

type constraintKind uint8

const (
	arithmetic  constraintKind = iota // in[0] name in[1] gives out
	negation                          // -in[0] gives out
	comparison                        // in[0] name in[1] is allowed
	hasField                          // in[0] has the field name, of type out
	indexing                          // in[0][in[1]] gives out
	assignable                        // an in[0] may stand for an in[1]
	inClass                           // in[0] belongs to the class name
	maybeResult                       // in[1], which is also out, is in[0] or a Result of it
	effectUse                         // in are the type arguments of effect
)

// constraint is a demand on types that cannot be judged until they are known.
type constraint struct {
	kind   constraintKind
	name   string
	in     []*core.Type
	out    *core.Type // may be nil
	effect *core.Effect
	user   string   // the builtin or operator that asks, for messages
	pos    diag.Pos // where to report a failure
	origin diag.Pos // the operation inside a generic function, if pos is a call of that

	done, queued bool
}

// urgency says how much a constraint may assume of a type that is not known.
type urgency uint8

const (
	patient urgency = iota // nothing
	eager                  // what the other operand suggests, unless another constraint will tell
	final                  // a default
)

func (k *constraint) types() []*core.Type {
	if k.out == nil {
		return k.in
	}
	return append(slices.Clip(k.in), k.out)
}

// require solves k now if it can, and otherwise lets it wait.
func (c *checker) require(k *constraint) {
	if !c.attempt(k, eager) {
		c.postpone(k)
	}
}

func (c *checker) postpone(k *constraint) {
	c.pending = append(c.pending, k)
	c.watch(k)
	if k.out != nil && isVar(k.out) && !c.awaited(k.out) {
		c.producer[k.out.Resolved()] = k
	}
}

func (c *checker) watch(k *constraint) {
	for _, t := range k.in {
		if t = t.Resolved(); t.IsResult() {
			t = t.Elem().Resolved()
		}
		if t.Kind == core.KindVar {
			c.watchers[t] = append(c.watchers[t], k)
		}
	}
}

// awaited reports whether t is a variable that a waiting constraint will decide.
func (c *checker) awaited(t *core.Type) bool {
	k := c.producer[t.Resolved()]
	return k != nil && !k.done
}

// wake queues the constraints that watch v, which has just been bound.
func (c *checker) wake(v *core.Type) {
	for _, k := range c.watchers[v] {
		if !k.done && !k.queued {
			k.queued = true
			c.woken = append(c.woken, k)
		}
	}
	if k := c.producer[v]; k != nil && isVar(v) && !c.awaited(v) {
		c.producer[v.Resolved()] = k
	}
	delete(c.watchers, v)
	delete(c.producer, v)
}

// solve retries the constraints whose types have changed.
func (c *checker) solve() {
	if c.solving {
		return
	}
	c.solving = true
	for i := 0; i < len(c.woken); i++ {
		k := c.woken[i]
		k.queued = false
		if !c.attempt(k, patient) {
			c.watch(k)
		}
	}
	c.woken, c.solving = c.woken[:0], false
}

// settle presses the pending constraints from mark on, and drops the solved ones.
func (c *checker) settle(mark int, u urgency) {
	c.solve()
	for progress := true; progress; {
		progress = false
		for i := mark; i < len(c.pending); i++ {
			if k := c.pending[i]; !k.done && c.attempt(k, u) {
				progress = true
				c.solve()
			}
		}
		rest := slices.DeleteFunc(c.pending[mark:], func(k *constraint) bool { return k.done })
		c.pending = c.pending[:mark+len(rest)]
	}
}

// settleAll solves every pending constraint from mark on, by defaults if need be.
func (c *checker) settleAll(mark int) {
	c.settle(mark, eager)
	// A class says little about its type, so the others choose first.
	for i := mark; i < len(c.pending); i++ {
		if k := c.pending[i]; k.kind != inClass {
			c.attempt(k, final)
			c.solve()
		}
	}
	c.settle(mark, final)
}

// attempt reports whether k is finished with, either solved or reported.
func (c *checker) attempt(k *constraint, u urgency) bool {
	if k.done {
		return true
	}
	before := len(c.errs)
	switch k.kind {
	case arithmetic:
		k.done = c.solveArithmetic(k, u)
	case negation:
		k.done = c.solveNegation(k, u)
	case comparison:
		k.done = c.solveComparison(k, u)
	case hasField:
		k.done = c.solveField(k, u)
	case indexing:
		k.done = c.solveIndex(k, u)
	case assignable:
		k.done = c.solveAssignable(k, u)
	case inClass:
		k.done = c.solveClass(k, u)
	case maybeResult:
		k.done = c.solveMaybeResult(k, u)
	case effectUse:
		k.done = c.solveEffectUse(k, u)
	}
	if len(c.errs) > before && k.origin.IsValid() && len(c.errs[len(c.errs)-1].Notes) == 0 {
		c.errs.Notef("required by the generic code at %s", k.origin)
	}
	return k.done
}

// solveEffectUse gives an effect whose type arguments nothing decides those of
// the first use that it can agree with.
func (c *checker) solveEffectUse(k *constraint, u urgency) bool {
	known := c.instances[k.effect]
	if c.ground(k.in...) {
		if !slices.ContainsFunc(known, func(args []*core.Type) bool { return slices.EqualFunc(args, k.in, core.Equal) }) {
			c.instances[k.effect] = append(known, k.in)
		}
		return true
	}
	if u < final {
		return false
	}
	for _, args := range known {
		if c.unify(core.FuncOf(args, core.Unit), core.FuncOf(k.in, core.Unit)) {
			break
		}
	}
	return true
}
