package solver

import (
	"slices"

	"rules_hunt/tools/internal/engine/expr"
)

// An expression that is too deep would overflow the stack of any recursive
// walk. It is only ever evaluated, by the loop here, and is never solved for.

// evalDeep is Eval without recursion. It also calls visit, unless that is nil, on each input.
func (s *Solver) evalDeep(p *Path, e *expr.Expr, visit func(id uint32)) uint64 {
	values := map[*expr.Expr]uint64{nil: 0}
	for stack := []*expr.Expr{e}; len(stack) > 0; {
		top, waiting := stack[len(stack)-1], len(stack)
		a, b, c := top.Operands()
		for _, operand := range [...]*expr.Expr{a, b, c} {
			if _, done := values[operand]; !done {
				stack = append(stack, operand)
			}
		}
		if len(stack) > waiting {
			continue
		}
		stack = stack[:waiting-1]
		switch top.Op() {
		case expr.OpConst:
			values[top] = top.Value()
		case expr.OpInput:
			_, value := p.cell(uint32(top.Aux()))
			if values[top] = uint64(value); visit != nil {
				visit(uint32(top.Aux()))
			}
		default:
			values[top] = top.Compute(values[a], values[b], values[c])
		}
	}
	s.steps += deepSteps
	return values[e]
}

// deepSteps is a flat charge, since how many nodes are shared depends on the cache.
const deepSteps = 50 * expr.MaxDepth

// pin stands in for a condition that is too deep: it keeps only the model's values of its inputs.
func (s *Solver) pin(d *draft, cond *expr.Expr) {
	var ids []uint32
	s.evalDeep(d.Path, cond, func(id uint32) { ids = append(ids, id) })
	slices.Sort(ids)
	for _, id := range ids {
		_, value := d.cell(id)
		s.restrict(d, id, expr.ByteRange(value, value))
	}
}
