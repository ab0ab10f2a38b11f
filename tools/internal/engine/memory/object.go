package memory

import (
	"encoding/binary"

	"rules_hunt/tools/internal/engine/expr"
)

// A Kind says where an object lives, or that it no longer does.
type Kind uint8

// The kinds of object.
const (
	Global Kind = iota
	Constant
	Missing // a global without a definition
	Heap
	Stack
	Freed
	Returned   // a local of a function that has returned
	OutOfScope // a local whose block has been left, and may be entered again
)

// IsLocal says whether objects of the kind are, or were, on the stack.
func (k Kind) IsLocal() bool { return k == Stack || k >= Returned }

// An Object is one allocation. Only the space whose epoch it bears may change it.
type Object struct {
	Base uint64
	// Size is the size, or when SizeExpr is set, a size that the object is known to have at least.
	Size   uint64
	open   uint64 // the first bytes, which need no check: Size, or less before poison
	head   chunk
	tail   []*chunk // a chunk that is nil or beyond the end holds the background
	Kind   Kind
	blank  tag   // the background, which is zero if this is concrete
	Mapped bool  // by mmap
	link   int32 // the next slot in the stack or in a list of free slots

	Capacity uint64 // the largest size that it can have
	SizeExpr *expr.Expr
	Name     string // of a global
	Declared Site   // of a local
	Block    *Block // of a heap object
	poison   []span // in order; replaced, never written
	layer    *layer // gives the deferred bytes
}

// Live says whether the object may be accessed.
func (o *Object) Live() bool { return o != nil && o.Kind < Freed }

// SizeTerm is the size as an expression.
func (o *Object) SizeTerm() *expr.Expr {
	if o.SizeExpr != nil {
		return o.SizeExpr
	}
	return expr.Const(o.Size, 64)
}

type tag = uint8

const (
	concrete tag = iota
	undefined
	symbolic
	deferred
)

const (
	chunkSize = 128
	padding   = 8 // lets a whole word be read at any offset
)

// A chunk is up to chunkSize bytes of an object.
type chunk struct {
	bytes      []byte // the data, then a tag for each byte, then padding
	cells      []cell // of the symbolic bytes; shared with other chunks unless cellsEpoch is current
	epoch      uint64
	cellsEpoch uint64
	mark       uint32
}

// A cell is one byte of a symbolic or partly undefined value of at most 64 bits.
type cell struct {
	whole  *expr.Expr
	region uint32 // the high bits of the value's origin
	index  uint8
	undef  uint8
}

func (c *chunk) span() uint64 { return uint64(len(c.bytes)-padding) / 2 }

func (c *chunk) data() []byte { return c.bytes[:c.span()] }

func (c *chunk) tags() []tag { return c.bytes[c.span() : 2*c.span()] }

func (c *chunk) word(at uint64) uint64 { return binary.LittleEndian.Uint64(c.bytes[at:]) }

func (c *chunk) setWord(at, mask, value uint64) {
	word := c.bytes[at : at+8]
	binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)&^mask|value&mask)
}

// reset makes the chunk span bytes of one tag, in its old storage if that is large enough.
func (c *chunk) reset(span uint64, t tag) {
	if size := int(2*span + padding); size <= cap(c.bytes) {
		c.bytes = c.bytes[:size]
		clear(c.bytes)
	} else {
		c.bytes = make([]byte, size)
	}
	if t != concrete {
		fill(c.tags(), t)
	}
	c.cells = nil
}

func fill(bytes []byte, value byte) {
	for ; len(bytes) >= 8; bytes = bytes[8:] {
		binary.LittleEndian.PutUint64(bytes, 0x0101010101010101*uint64(value))
	}
	for i := range bytes {
		bytes[i] = value
	}
}

// chunkAt is the chunk that holds a byte, or nil for background.
func (o *Object) chunkAt(offset uint64) *chunk {
	if offset < chunkSize {
		return &o.head
	}
	if i := offset/chunkSize - 1; i < uint64(len(o.tail)) {
		return o.tail[i]
	}
	return nil
}

// stored is the end of the last chunk that may differ from the background.
func (o *Object) stored() uint64 { return min(uint64(len(o.tail)+1)*chunkSize, o.Capacity) }

func byteMask(size uint64) uint64 { return ^uint64(0) >> (64 - 8*size) }

// Read gives up to 8 bytes, which must lie in the object. It fails if any is deferred.
func (o *Object) Read(offset, size uint64) (Value, bool) {
	if c, at := o.chunkAt(offset), offset%chunkSize; c != nil && at+size <= c.span() {
		const allSymbolic = 0x0101010101010101 * uint64(symbolic)
		switch mask := byteMask(size); c.word(c.span()+at) & mask {
		case 0:
			return Value{Bits: c.word(at) & mask}, true
		case allSymbolic & mask:
			if value, whole := join(c.cells[at : at+size]); whole {
				return value, true
			}
		}
	}
	var pieces [8]Value
	for i := range size {
		var known bool
		if pieces[i], known = o.byteAt(offset + i); !known {
			return Value{}, false
		}
	}
	return Join(pieces[:size]), true
}

// join gives back the value whose bytes the cells are, if they are exactly one.
func join(cells []cell) (Value, bool) {
	first := cells[0]
	if first.whole.Width() != 8*len(cells) {
		return Value{}, false
	}
	value := Value{Expr: first.whole, Bits: uint64(first.region) << regionBits}
	for i, c := range cells {
		if int(c.index) != i || !sameTerm(c.whole, first.whole) {
			return Value{}, false
		}
		value.Undef |= uint64(c.undef) << (8 * i)
	}
	if value.Undef == 0 && value.Bits == 0 {
		return Of(value.Expr), true
	}
	return value, true
}

// Join puts up to 8 bytes together, the lowest first.
func Join(bytes []Value) Value {
	if len(bytes) == 1 {
		return bytes[0]
	}
	var bits, undef uint64
	constant := true
	for i, b := range bytes {
		undef |= b.Undef & 0xff << (8 * i)
		if b.Expr == nil {
			bits |= b.Bits << (8 * i)
		} else if b.Expr.IsConst() {
			bits |= b.Expr.Value() << (8 * i)
		} else {
			constant = false
		}
	}
	if constant && undef == 0 {
		return Value{Bits: bits}
	}
	if constant {
		return Value{Expr: expr.Const(bits, 8*len(bytes)), Undef: undef}
	}
	whole := bytes[0].Term(8)
	for _, b := range bytes[1:] {
		whole = expr.Concat(b.Term(8), whole)
	}
	return Partly(whole, undef)
}

var undefinedByte = Value{Expr: expr.Const(0, 8), Undef: 0xff}

// byteAt gives one byte, unless it is deferred.
func (o *Object) byteAt(offset uint64) (Value, bool) {
	c, at, t := o.chunkAt(offset), offset%chunkSize, o.blank
	if c != nil {
		t = c.tags()[at]
	}
	switch {
	case t == deferred:
		return Value{}, false
	case t == undefined:
		return undefinedByte, true
	case t == symbolic:
		cell := c.cells[at]
		return Partly(expr.Extract(cell.whole, 8*int(cell.index), 8), uint64(cell.undef)), true
	case c == nil:
		return Value{}, true
	default:
		return Value{Bits: uint64(c.bytes[at])}, true
	}
}

// eachPiece cuts a range at the edges of chunks.
func eachPiece(offset, size uint64, visit func(offset, size uint64) bool) {
	for end := offset + size; offset < end; {
		n := min(end-offset, chunkSize-offset%chunkSize)
		if !visit(offset, n) {
			return
		}
		offset += n
	}
}

// tagsIn has bit t set for each tag t in a range.
func (o *Object) tagsIn(offset, size uint64) (set uint8) {
	if end := offset + size; end > o.stored() {
		set, size = 1<<o.blank, max(o.stored(), offset)-offset
	}
	eachPiece(offset, size, func(offset, size uint64) bool {
		if c := o.chunkAt(offset); c == nil {
			set |= 1 << o.blank
		} else {
			for _, t := range c.tags()[offset%chunkSize:][:size] {
				set |= 1 << t
			}
		}
		return true
	})
	return set
}

// concreteBytes copies a range whose bytes are all concrete, but for zeros at its end.
func (o *Object) concreteBytes(offset, size uint64) []byte {
	bytes := make([]byte, min(size, max(o.stored(), offset)-offset))
	eachPiece(offset, uint64(len(bytes)), func(at, size uint64) bool {
		if c := o.chunkAt(at); c != nil {
			copy(bytes[at-offset:], c.bytes[at%chunkSize:][:size])
		}
		return true
	})
	return bytes
}
