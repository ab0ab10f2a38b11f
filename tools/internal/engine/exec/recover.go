package exec

import (
	"path"
	"slices"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/solver"
	"rules_hunt/tools/internal/outcome"
)

// Most errors end the inputs that cause them. Two sorts do not, so that they hide nothing: those that
// a sanitizer can recover from, and those that Options.PassOver names. The inputs that fail go on as
// a path of their own, whose witness a native run takes past the same report. In a comparison they
// do not, as a version that has failed has no result to compare.

// A survived error is one that a path has reported and gone on from.
type survived struct {
	kind  string
	at    site
	stack expr.Hash
	line  outcome.Frame
}

// stackAt is the current stack, with another site in the innermost function.
func (l *lane) stackAt(at int32) []site {
	stack := l.state.stack(maxStack)
	stack[0].index = at
	return stack
}

// hasSurvived says whether the path has gone past an error at a site of the current function, under the same calls.
func (l *lane) hasSurvived(at int32) bool {
	here := site{l.state.frame.body.Function, at}
	var stack expr.Hash
	for known := l.state.survived; known != nil; known = known.rest {
		if known.head.at != here {
			continue
		}
		if stack == (expr.Hash{}) {
			l.Charge(forkSteps)
			stack = hashStack(l.stackAt(at))
		}
		if known.head.stack == stack {
			return true
		}
	}
	return false
}

func (l *lane) survive(s *state, kind string, stack []site) {
	s.revise().survived = s.survived.with(survived{kind, stack[0], hashStack(stack), l.userLine(stack)})
}

// checkAndGoOn is a check whose failure leaves the program able to run.
func (l *lane) checkAndGoOn(in *code.Instr) {
	if l.hasSurvived(in.Else) {
		return
	}
	s := l.state
	passes := l.definedCondition(in)
	whole := s.path
	failing := l.violation(passes)
	if failing == nil {
		return
	}
	stack, fault := l.stackAt(in.Else), in.Extra.Fault
	if l.passesOver(fault.Kind, stack) {
		if !failing.fatal {
			s.path = whole
		}
		return
	}
	failingPath, everyInput := failing.path, failing.fatal
	failing.fatal, failing.ahead = everyInput && l.Compares, fault.Kind == memoryKind
	l.reportFault(in, in.Else, failing)
	switch {
	case l.Compares:
	case everyInput:
		l.survive(s, fault.Kind, stack)
	case s.survived != nil: // a fork at each further error would double the paths
		s.path = whole
		l.survive(s, fault.Kind, stack)
	default:
		l.survive(l.skipInstruction(failingPath), fault.Kind, stack)
	}
}

// skipInstruction queues a path that goes on after the current instruction, which gives zero.
func (l *lane) skipInstruction(inputs *solver.Path) *state {
	s := l.state
	next := l.frameAt(s.frame.pc + 1)
	next.regs[s.frame.instr().Dst] = value{}
	child := l.clone(next, inputs)
	l.countMidway(next, 1)
	switch child.seed = s.seed; { // all of a seed's inputs go the same way
	case s.seed == nil:
		l.enqueue(child)
	case s.scout:
		l.queueCourier(child)
	default:
		l.seeds = append([]*state{child}, l.seeds...)
	}
	return child
}

// leakUndefined reports uninitialised bits that leave a function or the program. Nothing depends on
// them yet, so the path goes on.
func (l *lane) leakUndefined(message string) {
	at := l.state.frame.instr().Site
	stack := l.stackAt(at)
	if !l.Uninit || l.passesOver(uninitKind, stack) || l.isConsequence(uninitKind, stack) {
		return
	}
	l.report(&violation{path: l.state.path, fatal: l.Compares}, code.Fault{Kind: uninitKind, Message: message}, at)
	l.survive(l.state, uninitKind, stack)
}

// isConsequence says whether an error only repeats one that the path has survived: a crash on the
// line of the check that foresaw it, or a later use of uninitialised bits, where MSan has stopped.
func (l *lane) isConsequence(kind string, stack []site) bool {
	for known := l.state.survived; known != nil; known = known.rest {
		switch earlier := known.head; {
		case kind == uninitKind && earlier.kind == uninitKind:
			return true
		case kind == memoryKind && (earlier.kind == memoryKind || earlier.kind == "nullable_attribute"):
			if earlier.line == l.userLine(stack) {
				return true
			}
		}
	}
	return false
}

// userLine is the innermost frame of the user's code, where a finding is placed.
func (c *common) userLine(stack []site) outcome.Frame {
	for _, at := range stack {
		if frames := outcome.UserFrames(c.program.Locate(at.function, at.index)); len(frames) > 0 {
			return frames[0]
		}
	}
	return outcome.Frame{}
}

// A Spot names the errors of one class whose innermost frame of the user's code is at one line.
type Spot struct {
	Class outcome.Class
	File  string
	Line  int
}

func (l *lane) passesOver(kind string, stack []site) bool {
	return slices.ContainsFunc(l.PassOver, func(spot Spot) bool {
		if spot.Class != outcome.Ending(kind).Class() {
			return false
		}
		at := l.userLine(stack)
		return spot.Line == at.Line && path.Clean(spot.File) == at.File
	})
}

// passOver lets the inputs that fail go on as native code might: a bad read gives zeros, and a bad
// write, copy or free does nothing.
func (l *lane) passOver(failing *violation, kind string) {
	in := l.state.frame.instr()
	callsBuiltin := in.Op == code.Call && in.Extra.Callee != nil && !in.Extra.Callee.Defined
	if outcome.Ending(kind).Class() == outcome.ClassMemory && (in.Op == code.Load || in.Op == code.Store || callsBuiltin) {
		l.skipInstruction(failing.path)
		return
	}
	l.lose(loss{Kind: outcome.LossUnconfirmed})
	l.partial++
}
