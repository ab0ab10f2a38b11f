package expr_test

import (
	"flag"
	"math/big"
	"math/bits"
	"testing"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/expr/exprtest"
)

var scale = flag.Uint64("scale", 1, "multiplies the number of random cases")

func TestFoldingKeepsValuesAndFactsHold(t *testing.T) {
	var p expr.Program
	for seed := range 6000 * *scale {
		g := exprtest.New(seed, 1+int(seed%3))
		term := g.Term([]int{1, g.Width()}[seed%2], 1+g.IntN(4))
		p.Reset()
		root := p.Add(term.Expr)
		for range 12 {
			in := g.Bytes()
			exprtest.Load(&p, in)
			if got, want := p.Values[root], term.Value(in).Uint64(); got != want {
				t.Fatalf("seed %d on %v: got %#x, want %#x\n%s\nbecame %v", seed, in, got, want, term.Text, term.Expr)
			}
			for at, n := range p.Nodes {
				if !n.Facts().Allows(p.Values[at], n.Width()) {
					t.Fatalf("seed %d on %v: %v is %#x, outside %+x", seed, in, n.Expr, p.Values[at], *n.Facts())
				}
			}
		}
	}
}

func TestWideValues(t *testing.T) {
	for seed := range 400 * *scale {
		g := exprtest.New(seed, 3)
		g.Widths = []int{8, 64, 65, 128, 130}
		term := g.Term(g.Width(), 2)
		for range 4 {
			in := g.Bytes()
			if got, want := exprtest.Evaluate(term.Expr, in), term.Value(in); got.Cmp(want) != 0 {
				t.Fatalf("seed %d on %v: got %#x, want %#x\n%s", seed, in, got, want, term.Text)
			}
		}
	}
}

// looseFacts returns facts that allow v.
func looseFacts(g *exprtest.Generator, v uint64, width int) expr.Facts {
	facts := expr.Exactly(v, width)
	for range g.IntN(3) {
		other := g.Constant(width).Expr.Value()
		if g.IntN(2) == 0 {
			other = (v + other) & expr.Mask(width)
		}
		exactly := expr.Exactly(other, width)
		facts = facts.Join(&exactly)
	}
	return facts
}

func TestTransferAndRefineLoseNoValue(t *testing.T) {
	var p expr.Program
	for seed := range 6000 * *scale {
		g := exprtest.New(seed, 3)
		p.Reset()
		p.Add(g.Condition(3).Expr)
		for _, n := range p.Nodes {
			if n.Op() <= expr.OpInput {
				continue
			}
			var values [3]uint64
			var facts [3]expr.Facts
			operands := [...]expr.Node{p.Nodes[n.A], p.Nodes[n.B], p.Nodes[n.C]}
			for i, operand := range operands {
				values[i] = g.Constant(operand.Width()).Expr.Value()
				if operand.Expr == expr.False {
					values[i] = 0
				}
				facts[i] = looseFacts(g, values[i], operand.Width())
			}
			before, result := facts, n.Compute(values[0], values[1], values[2])
			if f := n.Transfer(&facts[0], &facts[1], &facts[2]); !f.Allows(result, n.Width()) {
				t.Fatalf("seed %d: %v of %#x in %+x gives %#x, outside %+x", seed, n.Op(), values, before, result, f)
			}
			wanted := looseFacts(g, result, n.Width())
			ok := n.Refine(&wanted, &facts[0], &facts[1], &facts[2])
			for i, operand := range operands {
				if !ok || !facts[i].Allows(values[i], operand.Width()) {
					t.Fatalf("seed %d: refining %v of %+x to %+x lost %#x: %+x", seed, n.Expr, before, wanted, values, facts)
				}
			}
		}
	}
}

func TestFloatFactsLoseNoValue(t *testing.T) {
	g := exprtest.New(1, 0)
	for _, width := range []int{32, 64} {
		a, b := word(0, width/8), word(8, width/8)
		for _, e := range []*expr.Expr{
			expr.FAdd(a, b), expr.FSub(a, b), expr.FMul(a, b), expr.FDiv(a, b), expr.FRem(a, b), expr.FSqrt(a), expr.FRound(a, expr.Ceil),
			expr.FResize(a, 96-width), expr.FToSI(a, 32), expr.FToSI(a, 64), expr.SIToF(a, 32), expr.UIToF(a, 64),
		} {
			for range 5000 * *scale {
				var values [2]uint64
				var facts [2]expr.Facts
				for i := range values {
					values[i] = g.Float(width)
					own, x, y := expr.Exactly(values[i], width), expr.Exactly(g.Float(width), width), expr.Exactly(g.Float(width), width)
					facts[i] = own.Join(&x)
					facts[i] = facts[i].Join(&y)
				}
				if _, second, _ := e.Operands(); second == nil {
					values[1], facts[1] = 0, expr.Facts{}
				}
				result := e.Compute(values[0], values[1], 0)
				if f := e.Transfer(&facts[0], &facts[1], nil); !f.Allows(result, e.Width()) {
					t.Fatalf("%v of %#x in %+x gives %#x, outside %+x", e.Op(), values, facts, result, f)
				}
			}
		}
	}
}

func TestSelectsAreBoundedByTheirConditions(t *testing.T) {
	x, small, limit := word(0, 4), expr.ZExt(word(4, 1), 32), expr.Const(64, 32)
	for e, want := range map[*expr.Expr]uint64{
		expr.UMin(x, limit): 64, expr.UMin(small, x): 255, expr.USubSat(small, x): 255, expr.USubSat(small, limit): 191,
	} {
		if got := e.Facts().UMax; got != want {
			t.Errorf("%v is at most %d, want %d", e, got, want)
		}
	}
}

func TestByteSets(t *testing.T) {
	for seed := range 400 * *scale {
		term := exprtest.New(seed, 1).Term(1, 3)
		if term.Expr.IsConst() {
			continue
		}
		truth := term.Expr.Truth()
		facts := truth.Facts()
		hull := facts.Bytes()
		for v := range 256 {
			want := term.Value([]byte{byte(v)}).Sign() != 0
			if truth.Has(byte(v)) != want || want && !hull.Has(byte(v)) {
				t.Fatalf("seed %d: %d should give %v in %s", seed, v, want, term.Text)
			}
		}
	}
}

func word(first uint32, size int) *expr.Expr {
	e := expr.Input(first)
	for i := 1; i < size; i++ {
		e = expr.Concat(expr.Input(first+uint32(i)), e)
	}
	return e
}

func TestIdiomsFold(t *testing.T) {
	k := func(v uint64) *expr.Expr { return expr.Const(v, 32) }
	x, y := expr.Mul(word(0, 4), word(4, 4)), word(8, 4)
	small, digit := expr.ZExt(word(0, 2), 32), expr.URem(y, k(10))
	number := expr.Add(expr.Mul(small, k(10)), digit)
	p, q := expr.Ult(x, y), expr.Eq(y, k(7))
	mask := expr.SExt(p, 32)
	payer, payee := expr.Select(q, expr.Sub(k(900), y), k(900)), expr.Select(q, expr.Add(k(100), y), k(100))
	step := func(seed *expr.Expr) *expr.Expr { return expr.Add(expr.Mul(seed, k(5)), k(3)) }
	for name, c := range map[string][2]*expr.Expr{
		"a stored word comes back whole": {expr.Concat(expr.Extract(x, 24, 8), expr.Concat(expr.Extract(x, 8, 16), expr.Trunc(x, 8))), x},
		"the last digit":                 {expr.SRem(number, k(10)), digit},
		"the other digits":               {expr.SDiv(number, k(10)), small},
		"a remainder spelt out":          {expr.Sub(x, expr.Mul(expr.UDiv(x, k(10)), k(10))), expr.URem(x, k(10))},
		"digits joined again":            {expr.Eq(expr.Add(expr.Mul(expr.SDiv(x, k(10)), k(10)), expr.SRem(x, k(10))), x), expr.True},
		"a select by masks":              {expr.Or(expr.And(x, mask), expr.And(y, expr.Not(mask))), expr.Select(p, x, y)},
		"a conjunction of flags":         {expr.Ne(expr.And(expr.ZExt(p, 32), expr.ZExt(q, 32)), k(0)), expr.And(p, q)},
		"a transfer keeps the total":     {expr.Add(payer, payee), k(1000)},
		"two congruential steps":         {step(step(y)), expr.Add(expr.Mul(y, k(25)), k(18))},
		"a bit test":                     {expr.Ne(expr.And(y, k(1<<9)), k(0)), expr.Extract(expr.Input(9), 1, 1)},
	} {
		if !expr.Same(c[0], c[1]) {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

func TestDerivedOperations(t *testing.T) {
	a, b := word(0, 2), word(2, 2)
	clamp := func(v int) uint16 { return uint16(min(max(v, -1<<15), 1<<15-1)) }
	for seed := range uint64(200) {
		in := exprtest.New(seed, 4).Bytes()
		x, y := uint16(in[1])<<8|uint16(in[0]), uint16(in[3])<<8|uint16(in[2])
		for i, c := range []struct {
			e    *expr.Expr
			want uint16
		}{
			{expr.PopCount(a), uint16(bits.OnesCount16(x))},
			{expr.LeadingZeros(a), uint16(bits.LeadingZeros16(x))},
			{expr.TrailingZeros(a), uint16(bits.TrailingZeros16(x))},
			{expr.ByteSwap(a), bits.ReverseBytes16(x)},
			{expr.BitReverse(a), bits.Reverse16(x)},
			{expr.FunnelLeft(a, a, b), bits.RotateLeft16(x, int(y))},
			{expr.FunnelRight(a, a, b), bits.RotateLeft16(x, -int(y))},
			{expr.UAddSat(a, b), uint16(min(int(x)+int(y), 1<<16-1))},
			{expr.USubSat(a, b), x - min(x, y)},
			{expr.SAddSat(a, b), clamp(int(int16(x)) + int(int16(y)))},
			{expr.SSubSat(a, b), clamp(int(int16(x)) - int(int16(y)))},
		} {
			if got := exprtest.Evaluate(c.e, in); got.Cmp(big.NewInt(int64(c.want))) != 0 {
				t.Errorf("case %d on %#x, %#x: got %#x, want %#x", i, x, y, got, c.want)
			}
		}
	}
}
