package term_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"rules_hunt/tools/internal/prove/term"
	"rules_hunt/tools/internal/testenv"
)

// A word is a term with the 16 bits that it must be able to stand for.
type word struct {
	*term.Term
	value uint16
	exact bool // it can stand for nothing else
}

const bits = 16

func combine(r *rand.Rand, a, b word) word {
	x, y, signed := a.Read(bits, false), b.Read(bits, false), a.Read(bits, true)
	exact, amount := a.exact && b.exact, y.Mod(big.NewInt(bits))
	linear := exact && (x.IsConst() || y.IsConst())
	switch choice := r.IntN(12); {
	case choice == 0:
		return word{a.Sub(b.Term), a.value - b.value, exact}
	case choice == 1:
		return word{a.Mul(b.Term), a.value * b.value, linear}
	case choice == 2:
		return word{a.BitAnd(b.Term, bits), a.value & b.value, linear}
	case choice == 3:
		return word{a.BitOr(b.Term, bits), a.value | b.value, linear}
	case choice == 4:
		return word{a.BitXor(b.Term, bits), a.value ^ b.value, linear}
	case choice == 5:
		return word{amount.Shift(bits, signed.Div), uint16(int16(a.value) >> (b.value % bits)), exact}
	case choice == 6 && b.value != 0:
		quotient, _ := signed.Divide(b.Read(bits, true))
		return word{quotient, uint16(int32(int16(a.value)) / int32(int16(b.value))), exact && y.IsConst()}
	case choice == 7 && b.value != 0:
		_, remainder := signed.Divide(b.Read(bits, true))
		return word{remainder, uint16(int32(int16(a.value)) % int32(int16(b.value))), exact && y.IsConst()}
	case choice == 8:
		return word{signed.Lt(b.Read(bits, true)).Pick(a.Term, b.Term), uint16(min(int16(a.value), int16(b.value))), exact}
	case choice == 9:
		return word{x.Eq(y).Or(x.Between(3, 200)).Bit(), map[bool]uint16{true: 1}[a.value == b.value || 3 <= a.value && a.value <= 200], exact}
	case choice == 10:
		return word{a.Read(8, true), uint16(int8(a.value)), a.exact}
	}
	return word{a.Add(b.Term), a.value + b.value, exact}
}

func TestWordsAgreeWithTheMachine(t *testing.T) {
	z3, err := term.OpenZ3(testenv.Toolchain(t).Z3)
	if err != nil {
		t.Fatal(err)
	}
	const rounds, limit = 400, 200_000
	z3.Budget = rounds * limit
	r, table, solver := rand.New(rand.NewPCG(1, 2)), term.NewTable(), z3.NewSolver()
	defer solver.Close()
	decided := 0
	for round := range rounds {
		solver.Push()
		var words []word
		for i := range 4 {
			n := []int64{0, 1, -1, 8, 255, -32768, 32767, r.Int64N(1<<bits) - 1<<15, r.Int64N(64)}[r.IntN(9)]
			x := table.Int(n)
			if spread := int64(1) << r.IntN(bits); i > 0 {
				x = table.Fresh(big.NewInt(n-r.Int64N(spread)), big.NewInt(n+r.Int64N(spread)+1))
				solver.Assert(x.Eq(table.Int(n)))
			}
			words = append(words, word{x, uint16(n), true})
		}
		for range 5 {
			words = append(words, combine(r, words[len(words)-1-r.IntN(2)], words[r.IntN(len(words))]))
		}
		last := words[len(words)-1]
		right := last.Read(bits, false).Eq(table.Int(int64(last.value)))
		switch answer := solver.Check(limit, right); {
		case answer == term.Impossible:
			t.Errorf("round %d: the term cannot be %d", round, last.value)
		case last.exact && solver.Check(limit, right.Not()) == term.Possible:
			t.Errorf("round %d: the term can be other than %d", round, last.value)
		case answer == term.Possible:
			decided++
		}
		solver.Pop()
	}
	if solver.Err != nil || decided < rounds*9/10 {
		t.Errorf("%d of %d rounds were decided: %v", decided, rounds, solver.Err)
	}
}
