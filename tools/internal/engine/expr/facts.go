package expr

import "math/bits"

// Facts bound a value of at most 64 bits in three ways, all of which hold.
type Facts struct {
	Zeros, Ones uint64 // the bits known to be clear and to be set
	UMin, UMax  uint64
	SMin, SMax  int64
}

// Anything returns the facts that hold of every value.
func Anything(width int) Facts {
	mask := Mask(width)
	return Facts{UMax: mask, SMin: ^int64(mask >> 1), SMax: int64(mask >> 1)}
}

// Exactly returns the facts of one value.
func Exactly(v uint64, width int) Facts {
	signed := Signed(v, width)
	return Facts{^v & Mask(width), v, v, v, signed, signed}
}

// IsExact reports whether only one value is left; it is then UMin.
func (f *Facts) IsExact() bool { return f.UMin == f.UMax }

// Allows reports whether v agrees with f.
func (f *Facts) Allows(v uint64, width int) bool {
	signed := Signed(v, width)
	return v&f.Zeros == 0 && v&f.Ones == f.Ones && f.UMin <= v && v <= f.UMax && f.SMin <= signed && signed <= f.SMax
}

// Covers reports whether f says nothing that g does not.
func (f *Facts) Covers(g *Facts) bool {
	return f.UMin <= g.UMin && g.UMax <= f.UMax && f.SMin <= g.SMin && g.SMax <= f.SMax &&
		f.Zeros&^g.Zeros == 0 && f.Ones&^g.Ones == 0
}

// Meet returns what f and g say together, or false if they contradict each other.
func (f *Facts) Meet(g *Facts, width int) (Facts, bool) {
	met := Facts{
		f.Zeros | g.Zeros, f.Ones | g.Ones,
		max(f.UMin, g.UMin), min(f.UMax, g.UMax), max(f.SMin, g.SMin), min(f.SMax, g.SMax),
	}
	ok := met.Tighten(width)
	return met, ok
}

// Join returns what both f and g say.
func (f *Facts) Join(g *Facts) Facts {
	return Facts{
		f.Zeros & g.Zeros, f.Ones & g.Ones,
		min(f.UMin, g.UMin), max(f.UMax, g.UMax), min(f.SMin, g.SMin), max(f.SMax, g.SMax),
	}
}

// Tighten lets each of the three bounds improve the others. It returns false if no value is left.
func (f *Facts) Tighten(width int) bool {
	mask := Mask(width)
	sign := mask ^ mask>>1
	if f.Zeros&f.Ones != 0 || f.SMin > f.SMax {
		return false
	}
	// The values lie in one interval without the sign bit and one with it.
	lowMin, lowMax, hasLow := f.fit(max(f.UMin, uint64(max(f.SMin, 0))), min(f.UMax, uint64(f.SMax)), f.SMax >= 0, mask)
	highMin, highMax, hasHigh := f.fit(max(f.UMin, uint64(f.SMin)&mask, sign), min(f.UMax, uint64(min(f.SMax, -1))&mask), f.SMin < 0, mask)
	switch {
	case hasLow && hasHigh:
		f.UMin, f.UMax, f.SMin, f.SMax = lowMin, highMax, int64(highMin|^mask), int64(lowMax)
		return true
	case hasLow:
		f.UMin, f.UMax, f.SMin, f.SMax = lowMin, lowMax, int64(lowMin), int64(lowMax)
	case hasHigh:
		f.UMin, f.UMax, f.SMin, f.SMax = highMin, highMax, int64(highMin|^mask), int64(highMax|^mask)
	default:
		return false
	}
	common := mask &^ Mask(bits.Len64(f.UMin^f.UMax))
	f.Zeros |= common &^ f.UMin
	f.Ones |= common & f.UMin
	return true
}

// fit shrinks an interval to the nearest values that have the known bits.
func (f *Facts) fit(lo, hi uint64, exists bool, mask uint64) (uint64, uint64, bool) {
	if !exists || lo > hi {
		return 0, 0, false
	}
	lo, okLow := nextWithBits(lo, f.Zeros, f.Ones, mask)
	flipped, okHigh := nextWithBits(^hi&mask, f.Ones, f.Zeros, mask)
	hi = ^flipped & mask
	return lo, hi, okLow && okHigh && lo <= hi
}

// nextWithBits returns the least value from v up that has the given bits clear and set.
func nextWithBits(v, zeros, ones, mask uint64) (uint64, bool) {
	wrong := v&zeros | ones&^v
	if wrong == 0 {
		return v, true
	}
	// Set the lowest clear bit that may be set, at or above the highest wrong one.
	candidates := mask &^ v &^ zeros &^ Mask(bits.Len64(wrong)-1)
	if candidates == 0 {
		return 0, false
	}
	raised := candidates & -candidates
	return v&^(raised-1) | raised | ones, true
}
