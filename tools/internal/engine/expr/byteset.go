package expr

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

// ByteSet is a set of byte values.
type ByteSet [4]uint64

// AllBytes returns the full set.
func AllBytes() ByteSet { return ByteSet{}.Not() }

// ByteRange returns the values from lo to hi.
func ByteRange(lo, hi uint8) ByteSet {
	var s ByteSet
	for i := range s {
		s[i] = Mask(min(max(int(hi)+1-64*i, 0), 64)) &^ Mask(min(max(int(lo)-64*i, 0), 64))
	}
	return s
}

// Has reports whether v is in s.
func (s *ByteSet) Has(v uint8) bool { return s[v>>6]>>(v&63)&1 != 0 }

// Add puts v in s.
func (s *ByteSet) Add(v uint8) { s[v>>6] |= 1 << (v & 63) }

// And returns the intersection.
func (s ByteSet) And(t ByteSet) ByteSet {
	return ByteSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

// Or returns the union.
func (s ByteSet) Or(t ByteSet) ByteSet {
	return ByteSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

// Not returns the complement.
func (s ByteSet) Not() ByteSet { return ByteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

// IsEmpty reports whether s has no value.
func (s ByteSet) IsEmpty() bool { return s[0]|s[1]|s[2]|s[3] == 0 }

// Len returns the number of values.
func (s *ByteSet) Len() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2]) + bits.OnesCount64(s[3])
}

// Next returns the least value from v up, or 256 if there is none.
func (s *ByteSet) Next(v int) int {
	for ; v < 256; v = v&^63 + 64 {
		if rest := s[v>>6] >> (v & 63); rest != 0 {
			return v + bits.TrailingZeros64(rest)
		}
	}
	return 256
}

// Max returns the greatest value of a set that is not empty.
func (s *ByteSet) Max() uint8 {
	i := 3
	for i > 0 && s[i] == 0 {
		i--
	}
	return uint8(64*i + bits.Len64(s[i]) - 1)
}

// withBit[i] holds the values that have bit i set.
var withBit = func() (sets [8]ByteSet) {
	for v := range 256 {
		for i := range sets {
			if v>>i&1 != 0 {
				sets[i].Add(uint8(v))
			}
		}
	}
	return sets
}()

// Facts returns the tightest facts of a set that is not empty.
func (s *ByteSet) Facts() Facts {
	f := Facts{UMin: uint64(s.Next(0)), UMax: uint64(s.Max())}
	signedOrder := ByteSet{s[2], s[3], s[0], s[1]}
	f.SMin, f.SMax = int64(signedOrder.Next(0))-128, int64(signedOrder.Max())-128
	for i := range withBit {
		with := &withBit[i]
		f.Zeros |= bit(s[0]&with[0]|s[1]&with[1]|s[2]&with[2]|s[3]&with[3] == 0) << i
		f.Ones |= bit(s[0]&^with[0]|s[1]&^with[1]|s[2]&^with[2]|s[3]&^with[3] == 0) << i
	}
	return f
}

// Bytes returns the values that facts about a byte allow.
func (f *Facts) Bytes() ByteSet {
	signedOrder := ByteRange(uint8(f.SMin+128), uint8(f.SMax+128))
	s := ByteRange(uint8(f.UMin), uint8(f.UMax)).And(ByteSet{signedOrder[2], signedOrder[3], signedOrder[0], signedOrder[1]})
	for known := f.Zeros | f.Ones; known != 0; known &= known - 1 {
		i := bits.TrailingZeros64(known)
		if f.Ones>>i&1 != 0 {
			s = s.And(withBit[i])
		} else {
			s = s.And(withBit[i].Not())
		}
	}
	return s
}

type truthTable struct {
	hash Hash
	set  ByteSet
}

var (
	truthTables [1 << 13]atomic.Pointer[truthTable]
	programs    = sync.Pool{New: func() any { return new(Program) }}
)

// Truth returns the values for which a condition on a single input holds.
func (e *Expr) Truth() *ByteSet {
	slot := &truthTables[e.hash.Lo%uint64(len(truthTables))]
	if known := slot.Load(); known != nil && known.hash == e.hash {
		return &known.set
	}
	t := &truthTable{hash: e.hash}
	switch {
	case e.op == OpNot:
		t.set = e.a.Truth().Not()
	case e.op == OpAnd && e.size < 256:
		t.set = e.a.Truth().And(*e.b.Truth())
	case e.op == OpOr && e.size < 256:
		t.set = e.a.Truth().Or(*e.b.Truth())
	case e.op == OpEq && e.a.op == OpInput && e.b.op == OpConst:
		t.set.Add(uint8(e.b.aux))
	default:
		p := programs.Get().(*Program)
		p.Reset()
		root := p.Add(e)
		for v := range 256 {
			p.Values[p.Inputs[0]] = uint64(v)
			p.Run()
			t.set[v>>6] |= p.Values[root] << (v & 63)
		}
		programs.Put(p)
	}
	slot.Store(t)
	return &t.set
}
