package solver

import (
	"testing"

	"rules_hunt/tools/internal/engine/expr"
)

func TestWitnesses(t *testing.T) {
	text, length, number := Object{"stdin", 0, 6}, Object{"stdin.len", 6, 4}, Object{"x", 10, 4}
	n, x := length.value(), number.value()
	k := func(v int) *expr.Expr { return expr.Const(uint64(v), 32) }
	at := func(i uint32) *expr.Expr { return expr.ZExt(expr.Input(i), 32) }
	for name, c := range map[string]struct {
		holds, prefer []*expr.Expr
		text          string
		number        int32
	}{
		"nothing needed":   {},
		"shortest":         {holds: []*expr.Expr{expr.Ugt(n, k(2))}, text: "aaa"},
		"unprintable":      {holds: []*expr.Expr{expr.Ugt(n, k(0)), expr.Ugt(at(0), k(200))}, text: "\xc9"},
		"related bytes":    {holds: []*expr.Expr{expr.Ugt(n, k(1)), expr.Eq(expr.Add(at(0), at(1)), k(160))}, text: "a?"},
		"length and value": {holds: []*expr.Expr{expr.Eq(expr.Add(n, x), k(1000))}, number: 1000},
		"small negative":   {holds: []*expr.Expr{expr.Slt(x, k(-300))}, number: -301},
		"any negative":     {holds: []*expr.Expr{expr.Slt(x, k(0))}, number: -1},
		"a multiple":       {holds: []*expr.Expr{expr.Eq(expr.SRem(x, k(7)), k(0)), expr.Sgt(x, k(40))}, number: 42},
		"preferences": {
			holds:  []*expr.Expr{expr.Ne(x, k(5))},
			prefer: []*expr.Expr{expr.Eq(x, k(5)), expr.Eq(x, k(9)), expr.Eq(n, k(1)), expr.Eq(at(0), k('Z'))},
			text:   "Z", number: 9,
		},
	} {
		s := NewShared(Config{}).NewSolver()
		p, _ := Root().NewBytes(14, []byte{255, 255, 255, 255, 255, 255, 6, 0, 0, 0, 9, 9, 9, 9})
		for _, cond := range append(c.holds, expr.Ule(n, k(6))) {
			p, _ = s.Assume(p, cond)
		}
		w := s.Witness(p, []Object{text, length, number}, c.prefer, true)
		got := int32(w[2][0]) | int32(w[2][1])<<8 | int32(w[2][2])<<16 | int32(w[2][3])<<24
		if string(w[0][:w[1][0]]) != c.text || got != c.number {
			t.Errorf("%s: got %q and %d, want %q and %d", name, w[0][:w[1][0]], got, c.text, c.number)
		}
	}
}
