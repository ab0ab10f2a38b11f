package solver

import (
	"fmt"
	"strings"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/solver/smtlib"
	"rules_hunt/tools/internal/engine/solver/z3"
)

// maxZ3Gates keeps Z3 within about a gigabyte.
const maxZ3Gates = 1_500_000

// z3Setup estimates the steps that Z3 takes to build its circuit, most of which it does not count itself.
func z3Setup(pr *problem) (steps uint64, fits bool) {
	var gates uint64
	for i := range pr.Nodes {
		n := &pr.Nodes[i]
		width := uint64(max(n.Width(), pr.Nodes[n.A].Width()))
		switch op := n.Op(); {
		case op.IsSeries(), op == expr.OpFRem && width == 64: // the latter spans every exponent
			return 0, false
		case op == expr.OpFRem:
			gates += 300_000
		case op.IsFloat(), multiplies(op):
			gates += 3 * width * width
		case op == expr.OpRead:
			gates += n.Table().Len() * uint64(n.Width())
		case op >= expr.OpSelect:
			gates += 2 * width
		}
	}
	return z3StartSteps + z3GateSteps*gates, gates <= maxZ3Gates
}

// askZ3 hands the problem to Z3, with a limit in steps.
func (s *Solver) askZ3(pr *problem, limit uint64) answer {
	var script strings.Builder
	smtlib.Define(&script, &pr.Program)
	names := make([]string, len(pr.Inputs))
	for i, at := range pr.Inputs {
		names[i] = smtlib.Name(at)
		assertDomain(&script, names[i], &pr.domains[i])
	}
	for _, root := range pr.roots {
		fmt.Fprintf(&script, "(assert (= %s #b1))\n", smtlib.Name(root))
	}
	reply := s.shared.z3.Check(z3.Query{Script: script.String(), Bytes: names, Floats: pr.floats, Limit: limit / z3UnitSteps})
	setup, _ := z3Setup(pr)
	a := answer{result: Unknown, rung: byZ3, steps: setup + reply.Used*z3UnitSteps}
	switch reply.Status {
	case z3.Sat:
		a.result, a.model = Sat, reply.Model
	case z3.Unsat:
		a.result = Unsat
	}
	return a
}

func assertDomain(script *strings.Builder, name string, values *expr.ByteSet) {
	gaps := values.Not()
	for lo := gaps.Next(0); lo < 256; {
		end := values.Next(lo)
		fmt.Fprintf(script, "(assert (not (and (bvuge %s #x%02x) (bvule %s #x%02x))))\n", name, lo, name, end-1)
		lo = gaps.Next(end)
	}
}
