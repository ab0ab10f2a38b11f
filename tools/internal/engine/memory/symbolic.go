package memory

import "rules_hunt/tools/internal/engine/expr"

// A Path is what memory needs of the path that it belongs to. Decide and Concretize may fork it; the
// other side repeats the whole instruction, so memory calls them only before it changes anything.
type Path interface {
	Bounds(e *expr.Expr) (lo, hi uint64)
	Decide(condition *expr.Expr) bool
	Concretize(e *expr.Expr) uint64
	Charge(steps uint64)
}

// A layer is a write whose place or length is symbolic, on top of the object as it was before.
type layer struct {
	below         *Object
	start, length *expr.Expr
	source        *Object // nil for a fill
	sourceStart   *expr.Expr
	fill          Value
	overDefined   bool // a store of a defined value that is likely to replace one
}

// addLayer defers the bytes from lo up to hi, which hold all that the layer can write.
func (s *Space) addLayer(o *Object, l *layer, lo, hi uint64) {
	l.below = s.at(slotOf(o.Base))
	s.epoch++ // freezes what the layer refers to
	o = s.own(o)
	o.layer = l
	if hi > o.stored() || o.blank == deferred || o.hasGap(lo, hi) {
		o.blank = deferred
	}
	eachPiece(lo, max(min(hi, o.stored()), lo)-lo, func(at, size uint64) bool {
		if size == chunkSize && at >= chunkSize && o.blank == deferred {
			o.tail[at/chunkSize-1] = nil
		} else if o.chunkAt(at) != nil {
			c := s.ownChunk(o, at)
			clear(c.data()[at%chunkSize:][:size])
			fill(c.tags()[at%chunkSize:][:size], deferred)
		}
		return true
	})
}

// hasGap says whether a chunk in a range is left to the background.
func (o *Object) hasGap(lo, hi uint64) (gap bool) {
	eachPiece(lo, hi-lo, func(at, _ uint64) bool {
		gap = o.chunkAt(at) == nil
		return !gap
	})
	return gap
}

// candidates are the offsets that a symbolic one can be: first, first+stride and so on.
type candidates struct{ first, stride, count uint64 }

func (c candidates) last() uint64 { return c.first + (c.count-1)*c.stride }

// candidatesOf lists the offsets at which size bytes fit. Of an offset that cannot fit, it gives any.
func (o *Object) candidatesOf(p Path, offset *expr.Expr, size uint64) candidates {
	lo, hi := p.Bounds(offset)
	hi = min(hi, o.Capacity-size)
	facts := offset.Facts()
	stride := facts.Stride()
	if lo >= hi {
		return candidates{hi, 1, 1}
	}
	if lo += (facts.Ones - lo) % stride; lo > hi {
		return candidates{hi, 1, 1}
	}
	return candidates{lo, stride, (hi-lo)/stride + 1}
}

// The most offsets that a read selects among in one expression, and that a write updates at once.
const (
	maxReadCandidates  = 1024
	maxWriteCandidates = 64
)

// ReadAt gives up to 8 bytes at an offset that is in bounds on the path.
func (o *Object) ReadAt(p Path, offset *expr.Expr, size uint64) Value {
	places := o.candidatesOf(p, offset, size)
	if places.count == 1 {
		if value, known := o.Read(places.first, size); known {
			return value
		}
		offset = expr.Const(places.first, 64)
	}
	span := places.last() + size - places.first
	p.Charge(min(span, o.stored())/8 + 1)
	switch tags := o.tagsIn(places.first, span); {
	case tags == 1<<concrete:
		table := expr.NewTable(o.concreteBytes(places.first, span))
		return Of(table.Read(expr.Sub(offset, expr.Const(places.first, 64)), int(size)))
	case tags == 1<<undefined:
		return Value{Expr: expr.Const(0, 8*int(size)), Undef: byteMask(size)}
	case tags == 1<<deferred:
		return o.layer.read(p, offset, size)
	case tags&(1<<deferred) == 0 && places.count <= maxReadCandidates:
		return o.choose(p, offset, places, size)
	case places.count == 1:
		return readBytes(p, o.ReadAt, offset, size)
	}
	// The range is large or mixed: go on with the part that the offset lies in.
	pivot := o.pivot(places)
	if p.Decide(expr.Ult(offset, expr.Const(pivot, 64))) {
		return o.ReadAt(narrowed{p, offset, places.first, pivot - 1}, offset, size)
	}
	return o.ReadAt(narrowed{p, offset, pivot, places.last()}, offset, size)
}

// pivot splits several candidates in two: where deferred bytes start or end, or else in the middle.
func (o *Object) pivot(places candidates) uint64 {
	if stored := o.stored(); places.first < stored && stored <= places.last() {
		return stored
	}
	if o.layer != nil && places.first < o.stored() {
		_, firstKnown := o.byteAt(places.first)
		for at := places.first; at <= places.last(); at += places.stride {
			if _, known := o.byteAt(at); known != firstKnown {
				return at
			}
		}
	}
	return places.first + places.count/2*places.stride
}

// narrowed is a path on which one offset has tighter bounds than the path's own may show.
type narrowed struct {
	Path
	offset *expr.Expr
	lo, hi uint64
}

func (n narrowed) Bounds(e *expr.Expr) (lo, hi uint64) {
	if lo, hi = n.Path.Bounds(e); expr.Same(e, n.offset) {
		return max(lo, n.lo), min(hi, n.hi)
	}
	return lo, hi
}

func readBytes(p Path, read func(Path, *expr.Expr, uint64) Value, offset *expr.Expr, size uint64) Value {
	var bytes [8]Value
	for i := range size {
		bytes[i] = read(p, expr.Add(offset, expr.Const(i, 64)), 1)
	}
	return Join(bytes[:size])
}

// choose selects among the values at the candidates, none of which is deferred.
func (o *Object) choose(p Path, offset *expr.Expr, places candidates, size uint64) Value {
	p.Charge(4 * places.count)
	width := 8 * int(size)
	values, masks := make([]*expr.Expr, places.count), make([]*expr.Expr, places.count)
	var anyUndef uint64
	for i := range places.count {
		value, _ := o.Read(places.first+i*places.stride, size)
		values[i], masks[i] = value.Term(width), expr.Const(value.Undef, width)
		anyUndef |= value.Undef
	}
	index := expr.UDiv(offset, expr.Const(places.stride, 64))
	if anyUndef != 0 {
		anyUndef = p.Concretize(expr.Choose(index, places.first/places.stride, masks))
	}
	return Partly(expr.Choose(index, places.first/places.stride, values), anyUndef)
}

// read gives deferred bytes. It forks on whether the layer wrote them, which keeps the lengths out of
// later conditions on the contents. Only two defined values of a plain store become a select.
func (l *layer) read(p Path, offset *expr.Expr, size uint64) Value {
	for {
		p.Charge(8)
		distance, last := expr.Sub(offset, l.start), expr.Const(size-1, 64)
		touched := expr.Ult(distance, l.length)
		if size > 1 {
			touched = expr.Or(touched, expr.Ult(expr.Add(distance, last), l.length))
			whole := expr.And(expr.Ult(distance, l.length), expr.Ult(expr.Add(distance, last), l.length))
			inner := expr.And(expr.Ule(expr.Neg(distance), last), expr.Ne(l.length, expr.Const(0, 64)))
			if p.Decide(expr.And(expr.Or(touched, inner), expr.Not(whole))) {
				return readBytes(p, l.read, offset, size)
			}
		}
		if l.overDefined && l.source.Capacity == size && !touched.IsConst() {
			stored, _ := l.source.Read(0, size)
			if old, width := l.below.ReadAt(p, offset, size), 8*int(size); old.Undef == 0 {
				return Of(expr.Select(touched, stored.Term(width), old.Term(width)))
			}
		}
		switch {
		case !p.Decide(touched):
		case l.source != nil:
			return l.source.ReadAt(p, expr.Add(l.sourceStart, distance), size)
		default:
			bytes := [8]Value{l.fill, l.fill, l.fill, l.fill, l.fill, l.fill, l.fill, l.fill}
			return Join(bytes[:size])
		}
		if !offset.IsConst() || l.below.tagsIn(offset.Value(), size) != 1<<deferred {
			return l.below.ReadAt(p, offset, size)
		}
		l = l.below.layer
	}
}

// WriteAt stores up to 8 bytes at an offset that is in bounds on the path.
func (s *Space) WriteAt(p Path, o *Object, offset *expr.Expr, size uint64, v Value) {
	places := o.candidatesOf(p, offset, size)
	if places.count == 1 {
		s.Write(o, places.first, size, v)
		return
	}
	if places.count <= maxWriteCandidates && places.last() < farOffset && v.Undef == 0 && o.DefinedIn(places.first, places.last()+size) {
		p.Charge(8 * places.count)
		width := 8 * int(size)
		o = s.own(o)
		for at := places.first; at <= places.last(); at += places.stride {
			old, _ := o.Read(at, size)
			s.Write(o, at, size, Of(expr.Select(expr.Eq(offset, expr.Const(at, 64)), v.Term(width), old.Term(width))))
		}
		return
	}
	l := storeLayer(offset, size, v)
	tags := o.tagsIn(places.first, places.last()+size-places.first)
	l.overDefined = v.Undef == 0 && tags&(1<<undefined) == 0 && (tags&(1<<deferred) == 0 || o.layer.overDefined)
	s.addLayer(o, l, places.first, places.last()+size)
}

func storeLayer(offset *expr.Expr, size uint64, v Value) *layer {
	scratch := NewSpace()
	scratch.epoch++
	source := scratch.Allocate(Request{Size: size})
	scratch.Write(source, 0, size, v)
	return &layer{start: offset, length: expr.Const(size, 64), source: source, sourceStart: expr.Const(0, 64)}
}

// FillAt is Fill for a range that is in bounds on the path.
func (s *Space) FillAt(p Path, o *Object, offset, length *expr.Expr, b Value) {
	if offset.IsConst() && offset.Value() == 0 && expr.Same(length, o.SizeTerm()) && (b == Value{} || o.Capacity <= 4*chunkSize) {
		s.Fill(o, 0, o.Capacity, b)
		return
	}
	lo, hi := o.reach(p, offset, length)
	s.addLayer(o, &layer{start: offset, length: length, fill: b}, lo, hi)
}

// CopyAt is Copy for ranges that are in bounds on the path.
func (s *Space) CopyAt(p Path, to *Object, toOffset *expr.Expr, from *Object, fromOffset, length *expr.Expr) {
	lo, hi := to.reach(p, toOffset, length)
	if toOffset.IsConst() && fromOffset.IsConst() {
		// What every length covers is copied at once, and so is all of an object that the copy fills.
		certain, _ := p.Bounds(length)
		filled := lo == 0 && expr.Same(length, to.SizeTerm()) && hi <= maxEagerCopy
		if filled {
			certain = hi
		}
		certain = min(certain, hi-lo, from.Capacity-fromOffset.Value())
		if filled {
			s.Copy(to, lo, from, fromOffset.Value(), certain)
			return
		}
		s.addLayer(to, &layer{start: toOffset, length: length, source: from, sourceStart: fromOffset}, lo, hi)
		s.Copy(to, lo, from, fromOffset.Value(), certain)
		return
	}
	s.addLayer(to, &layer{start: toOffset, length: length, source: from, sourceStart: fromOffset}, lo, hi)
}

const maxEagerCopy = 1 << 16

// reach bounds the bytes that a symbolic range can cover.
func (o *Object) reach(p Path, offset, length *expr.Expr) (lo, hi uint64) {
	lo, hi = p.Bounds(offset)
	_, longest := p.Bounds(length)
	return min(lo, o.Capacity), min(min(hi, o.Capacity)+min(longest, o.Capacity), o.Capacity)
}
