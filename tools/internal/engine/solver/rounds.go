package solver

import (
	"slices"
	"sync/atomic"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/solver/sat"
)

const (
	tickSteps  = 3         // the charge for one tick of the SAT solver
	maxGates   = 1_000_000 // keeps a circuit to some hundred megabytes
	lazyRounds = 8         // after which all constraints are added
	maxPeers   = 8         // the most stand-ins that one is related to
)

// blaster turns a propagated problem without floats into a circuit and solves it.
//
// It starts from the newest constraint alone, with free bits standing in for
// products, quotients and table reads. That is often contradictory already. If not,
// it adds what the solution got wrong, and goes on with all that it has learnt.
type blaster struct {
	sat.Circuit
	pr          *problem
	words       []sat.Word           // by node, once built
	given       []expr.Facts         // by node: what follows from the domains alone
	comparisons map[[2]int32]sat.Lit // by pair of nodes: that they are equal
	standIns    []standIn
	related     int    // how many of them relate has seen
	sketchy     bool   // costly nodes still get stand-ins
	limit       uint64 // in ticks
	round       int
}

type standIn struct {
	at   int32
	bits sat.Word
}

// start builds the first circuit, for a search of at most limit steps in all.
func (b *blaster) start(pr *problem, limit uint64) {
	b.Reset()
	b.pr, b.limit, b.standIns, b.related, b.sketchy = pr, limit/tickSteps, b.standIns[:0], 0, true
	b.words, b.given = resized(b.words, len(pr.Nodes)), resized(b.given, len(pr.Nodes))
	clear(b.words)
	if clear(b.comparisons); b.comparisons == nil {
		b.comparisons = map[[2]int32]sat.Lit{}
	}
	for i := range pr.Nodes {
		b.given[i] = pr.implied(int32(i), b.given)
	}
	b.round = 1
	b.Require(b.word(pr.roots[0])[0])
}

// advance searches until its steps pass pause. It may be called again.
func (b *blaster) advance(pause uint64, stop *atomic.Bool) answer {
	a := answer{result: Unknown, rung: byBlasting}
	for ; !b.tooLarge(); b.round++ {
		status := b.Solve(min(pause/tickSteps, b.limit), stop)
		if status == sat.Unsat {
			a.result = Unsat
		}
		if status != sat.Sat {
			break
		}
		b.Ticks += uint64(len(b.pr.Nodes))
		if model := b.model(); b.pr.accepts(model) {
			a.result, a.model = Sat, model
			break
		}
		b.refine(b.round >= lazyRounds)
	}
	a.steps = b.Ticks * tickSteps
	return a
}

func (b *blaster) tooLarge() bool { return b.Ticks > b.limit || b.Gates() > maxGates }

// refine rules the last solution out, by the cheapest means that is left.
func (b *blaster) refine(allRoots bool) {
	isMissing := func(root int32) bool { return b.words[root] == nil && (allRoots || b.pr.Values[root] == 0) }
	switch {
	case slices.ContainsFunc(b.pr.roots, isMissing):
		b.Reopen()
	case b.related < len(b.standIns):
		b.Reopen()
		for ; b.related < len(b.standIns); b.related++ {
			for _, peer := range b.standIns[max(b.related-maxPeers, 0):b.related] {
				b.relate(b.standIns[b.related], peer)
			}
		}
	default:
		b.replaceWrongStandIns()
	}
	for _, root := range b.pr.roots {
		if allRoots || b.pr.Values[root] == 0 {
			b.Require(b.word(root)[0])
		}
	}
}

func (b *blaster) replaceWrongStandIns() {
	var wrong []standIn
	b.standIns = slices.DeleteFunc(b.standIns, func(s standIn) bool {
		for position, l := range s.bits {
			if b.Value(l ^ sat.Lit(b.pr.Values[s.at]>>position&1)) {
				wrong = append(wrong, s)
				return true
			}
		}
		return false
	})
	b.Reopen()
	b.sketchy = false
	for _, s := range wrong {
		for i, l := range b.build(s.at) {
			b.Bind(s.bits[i], l)
		}
	}
}

// relate says that one operation gives equal results on equal operands. Their circuits
// imply that too, but to prove it of two multipliers takes a very long search.
func (b *blaster) relate(s, t standIn) {
	m, n := &b.pr.Nodes[s.at], &b.pr.Nodes[t.at]
	if m.Op() != n.Op() || m.Op() == expr.OpRead || m.B != n.B {
		return
	}
	equal := b.equal(m.A, n.A)
	for i, l := range s.bits {
		if other := t.bits[i]; b.Matters(l) && b.Matters(other) {
			b.Require(b.And(equal, b.Xor(l, other)).Not())
		}
	}
}

// sketch builds a node, or free bits in its place.
func (b *blaster) sketch(at int32) sat.Word {
	n := &b.pr.Nodes[at]
	if costly := multiplies(n.Op()) || n.Op() == expr.OpRead; !costly || !b.sketchy {
		return b.build(at)
	}
	free := b.Const(0, n.Width())
	for i := range free {
		free[i] = b.Free()
	}
	b.standIns = append(b.standIns, standIn{at, free})
	return free
}

// model reads the inputs from the solution. The bits that it leaves open are 0.
func (b *blaster) model() []uint8 {
	model := make([]uint8, len(b.pr.Inputs))
	for i, at := range b.pr.Inputs {
		if b.words[at] == nil {
			model[i] = uint8(b.pr.domains[i].Next(0))
		}
		for position, l := range b.words[at] {
			if b.Value(l) {
				model[i] |= 1 << position
			}
		}
	}
	return model
}
