package solver

import (
	"math"

	"rules_hunt/tools/internal/engine/expr"
)

// guess proposes a value for one operand: first an inverse, then neighbours, then anything.
func (ed *editor) guess(at int32, goal *expr.Facts, which, try int) uint64 {
	n := &ed.Nodes[at]
	own, other := ed.Values[n.A], ed.Values[n.B]
	if which == 1 {
		own, other = other, own
	}
	switch {
	case try < 4:
		near := ed.Values[at]
		if try > 0 || ed.wander {
			near = ed.anyValue(n.Width(), n.Op().IsFloat() && n.Op() != expr.OpFToSI)
		}
		return invert(n, which, goal.Nearest(near, n.Width()), own, other, try) + uint64(try/2*(try%2*2-1))
	case try < 6:
		return own + uint64(try%2*2-1)
	case try < 8:
		return own ^ 1<<ed.below(uint64(ed.Nodes[n.A].Width()))
	}
	return ed.anyValue(ed.Nodes[n.A].Width(), n.Op().IsFloat() && n.Op() < expr.OpSIToF)
}

// anyValue draws a value, with every magnitude about as likely.
func (ed *editor) anyValue(width int, float bool) uint64 {
	value := int64(ed.random.next()) >> (64 - 1 - ed.below(uint64(width)))
	if float {
		return expr.FloatBits(math.Ldexp(float64(value), int(ed.below(16))-8), width)
	}
	return uint64(value) & expr.Mask(width)
}

// invert returns an operand that probably makes n equal to want.
func invert(n *expr.Node, which int, want, own, other uint64, try int) uint64 {
	operand, _, _ := n.Operands()
	width := operand.Width()
	if n.Op().IsSeries() {
		return expr.FloatBits(n.InvertSeries(which, expr.FloatValue(want, width), expr.FloatValue(other, width)), width)
	}
	if n.Op().IsFloat() {
		return invertFloat(n.Op(), which, want, own, other, width, n.Width())
	}
	switch op := n.Op(); {
	case op == expr.OpExtract:
		return own&^(expr.Mask(n.Width())<<n.Aux()) | want<<n.Aux()
	case op == expr.OpXor:
		return want ^ other
	case op == expr.OpAnd:
		return own&^other | want
	case op == expr.OpOr:
		return own&other | want&^other
	case op == expr.OpAdd:
		return want - other
	case op == expr.OpSub && which == 0:
		return want + other
	case op == expr.OpSub:
		return other - want
	case op == expr.OpMul && other != 0 && try < 2:
		return expr.Factor(want, other)
	case op == expr.OpMul && other != 0:
		return uint64(expr.Signed(want, width) / expr.Signed(other, width))
	case op >= expr.OpUAddOverflow:
		return [...]uint64{expr.Mask(width - 1), 1 << (width - 1), 1, expr.Mask(width) - 1}[try]
	case which == 1 && (op == expr.OpUDiv || op == expr.OpSDiv) && want != 0:
		return other / want
	case which == 1:
		return uint64(try)
	case op == expr.OpURem && other != 0:
		return own - own%other + want
	case op == expr.OpSRem, op == expr.OpURem:
		return want
	case op == expr.OpShl:
		return want >> other
	case op == expr.OpLShr, op == expr.OpAShr:
		return want << other
	}
	return own + 1
}

func invertFloat(op expr.Op, which int, want, own, other uint64, from, to int) uint64 {
	if op == expr.OpFToSI {
		return expr.FloatBits(float64(expr.Signed(want, to)), from)
	}
	x := expr.FloatValue(want, to)
	if op == expr.OpSIToF || op == expr.OpUIToF {
		if !(math.Abs(x) < 1<<63) {
			return expr.Mask(from - 1)
		}
		return uint64(int64(x))
	}
	switch y := expr.FloatValue(other, from); {
	case op == expr.OpFAdd:
		x -= y
	case op == expr.OpFSub && which == 0:
		x += y
	case op == expr.OpFSub:
		x = y - x
	case op == expr.OpFMul:
		x /= y
	case op == expr.OpFDiv && which == 0:
		x *= y
	case op == expr.OpFDiv:
		x = y / x
	case op == expr.OpFRem && which == 0:
		x += y * math.Ceil(expr.FloatValue(own, from)/y)
	case op == expr.OpFSqrt:
		x *= x
	}
	return expr.FloatBits(x, from)
}
