package solver

import "math/bits"

// int128 holds sums of 64-bit values exactly. Its users keep well inside its range.
type int128 struct {
	hi int64
	lo uint64
}

func fromSigned(v int64) int128 { return int128{v >> 63, uint64(v)} }

func fromUnsigned(v uint64) int128 { return int128{0, v} }

func (a int128) plus(b int128) int128 {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	return int128{a.hi + b.hi + int64(carry), lo}
}

func (a int128) minus(b int128) int128 {
	lo, borrow := bits.Sub64(a.lo, b.lo, 0)
	return int128{a.hi - b.hi - int64(borrow), lo}
}

func (a int128) times(k int64) int128 {
	hi, lo := bits.Mul64(a.lo, uint64(k))
	return int128{int64(hi) + a.hi*k + int64(a.lo)*(k>>63), lo}
}

func (a int128) less(b int128) bool { return a.hi < b.hi || a.hi == b.hi && a.lo < b.lo }

// floorTo rounds down to a multiple of 2^n, for n up to 64.
func (a int128) floorTo(n int) int128 { return int128{a.hi, a.lo >> n << n} }

// floorDiv divides by a positive number, rounding down.
func (a int128) floorDiv(k int64) int128 {
	hi, rest := a.hi/k, a.hi%k
	if rest < 0 {
		hi, rest = hi-1, rest+k
	}
	lo, _ := bits.Div64(uint64(rest), a.lo, uint64(k))
	return int128{hi, lo}
}
