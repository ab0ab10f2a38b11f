package exec

import (
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
)

// length makes a size concrete if the path has settled it.
func (l *lane) length(size value) value {
	if size.Expr == nil {
		return size
	}
	l.requireDefined(size)
	term := size.Term(64)
	if lo, hi := l.Bounds(term); lo == hi {
		return value{Bits: lo}
	}
	return value{Expr: term}
}

// isEmpty says whether a copy or fill touches nothing, in which case any pointer will do. It forks
// on a symbolic size only when a pointer is not plainly valid.
func (l *lane) isEmpty(size value, pointers ...value) bool {
	if size.Expr == nil {
		return size.Bits == 0
	}
	for _, pointer := range pointers {
		object := l.state.memory.Find(pointer.Bits)
		if pointer.Expr != nil || !object.Live() || object.Kind == memory.Constant || pointer.Bits-object.Base > object.Size {
			return l.Decide(expr.Eq(size.Expr, expr.Const(0, 64)))
		}
	}
	return false
}

// anchor forks on where a range of symbolic size starts, if that has few values. Otherwise ranges that
// follow each other would put the sum of all their sizes into every later condition.
func (l *lane) anchor(at place, size value) place {
	const fewStarts = 32
	if at.symbolic == nil || size.Expr == nil {
		return at
	}
	if lo, hi := l.Bounds(at.symbolic); hi-lo < fewStarts {
		at.offset, at.symbolic = l.Concretize(at.symbolic), nil
	}
	return at
}

func (l *lane) copyMemory(to, from, size value, mayOverlap bool) {
	if size = l.length(size); l.isEmpty(size, to, from) {
		return
	}
	source := l.resolve(from, size, reading)
	target := l.anchor(l.resolve(to, size, writing), size)
	if !mayOverlap && source.object.Base == target.object.Base { // a struct may be assigned to itself
		a, b, n := source.term(), target.term(), size.Term(64)
		apart := expr.Or(expr.Ule(expr.Add(a, n), b), expr.Ule(expr.Add(b, n), a))
		l.allow(access{kind: writing, pointer: to, size: size}, expr.Or(apart, expr.Eq(a, b)), memoryKind, "memory error: memcpy between overlapping ranges")
	}
	l.copyPlaces(target, source, l.length(size))
}

// maxSelectedCopy is the longest copy at a symbolic offset that is done word by word.
const maxSelectedCopy = 64

func (l *lane) copyPlaces(to, from place, size value) {
	space := &l.state.memory
	to.object, from.object = space.Find(to.object.Base), space.Find(from.object.Base)
	switch {
	case size.Expr == nil && to.symbolic == nil && from.symbolic == nil:
		l.Charge(size.Bits / bytesPerStep)
		space.Copy(to.object, to.offset, from.object, from.offset, size.Bits)
	case size.Expr == nil && size.Bits <= maxSelectedCopy:
		var words [maxSelectedCopy / 8]value
		for done := uint64(0); done < size.Bits; done += 8 {
			words[done/8] = l.read(from.plus(done), min(size.Bits-done, 8))
		}
		for done := uint64(0); done < size.Bits; done += 8 {
			l.write(to.plus(done), min(size.Bits-done, 8), words[done/8])
		}
	default:
		space.CopyAt(l, to.object, to.term(), from.object, from.term(), size.Term(64))
	}
}

func (l *lane) fillMemory(to, with, size value) {
	if size = l.length(size); l.isEmpty(size, to) {
		return
	}
	at, b := l.anchor(l.resolve(to, size, writing), size), memory.Partly(with.Term(8), with.Undef&0xff)
	if size.Expr == nil && at.symbolic == nil {
		l.Charge(min(size.Bits, 1<<24) / bytesPerStep)
		l.state.memory.Fill(at.object, at.offset, size.Bits, b)
	} else {
		l.state.memory.FillAt(l, at.object, at.term(), size.Term(64), b)
	}
}

// compareMemory is memcmp. It gives one expression, and so does not fork on the contents.
func (l *lane) compareMemory(a, b, size value) value {
	n := l.concrete(size)
	if n == 0 {
		return value{}
	}
	left, right := l.resolve(a, value{Bits: n}, reading), l.resolve(b, value{Bits: n}, reading)
	var open [][2]term // the pairs that may be equal
	result, allEqual := value{}, expr.True
	for i := uint64(0); i < n; i++ {
		l.Charge(2)
		x, y := l.read(left.plus(i), 1), l.read(right.plus(i), 1)
		if x.Undef|y.Undef != 0 && l.Uninit {
			if l.Decide(allEqual) {
				return memory.Undefined
			}
			break
		}
		if x.Same(y) {
			continue
		}
		if x.Expr == nil && y.Expr == nil {
			result.Bits = uint64(uint32(x.Bits - y.Bits))
			break
		}
		open, allEqual = append(open, [2]term{x.Term(8), y.Term(8)}), expr.And(allEqual, expr.Eq(x.Term(8), y.Term(8)))
	}
	difference := result.Term(32)
	for i := len(open) - 1; i >= 0; i-- {
		x, y := open[i][0], open[i][1]
		difference = expr.Select(expr.Eq(x, y), difference, expr.Sub(expr.ZExt(x, 32), expr.ZExt(y, 32)))
	}
	return memory.Of(difference)
}
