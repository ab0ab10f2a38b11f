package exec

import (
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/engine/search"
)

// outsideCalls are what the libc model needs for the outside world and cannot say in C. The engine
// runs them in place of the model's definitions, which are for KLEE.
func outsideCalls() map[string]builtin {
	return map[string]builtin{
		"hunt_postpone": doing(0, func(l *lane, _ []value) { l.state.unlikely, l.yieldAt = true, 0 }),
		"hunt_narrow_block": doing(2, func(l *lane, a []value) {
			block := l.pointee(a[0])
			l.state.memory.Narrow(block, l.sized(block.Kind, a[1], block.Capacity))
		}),
		"hunt_name_block": doing(2, func(l *lane, a []value) { l.state.memory.SetName(l.pointee(a[0]), l.text(a[1])) }),
		"hunt_set_writable": doing(2, func(l *lane, a []value) {
			l.state.memory.MarkMapped(l.pointee(a[0]))
			l.state.memory.SetWritable(l.pointee(a[0]), l.concrete(a[1]) != 0)
		}),
		"hunt_set_accessible": doing(3, func(l *lane, a []value) {
			l.state.memory.MarkMapped(l.pointee(a[0]))
			if pages := l.extentOf(a[0], a[1]); l.concrete(a[2]) != 0 {
				l.unpoison(pages)
			} else {
				l.poison(pages)
			}
		}),
	}
}

// peelSize drops the first choices of a block's size that the path has ruled out. A string's size is
// a long chain of choices, which would otherwise be simplified anew at each of its bytes.
func (l *lane) peelSize(block *memory.Object) *memory.Object {
	size := block.SizeExpr
	for size.Op() == expr.OpSelect {
		condition, yes, no := size.Operands()
		lo, hi := l.Bounds(condition)
		if lo != hi {
			break
		}
		if size = no; lo == 1 {
			size = yes
		}
	}
	if size == block.SizeExpr || block.Kind != memory.Heap {
		return block
	}
	request := memory.Request{Size: max(block.Size, size.Facts().UMin)}
	if !size.IsConst() {
		request.SizeExpr = size
	}
	return l.state.memory.Narrow(block, request)
}

const (
	// unlikelyShare is the part of a lane's steps that goes to unlikely states while there are likely
	// ones. Without it, a program too large to exhaust would never meet a failed call.
	unlikelyShare = 8
	// maxUnlikely is how many may wait in a lane, before they run to free their memory.
	maxUnlikely = 2048
)

// poolOf is where a state waits.
func (l *lane) poolOf(s *state) *search.Pool[*state] {
	switch {
	case s.scout:
		return l.scouts
	case s.unlikely && l.phase != dividing:
		return l.unlikely
	}
	return l.pool
}

func (l *lane) enqueue(s *state) { l.poolOf(s).Push(s, l.placeOf(s)) }

// nextPool is the one whose turn it is.
func (l *lane) nextPool() *search.Pool[*state] {
	waiting := l.unlikely.Len()
	if waiting > 0 && (l.pool.Len() == 0 || waiting > maxUnlikely || unlikelyShare*l.unlikelySteps < l.steps()) {
		return l.unlikely
	}
	return l.pool
}

// shareUnlikely gives an idle lane unlikely states, once no likely one is left anywhere.
func (e *Engine) shareUnlikely(idle *lane) {
	richest := idle
	for _, l := range e.lanes {
		if l.pool.Len() > 0 {
			return
		}
		if l.unlikely.Len() > richest.unlikely.Len() {
			richest = l
		}
	}
	for share := (richest.unlikely.Len() + 6) / 8; share > 0; share-- {
		idle.unlikely.Push(richest.unlikely.TakeOldest())
	}
}
