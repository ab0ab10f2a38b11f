package types

import (
	"math"
	"slices"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
)

// Levels of type variables. Each enclosing `let` adds one to bodyLevel.
const (
	fileLevel    = 0
	bodyLevel    = 1
	genericLevel = math.MaxInt
)

// unifier is the state of unification and of the constraints that wait on it.
type unifier struct {
	trail    []*core.Type // the variables that the running unification has bound
	assumed  [][2]*core.Type
	steps    int
	cyclic   bool // the latest failure was an infinite type
	watchers map[*core.Type][]*constraint
	producer map[*core.Type]*constraint // the constraint that will decide a variable
	woken    []*constraint
	solving  bool
	// instances holds the type arguments that each generic effect is used at.
	instances map[*core.Effect][][]*core.Type
}

func newUnifier() unifier {
	return unifier{
		watchers:  map[*core.Type][]*constraint{},
		producer:  map[*core.Type]*constraint{},
		instances: map[*core.Effect][][]*core.Type{},
	}
}

func typeParam(name string) *core.Type { return &core.Type{Name: name, Level: genericLevel} }

func (c *checker) fresh() *core.Type { return &core.Type{Level: c.level} }

func (c *checker) freshList(n int) []*core.Type {
	types := make([]*core.Type, n)
	for i := range types {
		types[i] = c.fresh()
	}
	return types
}

func isVar(t *core.Type) bool { return t.Resolved().Kind == core.KindVar }

func typeOf(e core.Expr) *core.Type { return e.Head().Type.Resolved() }

// step counts the work on one type, and ends the check if it is too large.
func (c *checker) step(count *int) {
	if *count++; *count > MaxTypeSize {
		c.fatalf(c.at, "this type is too large: it has more than %d parts", MaxTypeSize)
	}
}

// eachVar visits every occurrence of an unbound variable in t.
func (c *checker) eachVar(t *core.Type, visit func(*core.Type)) {
	count := 0
	var walk func(*core.Type)
	walk = func(t *core.Type) {
		c.step(&count)
		if t = t.Resolved(); t.Kind == core.KindVar {
			visit(t)
		}
		for _, arg := range t.Args {
			walk(arg)
		}
	}
	walk(t)
}

func (c *checker) ground(types ...*core.Type) bool {
	ground := true
	for _, t := range types {
		c.eachVar(t, func(*core.Type) { ground = false })
	}
	return ground
}

// demote stops t's variables from being generalised above level.
func (c *checker) demote(t *core.Type, level int) {
	c.eachVar(t, func(v *core.Type) {
		if v.Level != genericLevel {
			v.Level = min(v.Level, level)
		}
	})
}

// unify makes a and b one type. If it cannot, it changes neither.
func (c *checker) unify(a, b *core.Type) bool {
	c.trail, c.assumed, c.steps, c.cyclic = c.trail[:0], c.assumed[:0], 0, false
	if !c.merge(a, b) {
		for _, v := range c.trail {
			v.Bound = nil
		}
		return false
	}
	for _, v := range c.trail {
		c.wake(v)
	}
	return true
}

// expect unifies two types, and reports a mismatch.
func (c *checker) expect(pos diag.Pos, want, found *core.Type) bool {
	if c.unify(want, found) {
		return true
	}
	c.mismatch(pos, want, found)
	return false
}

func (c *checker) mismatch(pos diag.Pos, want, found *core.Type) {
	want, found = want.Resolved(), found.Resolved()
	switch {
	case c.cyclic:
		c.errorf(pos, "this would need a type that contains itself: expected %s, found %s", want, found)
	case found.Kind == core.KindAny:
		c.errorf(pos, "expected %s, found any: an erased value is read only by matching its structure", want)
	default:
		c.errorf(pos, "type mismatch: expected %s, found %s", want, found)
		if found.IsResult() && !want.IsResult() {
			c.errs.Notef("take the value out of a Result with `match` or `?:`")
		}
	}
}

func (c *checker) merge(a, b *core.Type) bool {
	c.step(&c.steps)
	a, b = a.Resolved(), b.Resolved()
	switch {
	case a == b:
		return true
	case a.Kind == core.KindVar && b.Kind == core.KindVar:
		// Keep the variable that more hangs on, so that chains stay short.
		if b.Name == "" && (a.Name != "" || len(c.watchers[a]) >= len(c.watchers[b])) {
			a, b = b, a
		}
		return c.bindVar(a, b)
	case a.Kind == core.KindVar:
		return c.bindVar(a, b)
	case b.Kind == core.KindVar:
		return c.bindVar(b, a)
	case a.IsRecord() && b.IsRecord() && a.Data != b.Data:
		return c.mergeRows(a, b)
	}
	return a.Kind == b.Kind && a.Data == b.Data && a.Name == b.Name && slices.EqualFunc(a.Args, b.Args, c.merge)
}

func (c *checker) bindVar(v, t *core.Type) bool {
	c.eachVar(t, func(inner *core.Type) {
		c.cyclic = c.cyclic || inner == v
		if inner.Level != genericLevel {
			inner.Level = min(inner.Level, v.Level)
		}
	})
	if c.cyclic {
		return false
	}
	v.Bound = t
	c.trail = append(c.trail, v)
	return true
}

// mergeRows unifies two different records, which agree if their fields do.
func (c *checker) mergeRows(a, b *core.Type) bool {
	if slices.ContainsFunc(c.assumed, func(p [2]*core.Type) bool { return core.Equal(p[0], a) && core.Equal(p[1], b) }) {
		return true
	}
	c.assumed = append(c.assumed, [2]*core.Type{a, b})
	left, right := a.Data.Variants[0], b.Data.Variants[0]
	if len(left.Fields) != len(right.Fields) {
		return false
	}
	for _, f := range left.Fields {
		g := right.Field(f.Name)
		if g == nil || !c.merge(a.FieldType(f), b.FieldType(g)) {
			return false
		}
	}
	return true
}
