package expr

import "math/bits"

// Refine runs the operation of e backwards: it tightens the facts of the
// operands, given that the result has facts r. It returns false if none can.
func (e *Expr) Refine(r, a, b, c *Facts) bool {
	width := e.a.Width()
	mask := Mask(width)
	switch e.op {
	case OpConcat:
		return refineConcat(r, a, b, width, e.b.Width())
	case OpExtract:
		a.refineField(r, int(e.aux), e.Width(), width)
	case OpZExt:
		a.know(r.Zeros&mask, r.Ones&mask)
		a.between(r.UMin, r.UMax)
	case OpSExt:
		a.know(r.Zeros&mask, r.Ones&mask)
		a.betweenSigned(r.SMin, r.SMax)
		a.between(unextend(r.UMin, width, e.Width()), unextend(r.UMax, width, e.Width()))
	case OpSelect:
		return refineSelect(r, a, b, c, e.Width())
	case OpRead:
		e.table.refine(r, a, e.Width())
	case OpNot:
		return a.meetWith(Facts{r.Ones, r.Zeros, ^r.UMax & mask, ^r.UMin & mask, ^r.SMax, ^r.SMin}, width)
	case OpAdd:
		return a.meetWith(Difference(r, b, width), width) && b.meetWith(Difference(r, a, width), width)
	case OpSub:
		return a.meetWith(Sum(r, b, width), width) && b.meetWith(Difference(a, r, width), width)
	case OpAnd, OpOr, OpXor, OpMul:
		a.refineCommuting(e.op, r, b, width)
		if !a.Tighten(width) {
			return false
		}
		b.refineCommuting(e.op, r, a, width)
		return b.Tighten(width)
	case OpUDiv, OpURem, OpSDiv, OpSRem:
		a.refineDividend(e.op, r, b, width)
	case OpShl:
		if n := b.UMin; b.IsExact() && n < uint64(width) {
			a.know(r.Zeros>>n, r.Ones>>n)
			if a.UMax <= mask>>n {
				a.between(ceilDiv(r.UMin, 1<<n), r.UMax>>n)
			}
		}
	case OpEq, OpUlt, OpSlt:
		return !r.IsExact() || refineComparison(e.op, r.UMin == 1, a, b, width)
	case OpSAddOverflow:
		return r.UMin == 0 || a.refineOverflowing(b, width) && b.refineOverflowing(a, width)
	default:
		return true
	}
	return a.Tighten(width)
}

func (f *Facts) know(zeros, ones uint64) { f.Zeros, f.Ones = f.Zeros|zeros, f.Ones|ones }

func (f *Facts) between(lo, hi uint64) { f.UMin, f.UMax = max(f.UMin, lo), min(f.UMax, hi) }

func (f *Facts) betweenSigned(lo, hi int64) { f.SMin, f.SMax = max(f.SMin, lo), min(f.SMax, hi) }

func (f *Facts) meetWith(g Facts, width int) bool {
	if g.Covers(f) {
		return true
	}
	var ok bool
	*f, ok = f.Meet(&g, width)
	return ok
}

func ceilDiv(a, b uint64) uint64 { return a/b + bit(a%b != 0) }

// unextend maps an unsigned bound on a sign extension to one on its operand.
func unextend(bound uint64, from, to int) uint64 {
	if uint64(Signed(bound, from))&Mask(to) == bound {
		return bound & Mask(from)
	}
	return Mask(from - 1)
}

func refineConcat(r, high, low *Facts, highWidth, lowWidth int) bool {
	mask := Mask(lowWidth)
	high.know(r.Zeros>>lowWidth, r.Ones>>lowWidth)
	high.between(r.UMin>>lowWidth+bit(r.UMin&mask > low.UMax), r.UMax>>lowWidth)
	if r.UMax&mask < low.UMin && high.UMax == r.UMax>>lowWidth && high.UMax > 0 {
		high.UMax--
	}
	high.betweenSigned(r.SMin>>lowWidth, r.SMax>>lowWidth)
	if !high.Tighten(highWidth) {
		return false
	}
	low.know(r.Zeros&mask, r.Ones&mask)
	if high.IsExact() {
		if r.UMin>>lowWidth == high.UMin {
			low.between(r.UMin&mask, mask)
		}
		if r.UMax>>lowWidth == high.UMin {
			low.between(0, r.UMax&mask)
		}
		if r.SMin>>lowWidth == high.SMin {
			low.between(uint64(r.SMin)&mask, mask)
		}
		if r.SMax>>lowWidth == high.SMin {
			low.between(0, uint64(r.SMax)&mask)
		}
	}
	return low.Tighten(lowWidth)
}

// refineField learns that size bits, from bit low up, have facts r.
func (f *Facts) refineField(r *Facts, low, size, width int) {
	top := low + size
	if f.UMin>>top == f.UMax>>top {
		above := f.UMin &^ Mask(top)
		f.between(above|r.UMin<<low, above|r.UMax<<low|Mask(low))
	}
	if limits := Anything(top); f.SMin >= limits.SMin && f.SMax <= limits.SMax {
		f.betweenSigned(r.SMin<<low, r.SMax<<low|int64(Mask(low)))
	}
	f.know(r.Zeros<<low&Mask(width), r.Ones<<low)
}

func refineSelect(r, cond, then, otherwise *Facts, width int) bool {
	thenMet, thenFits := then.Meet(r, width)
	otherMet, otherFits := otherwise.Meet(r, width)
	thenFits, otherFits = thenFits && cond.UMax == 1, otherFits && cond.UMin == 0
	switch {
	case thenFits && !otherFits:
		*cond, *then = True.facts, thenMet
	case otherFits && !thenFits:
		*cond, *otherwise = False.facts, otherMet
	}
	return thenFits || otherFits
}

// refine moves the ends of offset inwards, past cells that r rules out.
func (t *Table) refine(r, offset *Facts, width int) {
	stride := offset.Stride()
	ruledOut := func(at uint64) bool { return !r.Allows(t.At(at, width/8), width) }
	for range scanLimit {
		if offset.UMax-offset.UMin < stride || !ruledOut(offset.UMin) {
			break
		}
		offset.UMin += stride
	}
	for range scanLimit {
		if offset.UMax-offset.UMin < stride || !ruledOut(offset.UMax) {
			break
		}
		offset.UMax -= stride
	}
}

func (f *Facts) refineCommuting(op Op, r, other *Facts, width int) {
	switch op {
	case OpAnd:
		f.know(r.Zeros&other.Ones, r.Ones)
		f.UMin = max(f.UMin, r.UMin)
	case OpOr:
		f.know(r.Zeros, r.Ones&other.Zeros)
		f.UMax = min(f.UMax, r.UMax)
	case OpXor:
		f.know(r.Zeros&other.Zeros|r.Ones&other.Ones, r.Zeros&other.Ones|r.Ones&other.Zeros)
	case OpMul:
		f.refineFactor(r, other, width)
	}
}

func (f *Facts) refineFactor(r, other *Facts, width int) {
	_, fitsSigned := decide(OpSMulOverflow, f, other, width)
	if other.UMax > 0 && productFits(f.UMax, other.UMax, width) {
		f.UMin = max(f.UMin, ceilDiv(r.UMin, other.UMax))
		if other.UMin > 0 {
			f.UMax = min(f.UMax, r.UMax/other.UMin)
		}
	}
	if !other.IsExact() || other.UMin == 0 {
		return
	}
	if k := other.SMin; k > 0 && fitsSigned {
		f.betweenSigned(r.SMin/k+int64(bit(r.SMin%k > 0)), r.SMax/k-int64(bit(r.SMax%k < 0)))
	}
	// The low bits of a product fix those of a factor, through the inverse of the other's odd part.
	twos := bits.TrailingZeros64(other.UMin)
	if count := bits.TrailingZeros64(^(r.Zeros | r.Ones)) - twos; count > 0 {
		factor := Factor(r.Ones, other.UMin)
		f.know(^factor&Mask(count), factor&Mask(count))
	}
}

// Factor returns an x with x*k = product modulo 2^64, if there is one. k is not 0.
func Factor(product, k uint64) uint64 {
	twos := bits.TrailingZeros64(k)
	odd := k >> twos
	inverse := odd
	for range 5 { // Newton's method
		inverse *= 2 - odd*inverse
	}
	return product >> twos * inverse
}

func (f *Facts) refineDividend(op Op, r, divisor *Facts, width int) {
	switch {
	case op == OpURem:
		f.UMin = max(f.UMin, r.UMin)
	case op == OpSRem && r.SMin > 0:
		f.SMin = max(f.SMin, r.SMin)
	case op == OpSRem && r.SMax < 0:
		f.SMax = min(f.SMax, r.SMax)
	case op == OpUDiv && divisor.UMin > 0:
		if productFits(r.UMin, divisor.UMin, width) {
			f.UMin = max(f.UMin, r.UMin*divisor.UMin)
		}
		if r.UMax < Mask(width) && productFits(r.UMax+1, divisor.UMax, width) {
			f.UMax = min(f.UMax, (r.UMax+1)*divisor.UMax-1)
		}
	case op == OpSDiv && divisor.IsExact() && divisor.SMin > 0:
		k := divisor.SMin
		if lo := r.SMin * k; mulWraps(r.SMin, k, width) == 0 {
			if slack := (k - 1) * int64(bit(lo <= 0)); subWraps(lo, slack, width) == 0 {
				f.SMin = max(f.SMin, lo-slack)
			}
		}
		if hi := r.SMax * k; mulWraps(r.SMax, k, width) == 0 {
			if slack := (k - 1) * int64(bit(hi >= 0)); addWraps(hi, slack, width) == 0 {
				f.SMax = min(f.SMax, hi+slack)
			}
		}
	}
}

// refineOverflowing learns that the signed sum of f and other does not fit.
func (f *Facts) refineOverflowing(other *Facts, width int) bool {
	limits := Anything(width)
	up, down := addWraps(f.SMax, other.SMax, width) > 0, addWraps(f.SMin, other.SMin, width) < 0
	switch {
	case up && !down:
		f.SMin = max(f.SMin, limits.SMax-other.SMax+1)
	case down && !up:
		f.SMax = min(f.SMax, limits.SMin-other.SMin-1)
	}
	return (up || down) && f.Tighten(width)
}

func refineComparison(op Op, holds bool, a, b *Facts, width int) bool {
	always, never := decide(op, a, b, width)
	if always || never {
		return always == holds
	}
	switch {
	case op == OpEq && holds:
		return a.meetWith(*b, width) && b.meetWith(*a, width)
	case op == OpEq && b.IsExact():
		return a.exclude(b, width)
	case op == OpEq:
		return !a.IsExact() || b.exclude(a, width)
	case op == OpUlt && holds:
		a.UMax, b.UMin = min(a.UMax, b.UMax-1), max(b.UMin, a.UMin+1)
	case op == OpUlt:
		a.UMin, b.UMax = max(a.UMin, b.UMin), min(b.UMax, a.UMax)
	case holds:
		a.SMax, b.SMin = min(a.SMax, b.SMax-1), max(b.SMin, a.SMin+1)
	default:
		a.SMin, b.SMax = max(a.SMin, b.SMin), min(b.SMax, a.SMax)
	}
	return a.Tighten(width) && b.Tighten(width)
}

// exclude removes a value that f allows, if it lies at an end of a range.
func (f *Facts) exclude(value *Facts, width int) bool {
	if f.IsExact() {
		return false
	}
	f.UMin += bit(f.UMin == value.UMin)
	f.UMax -= bit(f.UMax == value.UMin)
	f.SMin += int64(bit(f.SMin == value.SMin))
	f.SMax -= int64(bit(f.SMax == value.SMin))
	return f.Tighten(width)
}

// Nearest returns an allowed value that is close to v.
func (f *Facts) Nearest(v uint64, width int) uint64 {
	if patched := v&^f.Zeros | f.Ones; f.UMin <= v && v <= f.UMax && f.Allows(patched, width) {
		return patched
	}
	above, below := *f, *f
	above.UMin, below.UMax = max(f.UMin, v), min(f.UMax, v)
	up, down := f.UMin, f.UMax
	if above.Tighten(width) {
		up = above.UMin
	}
	if below.Tighten(width) {
		down = below.UMax
	}
	if (up-v)&Mask(width) <= (v-down)&Mask(width) {
		return up
	}
	return down
}
