package types

import (
	"slices"

	"rules_hunt/tools/internal/osprey/core"
)

// coerce lets e stand where a want is needed. Beside equal types, that allows
// erasure to `any`, a plain value for a Result's Success, and functions and
// containers whose parts differ in those ways.
func (c *checker) coerce(e core.Expr, want *core.Type) core.Expr {
	e = c.fitLiteral(e, want)
	found, pos := typeOf(e), e.Head().Pos
	if want = want.Resolved(); found == want {
		return e
	}
	k := &constraint{kind: assignable, in: []*core.Type{found, want}, pos: pos}
	c.require(k)
	if k.done && core.Equal(found, want) {
		return e
	}
	return c.builder(pos).overload(want, func(b builder, t *core.Type, args []core.Expr) core.Expr {
		return b.convert(args[0], t)
	}, e)
}

func (c *checker) solveAssignable(k *constraint, u urgency) bool {
	found, want := k.in[0].Resolved(), k.in[1].Resolved()
	undecided := c.awaited(found) && c.producer[found].kind != maybeResult
	if u < final && (c.awaited(want) && k.name == fieldUpdate || want.IsResult() && undecided) {
		return false
	}
	if want.Kind == core.KindAny && found.Kind == core.KindData && found.Data.Name == "" {
		c.errorf(k.pos, "an anonymous record cannot become an `any`: declare its type first")
	} else if !c.assign(k, found, want, true) {
		c.mismatch(k.pos, want, found)
	}
	return true
}

// fieldUpdate names the assignment to a field, whose type may not be known yet.
const fieldUpdate = "update"

// assign reports whether a found can be converted to a want. Only a direct
// value, not the element of a container, may be promoted to a Success.
func (c *checker) assign(k *constraint, found, want *core.Type, direct bool) bool {
	found, want = found.Resolved(), want.Resolved()
	switch {
	case want.Kind == core.KindAny && (direct || !isVar(found)):
		c.derive(k, pinned, found)
		return true
	case c.unify(want, found):
		return true
	case c.cyclic:
		return false
	case want.IsResult() && !found.IsResult():
		return direct && found.Kind != core.KindAny && c.assign(k, found, want.Elem(), false)
	case want.Kind != found.Kind || len(want.Args) != len(found.Args):
		return false
	case want.Kind == core.KindFunc:
		return slices.EqualFunc(want.Params(), found.Params(), func(given, taken *core.Type) bool {
			return c.assign(k, given, taken, direct)
		}) && c.assign(k, found.Result(), want.Result(), direct)
	case want.Kind == core.KindList:
		return c.assign(k, found.Elem(), want.Elem(), false)
	case want.IsResult():
		return c.unify(want.Args[1], found.Args[1]) && c.assign(k, found.Elem(), want.Elem(), false)
	}
	return false
}

// convert writes the conversion that assign allowed, for ground types.
func (b builder) convert(e core.Expr, want *core.Type) core.Expr {
	found := typeOf(e)
	switch {
	case sameLayout(found, want):
		return e
	case want.Kind == core.KindAny:
		return &core.Erase{Node: b.node(want), Value: e}
	case want.IsResult():
		return b.andThen(want, e, func(value core.Expr) core.Expr {
			return b.wrap(want, core.TagSuccess, b.convert(value, want.Elem()))
		})
	case want.Kind == core.KindList:
		return b.builtin("mapList", want, e, b.lambda(found.Args, func(args []core.Expr) core.Expr {
			return b.convert(args[0], want.Elem())
		}))
	}
	return b.with(e, func(fn core.Expr) core.Expr {
		return b.lambda(want.Params(), func(args []core.Expr) core.Expr {
			for i, param := range found.Params() {
				args[i] = b.convert(args[i], param)
			}
			return b.convert(b.call(fn, args...), want.Result())
		})
	})
}

// sameLayout reports whether two types that assign accepted need no conversion.
func sameLayout(a, b *core.Type) bool {
	if a.Kind != b.Kind || a.IsResult() != b.IsResult() {
		return false
	}
	if a.Kind == core.KindData && !a.IsResult() {
		return true
	}
	return slices.EqualFunc(a.Args, b.Args, sameLayout)
}
