package types

import (
	"math/big"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

func (c *checker) unary(e *syntax.Unary) core.Expr {
	b := c.builder(e.Pos)
	if e.Op == "!" {
		return b.prim(core.Not, core.Bool, c.expr(e.X, core.Bool))
	}
	x := c.expr(e.X, nil)
	if e.Op == "+" {
		c.demand(e.Pos, builtin.Numeric, "+", typeOf(x))
		return x
	}
	if folded := c.fold(e.Pos, "-", b.integer(0), x); folded != nil {
		return folded
	}
	out := c.fresh()
	c.require(&constraint{kind: negation, name: "-", user: "-", in: []*core.Type{typeOf(x)}, out: out, pos: e.Pos})
	return b.overload(out, builder.negate, x)
}

func (c *checker) binary(e *syntax.Binary) core.Expr {
	b := c.builder(e.Pos)
	switch e.Op {
	case "&&":
		return b.choose(c.expr(e.X, core.Bool), c.expr(e.Y, core.Bool), b.boolean(false))
	case "||":
		return b.choose(c.expr(e.X, core.Bool), b.boolean(true), c.expr(e.Y, core.Bool))
	}
	x, y := c.expr(e.X, nil), c.expr(e.Y, nil)
	x, y = c.fitLiteral(x, typeOf(y)), c.fitLiteral(y, typeOf(x))
	k := &constraint{name: e.Op, user: e.Op, in: []*core.Type{typeOf(x), typeOf(y)}, pos: e.Pos}
	if op, ok := comparisons[e.Op]; ok {
		if test := c.variantTest(e.Pos, op, x, y); test != nil {
			return test
		}
		k.kind = comparison
		c.require(k)
		return b.overload(core.Bool, func(b builder, _ *core.Type, args []core.Expr) core.Expr {
			return b.compare(op, args[0], args[1])
		}, x, y)
	}
	if folded := c.fold(e.Pos, e.Op, x, y); folded != nil {
		return folded
	}
	k.kind, k.out = arithmetic, c.fresh()
	if e.Op == "/" && !isSizedFloat(typeOf(x)) && !isSizedFloat(typeOf(y)) {
		k.out = c.fallible(core.Float)
	}
	c.require(k)
	return b.overload(k.out, func(b builder, t *core.Type, args []core.Expr) core.Expr {
		return b.arithmetic(e.Op, t, args[0], args[1])
	}, x, y)
}

var comparisons = map[string]core.PrimOp{"==": core.Eq, "!=": core.Ne, "<": core.Lt, "<=": core.Le, ">": core.Gt, ">=": core.Ge}

// variantTest turns `shape == Dot` into a match, which reads no payload.
func (c *checker) variantTest(pos diag.Pos, op core.PrimOp, x, y core.Expr) core.Expr {
	for _, pair := range [][2]core.Expr{{x, y}, {y, x}} {
		tag, ok := pair[1].(*core.Construct)
		if !ok || len(tag.Args) > 0 || op > core.Ne || !c.unify(typeOf(x), typeOf(y)) {
			continue
		}
		b := c.builder(pos)
		return b.match(pair[0],
			b.when(&core.VariantPattern{Type: tag.Type, Variant: tag.Variant}, b.boolean(op == core.Eq)),
			b.when(&core.BindPattern{}, b.boolean(op == core.Ne)))
	}
	return nil
}

// fold computes arithmetic on int constants, as the current dialect requires.
// It returns nil for anything else.
func (c *checker) fold(pos diag.Pos, op string, x, y core.Expr) core.Expr {
	left, leftOK := intConstant(x)
	right, rightOK := intConstant(y)
	if !c.current() || !leftOK || !rightOK {
		return nil
	}
	a, b := big.NewInt(left), big.NewInt(right)
	switch {
	case op == "+":
		a.Add(a, b)
	case op == "-":
		a.Sub(a, b)
	case op == "*":
		a.Mul(a, b)
	case op == "%" && right != 0:
		a.Rem(a, b)
	case op == "intDiv" && right != 0 && right != -1:
		a.Quo(a, b)
	default:
		return nil
	}
	if !a.IsInt64() {
		c.errorf(pos, "the constant %d %s %d overflows an int", left, op, right)
	}
	return c.builder(pos).integer(a.Int64())
}

func intConstant(e core.Expr) (int64, bool) {
	if lit, ok := e.(*core.Lit); ok && lit.Type == core.Int {
		return lit.Int, true
	}
	return 0, false
}

// fallible returns the type of an operation that gives a t unless it fails.
func (l *language) fallible(t *core.Type) *core.Type {
	if l.current() {
		return t
	}
	return l.result.Of(t, l.mathErr)
}

// operand looks inside the Result of an earlier operation, which 0.16 chains.
func (c *checker) operand(k *constraint, i int) (t *core.Type, chained bool) {
	t = k.in[i].Resolved()
	if t.IsResult() && !c.current() && c.unify(t.Args[1], c.mathErr) {
		return t.Elem().Resolved(), true
	}
	return t, false
}

// refuseOperands reports operands that an operator cannot take.
func (c *checker) refuseOperands(k *constraint) {
	for _, t := range k.in {
		if t.Resolved().Kind == core.KindAny {
			c.errorf(k.pos, "`%s` cannot take an `any`: an erased value is read only by matching its structure", k.user)
			return
		}
	}
	if len(k.in) == 1 {
		c.errorf(k.pos, "`%s` cannot take %s", k.user, k.in[0])
	} else {
		c.errorf(k.pos, "`%s` cannot take %s and %s", k.user, k.in[0], k.in[1])
	}
	if k.in[0].Resolved().IsResult() || k.in[len(k.in)-1].Resolved().IsResult() {
		c.errs.Notef("take the value out of a Result with `match` or `?:`")
	}
}

func isNumber(t *core.Type) bool { return t.Kind == core.KindInt || t.Kind == core.KindFloat }

func joinable(t *core.Type) bool {
	return t.Kind == core.KindString || t.Kind == core.KindList || t.Kind == core.KindMap
}

// mustWait reports whether it is too early to assume anything of an unknown operand.
func (c *checker) mustWait(u urgency, operands ...*core.Type) bool {
	for _, t := range operands {
		if isVar(t) && (u == patient || u == eager && c.awaited(t)) {
			return true
		}
	}
	return false
}

func (c *checker) solveArithmetic(k *constraint, u urgency) bool {
	a, leftChained := c.operand(k, 0)
	b, rightChained := c.operand(k, 1)
	if isVar(a) && !isVar(b) {
		a, b = b, a
	}
	joins := k.name == "+" && joinable(a)
	if !joins && c.mustWait(u, a, b) {
		return false
	}
	if isVar(a) && k.name != "/" {
		if c.current() {
			c.unify(a, b)
			c.derive(k, map[bool]builtin.Class{true: addable, false: builtin.Numeric}[k.name == "+"], a)
			c.expect(k.pos, k.out, a)
			return true
		}
		if u < final {
			return false
		}
		c.unify(a, defaultOperand(k))
		return c.solveArithmetic(k, u)
	}
	if b.IsSized() && isNumber(a) {
		a, b = b, a
	}
	if a.IsSized() {
		c.solveSized(k, a, b)
		return true
	}
	value, fails := a, false
	switch {
	case joins && c.unify(a, b):
	case joins && !c.current() && a.Kind == core.KindList && b.Kind == core.KindList:
		value = core.Of(core.KindList, core.Any) // 0.16 joins lists of different types
	case !isVar(a) && !isNumber(a) || !isVar(b) && !isNumber(b):
		c.refuseOperands(k)
		return true
	case k.name == "/" || a.Kind == core.KindFloat || b.Kind == core.KindFloat:
		class := floatOperand
		if k.name == "/" && a.Kind != core.KindFloat {
			class = divisible
		}
		c.derive(k, class, a)
		c.derive(k, class, b)
		value, fails = core.Float, k.name == "/" || k.name == "%"
	default:
		c.unify(b, core.Int)
		fails = true
	}
	if fails || leftChained || rightChained {
		value = c.fallible(value)
	}
	c.expect(k.pos, k.out, value)
	return true
}

// defaultOperand picks the type of operands that only their result says anything about.
func defaultOperand(k *constraint) *core.Type {
	out := k.out.Resolved()
	if out.IsResult() {
		out = out.Elem().Resolved()
	}
	if out.Kind == core.KindFloat || k.name == "+" && joinable(out) {
		return out
	}
	return core.Int
}

func (c *checker) solveNegation(k *constraint, u urgency) bool {
	t, chained := c.operand(k, 0)
	if isVar(t) {
		if c.current() {
			c.derive(k, builtin.Numeric, t)
			c.expect(k.pos, k.out, t)
			return true
		}
		if u < final {
			return false
		}
		c.unify(t, defaultOperand(k))
		t = t.Resolved()
	}
	switch {
	case !isNumber(t):
		c.refuseOperands(k)
	case chained || t.Kind == core.KindInt:
		c.expect(k.pos, k.out, c.fallible(t))
	default:
		c.expect(k.pos, k.out, t)
	}
	return true
}

func (c *checker) solveComparison(k *constraint, u urgency) bool {
	a, b := k.in[0].Resolved(), k.in[1].Resolved()
	mayMix := !c.current() && (isVar(a) || isNumber(a)) && (isVar(b) || isNumber(b))
	switch {
	case mayMix && c.mustWait(u, a, b):
		return false
	case mayMix && isNumber(a) && isNumber(b):
	case a.IsResult() || b.IsResult() || a.Kind == core.KindAny || b.Kind == core.KindAny || !c.unify(a, b):
		c.refuseOperands(k)
	case comparisons[k.name] <= core.Ne:
		c.derive(k, builtin.Equatable, a)
	default:
		c.derive(k, ordered, a)
	}
	return true
}

func (c *checker) index(e *syntax.Index) core.Expr {
	x, i := c.expr(e.X, nil), c.expr(e.Index, nil)
	out := c.result.Of(c.fresh(), c.fresh())
	k := &constraint{kind: indexing, user: "[]", in: []*core.Type{typeOf(x), typeOf(i)}, out: out, pos: e.Pos}
	if c.require(k); !k.done {
		c.producer[out.Elem()] = k
	}
	return c.builder(e.Pos).overload(out, builder.index, x, i)
}

func (c *checker) solveIndex(k *constraint, u urgency) bool {
	if isVar(k.in[0]) {
		if u < final {
			return false
		}
		kind := core.KindList
		if k.in[1].Resolved().Kind == core.KindString {
			kind = core.KindMap
		}
		c.unify(k.in[0], core.Of(kind, c.fresh()))
	}
	var key, out *core.Type
	switch t := k.in[0].Resolved(); t.Kind {
	case core.KindList:
		key, out = core.Int, c.result.Of(t.Elem(), c.indexErr)
	case core.KindMap:
		key, out = core.String, c.result.Of(t.Elem(), c.builtinErr)
	case core.KindString:
		key, out = core.Int, c.result.Of(core.String, c.builtinErr)
	case core.KindAny:
		c.refuseOperands(k)
		return true
	default:
		c.errorf(k.pos, "only a List, a Map or a string can be indexed, found %s", t)
		return true
	}
	c.expect(k.pos, key, k.in[1])
	c.expect(k.pos, k.out, out)
	return true
}
