package solver

import "rules_hunt/tools/internal/engine/expr"

// editor repairs the path's model by local search. Each move takes a broken
// constraint and pushes the value that it needs down to some inputs. It proves
// nothing: a model counts only once every constraint has been computed on it.
type editor struct {
	*problem
	random splitMix
	fuel   int
	move   int32
	moved  []int32 // by node: the last move that aimed at it
	wander bool    // pick any fitting value, not the nearest
	steps  uint64
}

func (ed *editor) repair(pr *problem, moves int) bool {
	ed.problem, ed.random, ed.steps = pr, splitMix(moves), 0
	ed.moved = resized(ed.moved, len(pr.Nodes))
	clear(ed.moved)
	for i, at := range pr.Inputs {
		pr.Values[at] = uint64(nearestByte(&pr.domains[i], pr.start[i]))
	}
	for ed.move = 1; ; ed.move++ {
		pr.Run()
		broken := ed.pickBroken()
		if broken < 0 || int(ed.move) > moves {
			return broken < 0
		}
		budget := 16 + min(len(pr.Nodes), 2000)
		ed.fuel, ed.wander = budget, ed.move > 4 && ed.below(3) == 0
		ed.aim(broken, expr.True.Facts())
		if ed.move%2 == 0 {
			// One edit can break a constraint for each byte, as a longer length does.
			for _, root := range ed.roots {
				if ed.Values[root] == 0 {
					ed.aim(root, expr.True.Facts())
				}
			}
		}
		ed.steps += uint64(len(pr.Nodes) + 20*(budget-ed.fuel))
	}
}

func (ed *editor) pickBroken() int32 {
	broken, count := int32(-1), uint64(0)
	for _, root := range ed.roots {
		if ed.Values[root] == 0 {
			if count++; ed.below(count) == 0 {
				broken = root
			}
		}
	}
	return broken
}

// splitMix is the SplitMix64 generator.
type splitMix uint64

func (state *splitMix) next() uint64 {
	*state += 0x9e3779b97f4a7c15
	z := uint64(*state)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (ed *editor) below(n uint64) uint64 { return ed.random.next() % n }

// aim edits inputs so that a node may come to have the target facts, and reports whether it seems to.
func (ed *editor) aim(at int32, target *expr.Facts) bool {
	n := &ed.Nodes[at]
	if ed.fits(at, target) {
		return true
	}
	goal, ok := target.Meet(&ed.facts[at], n.Width())
	if !ok || n.IsConst() || ed.fuel <= 0 {
		return false
	}
	ed.fuel--
	ed.moved[at] = ed.move
	if n.Op() == expr.OpInput {
		return ed.setInput(ed.slot[at], goal.Bytes())
	}
	if truth := ed.truth(at); truth != nil {
		return ed.setInput(ed.slot[at], oriented(truth, goal.UMin == 1)) && ed.fits(at, &goal)
	}
	if n.Op() == expr.OpSelect {
		return ed.aimSelect(at, &goal)
	}
	// Prefer the operand that has rested longer, so that two constraints do not undo each other.
	first := 0
	if ed.Nodes[n.A].IsConst() || !ed.Nodes[n.B].IsConst() && ed.prefersSecond(n) {
		first = 1
	}
	return ed.aimOperand(at, &goal, first) || ed.aimOperand(at, &goal, 1-first) || ed.aimBoth(at, &goal)
}

func (ed *editor) prefersSecond(n *expr.Node) bool {
	if ed.wander || ed.moved[n.A] == ed.moved[n.B] && ed.move > 1 {
		return ed.below(2) == 0
	}
	if ed.moved[n.A] == ed.moved[n.B] {
		return ed.Nodes[n.B].Size() <= ed.Nodes[n.A].Size()
	}
	return ed.moved[n.B] < ed.moved[n.A]
}

// fits recomputes a node from its operands and tests it.
func (ed *editor) fits(at int32, target *expr.Facts) bool {
	n := &ed.Nodes[at]
	if truth := ed.truths[at]; truth != nil {
		ed.Values[at] = expr.Bool(truth.Has(uint8(ed.Values[ed.Inputs[ed.slot[at]]]))).Value()
	} else if n.Op() > expr.OpInput {
		ed.Values[at] = n.Compute(ed.Values[n.A], ed.Values[n.B], ed.Values[n.C])
	}
	return target.Allows(ed.Values[at], n.Width())
}

func (ed *editor) setInput(slot int32, values expr.ByteSet) bool {
	values = values.And(ed.domains[slot])
	if values.IsEmpty() {
		return false
	}
	value := &ed.Values[ed.Inputs[slot]]
	if ed.wander {
		*value = ed.below(256)
	}
	*value = uint64(nearestByte(&values, uint8(*value)))
	return true
}

func (ed *editor) aimSelect(at int32, goal *expr.Facts) bool {
	n := &ed.Nodes[at]
	side := ed.Values[n.A] == 1
	arm := func(side bool) int32 {
		if side {
			return n.B
		}
		return n.C
	}
	if goal.Allows(ed.Values[arm(!side)], n.Width()) != ed.wander {
		side = !side
	}
	for range 2 {
		if ed.aim(arm(side), goal) && ed.aim(n.A, expr.Bool(side).Facts()) && ed.fits(at, goal) {
			return true
		}
		side = !side
	}
	return ed.fits(at, goal)
}

// aimOperand changes one operand and keeps the other as it is.
func (ed *editor) aimOperand(at int32, goal *expr.Facts, which int) bool {
	n := &ed.Nodes[at]
	operands := [2]int32{n.A, n.B}
	moving, resting := operands[which], operands[1-which]
	if ed.facts[moving].IsExact() && ed.facts[moving].UMin == ed.Values[moving] {
		return false
	}
	width := ed.Nodes[moving].Width()
	var facts [3]expr.Facts
	facts[which], facts[1-which] = ed.facts[moving], expr.Exactly(ed.Values[resting], ed.Nodes[resting].Width())
	if !n.Refine(goal, &facts[0], &facts[1], &facts[2]) {
		return false
	}
	wanted := &facts[which]
	if !wanted.Allows(ed.Values[moving], width) {
		if reached := ed.aim(moving, wanted); ed.fits(at, goal) || !reached {
			return ed.fits(at, goal)
		}
	}
	// Ranges do not capture the inverse: try single values.
	for try := range 12 {
		candidate := wanted.Nearest(ed.guess(at, goal, which, try)&^wanted.Zeros&expr.Mask(width), width)
		values := [2]uint64{ed.Values[n.A], ed.Values[n.B]}
		values[which] = candidate
		if goal.Allows(n.Compute(values[0], values[1], ed.Values[n.C]), n.Width()) {
			exactly := expr.Exactly(candidate, width)
			ed.aim(moving, &exactly)
			break
		}
	}
	return ed.fits(at, goal)
}

// aimBoth moves the first operand to where the second can do the rest.
func (ed *editor) aimBoth(at int32, goal *expr.Facts) bool {
	n := &ed.Nodes[at]
	if ed.Nodes[n.A].IsConst() || ed.Nodes[n.B].IsConst() {
		return false
	}
	a, b, c := ed.facts[n.A], ed.facts[n.B], ed.facts[n.C]
	if !n.Refine(goal, &a, &b, &c) {
		return false
	}
	if width := ed.Nodes[n.A].Width(); a.Allows(ed.Values[n.A], width) {
		if !b.Allows(ed.Values[n.B], ed.Nodes[n.B].Width()) {
			ed.aim(n.B, &b)
			return ed.fits(at, goal) || ed.aimOperand(at, goal, 0)
		}
		// Nothing points the way, so jump.
		a = expr.Exactly(a.Nearest(ed.anyValue(width, n.Op().IsFloat()), width), width)
	}
	ed.aim(n.A, &a)
	return ed.fits(at, goal) || ed.aimOperand(at, goal, 1)
}
