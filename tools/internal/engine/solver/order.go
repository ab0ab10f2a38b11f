package solver

import "rules_hunt/tools/internal/engine/expr"

// maxOrdered is the most terms that the orderer relates; one word holds a set of them.
const maxOrdered = 64

// orderer finds comparisons that contradict each other through transitivity,
// such as a < b, b <= c, c <= a, which ranges alone would take 2^32 rounds to see.
type orderer struct {
	terms  []int32
	atMost [maxOrdered]uint64 // atMost[i] holds each j with term i <= term j
	apart  [][2]int           // pairs of terms that differ
}

func (o *orderer) contradicts(pr *problem) bool {
	return o.contradictsIn(pr, expr.OpSlt) || o.contradictsIn(pr, expr.OpUlt)
}

func (o *orderer) contradictsIn(pr *problem, order expr.Op) bool {
	o.terms, o.apart = o.terms[:0], o.apart[:0]
	for at := range pr.Nodes {
		n := &pr.Nodes[at]
		op := n.Op()
		if op < expr.OpEq || op > expr.OpSlt || !pr.facts[at].IsExact() || pr.Nodes[n.B].IsConst() {
			continue
		}
		// The two orders agree on values that are not negative.
		if op != expr.OpEq && op != order && (pr.facts[n.A].SMin < 0 || pr.facts[n.B].SMin < 0) {
			continue
		}
		if a, b := o.term(n.A), o.term(n.B); a >= 0 && b >= 0 {
			o.relate(op == expr.OpEq, pr.facts[at].UMin == 1, a, b)
		}
	}
	for via := range o.terms {
		for i := range o.terms {
			if o.atMost[i]>>via&1 != 0 {
				o.atMost[i] |= o.atMost[via]
			}
		}
	}
	for _, pair := range o.apart {
		if a, b := pair[0], pair[1]; o.atMost[a]>>b&(o.atMost[b]>>a)&1 != 0 {
			return true
		}
	}
	return false
}

// relate records a == b or a < b, or the negation of either.
func (o *orderer) relate(equality, holds bool, a, b int) {
	if holds {
		o.atMost[a] |= 1 << b
	}
	if holds == equality {
		o.atMost[b] |= 1 << a
	} else {
		o.apart = append(o.apart, [2]int{a, b})
	}
}

func (o *orderer) term(at int32) int {
	for i, known := range o.terms {
		if known == at {
			return i
		}
	}
	if len(o.terms) == maxOrdered {
		return -1
	}
	o.atMost[len(o.terms)] = 0
	o.terms = append(o.terms, at)
	return len(o.terms) - 1
}
