package types

import (
	"math"
	"slices"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/syntax"
)

// This file holds the rules of sized numbers. A literal is an int or a float
// unless its place is already known to need a sized number, so inference in a
// program without them is as it would be if they did not exist.

var sizedTypes = map[string]*core.Type{
	"int8": core.Int8, "int16": core.Int16, "int32": core.Int32, "uint8": core.Uint8, "uint16": core.Uint16,
	"uint32": core.Uint32, "float16": core.Float16, "float32": core.Float32,
}

var defaultWidths = map[builtin.Class]*core.Type{builtin.IntByDefault: core.Int, builtin.FloatByDefault: core.Float}

func isSizedFloat(t *core.Type) bool { return t.IsSized() && t.Kind == core.KindFloat }

// mentionsSized reports whether t is a sized number, or has one among its type arguments.
func (c *checker) mentionsSized(t *core.Type) bool {
	count := 0
	var search func(*core.Type) bool
	search = func(t *core.Type) bool {
		c.step(&count)
		t = t.Resolved()
		return t.IsSized() || slices.ContainsFunc(t.Args, search)
	}
	return t != nil && search(t)
}

// passesFloat16 reports whether t is a float16, or a function that takes or gives one.
func passesFloat16(t *core.Type) bool {
	t = t.Resolved()
	return core.Equal(t, core.Float16) || t.Kind == core.KindFunc && slices.ContainsFunc(t.Args, passesFloat16)
}

// fitLiteral gives a literal the type want, if that is a sized number of its kind or a Result of one.
func (c *checker) fitLiteral(e core.Expr, want *core.Type) core.Expr {
	if want = want.Resolved(); want.IsResult() {
		want = want.Elem().Resolved()
	}
	lit, ok := e.(*core.Lit)
	if !ok || !want.IsSized() || lit.Type.IsSized() || lit.Type.Kind != want.Kind {
		return e
	}
	out := &core.Lit{Node: core.Node{Pos: lit.Pos, Type: want}, Int: lit.Int, Float: want.Nearest(lit.Float)}
	if want.Kind == core.KindInt && !want.Holds(lit.Int) {
		c.errorf(lit.Pos, "the constant %d does not fit %s", lit.Int, want)
	} else if math.IsInf(out.Float, 0) {
		c.errorf(lit.Pos, "the constant %g does not fit %s", lit.Float, want)
	}
	return out
}

// followsOthers reports whether an argument takes its type from a call's other
// arguments: a function literal, or a number given to a builtin of every width.
func followsOthers(f *callee, arg syntax.Expr) bool {
	switch arg.(type) {
	case *syntax.Lambda:
		return true
	case *syntax.IntLit, *syntax.FloatLit:
		return f.fn != nil && (f.fn.Class == builtin.Numeric || defaultWidths[f.fn.Class] != nil)
	}
	return false
}

// expectSized lets a context that needs sized numbers decide a call's result
// before the arguments are checked, so that the literals among them fit.
func (c *checker) expectSized(f *callee, hint *core.Type) {
	t := f.typ.Resolved()
	if t.Kind != core.KindFunc || !c.mentionsSized(hint) {
		return
	}
	if !hint.IsResult() || !isVar(t.Result()) {
		c.unify(t.Result(), hint)
	}
}

// solveSized judges arithmetic of which the operand a is a sized number. Both must have that type.
func (c *checker) solveSized(k *constraint, a, b *core.Type) {
	switch {
	case !c.unify(a, b):
		c.refuseOperands(k)
	case k.name == "/" && a.Kind == core.KindInt:
		c.expect(k.pos, k.out, core.Float)
	case !c.unify(k.out, a):
		c.mismatch(k.pos, k.out, a)
		if k.name == "/" {
			c.errs.Notef("a quotient is a float unless an operand is already known to be %s: annotate one", a)
		}
	}
}

// convertNumber is toInt8, toFloat32 and their like.
func (b builder) convertNumber(t *core.Type, args []core.Expr) core.Expr {
	from := typeOf(args[0])
	switch {
	case core.Equal(from, t):
		return args[0]
	case t.Kind == core.KindInt:
		least, greatest := from.Range()
		if lit, ok := args[0].(*core.Lit); ok {
			least, greatest = lit.Int, lit.Int
		}
		return &core.Arith{Node: b.node(t), Op: core.Convert, Args: args, Total: t.Holds(least) && t.Holds(greatest)}
	case from.Kind == core.KindFloat:
		return b.prim(core.FloatToFloat, t, args...)
	case t.IsSized():
		return b.prim(core.IntToFloat, t, args...)
	}
	return b.toFloat(args[0])
}
