package memory

import (
	"bytes"
	"slices"
	"unsafe"

	"rules_hunt/tools/internal/engine/expr"
)

// Equal says whether two spaces have the same live objects with the same contents.
func (s *Space) Equal(other *Space) bool {
	for i := range max(len(s.pages), len(other.pages)) {
		if i < min(len(s.pages), len(other.pages)) && s.pages[i] == other.pages[i] {
			continue
		}
		for slot := i * pageSlots; slot < (i+1)*pageSlots; slot++ {
			if a, b := s.at(slot), other.at(slot); a != b && (a.Live() || b.Live()) && !a.equal(b) {
				return false
			}
		}
	}
	return true
}

func (o *Object) equal(other *Object) bool {
	if !o.Live() || !other.Live() || o.Base != other.Base || o.Capacity != other.Capacity || o.blank != other.blank ||
		o.layer != other.layer || !slices.Equal(o.poison, other.poison) || len(o.tail) != len(other.tail) || !o.head.equal(&other.head) {
		return false
	}
	for i, c := range o.tail {
		if d := other.tail[i]; c != d && (c == nil || d == nil || !c.equal(d)) {
			return false
		}
	}
	return true
}

func (c *chunk) equal(other *chunk) bool {
	if !bytes.Equal(c.bytes, other.bytes) {
		return false
	}
	for i, a := range c.cells {
		if c.tags()[i] != symbolic {
			continue
		}
		if b := other.cells[i]; a.index != b.index || a.undef != b.undef || a.region != b.region || !sameTerm(a.whole, b.whole) {
			return false
		}
	}
	return true
}

// Unreachable lists the heap objects that no chain of aligned words leads to from a global, from
// the stack or from roots, in a fork of the space that the globals were made in. evaluate gives a symbolic word's value for one input of the path.
func (s *Space) Unreachable(roots []Value, evaluate func(*expr.Expr) uint64) (lost []*Object) {
	reached := map[*Object]bool{}
	var waiting []*Object
	reach := func(o *Object) {
		if o.Live() && o.head.epoch != firstEpoch && !reached[o] { // what no path has written holds no heap address
			reached[o] = true
			waiting = append(waiting, o)
		}
	}
	follow := func(v Value) {
		if v.Expr != nil && v.Bits == 0 && v.Expr.Width() == 64 {
			v.Bits = evaluate(v.Expr)
		}
		// As for LeakSanitizer, a pointer past the end of a block does not hold it.
		if o := s.Find(v.Bits); o.Live() && (v.Expr != nil || v.Bits-o.Base < max(o.Capacity, 1)) {
			reach(o)
		}
	}
	s.Each(func(o *Object) {
		if o.Kind == Global || o.Kind == Stack || o.Block != nil && o.Block.Kept {
			reach(o)
		}
	})
	for _, root := range roots {
		follow(root)
	}
	for len(waiting) > 0 {
		o := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		for at := uint64(0); at+8 <= o.stored(); at += 8 {
			if word, known := o.Read(at, 8); known {
				follow(word)
			}
		}
		if o.layer != nil { // either may show through
			reach(o.layer.below)
			reach(o.layer.source)
		}
	}
	s.Each(func(o *Object) {
		if o.Kind == Heap && !reached[o] {
			lost = append(lost, o)
		}
	})
	return lost
}

// A Census adds up the bytes of spaces and expressions, counting what they share once. The total
// depends only on what was added. No space may be in use meanwhile.
type Census struct {
	Bytes uint64
	Mark  uint32 // differs from that of every earlier census
	seen  expr.Memo
	stack []*expr.Expr
}

// AddSpace counts a space.
func (c *Census) AddSpace(s *Space) {
	if s.pagesEpoch == s.epoch {
		c.Bytes += 8 * uint64(len(s.pages))
	} else {
		c.Bytes += 4 * uint64(len(s.pages)) // shared with at least one other
	}
	for _, p := range s.pages {
		if p.mark != c.Mark {
			p.mark = c.Mark
			c.Bytes += uint64(unsafe.Sizeof(*p))
			for _, o := range p.objects {
				c.addObject(o)
			}
		}
	}
}

func (c *Census) addObject(o *Object) {
	for o != nil && o.head.mark != c.Mark {
		c.Bytes += objectBytes + 8*uint64(len(o.tail))
		c.addChunk(&o.head)
		for _, chunk := range o.tail {
			if chunk != nil && chunk.mark != c.Mark {
				c.Bytes += chunkBytes
				c.addChunk(chunk)
			}
		}
		if o.layer == nil {
			return
		}
		c.addObject(o.layer.source)
		o = o.layer.below
	}
}

func (c *Census) addChunk(chunk *chunk) {
	chunk.mark = c.Mark
	c.Bytes += uint64(cap(chunk.bytes)) + cellBytes*uint64(len(chunk.cells))
	for _, cell := range chunk.cells {
		if cell.index == 0 {
			c.AddTerm(cell.whole)
		}
	}
}

// AddTerm counts an expression, which may be nil.
func (c *Census) AddTerm(e *expr.Expr) {
	for c.stack = append(c.stack, e); len(c.stack) > 0; {
		e, c.stack = c.stack[len(c.stack)-1], c.stack[:len(c.stack)-1]
		if e == nil || e.IsConst() {
			continue
		}
		if _, counted := c.seen.Get(e.Hash()); !counted {
			c.seen.Put(e.Hash(), 0)
			c.Bytes += uint64(unsafe.Sizeof(*e))
			first, second, third := e.Operands()
			c.stack = append(c.stack, first, second, third)
		}
	}
}
