package solver

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/expr/exprtest"
	"rules_hunt/tools/internal/engine/solver/smtlib"
	"rules_hunt/tools/internal/engine/solver/z3"
	"rules_hunt/tools/internal/testenv"
)

// oracle asks Z3 directly. A test fails if too many of its questions stay open.
type oracle struct {
	t           *testing.T
	library     *z3.Library
	asked, open int
}

func newOracle(t *testing.T) *oracle {
	o := &oracle{t: t, library: z3.New(testenv.Toolchain(t).Z3)}
	t.Cleanup(func() {
		if err := o.library.Err(); err != nil || o.open*5 > o.asked {
			t.Errorf("Z3 left %d of %d questions open; error: %v", o.open, o.asked, err)
		}
	})
	return o
}

func (o *oracle) expect(want z3.Status, script string, floats bool) {
	o.t.Helper()
	o.asked++
	switch got := o.library.Check(z3.Query{Script: script, Floats: floats, Limit: 300_000}).Status; got {
	case want:
	case z3.Unknown:
		o.open++
	default:
		o.t.Fatalf("Z3 says %d, want %d, of\n%s", got, want, script)
	}
}

// define writes e over the constants in0, in1, ... and returns its name.
func define(script *strings.Builder, e *expr.Expr) string {
	var p expr.Program
	root := p.Add(e)
	smtlib.Define(script, &p)
	for _, at := range p.Inputs {
		fmt.Fprintf(script, "(assert (= %s in%d))\n", smtlib.Name(at), p.Nodes[at].Aux())
	}
	return smtlib.Name(root)
}

func factsText(term string, f *expr.Facts, width int) string {
	k := func(v uint64) string { return smtlib.Const(v&expr.Mask(width), width) }
	return fmt.Sprintf("(and (bvule %[2]s %[1]s) (bvule %[1]s %[3]s) (bvsle %[4]s %[1]s) (bvsle %[1]s %[5]s) (= (bvand %[1]s %[6]s) %[7]s))",
		term, k(f.UMin), k(f.UMax), k(uint64(f.SMin)), k(uint64(f.SMax)), k(f.Zeros|f.Ones), k(f.Ones))
}

func TestFoldingRangesAndByteSetsAgainstZ3(t *testing.T) {
	o := newOracle(t)
	for seed := range 120 * *scale {
		g := exprtest.New(seed, 1+int(seed%3))
		g.Widths = []int{3, 8, 8, 16, 16, 32}
		term := g.Term([]int{1, g.Width()}[seed%2], 3)
		var script strings.Builder
		script.WriteString(g.Declarations())
		folded := define(&script, term.Expr)
		fmt.Fprintf(&script, "(assert (not (and (= %s %s) %s)))\n", folded, term.Text, factsText(term.Text, term.Expr.Facts(), term.Expr.Width()))
		o.expect(z3.Unsat, script.String(), false)
		if id, _ := term.Expr.OnlyInput(); isByteTest(term.Expr) {
			script.Reset()
			fmt.Fprintf(&script, "%s(assert (= %s #b1))\n", g.Declarations(), term.Text)
			outside := term.Expr.Truth().Not()
			assertDomain(&script, fmt.Sprint("in", id), &outside)
			o.expect(z3.Unsat, script.String(), false)
		}
	}
}

// The same walk is taken twice, the second time on other inputs, where the cache must still be right.
func TestPathsAndCachesAgainstZ3(t *testing.T) {
	o := newOracle(t)
	s := NewShared(Config{Z3Library: testenv.Toolchain(t).Z3}).NewSolver()
	const inputs = 4
	for seed := range 100 * *scale {
		g := exprtest.New(seed, inputs)
		g.Widths = []int{8, 16, 16, 32}
		p, _ := Root().NewBytes(2*inputs, nil)
		twin, script := p, g.Declarations()
		for range 8 {
			cond := g.Condition(g.IntN(3))
			if g.IntN(2) == 0 {
				cond = exprtest.Not(cond)
			}
			asserted := script + fmt.Sprintf("(assert (= %s #b1))\n", cond.Text)
			searches := s.counts
			next, result := s.Assume(p, cond.Expr)
			nextTwin, twinResult := s.Assume(twin, shifted(cond.Expr, inputs))
			switch {
			case result == Unknown || result != twinResult:
				t.Fatalf("seed %d: %v, but %v on other inputs", seed, result, twinResult)
			case result == Unsat && (s.counts != searches || g.IntN(4) == 0):
				o.expect(z3.Unsat, asserted, false)
			case result == Sat:
				if cond.Value(modelOf(next)).Sign() == 0 || cond.Value(modelOf(nextTwin)[inputs:]).Sign() == 0 {
					t.Fatalf("seed %d: a model breaks %s", seed, cond.Text)
				}
				p, twin, script = next, nextTwin, asserted
			}
		}
	}
	if s.counts[byCache] == 0 {
		t.Error("the cache never matched a problem on other inputs")
	}
}

func shifted(e *expr.Expr, by uint32) *expr.Expr {
	var p expr.Program
	root := p.Add(e)
	moved := make([]*expr.Expr, len(p.Nodes))
	for i, n := range p.Nodes {
		switch n.Op() {
		case expr.OpConst:
			moved[i] = n.Expr
		case expr.OpInput:
			moved[i] = expr.Input(uint32(n.Aux()) + by)
		default:
			_, b, c := n.Operands()
			if b != nil {
				b = moved[n.B]
			}
			if c != nil {
				c = moved[n.C]
			}
			moved[i] = n.With(moved[n.A], b, c)
		}
	}
	return moved[root]
}

func floatOperations(width int) []*expr.Expr {
	operand := func(i int) *expr.Expr { return Object{First: uint32(8 * i), Size: width / 8}.value() }
	a, b, c := operand(0), operand(1), operand(2)
	all := []*expr.Expr{
		expr.FAdd(a, b), expr.FSub(a, b), expr.FMul(a, b), expr.FDiv(a, b), expr.FRem(a, b), expr.FMA(a, b, c), expr.FSqrt(a),
		expr.FResize(a, 96-width), expr.FToSI(a, 32), expr.FToSI(a, 64),
		expr.SIToF(a, 32), expr.SIToF(a, 64), expr.UIToF(a, 32), expr.UIToF(a, 64),
	}
	for mode := expr.Floor; mode <= expr.NearestAway; mode++ {
		all = append(all, expr.FRound(a, mode))
	}
	return all
}

func TestFloatsAgainstZ3(t *testing.T) {
	o, g := newOracle(t), exprtest.New(1, 0)
	for _, width := range []int{32, 64} {
		for _, e := range floatOperations(width) {
			var wrong []string
			for range 30 * *scale {
				a, b, c := g.Float(width), g.Float(width), g.Float(width)
				if _, second, third := e.Operands(); second == nil {
					b, c = 0, 0
				} else if third == nil {
					c = 0
				}
				term := smtlib.Term(e, smtlib.Const(a, width), smtlib.Const(b, width), smtlib.Const(c, width))
				wrong = append(wrong, fmt.Sprintf("(distinct %s %s)", term, smtlib.Const(e.Compute(a, b, c), e.Width())))
			}
			o.expect(z3.Unsat, "(assert (or "+strings.Join(wrong, "\n")+"))", true)
		}
	}
}

func TestZ3AnswersLikeTheOtherRungs(t *testing.T) {
	s := NewShared(Config{Z3Library: testenv.Toolchain(t).Z3}).NewSolver()
	p, _ := Root().NewBytes(4, nil)
	x, inputs := Object{Size: 4}.value(), []uint32{0, 1, 2, 3}
	k := func(v float64) *expr.Expr { return expr.Const(expr.FloatBits(v, 32), 32) }
	const equal, less = 1, 4
	for cond, want := range map[*expr.Expr]Result{
		expr.FCmp(equal, expr.FAdd(x, k(1)), x):                        Sat,
		expr.FCmp(less, expr.FAdd(x, k(1)), x):                         Unsat,
		expr.Eq(expr.FToSI(expr.FMul(x, k(3)), 32), expr.Const(7, 32)): Sat,
		expr.Eq(expr.Mul(x, x), expr.Const(2, 32)):                     Unsat,
	} {
		d := p.draft()
		d.link(cond, inputs)
		s.problem.gather(d.Path, inputs)
		got := s.askZ3(&s.problem, DefaultQueryLimit)
		if got.result != want || want == Sat && !s.problem.accepts(got.model) || got.steps <= z3StartSteps {
			t.Errorf("%v: got %+v, want %v (%v)", cond, got, want, s.shared.Err())
		}
	}
}

// factoring is far too hard: it asks for two factors of a 62-bit prime.
func factoring() (*Path, *expr.Expr) {
	p, _ := Root().NewBytes(8, nil)
	a, b := expr.ZExt(Object{Size: 4}.value(), 64), expr.ZExt(Object{First: 4, Size: 4}.value(), 64)
	return p, expr.Eq(expr.Mul(a, b), expr.Const(1<<62-57, 64))
}

func TestLimitsGiveUnknown(t *testing.T) {
	var steps [2]uint64
	for run := range steps {
		s := NewShared(Config{Z3Library: testenv.Toolchain(t).Z3, QueryLimit: 8_000_000}).NewSolver()
		if fork := s.Branch(factoring()); !fork.Unknown || fork.True != nil || fork.False == nil || s.counts[byZ3] != 1 {
			t.Fatalf("got %+v after %+v", fork, s.counts)
		}
		steps[run] = s.TakeSteps()
	}
	if steps[0] != steps[1] {
		t.Errorf("the same question took %d and %d steps", steps[0], steps[1])
	}
}

func TestInterruptEndsASearch(t *testing.T) {
	shared := NewShared(Config{Z3Library: testenv.Toolchain(t).Z3, QueryLimit: 1 << 50})
	time.AfterFunc(300*time.Millisecond, shared.Interrupt)
	p, cond := factoring()
	inZ3 := make(chan Result)
	go func() {
		s, d, inputs := shared.NewSolver(), p.draft(), []uint32{0}
		d.link(cond, inputs)
		s.problem.gather(d.Path, inputs)
		inZ3 <- s.askZ3(&s.problem, s.limit).result
	}()
	if blasted, asked := shared.NewSolver().Check(p, cond), <-inZ3; blasted != Unknown || asked != Unknown {
		t.Errorf("got %v and %v", blasted, asked)
	}
}

func TestMissingZ3IsReported(t *testing.T) {
	shared := NewShared(Config{Z3Library: t.TempDir() + "/libz3.so", QueryLimit: 8_000_000})
	if got := shared.NewSolver().Check(factoring()); got != Unknown || shared.Err() == nil {
		t.Errorf("got %v and error %v", got, shared.Err())
	}
}
