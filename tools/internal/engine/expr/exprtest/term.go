// Package exprtest makes random expressions for property tests. Each comes with
// a meaning that owes nothing to package expr: as SMT-LIB text, and as a function on big integers.
package exprtest

import (
	"fmt"
	"math/big"

	"rules_hunt/tools/internal/engine/expr"
)

// Term is one computation in three forms.
type Term struct {
	Expr  *expr.Expr
	Text  string // over the constants in0, in1, ...
	Value func(inputs []byte) *big.Int
}

func (t Term) width() int { return t.Expr.Width() }

func power(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func wrap(v *big.Int, width int) *big.Int { return new(big.Int).Mod(v, power(width)) }

func signed(v *big.Int, width int) *big.Int {
	if v.Bit(width-1) == 1 {
		return new(big.Int).Sub(v, power(width))
	}
	return v
}

func truth(b bool) *big.Int {
	if b {
		return big.NewInt(1)
	}
	return new(big.Int)
}

// Const returns a constant.
func Const(v *big.Int, width int) Term {
	v = wrap(v, width)
	return Term{expr.BigConst(v, width), fmt.Sprintf("(_ bv%v %d)", v, width), func([]byte) *big.Int { return v }}
}

// Input returns an input byte.
func Input(id int) Term {
	return Term{expr.Input(uint32(id)), fmt.Sprintf("in%d", id), func(in []byte) *big.Int { return big.NewInt(int64(in[id])) }}
}

// operation is a function of two operands, which it gets as signed numbers if it asks to.
type operation struct {
	build  func(a, b *expr.Expr) *expr.Expr
	signed bool
	value  func(z, a, b *big.Int) *big.Int
}

func shift(move func(z, a *big.Int, n uint) *big.Int) func(z, a, b *big.Int) *big.Int {
	return func(z, a, b *big.Int) *big.Int {
		if b.Sign() < 0 || b.BitLen() > 10 {
			return move(z, a, 1024)
		}
		return move(z, a, uint(b.Uint64()))
	}
}

func quotient(z, a, b *big.Int) *big.Int {
	if b.Sign() == 0 {
		return z.SetInt64(2*truth(a.Sign() < 0).Int64() - 1)
	}
	return z.Quo(a, b)
}

func remainder(z, a, b *big.Int) *big.Int {
	if b.Sign() == 0 {
		return a
	}
	return z.Rem(a, b)
}

var arithmetic = map[string]operation{
	"bvadd": {expr.Add, false, (*big.Int).Add}, "bvsub": {expr.Sub, false, (*big.Int).Sub},
	"bvmul": {expr.Mul, false, (*big.Int).Mul}, "bvand": {expr.And, false, (*big.Int).And},
	"bvor": {expr.Or, false, (*big.Int).Or}, "bvxor": {expr.Xor, false, (*big.Int).Xor},
	"bvudiv": {expr.UDiv, false, quotient}, "bvurem": {expr.URem, false, remainder},
	"bvsdiv": {expr.SDiv, true, quotient}, "bvsrem": {expr.SRem, true, remainder},
	"bvshl": {expr.Shl, false, shift((*big.Int).Lsh)}, "bvlshr": {expr.LShr, false, shift((*big.Int).Rsh)},
	"bvashr": {expr.AShr, true, shift((*big.Int).Rsh)},
}

func less(_, a, b *big.Int) *big.Int { return truth(a.Cmp(b) < 0) }

var comparisons = map[string]operation{
	"=":     {expr.Eq, false, func(_, a, b *big.Int) *big.Int { return truth(a.Cmp(b) == 0) }},
	"bvult": {expr.Ult, false, less},
	"bvslt": {expr.Slt, true, less},
}

func (op operation) exact(a, b Term, in []byte) *big.Int {
	x, y := a.Value(in), b.Value(in)
	if op.signed {
		x, y = signed(x, a.width()), signed(y, a.width())
	}
	return op.value(new(big.Int), x, y)
}

// Apply applies an arithmetic function or a comparison, by its SMT-LIB name.
func Apply(name string, a, b Term) Term {
	text := fmt.Sprintf("(%s %s %s)", name, a.Text, b.Text)
	op, ok := arithmetic[name]
	if !ok {
		op, text = comparisons[name], "(ite "+text+" #b1 #b0)"
	}
	e := op.build(a.Expr, b.Expr)
	return Term{e, text, func(in []byte) *big.Int { return wrap(op.exact(a, b, in), e.Width()) }}
}

var overflows = []struct {
	name   string
	signed bool
	build  func(a, b *expr.Expr) *expr.Expr
}{
	{"bvadd", false, expr.UAddOverflow}, {"bvadd", true, expr.SAddOverflow},
	{"bvsub", false, expr.USubOverflow}, {"bvsub", true, expr.SSubOverflow},
	{"bvmul", false, expr.UMulOverflow}, {"bvmul", true, expr.SMulOverflow},
}

func overflow(kind int, a, b Term) Term {
	o, wide := overflows[kind], 2*a.width()
	exact := Apply(o.name, Extend(a, wide, o.signed), Extend(b, wide, o.signed))
	t := Not(Apply("=", exact, Extend(Apply(o.name, a, b), wide, o.signed)))
	t.Expr = o.build(a.Expr, b.Expr)
	return t
}

// Not flips every bit.
func Not(a Term) Term {
	return Term{expr.Not(a.Expr), "(bvnot " + a.Text + ")", func(in []byte) *big.Int {
		return wrap(new(big.Int).Not(a.Value(in)), a.width())
	}}
}

// Extend widens a term.
func Extend(a Term, width int, sign bool) Term {
	if !sign {
		return Term{expr.ZExt(a.Expr, width), fmt.Sprintf("((_ zero_extend %d) %s)", width-a.width(), a.Text), a.Value}
	}
	return Term{expr.SExt(a.Expr, width), fmt.Sprintf("((_ sign_extend %d) %s)", width-a.width(), a.Text), func(in []byte) *big.Int {
		return wrap(signed(a.Value(in), a.width()), width)
	}}
}

func extract(a Term, low, width int) Term {
	return Term{expr.Extract(a.Expr, low, width), fmt.Sprintf("((_ extract %d %d) %s)", low+width-1, low, a.Text), func(in []byte) *big.Int {
		return wrap(new(big.Int).Rsh(a.Value(in), uint(low)), width)
	}}
}

// Concat joins two terms.
func Concat(high, low Term) Term {
	return Term{expr.Concat(high.Expr, low.Expr), fmt.Sprintf("(concat %s %s)", high.Text, low.Text), func(in []byte) *big.Int {
		v := new(big.Int).Lsh(high.Value(in), uint(low.width()))
		return v.Or(v, low.Value(in))
	}}
}

func choose(cond, then, otherwise Term) Term {
	text := fmt.Sprintf("(ite (= %s #b1) %s %s)", cond.Text, then.Text, otherwise.Text)
	return Term{expr.Select(cond.Expr, then.Expr, otherwise.Expr), text, func(in []byte) *big.Int {
		if cond.Value(in).Sign() != 0 {
			return then.Value(in)
		}
		return otherwise.Value(in)
	}}
}

// read looks a byte up at a 64-bit offset, in a table or among cells.
func read(data []byte, offset Term, asCells bool) Term {
	text := "#x00"
	var cells []*expr.Expr
	for i, b := range data {
		text = fmt.Sprintf("(ite (= at (_ bv%d 64)) #x%02x %s)", i, b, text)
		cells = append(cells, expr.Const(uint64(b), 8))
	}
	e := expr.NewTable(data).Read(offset.Expr, 1)
	if asCells {
		e = expr.Choose(offset.Expr, 0, append(cells, expr.Const(0, 8)))
	}
	return Term{e, fmt.Sprintf("(let ((at %s)) %s)", offset.Text, text), func(in []byte) *big.Int {
		if at := offset.Value(in).Uint64(); at < uint64(len(data)) {
			return big.NewInt(int64(data[at]))
		}
		return new(big.Int)
	}}
}
