package expr

import "math"

// FloatValue returns the number that the bits of a float or double stand for.
func FloatValue(v uint64, width int) float64 {
	if width == 32 {
		return float64(math.Float32frombits(uint32(v)))
	}
	return math.Float64frombits(v)
}

// FloatBits rounds x to a float or double. Every NaN gives the default one.
func FloatBits(x float64, width int) uint64 {
	switch {
	case math.IsNaN(x):
		return FormatOf(width).DefaultNaN()
	case width == 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

var roundings = [...]func(float64) float64{
	Floor: math.Floor, Ceil: math.Ceil, TowardZero: math.Trunc, NearestEven: math.RoundToEven, NearestAway: math.Round,
}

// computeFloat follows SSE. Floats are computed as doubles, which is exact for
// the basic operations because a double has more than twice the precision.
func (e *Expr) computeFloat(a, b, c uint64) uint64 {
	from, to := e.a.Width(), e.Width()
	switch e.op {
	case OpSIToF:
		if to == 32 {
			return uint64(math.Float32bits(float32(Signed(a, from))))
		}
		return math.Float64bits(float64(Signed(a, from)))
	case OpUIToF:
		if to == 32 {
			return uint64(math.Float32bits(float32(a)))
		}
		return math.Float64bits(float64(a))
	case OpFToSI:
		limit := uint64(1) << (to - 1)
		if x := math.Trunc(FloatValue(a, from)); math.Abs(x) < float64(limit) {
			return uint64(int64(x)) & Mask(to)
		}
		return limit
	}
	format := FormatOf(from)
	for _, operand := range [...]uint64{a, b, c} {
		if format.isNaN(operand) {
			return resizeNaN(operand|format.Quiet, from, to)
		}
	}
	x, y := FloatValue(a, from), FloatValue(b, from)
	switch e.op {
	case OpFAdd:
		x += y
	case OpFSub:
		x -= y
	case OpFMul:
		x *= y
	case OpFDiv:
		x /= y
	case OpFRem:
		x = math.Copysign(math.Mod(x, y), x)
	case OpFSqrt:
		x = math.Sqrt(x)
	case OpFSeries, OpFPow, OpFAtan2:
		x = e.computeSeries(x, y)
	case OpFRound:
		x = roundings[e.aux](x)
	case OpFMA:
		if from == 32 {
			x = sumRoundedToOdd(float64(x*y), FloatValue(c, from))
		} else {
			x = math.FMA(x, y, FloatValue(c, from))
		}
	}
	return FloatBits(x, to)
}

func resizeNaN(v uint64, from, to int) uint64 {
	switch {
	case from < to:
		return v>>31<<63 | FormatOf(64).Infinity | v&Mask(23)<<29
	case from > to:
		return v>>63<<31 | FormatOf(32).Infinity | v&Mask(52)>>29
	}
	return v
}

// sumRoundedToOdd adds so that a second rounding, to float, is still correct.
func sumRoundedToOdd(x, y float64) float64 {
	sum := x + y
	part := sum - x
	lost := (x - (sum - part)) + (y - part)
	if lost == 0 || math.IsNaN(lost) || math.Float64bits(sum)&1 != 0 {
		return sum
	}
	return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
}
