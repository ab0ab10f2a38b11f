package solver

import (
	"fmt"
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/solver/smtlib"
	"rules_hunt/tools/internal/engine/solver/z3"
)

// suitsZ3 rules out the remainder of doubles, whose circuit takes Z3 gigabytes before it counts any work.
func suitsZ3(pr *problem) bool {
	return !slices.ContainsFunc(pr.Nodes, func(n expr.Node) bool { return n.Op() == expr.OpFRem && n.Width() == 64 })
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
	a := answer{result: Unknown, rung: byZ3, steps: z3StartSteps + reply.Used*z3UnitSteps}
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
