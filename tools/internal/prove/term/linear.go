package term

import (
	"math/big"
	"slices"
)

var zero, one = big.NewInt(0), big.NewInt(1)

// Power is 2 to the n.
func Power(n int) *big.Int { return new(big.Int).Lsh(one, uint(n)) }

// Mask is the number whose lowest n bits are set.
func Mask(n int) *big.Int { return minus(Power(n), one) }

func plus(a, b *big.Int) *big.Int  { return new(big.Int).Add(a, b) }
func minus(a, b *big.Int) *big.Int { return new(big.Int).Sub(a, b) }
func times(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }

// floor and residue take a positive divisor.
func floor(a, b *big.Int) *big.Int   { return new(big.Int).Div(a, b) }
func residue(a, b *big.Int) *big.Int { return new(big.Int).Mod(a, b) }

// Least is the smallest of the numbers.
func Least(n ...*big.Int) *big.Int { return slices.MinFunc(n, (*big.Int).Cmp) }

// Most is the largest of the numbers.
func Most(n ...*big.Int) *big.Int { return slices.MaxFunc(n, (*big.Int).Cmp) }

// Big is a constant.
func (t *Table) Big(n *big.Int) *Term {
	return t.intern(Term{Op: Sum, Const: n, Low: n, High: n, leaves: 1})
}

// Int is a constant.
func (t *Table) Int(n int64) *Term { return t.Big(big.NewInt(n)) }

// IsConst says whether an integer has folded to a constant, which is then Const.
func (x *Term) IsConst() bool { return x.Op == Sum && len(x.Args) == 0 }

// Int64 gives a constant that fits.
func (x *Term) Int64() (int64, bool) {
	if !x.IsConst() || !x.Const.IsInt64() {
		return 0, false
	}
	return x.Const.Int64(), true
}

// Parts writes any integer as a constant plus multiples of terms that are no sums.
func (x *Term) Parts() (constant *big.Int, atoms []*Term, factors []*big.Int) {
	if x.Op == Sum {
		return x.Const, x.Args, x.Factors
	}
	return zero, []*Term{x}, []*big.Int{one}
}

// sum takes atoms in the order of their making.
func (t *Table) sum(constant *big.Int, atoms []*Term, factors []*big.Int) *Term {
	x := Term{Op: Sum, Const: constant, Low: constant, High: constant}
	for i, atom := range atoms {
		if factor := factors[i]; factor.Sign() != 0 {
			a, b := times(factor, atom.Low), times(factor, atom.High)
			x.Args, x.Factors = append(x.Args, atom), append(x.Factors, factor)
			x.Low, x.High = plus(x.Low, Least(a, b)), plus(x.High, Most(a, b))
		}
	}
	if len(x.Args) == 0 {
		x.leaves = 1
	} else if len(x.Args) == 1 {
		x.leaves = x.Args[0].leaves
	}
	if len(x.Args) == 1 && constant.Sign() == 0 && x.Factors[0].Cmp(one) == 0 {
		return x.Args[0]
	}
	return t.intern(x)
}

// combine applies f to the constants of x and y, and to the two factors of each atom.
func (x *Term) combine(y *Term, f func(a, b *big.Int) *big.Int) *Term {
	xConst, xs, xFactors := x.Parts()
	yConst, ys, yFactors := y.Parts()
	var atoms []*Term
	var factors []*big.Int
	for i, j := 0, 0; i < len(xs) || j < len(ys); {
		switch {
		case j == len(ys) || i < len(xs) && xs[i].id < ys[j].id:
			atoms, factors = append(atoms, xs[i]), append(factors, f(xFactors[i], zero))
			i++
		case i == len(xs) || ys[j].id < xs[i].id:
			atoms, factors = append(atoms, ys[j]), append(factors, f(zero, yFactors[j]))
			j++
		default:
			atoms, factors = append(atoms, xs[i]), append(factors, f(xFactors[i], yFactors[j]))
			i, j = i+1, j+1
		}
	}
	return x.table.sum(f(xConst, yConst), atoms, factors)
}

// each applies f to the constant and to every factor.
func (x *Term) each(f func(*big.Int) *big.Int) *Term {
	return x.combine(x, func(a, _ *big.Int) *big.Int { return f(a) })
}

// Add, Sub, Plus and Times do not wrap.
func (x *Term) Add(y *Term) *Term  { return x.combine(y, plus) }
func (x *Term) Sub(y *Term) *Term  { return x.combine(y, minus) }
func (x *Term) Plus(n int64) *Term { return x.Add(x.table.Int(n)) }
func (x *Term) Times(n *big.Int) *Term {
	return x.each(func(a *big.Int) *big.Int { return times(a, n) })
}

// Stride is the greatest common divisor of the factors, and 0 for a constant.
func (x *Term) Stride() *big.Int {
	_, _, factors := x.Parts()
	stride := new(big.Int)
	for _, factor := range factors {
		stride.GCD(nil, nil, stride, factor)
	}
	return stride
}

// choose keeps what the two sides share outside the choice, where it can cancel.
func (x *Term) choose(a, b *Term) *Term {
	shared := a.combine(b, func(p, q *big.Int) *big.Int {
		if p.Cmp(q) == 0 {
			return p
		}
		return zero
	})
	a, b = a.Sub(shared), b.Sub(shared)
	stride := new(big.Int)
	for _, side := range []*Term{a, b} {
		constant, _, _ := side.Parts()
		stride.GCD(nil, nil, stride, side.Stride()).GCD(nil, nil, stride, constant)
	}
	a, b = a.Div(stride), b.Div(stride)
	const maxLeaves = 160
	choice := Term{Op: Choice, Args: []*Term{x, a, b}, Low: Least(a.Low, b.Low), High: Most(a.High, b.High)}
	if a.leaves > 0 && b.leaves > 0 && a.leaves+b.leaves <= maxLeaves {
		choice.leaves = a.leaves + b.leaves
	}
	return x.table.intern(choice).Times(stride).Add(shared)
}

// overLeaves applies f to each constant of a tree of choices, such as a table that has been read.
func (x *Term) overLeaves(f func(*Term) *Term) *Term {
	if x.IsConst() {
		return f(x)
	}
	when := x.switchOfConstant()
	return when.Pick(x.given(when, 1).overLeaves(f), x.given(when, 2).overLeaves(f))
}

// Div divides by a positive constant, rounding down.
func (x *Term) Div(n *big.Int) *Term {
	whole := x.each(func(a *big.Int) *big.Int {
		if residue(a, n).Sign() == 0 {
			return floor(a, n)
		}
		return zero
	})
	rest := x.Sub(whole.Times(n))
	low, high := floor(rest.Low, n), floor(rest.High, n)
	if low.Cmp(high) == 0 {
		return whole.Add(x.table.Big(low))
	}
	if x.leaves > 0 {
		return x.overLeaves(func(leaf *Term) *Term { return leaf.Div(n) })
	}
	return whole.Add(x.table.intern(Term{Op: Quotient, Args: []*Term{rest}, Const: n, Low: low, High: high}))
}

// Wrap gives the integer from low to low+modulus-1 that is congruent to x.
func (x *Term) Wrap(low, modulus *big.Int) *Term {
	if fitted := x.shiftInto(low, modulus); fitted != nil {
		return fitted
	}
	if x.leaves > 0 {
		return x.overLeaves(func(leaf *Term) *Term { return leaf.Wrap(low, modulus) })
	}
	// Neither a multiple of the modulus nor an earlier wrapping by one changes the result.
	constant, atoms, factors := x.Parts()
	x = x.table.Big(constant)
	for i, atom := range atoms {
		if atom.Op == Wrapped && atom.Const.Cmp(modulus) == 0 {
			atom = atom.Args[0]
		}
		x = x.Add(atom.Times(factors[i]))
	}
	half := new(big.Int).Rsh(modulus, 1)
	x = x.each(func(a *big.Int) *big.Int {
		if a.CmpAbs(half) <= 0 {
			return a
		}
		return minus(residue(plus(a, half), modulus), half)
	})
	if fitted := x.shiftInto(low, modulus); fitted != nil {
		return fitted
	}
	return x.table.intern(Term{Op: Wrapped, Args: []*Term{x}, Const: modulus, Low: low, High: minus(plus(low, modulus), one)})
}

// shiftInto is Wrap if one multiple of the modulus serves all values of x, and otherwise nil.
func (x *Term) shiftInto(low, modulus *big.Int) *Term {
	switch turns := floor(minus(x.Low, low), modulus); {
	case turns.Cmp(floor(minus(x.High, low), modulus)) != 0:
		return nil
	case turns.Sign() == 0:
		return x
	default:
		return x.Sub(x.table.Big(times(turns, modulus)))
	}
}

// Mod is the remainder of Div.
func (x *Term) Mod(n *big.Int) *Term { return x.Wrap(zero, n) }

// Read gives the number that a word of that many bits stands for.
func (x *Term) Read(bits int, signed bool) *Term {
	if signed {
		return x.Wrap(new(big.Int).Neg(Power(bits-1)), Power(bits))
	}
	return x.Mod(Power(bits))
}

// Le, Lt and Eq compare integers.
func (x *Term) Le(y *Term) *Term { return x.Sub(y).compare(Negative) }
func (x *Term) Lt(y *Term) *Term { return y.Le(x).Not() }
func (x *Term) Eq(y *Term) *Term { return x.Sub(y).compare(Zero) }

// IsZero is the formula x == 0.
func (x *Term) IsZero() *Term { return x.compare(Zero) }

// Between is the formula low <= x <= high.
func (x *Term) Between(low, high int64) *Term {
	from, to := big.NewInt(low), big.NewInt(high)
	if constant, _, _ := x.Parts(); !x.IsConst() {
		from = plus(from, residue(minus(constant, from), x.Stride()))
	}
	if from.Cmp(to) > 0 {
		return x.table.False
	}
	return x.table.Big(from).Le(x).And(x.Le(x.table.Big(to)))
}

func (x *Term) compare(op Op) *Term {
	t := x.table
	switch {
	case x.Low.Sign() > 0 || op == Zero && x.High.Sign() < 0:
		return t.False
	case x.IsConst() || op == Negative && x.High.Sign() <= 0:
		return t.True
	}
	if x.leaves > 0 {
		return x.overLeaves(func(leaf *Term) *Term { return leaf.compare(op) })
	}
	constant, _, factors := x.Parts()
	stride := x.Stride()
	switch flipped := factors[0].Sign() < 0; {
	case op == Zero && residue(constant, stride).Sign() != 0:
		return t.False
	case flipped && op == Zero:
		return t.Int(0).Eq(x)
	case flipped:
		return t.Int(1).Le(x).Not()
	}
	// Rounding the constant up keeps the meaning of both comparisons.
	x = x.Add(t.Big(minus(stride, one))).each(func(a *big.Int) *big.Int { return floor(a, stride) })
	return t.intern(Term{Op: op, Args: []*Term{x}})
}
