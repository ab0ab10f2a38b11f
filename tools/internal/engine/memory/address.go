// Package memory is the engine's values, objects and copy-on-write address spaces.
//
// An address names its object: its high bits are a generation and a slot in the space's table, and
// every object starts a quarter of the way into the 32 GiB that those bits span. So a concrete
// pointer remembers its object through any cast or copy, an access needs no search, and no overflow
// reaches a neighbour. A slot that is used again gets a new generation, which old pointers lack.
//
// An object is bytes in chunks, each with a tag: concrete, undefined, part of a symbolic value, or
// deferred. Deferred bytes are worked out on demand from a layer, which records a write whose place
// or length is symbolic on top of the object as it was before.
package memory

const (
	regionBits  = 35
	slotBits    = 21
	maxSlots    = 1 << slotBits
	generations = 1 << 7 // keeps addresses positive
	startOffset = 1 << 33

	// MaxSize is the size in bytes of the largest object.
	MaxSize = 1 << 34
)

// The slots that every program has. Slot 0 stays empty, for null and small integers.
const (
	CodeSlot        = 1 // function addresses point into it
	LabelSlot       = 2 // block addresses do
	FirstGlobalSlot = 3
)

// SlotAddress is the address of the first object that lives in a slot.
func SlotAddress(slot int) uint64 { return uint64(slot)<<regionBits | startOffset }

// SameRegion says whether two addresses belong to the same object, in bounds or not.
func SameRegion(a, b uint64) bool { return (a^b)>>regionBits == 0 }

// Region is the range of the addresses that belong to the same object as address.
func Region(address uint64) (first, size uint64) {
	return address >> regionBits << regionBits, 1 << regionBits
}

func slotOf(address uint64) int { return int(address >> regionBits & (maxSlots - 1)) }

func generationOf(address uint64) uint64 { return address >> (regionBits + slotBits) }
