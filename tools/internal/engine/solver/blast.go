package solver

import (
	"math/bits"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/solver/sat"
)

// word returns the bits of a node. Known bits become constants, which shrinks
// what is built on them; those that the constraints imply are also asserted.
func (b *blaster) word(at int32) sat.Word {
	if b.words[at] != nil {
		return b.words[at]
	}
	width, given, implied := b.pr.Nodes[at].Width(), &b.given[at], &b.pr.facts[at]
	word := b.Const(given.Ones, width)
	if !given.IsExact() && !b.tooLarge() {
		for i, l := range b.sketch(at) {
			switch {
			case (given.Zeros|given.Ones)>>i&1 != 0:
			case implied.Ones>>i&1 != 0:
				b.Require(l)
				word[i] = sat.True
			case implied.Zeros>>i&1 != 0:
				b.Require(l.Not())
			default:
				word[i] = l
			}
		}
	}
	b.words[at] = word
	return word
}

func (b *blaster) build(at int32) sat.Word {
	n, pr := &b.pr.Nodes[at], b.pr
	width := n.Width()
	if n.Op() == expr.OpInput {
		return b.input(at)
	}
	if truth := pr.truth(at); truth != nil {
		slot := pr.slot[at]
		return b.flag(b.member(b.word(pr.Inputs[slot]), truth.And(pr.domains[slot]), truth.Not().And(pr.domains[slot]), 0, 8))
	}
	if n.Op() == expr.OpEq {
		return b.flag(b.equal(n.A, n.B))
	}
	x := b.word(n.A)
	switch n.Op() {
	case expr.OpExtract:
		return x[n.Aux():][:width]
	case expr.OpZExt:
		return b.Extend(x, width, sat.False)
	case expr.OpSExt:
		return b.Extend(x, width, x.Sign())
	case expr.OpNot:
		return b.Bitwise(b.Xor, x, b.Extend(nil, width, sat.True))
	case expr.OpRead:
		return b.read(n, x)
	case expr.OpSelect:
		switch x[0] {
		case sat.True:
			return b.word(n.B)
		case sat.False:
			return b.word(n.C)
		}
		return b.Select(x[0], b.word(n.B), b.word(n.C))
	}
	return b.binary(n.Op(), x, b.word(n.B))
}

func (b *blaster) binary(op expr.Op, x, y sat.Word) sat.Word {
	switch op {
	case expr.OpConcat:
		joined := b.Extend(y, len(x)+len(y), sat.False)
		copy(joined[len(y):], x)
		return joined
	case expr.OpAnd:
		return b.Bitwise(b.And, x, y)
	case expr.OpOr:
		return b.Bitwise(b.Or, x, y)
	case expr.OpXor:
		return b.Bitwise(b.Xor, x, y)
	case expr.OpAdd:
		sum, _ := b.Sum(x, y, sat.False)
		return sum
	case expr.OpSub:
		difference, _ := b.Sum(x, y, sat.True)
		return difference
	case expr.OpMul:
		return b.Product(x, y)
	case expr.OpUDiv:
		quotient, _ := b.Divide(x, y)
		return quotient
	case expr.OpURem:
		_, remainder := b.Divide(x, y)
		return remainder
	case expr.OpSDiv:
		quotient, _ := b.Divide(b.magnitude(x), b.magnitude(y))
		return b.NegateIf(b.Xor(x.Sign(), y.Sign()), quotient)
	case expr.OpSRem:
		_, remainder := b.Divide(b.magnitude(x), b.magnitude(y))
		return b.NegateIf(x.Sign(), remainder)
	case expr.OpShl, expr.OpLShr:
		return b.Shift(x, y, op == expr.OpShl, sat.False)
	case expr.OpAShr:
		return b.Shift(x, y, false, x.Sign())
	}
	return b.flag(b.predicate(op, x, y))
}

func (b *blaster) predicate(op expr.Op, x, y sat.Word) sat.Lit {
	switch op {
	case expr.OpUlt, expr.OpSlt:
		return b.Less(x, y, op == expr.OpSlt)
	case expr.OpUAddOverflow:
		_, carry := b.Sum(x, y, sat.False)
		return carry
	case expr.OpSAddOverflow:
		sum, _ := b.Sum(x, y, sat.False)
		return b.And(b.Xor(x.Sign(), sum.Sign()), b.Xor(y.Sign(), sum.Sign()))
	case expr.OpSSubOverflow:
		difference, _ := b.Sum(x, y, sat.True)
		return b.And(b.Xor(x.Sign(), difference.Sign()), b.Xor(x.Sign(), y.Sign()))
	case expr.OpUMulOverflow:
		return b.ProductOverflows(x, y)
	case expr.OpSMulOverflow:
		// A negative product may be one greater in magnitude than a positive one.
		greatest := b.Extend(nil, len(x), b.Xor(x.Sign(), y.Sign()).Not())
		greatest[len(x)-1] = greatest.Sign().Not()
		x, y = b.magnitude(x), b.magnitude(y)
		return b.Or(b.ProductOverflows(x, y), b.Less(greatest, b.Product(x, y), false))
	}
	panic("solver: no circuit for " + op.String())
}

func (b *blaster) flag(l sat.Lit) sat.Word { return b.Extend(nil, 1, l) }

func (b *blaster) magnitude(x sat.Word) sat.Word { return b.NegateIf(x.Sign(), x) }

func (b *blaster) input(at int32) sat.Word {
	given, values := &b.given[at], b.pr.domains[b.pr.slot[at]]
	word := b.Const(given.Ones, 8)
	for i := range word {
		if (given.Zeros|given.Ones)>>i&1 == 0 {
			word[i] = b.Free()
		}
	}
	b.Require(b.member(word, values, values.Not(), 0, 8))
	return word
}

// member returns a literal that is true for the bytes of yes and false for those of no,
// among the 2^level values from start.
func (b *blaster) member(x sat.Word, yes, no expr.ByteSet, start, level int) sat.Lit {
	end := start + 1<<level
	switch {
	case yes.Next(start) >= end:
		return sat.False
	case no.Next(start) >= end:
		return sat.True
	}
	level--
	switch x[level] {
	case sat.True:
		return b.member(x, yes, no, start+1<<level, level)
	case sat.False:
		return b.member(x, yes, no, start, level)
	}
	return b.Mux(x[level], b.member(x, yes, no, start+1<<level, level), b.member(x, yes, no, start, level))
}

func (b *blaster) read(n *expr.Node, offset sat.Word) sat.Word {
	table, width, bounds := n.Table(), n.Width(), &b.given[n.A]
	var tree func(start uint64, level int) sat.Word
	tree = func(start uint64, level int) sat.Word {
		if level == 0 || start >= table.Len() || start > bounds.UMax || b.tooLarge() {
			return b.Const(table.At(start, width/8), width)
		}
		level--
		switch upper := start | 1<<level; {
		case offset[level] == sat.True || upper <= bounds.UMin:
			return tree(upper, level)
		case offset[level] == sat.False:
			return tree(start, level)
		default:
			b.Ticks += uint64(width)
			return b.Select(offset[level], tree(upper, level), tree(start, level))
		}
	}
	inside := b.Less(offset, b.Const(table.Len(), 64), false)
	return b.Select(inside, tree(0, bits.Len64(table.Len())), b.Const(0, width))
}
