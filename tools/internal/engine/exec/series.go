package exec

import (
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/outcome"
)

// The libc model computes exp, log, sin and their kin on constants. For a symbolic argument it first
// asks for a path for each value, and if there are too many, for an expression to search with.

// maxTried is how many values of an argument are worth a path each.
const maxTried = 1024

// tryEach makes a constant of a value that has few possible ones, and leaves any other as it is.
func (l *lane) tryEach(v value) value {
	l.requireDefined(v)
	whole := l.solver.Simplify(l.state.path, v.Term(64))
	// A float's bits span a wide range even where it was computed from a narrow integer.
	for source := whole; source != nil; source = onlyVariable(source) {
		_, isByte := source.OnlyInput()
		if source.Width() > 64 {
			break
		}
		if lo, hi := l.Bounds(source); isByte || hi-lo < maxTried {
			l.Concretize(source)
			return value{Bits: l.solver.Eval(l.state.path, whole)}
		}
	}
	return v
}

// onlyVariable is an operation's one operand that is not constant, or nil.
func onlyVariable(e term) (found term) {
	a, b, c := e.Operands()
	for _, operand := range [...]term{a, b, c} {
		if operand == nil || operand.IsConst() {
			continue
		}
		if found != nil && !expr.Same(found, operand) {
			return nil
		}
		found = operand
	}
	return found
}

// approximate stores a function's result as an expression, and says whether it could. Its rounding
// is not the library's, so the inputs that a search does not find are not ruled out.
func (l *lane) approximate(name string, x, y, result value) value {
	e := expr.Series(name, x.Term(64), y.Term(64))
	if e == nil {
		return value{}
	}
	l.store(result, 64, memory.Of(e))
	l.lose(loss{Kind: outcome.LossFloat, Detail: name + " of a symbolic value was searched by evaluation"})
	return value{Bits: 1}
}
