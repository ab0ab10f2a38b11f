package exprtest

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/expr"
)

var (
	arithmeticNames = append(slices.Sorted(maps.Keys(arithmetic)), "bvadd", "bvadd", "bvsub", "bvmul", "bvand")
	comparisonNames = slices.Sorted(maps.Keys(comparisons))
)

// Generator makes terms from a seed. It reuses earlier terms and favours
// boundary constants and the idioms of parsers, so that folding rules fire.
type Generator struct {
	*rand.Rand
	Inputs int
	Widths []int
	made   map[int][]Term
}

// New returns a generator over the given number of input bytes.
func New(seed uint64, inputs int) *Generator {
	return &Generator{rand.New(rand.NewPCG(seed, 1)), inputs, []int{3, 8, 8, 16, 16, 32, 32, 64, 64}, map[int][]Term{}}
}

// Declarations declares the inputs in SMT-LIB.
func (g *Generator) Declarations() string {
	var out strings.Builder
	for id := range g.Inputs {
		fmt.Fprintf(&out, "(declare-const in%d (_ BitVec 8))\n", id)
	}
	return out.String()
}

// Bytes returns values for the inputs.
func (g *Generator) Bytes() []byte {
	in := make([]byte, g.Inputs)
	for i := range in {
		in[i] = byte(g.Constant(8).Expr.Value())
	}
	return in
}

// Width returns one of the widths.
func (g *Generator) Width() int { return pick(g, g.Widths) }

func pick[T any](g *Generator, choices []T) T { return choices[g.IntN(len(choices))] }

// Constant returns a small, a boundary or an arbitrary value.
func (g *Generator) Constant(width int) Term {
	near := big.NewInt(g.Int64N(3) - 1)
	switch g.IntN(6) {
	case 0:
		return Const(near, width)
	case 1:
		return Const(near.Add(near, power(g.IntN(width))), width)
	case 2:
		return Const(near.Add(near, power(width-1)), width)
	case 3:
		return Const(big.NewInt(pick(g, []int64{3, 7, 10, 10, 48, -48, -10, 100, 255})), width)
	case 4:
		return Const(big.NewInt(g.Int64N(64)), width)
	}
	return Const(near.Exp(new(big.Int).SetUint64(g.Uint64()), big.NewInt(3), nil), width)
}

var awkwardFloats = []float64{
	0, 1, 0.5, 1.5, 2.5, 0.1, 3, 1 << 23, 1 << 24, 1 << 31, 1 << 52, 1 << 63, 1e-40, 1e-45, 1e-310,
	math.SmallestNonzeroFloat64, math.MaxFloat32, math.MaxFloat64, math.Inf(1), math.NaN(),
}

// Float returns the bits of an awkward float, of one near it, or of any.
func (g *Generator) Float(width int) uint64 {
	v := expr.FloatBits(awkwardFloats[g.IntN(len(awkwardFloats))], width)
	switch g.IntN(5) {
	case 0:
		v = g.Uint64()
	case 1:
		v += g.Uint64N(5) - 2
	case 2:
		v ^= g.Uint64N(1 << expr.FormatOf(width).Fraction)
	}
	return (v ^ g.Uint64N(2)<<(width-1)) & expr.Mask(width)
}

// Term returns a term of the given width.
func (g *Generator) Term(width, depth int) Term {
	if made := g.made[width]; len(made) > 0 && g.IntN(4) == 0 {
		if t := pick(g, made); len(t.Text) < 1000 {
			return t
		}
	}
	t := g.fresh(width, depth)
	g.made[width] = append(g.made[width], t)
	return t
}

func (g *Generator) operand(width, depth int) Term {
	if g.IntN(2) == 0 {
		return g.Constant(width)
	}
	return g.Term(width, depth)
}

func (g *Generator) fit(t Term, width int) Term {
	if spare := t.width() - width; spare > 0 {
		return extract(t, g.IntN(2)*g.IntN(spare+1), width)
	}
	return Extend(t, width, g.IntN(2) == 0)
}

func (g *Generator) fresh(width, depth int) Term {
	if depth <= 0 {
		return g.fit(Input(g.IntN(g.Inputs)), width)
	}
	depth--
	if width == 1 && g.IntN(3) > 0 {
		return g.Condition(depth)
	}
	switch kind := g.IntN(17); {
	case kind < 3:
		return g.fit(g.Term(pick(g, []int{1, g.Width(), g.Width()}), depth), width)
	case kind == 3 && width > 1:
		low := 1 + g.IntN(width-1)
		if width%16 == 0 {
			low = width / 2
		}
		return Concat(g.Term(width-low, depth), g.operand(low, depth))
	case kind == 4:
		a, b := g.Term(width, depth), g.operand(width, depth)
		sides := []Term{a, b, Apply("bvsub", a, b), Apply("bvsub", b, a), g.Constant(width)}
		return choose(Apply(pick(g, comparisonNames), a, b), pick(g, sides), pick(g, sides))
	case kind == 5 || kind == 10:
		return choose(g.Term(1, depth+1), g.operand(width, depth), g.operand(width, depth))
	case kind == 6:
		return Not(g.Term(width, depth))
	case kind == 7:
		return g.digits(width, depth)
	case kind == 11:
		return g.transfers(width, depth)
	case kind == 8:
		data := make([]byte, 1+g.IntN(20))
		for i := range data {
			data[i] = byte(g.IntN(3) * g.IntN(128))
		}
		return g.fit(read(data, g.Term(64, depth), g.IntN(2) == 0), width)
	case kind == 9:
		return Apply(pick(g, arithmeticNames), g.Constant(width), g.Term(width, depth))
	}
	return Apply(pick(g, arithmeticNames), g.Term(width, depth), g.operand(width, depth))
}

// digits accumulates a number as a parser does, and takes it apart as a printer does.
func (g *Generator) digits(width, depth int) Term {
	base := Const(big.NewInt(pick(g, []int64{10, 10, 3, 16, 7})), width)
	t := g.operand(width, depth-1)
	for range 1 + g.IntN(3) {
		digit := Apply(pick(g, []string{"bvurem", "bvurem", "bvand"}), g.Term(width, 0), base)
		t = Apply(pick(g, []string{"bvadd", "bvadd", "bvsub"}), Apply("bvmul", t, base), digit)
	}
	for range g.IntN(3) {
		t = Apply(pick(g, []string{"bvudiv", "bvsdiv", "bvurem", "bvsrem"}), t, base)
	}
	if g.IntN(4) == 0 {
		return Apply("bvsub", t, Apply("bvmul", Apply("bvudiv", t, base), base))
	}
	return t
}

// transfers changes two balances under shared conditions, as merged branches do, and combines them.
func (g *Generator) transfers(width, depth int) Term {
	signs := []string{"bvadd", "bvsub"}
	balances := [...]Term{g.operand(width, 0), g.operand(width, 0)}
	for range 1 + g.IntN(2) {
		cond, amount := g.Term(1, min(depth, 1)), g.operand(width, 0)
		for i, old := range balances {
			if changed := Apply(pick(g, signs), old, amount); g.IntN(4) > 0 {
				balances[i] = choose(cond, changed, old)
			} else {
				balances[i] = choose(cond, old, changed)
			}
		}
	}
	other := g.Width()
	return g.fit(Apply(pick(g, signs), g.fit(balances[0], other), g.fit(balances[1], other)), width)
}

// Condition returns a comparison or an overflow test, often against a value that the term can have.
func (g *Generator) Condition(depth int) Term {
	width := g.Width()
	a, b := g.Term(width, depth), g.operand(width, depth)
	if g.IntN(3) == 0 {
		b = Const(a.Value(g.Bytes()), width)
	}
	if g.IntN(12) == 0 {
		// A number put together again from its quotient and remainder, or nearly so.
		k, quotient, remainder := g.Constant(width), pick(g, []string{"bvudiv", "bvsdiv"}), pick(g, []string{"bvurem", "bvsrem"})
		b = Apply("bvadd", Apply("bvmul", Apply(quotient, a, k), k), Apply(remainder, a, k))
	}
	if g.IntN(3) == 0 {
		a, b = b, a
	}
	if g.IntN(6) == 0 {
		return overflow(g.IntN(len(overflows)), a, b)
	}
	return Apply(pick(g, comparisonNames), a, b)
}

// Evaluate computes e, of any width, on the given inputs.
func Evaluate(e *expr.Expr, inputs []byte) *big.Int {
	if e.Width() > 64 {
		high, low, _ := e.Operands()
		return expr.Concat(expr.BigConst(Evaluate(high, inputs), high.Width()), expr.BigConst(Evaluate(low, inputs), 64)).Big()
	}
	var p expr.Program
	root := p.Add(e)
	Load(&p, inputs)
	return new(big.Int).SetUint64(p.Values[root])
}

// Load computes every node of p on the given inputs.
func Load(p *expr.Program, inputs []byte) {
	for _, at := range p.Inputs {
		p.Values[at] = uint64(inputs[p.Nodes[at].Aux()])
	}
	p.Run()
}
