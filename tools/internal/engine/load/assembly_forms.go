package load

import (
	"strings"

	"rules_hunt/tools/internal/engine/code"
)

// An asmInstruction has its operands in AT&T's order, with the target last.
type asmInstruction struct {
	*assembler
	alu
	args      []asmOperand
	hasSuffix bool // its name gives its width
}

func (in *asmInstruction) source() code.Operand { return in.get(in.args[0], in.width) }

func (in *asmInstruction) target() code.Operand { return in.get(in.args[len(in.args)-1], in.width) }

func (in *asmInstruction) give(result code.Operand) {
	in.put(in.args[len(in.args)-1], in.width, result)
}

func (in *asmInstruction) setFlags(carry *code.Operand, result code.Operand) {
	zero := in.do(code.Eq, result, code.Literal(0))
	in.carry, in.zero = carry, &zero
}

type asmForm struct {
	fewest, most int // operands
	decode       func(*asmInstruction)
}

// encodedInstructions are those that programs spell in bytes, for old assemblers.
var encodedInstructions = map[string]string{".byte0x0f,0x01,0xd0": "xgetbv", ".byte0x0f,0x31": "rdtsc", ".byte0x0f,0xa2": "cpuid"}

var rax, rcx, rdx, rdi = asmOperand{register: "ax"}, asmOperand{register: "cx"}, asmOperand{register: "dx"}, asmOperand{register: "di"}

var asmForms = func() map[string]asmForm {
	forms := map[string]asmForm{
		"mov":   {2, 2, func(in *asmInstruction) { in.give(in.source()) }},
		"not":   {1, 1, func(in *asmInstruction) { in.give(in.not(in.target())) }},
		"bswap": {1, 1, func(in *asmInstruction) { in.give(in.apply(code.ByteSwap, in.target(), code.Operand{})) }},
		"xchg":  {2, 2, exchange},
		"push":  {1, 1, func(in *asmInstruction) { in.stack = append(in.stack, in.source()) }},
		"pop":   {1, 1, pop},

		"add": {2, 2, adding(code.Add, false, true)}, "adc": {2, 2, adding(code.Add, true, true)},
		"sub": {2, 2, adding(code.Sub, false, true)}, "sbb": {2, 2, adding(code.Sub, true, true)},
		"cmp": {2, 2, adding(code.Sub, false, false)}, "xadd": {2, 2, exchangeAndAdd}, "cmpxchg": {2, 2, compareAndExchange},
		"inc": {1, 1, counting(code.Add)}, "dec": {1, 1, counting(code.Sub)},
		"and": {2, 2, masking(code.And, true)}, "or": {2, 2, masking(code.Or, true)}, "xor": {2, 2, masking(code.Xor, true)},
		"test": {2, 2, masking(code.And, false)},
		"mul":  {1, 1, multiplying(alu.from)}, "imul": {1, 1, multiplying(alu.signedFrom)}, "div": {1, 1, divide},

		"shl": {1, 2, shifting(code.Shl)}, "sal": {1, 2, shifting(code.Shl)}, "shr": {1, 2, shifting(code.LShr)}, "sar": {1, 2, shifting(code.AShr)},
		"rol": {1, 2, rotating(code.FunnelLeft)}, "ror": {1, 2, rotating(code.FunnelRight)},
		"shld": {3, 3, rotating(code.FunnelLeft)}, "shrd": {3, 3, rotating(code.FunnelRight)},
		"bsf": {2, 2, scanning(code.TrailingZeros)}, "bsr": {2, 2, scanning(code.LeadingZeros)},
		"tzcnt": {2, 2, tallying(code.TrailingZeros)}, "rep_bsf": {2, 2, tallying(code.TrailingZeros)},
		"lzcnt": {2, 2, tallying(code.LeadingZeros)}, "popcnt": {2, 2, tallying(code.PopCount)},
		"crc32": {2, 2, addToCRC},

		"cpuid": {0, 0, identify}, "xgetbv": {0, 0, answering(SavedStateHelper)},
		"rdtsc": {0, 0, answering(CyclesHelper)}, "rep_stos": {0, 0, fillWithZeros},
		"rdtscp": {0, 0, func(in *asmInstruction) {
			answering(CyclesHelper)(in)
			in.put(rcx, 32, code.Literal(0))
		}},
	}
	for _, name := range []string{"int3", "ud2"} {
		forms[name] = asmForm{0, 0, func(in *asmInstruction) { in.check(code.Literal(0), "abort", "trap") }}
	}
	for name := range strings.FieldsSeq("nop pause rep_nop cld mfence lfence sfence vzeroupper emms " +
		"prefetcht0 prefetcht1 prefetcht2 prefetchnta prefetchw clflush") {
		forms[name] = asmForm{0, 1, func(*asmInstruction) {}}
	}
	for condition := range conditions {
		for _, condition := range []string{condition, "n" + condition} {
			forms["cmov"+condition] = asmForm{2, 2, func(in *asmInstruction) { in.give(in.pick(in.holds(condition), in.source(), in.target())) }}
			forms["set"+condition] = asmForm{0, 1, func(in *asmInstruction) { in.put(in.args[0], 8, in.resize(in.holds(condition), 1, 8)) }}
		}
	}
	return forms
}()

// conditions are those on the carry and zero flags: that one of some is set, or that none is.
var conditions = map[string]struct{ carry, zero, none bool }{
	"c": {carry: true}, "b": {carry: true}, "z": {zero: true}, "e": {zero: true}, "be": {carry: true, zero: true},
	"ae": {carry: true, none: true}, "a": {carry: true, zero: true, none: true},
}

func (m *assembler) holds(name string) code.Operand {
	positive, negated := strings.CutPrefix(name, "n")
	condition, known := conditions[positive]
	if !known || condition.carry && m.carry == nil || condition.zero && m.zero == nil {
		panic(cannotRun("the condition " + name))
	}
	truth, holds := m.word.sized(1), code.Literal(0)
	if condition.carry {
		holds = *m.carry
	}
	if condition.zero {
		holds = truth.do(code.Or, holds, *m.zero)
	}
	if negated != condition.none {
		return truth.not(holds)
	}
	return holds
}

func exchange(in *asmInstruction) {
	source, target := in.source(), in.target()
	in.put(in.args[0], in.width, target)
	in.give(source)
}

func pop(in *asmInstruction) {
	if len(in.stack) == 0 {
		panic(cannotRun("pop"))
	}
	in.give(in.stack[len(in.stack)-1])
	in.stack = in.stack[:len(in.stack)-1]
}

func adding(op code.Op, takesCarry, writes bool) func(*asmInstruction) {
	return func(in *asmInstruction) {
		carry := code.Literal(0)
		if takesCarry {
			carry = in.holds("c")
		}
		result, carry := in.withCarry(op, in.target(), in.source(), carry)
		if in.setFlags(&carry, result); writes {
			in.give(result)
		}
	}
}

func exchangeAndAdd(in *asmInstruction) {
	old := in.target()
	adding(code.Add, false, true)(in)
	in.put(in.args[0], in.width, old)
}

func compareAndExchange(in *asmInstruction) {
	old := in.target()
	difference, carry := in.withCarry(code.Sub, in.get(rax, in.width), old, code.Literal(0))
	in.setFlags(&carry, difference)
	in.give(in.pick(*in.zero, in.source(), old))
	in.put(rax, in.width, old)
}

func counting(op code.Op) func(*asmInstruction) {
	return func(in *asmInstruction) {
		result := in.do(op, in.target(), code.Literal(1))
		in.setFlags(in.carry, result)
		in.give(result)
	}
}

func masking(op code.Op, writes bool) func(*asmInstruction) {
	return func(in *asmInstruction) {
		result := in.do(op, in.target(), in.source())
		if op == code.Xor && in.args[0] == in.args[1] { // it clears a register, whatever that held
			result = code.Literal(0)
		}
		if in.setFlags(new(code.Operand), result); writes {
			in.give(result)
		}
	}
}

func multiplying(extend extension) func(*asmInstruction) {
	return func(in *asmInstruction) {
		wide := in.doubled()
		product := wide.do(code.Mul, extend(wide, in.alu, in.get(rax, in.width)), extend(wide, in.alu, in.source()))
		in.put(rax, in.width, in.from(wide, product))
		in.put(rdx, in.width, in.from(wide, wide.shift(code.LShr, product, int(in.width))))
	}
}

// doubled is the width of rdx and rax together. An instruction that uses it sets no flag that is modelled.
func (in *asmInstruction) doubled() alu {
	if in.width == 8 {
		panic(cannotRun("a product or quotient of bytes"))
	}
	in.carry, in.zero = nil, nil
	return in.sized(2 * in.width)
}

func divide(in *asmInstruction) {
	wide, high, divisor := in.doubled(), in.get(rdx, in.width), in.source()
	in.check(in.do(code.Ult, high, divisor), "div", "divide by zero, or a quotient that does not fit")
	dividend := wide.do(code.Or, wide.shift(code.Shl, wide.from(in.alu, high), int(in.width)), wide.from(in.alu, in.get(rax, in.width)))
	in.put(rax, in.width, in.from(wide, wide.do(code.UDiv, dividend, wide.from(in.alu, divisor))))
	in.put(rdx, in.width, in.from(wide, wide.do(code.URem, dividend, wide.from(in.alu, divisor))))
}

// count is that of a shift, of which the processor takes five or six bits.
func (in *asmInstruction) count() code.Operand {
	if in.carry, in.zero = nil, nil; len(in.args) == 1 {
		return code.Literal(1)
	}
	return in.do(code.And, in.resize(in.get(in.args[0], 8), 8, in.width), code.Literal(uint64(max(in.width, 32)-1)))
}

func shifting(op code.Op) func(*asmInstruction) {
	return func(in *asmInstruction) { in.give(in.shiftOut(op, in.target(), in.alu, in.count())) }
}

// rotating shifts in the target's own bits, or those of a middle operand.
func rotating(function code.Func) func(*asmInstruction) {
	return func(in *asmInstruction) {
		high, low := in.target(), in.get(in.args[min(1, len(in.args)-1)], in.width)
		if function == code.FunnelRight {
			high, low = low, high
		}
		in.give(in.compute(code.Instr{Op: code.Apply, Func: function, Width: in.width, From: in.width, A: high, B: low, C: in.count()}))
	}
}

// scanning finds the lowest or the highest set bit. Without one, the target stays as it was.
func scanning(zeros code.Func) func(*asmInstruction) {
	return func(in *asmInstruction) {
		source := in.source()
		position := in.apply(zeros, source, code.Operand{})
		if zeros == code.LeadingZeros {
			position = in.do(code.Xor, position, code.Literal(uint64(in.width-1)))
		}
		in.setFlags(nil, source)
		if _, written := in.registers[in.args[1].register]; written {
			position = in.pick(*in.zero, in.target(), position)
		}
		in.give(position)
	}
}

func tallying(function code.Func) func(*asmInstruction) {
	return func(in *asmInstruction) {
		result := in.apply(function, in.source(), code.Operand{})
		in.setFlags(nil, result)
		in.give(result)
	}
}

func addToCRC(in *asmInstruction) {
	data := in.alu
	if !in.hasSuffix {
		data.width = in.args[0].width
	}
	if data.width == 0 {
		panic(cannotRun("crc32"))
	}
	in.put(in.args[1], 64, in.word.crc32(in.word.from(in.sized(32), in.get(in.args[1], 32)), data, in.get(in.args[0], data.width)))
}

func identify(in *asmInstruction) {
	leaf, subleaf := in.word.from(in.sized(32), in.get(rax, 32)), code.Literal(0)
	if _, given := in.registers[rcx.register]; given {
		subleaf = in.word.from(in.sized(32), in.get(rcx, 32))
	}
	for i, register := range []string{"ax", "bx", "cx", "dx"} {
		in.registers[register] = in.callHelper(CPUIDHelper, leaf, subleaf, code.Literal(uint64(i)))
	}
}

// answering splits a helper's result between edx and eax.
func answering(helper string) func(*asmInstruction) {
	return func(in *asmInstruction) {
		answer := in.callHelper(helper)
		in.put(rax, 32, in.resize(answer, 64, 32))
		in.put(rdx, 64, in.word.shift(code.LShr, answer, 32))
	}
}

// fillWithZeros is how glibc's headers clear an fd_set.
func fillWithZeros(in *asmInstruction) {
	if in.width == 0 || in.get(rax, in.width) != code.Literal(0) {
		panic(cannotRun("rep stos"))
	}
	start, size := in.get(rdi, 64), in.word.do(code.Mul, in.get(rcx, 64), code.Literal(uint64(in.width/8)))
	in.callHelper(FillHelper, start, code.Literal(0), size)
	in.put(rdi, 64, in.word.do(code.Add, start, size))
	in.put(rcx, 64, code.Literal(0))
}
