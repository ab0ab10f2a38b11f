package load

import (
	"math"
	"slices"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
)

// The relations between two floats, whose unions are LLVM's predicates.
const (
	isEqual uint8 = 1 << iota
	isGreater
	isLess
	isUnordered
)

func x86Float() map[string]x86Intrinsic {
	table := map[string]x86Intrinsic{
		"hadd": horizontal(code.Apply, code.FAdd), "hsub": horizontal(code.Apply, code.FSub),
		"addsub": subtractAndAdd, "vfmaddsub": fusedSubtractAndAdd,
		"dpps": dotProduct, "dppd": dotProduct, "dp": dotProduct, "insertps": insertFloat,
		"cvtpd2ps": narrowFloats, "cvt.pd2.ps": narrowFloats, "cvtsd2ss": narrowFirstFloat,
		"vzeroupper": nothing, "vzeroall": nothing,
	}
	for name, lane := range map[string]func(*x86Call, int) code.Operand{
		"min": choosing(isLess), "max": choosing(isGreater), "cmp": compareFloats, "round": roundFloat,
	} {
		table[name] = func(x *x86Call) []code.Operand { return x.each(func(i int) code.Operand { return lane(x, i) }) }
		first := func(x *x86Call) []code.Operand { return slices.Concat(one(lane(x, 0)), x.a[1:]) }
		table[name+".ss"], table[name+".sd"] = first, first
	}
	for name, relations := range map[string]uint8{
		"eq": isEqual, "lt": isLess, "le": isLess | isEqual, "gt": isGreater, "ge": isGreater | isEqual,
		"neq": isLess | isGreater | isUnordered,
	} {
		table["comi"+name] = func(x *x86Call) []code.Operand {
			return one(x.out.from(x.in.sized(1), x.in.relates(relations, x.a[0], x.b[0])))
		}
		table["ucomi"+name] = table["comi"+name]
	}
	for _, name := range []string{"ss2si", "ss2si64", "sd2si", "sd2si64", "ps2dq", "pd2dq", ".ps2dq", ".pd2dq"} {
		table["cvt"+name], table["cvtt"+name] = toIntegers(code.FRoundEven), toIntegers(code.FTrunc)
	}
	return table
}

func nothing(*x86Call) []code.Operand { return nil }

func (u alu) relates(relations uint8, a, b code.Operand) code.Operand {
	return u.d.compute(code.Instr{Op: code.Apply, Func: code.FCmp, Predicate: relations, From: u.width, Width: 1, A: a, B: b})
}

// choosing gives b unless a has the relation to it, so also for a NaN.
func choosing(relation uint8) func(*x86Call, int) code.Operand {
	return func(x *x86Call, i int) code.Operand {
		return x.in.pick(x.in.relates(relation, x.a[i], x.b[i]), x.a[i], x.b[i])
	}
}

func compareFloats(x *x86Call, i int) code.Operand {
	const all, negated, reversedOnNaN = isEqual | isGreater | isLess | isUnordered, 4, 8
	relations := [...]uint8{isEqual, isLess, isLess | isEqual, isUnordered}[x.immediate()&3]
	if x.immediate()&negated != 0 {
		relations ^= all
	}
	if x.immediate()&reversedOnNaN != 0 {
		relations ^= isUnordered
	}
	return x.out.spread(x.in.relates(relations, x.a[i], x.b[i]))
}

// roundFloat rounds a, or b if there is one.
func roundFloat(x *x86Call, i int) code.Operand {
	const currentMode = 4
	source, mode := x.a, [...]code.Func{code.FRoundEven, code.FFloor, code.FCeil, code.FTrunc}[x.immediate()&3]
	if x.c != nil {
		source = x.b
	}
	if x.immediate()&currentMode != 0 {
		mode = code.FRoundEven
	}
	return x.in.apply(mode, source[i], code.Operand{})
}

// toIntegers gives the lowest integer for a float that does not fit, and zero in any further lanes.
func toIntegers(rounding code.Func) x86Intrinsic {
	return func(x *x86Call) []code.Operand {
		limit := code.Literal(expr.FloatBits(math.Ldexp(1, int(x.out.width-1)), int(x.in.width)))
		return x.each(func(i int) code.Operand {
			if i >= len(x.a) {
				return code.Literal(0)
			}
			whole := x.in.apply(rounding, x.a[i], code.Operand{})
			fits := x.in.relates(isLess, x.magnitude(whole, x.in.width), limit)
			return x.out.pick(fits, x.float(code.FToSI, x.in.width, x.out.width, whole, code.Operand{}), x.out.number(-1<<(x.out.width-1)))
		})
	}
}

func narrowFloats(x *x86Call) []code.Operand {
	lanes := make([]code.Operand, x.lanes)
	for i, wide := range x.a {
		lanes[i] = x.float(code.FResize, 64, 32, wide, code.Operand{})
	}
	return lanes
}

func narrowFirstFloat(x *x86Call) []code.Operand {
	return slices.Concat(one(x.float(code.FResize, 64, 32, x.b[0], code.Operand{})), x.a[1:])
}

func subtractAndAdd(x *x86Call) []code.Operand {
	return x.each(func(i int) code.Operand { return x.in.apply([...]code.Func{code.FSub, code.FAdd}[i%2], x.a[i], x.b[i]) })
}

func fusedSubtractAndAdd(x *x86Call) []code.Operand {
	return x.each(func(i int) code.Operand {
		addend := x.c[i]
		if i%2 == 0 {
			addend = x.in.do(code.Xor, addend, x.in.number(-1<<(x.in.width-1)))
		}
		return x.compute(code.Instr{Op: code.Apply, Func: code.FMA, From: x.in.width, Width: x.in.width, A: x.a[i], B: x.b[i], C: addend})
	})
}

// dotProduct adds, in pairs, the products that the immediate's high bits name. Its low bits say which lanes get the sum.
func dotProduct(x *x86Call) []code.Operand {
	count, lanes := x.in.perHalf(), make([]code.Operand, x.lanes)
	for start := 0; start < x.lanes; start += count {
		terms := make([]code.Operand, count)
		for i := range terms {
			if x.immediate()>>(4+i)&1 != 0 {
				terms[i] = x.in.apply(code.FMul, x.a[start+i], x.b[start+i])
			}
		}
		for ; len(terms) > 1; terms = terms[2:] {
			terms = append(terms, x.in.apply(code.FAdd, terms[0], terms[1]))
		}
		for i := range count {
			if x.immediate()>>i&1 != 0 {
				lanes[start+i] = terms[0]
			}
		}
	}
	return lanes
}

func insertFloat(x *x86Call) []code.Operand {
	control := int(x.immediate())
	return x.each(func(i int) code.Operand {
		switch {
		case control>>i&1 != 0:
			return code.Literal(0)
		case i == control>>4&3:
			return x.b[control>>6&3]
		}
		return x.a[i]
	})
}
