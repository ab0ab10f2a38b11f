package solver

import (
	"math/bits"

	"rules_hunt/tools/internal/engine/expr"
)

// bisector halves the ranges of the input words until propagation rules a part
// out or a point in it is a solution. For arithmetic that is monotonic, as that of
// floats and of products mostly is, this takes a few steps for each bit.
type bisector struct {
	pr     *problem
	words  []int32 // the inputs, joined into the largest words that the problem reads
	isPart []bool
	stack  []snapshot
	model  []uint8
	random splitMix
	steps  uint64
	limit  uint64
}

// maxSavedFacts bounds the memory of the stack, at about 50 MB.
const maxSavedFacts = 1 << 20

func (b *bisector) solve(pr *problem, limit uint64) answer {
	b.pr, b.limit, b.steps, b.random, b.words = pr, limit, 0, 0, b.words[:0]
	b.isPart, b.model = resized(b.isPart, len(pr.Nodes)), resized(b.model, len(pr.Inputs))
	clear(b.isPart)
	for at := len(pr.Nodes) - 1; at > 0; at-- {
		if n := &pr.Nodes[at]; b.isWord(int32(at)) {
			if b.isPart[n.A], b.isPart[n.B] = true, true; !b.isPart[at] {
				b.words = append(b.words, int32(at))
			}
		}
	}
	a := answer{result: b.search(0), rung: byBisection}
	if a.steps = b.steps; a.result == Sat {
		a.model = pr.model()
	}
	return a
}

func (b *bisector) isWord(at int32) bool {
	n := &b.pr.Nodes[at]
	return n.Op() == expr.OpInput || n.Op() == expr.OpConcat && b.isWord(n.A) && b.isWord(n.B)
}

func (b *bisector) search(depth int) Result {
	pr := b.pr
	if b.steps += 16 * uint64(len(pr.Nodes)); b.steps > b.limit || depth*len(pr.Nodes) > maxSavedFacts {
		return Unknown
	}
	for i := range b.model {
		b.model[i] = nearestByte(&pr.domains[i], uint8(b.random.next()))
	}
	if pr.accepts(b.model) {
		return Sat
	}
	at, bit := b.widest()
	if at == 0 {
		return Unsat // the one point that is left has just failed
	}
	if depth == len(b.stack) {
		b.stack = append(b.stack, snapshot{})
	}
	b.stack[depth].save(pr)
	lower, upper := expr.Anything(pr.Nodes[at].Width()), expr.Anything(pr.Nodes[at].Width())
	lower.Zeros, upper.Ones = bit, bit
	for _, half := range [...]*expr.Facts{&lower, &upper} {
		result := Unsat
		if pr.assume(at, half) {
			result = b.search(depth + 1)
		}
		if b.stack[depth].restore(pr); result != Unsat {
			return result
		}
	}
	return Unsat
}

// widest returns the input that holds the highest open bit of any word, and that bit of it, or 0.
func (b *bisector) widest() (input int32, bit uint64) {
	best := -1
	for _, word := range b.words {
		if at, open, rank := b.highestOpen(word); at != 0 && rank >= best {
			input, bit, best = at, open, rank
		}
	}
	return input, bit
}

func (b *bisector) highestOpen(at int32) (input int32, bit uint64, rank int) {
	n := &b.pr.Nodes[at]
	if n.Op() == expr.OpInput {
		values := &b.pr.domains[b.pr.slot[at]]
		if rank = bits.Len8(uint8(values.Next(0))^values.Max()) - 1; rank < 0 {
			return 0, 0, 0
		}
		return at, 1 << rank, rank
	}
	if input, bit, rank = b.highestOpen(n.A); input != 0 {
		return input, bit, rank + b.pr.Nodes[n.B].Width()
	}
	return b.highestOpen(n.B)
}
