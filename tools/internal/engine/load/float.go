package load

import (
	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

func (d *decoder) float(function code.Func, from, to int32, a, b code.Operand) code.Operand {
	return d.compute(code.Instr{Op: code.Apply, Func: function, From: from, Width: to, A: a, B: b})
}

func (d *decoder) magnitude(a code.Operand, width int32) code.Operand {
	return d.binary(code.And, width, a, d.lowBits(width-1, width))
}

func (d *decoder) floatAbs(v llvm.Value) {
	a := d.operands(v.Operand(0))
	d.lanewise(v, func(i int) code.Operand { return d.magnitude(a[i], d.widthOf(v)) })
}

func (d *decoder) copySign(v llvm.Value) {
	a, b, width := d.operands(v.Operand(0)), d.operands(v.Operand(1)), d.widthOf(v)
	d.lanewise(v, func(i int) code.Operand {
		return d.binary(code.Or, width, d.magnitude(a[i], width), d.binary(code.And, width, b[i], d.bit(width-1, width)))
	})
}

// multiplyAdd rounds twice, as x86-64 does without FMA instructions.
func (d *decoder) multiplyAdd(v llvm.Value) {
	a, b, c, width := d.operands(v.Operand(0)), d.operands(v.Operand(1)), d.operands(v.Operand(2)), d.widthOf(v)
	d.lanewise(v, func(i int) code.Operand {
		return d.float(code.FAdd, width, width, d.float(code.FMul, width, width, a[i], b[i]), c[i])
	})
}

func roundingToInt(rounding code.Func) intrinsic {
	return func(d *decoder, v llvm.Value) {
		a, from := d.operands(v.Operand(0)), d.widthOf(v.Operand(0))
		d.lanewise(v, func(i int) code.Operand {
			return d.float(code.FToSI, from, d.widthOf(v), d.float(rounding, from, from, a[i], code.Operand{}), code.Operand{})
		})
	}
}

func saturatingToInt(signed bool) intrinsic {
	const atLeast, atMost, unordered = 3, 5, 8 // LLVM's oge, ole and uno
	return func(d *decoder, v llvm.Value) {
		a, from, to := d.operands(v.Operand(0)), d.widthOf(v.Operand(0)), d.widthOf(v)
		toInt, toFloat, lowest, highest := code.FToUI, code.UIToF, code.Literal(0), d.lowBits(to, to)
		if signed {
			toInt, toFloat, lowest, highest = code.FToSI, code.SIToF, d.bit(to-1, to), d.lowBits(to-1, to)
		}
		d.lanewise(v, func(i int) code.Operand {
			result := d.float(toInt, from, to, a[i], code.Operand{})
			clamp := func(predicate uint8, bound code.Operand) {
				limit := d.float(toFloat, to, from, bound, code.Operand{})
				beyond := d.compute(code.Instr{Op: code.Apply, Func: code.FCmp, Predicate: predicate, From: from, Width: 1, A: a[i], B: limit})
				result = d.choose(to, beyond, bound, result)
			}
			clamp(atLeast, highest)
			clamp(atMost, lowest)
			clamp(unordered, code.Literal(0))
			return result
		})
	}
}

// exponentAt is the lowest bit of the exponent in each format.
var exponentAt = map[int32]int32{16: 10, 32: 23, 64: 52, 80: 64, 128: 112}

// floatClass tests bits: without its sign, a float's class grows with its value as an integer.
func (d *decoder) floatClass(v llvm.Value) {
	a, width, wanted := d.operands(v.Operand(0)), d.widthOf(v.Operand(0)), v.Operand(1).Uint()
	exponent := exponentAt[width]
	infinity, quiet := d.binary(code.Xor, width, d.lowBits(width-1, width), d.lowBits(exponent, width)), exponent-1
	if width == 80 { // its integer bit is explicit
		infinity, quiet = d.binary(code.Or, width, infinity, d.bit(63, width)), 62
	}
	classes := []struct {
		from               code.Operand
		negative, positive uint // the bits of LLVM's mask
	}{
		{code.Literal(0), 5, 6},        // zero
		{code.Literal(1), 4, 7},        // subnormal
		{d.bit(exponent, width), 3, 8}, // normal
		{infinity, 2, 9},               // infinite
		{d.binary(code.Or, width, infinity, code.Literal(1)), 0, 0},     // signalling NaN
		{d.binary(code.Or, width, infinity, d.bit(quiet, width)), 1, 1}, // quiet NaN
	}
	d.lanewise(v, func(i int) code.Operand {
		magnitude, negative := d.magnitude(a[i], width), d.binary(code.Slt, width, a[i], code.Literal(0))
		var result code.Operand
		for _, class := range classes {
			answer := d.choose(1, negative, code.Literal(wanted>>class.negative&1), code.Literal(wanted>>class.positive&1))
			result = d.choose(1, d.binary(code.Ule, width, class.from, magnitude), answer, result)
		}
		if width == 80 { // LLVM counts an integer bit that contradicts the exponent as a NaN of neither kind
			isSmall := d.binary(code.Ult, width, magnitude, d.bit(exponent, width))
			lacksBit := d.binary(code.Eq, width, d.binary(code.And, width, a[i], d.bit(63, width)), code.Literal(0))
			result = d.choose(1, d.binary(code.Xor, 1, isSmall, lacksBit), code.Literal(wanted&(wanted>>1)&1), result)
		}
		return result
	})
}
