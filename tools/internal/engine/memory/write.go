package memory

import (
	"slices"
	"unsafe"

	"rules_hunt/tools/internal/engine/expr"
)

// ownChunk returns the chunk at an offset of an owned object, ready to be changed.
func (s *Space) ownChunk(o *Object, offset uint64) *chunk {
	c := o.chunkAt(offset)
	if c != nil && c.epoch == s.epoch {
		return c
	}
	if c == nil {
		c = &chunk{}
		c.reset(chunkSize, o.blank)
	} else {
		c = &chunk{bytes: slices.Clone(c.bytes), cells: c.cells, cellsEpoch: c.cellsEpoch}
	}
	c.epoch = s.epoch
	i := int(offset/chunkSize - 1)
	if missing := i + 1 - len(o.tail); missing > 0 {
		o.tail = append(o.tail, make([]*chunk, missing)...)
		s.Allocated += 8 * uint64(missing)
	}
	o.tail[i] = c
	s.Allocated += chunkBytes + uint64(len(c.bytes))
	return c
}

const (
	chunkBytes = uint64(unsafe.Sizeof(chunk{}))
	cellBytes  = uint64(unsafe.Sizeof(cell{}))
)

// ownCells makes the first count cells of an owned chunk ready to be changed.
func (s *Space) ownCells(c *chunk, count uint64) {
	if c.cellsEpoch == s.epoch && count <= uint64(len(c.cells)) {
		return
	}
	size := uint64(len(c.cells))
	if count > size {
		size = min(max(count, 2*size, 8), c.span())
	}
	cells := make([]cell, size)
	copy(cells, c.cells)
	c.cells, c.cellsEpoch = cells, s.epoch
	s.Allocated += size * cellBytes
}

// Write stores a value of up to 8 bytes, which must lie in the object.
func (s *Space) Write(o *Object, offset, size uint64, v Value) {
	if offset >= farOffset {
		s.addLayer(o, storeLayer(expr.Const(offset, 64), size, v), offset, offset+size)
		return
	}
	o = s.own(o)
	var whole *expr.Expr
	bits := v.Bits
	if v.Expr != nil {
		if whole = v.Term(8 * int(size)); whole.IsConst() {
			bits = whole.Value()
		}
	}
	plain := whole == nil || whole.IsConst() && v.Bits == 0
	for i := range size {
		c, at, undef := s.ownChunk(o, offset+i), (offset+i)%chunkSize, uint8(v.Undef>>(8*i))
		switch {
		case undef == 0xff:
			c.bytes[at], c.tags()[at] = 0, undefined
		case undef == 0 && plain:
			c.bytes[at], c.tags()[at] = byte(bits>>(8*i)), concrete
		default:
			s.ownCells(c, at+1)
			c.bytes[at], c.tags()[at] = 0, symbolic
			c.cells[at] = cell{whole: whole, region: uint32(v.Bits >> regionBits), index: uint8(i), undef: undef}
		}
	}
}

// WriteBytes stores concrete bytes.
func (s *Space) WriteBytes(o *Object, offset uint64, bytes []byte) {
	o = s.own(o)
	eachPiece(offset, uint64(len(bytes)), func(at, size uint64) bool {
		c := s.ownChunk(o, at)
		copy(c.data()[at%chunkSize:], bytes[at-offset:][:size])
		clear(c.tags()[at%chunkSize:][:size])
		return true
	})
}

// A write of hugeRange bytes, or at farOffset, becomes a layer, so that it takes no memory.
const (
	hugeRange = 1 << 24
	farOffset = 1 << 28
)

// Fill sets a range to one byte.
func (s *Space) Fill(o *Object, offset, size uint64, b Value) {
	t := concrete
	if b.Undef&0xff == 0xff {
		t, b = undefined, Value{}
	}
	if o = s.own(o); offset == 0 && size == o.Capacity && b == (Value{}) {
		o.tail, o.layer, o.blank = nil, nil, t
		o.head.reset(o.head.span(), t)
		return
	}
	if size >= hugeRange || offset+size > farOffset {
		if t == undefined {
			b = undefinedByte
		}
		s.addLayer(o, &layer{start: expr.Const(offset, 64), length: expr.Const(size, 64), fill: b}, offset, offset+size)
		return
	}
	eachPiece(offset, size, func(at, size uint64) bool {
		if b.Expr != nil {
			for i := range size {
				s.Write(o, at+i, 1, b)
			}
			return true
		}
		c := s.ownChunk(o, at)
		fill(c.data()[at%chunkSize:][:size], byte(b.Bits))
		fill(c.tags()[at%chunkSize:][:size], t)
		return true
	})
}

// Copy moves a range between objects, or within one, keeping all that is known of each byte.
func (s *Space) Copy(to *Object, toOffset uint64, from *Object, fromOffset, size uint64) {
	if size >= hugeRange || toOffset+size > farOffset || from.layer != nil && from.tagsIn(fromOffset, size)&(1<<deferred) != 0 {
		l := &layer{start: expr.Const(toOffset, 64), length: expr.Const(size, 64), source: from, sourceStart: expr.Const(fromOffset, 64)}
		s.addLayer(to, l, toOffset, toOffset+size)
		return
	}
	if from.Base == to.Base && fromOffset < toOffset && toOffset < fromOffset+size {
		s.epoch++ // freezes the source, which the copy would overtake
	}
	to = s.own(to)
	eachPiece(toOffset, size, func(target, size uint64) bool {
		c := s.ownChunk(to, target)
		start := fromOffset + target - toOffset
		eachPiece(start, size, func(source, size uint64) bool {
			s.copyPiece(c, (target+source-start)%chunkSize, from, source, size)
			return true
		})
		return true
	})
}

func (s *Space) copyPiece(c *chunk, at uint64, from *Object, offset, size uint64) {
	data, tags := c.data()[at:][:size], c.tags()[at:][:size]
	source := from.chunkAt(offset)
	if source == nil {
		clear(data)
		fill(tags, from.blank)
		return
	}
	offset %= chunkSize
	copy(data, source.data()[offset:])
	copy(tags, source.tags()[offset:])
	if offset < uint64(len(source.cells)) && slices.Contains(tags, symbolic) {
		count := min(size, uint64(len(source.cells))-offset)
		s.ownCells(c, at+count)
		copy(c.cells[at:at+count], source.cells[offset:])
	}
}
