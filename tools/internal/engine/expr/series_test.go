package expr

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSeriesFactsLoseNoValue(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	// interval gives facts of any width and sign, and a double that they allow.
	interval := func() (Facts, uint64) {
		scale, spread := math.Ldexp(1, random.IntN(24)-12), math.Ldexp(1, -random.IntN(3)*random.IntN(28))
		if random.IntN(8) == 0 {
			scale = math.Ldexp(1, random.IntN(2040)-1070)
		}
		centre := []float64{random.NormFloat64() * scale, float64(random.IntN(9) - 4)}[random.IntN(4)/3]
		points := make([]float64, 3)
		for i := range points {
			points[i] = centre + random.NormFloat64()*scale*spread
		}
		if slices.Sort(points); random.IntN(4) == 0 {
			points = []float64{centre, centre, centre}
		}
		return floatsBetween(points[0], points[2], 64), math.Float64bits(points[1])
	}
	x, y := ZExt(Input(0), 64), ZExt(Input(1), 64)
	names := []string{"pow", "atan2"}
	for _, s := range allSeries {
		names = append(names, s.name)
	}
	for _, name := range names {
		e, bounded := Series(name, x, y), 0
		for range 5000 {
			a, first := interval()
			b, second := interval()
			facts := e.floatFacts(&a, &b)
			if e.b == nil {
				second = 0
			}
			if result := e.Compute(first, second, 0); !facts.Allows(result, 64) {
				t.Fatalf("%s(%v, %v) = %v is outside %+v", name, FloatValue(first, 64), FloatValue(second, 64), FloatValue(result, 64), facts)
			}
			if facts != Anything(64) {
				bounded++
			}
		}
		if isBounded := e.op != OpFSeries || allSeries[e.aux].shape != shapeless; isBounded && bounded < 1000 {
			t.Errorf("%s was bounded only %d times", name, bounded)
		}
	}
}
