package expr

import (
	"math"
	"slices"
)

// No theory states exp, log, sin and their kin, but they can be evaluated and bounded, which is all
// that most of the solver's methods need. Their last bits may differ from a C library's.

// A seriesShape says how the values of a function over an interval follow from a few points.
type seriesShape uint8

const (
	shapeless seriesShape = iota
	monotonic             // on each side of zero
	wave                  // its value and its slope lie between -1 and 1
	rising                // between poles that are more than 1 apart
)

type series struct {
	name             string
	compute, inverse func(float64) float64 // the inverse may be nil
	shape            seriesShape
}

var allSeries = []series{
	{"exp", math.Exp, math.Log, monotonic}, {"exp2", math.Exp2, math.Log2, monotonic},
	{"exp10", exp10, log10, monotonic}, {"expm1", math.Expm1, math.Log1p, monotonic},
	{"log", log, math.Exp, monotonic}, {"log2", math.Log2, math.Exp2, monotonic},
	{"log10", log10, exp10, monotonic}, {"log1p", math.Log1p, math.Expm1, monotonic},
	{"sin", math.Sin, math.Asin, wave}, {"cos", math.Cos, math.Acos, wave}, {"tan", math.Tan, math.Atan, rising},
	{"asin", math.Asin, math.Sin, monotonic}, {"acos", math.Acos, math.Cos, monotonic}, {"atan", math.Atan, math.Tan, monotonic},
	{"sinh", math.Sinh, math.Asinh, monotonic}, {"cosh", math.Cosh, math.Acosh, monotonic}, {"tanh", math.Tanh, math.Atanh, monotonic},
	{"asinh", math.Asinh, math.Sinh, monotonic}, {"acosh", math.Acosh, math.Cosh, monotonic}, {"atanh", math.Atanh, math.Tanh, monotonic},
	{"cbrt", math.Cbrt, func(y float64) float64 { return y * y * y }, monotonic},
	{"erf", math.Erf, math.Erfinv, monotonic}, {"erfc", math.Erfc, math.Erfcinv, monotonic},
	{"tgamma", math.Gamma, nil, shapeless}, {"j0", math.J0, nil, wave}, {"j1", math.J1, nil, wave},
	{"y0", math.Y0, nil, shapeless}, {"y1", math.Y1, nil, shapeless},
}

func exp10(x float64) float64 { return math.Pow(10, x) }

// log scales a subnormal number first, which math.Log does not on every processor.
func log(x float64) float64 {
	if x > 0 && x < 0x1p-1022 {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}

// log10 is exact for a power of ten, as programs that count digits expect.
func log10(x float64) float64 {
	result := math.Log10(x)
	if whole := math.Round(result); math.Abs(whole) <= 22 && math.Pow10(int(whole)) == x {
		return whole
	}
	return result
}

// Series applies a function of math.h to doubles. It returns nil for a name that it does not know.
func Series(name string, x, y *Expr) *Expr {
	switch name {
	case "pow":
		return binary(OpFPow, x, y)
	case "atan2":
		return binary(OpFAtan2, x, y)
	case "hypot":
		return FSqrt(FAdd(FMul(x, x), FMul(y, y)))
	}
	index := slices.IndexFunc(allSeries, func(s series) bool { return s.name == name })
	if index < 0 {
		return nil
	}
	return apply(OpFSeries, x.Width(), uint64(index), nil, x, nil, nil)
}

// IsSeries reports whether op can only be evaluated and bounded.
func (op Op) IsSeries() bool { return op >= OpFSeries && op <= OpFAtan2 }

func (e *Expr) computeSeries(x, y float64) float64 {
	switch e.op {
	case OpFPow:
		return math.Pow(x, y)
	case OpFAtan2:
		return math.Atan2(x, y)
	}
	return allSeries[e.aux].compute(x)
}

// InvertSeries guesses the first or the second operand that gives a result, with the other as it is.
func (e *Expr) InvertSeries(which int, result, other float64) float64 {
	switch {
	case e.op == OpFPow && which == 0:
		return math.Copysign(math.Pow(math.Abs(result), 1/other), result)
	case e.op == OpFPow:
		return math.Log(result) / math.Log(other)
	case e.op == OpFAtan2 && which == 0:
		return other * math.Tan(result)
	case e.op == OpFAtan2:
		return other / math.Tan(result)
	case allSeries[e.aux].inverse != nil:
		return allSeries[e.aux].inverse(result)
	}
	return result
}

// seriesFacts bounds a series, with room for its errors of rounding.
func (e *Expr) seriesFacts(a, b *Facts) Facts {
	const slack = 1e-11
	xs, finite := a.finiteEnds()
	var ys [2]float64
	if finite && e.b != nil {
		ys, finite = b.finiteEnds()
	}
	shape := shapeless
	switch {
	case !finite:
	case e.op == OpFAtan2:
		return floatsBetween(-math.Pi, math.Pi, 64)
	case e.op == OpFSeries:
		shape = allSeries[e.aux].shape
	case xs[0] > 0 || b.IsExact() && (ys[0] > 0 || xs[1] < 0):
		shape = monotonic
	}
	points := xs[:]
	switch span := xs[1] - xs[0]; {
	case shape == wave:
		middle := e.computeSeries(xs[0]/2+xs[1]/2, 0)
		reach := span/2 + slack + slack*math.Abs(xs[0]/2+xs[1]/2)*min(span, 1)
		return floatsBetween(max(middle-reach, -1), min(middle+reach, 1), 64)
	case shape == shapeless, shape == rising && (span > 1 || e.computeSeries(xs[0], 0) > e.computeSeries(xs[1], 0)):
		return Anything(64)
	case math.Signbit(xs[0]) != math.Signbit(xs[1]):
		points = append(points, 0, math.Copysign(0, -1))
	}
	lo, hi, undefined := math.Inf(1), math.Inf(-1), 0
	for _, x := range points {
		for _, y := range ys {
			if corner := e.computeSeries(x, y); math.IsNaN(corner) {
				undefined++
			} else {
				lo, hi = math.Min(lo, corner), math.Max(hi, corner)
			}
		}
	}
	switch undefined {
	case 0:
		return floatsBetween(lo*(1-math.Copysign(slack, lo)), hi*(1+math.Copysign(slack, hi)), 64)
	case len(points) * len(ys): // each function is defined on one interval, which holds zero or has no end
		return e.nanFacts()
	}
	return Anything(64)
}

// finiteEnds is floatEnds for doubles, as numbers.
func (f *Facts) finiteEnds() (ends [2]float64, finite bool) {
	bits, finite := f.floatEnds(64)
	return [2]float64{FloatValue(bits[0], 64), FloatValue(bits[1], 64)}, finite
}
