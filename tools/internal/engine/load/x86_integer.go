package load

import "rules_hunt/tools/internal/engine/code"

func x86Integer() map[string]x86Intrinsic {
	table := map[string]x86Intrinsic{
		"pmovmskb": signMask, "movmsk": signMask,
		"pblendvb": blend, "blendv": blend, "blendvps": blend, "blendvpd": blend,
		"packsswb": packing(true), "packssdw": packing(true), "packuswb": packing(false), "packusdw": packing(false),
		"phadd": horizontal(code.Add, 0), "phadd.sw": horizontal(code.Apply, code.SAddSat),
		"phsub": horizontal(code.Sub, 0), "phsub.sw": horizontal(code.Apply, code.SSubSat),
		"pavg": average, "psign": copySigns, "psad": sumDifferences, "mpsadbw": sumSlidingDifferences, "phminposuw": findLeast,
		"pmulh": highProduct(alu.signedFrom), "pmulhu": highProduct(alu.from), "pmul.hr.sw": roundedProduct,
		"pmadd.wd": addProducts(alu.signedFrom, code.Add, 0), "pmadd.ub.sw": addProducts(alu.from, code.Apply, code.SAddSat),
		"pshuf.b": shuffleBytes, "permd": permute, "permps": permute, "vpermilvar": permuteInHalves,
	}
	for name, op := range map[string]code.Op{"psll": code.Shl, "psrl": code.LShr, "psra": code.AShr} {
		table[name], table[name+"i"], table[name+"v"] = shiftingAll(op), shiftingAll(op), shiftingEach(op)
	}
	for name, wanted := range map[string]testFlags{"z": {zero: true}, "c": {carry: true}, "nzc": {}} {
		table["ptest"+name], table["vtest"+name] = testing(wanted, false), testing(wanted, true)
	}
	return table
}

func one(result code.Operand) []code.Operand { return []code.Operand{result} }

func signMask(x *x86Call) []code.Operand {
	return one(x.out.gatherBits(len(x.a), func(i int) code.Operand { return x.in.isNegative(x.a[i]) }))
}

func blend(x *x86Call) []code.Operand {
	return x.each(func(i int) code.Operand { return x.out.pick(x.in.isNegative(x.c[i]), x.b[i], x.a[i]) })
}

// packing narrows signed lanes with saturation: in each half, those of a and then those of b.
func packing(toSigned bool) x86Intrinsic {
	return func(x *x86Call) []code.Operand {
		count, lowest, highest := x.in.perHalf(), int64(0), int64(1)<<x.out.width-1
		if toSigned {
			lowest, highest = -1<<(x.out.width-1), highest/2
		}
		return x.each(func(i int) code.Operand {
			wide := [][]code.Operand{x.a, x.b}[i/count%2][i/(2*count)*count+i%count]
			return x.out.from(x.in, x.in.apply(code.SMin, x.in.apply(code.SMax, wide, x.in.number(lowest)), x.in.number(highest)))
		})
	}
}

// combine is an operation, or with code.Apply, a function.
func (u alu) combine(op code.Op, function code.Func, a, b code.Operand) code.Operand {
	if op == code.Apply {
		return u.apply(function, a, b)
	}
	return u.do(op, a, b)
}

func horizontal(op code.Op, function code.Func) x86Intrinsic {
	return func(x *x86Call) []code.Operand {
		return x.each(func(i int) code.Operand {
			first, second := x.pairs(i)
			return x.out.combine(op, function, first, second)
		})
	}
}

func average(x *x86Call) []code.Operand {
	wide := x.in.sized(32)
	return x.each(func(i int) code.Operand {
		sum := wide.do(code.Add, wide.do(code.Add, wide.from(x.in, x.a[i]), wide.from(x.in, x.b[i])), wide.number(1))
		return x.out.from(wide, wide.shift(code.LShr, sum, 1))
	})
}

func copySigns(x *x86Call) []code.Operand {
	u, zero := x.out, code.Literal(0)
	return x.each(func(i int) code.Operand {
		return u.pick(u.isNegative(x.b[i]), u.do(code.Sub, zero, x.a[i]), u.pick(u.do(code.Eq, x.b[i], zero), zero, x.a[i]))
	})
}

// distance adds up how far apart the bytes of two rows are.
func (x *x86Call) distance(a, b []code.Operand, count int) code.Operand {
	return x.out.fold(code.Add, count, func(i int) code.Operand {
		return x.out.from(x.in, x.in.do(code.Sub, x.in.apply(code.UMax, a[i], b[i]), x.in.apply(code.UMin, a[i], b[i])))
	})
}

func sumDifferences(x *x86Call) []code.Operand {
	return x.each(func(i int) code.Operand { return x.distance(x.a[8*i:], x.b[8*i:], 8) })
}

func sumSlidingDifferences(x *x86Call) []code.Operand {
	return x.each(func(i int) code.Operand {
		start, control := i/8*16, int(x.immediate())>>(i/8*3)
		return x.distance(x.a[start+control&4+i%8:], x.b[start+control&3*4:], 4)
	})
}

func findLeast(x *x86Call) []code.Operand {
	lanes := make([]code.Operand, x.lanes)
	lanes[0] = x.a[0]
	for i := 1; i < len(x.a); i++ {
		isLess := x.in.do(code.Ult, x.a[i], lanes[0])
		lanes[0], lanes[1] = x.in.pick(isLess, x.a[i], lanes[0]), x.in.pick(isLess, x.in.number(int64(i)), lanes[1])
	}
	return lanes
}

// An extension widens a value, with zeros or with its sign.
type extension func(to, from alu, a code.Operand) code.Operand

func highProduct(extend extension) x86Intrinsic {
	return func(x *x86Call) []code.Operand {
		wide := x.in.sized(32)
		return x.each(func(i int) code.Operand {
			product := wide.do(code.Mul, extend(wide, x.in, x.a[i]), extend(wide, x.in, x.b[i]))
			return x.out.from(wide, wide.shift(code.LShr, product, 16))
		})
	}
}

func roundedProduct(x *x86Call) []code.Operand {
	wide := x.in.sized(32)
	return x.each(func(i int) code.Operand {
		product := wide.do(code.Mul, wide.signedFrom(x.in, x.a[i]), wide.signedFrom(x.in, x.b[i]))
		return x.out.from(wide, wide.shift(code.LShr, wide.do(code.Add, product, wide.number(1<<14)), 15))
	})
}

// addProducts adds those of neighbouring lanes. The lanes of b are signed.
func addProducts(extend extension, op code.Op, function code.Func) x86Intrinsic {
	return func(x *x86Call) []code.Operand {
		product := func(i int) code.Operand {
			return x.out.do(code.Mul, extend(x.out, x.in, x.a[i]), x.out.signedFrom(x.in, x.b[i]))
		}
		return x.each(func(i int) code.Operand { return x.out.combine(op, function, product(2*i), product(2*i+1)) })
	}
}

// halfOf is the lanes of a in the half that holds lane i.
func (x *x86Call) halfOf(i int) []code.Operand {
	count := x.in.perHalf()
	return x.a[i/count*count:][:count]
}

func shuffleBytes(x *x86Call) []code.Operand {
	return x.each(func(i int) code.Operand {
		return x.out.pick(x.out.isNegative(x.b[i]), code.Literal(0), x.out.lookUp(x.halfOf(i), x.b[i]))
	})
}

func permute(x *x86Call) []code.Operand {
	return x.each(func(i int) code.Operand { return x.out.lookUp(x.a, x.b[i]) })
}

func permuteInHalves(x *x86Call) []code.Operand {
	unusedBits := int(x.out.width) / 64 // a double is picked by the second bit
	return x.each(func(i int) code.Operand { return x.out.lookUp(x.halfOf(i), x.out.shift(code.LShr, x.b[i], unusedBits)) })
}

// shiftOut shifts by a count of any size, so that all bits may leave.
func (u alu) shiftOut(op code.Op, a code.Operand, counter alu, count code.Operand) code.Operand {
	last := int64(u.width - 1)
	beyond := code.Literal(0)
	if op == code.AShr {
		beyond = u.shift(op, a, int(last))
	}
	shifted := u.do(op, a, u.do(code.And, u.from(counter, count), u.number(last)))
	return u.pick(counter.do(code.Ule, count, counter.number(last)), shifted, beyond)
}

// shiftingAll takes its count from a number, or from the low 64 bits of a vector.
func shiftingAll(op code.Op) x86Intrinsic {
	return func(x *x86Call) []code.Operand {
		counter, count := x.in.sized(32), x.b[0]
		if len(x.b) > 1 {
			counter, count = x.in.sized(64), x.regroup(x.b[:len(x.b)/2], x.in.width, 64)[0]
		}
		return x.each(func(i int) code.Operand { return x.out.shiftOut(op, x.a[i], counter, count) })
	}
}

func shiftingEach(op code.Op) x86Intrinsic {
	return func(x *x86Call) []code.Operand {
		return x.each(func(i int) code.Operand { return x.out.shiftOut(op, x.a[i], x.in, x.b[i]) })
	}
}

// testFlags name the flag that a test returns. With neither, it says that both are clear.
type testFlags struct{ zero, carry bool }

func testing(wanted testFlags, signsOnly bool) x86Intrinsic {
	return func(x *x86Call) []code.Operand {
		u, truth := x.in, x.in.sized(1)
		meets := func(side func(code.Operand) code.Operand) code.Operand {
			common := u.fold(code.Or, len(x.a), func(i int) code.Operand { return u.do(code.And, side(x.a[i]), x.b[i]) })
			if signsOnly {
				return u.isNegative(common)
			}
			return u.do(code.Ne, common, code.Literal(0))
		}
		inside, outside := meets(func(a code.Operand) code.Operand { return a }), meets(u.not)
		result := truth.do(code.And, inside, outside)
		if wanted.zero {
			result = truth.not(inside)
		} else if wanted.carry {
			result = truth.not(outside)
		}
		return one(x.out.from(truth, result))
	}
}
