package solver

import (
	"testing"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/expr/exprtest"
)

// sweep answers whether cond can hold on that many free inputs, by the sweep alone.
func sweep(t *testing.T, inputs int, cond *expr.Expr) answer {
	t.Helper()
	s := NewShared(Config{}).NewSolver()
	p, _ := Root().NewBytes(inputs, nil)
	ids := make([]uint32, inputs)
	for id := range ids {
		ids[id] = uint32(id)
	}
	d := p.draft()
	d.link(cond, ids)
	s.problem.gather(d.Path, ids)
	s.sweeper.start(&s.problem)
	a := s.sweeper.advance(DefaultQueryLimit, DefaultQueryLimit)
	if a.result == Sat && !s.problem.accepts(a.model) {
		t.Fatalf("%v does not satisfy %v", a.model, cond)
	}
	return a
}

func TestSweepFollowsASmallStateOverManyInputs(t *testing.T) {
	const inputs = 64
	k := func(v uint64) *expr.Expr { return expr.Const(v, 16) }
	// Modulo 7, products of 2 and 4 give only 1, 2 and 4.
	product := k(1)
	for id := range uint32(inputs) {
		product = expr.URem(expr.Mul(product, expr.Select(expr.Eq(expr.Input(id), expr.Const('x', 8)), k(2), k(4))), k(7))
	}
	for value, want := range map[uint64]Result{1: Sat, 2: Sat, 3: Unsat, 4: Sat, 5: Unsat, 6: Unsat} {
		if got := sweep(t, inputs, expr.Eq(product, k(value))); got.result != want || got.steps > 1_000_000 {
			t.Errorf("product %d: got %v in %d steps, want %v", value, got.result, got.steps, want)
		}
	}
}

func TestSweepGivesUpOnTooManyStates(t *testing.T) {
	hash := expr.Const(7, 32)
	for id := range uint32(6) {
		hash = expr.Mul(expr.Xor(hash, exprtest.Extend(exprtest.Input(int(id)), 32, false).Expr), expr.Const(0x01000193, 32))
	}
	if got := sweep(t, 6, expr.Eq(hash, expr.Const(0xdeadbeef, 32))); got.result != Unknown {
		t.Errorf("got %v, want unknown", got.result)
	}
}
