package memory

import "rules_hunt/tools/internal/engine/expr"

// A Site is an instruction, by the index of its function and its own index there.
type Site struct{ Function, Index int32 }

// A Trace is a stack of calls, innermost first. Equal ones are usually one pointer.
type Trace struct{ Sites []Site }

// A Family is an allocator, whose blocks only its own deallocator may take back.
type Family uint8

// The families. The libc model knows their numbers.
const (
	Malloc Family = iota
	New
	NewArray
)

// A Block is what is known of a heap object beyond its contents.
type Block struct {
	Allocated, Freed *Trace
	Length           *expr.Expr // the size that it had, once it is freed
	Family           Family
	Alignment        uint32 // what operator new was asked for, or zero
	Kept             bool   // the program has said that it is no leak
}

// Describe replaces what is known of a heap object.
func (s *Space) Describe(o *Object, block Block) { s.own(o).Block = &block }

// Extent is the size that an object has, or had while it lived.
func (o *Object) Extent() *expr.Expr {
	switch {
	case o.Live():
		return o.SizeTerm()
	case o.Block != nil:
		return o.Block.Length
	}
	return expr.Const(o.Capacity, 64)
}

// IsKnown is false for an object so long dead that another has its slot.
func (o *Object) IsKnown() bool { return o.head.epoch != 0 }
