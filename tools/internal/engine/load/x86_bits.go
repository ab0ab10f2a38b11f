package load

import "rules_hunt/tools/internal/engine/code"

func x86Bits() map[string]x86Intrinsic {
	return map[string]x86Intrinsic{
		"crc32": func(x *x86Call) []code.Operand {
			return one(x.out.crc32(x.a[0], x.in.sized(x.widthOf(x.call.Operand(1))), x.b[0]))
		},
		"pclmulqdq": multiplyWithoutCarry,
		"bextr":     extractField, "bzhi": clearHighBits, "pdep": depositBits, "pext": extractBits,
		"addcarry": carrying(code.Add), "subborrow": carrying(code.Sub),
		"rdtsc":  func(x *x86Call) []code.Operand { return one(x.callHelper(CyclesHelper)) },
		"rdtscp": func(x *x86Call) []code.Operand { return []code.Operand{x.callHelper(CyclesHelper), code.Literal(0)} },
		"xgetbv": func(x *x86Call) []code.Operand { return one(x.callHelper(SavedStateHelper)) },
		"pause":  nothing, "mfence": nothing, "lfence": nothing, "sfence": nothing, "clflush": nothing,
	}
}

// crc32 adds data to a CRC-32C, of whose value only the low 32 bits count.
func (u alu) crc32(crc code.Operand, source alu, data code.Operand) code.Operand {
	const polynomial = 0x82f63b78
	crc = u.do(code.Xor, u.do(code.And, crc, code.Literal(1<<32-1)), u.from(source, data))
	for range source.width {
		crc = u.do(code.Xor, u.shift(code.LShr, crc, 1), u.do(code.And, u.spread(u.bit(crc, 0)), code.Literal(polynomial)))
	}
	return crc
}

func multiplyWithoutCarry(x *x86Call) []code.Operand {
	u, a, b := x.out, x.a[x.immediate()&1], x.b[x.immediate()>>4&1]
	low, high := code.Literal(0), code.Literal(0)
	for i := range 64 {
		term := u.do(code.And, a, u.spread(u.bit(b, i)))
		if low = u.do(code.Xor, low, u.shift(code.Shl, term, i)); i > 0 {
			high = u.do(code.Xor, high, u.shift(code.LShr, term, 64-i))
		}
	}
	return []code.Operand{low, high}
}

// keepLow keeps as many bits as the low byte of count says.
func (u alu) keepLow(a, count code.Operand) code.Operand {
	return u.do(code.And, a, u.not(u.shiftOut(code.Shl, u.number(-1), u, u.do(code.And, count, code.Literal(0xff)))))
}

func extractField(x *x86Call) []code.Operand {
	u := x.out
	return one(u.keepLow(u.shiftOut(code.LShr, x.a[0], u, u.do(code.And, x.b[0], code.Literal(0xff))), u.shift(code.LShr, x.b[0], 8)))
}

func clearHighBits(x *x86Call) []code.Operand { return one(x.out.keepLow(x.a[0], x.b[0])) }

func depositBits(x *x86Call) []code.Operand {
	u, rest := x.out, x.a[0]
	return one(u.gatherBits(int(u.width), func(i int) code.Operand {
		wanted, next := u.bit(x.b[0], i), u.bit(rest, 0)
		rest = u.pick(wanted, u.shift(code.LShr, rest, 1), rest)
		return u.sized(1).do(code.And, wanted, next)
	}))
}

func extractBits(x *x86Call) []code.Operand {
	u, result := x.out, code.Literal(0)
	for i := int(u.width) - 1; i >= 0; i-- {
		longer := u.do(code.Or, u.shift(code.Shl, result, 1), u.from(u.sized(1), u.bit(x.a[0], i)))
		result = u.pick(u.bit(x.b[0], i), longer, result)
	}
	return one(result)
}

// withCarry adds or subtracts b and a carry, and gives the next carry too.
func (u alu) withCarry(op code.Op, a, b, carry code.Operand) (result, next code.Operand) {
	overflows := code.UAddOverflow
	if op == code.Sub {
		overflows = code.USubOverflow
	}
	partial, last := u.do(op, a, b), u.from(u.sized(1), carry)
	return u.do(op, partial, last), u.sized(1).do(code.Or, u.do(overflows, a, b), u.do(overflows, partial, last))
}

func carrying(op code.Op) x86Intrinsic {
	return func(x *x86Call) []code.Operand {
		u := x.in.sized(x.widthOf(x.call.Operand(1)))
		result, carry := u.withCarry(op, x.b[0], x.c[0], x.in.do(code.Ne, x.a[0], code.Literal(0)))
		return []code.Operand{x.out.from(u.sized(1), carry), result}
	}
}
