package solver

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/expr/exprtest"
)

var scale = flag.Uint64("scale", 1, "multiplies the number of random cases")

func modelOf(p *Path) []byte {
	model := make([]byte, p.inputs)
	for id := range model {
		_, model[id] = p.cell(uint32(id))
	}
	return model
}

// onlyValue returns the value of e in the model, and whether e can have no other.
func onlyValue(s *Solver, p *Path, e *expr.Expr) (uint64, bool) {
	value := s.EvalConst(p, e)
	return value.Value(), s.Check(p, expr.Ne(e, value)) == Unsat
}

// smallWorld returns a path whose inputs have few values, and all its models.
func smallWorld(s *Solver, g *exprtest.Generator) (*Path, [][]byte) {
	p, _ := Root().NewBytes(g.Inputs, nil)
	models := [][]byte{nil}
	for id := range g.Inputs {
		var values expr.ByteSet
		start, run := g.Bytes()[0], g.IntN(2) == 0
		for i := range []int{0, 200, 20, 7, 5}[g.Inputs] {
			if run {
				values.Add(start + byte(i))
			} else {
				values.Add(g.Bytes()[0])
			}
		}
		member := expr.False
		var longer [][]byte
		for v := values.Next(0); v < 256; v = values.Next(v + 1) {
			member = expr.Or(member, expr.Eq(expr.Input(uint32(id)), expr.Const(uint64(v), 8)))
			for _, model := range models {
				longer = append(longer, append(slices.Clone(model), byte(v)))
			}
		}
		p, _ = s.Assume(p, member)
		models = longer
	}
	return p, models
}

// split sorts models by the value of a condition, which folding tests vouch for.
func split(models [][]byte, cond *expr.Expr) (sides [2][][]byte) {
	var program expr.Program
	root := program.Add(cond)
	for _, model := range models {
		exprtest.Load(&program, model)
		sides[program.Values[root]] = append(sides[program.Values[root]], model)
	}
	return sides
}

func TestBranchesAgreeWithTryingEveryInput(t *testing.T) {
	s := NewShared(Config{}).NewSolver()
	tabulated := 0
	for seed := range 800 * *scale {
		g := exprtest.New(seed, 1+int(seed%4))
		p, models := smallWorld(s, g)
		for step := range 8 {
			cond := g.Term(1, 1+g.IntN(3))
			if g.IntN(2) == 0 {
				cond = g.Condition(g.IntN(3))
			}
			where := fmt.Sprintf("seed %d, step %d: %v", seed, step, cond.Expr)
			fork, sides := s.Branch(p, cond.Expr), split(models, cond.Expr)
			paths := [...]*Path{fork.False, fork.True}
			for side, next := range paths {
				if fork.Unknown || (next != nil) != (len(sides[side]) > 0) {
					t.Fatalf("%s: side %d has %d models, but the fork is %+v", where, side, len(sides[side]), fork)
				}
				if next != nil && !slices.ContainsFunc(sides[side], func(m []byte) bool { return slices.Equal(m, modelOf(next)) }) {
					t.Fatalf("%s: %v is no model of side %d", where, modelOf(next), side)
				}
			}
			side := g.IntN(2)
			if paths[side] == nil || len(sides[side]) < len(sides[1-side])/8 {
				side = 1 - side
			}
			p, models = paths[side], sides[side]
			if p.survivors != nil {
				tabulated++
			}
			checkValues(t, where, s, p, models, g.Term(g.Width(), 2).Expr)
		}
	}
	if tabulated == 0 {
		t.Error("no path had a table of survivors")
	}
}

func checkValues(t *testing.T, where string, s *Solver, p *Path, models [][]byte, e *expr.Expr) {
	t.Helper()
	simple := s.Simplify(p, e)
	var program expr.Program
	plain, folded := program.Add(e), program.Add(simple)
	var values []uint64
	for _, model := range models {
		exprtest.Load(&program, model)
		value := program.Values[plain]
		if program.Values[folded] != value || !simple.Facts().Allows(value, e.Width()) {
			t.Fatalf("%s: on %v, %v is %#x, but it became %v in %+x", where, model, e, value, simple, *simple.Facts())
		}
		values = append(values, value)
	}
	low, _ := s.minimise(p, e, math.MaxUint64)
	high, _ := s.minimise(p, expr.Not(e), math.MaxUint64)
	least, greatest := s.Eval(low, e), s.Eval(high, e)
	if _, unique := onlyValue(s, p, e); least != slices.Min(values) || greatest != slices.Max(values) || unique != (least == greatest) {
		t.Fatalf("%s: %v spans %#x to %#x, not %#x to %#x", where, e, slices.Min(values), slices.Max(values), least, greatest)
	}
}

// Small problems never reach the later rungs by themselves, so this drives each one directly.
func TestEveryRungAgreesWithEnumeration(t *testing.T) {
	s := NewShared(Config{}).NewSolver()
	for seed := range 2500 * *scale {
		g := exprtest.New(seed, 2+int(seed%3))
		p, _ := smallWorld(s, g)
		d, inputs := p.draft(), []uint32{0, 1, 2, 3}[:g.Inputs]
		for range 1 + g.IntN(3) {
			cond := g.Condition(g.IntN(4))
			if cond.Value(modelOf(p)).Sign() == 0 != (g.IntN(3) == 0) {
				cond = exprtest.Not(cond)
			}
			d.link(cond.Expr, inputs)
		}
		pr := &s.problem
		pr.gather(d.Path, inputs)
		want := pr.enumerate()
		if !pr.propagate() || s.orderer.contradicts(pr) || s.refuteByCases(pr, 0, new(uint64)) {
			if want.result != Unsat {
				t.Fatalf("seed %d: a satisfiable problem was refuted", seed)
			}
			continue
		}
		if s.editor.repair(pr, patientMoves) && !pr.accepts(pr.model()) {
			t.Fatalf("seed %d: the edited model is wrong", seed)
		}
		if len(pr.Inputs) == 0 { // propagation settles constants
			continue
		}
		s.blaster.start(pr, DefaultQueryLimit)
		s.sweeper.start(pr)
		// Short turns, so that each method resumes after the other has used the problem.
		blasted, swept := answer{result: Unknown}, answer{result: Unknown}
		for turn := uint64(1); turn < DefaultQueryLimit && (blasted.result == Unknown || swept.result == Unknown); turn *= 2 {
			if blasted.result == Unknown {
				blasted = s.blaster.advance(turn, &s.shared.interrupted)
			}
			if swept.result == Unknown {
				swept = s.sweeper.advance(turn, turn)
			}
		}
		for _, got := range []answer{blasted, swept, s.bisector.solve(pr, DefaultQueryLimit)} {
			if got.result != want.result || got.result == Sat && !pr.accepts(got.model) {
				t.Fatalf("seed %d: %s says %v with %v, want %v", seed, rungNames[got.rung], got.result, got.model, want.result)
			}
		}
	}
}

// linearTerm is a small sum of the inputs, which may wrap or not.
func linearTerm(g *exprtest.Generator, width, depth int) *expr.Expr {
	switch kind := g.IntN(8); {
	case depth == 0 && kind == 0:
		return g.Constant(width).Expr
	case depth == 0:
		return exprtest.Extend(exprtest.Input(g.IntN(g.Inputs)), width, kind == 1).Expr
	case kind == 0:
		return expr.Mul(linearTerm(g, width, depth-1), expr.Const(g.Uint64N(9)-4, width))
	case kind == 1:
		return expr.SExt(linearTerm(g, 8+g.IntN(2), depth-1), width)
	case kind == 2:
		divide := []func(a, b *expr.Expr) *expr.Expr{expr.UDiv, expr.URem}[g.IntN(2)]
		return divide(linearTerm(g, width, depth-1), expr.Const(3+2*g.Uint64N(2), width))
	case kind < 6:
		return expr.Add(linearTerm(g, width, depth-1), linearTerm(g, width, g.IntN(depth)))
	}
	return expr.Sub(linearTerm(g, width, depth-1), linearTerm(g, width, g.IntN(depth)))
}

func TestLinearReasoningRefutesOnlyTheImpossible(t *testing.T) {
	tests := []func(a, b *expr.Expr) *expr.Expr{
		expr.Ult, expr.Ule, expr.Slt, expr.Sle, expr.Eq, expr.Ne,
		func(a, b *expr.Expr) *expr.Expr {
			return expr.And(expr.Not(expr.SAddOverflow(a, b)), expr.Slt(expr.Add(a, b), a))
		},
		func(a, b *expr.Expr) *expr.Expr {
			return expr.And(expr.Not(expr.SSubOverflow(a, b)), expr.Slt(expr.Sub(a, b), b))
		},
		func(a, b *expr.Expr) *expr.Expr { return expr.And(expr.Ult(b, a), expr.Ult(expr.Sub(a, b), b)) },
	}
	s, refuted := NewShared(Config{}).NewSolver(), 0
	for seed := range 2500 * *scale {
		g := exprtest.New(seed, 2+int(seed%2))
		p, _ := smallWorld(s, g)
		d, inputs, width := p.draft(), []uint32{0, 1, 2}[:g.Inputs], []int{8, 9, 32, 64}[g.IntN(4)]
		for range 2 + g.IntN(3) {
			d.link(tests[g.IntN(len(tests))](linearTerm(g, width, g.IntN(3)), linearTerm(g, width, g.IntN(3))), inputs)
		}
		pr := &s.problem
		pr.gather(d.Path, inputs)
		if pr.propagate() && s.refuteByCases(pr, 0, new(uint64)) {
			refuted++
			if want := pr.enumerate(); want.result != Unsat {
				t.Fatalf("seed %d: refuted, but %v is a solution", seed, want.model)
			}
		}
	}
	if refuted < 40 {
		t.Errorf("only %d problems were refuted", refuted)
	}
}

// transcript walks a random path and lists all that the solver said.
func transcript(s *Solver, seed uint64) []string {
	g := exprtest.New(seed, 4)
	g.Widths = []int{8, 16}
	p, _ := Root().NewBytes(g.Inputs, nil)
	var lines []string
	for range 6 {
		fork := s.Branch(p, g.Condition(2).Expr)
		if p = fork.True; p == nil || fork.False != nil && g.IntN(2) == 0 {
			p = fork.False
		}
		lines = append(lines, fmt.Sprintf("%v %v %x %d", fork.True != nil, fork.False != nil, modelOf(p), s.TakeSteps()))
	}
	return append(lines, fmt.Sprint(s.Witness(p, []Object{{"x", 0, 3}, {"x.len", 3, 1}}, nil, true), s.TakeSteps()))
}

func TestCachesCannotBeObserved(t *testing.T) {
	warm := NewShared(Config{})
	for seed := range 150 * *scale {
		want := transcript(NewShared(Config{}).NewSolver(), seed)
		results := make(chan []string)
		for range 3 {
			go func() { results <- transcript(warm.NewSolver(), seed) }()
		}
		for range 3 {
			if got := <-results; !slices.Equal(got, want) {
				t.Errorf("seed %d: with a warm cache\n%q\nbut with a cold one\n%q", seed, got, want)
			}
		}
	}
}

func TestOrderingsAreCountedExactly(t *testing.T) {
	s := NewShared(Config{}).NewSolver()
	p, _ := Root().NewBytes(16, nil)
	paths := []*Path{p}
	for i := range uint32(4) {
		for j := range i {
			a, b := Object{First: 4 * i, Size: 4}.value(), Object{First: 4 * j, Size: 4}.value()
			for _, cond := range []*expr.Expr{expr.Slt(a, b), expr.Eq(a, b)} {
				var next []*Path
				for _, p := range paths {
					fork := s.Branch(p, cond)
					next = append(next, fork.True, fork.False)
				}
				paths = slices.DeleteFunc(next, func(p *Path) bool { return p == nil })
			}
		}
	}
	if len(paths) != 75 { // the weak orderings of four things
		t.Errorf("got %d paths, want 75", len(paths))
	}
}

func TestTooDeepAConditionIsUnknown(t *testing.T) {
	s := NewShared(Config{}).NewSolver()
	p, _ := Root().NewBytes(2, []byte{3, 1})
	x := Object{Size: 2}.value()
	hash, want := x, uint16(259)
	for range expr.MaxDepth {
		hash, want = expr.Xor(expr.Mul(hash, expr.Const(31, 16)), x), want*31^259
	}
	fork := s.Branch(p, expr.Eq(hash, expr.Const(uint64(want), 16)))
	if !fork.Unknown || fork.True == nil || fork.False != nil {
		t.Fatalf("got %+v", fork)
	}
	if value, unique := onlyValue(s, fork.True, x); value != 259 || !unique {
		t.Errorf("the side that was taken allows inputs that may not take it: %d, unique %v", value, unique)
	}
}

func TestManyInputsKeepTheirValues(t *testing.T) {
	s := NewShared(Config{}).NewSolver()
	p, _ := Root().NewBytes(70000, nil)
	root := p
	ids := []uint32{69999, 0, 513, 7, 8, 4096, 64, 40000}
	for _, id := range ids {
		p, _ = s.Assume(p, exprtest.Apply("=", exprtest.Input(int(id)), exprtest.Const(big.NewInt(int64(id%251+1)), 8)).Expr)
	}
	for _, id := range ids {
		if value, unique := onlyValue(s, p, expr.Input(id)); !unique || value != uint64(id%251+1) {
			t.Errorf("input %d is %d, unique %v", id, value, unique)
		}
		if _, unique := onlyValue(s, root, expr.Input(id)); unique {
			t.Errorf("input %d changed on the parent path", id)
		}
	}
}
