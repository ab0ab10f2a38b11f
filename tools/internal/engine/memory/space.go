package memory

import (
	"slices"
	"unsafe"

	"rules_hunt/tools/internal/engine/expr"
)

const pageSlots = 32

type page struct {
	objects [pageSlots]*Object
	epoch   uint64
	mark    uint32
}

// A Space is the memory of one path.
//
// It may change only the parts that bear its current epoch. A fork moves both sides to a new epoch,
// which freezes all that they share. The two then use equal numbers, but never see each other's parts.
type Space struct {
	pages      []*page
	epoch      uint64
	pagesEpoch uint64
	slots      int32
	heapBlocks int32 // the live ones

	stackTop, freeStack, freeHeap int32 // lists of slots, joined by Object.link
	StackDepth                    int32 // the number of live stack objects
	StackBytes                    uint64

	// Allocated counts the bytes that the space has taken from Go, until its user resets it.
	Allocated uint64
}

// NewSpace returns a space whose next object goes in CodeSlot.
func NewSpace() Space { return Space{epoch: firstEpoch, slots: CodeSlot} }

const firstEpoch = 1

// Fork returns an independent copy, in constant time.
func (s *Space) Fork() Space {
	s.epoch++
	child := *s
	child.Allocated = 0
	return child
}

func (s *Space) at(slot int) *Object {
	if i := slot / pageSlots; i < len(s.pages) {
		return s.pages[i].objects[uint(slot)%pageSlots]
	}
	return nil
}

// Find returns the object that an address belongs to, live or not, or nil if there never was one.
func (s *Space) Find(address uint64) *Object {
	o := s.at(slotOf(address))
	switch {
	case o == nil || generationOf(address) > generationOf(o.Base):
		return nil
	case SameRegion(address, o.Base):
		return o
	}
	gone := &Object{Base: address>>regionBits<<regionBits | startOffset, Kind: Freed}
	if o.Kind.IsLocal() {
		gone.Kind = Returned
	}
	return gone
}

// Load is the fast path of a load of size bytes, whose bits are mask. It fails on anything unusual.
func (s *Space) Load(address, size, mask uint64) (uint64, bool) {
	o := s.at(slotOf(address))
	if o == nil {
		return 0, false
	}
	offset := address - o.Base
	if offset >= o.open || offset+size > o.open {
		return 0, false
	}
	c, at := o.chunkAt(offset), offset%chunkSize
	if c == nil || at+size > chunkSize || c.word(c.span()+at)&mask != 0 {
		return 0, false
	}
	return c.word(at) & mask, true
}

// Store is the fast path of a store of a concrete value.
func (s *Space) Store(address, size, mask, value uint64) bool {
	o := s.at(slotOf(address))
	if o == nil {
		return false
	}
	offset := address - o.Base
	if offset >= o.open || offset+size > o.open {
		return false
	}
	c, at := o.chunkAt(offset), offset%chunkSize
	if c == nil || c.epoch != s.epoch || at+size > chunkSize {
		return false
	}
	if c.word(c.span()+at)&mask != 0 {
		c.setWord(c.span()+at, mask, 0)
	}
	c.setWord(at, mask, value)
	return true
}

// Peek reads up to 8 bytes of any kind but deferred, if they are certainly in bounds.
func (s *Space) Peek(address, size uint64) (Value, bool) {
	o := s.at(slotOf(address))
	if o == nil || address-o.Base >= o.open || address-o.Base+size > o.open {
		return Value{}, false
	}
	return o.Read(address-o.Base, size)
}

func (s *Space) put(o *Object) {
	if s.pagesEpoch != s.epoch {
		s.pages, s.pagesEpoch = slices.Clone(s.pages), s.epoch
		s.Allocated += 8 * uint64(len(s.pages))
	}
	slot := slotOf(o.Base)
	if slot/pageSlots == len(s.pages) {
		s.pages = append(s.pages, &page{epoch: s.epoch})
	}
	p := s.pages[slot/pageSlots]
	if p.epoch != s.epoch {
		p = &page{objects: p.objects, epoch: s.epoch}
		s.pages[slot/pageSlots] = p
		s.Allocated += uint64(unsafe.Sizeof(*p))
	}
	p.objects[slot%pageSlots] = o
	s.Allocated += objectBytes
}

const objectBytes = uint64(unsafe.Sizeof(Object{}))

// own returns the version of an object that the space may change.
func (s *Space) own(o *Object) *Object {
	if o = s.at(slotOf(o.Base)); o.head.epoch == s.epoch {
		return o
	}
	clone := *o
	clone.head.bytes, clone.head.epoch, clone.tail = slices.Clone(o.head.bytes), s.epoch, slices.Clone(o.tail)
	s.Allocated += uint64(len(o.head.bytes) + 8*len(o.tail))
	s.put(&clone)
	return &clone
}

// A Request describes an object to allocate.
type Request struct {
	Kind     Kind
	Size     uint64     // the size, or the least that SizeExpr can be
	SizeExpr *expr.Expr // nil for a concrete size
	Capacity uint64     // the most that SizeExpr can be
	Zeroed   bool
	Name     string
	Declared Site
	Block    *Block
}

// freshHeapSlots is how far the table grows before heap slots are used again. Until then, heap
// addresses fit in 47 bits, as programs that pack pointers expect.
const freshHeapSlots = 3072

// Allocate makes an object. It returns nil when millions are live.
func (s *Space) Allocate(r Request) *Object {
	var free *int32
	if r.Kind == Stack && s.freeStack != 0 {
		free = &s.freeStack
	} else if r.Kind == Heap && s.freeHeap != 0 && s.slots >= freshHeapSlots {
		free = &s.freeHeap
	}
	var o *Object
	switch {
	case free != nil:
		o = s.at(int(*free))
		*free = o.link
		if o.head.epoch != s.epoch {
			o = &Object{Base: o.Base}
			s.put(o)
		}
		o.Base += 1 << (regionBits + slotBits)
	case s.slots == maxSlots:
		return nil
	default:
		o = &Object{Base: SlotAddress(int(s.slots))}
		s.slots++
		s.put(o)
	}
	o.Kind, o.Size, o.open, o.SizeExpr, o.Capacity = r.Kind, r.Size, r.Size, r.SizeExpr, max(r.Size, r.Capacity)
	o.Name, o.Declared, o.Block, o.blank, o.head.epoch = r.Name, r.Declared, r.Block, undefined, s.epoch
	if r.Zeroed {
		o.blank = concrete
	}
	o.head.reset(min(o.Capacity, chunkSize), o.blank)
	switch r.Kind {
	case Heap:
		s.heapBlocks++
	case Stack:
		o.link, s.stackTop = s.stackTop, int32(slotOf(o.Base))
		s.StackDepth++
		s.StackBytes += o.Size
	}
	return o
}

// Free ends the life of a heap object.
func (s *Space) Free(o *Object, at *Trace) {
	block := Block{Freed: at, Length: o.SizeTerm()}
	if o.Block != nil {
		block.Allocated = o.Block.Allocated
	}
	s.heapBlocks--
	o = s.bury(o, Freed, &s.freeHeap)
	o.head.bytes, o.Block = nil, &block
}

// HasBlocks says whether any heap object is live.
func (s *Space) HasBlocks() bool { return s.heapBlocks > 0 }

// PopStack ends the lives of the newest stack objects, until depth are left.
func (s *Space) PopStack(depth int32) {
	for ; s.StackDepth > depth; s.StackDepth-- {
		o := s.at(int(s.stackTop))
		s.stackTop = o.link
		s.StackBytes -= o.Size
		s.bury(o, Returned, &s.freeStack)
	}
}

func (s *Space) bury(o *Object, kind Kind, free *int32) *Object {
	if o = s.at(slotOf(o.Base)); o.head.epoch != s.epoch {
		o = &Object{Base: o.Base, Capacity: o.Capacity, Declared: o.Declared, head: chunk{epoch: s.epoch}}
		s.put(o)
	}
	o.Kind, o.Size, o.open, o.SizeExpr, o.tail, o.layer, o.head.cells, o.poison = kind, 0, 0, nil, nil, nil, nil, nil
	if generationOf(o.Base) < generations-1 { // otherwise the slot is never used again
		o.link, *free = *free, int32(slotOf(o.Base))
	}
	return o
}

// SetScope makes a local of concrete size accessible and undefined, or inaccessible.
func (s *Space) SetScope(o *Object, inside bool, at Site) {
	if o == nil || o.Kind != Stack && o.Kind != OutOfScope || o.SizeExpr != nil {
		return
	}
	o = s.own(o)
	s.StackBytes -= o.Size
	if o.Kind, o.Size, o.open, o.poison = OutOfScope, 0, 0, nil; inside {
		o.Kind, o.Size, o.open, o.Declared = Stack, o.Capacity, o.Capacity, at
		s.StackBytes += o.Size
		s.Fill(o, 0, o.Size, Undefined)
	}
}

// Guarantee records that a heap object of symbolic size has at least size bytes, so that accesses
// within them take the fast path.
func (s *Space) Guarantee(o *Object, size uint64) *Object {
	if o.Kind == Heap && size > o.Size {
		o = s.own(o)
		o.setSize(min(size, o.Capacity))
	}
	return o
}

// Each visits the live objects in a fixed order.
func (s *Space) Each(visit func(*Object)) {
	for _, p := range s.pages {
		for _, o := range p.objects {
			if o.Live() {
				visit(o)
			}
		}
	}
}
