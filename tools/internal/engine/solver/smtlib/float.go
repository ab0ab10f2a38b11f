package smtlib

import (
	"fmt"

	"rules_hunt/tools/internal/engine/expr"
)

var (
	roundings = [...]string{
		expr.Floor: "RTN", expr.Ceil: "RTP", expr.TowardZero: "RTZ", expr.NearestEven: "RNE", expr.NearestAway: "RNA",
	}
	arithmetic = map[expr.Op]string{expr.OpFAdd: "fp.add", expr.OpFSub: "fp.sub", expr.OpFMul: "fp.mul", expr.OpFDiv: "fp.div"}
)

func shape(width int) string {
	if width == 32 {
		return "8 24"
	}
	return "11 53"
}

// floatTerm spells out what the theory leaves open and x86-64 does not: which NaN
// comes out, and what an impossible conversion gives.
func floatTerm(e *expr.Expr, from int, a, b, c string) string {
	to := e.Width()
	float := func(term string) string { return fmt.Sprintf("((_ to_fp %s) %s)", shape(from), term) }
	x, y := float(a), float(b)
	operands := []string{a}
	var result string
	switch op := e.Op(); op {
	case expr.OpSIToF:
		return fmt.Sprintf("(fp.to_ieee_bv ((_ to_fp %s) RNE %s))", shape(to), a)
	case expr.OpUIToF:
		return fmt.Sprintf("(fp.to_ieee_bv ((_ to_fp_unsigned %s) RNE %s))", shape(to), a)
	case expr.OpFToSI:
		limit := uint64(1) << (to - 1)
		bound := float(Const(expr.FloatBits(float64(limit), from), from))
		return fmt.Sprintf("(ite (fp.lt (fp.abs %s) %s) ((_ fp.to_sbv %d) RTZ %s) %s)", x, bound, to, x, Const(limit, to))
	case expr.OpFResize:
		result = fmt.Sprintf("((_ to_fp %s) RNE %s)", shape(to), x)
	case expr.OpFSqrt:
		result = fmt.Sprintf("(fp.sqrt RNE %s)", x)
	case expr.OpFRound:
		result = fmt.Sprintf("(fp.roundToIntegral %s %s)", roundings[e.Aux()], x)
	case expr.OpFMA:
		operands, result = []string{c, b, a}, fmt.Sprintf("(fp.fma RNE %s %s %s)", x, y, float(c))
	case expr.OpFRem:
		// fmod truncates the quotient, where the theory's remainder rounds it.
		operands, result = []string{b, a}, fmt.Sprintf("(let ((r (fp.rem (fp.abs %[1]s) (fp.abs %[2]s))))"+
			" (let ((m (ite (fp.isNegative r) (fp.add RNE r (fp.abs %[2]s)) r))) (ite (fp.isNegative %[1]s) (fp.neg m) m)))", x, y)
	default:
		operands, result = []string{b, a}, fmt.Sprintf("(%s RNE %s %s)", arithmetic[op], x, y)
	}
	term := fmt.Sprintf("(let ((f %s)) (ite (fp.isNaN f) %s (fp.to_ieee_bv f)))", result, Const(expr.FormatOf(to).DefaultNaN(), to))
	for _, operand := range operands {
		term = fmt.Sprintf("(ite (fp.isNaN %s) %s %s)", float(operand), quietNaN(operand, from, to), term)
	}
	return term
}

func quietNaN(nan string, from, to int) string {
	switch {
	case from < to:
		return fmt.Sprintf("(concat %s #xfff %s %s)", extract(nan, 31, 1), extract(nan, 0, 22), Const(0, 29))
	case from > to:
		return fmt.Sprintf("(concat %s #b111111111 %s)", extract(nan, 63, 1), extract(nan, 29, 22))
	}
	return fmt.Sprintf("(bvor %s %s)", nan, Const(expr.FormatOf(to).Quiet, to))
}
