package expr

import (
	"bytes"
	byteorder "encoding/binary"
	"math/bits"
)

// scanLimit is the most offsets that are visited to bound a read.
const scanLimit = 1024

// Table is a constant array of bytes that can be read at a symbolic offset.
type Table struct {
	data []byte // with a word of zeros after the end
	hash Hash
}

// NewTable copies data into a table.
func NewTable(data []byte) *Table {
	data = bytes.TrimRight(data, "\x00")
	t := &Table{data: make([]byte, len(data)+8), hash: headHash(OpRead, 0, uint64(len(data)))}
	copy(t.data, data)
	for i := uint64(0); i < t.Len(); i += 16 {
		t.hash = t.hash.Mix(t.At(i, 8), t.At(i+8, 8))
	}
	return t
}

// Len returns the offset from which every byte is 0.
func (t *Table) Len() uint64 { return uint64(len(t.data) - 8) }

// Hash identifies the contents.
func (t *Table) Hash() Hash { return t.hash }

// At returns up to 8 bytes as a little-endian value. Bytes past the end are 0.
func (t *Table) At(offset uint64, size int) uint64 {
	if offset >= t.Len() {
		return 0
	}
	return byteorder.LittleEndian.Uint64(t.data[offset:]) & Mask(8*size)
}

// Read is At for a symbolic offset.
func (t *Table) Read(offset *Expr, size int) *Expr {
	return apply(OpRead, 8*size, 0, t, Resize(offset, 64), nil, nil)
}

// Stride returns a power of two that divides the distance between any two allowed values.
func (f *Facts) Stride() uint64 { return 1 << min(bits.TrailingZeros64(^(f.Zeros|f.Ones)), 62) }

func (t *Table) facts(offset *Facts, width int) Facts {
	last, stride := min(offset.UMax, t.Len()), offset.Stride()
	f := Exactly(t.At(offset.UMax, width/8), width)
	if last >= offset.UMin && (last-offset.UMin)/stride > scanLimit {
		return Anything(width)
	}
	for at := offset.UMin; at <= last; at += stride {
		cell := Exactly(t.At(at, width/8), width)
		f = f.Join(&cell)
	}
	return f
}

// Choose returns cells[index-first], or the last cell for an index outside them.
func Choose(index *Expr, first uint64, cells []*Expr) *Expr {
	position := Sub(Resize(index, 64), Const(first, 64))
	last := uint64(len(cells) - 1)
	var tree func(start uint64, level int) *Expr
	tree = func(start uint64, level int) *Expr {
		if level == 0 || start >= last {
			return cells[min(start, last)]
		}
		upper := Extract(position, level-1, 1)
		if upper.IsConst() {
			return tree(start|upper.aux<<(level-1), level-1)
		}
		return Select(upper, tree(start|1<<(level-1), level-1), tree(start, level-1))
	}
	return Select(Ugt(position, Const(last, 64)), cells[last], tree(0, bits.Len64(last)))
}
