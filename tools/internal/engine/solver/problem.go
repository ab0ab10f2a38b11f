package solver

import (
	"slices"

	"rules_hunt/tools/internal/engine/expr"
)

// problem is the part of a path that a new constraint can affect, laid out flat.
// The cached searches look only at its structure, so equal problems get equal answers.
type problem struct {
	expr.Program
	roots     []int32        // the nodes that must be true
	domains   []expr.ByteSet // by position in Inputs
	start     []uint8        // by position in Inputs: the path's model
	slot      []int32        // by node: the position in Inputs of its only input, or -1
	truths    []*expr.ByteSet
	facts     []expr.Facts // by node: what holds in every solution
	pending   []bool       // by node: its facts have yet to reach its operands
	changed   []bool       // by node: its facts have yet to reach its users
	floats    bool
	nonlinear bool // it multiplies or divides by something unknown

	queue []uint32
	seen  []uint32 // by constraint number: the epoch in which it was last gathered
	epoch uint32
}

// gather lays out the constraints that are connected to the touched inputs.
// An input that already had a single value connects nothing.
func (pr *problem) gather(p *Path, touched []uint32) {
	pr.Reset()
	pr.roots, pr.domains, pr.start = pr.roots[:0], pr.domains[:0], pr.start[:0]
	pr.queue = append(pr.queue[:0], touched...)
	if pr.epoch++; pr.epoch == 0 || len(pr.seen) < int(p.linked) {
		pr.seen, pr.epoch = make([]uint32, 2*p.linked), 1
	}
	for next := 0; next < len(pr.queue); next++ {
		cell, _ := p.cell(pr.queue[next])
		for l := cell.links; l != nil; l = l.next {
			if pr.seen[l.number] != pr.epoch {
				pr.seen[l.number] = pr.epoch
				pr.addRoot(p, l.cond)
			}
		}
	}
	pr.classify()
}

func (pr *problem) addRoot(p *Path, cond *expr.Expr) {
	pr.roots = append(pr.roots, pr.Add(cond))
	for _, at := range pr.Inputs[len(pr.domains):] {
		id := uint32(pr.Nodes[at].Aux())
		cell, value := p.cell(id)
		pr.domains, pr.start = append(pr.domains, *cell.domain()), append(pr.start, value)
		if cell.domain().Len() > 1 {
			pr.queue = append(pr.queue, id)
		}
	}
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (pr *problem) classify() {
	count := len(pr.Nodes)
	pr.slot, pr.truths, pr.facts = resized(pr.slot, count), resized(pr.truths, count), resized(pr.facts, count)
	pr.floats, pr.nonlinear = false, false
	inputs := int32(0)
	for i := range pr.Nodes {
		n := &pr.Nodes[i]
		pr.floats = pr.floats || n.Op().IsFloat()
		pr.nonlinear = pr.nonlinear || multiplies(n.Op()) && !pr.Nodes[n.B].IsConst()
		pr.slot[i], pr.truths[i] = -1, nil
		if n.Op() == expr.OpInput {
			pr.slot[i] = inputs
			inputs++
		} else if _, single := n.OnlyInput(); single {
			pr.slot[i] = max(pr.slot[n.A], pr.slot[n.B], pr.slot[n.C])
		}
	}
}

func multiplies(op expr.Op) bool {
	return op >= expr.OpMul && op <= expr.OpSRem || op == expr.OpUMulOverflow || op == expr.OpSMulOverflow
}

// truth returns the values that make a node true if it tests one byte, and else nil.
func (pr *problem) truth(at int32) *expr.ByteSet {
	if pr.truths[at] == nil && pr.slot[at] >= 0 && isByteTest(pr.Nodes[at].Expr) {
		pr.truths[at] = pr.Nodes[at].Truth()
	}
	return pr.truths[at]
}

// key digests the problem, with inputs known only by their order of first use.
func (pr *problem) key(limit uint64) expr.Hash {
	key := expr.Hash{}.Mix(limit, uint64(len(pr.Nodes)))
	for i := range pr.Nodes {
		n := &pr.Nodes[i]
		head := uint64(n.Op()) | uint64(n.Width())<<8 | uint64(n.A)<<32
		switch n.Op() {
		case expr.OpInput:
			values := &pr.domains[pr.slot[i]]
			key = key.Mix(head, 0).Mix(values[0], values[1]).Mix(values[2], values[3])
		case expr.OpRead:
			key = key.Mix(head, 0).Mix(n.Table().Hash().Lo, n.Table().Hash().Hi)
		default:
			// No operation has both an auxiliary value and a second operand.
			key = key.Mix(head, n.Aux()|uint64(n.B)|uint64(n.C)<<32)
		}
	}
	for _, root := range pr.roots {
		key = key.Mix(uint64(root), 0)
	}
	return key
}

// load sets the inputs and computes every node.
func (pr *problem) load(model []uint8) {
	for i, at := range pr.Inputs {
		pr.Values[at] = uint64(model[i])
	}
	pr.Run()
}

func (pr *problem) model() []uint8 {
	model := make([]uint8, len(pr.Inputs))
	for i, at := range pr.Inputs {
		model[i] = uint8(pr.Values[at])
	}
	return model
}

// solved reports whether the computed values satisfy every constraint.
func (pr *problem) solved() bool {
	for _, root := range pr.roots {
		if pr.Values[root] == 0 {
			return false
		}
	}
	return true
}

// accepts reports whether a model is a solution.
func (pr *problem) accepts(model []uint8) bool {
	for i, value := range model {
		if !pr.domains[i].Has(value) {
			return false
		}
	}
	pr.load(model)
	return pr.solved()
}

// canEnumerate reports whether trying every model takes at most limit steps.
func (pr *problem) canEnumerate(limit uint64) bool {
	cost := uint64(len(pr.Nodes))
	for i := 0; i < len(pr.domains) && cost <= limit; i++ {
		cost *= uint64(pr.domains[i].Len())
	}
	return cost <= limit
}

// enumerate tries every model.
func (pr *problem) enumerate() answer {
	for i, at := range pr.Inputs {
		pr.Values[at] = uint64(pr.domains[i].Next(0))
	}
	for steps := uint64(0); ; steps += uint64(len(pr.Nodes)) {
		if pr.Run(); pr.solved() {
			return answer{result: Sat, rung: byEnumeration, model: pr.model(), steps: steps}
		}
		if !pr.advance() {
			return answer{result: Unsat, rung: byEnumeration, steps: steps}
		}
	}
}

// advance steps the inputs like an odometer, and reports false once they have gone round.
func (pr *problem) advance() bool {
	for i, at := range pr.Inputs {
		if next := pr.domains[i].Next(int(pr.Values[at]) + 1); next < 256 {
			pr.Values[at] = uint64(next)
			return true
		}
		pr.Values[at] = uint64(pr.domains[i].Next(0))
	}
	return false
}
