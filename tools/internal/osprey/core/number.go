package core

import "math"

// A sized number is a KindInt or KindFloat that has a Name. Its word holds the
// int or the float of the same value, so only what makes a value knows the width.
var (
	Int8    = &Type{Kind: KindInt, Name: "int8"}
	Int16   = &Type{Kind: KindInt, Name: "int16"}
	Int32   = &Type{Kind: KindInt, Name: "int32"}
	Uint8   = &Type{Kind: KindInt, Name: "uint8"}
	Uint16  = &Type{Kind: KindInt, Name: "uint16"}
	Uint32  = &Type{Kind: KindInt, Name: "uint32"}
	Float16 = &Type{Kind: KindFloat, Name: "float16"}
	Float32 = &Type{Kind: KindFloat, Name: "float32"}
)

var intRanges = map[string][2]int64{
	"":      {math.MinInt64, math.MaxInt64},
	"int8":  {math.MinInt8, math.MaxInt8},
	"int16": {math.MinInt16, math.MaxInt16},
	"int32": {math.MinInt32, math.MaxInt32},
	"uint8": {0, math.MaxUint8}, "uint16": {0, math.MaxUint16}, "uint32": {0, math.MaxUint32},
}

// IsSized reports whether t is a number narrower than 64 bits.
func (t *Type) IsSized() bool { return (t.Kind == KindInt || t.Kind == KindFloat) && t.Name != "" }

// Range returns the least and the greatest value of an integer type.
func (t *Type) Range() (least, greatest int64) { return intRanges[t.Name][0], intRanges[t.Name][1] }

// Holds reports whether n is a value of an integer type.
func (t *Type) Holds(n int64) bool {
	least, greatest := t.Range()
	return least <= n && n <= greatest
}

// Nearest rounds x to a float type, with ties to even.
func (t *Type) Nearest(x float64) float64 {
	const largest16 = 65504
	switch t.Name {
	case Float32.Name:
		return float64(float32(x))
	case Float16.Name:
		_, exponent := math.Frexp(x)
		last := max(exponent-11, -24) // the place of the last of 11 digits
		if x = math.Ldexp(math.RoundToEven(math.Ldexp(x, -last)), last); math.Abs(x) > largest16 {
			return math.Copysign(math.Inf(1), x)
		}
	}
	return x
}
