package expr

import "math"

// floatEnds returns the bits of the least and greatest float that f allows,
// or false if it allows an infinity or a NaN.
func (f *Facts) floatEnds(width int) (ends [2]uint64, finite bool) {
	format := FormatOf(width)
	ends = [2]uint64{f.UMin, uint64(f.SMax)}
	if f.SMin < 0 {
		ends[0] = f.UMax
	}
	if f.SMax < 0 {
		ends[1] = uint64(f.SMin) & Mask(width)
	}
	return ends, ends[0]&^format.Sign < format.Infinity && ends[1]&^format.Sign < format.Infinity
}

func (f *Facts) allNaN(width int) bool {
	format := FormatOf(width)
	return f.UMin&^format.Sign > format.Infinity && f.UMin&format.Sign == f.UMax&format.Sign
}

// nanFacts holds of an operation on a NaN.
func (e *Expr) nanFacts() Facts {
	f := Anything(e.Width())
	if e.op == OpFToSI {
		return Exactly(uint64(f.SMin)&f.UMax, e.Width())
	}
	f.Ones = FormatOf(e.Width()).Infinity | FormatOf(e.Width()).Quiet
	return f.tightened(e.Width())
}

// floatFacts bounds the operations that are monotonic in each operand, by their values at the corners.
func (e *Expr) floatFacts(a, b *Facts) Facts {
	from, to := e.a.Width(), e.Width()
	f := Anything(to)
	var xs, ys [2]uint64
	finite := true
	switch e.op {
	case OpSIToF:
		xs = [2]uint64{uint64(a.SMin) & Mask(from), uint64(a.SMax) & Mask(from)}
	case OpUIToF:
		xs = [2]uint64{a.UMin, a.UMax}
	case OpFMA:
		return f
	default:
		if a.allNaN(from) || e.b != nil && b.allNaN(from) {
			return e.nanFacts()
		}
		if e.op.IsSeries() {
			return e.seriesFacts(a, b)
		}
		xs, finite = a.floatEnds(from)
	}
	if finite && e.b != nil {
		ys, finite = b.floatEnds(from)
	}
	if !finite || (e.op == OpFDiv || e.op == OpFRem) && FloatValue(ys[0], from) <= 0 && FloatValue(ys[1], from) >= 0 {
		return f
	}
	if sign := FormatOf(to).Sign; e.op == OpFRem {
		below := max(ys[0]&^sign, ys[1]&^sign) - 1
		f.know(a.Zeros&sign, a.Ones&sign)
		f.SMax, f.UMax = int64(below), below|sign
		return f.tightened(to)
	}
	if e.op == OpFToSI {
		lo, hi := Signed(e.Compute(xs[0], 0, 0), to), Signed(e.Compute(xs[1], 0, 0), to)
		if lo != f.SMin && hi != f.SMin {
			f.SMin, f.SMax = lo, hi
		}
		return f.tightened(to)
	}
	// math.Min and math.Max put -0 below +0, and pass a NaN on.
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, x := range xs {
		for _, y := range ys {
			corner := FloatValue(e.Compute(x, y, 0), to)
			if math.IsNaN(corner) {
				return f
			}
			lo, hi = math.Min(lo, corner), math.Max(hi, corner)
		}
	}
	return floatsBetween(lo, hi, to)
}

// floatsBetween allows the floats from lo to hi.
func floatsBetween(lo, hi float64, width int) Facts {
	f := Anything(width)
	switch low, high := FloatBits(lo, width), FloatBits(hi, width); {
	case !math.Signbit(lo):
		f.UMin, f.UMax = low, high
	case math.Signbit(hi):
		f.UMin, f.UMax = high, low
	default:
		f.SMax, f.UMax = int64(high), low
	}
	return f.tightened(width)
}

// halves returns the intervals of the values without the sign bit and with it,
// for facts that allow both.
func (f *Facts) halves(width int) [2][2]uint64 {
	return [2][2]uint64{{f.UMin, uint64(f.SMax)}, {uint64(f.SMin) & Mask(width), f.UMax}}
}
