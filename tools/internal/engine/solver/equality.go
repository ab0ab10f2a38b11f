package solver

import (
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/solver/sat"
)

// An array that is written at symbolic indices holds selects among the values that were stored. To
// compare such a cell, the blaster compares those values, and selects among the answers. The search
// is then over which value lies where, and need not follow each bit through every select.

// maxComparisons bounds the pairs that one problem compares in that way, for each of its nodes.
const maxComparisons = 4

// equal is the literal for two nodes being equal, when both are extended with zeros.
func (b *blaster) equal(x, y int32) sat.Lit {
	x, y = b.unextended(x), b.unextended(y)
	if b.pr.Nodes[x].Op() != expr.OpSelect {
		x, y = y, x
	}
	pair := [2]int32{min(x, y), max(x, y)}
	if known, found := b.comparisons[pair]; found {
		return known
	}
	var same sat.Lit
	switch n := &b.pr.Nodes[x]; {
	case x == y:
		same = sat.True
	case n.Op() == expr.OpSelect && !b.given[x].IsExact() && len(b.comparisons) < maxComparisons*len(b.pr.Nodes):
		b.comparisons[pair] = sat.False // it counts from now on; nothing below refers to it
		same = b.Mux(b.word(n.A)[0], b.equal(n.B, y), b.equal(n.C, y))
	default:
		width := max(n.Width(), b.pr.Nodes[y].Width())
		same = b.Equal(b.Extend(b.word(x), width, sat.False), b.Extend(b.word(y), width, sat.False))
	}
	b.comparisons[pair] = same
	return same
}

func (b *blaster) unextended(at int32) int32 {
	for b.pr.Nodes[at].Op() == expr.OpZExt {
		at = b.pr.Nodes[at].A
	}
	return at
}
