package load

import (
	"maps"
	"math/bits"
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

// Clang writes most of x86's vector instructions as plain IR. The rest are intrinsics, which become
// the engine's own operations on each lane, so that they work on symbolic values and never fork.

// An x86Call is one call of an intrinsic, with its arguments as lanes.
type x86Call struct {
	*decoder
	call    llvm.Value
	a, b, c []code.Operand
	in, out alu // for the lanes of the first argument, and for those of the result
	lanes   int // of the result
}

type x86Intrinsic func(x *x86Call) []code.Operand

// x86Intrinsics is keyed by name, without "x86.", the extension, or any last parts that only give sizes.
var x86Intrinsics = merged(x86Integer(), x86Float(), x86Bits(), x86Strings(), x86Memory())

func merged(tables ...map[string]x86Intrinsic) map[string]x86Intrinsic {
	for _, table := range tables[1:] {
		maps.Copy(tables[0], table)
	}
	return tables[0]
}

var x86Extensions = []string{"sse", "sse2", "sse3", "ssse3", "sse41", "sse42", "avx", "avx2", "bmi", "fma"}

// x86 decodes a call of llvm.x86.NAME.
func (d *decoder) x86(v llvm.Value, name string) {
	short := name
	if extension, rest, _ := strings.Cut(name, "."); slices.Contains(x86Extensions, extension) {
		short = rest
	}
	for x86Intrinsics[short] == nil {
		dot := strings.LastIndexByte(short, '.')
		if dot < 0 || short == name && !slices.Contains([]string{"32", "64"}, short[dot+1:]) {
			panic(unsupported("the instruction " + name))
		}
		short = short[:dot]
	}
	x := &x86Call{decoder: d, call: v, lanes: len(d.shapeOf(v).leaves)}
	for i, argument := range []*[]code.Operand{&x.a, &x.b, &x.c}[:min(3, v.NumArguments())] {
		*argument = d.operands(v.Operand(i))
	}
	if x.a != nil {
		x.in = alu{d, d.widthOf(v.Operand(0))}
	}
	if x.lanes > 0 {
		x.out = alu{d, d.widthOf(v)}
	}
	d.define(v, x86Intrinsics[short](x)...)
}

// each gives every lane of the result.
func (x *x86Call) each(lane func(i int) code.Operand) []code.Operand {
	lanes := make([]code.Operand, x.lanes)
	for i := range lanes {
		lanes[i] = lane(i)
	}
	return lanes
}

// immediate is the last argument, which is a constant.
func (x *x86Call) immediate() uint64 { return x.call.Operand(x.call.NumArguments() - 1).Uint() }

// Most 256-bit instructions work on each half by itself.
const halfBits = 128

// perHalf is how many lanes of the ALU's width fill one half.
func (u alu) perHalf() int { return halfBits / int(u.width) }

// pairs gives the two neighbours that lane i of a horizontal operation combines: in each half, those
// of a come before those of b.
func (x *x86Call) pairs(i int) (first, second code.Operand) {
	count := x.in.perHalf()
	source, at := x.a, 2*(i%count)
	if at >= count {
		source, at = x.b, at-count
	}
	at += i / count * count
	return source[at], source[at+1]
}

// An alu emits operations on values of one width.
type alu struct {
	d     *decoder
	width int32
}

func (u alu) number(n int64) code.Operand { return code.Literal(uint64(n) & code.MaskOf(u.width)) }

func (u alu) do(op code.Op, a, b code.Operand) code.Operand { return u.d.binary(op, u.width, a, b) }

func (u alu) apply(function code.Func, a, b code.Operand) code.Operand {
	return u.d.float(function, u.width, u.width, a, b)
}

func (u alu) pick(condition, then, otherwise code.Operand) code.Operand {
	return u.d.choose(u.width, condition, then, otherwise)
}

func (u alu) not(a code.Operand) code.Operand { return u.do(code.Xor, a, u.number(-1)) }

func (u alu) isNegative(a code.Operand) code.Operand { return u.do(code.Slt, a, u.number(0)) }

func (u alu) shift(op code.Op, a code.Operand, count int) code.Operand {
	if count == 0 {
		return a
	}
	return u.do(op, a, code.Literal(uint64(count)))
}

// bit is one bit of a value, as a truth value.
func (u alu) bit(a code.Operand, n int) code.Operand {
	return u.d.resize(u.shift(code.LShr, a, n), u.width, 1)
}

// from truncates a value, or extends it with zeros.
func (u alu) from(source alu, a code.Operand) code.Operand {
	return u.d.resize(a, source.width, u.width)
}

func (u alu) signedFrom(source alu, a code.Operand) code.Operand {
	return u.d.compute(code.Instr{Op: code.SExt, Width: u.width, From: source.width, A: a})
}

// spread is all ones if a truth value holds, and otherwise zero.
func (u alu) spread(condition code.Operand) code.Operand { return u.signedFrom(u.sized(1), condition) }

func (u alu) sized(width int32) alu { return alu{u.d, width} }

// fold combines count values by an operation.
func (u alu) fold(op code.Op, count int, item func(i int) code.Operand) code.Operand {
	total := item(0)
	for i := 1; i < count; i++ {
		total = u.do(op, total, item(i))
	}
	return total
}

// gatherBits makes a number of truth values, the first in the lowest bit.
func (u alu) gatherBits(count int, bit func(i int) code.Operand) code.Operand {
	return u.fold(code.Or, count, func(i int) code.Operand { return u.shift(code.Shl, u.from(u.sized(1), bit(i)), i) })
}

// lookUp selects among a power of two of values, by the low bits of an index of the same width.
func (u alu) lookUp(table []code.Operand, index code.Operand) code.Operand {
	table = slices.Clone(table)
	for n := range bits.TrailingZeros(uint(len(table))) {
		isOdd := u.bit(index, n)
		for i := range len(table) >> (n + 1) {
			table[i] = u.pick(isOdd, table[2*i+1], table[2*i])
		}
	}
	return table[0]
}
