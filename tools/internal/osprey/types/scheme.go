package types

import (
	"slices"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
)

// A generic function that piles up more constraints than this has its arithmetic
// fixed at the default types, so that chains of such functions check in linear time.
const (
	manyConstraints = 64
	maxConstraints  = 2000
)

// scheme is the generic part of a binding's type.
type scheme struct {
	params      []*core.Type
	constraints []*constraint
}

// generalise makes generic the variables of types that are deeper than level,
// with the constraints from mark on that they decide. The others stay pending.
func (c *checker) generalise(level, mark int, types ...*core.Type) scheme {
	c.settle(mark, eager)
	c.mergeDuplicates(mark)
	if len(c.pending)-mark > manyConstraints {
		c.force(mark, func(k *constraint) bool { return k.kind == arithmetic || k.kind == negation })
	}
	var generic map[*core.Type]bool
	var s scheme
	for ambiguous := true; ambiguous; {
		c.keepOuter(level, mark)
		generic, s.params = c.reachable(level, mark, types)
		ambiguous = c.force(mark, func(k *constraint) bool {
			return k.kind != effectUse && !c.mentions(k.in, func(v *core.Type) bool { return generic[v] || v.Level <= level }) &&
				!c.ground(k.in...)
		})
	}
	outer := c.pending[:mark]
	for _, k := range c.pending[mark:] {
		if c.mentions(k.in, func(v *core.Type) bool { return generic[v] }) {
			kept := *k
			s.constraints = append(s.constraints, &kept)
			k.done = true
			continue
		}
		outer = append(outer, k)
	}
	c.pending = outer
	for _, v := range s.params {
		v.Level = genericLevel
	}
	c.fix(level, mark)
	if len(s.constraints) > maxConstraints {
		c.fatalf(c.at, "this generic code has more than %d open demands on its types: annotate its parameters", maxConstraints)
	}
	return s
}

// fix stops the variables of the constraints from mark on from being generalised above level.
func (c *checker) fix(level, mark int) {
	for _, k := range c.pending[mark:] {
		for _, t := range k.types() {
			c.demote(t, level)
		}
	}
}

// force applies defaults to the chosen constraints, and reports whether there were any.
func (c *checker) force(mark int, choose func(*constraint) bool) bool {
	forced := false
	for _, classes := range []bool{false, true} {
		for i := mark; i < len(c.pending); i++ {
			if k := c.pending[i]; !k.done && (k.kind == inClass) == classes && choose(k) {
				forced = true
				c.attempt(k, final)
				c.solve()
			}
		}
	}
	c.settle(mark, eager)
	return forced
}

func (c *checker) mentions(types []*core.Type, test func(*core.Type) bool) bool {
	found := false
	for _, t := range types {
		c.eachVar(t, func(v *core.Type) { found = found || test(v) })
	}
	return found
}

// keepOuter fixes the result of each constraint that only outer types decide.
func (c *checker) keepOuter(level, mark int) {
	inner := func(v *core.Type) bool { return v.Level > level && v.Level != genericLevel }
	for changed := true; changed; {
		changed = false
		for _, k := range c.pending[mark:] {
			if k.out != nil && !c.mentions(k.in, inner) && c.mentions(k.types(), inner) {
				c.demote(k.out, level)
				changed = true
			}
		}
	}
}

// reachable returns the inner variables of types, and of the constraints that those take part in.
func (c *checker) reachable(level, mark int, types []*core.Type) (map[*core.Type]bool, []*core.Type) {
	set := map[*core.Type]bool{}
	var list []*core.Type
	add := func(types []*core.Type) {
		for _, t := range types {
			c.eachVar(t, func(v *core.Type) {
				if v.Level > level && v.Level != genericLevel && !set[v] {
					set[v] = true
					list = append(list, v)
				}
			})
		}
	}
	add(types)
	for size := 0; size != len(list); {
		size = len(list)
		for _, k := range c.pending[mark:] {
			if c.mentions(k.in, func(v *core.Type) bool { return set[v] }) {
				add(k.types())
			}
		}
	}
	return set, list
}

// mergeDuplicates keeps one of the constraints that ask the same of the same types.
func (c *checker) mergeDuplicates(mark int) {
	type key struct {
		kind   constraintKind
		name   string
		update bool
		effect *core.Effect
		in     [2]*core.Type
	}
	first := map[key]*constraint{}
	for _, k := range c.pending[mark:] {
		id := key{kind: k.kind, name: k.name, update: k.user == fieldUpdate, effect: k.effect}
		if len(k.in) > len(id.in) {
			continue
		}
		for i, t := range k.in {
			id.in[i] = t.Resolved()
		}
		if earlier, ok := first[id]; !ok {
			first[id] = k
		} else if k.out == nil || c.unify(earlier.out, k.out) {
			k.done = true
		}
	}
	c.settle(mark, eager)
}

// instantiate returns fresh type arguments for s, and a function that applies
// them to a type. The scheme's constraints become pending, to be reported at pos.
func (c *checker) instantiate(pos diag.Pos, s scheme) ([]*core.Type, func(*core.Type) *core.Type) {
	if len(s.params) == 0 {
		return nil, (*core.Type).Resolved
	}
	args := c.freshList(len(s.params))
	fresh := make(map[*core.Type]*core.Type, len(args))
	for i, param := range s.params {
		fresh[param] = args[i]
	}
	var count int
	var replace func(*core.Type) *core.Type
	replace = func(t *core.Type) *core.Type {
		c.step(&count)
		t = t.Resolved()
		if arg, ok := fresh[t]; ok {
			return arg
		}
		if len(t.Args) == 0 {
			return t
		}
		return &core.Type{Kind: t.Kind, Data: t.Data, Name: t.Name, Args: mapped(t.Args, replace)}
	}
	apply := func(t *core.Type) *core.Type {
		count = 0
		return replace(t)
	}
	for _, generic := range s.constraints {
		k := *generic
		k.in, k.queued, k.pos = mapped(k.in, apply), false, pos
		if k.out != nil {
			k.out = apply(k.out)
		}
		if !k.origin.IsValid() {
			k.origin = generic.pos
		}
		c.postpone(&k)
	}
	return args, apply
}

// defaultArgs finds the instance of a generic function that --fn hunts.
func (c *checker) defaultArgs(pos diag.Pos, s scheme) []*core.Type {
	errs := c.errs
	defer func() { c.errs = errs }()
	c.errs = nil
	args, _ := c.instantiate(pos, s)
	c.settleAll(0)
	if len(c.errs) > 0 {
		return nil
	}
	for _, arg := range args {
		c.eachVar(arg, func(v *core.Type) { v.Bound = core.Int })
	}
	return mapped(args, flatten)
}

// flatten returns t without its bound variables.
func flatten(t *core.Type) *core.Type {
	if t = t.Resolved(); len(t.Args) == 0 {
		return t
	}
	return &core.Type{Kind: t.Kind, Data: t.Data, Name: t.Name, Args: mapped(t.Args, flatten)}
}

func mapped[T, U any](in []T, f func(T) U) []U {
	out := make([]U, len(in))
	for i, item := range in {
		out[i] = f(item)
	}
	return slices.Clip(out)
}
