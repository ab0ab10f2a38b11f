package solver

import "rules_hunt/tools/internal/engine/expr"

const propagationRounds = 4

// assumeLittle gives each node the facts that it was built with, to guide a first edit.
func (pr *problem) assumeLittle() {
	for i := range pr.Nodes {
		pr.facts[i] = *pr.Nodes[i].Facts()
	}
}

// implied returns the facts of a node that follow from those of its operands.
func (pr *problem) implied(at int32, facts []expr.Facts) expr.Facts {
	n := &pr.Nodes[at]
	switch n.Op() {
	case expr.OpConst:
		return *n.Facts()
	case expr.OpInput:
		return pr.domains[pr.slot[at]].Facts()
	}
	if truth := pr.truth(at); truth != nil {
		values := &pr.domains[pr.slot[at]]
		if allowed := values.And(*truth); allowed.IsEmpty() || allowed == *values {
			return *expr.Bool(!allowed.IsEmpty()).Facts()
		}
		return expr.Anything(1)
	}
	// An absent operand is the constant node 0, which no operation reads.
	return n.Transfer(&facts[n.A], &facts[n.B], &facts[n.C])
}

// propagate tightens facts and domains up and down the problem, and returns
// false if they contradict each other.
func (pr *problem) propagate() bool {
	pr.propagateForward()
	for _, root := range pr.roots {
		if !pr.tighten(root, expr.True.Facts()) {
			return false
		}
	}
	return pr.settle()
}

// propagateForward gives each node the facts that follow from the domains.
func (pr *problem) propagateForward() {
	pr.pending, pr.changed = resized(pr.pending, len(pr.Nodes)), resized(pr.changed, len(pr.Nodes))
	clear(pr.pending)
	clear(pr.changed)
	for i := range pr.Nodes {
		pr.facts[i] = pr.implied(int32(i), pr.facts)
	}
}

// assume adds facts to a propagated problem, and returns false if they contradict it.
func (pr *problem) assume(at int32, facts *expr.Facts) bool {
	clear(pr.pending)
	clear(pr.changed)
	return pr.tighten(at, facts) && pr.settle()
}

func (pr *problem) settle() bool {
	for range propagationRounds {
		if !pr.descend() {
			return false
		}
		if progress, ok := pr.ascend(); !ok || !progress {
			return ok
		}
	}
	return true
}

// tighten adds facts to a node.
func (pr *problem) tighten(at int32, facts *expr.Facts) bool {
	if facts.Covers(&pr.facts[at]) {
		return true
	}
	met, ok := pr.facts[at].Meet(facts, pr.Nodes[at].Width())
	pr.facts[at], pr.pending[at], pr.changed[at] = met, true, true
	return ok
}

func (pr *problem) descend() bool {
	for at := int32(len(pr.Nodes) - 1); at > 0; at-- {
		if !pr.pending[at] {
			continue
		}
		pr.pending[at] = false
		n, facts := &pr.Nodes[at], &pr.facts[at]
		var ok bool
		if n.Op() == expr.OpInput {
			ok = pr.shrink(pr.slot[at], facts.Bytes())
		} else if truth := pr.truth(at); truth != nil {
			ok = !facts.IsExact() || pr.shrink(pr.slot[at], oriented(truth, facts.UMin == 1))
		} else {
			a, b, c := pr.facts[n.A], pr.facts[n.B], pr.facts[n.C]
			ok = n.Refine(facts, &a, &b, &c) && pr.tighten(n.A, &a) && pr.tighten(n.B, &b) && pr.tighten(n.C, &c)
		}
		if !ok {
			return false
		}
	}
	return true
}

func (pr *problem) shrink(slot int32, values expr.ByteSet) bool {
	values = values.And(pr.domains[slot])
	if values.IsEmpty() {
		return false
	}
	if values == pr.domains[slot] {
		return true
	}
	pr.domains[slot], pr.changed[pr.Inputs[slot]] = values, true
	facts := values.Facts()
	return pr.tighten(pr.Inputs[slot], &facts)
}

// ascend recomputes the users of changed nodes, and reports whether another descent could help.
func (pr *problem) ascend() (progress, ok bool) {
	for i := range pr.Nodes {
		n, at := &pr.Nodes[i], int32(i)
		stale := pr.changed[n.A] || pr.changed[n.B] || pr.changed[n.C]
		if slot := pr.slot[at]; slot >= 0 {
			stale = stale || pr.changed[pr.Inputs[slot]]
		}
		if !stale {
			continue
		}
		implied := pr.implied(at, pr.facts)
		if !pr.tighten(at, &implied) {
			return false, false
		}
		// Only a node that knows more than its operands imply has anything to tell them.
		pr.pending[at] = !pr.facts[at].Covers(&implied)
		progress = progress || pr.pending[at]
	}
	clear(pr.changed)
	return progress, true
}
