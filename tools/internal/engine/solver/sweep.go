package solver

import (
	"cmp"
	"math"
	"slices"

	"rules_hunt/tools/internal/engine/expr"
)

const (
	maxLayerStates = 1 << 17
	maxLayerWords  = 1 << 20 // with the states, this keeps a sweep to some tens of megabytes
	maxSweptStates = 1 << 21
	stateSteps     = 10 // the charge for looking a state up
	impossibleCost = math.MaxInt64
)

// sweeper tries every model, one input at a time. All that the inputs so far can pass on to the
// later ones is the values of a few nodes, so it keeps one assignment for each such state. A loop
// that carries a counter or a small table over many bytes then costs a sum, not a product.
type sweeper struct {
	pr      *problem
	order   []int32 // positions in Inputs
	level   []int32 // by node: the place in order of its last input, or -1
	lastUse []int32 // by node: the highest level that reads it
	isRoot  []bool
	byLevel []int32 // the nodes that have a level, sorted by it

	depth          int     // how many inputs the states cover
	own, mixed     []int32 // the nodes of that level that read its input alone, and the others
	shown          []int32 // the own nodes that are read by any other
	live, nextLive []int32 // the nodes of a state before and after that level
	choices        []uint8 // one value of the input for each way in which it shows
	shows          []uint64
	states, next   []uint64
	trail          []sweptState
	first          int // where the present states start in trail
	seen           expr.Memo

	cost  uint64 // of the next layer, at most
	steps uint64
}

// sweptState says how a state was first reached.
type sweptState struct {
	parent int32
	value  uint8
}

// start takes a problem that propagation has left open, so it has an input and no constraint is the constant false.
func (w *sweeper) start(pr *problem) {
	w.pr, w.depth, w.first, w.steps, w.cost = pr, 0, 0, 4*uint64(len(pr.Nodes)), impossibleCost
	w.live, w.states, w.trail = w.live[:0], w.states[:0], append(w.trail[:0], sweptState{})
	if !w.readsLargeWord() {
		w.orderInputs()
		w.assignLevels()
		w.prepareLayer()
	}
}

// readsLargeWord reports whether some inputs are joined into a word whose parts alone are too many states.
func (w *sweeper) readsLargeWord() bool {
	w.shows = resized(w.shows, len(w.pr.Nodes))
	values := w.shows
	for at := range w.pr.Nodes {
		switch n := &w.pr.Nodes[at]; n.Op() {
		case expr.OpInput:
			values[at] = uint64(w.pr.domains[w.pr.slot[at]].Len())
		case expr.OpConcat:
			if values[at] = values[n.A] * values[n.B]; values[at] > 256*maxLayerStates {
				return true
			}
		default:
			values[at] = 0
		}
	}
	return false
}

// orderInputs puts first those that are farthest from a constraint, as a loop's first bytes are.
func (w *sweeper) orderInputs() {
	pr := w.pr
	w.level = resized(w.level, len(pr.Nodes))
	distance := w.level
	clear(distance)
	for at := len(pr.Nodes) - 1; at > 0; at-- {
		n := &pr.Nodes[at]
		for _, operand := range [...]int32{n.A, n.B, n.C} {
			distance[operand] = max(distance[operand], distance[at]+1)
		}
	}
	w.order = w.order[:0]
	for i := range pr.Inputs {
		w.order = append(w.order, int32(i))
	}
	slices.SortStableFunc(w.order, func(a, b int32) int { return cmp.Compare(distance[pr.Inputs[b]], distance[pr.Inputs[a]]) })
}

func (w *sweeper) assignLevels() {
	pr := w.pr
	w.lastUse, w.isRoot, w.byLevel = resized(w.lastUse, len(pr.Nodes)), resized(w.isRoot, len(pr.Nodes)), w.byLevel[:0]
	clear(w.lastUse)
	clear(w.isRoot)
	for place, i := range w.order {
		w.level[pr.Inputs[i]] = int32(place)
	}
	for at := range pr.Nodes {
		n := &pr.Nodes[at]
		if n.IsConst() {
			w.level[at] = -1
			continue
		}
		if n.Op() != expr.OpInput {
			w.level[at] = max(w.level[n.A], w.level[n.B], w.level[n.C])
		}
		// A use counts from 1, and one by a node of a single input does not count.
		for _, operand := range [...]int32{n.A, n.B, n.C} {
			if pr.slot[at] < 0 {
				w.lastUse[operand] = max(w.lastUse[operand], w.level[at]+1)
			}
		}
		w.byLevel = append(w.byLevel, int32(at))
	}
	for _, root := range pr.roots {
		w.isRoot[root] = true
	}
	slices.SortStableFunc(w.byLevel, func(a, b int32) int { return cmp.Compare(w.level[a], w.level[b]) })
}

// prepareLayer sorts the next level's nodes, and finds its input's choices and its cost.
func (w *sweeper) prepareLayer() {
	pr, level := w.pr, int32(w.depth)
	isNeededLater := func(at int32) bool { return w.lastUse[at] > level+1 }
	w.own, w.mixed, w.shown, w.nextLive = w.own[:0], w.mixed[:0], w.shown[:0], w.nextLive[:0]
	for _, at := range w.live {
		if isNeededLater(at) {
			w.nextLive = append(w.nextLive, at)
		}
	}
	start, _ := slices.BinarySearchFunc(w.byLevel, level, func(at, level int32) int { return cmp.Compare(w.level[at], level) })
	for _, at := range w.byLevel[start:] {
		if w.level[at] != level {
			break
		}
		if isNeededLater(at) {
			w.nextLive = append(w.nextLive, at)
		}
		if pr.slot[at] < 0 {
			w.mixed = append(w.mixed, at)
			continue
		}
		if pr.Nodes[at].Op() != expr.OpInput {
			w.own = append(w.own, at)
		}
		if w.lastUse[at] > 0 {
			w.shown = append(w.shown, at)
		}
	}

	input, domain := pr.Inputs[w.order[level]], &pr.domains[w.order[level]]
	w.choices, w.shows = w.choices[:0], w.shows[:0]
	w.seen.Reset()
	for value := domain.Next(0); value < 256; value = domain.Next(value + 1) {
		if pr.Values[input] = uint64(value); w.compute(w.own) && w.isNew(w.shown) {
			w.choices, w.shows = append(w.choices, uint8(value)), w.appendValues(w.shows, w.shown)
		}
	}
	w.steps += uint64(domain.Len() * (len(w.own) + stateSteps))
	w.cost = uint64((len(w.trail)-w.first)*len(w.choices)) * w.tryCost()
}

func (w *sweeper) tryCost() uint64 {
	return uint64(len(w.mixed) + (len(w.shown)+len(w.nextLive))/2 + stateSteps)
}

// compute works out some nodes, and reports whether the constraints among them hold.
func (w *sweeper) compute(nodes []int32) bool {
	values := w.pr.Values
	for _, at := range nodes {
		n := &w.pr.Nodes[at]
		if values[at] = n.Compute(values[n.A], values[n.B], values[n.C]); values[at] == 0 && w.isRoot[at] {
			return false
		}
	}
	return true
}

// isNew reports whether the nodes have their present values for the first time since seen was reset.
func (w *sweeper) isNew(nodes []int32) bool {
	var key expr.Hash
	for i := 0; i < len(nodes); i += 2 {
		key = key.Mix(w.pr.Values[nodes[i]], w.pr.Values[nodes[min(i+1, len(nodes)-1)]])
	}
	if _, known := w.seen.Get(key); known {
		return false
	}
	w.seen.Put(key, 0)
	return true
}

func (w *sweeper) appendValues(row []uint64, nodes []int32) []uint64 {
	for _, at := range nodes {
		row = append(row, w.pr.Values[at])
	}
	return row
}

func (w *sweeper) loadValues(rows []uint64, row int, nodes []int32) {
	for i, at := range nodes {
		w.pr.Values[at] = rows[row*len(nodes)+i]
	}
}

// advance does every layer that keeps the sweep's steps within a limit, of which the last layer has
// its own. It may be called again.
func (w *sweeper) advance(limit, lastLimit uint64) answer {
	a := answer{result: Unknown, rung: bySweeping}
	for a.result == Unknown {
		if w.depth == len(w.order)-1 {
			limit = lastLimit
		}
		if w.steps+w.cost > limit {
			break
		}
		a.result = w.layer()
	}
	if a.steps = w.steps; a.result == Sat {
		a.model = make([]uint8, len(w.order))
		for place, at := len(w.order)-1, int32(len(w.trail)-1); place >= 0; place, at = place-1, w.trail[at].parent {
			a.model[w.order[place]] = w.trail[at].value
		}
	}
	return a
}

func (w *sweeper) layer() Result {
	end, isLast := len(w.trail), w.depth == len(w.order)-1
	w.next = w.next[:0]
	w.seen.Reset()
	for state := w.first; state < end; state++ {
		w.loadValues(w.states, state-w.first, w.live)
		w.steps += uint64(len(w.choices)) * w.tryCost()
		for choice, value := range w.choices {
			if w.loadValues(w.shows, choice, w.shown); w.compute(w.mixed) && w.isNew(w.nextLive) {
				w.next, w.trail = w.appendValues(w.next, w.nextLive), append(w.trail, sweptState{int32(state), value})
				if isLast {
					return Sat
				}
			}
		}
		if len(w.trail)-end > maxLayerStates || len(w.next) > maxLayerWords || len(w.trail) > maxSweptStates {
			w.cost = impossibleCost
			return Unknown
		}
	}
	if len(w.trail) == end {
		return Unsat
	}
	w.states, w.next, w.live, w.nextLive, w.first = w.next, w.states, w.nextLive, w.live, end
	w.depth++
	w.prepareLayer()
	return Unknown
}
