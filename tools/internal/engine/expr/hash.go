package expr

import "math/bits"

// Hash is a 128-bit digest. It is the same on every machine and in every run.
type Hash struct{ Lo, Hi uint64 }

// Mix returns the digest of h followed by two words.
func (h Hash) Mix(x, y uint64) Hash {
	// Each step is a bijection of the state, so no input can erase it.
	lo := (h.Lo ^ x) * 0x9e3779b97f4a7c15
	hi := (h.Hi ^ y) * 0xc2b2ae3d27d4eb4f
	lo ^= lo >> 32
	hi ^= hi >> 29
	lo = (lo + hi) * 0xbf58476d1ce4e5b9
	lo ^= lo >> 31
	hi = (bits.RotateLeft64(hi, 23) + lo) * 0x94d049bb133111eb
	hi ^= hi >> 32
	return Hash{lo + hi*0xd6e8feb86659fd93, hi}
}

func headHash(op Op, width int, aux uint64) Hash {
	return Hash{0x243f6a8885a308d3, 0x13198a2e03707344}.Mix(uint64(op)|uint64(width)<<8, aux)
}

// Memo maps expressions to small integers, and is emptied in constant time.
// The zero value is empty.
type Memo struct {
	slots []memoSlot
	epoch uint32
	count int
}

type memoSlot struct {
	hash  Hash
	epoch uint32
	value int32
}

// Reset empties m.
func (m *Memo) Reset() {
	m.count = 0
	if m.epoch++; m.epoch == 0 {
		m.slots = nil
	}
}

// Get returns the value stored for h.
func (m *Memo) Get(h Hash) (int32, bool) {
	if m.count == 0 {
		return 0, false
	}
	mask := uint64(len(m.slots) - 1)
	for i := h.Lo & mask; ; i = (i + 1) & mask {
		slot := &m.slots[i]
		if slot.epoch != m.epoch {
			return 0, false
		}
		if slot.hash == h {
			return slot.value, true
		}
	}
}

// Put stores a value for h, which must not have one.
func (m *Memo) Put(h Hash, value int32) {
	if 2*m.count >= len(m.slots) {
		m.grow()
	}
	mask := uint64(len(m.slots) - 1)
	i := h.Lo & mask
	for m.slots[i].epoch == m.epoch {
		i = (i + 1) & mask
	}
	m.slots[i] = memoSlot{h, m.epoch, value}
	m.count++
}

func (m *Memo) grow() {
	old, epoch := m.slots, m.epoch
	*m = Memo{slots: make([]memoSlot, max(256, 2*len(old))), epoch: 1}
	for _, slot := range old {
		if slot.epoch == epoch {
			m.Put(slot.hash, slot.value)
		}
	}
}
