package exec

import (
	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
)

// A jumpTarget is what setjmp saved. The jmp_buf holds only its id.
type jumpTarget struct {
	id, buffer uint64
	frame      *frame
	stackDepth int32
}

// isStale says whether the target's frame has returned, or a setjmp of buffer in top replaces it.
func (t *jumpTarget) isStale(top *frame, buffer uint64) bool {
	if t.frame.depth != top.depth {
		return t.frame.depth > top.depth
	}
	return t.frame.jumpID != top.jumpID || t.frame.pc == top.pc && t.buffer == buffer
}

func (l *lane) setjmp(buffer value) value {
	s := l.state
	address, id := l.concrete(buffer), s.jumpIDs+1
	l.store(value{Bits: address}, 64, value{Bits: id})
	if s.frame.jumpID == 0 {
		s.frame.jumpID = id
	}
	h := s.revise()
	for h.jumps != nil && h.jumps.head.isStale(s.frame, address) {
		h.jumps = h.jumps.rest
	}
	saved := l.frames.clone(s.frame)
	saved.parent = nil
	h.jumps, h.jumpIDs = h.jumps.with(jumpTarget{id, address, saved, s.memory.StackDepth}), id
	return value{}
}

func (l *lane) longjmp(buffer, status value) {
	s := l.state
	id := l.concrete(l.load(buffer, 64))
	targets := s.jumps
	for targets != nil && targets.head.id != id {
		targets = targets.rest
	}
	live := s.frame
	for targets != nil && live != nil && live.jumpID != targets.head.frame.jumpID {
		live = live.parent
	}
	if targets == nil || live == nil {
		l.fail("ptr", "longjmp to a function that has returned, or with a bad jmp_buf")
		return
	}
	f := l.frames.clone(targets.head.frame)
	f.parent, s.frame = live.parent, f
	s.memory.PopStack(targets.head.stackDepth)
	if result := f.instr().Dst; result != code.Zero {
		given := status.Term(32)
		f.regs[result] = memory.Partly(expr.Select(expr.Eq(given, expr.Const(0, 32)), expr.Const(1, 32), given), status.Undef)
	}
	f.pc++
}
