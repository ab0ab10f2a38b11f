package memory

import "rules_hunt/tools/internal/engine/expr"

// DefinedIn says whether the bytes from lo up to hi are all defined, and none deferred.
func (o *Object) DefinedIn(lo, hi uint64) bool {
	tags := o.tagsIn(lo, hi-lo)
	if tags&(1<<undefined|1<<deferred) != 0 {
		return false
	}
	for at := lo; tags != 1<<concrete && at < min(hi, o.stored()); at++ {
		if c := o.chunkAt(at); c != nil && c.tags()[at%chunkSize] == symbolic && c.cells[at%chunkSize].undef != 0 {
			return false
		}
	}
	return true
}

// SetDefined makes a range count as initialised or not. The bytes keep their values for a later
// change back, and one that never had any is zero.
func (s *Space) SetDefined(p Path, o *Object, offset, size uint64, defined bool) {
	plain, undef := undefined, uint8(0xff)
	if defined {
		plain, undef = concrete, 0
	}
	if o.tagsIn(offset, size)&(1<<deferred) != 0 {
		s.workOut(p, o, offset, size)
	}
	if o = s.own(o); offset == 0 && size == o.Capacity {
		o.blank, size = plain, o.stored()
	}
	p.Charge(size / 8)
	eachPiece(offset, size, func(at, size uint64) bool {
		if o.chunkAt(at) == nil && o.blank == plain {
			return true
		}
		c := s.ownChunk(o, at)
		for i := at % chunkSize; size > 0; i, size = i+1, size-1 {
			if c.tags()[i] == symbolic {
				s.ownCells(c, i+1)
				c.cells[i].undef = undef
			} else {
				c.tags()[i] = plain
			}
		}
		return true
	})
}

// workOut stores the deferred bytes of a range.
func (s *Space) workOut(p Path, o *Object, offset, size uint64) {
	bytes := make([]Value, size)
	for i := range size {
		bytes[i] = o.ReadAt(p, expr.Const(offset+i, 64), 1)
	}
	for i, b := range bytes {
		s.Write(o, offset+uint64(i), 1, b)
	}
}
