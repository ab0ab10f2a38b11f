package exec

import (
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/load"
	"rules_hunt/tools/internal/engine/memory"
)

// A function that has opted out of ASan may touch poisoned bytes, and those near an object, as
// code that reads a word at a time does. A wild access would crash all the same, and is an error.

// strayDistance is how far outside its object such an access may lie: the widest vector.
const strayDistance = 64

// ignoresPoison is false for a call of the C library, which ASan checks whoever calls it.
func (f *frame) ignoresPoison() bool {
	in := f.instr()
	return f.body.NoAddress && (in.Op != code.Call || in.Extra.Callee != nil && strings.HasPrefix(in.Extra.Callee.Name, load.HelperPrefix))
}

// strayPlaces gives the place of each byte of an access that lies partly outside its object, with no
// object for those outside. It is nil for an access that is inside, or wild.
func (l *lane) strayPlaces(pointer value, size uint64) []place {
	pointer = l.withOrigin(pointer)
	object := l.state.memory.Find(pointer.Bits)
	if object == nil || object.Kind == memory.Missing {
		return nil
	}
	offset := expr.Sub(pointer.Term(64), expr.Const(object.Base, 64))
	inside := func(distance uint64) bool {
		return l.Decide(expr.Ult(expr.Add(offset, expr.Const(distance, 64)), object.SizeTerm()))
	}
	reach := expr.Add(object.Extent(), expr.Const(2*strayDistance, 64))
	if inside(0) && inside(size-1) || !l.Decide(expr.Ult(expr.Add(offset, expr.Const(strayDistance, 64)), reach)) {
		return nil
	}
	l.noteAssumption("unchecked-access", "a no_sanitize function reads zeros outside an object, and its writes there do no harm")
	first, places := l.Concretize(offset), make([]place, size)
	for i := range size {
		if inside(i) {
			places[i] = place{object: object, offset: first + i}
		}
	}
	return places
}

// loadUnchecked reads the bytes outside the object as zeros.
func (l *lane) loadUnchecked(pointer value, width int) value {
	places := l.strayPlaces(pointer, uint64(width/8))
	if places == nil {
		return l.load(pointer, width)
	}
	bytes := make([]value, len(places))
	for i, at := range places {
		if at.object != nil {
			bytes[i] = l.read(at, 1)
		}
	}
	whole := memory.Join(bytes[:min(len(bytes), 8)])
	for done := 8; done < len(bytes); done += 8 {
		n := min(len(bytes)-done, 8)
		whole = widen(whole, 8*done, memory.Join(bytes[done:done+n]), 8*n)
	}
	return whole
}

// storeUnchecked drops the bytes outside the object.
func (l *lane) storeUnchecked(pointer value, width int, v value) {
	places := l.strayPlaces(pointer, uint64(width/8))
	if places == nil || l.state.memory.Find(l.withOrigin(pointer).Bits).Kind == memory.Constant {
		l.store(pointer, width, v)
		return
	}
	for i, at := range places {
		if at.object != nil {
			l.write(at, 1, memory.Partly(expr.Extract(v.Term(width), 8*i, 8), v.Undef>>min(8*i, 56)&0xff))
		}
	}
}

// clearLocal gives zeros to a local of a function that has opted out of MSan.
func (l *lane) clearLocal(address value) {
	if space := &l.state.memory; address.Expr == nil {
		if local := space.Find(address.Bits); local != nil && local.Kind == memory.Stack {
			space.Fill(local, 0, local.Capacity, value{})
		}
	}
}
