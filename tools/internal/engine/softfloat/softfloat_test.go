package softfloat

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"rules_hunt/tools/internal/engine/code"
)

// The formats differ only in their sizes, so the hardware's doubles are an oracle for all.
func TestDoublesAgreeWithTheHardware(t *testing.T) {
	functions := map[code.Func]func(x, y, z float64) float64{
		code.FAdd:       func(x, y, _ float64) float64 { return x + y },
		code.FSub:       func(x, y, _ float64) float64 { return x - y },
		code.FMul:       func(x, y, _ float64) float64 { return x * y },
		code.FDiv:       func(x, y, _ float64) float64 { return x / y },
		code.FRem:       func(x, y, _ float64) float64 { return math.Mod(x, y) },
		code.FMA:        math.FMA,
		code.FMinimum:   func(x, y, _ float64) float64 { return min(x, y) },
		code.FMaximum:   func(x, y, _ float64) float64 { return max(x, y) },
		code.FSqrt:      func(x, _, _ float64) float64 { return math.Sqrt(x) },
		code.FFloor:     func(x, _, _ float64) float64 { return math.Floor(x) },
		code.FCeil:      func(x, _, _ float64) float64 { return math.Ceil(x) },
		code.FTrunc:     func(x, _, _ float64) float64 { return math.Trunc(x) },
		code.FRound:     func(x, _, _ float64) float64 { return math.Round(x) },
		code.FRoundEven: func(x, _, _ float64) float64 { return math.RoundToEven(x) },
	}
	unary := func(f code.Func) bool { return f >= code.FSqrt }
	random := rand.New(rand.NewPCG(1, 2))
	special := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -2.5, 5e-324, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	pick := func() float64 {
		return []float64{special[random.IntN(len(special))], math.Float64frombits(random.Uint64()), random.NormFloat64() * 100}[random.IntN(3)]
	}
	bits := func(x float64) *big.Int { return new(big.Int).SetUint64(math.Float64bits(x)) }
	for range 500 {
		x, y, z := pick(), pick(), pick()
		for f, hardware := range functions {
			second := bits(y)
			if unary(f) {
				second = bits(0)
			}
			got := math.Float64frombits(Apply(&code.Instr{Func: f, From: 64, Width: 64}, bits(x), second, bits(z)).Uint64())
			if want := hardware(x, y, z); math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Fatalf("function %d of %g, %g, %g: got %g, want %g", f, x, y, z, got, want)
			}
		}
		narrowed := Apply(&code.Instr{Func: code.FResize, From: 64, Width: 80}, bits(x), bits(0), bits(0))
		narrowed = Apply(&code.Instr{Func: code.FResize, From: 80, Width: 32}, narrowed, bits(0), bits(0))
		if !math.IsNaN(x) && narrowed.Uint64() != uint64(math.Float32bits(float32(x))) {
			t.Fatalf("%g through long double to float: got %#x", x, narrowed)
		}
	}
}
