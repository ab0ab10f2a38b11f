package exec

import (
	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/load"
	"rules_hunt/tools/internal/engine/search"
	"rules_hunt/tools/internal/engine/solver"
)

// forkSteps is what a fork costs, over its registers.
const forkSteps = 40

// clone copies the current state, but for its top frame, which the caller supplies.
func (l *lane) clone(top *frame, path *solver.Path) *state {
	s := l.state
	var child *state
	if last := len(l.spare) - 1; last >= 0 {
		child, l.spare = l.spare[last], l.spare[:last]
	} else {
		child = new(state)
	}
	s.epoch++
	*child = *s
	child.frame, child.path, child.memory, child.coveredNew, child.seed = top, path, s.memory.Fork(), false, nil
	l.Charge(forkSteps + uint64(len(top.regs))/4)
	return child
}

// spawn queues a copy of the current state.
func (l *lane) spawn(top *frame, path *solver.Path) {
	child := l.clone(top, path)
	l.countMidway(top, 1)
	l.enqueue(child)
	if l.phase == dividing || l.Strategy.Only(search.BreadthFirst) {
		l.yieldAt = 0
	}
}

// frameAt copies the current frame for a path that goes on at pc.
func (l *lane) frameAt(pc int32) *frame {
	f := l.frames.clone(l.state.frame)
	f.pc = pc
	return f
}

// deepen counts a fork, or ends the path if it may have no more.
func (l *lane) deepen() {
	if s := l.state; l.MaxDepth > 0 && int(s.depth) >= l.MaxDepth {
		l.abandon(lossDepth)
	}
	l.state.depth++
}

func (l *lane) split(path *solver.Path, condition term) solver.Fork {
	if l.state.seed != nil {
		return l.splitSeed(condition)
	}
	canWait := l.limitEffort(0)
	sides := l.solver.Branch(path, condition)
	switch {
	case !sides.Unknown:
	case !canWait:
		l.lose(lossSolver)
	case sides.Model:
		l.postpone(path, expr.Not(condition))
	default:
		l.postpone(path, condition)
	}
	return sides
}

// Decide returns the side of a condition that the current state takes, which is its model's. If the
// other is possible too, a copy repeats the instruction there.
func (l *lane) Decide(condition term) bool {
	s := l.state
	if condition.IsConst() {
		return condition.Value() != 0
	}
	sides := l.split(s.path, condition)
	taken, other := sides.True, sides.False
	if !sides.Model {
		taken, other = other, taken
	}
	if other != nil {
		l.deepen()
		l.spawn(l.frameAt(s.frame.pc), other)
	}
	s.path = taken
	return sides.Model
}

// Concretize gives each possible value of an expression its own path.
func (l *lane) Concretize(e term) uint64 {
	if e.IsConst() {
		return e.Value()
	}
	chosen := l.solver.Eval(l.state.path, e)
	l.Decide(expr.Eq(e, expr.Const(chosen, e.Width())))
	return chosen
}

// Bounds are those that the current path shows without a search.
func (l *lane) Bounds(e term) (lo, hi uint64) { return l.solver.Bounds(l.state.path, e) }

// concrete is Concretize for a value that must be defined.
func (l *lane) concrete(v value) uint64 {
	if v.Expr == nil {
		return v.Bits
	}
	l.requireDefined(v)
	return l.Concretize(v.Expr)
}

// certain says whether a condition is known to hold for every input of the path.
func (l *lane) certain(condition term) bool {
	l.solver.SetLimit(fullEffort)
	return l.solver.Check(l.state.path, expr.Not(condition)) == solver.Unsat
}

// A way is one of the places where a path may go on. The guards of a fork's ways partition the inputs.
type way struct {
	guard term
	pc    int32
	frame *frame // nil for the current one
}

// forkWays continues the current state on one possible way, and queues the others.
func (l *lane) forkWays(ways []way) {
	s := l.state
	if s.seed != nil {
		s.frame.pc = ways[l.followSeed(ways)].pc
		return
	}
	var kept way
	var keptPath *solver.Path
	deepened := false
	for i, rest := 0, s.path; i < len(ways); i++ {
		w, path := ways[i], rest
		if rest != nil && i < len(ways)-1 {
			sides := l.split(rest, w.guard)
			path, rest = sides.True, sides.False
		}
		switch {
		case path == nil && w.frame != nil:
			l.frames.put(w.frame)
		case path == nil:
		case keptPath == nil:
			kept, keptPath = w, path
		default:
			if !deepened {
				l.deepen()
				deepened = true
			}
			if w.frame == nil {
				w.frame = l.frames.clone(s.frame)
			}
			w.frame.pc = w.pc
			l.spawn(w.frame, path)
		}
	}
	if kept.frame != nil {
		l.frames.put(s.frame)
		s.frame = kept.frame
	}
	s.path, s.frame.pc = keptPath, kept.pc
	l.countMidway(s.frame, 1)
}

func (l *lane) branch(in *code.Instr) {
	s := l.state
	test := l.definedCondition(in)
	if test.IsConst() {
		s.frame.pc = target(in, test.Value() != 0)
		return
	}
	if s.seed != nil {
		s.forks = s.forks.with(fork{s.frame.site(), test})
		l.forkWays([]way{{guard: test, pc: in.Then}, {guard: expr.Not(test), pc: in.Else}})
		return
	}
	sides := l.split(s.path, test)
	switch {
	case sides.True == nil:
		s.path, s.frame.pc = sides.False, in.Else
	case sides.False == nil:
		s.path, s.frame.pc = sides.True, in.Then
	default:
		s.forks = s.forks.with(fork{s.frame.site(), test})
		if l.Merge && in.Extra != nil && l.merge(in, test) {
			return
		}
		l.deepen()
		// Leaving a loop first keeps few states waiting, and reaches the code after it.
		if in.Else > in.Then && !l.Strategy.Only(search.DepthFirst) {
			l.spawn(l.frameAt(in.Then), sides.True)
			s.path, s.frame.pc = sides.False, in.Else
		} else {
			l.spawn(l.frameAt(in.Else), sides.False)
			s.path, s.frame.pc = sides.True, in.Then
		}
	}
}

func target(branch *code.Instr, taken bool) int32 {
	if taken {
		return branch.Then
	}
	return branch.Else
}

func (l *lane) definedCondition(in *code.Instr) term {
	l.Charge(symbolicSteps)
	f := l.state.frame
	test, defined := l.test(in, f)
	if !defined && l.Uninit && !l.Decide(comparisonIsDefined(in.Cmp, f.get(in.A), f.get(in.B), int(in.Width))) {
		l.failUninit()
	}
	return test
}

func (l *lane) switchOn(in *code.Instr) {
	f, width := l.state.frame, int(in.Width)
	subject := f.get(in.A)
	l.requireDefined(subject)
	term := subject.Term(width)
	lo, hi := l.Bounds(term)
	if lo == hi {
		f.pc = caseTarget(in, lo)
		return
	}
	ways, listed := l.ways[:0], expr.False
	for cases := in.Extra.Cases; len(cases) > 0; {
		run := 1 // of neighbouring values with one target
		for run < len(cases) && cases[run] == (code.Case{Value: cases[0].Value + uint64(run), Target: cases[0].Target}) {
			run++
		}
		first, last := cases[0], cases[run-1]
		if cases = cases[run:]; first.Target == in.Else || last.Value < lo || first.Value > hi {
			continue
		}
		guard := expr.Eq(term, expr.Const(first.Value, width))
		if run > 1 {
			guard = expr.And(expr.Uge(term, expr.Const(first.Value, width)), expr.Ule(term, expr.Const(last.Value, width)))
		}
		l.Charge(symbolicSteps)
		if ways = addWay(ways, guard, first.Target); l.state.seed != nil { // otherwise the last way is whatever is left
			listed = expr.Or(listed, guard)
		}
	}
	l.ways = append(ways, way{guard: expr.Not(listed), pc: in.Else})
	l.forkWays(l.ways)
}

func addWay(ways []way, guard term, pc int32) []way {
	for i := range ways {
		if ways[i].pc == pc {
			ways[i].guard = expr.Or(ways[i].guard, guard)
			return ways
		}
	}
	return append(ways, way{guard: guard, pc: pc})
}

func (l *lane) check(in *code.Instr) {
	if f := l.state.frame; in.Extra.Fault.Sanitizer && l.Uninit && f.regs[in.A.Reg].Undef|f.regs[in.B.Reg].Undef != 0 {
		return // UBSan's check is no use of the value by the program
	}
	if in.Extra.Fault.Recoverable {
		l.checkAndGoOn(in)
	} else if failing := l.violation(l.definedCondition(in)); failing != nil {
		l.reportFault(in, in.Else, failing)
	}
}

func (l *lane) failWith(in *code.Instr) {
	l.reportFault(in, in.Site, &violation{path: l.state.path, fatal: true})
}

// reportFault words the fault of a Check or Fail by its detail operand.
func (l *lane) reportFault(in *code.Instr, at int32, failing *violation) {
	fault, detail := in.Extra.Fault, l.state.frame.get(in.C)
	if fault.Message == load.BadDivision || fault.Message == load.BadPointer {
		isZero := expr.Bool(detail.Bits == 0)
		if detail.Expr != nil {
			isZero = expr.Eq(detail.Expr, expr.Const(0, detail.Expr.Width()))
		}
		other := fault
		if fault.Message == load.BadDivision {
			other.Kind, other.Message = "overflow", "signed-integer-overflow"
		} else {
			fault.Message = "null-pointer-use"
		}
		// Both causes may be possible, and each is a finding.
		if sides := l.split(failing.path, isZero); sides.True == nil {
			fault = other
		} else if failing.path = sides.True; sides.False != nil {
			l.report(&violation{path: sides.False, ahead: failing.ahead}, other, at)
		}
	}
	l.report(failing, fault, at)
}
