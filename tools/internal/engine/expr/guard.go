package expr

const guardDepth = 3

// guard is a comparison that is known to hold, or known not to.
type guard struct {
	cond  *Expr
	holds bool
	a, b  Facts // of its operands, given that
}

// guardedFacts bounds a select by what its comparison says about each side,
// as in a minimum, a clamp or a difference that stops at 0.
func guardedFacts(e *Expr) Facts {
	var sides [2]Facts
	for i, side := range [...]*Expr{e.b, e.c} {
		g := guard{e.a, i == 0, e.a.a.facts, e.a.b.facts}
		if sides[i] = side.facts; refineComparison(e.a.op, g.holds, &g.a, &g.b, e.a.a.Width()) {
			sides[i] = g.facts(side, guardDepth)
		}
	}
	return sides[0].Join(&sides[1])
}

func (g *guard) facts(e *Expr, depth int) Facts {
	switch {
	case e == nil:
		return Facts{}
	case Same(e, g.cond.a):
		return within(e, g.a)
	case Same(e, g.cond.b):
		return within(e, g.b)
	case depth == 0 || e.op == OpInput || e.inputs&g.cond.inputs == 0:
		return e.facts
	}
	a, b, c := g.facts(e.a, depth-1), g.facts(e.b, depth-1), g.facts(e.c, depth-1)
	f := e.Transfer(&a, &b, &c)
	if e.op == OpSub && g.cond.op == OpUlt {
		lesser, greater := g.cond.a, g.cond.b
		if !g.holds {
			lesser, greater = greater, lesser
		}
		if Same(e.a, greater) && Same(e.b, lesser) {
			f.UMax = min(f.UMax, a.UMax)
		}
	}
	return within(e, f)
}

// within adds the facts of e to f, unless they contradict it.
func within(e *Expr, f Facts) Facts {
	if met, ok := f.Meet(&e.facts, e.Width()); ok {
		return met
	}
	return e.facts
}
