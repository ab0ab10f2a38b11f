package exec

import (
	"rules_hunt/tools/internal/cxxname"
	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/load"
)

// A throw has the two phases of the Itanium ABI. The C++ library asks for the clauses on the stack
// and picks a handler, so an uncaught exception runs no destructor. The engine then pops frames,
// and stops at each cleanup on the way.

// exceptions is their part of a state's history.
type exceptions struct {
	thrown             *list[throw]
	landed, landedWith uint64 // the exception and the selector that the latest landing pad gets
}

// A throw is where an exception object was made.
type throw struct {
	block uint64
	stack []site
}

func addExceptionCalls(add func(builtin, ...string)) {
	add(builtin{1, func(l *lane, a []value) value { return l.newException(a[0]) }}, "hunt_new_exception")
	add(doing(1, func(l *lane, a []value) { l.deleteException(a[0]) }), "hunt_delete_exception")
	add(builtin{2, func(l *lane, a []value) value { return l.describeClause(l.concrete(a[0]), l.concrete(a[1])) }}, "hunt_clause")
	add(doing(1, func(l *lane, a []value) { l.unwind(l.concrete(a[0])) }), "hunt_unwind", load.ResumeHelper)
	add(doing(2, func(l *lane, a []value) { l.reportUncaught(l.concrete(a[0]), l.text(a[1])) }), "hunt_report_exception")
	add(builtin{0, func(l *lane, _ []value) value { return value{Bits: l.state.landed} }}, load.ExceptionHelper)
	add(builtin{0, func(l *lane, _ []value) value { return value{Bits: l.state.landedWith} }}, load.SelectorHelper)
}

func (l *lane) newException(size value) value {
	s, block := l.state, l.malloc(size, false)
	s.revise().thrown = s.thrown.with(throw{block.Bits, s.stack(maxStack)})
	return block
}

func (l *lane) deleteException(block value) {
	l.free(block)
	if s := l.state; s.thrown != nil && s.thrown.head.block == block.Bits {
		s.revise().thrown = s.thrown.rest
	}
}

// caller is the frame that an exception reaches next, or nil where the C runtime made the call.
func (f *frame) caller() *frame {
	if f.outermost {
		return nil
	}
	return f.parent
}

// describeClause writes the kind, type, frame and selector of a clause, counted from the innermost.
// It gives 0 past the last.
func (l *lane) describeClause(index, out uint64) value {
	for f := l.state.frame.caller(); f != nil; f = f.caller() {
		l.Charge(1)
		pad := f.instr().Extra.Pad
		if pad == nil {
			continue
		}
		if index >= uint64(len(pad.Clauses)) {
			index -= uint64(len(pad.Clauses))
			continue
		}
		clause := pad.Clauses[index]
		for i, word := range []uint64{uint64(clause.Kind), clause.Type, uint64(f.depth), clause.Selector} {
			l.store(value{Bits: out + 8*uint64(i)}, 64, value{Bits: word})
		}
		return value{Bits: 1}
	}
	return value{}
}

// The words of an _Unwind_Exception that belong to the unwinder.
const handlerFrameOffset, handlerSelectorOffset = 16, 24

// unwind goes to the next cleanup, or to the handler that the search chose.
func (l *lane) unwind(exception uint64) {
	s := l.state
	word := func(offset uint64) uint64 { return l.concrete(l.load(value{Bits: exception + offset}, 64)) }
	handlerDepth, selector := word(handlerFrameOffset), word(handlerSelectorOffset)
	for callee := s.frame; callee.caller() != nil; callee = callee.parent {
		l.Charge(1)
		pad, isHandler := callee.parent.instr().Extra.Pad, uint64(callee.parent.depth) == handlerDepth
		if pad == nil || !pad.Cleanup && !isHandler {
			continue
		}
		if !isHandler {
			selector = 0
		}
		h := s.revise()
		h.landed, h.landedWith = exception, selector
		s.memory.PopStack(callee.stackDepth)
		f := l.resume(callee.parent)
		f.pc = f.body.PadOf(f.pc)
		return
	}
	l.unmodelled("an exception whose handler is gone")
}

func (l *lane) reportUncaught(object uint64, mangledType string) {
	s := l.state
	stack, block := s.stack(maxStack), l.pointee(value{Bits: object}).Base
	for thrown := s.thrown; thrown != nil; thrown = thrown.rest {
		if thrown.head.block == block {
			stack = thrown.head.stack
			break
		}
	}
	fault := code.Fault{Kind: "abort", Message: "uncaught exception of type " + cxxname.Type(mangledType)}
	l.recordError(l.violation(expr.False), fault, stack)
	l.partial++
	l.leave()
}
