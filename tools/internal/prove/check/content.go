package check

import (
	"math"
	"math/big"

	"rules_hunt/tools/internal/prove/term"
)

// A reading is a value from memory, and whether all of it had been initialised.
type reading struct {
	Value
	set *term.Term
}

func pickReading(when *term.Term, a, b func() reading) reading {
	switch {
	case when.IsTrue():
		return a()
	case when.IsFalse():
		return b()
	}
	x, y := a(), b()
	// What an uninitialised byte holds is never used, so the other side can stand for it.
	if x.set.IsFalse() {
		x.Value = y.Value
	} else if y.set.IsFalse() {
		y.Value = x.Value
	}
	return reading{pick(when, x.Value, y.Value), when.Pick(x.set, y.set)}
}

// A source gives size bytes at an offset.
type source func(offset *term.Term, size int64) reading

// A layer is an object's content: one write on top of what was there, or a choice of two contents.
type layer struct {
	below *layer

	get         source
	from, count *term.Term // nil if get gives every byte
	first, end  int64      // no byte outside these is written
	isScalar    bool

	when  *term.Term // where it holds the content is other, and elsewhere below
	other *layer

	known map[request]reading
}

type request struct {
	offset *term.Term
	size   int64
}

func either(when *term.Term, a, b *layer) *layer {
	if a == b || when.IsTrue() {
		return a
	}
	return &layer{when: when, other: a, below: b}
}

// covering is a layer that hides all of what is below.
func covering(below *layer, get source) *layer {
	return &layer{below: below, get: get, end: math.MaxInt64}
}

func (l *layer) read(t *term.Table, offset *term.Term, size int64) reading {
	r, isKnown := l.known[request{offset, size}]
	if !isKnown {
		if r = l.compute(t, offset, size); l.known == nil {
			l.known = map[request]reading{}
		}
		l.known[request{offset, size}] = r
	}
	return r
}

func (l *layer) compute(t *term.Table, offset *term.Term, size int64) reading {
	below := func() reading { return l.below.read(t, offset, size) }
	switch {
	case l.when != nil:
		return pickReading(l.when, func() reading { return l.other.read(t, offset, size) }, below)
	case l.from == nil:
		return l.get(offset, size)
	case offset.High.Cmp(big.NewInt(l.first-size)) <= 0 || offset.Low.Cmp(big.NewInt(l.end)) >= 0:
		return below()
	}
	start := offset.Sub(l.from)
	straddles := start.Between(1-size, -1).Or(l.count.Sub(start).Between(1, size-1))
	inside := t.Int(0).Le(start).And(start.Lt(l.count))
	if count, isFixed := l.count.Int64(); isFixed {
		inside = start.Between(0, count-1)
	}
	return pickReading(straddles, func() reading {
		if l.isScalar && !start.IsConst() && l.count == t.Int(size) {
			// Words of one size that overlap in part are rare and costly, so they count as uninitialised.
			return reading{Value{Bits: t.Int(0)}, t.False}
		}
		return l.bytewise(t, offset, size)
	}, func() reading {
		return pickReading(inside, func() reading { return l.get(offset, size) }, below)
	})
}

func (l *layer) bytewise(t *term.Table, offset *term.Term, size int64) reading {
	whole := reading{Value{Bits: t.Int(0)}, t.True}
	for i := range size {
		part := l.read(t, offset.Plus(i), 1)
		whole.Bits, whole.set = whole.Bits.Add(part.Bits.Read(8, false).Times(term.Power(8*int(i)))), whole.set.And(part.set)
	}
	return whole
}

// scalar gives the parts of one value that was stored at from.
func (m *machine) scalar(v Value, from *term.Term, count int64) source {
	return func(offset *term.Term, size int64) reading {
		if size == count {
			return reading{v, m.t.True}
		}
		bits := v.Bits
		for i := int64(1); i <= count-size; i++ {
			bits = offset.Eq(from.Plus(i)).Pick(v.Bits.Div(term.Power(8*int(i))), bits)
		}
		return reading{Value{Bits: bits}, m.t.True}
	}
}

// repeated gives one byte everywhere.
func (m *machine) repeated(b *term.Term, set bool) source {
	return func(_ *term.Term, size int64) reading {
		ones := new(big.Int).Div(term.Mask(8*int(size)), term.Mask(8))
		return reading{Value{Bits: b.Read(8, false).Times(ones)}, m.t.Bool(set)}
	}
}

// arbitrary gives any initialised bytes.
func (m *machine) arbitrary() source {
	name := m.t.NewName()
	return m.bytesOf(func(offset *term.Term) *term.Term { return m.t.Apply(name, new(big.Int), term.Mask(8), offset) })
}

func (m *machine) bytesOf(byteAt func(offset *term.Term) *term.Term) source {
	return func(offset *term.Term, size int64) reading {
		bits := m.t.Int(0)
		for i := range size {
			bits = bits.Add(byteAt(offset.Plus(i)).Times(term.Power(8 * int(i))))
		}
		return reading{Value{Bits: bits}, m.t.True}
	}
}

// forgotten gives any bytes, initialised or not. Nothing relates words of different sizes.
func (m *machine) forgotten() source {
	words, isSet := m.t.NewName(), m.t.NewName()
	return func(offset *term.Term, size int64) reading {
		r := reading{Value{Bits: m.t.Apply(words, new(big.Int), term.Mask(8*int(size)), offset, m.t.Int(size))}, m.t.True}
		for i := range size {
			r.set = r.set.And(m.t.Test(isSet, offset.Plus(i)))
		}
		return r
	}
}
