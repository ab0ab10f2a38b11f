package term

import (
	"fmt"
	"math/big"
)

// What linear arithmetic cannot say exactly is a free function with facts that the true one obeys.
// So a proof may fail for want of precision, but holds of the true operation.

// operation applies a free function, and states its facts the first time.
func (t *Table) operation(name string, low, high *big.Int, x, y *Term, facts func(result *Term) []*Term) *Term {
	result := t.Apply(name, low, high, x, y)
	if !result.IsConst() && result.Facts == nil {
		result.Facts = facts(result)
	}
	return result
}

func ordered(x, y *Term) (*Term, *Term) {
	if x.IsConst() || !y.IsConst() && x.id > y.id {
		return y, x
	}
	return x, y
}

// fewValues bounds the values of an operand that are spelt out one by one.
const fewValues = 64

// fewLeaves does the same for a tree of choices that is combined with another word.
const fewLeaves = 4

// cases applies f to each value that x can have, if they are few. Otherwise it gives nil.
func (x *Term) cases(f func(*big.Int) *Term) *Term {
	if minus(x.High, x.Low).Cmp(big.NewInt(fewValues)) > 0 {
		return nil
	}
	result := f(x.High)
	for n := minus(x.High, one); n.Cmp(x.Low) >= 0; n = minus(n, one) {
		result = x.Le(x.table.Big(n)).Pick(f(n), result)
	}
	return result
}

// Mul is the product, which does not wrap.
func (x *Term) Mul(y *Term) *Term {
	if x, y = ordered(x, y); y.IsConst() {
		return x.Times(y.Const)
	}
	if product := y.cases(x.Times); product != nil {
		return product
	}
	if product := x.cases(y.Times); product != nil {
		return product
	}
	corners := []*big.Int{times(x.Low, y.Low), times(x.Low, y.High), times(x.High, y.Low), times(x.High, y.High)}
	t := x.table
	return t.operation("product", Least(corners...), Most(corners...), x, y, func(product *Term) (facts []*Term) {
		// The sign of (x-a)(y-b) follows from those of its factors.
		for _, a := range []*big.Int{x.Low, zero, one, x.High} {
			for _, b := range []*big.Int{y.Low, zero, one, y.High} {
				shifted := product.Sub(x.Times(b)).Sub(y.Times(a)).Add(t.Big(times(a, b)))
				xAbove, xBelow, yAbove, yBelow := t.Big(a).Le(x), x.Le(t.Big(a)), t.Big(b).Le(y), y.Le(t.Big(b))
				facts = append(facts,
					xAbove.And(yAbove).Or(xBelow.And(yBelow)).Implies(t.Int(0).Le(shifted)),
					xAbove.And(yBelow).Or(xBelow.And(yAbove)).Implies(shifted.Le(t.Int(0))))
			}
		}
		return facts
	})
}

// Divide gives C's quotient and remainder, which round towards zero. With y zero they mean nothing.
func (x *Term) Divide(y *Term) (quotient, remainder *Term) {
	t := x.table
	xBelow, yBelow := x.Lt(t.Int(0)), y.Lt(t.Int(0))
	negate := func(when, n *Term) *Term { return when.Pick(t.Int(0).Sub(n), n) }
	a, b := negate(xBelow, x), negate(yBelow, y)
	if b.IsConst() && b.Const.Sign() > 0 {
		quotient, remainder = a.Div(b.Const), a.Mod(b.Const)
	} else {
		quotient = t.operation("quotient", zero, a.High, a, b, func(q *Term) []*Term {
			return []*Term{q.Le(a), t.Int(2).Le(b).Implies(q.Add(q).Le(a)), b.Eq(t.Int(1)).Implies(q.Eq(a)), a.Lt(b).Implies(q.IsZero())}
		})
		remainder = t.operation("remainder", zero, Least(a.High, b.High), a, b, func(r *Term) []*Term {
			return []*Term{r.Le(a), b.IsZero().Or(r.Lt(b)), a.Lt(b).Implies(r.Eq(a))}
		})
	}
	return negate(xBelow.Pick(yBelow.Not(), yBelow), quotient), negate(xBelow, remainder)
}

// Shift applies f to 2 to the power of x. Outside 0 to bits-1 the result means nothing.
func (x *Term) Shift(bits int, f func(power *big.Int) *Term) *Term {
	last := Least(x.High, big.NewInt(int64(bits-1))).Int64()
	result := f(Power(int(last)))
	for n := last - 1; big.NewInt(n).Cmp(x.Low) >= 0; n-- {
		result = x.Le(x.table.Int(n)).Pick(f(Power(int(n))), result)
	}
	return result
}

// BitAnd takes words of that many bits, as BitOr and BitXor do.
func (x *Term) BitAnd(y *Term, bits int) *Term {
	if x, y = ordered(x, y); y.IsConst() {
		return x.masked(y.Read(bits, false).Const, bits)
	}
	for _, operand := range []*Term{x, y} {
		if when := operand.switchOfConstant(); when != nil && operand.leaves <= fewLeaves {
			return when.Pick(x.given(when, 1).BitAnd(y.given(when, 1), bits), x.given(when, 2).BitAnd(y.given(when, 2), bits))
		}
	}
	x, y = x.Read(bits, false), y.Read(bits, false)
	switch {
	case x == y:
		return x
	case x.isAbove(y) || y.isAbove(x):
		return x.table.Int(0)
	case x.High.Cmp(one) == 0 && y.High.Cmp(one) == 0:
		return x.IsZero().Or(y.IsZero()).Not().Bit()
	}
	return x.table.operation("common", zero, Least(x.High, y.High), x, y, func(common *Term) []*Term {
		return []*Term{common.Le(x), common.Le(y), x.Add(y).Sub(common).Le(x.table.Big(x.span(y))), x.Eq(y).Implies(common.Eq(x))}
	})
}

// switchOfConstant gives the condition of x if it is a constant on one side of a choice, or else nil.
func (x *Term) switchOfConstant() *Term {
	if _, atoms, _ := x.Parts(); len(atoms) == 1 && atoms[0].Op == Choice && (x.leaves > 0 || atoms[0].Args[1].IsConst() || atoms[0].Args[2].IsConst()) {
		return atoms[0].Args[0]
	}
	return nil
}

// given replaces each of the sum's choices on that condition by its argument numbered side.
func (x *Term) given(when *Term, side int) *Term {
	_, atoms, factors := x.Parts()
	for i, atom := range atoms {
		if atom.Op == Choice && atom.Args[0] == when {
			x = x.Add(atom.Args[side].Sub(atom).Times(factors[i]))
		}
	}
	return x
}

// masked adds up the runs of bits that the mask keeps.
func (x *Term) masked(mask *big.Int, bits int) *Term {
	result := x.table.Int(0)
	for from := 0; from < bits; from++ {
		to := from
		for mask.Bit(to) == 1 {
			to++
		}
		if to > from {
			result = result.Add(x.Mod(Power(to)).Div(Power(from)).Times(Power(from)))
			from = to
		}
	}
	return result
}

// isAbove says whether every bit of x lies above every bit of y.
func (x *Term) isAbove(y *Term) bool {
	constant, _, _ := x.Parts()
	unit := Power(y.High.BitLen())
	return residue(constant, unit).Sign() == 0 && residue(x.Stride(), unit).Sign() == 0
}

// span has every bit that x or y can have.
func (x *Term) span(y *Term) *big.Int { return Mask(Most(x.High, y.High).BitLen()) }

// BitOr is the sum, less the common bits.
func (x *Term) BitOr(y *Term, bits int) *Term { return x.lessCommon(y, bits, 1) }

// BitXor is the sum, less twice the common bits.
func (x *Term) BitXor(y *Term, bits int) *Term { return x.lessCommon(y, bits, 2) }

func (x *Term) lessCommon(y *Term, bits int, count int64) *Term {
	x, y = ordered(x.Read(bits, false), y.Read(bits, false))
	exact := x.Add(y).Sub(x.BitAnd(y, bits).Times(big.NewInt(count)))
	if exact.Low.Sign() >= 0 && exact.High.Cmp(x.span(y)) <= 0 {
		return exact
	}
	// A name of its own gives the result tighter bounds than its parts add up to.
	return x.table.operation(fmt.Sprint("joined", count), zero, x.span(y), x, y, func(result *Term) []*Term {
		return []*Term{result.Eq(exact)}
	})
}
