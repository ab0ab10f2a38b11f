package expr

import "math/bits"

// Transfer returns facts about the operation of e, given facts about its operands.
func (e *Expr) Transfer(a, b, c *Facts) Facts {
	width := e.Width()
	if a.IsExact() && (b == nil || b.IsExact()) && (c == nil || c.IsExact()) {
		return Exactly(e.Compute(a.UMin, leastOf(b), leastOf(c)), width)
	}
	if e.op >= OpEq && e.op <= OpSMulOverflow {
		return verdictFacts(decide(e.op, a, b, e.a.Width()))
	}
	f, mask := Anything(width), Mask(width)
	switch e.op {
	case OpConcat:
		shift := e.b.Width()
		f.Zeros, f.Ones = a.Zeros<<shift|b.Zeros, a.Ones<<shift|b.Ones
		f.UMin, f.UMax = a.UMin<<shift|b.UMin, a.UMax<<shift|b.UMax
		f.SMin, f.SMax = a.SMin<<shift|int64(b.UMin), a.SMax<<shift|int64(b.UMax)
	case OpExtract:
		f.Zeros, f.Ones = a.Zeros>>e.aux&mask, a.Ones>>e.aux&mask
		f.wrap(a.UMin>>e.aux, a.UMax>>e.aux-a.UMin>>e.aux, width)
		f.wrap(uint64(a.SMin>>e.aux), uint64(a.SMax>>e.aux-a.SMin>>e.aux), width)
		if from := e.a.Width(); int(e.aux)+width == from-1 && a.SMin < 0 && a.SMax >= 0 {
			// All but the sign, as in the magnitude of a float.
			h := a.halves(from)
			f.between(min(h[0][0]>>e.aux, h[1][0]>>e.aux&mask), max(h[0][1]>>e.aux, h[1][1]>>e.aux&mask))
		}
	case OpZExt:
		f.Zeros, f.Ones, f.UMin, f.UMax = a.Zeros, a.Ones, a.UMin, a.UMax
	case OpSExt:
		from := e.a.Width()
		f.Zeros, f.Ones = uint64(Signed(a.Zeros, from))&mask, uint64(Signed(a.Ones, from))&mask
		f.UMin, f.UMax = uint64(Signed(a.UMin, from))&mask, uint64(Signed(a.UMax, from))&mask
		f.SMin, f.SMax = a.SMin, a.SMax
	case OpSelect:
		switch {
		case a.UMin == 1:
			return *b
		case a.UMax == 0:
			return *c
		}
		return b.Join(c)
	case OpRead:
		return e.table.facts(a, width)
	case OpNot:
		return Facts{a.Ones, a.Zeros, ^a.UMax & mask, ^a.UMin & mask, ^a.SMax, ^a.SMin}
	case OpAnd:
		f.Zeros, f.Ones, f.UMax = a.Zeros|b.Zeros, a.Ones&b.Ones, min(a.UMax, b.UMax)
	case OpOr:
		f.Zeros, f.Ones, f.UMin = a.Zeros&b.Zeros, a.Ones|b.Ones, max(a.UMin, b.UMin)
		if a.UMax <= mask-b.UMax {
			f.UMax = a.UMax + b.UMax
		}
	case OpXor:
		f.Zeros, f.Ones = a.Zeros&b.Zeros|a.Ones&b.Ones, a.Zeros&b.Ones|a.Ones&b.Zeros
		if sign := mask ^ mask>>1; b.UMin == sign && b.UMax == sign {
			// Flipping the sign swaps the two orders.
			f.between(uint64(a.SMin)&mask^sign, uint64(a.SMax)&mask^sign)
			f.betweenSigned(Signed(a.UMin^sign, width), Signed(a.UMax^sign, width))
		}
	case OpAdd:
		return Sum(a, b, width)
	case OpSub:
		return Difference(a, b, width)
	case OpMul:
		f.multiply(a, b, width)
	case OpUDiv, OpURem, OpSDiv, OpSRem:
		f.divide(e.op, a, b)
	case OpShl, OpLShr, OpAShr:
		f.shift(e.op, a, b, width)
	default:
		return e.floatFacts(a, b)
	}
	return f.tightened(width)
}

func (f *Facts) tightened(width int) Facts {
	if !f.Tighten(width) {
		return Anything(width) // the operands' facts were contradictory
	}
	return *f
}

func leastOf(f *Facts) uint64 {
	if f == nil {
		return 0
	}
	return f.UMin
}

func verdictFacts(always, never bool) Facts {
	if always || never {
		return Exactly(bit(always), 1)
	}
	return Anything(1)
}

// decide settles a comparison or an overflow test where the facts allow.
func decide(op Op, a, b *Facts, width int) (always, never bool) {
	var low, high int
	switch op {
	case OpEq:
		return false, a.UMax < b.UMin || b.UMax < a.UMin || a.SMax < b.SMin || b.SMax < a.SMin ||
			a.Zeros&b.Ones|a.Ones&b.Zeros != 0
	case OpUlt:
		return a.UMax < b.UMin, a.UMin >= b.UMax
	case OpSlt:
		return a.SMax < b.SMin, a.SMin >= b.SMax
	case OpUAddOverflow:
		return a.UMin > Mask(width)-b.UMin, a.UMax <= Mask(width)-b.UMax
	case OpUMulOverflow:
		return !productFits(a.UMin, b.UMin, width), productFits(a.UMax, b.UMax, width)
	case OpSAddOverflow:
		low, high = addWraps(a.SMin, b.SMin, width), addWraps(a.SMax, b.SMax, width)
	case OpSSubOverflow:
		low, high = subWraps(a.SMin, b.SMax, width), subWraps(a.SMax, b.SMin, width)
	case OpSMulOverflow:
		w, x := mulWraps(a.SMin, b.SMin, width), mulWraps(a.SMin, b.SMax, width)
		y, z := mulWraps(a.SMax, b.SMin, width), mulWraps(a.SMax, b.SMax, width)
		low, high = min(w, x, y, z), max(w, x, y, z)
	}
	return low == high && low != 0, low == 0 && high == 0
}

// wrap adds the fact that the value is at most span above start, modulo 2^width.
func (f *Facts) wrap(start, span uint64, width int) {
	mask := Mask(width)
	if span >= mask {
		return
	}
	lo, hi := start&mask, (start+span)&mask
	if lo <= hi {
		f.UMin, f.UMax = max(f.UMin, lo), min(f.UMax, hi)
	}
	if slo, shi := Signed(lo, width), Signed(hi, width); slo <= shi {
		f.SMin, f.SMax = max(f.SMin, slo), min(f.SMax, shi)
	}
}

// arc returns the shorter of the two intervals, as its start and its length less one.
func (f *Facts) arc() (start, span uint64) {
	if signed := uint64(f.SMax - f.SMin); signed < f.UMax-f.UMin {
		return uint64(f.SMin), signed
	}
	return f.UMin, f.UMax - f.UMin
}

// Sum returns facts about the sum of two values.
func Sum(a, b *Facts, width int) Facts { return sum(a, b, 0, width) }

// Difference returns facts about the difference of two values.
func Difference(a, b *Facts, width int) Facts {
	mask := Mask(width)
	return sum(a, &Facts{b.Ones, b.Zeros, ^b.UMax & mask, ^b.UMin & mask, ^b.SMax, ^b.SMin}, 1, width)
}

func sum(a, b *Facts, carry uint64, width int) Facts {
	f := Anything(width)
	least, most := a.Ones+b.Ones+carry, ^a.Zeros+^b.Zeros+carry
	known := (a.Zeros | a.Ones) & (b.Zeros | b.Ones) &^ (least ^ most) & Mask(width)
	f.Zeros, f.Ones = known&^least, known&least
	if span, over := bits.Add64(a.UMax-a.UMin, b.UMax-b.UMin, 0); over == 0 {
		f.wrap(a.UMin+b.UMin+carry, span, width)
	}
	if span, over := bits.Add64(uint64(a.SMax-a.SMin), uint64(b.SMax-b.SMin), 0); over == 0 {
		f.wrap(uint64(a.SMin+b.SMin)+carry, span, width)
	}
	return f.tightened(width)
}

func (f *Facts) multiply(a, b *Facts, width int) {
	if productFits(a.UMax, b.UMax, width) {
		f.UMin, f.UMax = a.UMin*b.UMin, a.UMax*b.UMax
	}
	if _, never := decide(OpSMulOverflow, a, b, width); never {
		w, x, y, z := a.SMin*b.SMin, a.SMin*b.SMax, a.SMax*b.SMin, a.SMax*b.SMax
		f.SMin, f.SMax = min(w, x, y, z), max(w, x, y, z)
	}
	known := Mask(bits.TrailingZeros64(^((a.Zeros | a.Ones) & (b.Zeros | b.Ones))))
	product := a.Ones * b.Ones
	f.Zeros = known&^product | Mask(min(width, bits.TrailingZeros64(^a.Zeros)+bits.TrailingZeros64(^b.Zeros)))
	f.Ones = known & product
}

func (f *Facts) divide(op Op, a, b *Facts) {
	switch op {
	case OpUDiv:
		if b.UMin > 0 {
			f.UMin, f.UMax = a.UMin/b.UMax, a.UMax/b.UMin
		}
	case OpURem:
		f.UMax = a.UMax
		if b.UMin > 0 {
			f.UMax = min(a.UMax, b.UMax-1)
			if b.IsExact() && a.UMin/b.UMin == a.UMax/b.UMin {
				f.UMin, f.UMax = a.UMin%b.UMin, a.UMax%b.UMin
			}
		}
	case OpSDiv:
		if b.SMin > 0 || b.SMax < -1 {
			w, x, y, z := a.SMin/b.SMin, a.SMin/b.SMax, a.SMax/b.SMin, a.SMax/b.SMax
			f.SMin, f.SMax = min(w, x, y, z), max(w, x, y, z)
		}
	case OpSRem:
		f.SMin, f.SMax = min(a.SMin, 0), max(a.SMax, 0)
		if b.UMin > 0 {
			limit := int64(max(magnitude(b.SMin), magnitude(b.SMax)) - 1)
			f.SMin, f.SMax = max(f.SMin, -limit), min(f.SMax, limit)
		}
	}
}

func (f *Facts) shift(op Op, a, n *Facts, width int) {
	mask := Mask(width)
	switch op {
	case OpShl:
		f.Zeros = Mask(int(min(n.UMin, uint64(width))))
		if n.UMax < uint64(width) && a.UMax <= mask>>n.UMax {
			f.UMin, f.UMax = a.UMin<<n.UMin, a.UMax<<n.UMax
		}
		if n.IsExact() {
			f.Zeros, f.Ones = f.Zeros|a.Zeros<<n.UMin&mask, a.Ones<<n.UMin&mask
			if start, span := a.arc(); span <= mask>>n.UMin {
				f.wrap(start<<n.UMin, span<<n.UMin, width)
			}
		}
	case OpLShr:
		f.UMin, f.UMax = a.UMin>>n.UMax, a.UMax>>n.UMin
		if n.IsExact() {
			f.Zeros, f.Ones = a.Zeros>>n.UMin, a.Ones>>n.UMin
		}
	case OpAShr:
		f.SMin, f.SMax = min(a.SMin>>n.UMin, a.SMin>>n.UMax), max(a.SMax>>n.UMin, a.SMax>>n.UMax)
		if n.IsExact() {
			f.Zeros, f.Ones = uint64(Signed(a.Zeros, width)>>n.UMin)&mask, uint64(Signed(a.Ones, width)>>n.UMin)&mask
		}
	}
}
