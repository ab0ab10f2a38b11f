package load

import "rules_hunt/tools/internal/engine/code"

func x86Memory() map[string]x86Intrinsic {
	return map[string]x86Intrinsic{
		"ldu":      func(x *x86Call) []code.Operand { return x.read(x.a[0], x.shapeOf(x.call)) },
		"maskload": maskedLoad, "gather": gather,
		"maskstore": func(x *x86Call) []code.Operand {
			return x.maskedStore(x.a[0], x.c, x.b, x.widthOf(x.call.Operand(2)))
		},
		"maskmov": func(x *x86Call) []code.Operand { return x.maskedStore(x.c[0], x.a, x.b, 8) },
		// The mode of rounding is the default one: a program that sets another is not modelled.
		"stmxcsr": func(x *x86Call) []code.Operand {
			const defaultControl = 0x1f80
			x.writeScalar(x.a[0], 32, code.Literal(defaultControl))
			return nil
		},
	}
}

// loadIf reads a lane only where the sign of its mask is set. Unlike a select, it may fork.
func (u alu) loadIf(mask, address, otherwise code.Operand) code.Operand {
	wanted := u.isNegative(mask)
	loaded := u.d.callHelper(LoadIfHelper, u.d.resize(wanted, 1, 64), address, code.Literal(uint64(u.width)))
	return u.pick(wanted, u.d.resize(loaded, 64, u.width), otherwise)
}

func maskedLoad(x *x86Call) []code.Operand {
	return x.each(func(i int) code.Operand {
		return x.out.loadIf(x.b[i], x.displace(x.a[0], uint64(i)*uint64(x.out.width/8)), code.Literal(0))
	})
}

func gather(x *x86Call) []code.Operand {
	mask, indexWidth := x.operands(x.call.Operand(3)), x.widthOf(x.call.Operand(2))
	return x.each(func(i int) code.Operand {
		if i >= len(x.c) {
			return code.Literal(0)
		}
		address := x.compute(code.Instr{Op: code.Offset, Width: 64, From: indexWidth, A: x.b[0], B: x.c[i], C: code.Literal(x.immediate())})
		return x.out.loadIf(mask[i], address, x.a[i])
	})
}

func (x *x86Call) maskedStore(start code.Operand, lanes, mask []code.Operand, width int32) []code.Operand {
	u, word := alu{x.decoder, width}, alu{x.decoder, 64}
	for i, lane := range lanes {
		x.callHelper(StoreIfHelper, word.from(u.sized(1), u.isNegative(mask[i])),
			x.displace(start, uint64(i)*uint64(width/8)), code.Literal(uint64(width)), word.from(u, lane))
	}
	return nil
}
