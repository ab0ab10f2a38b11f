package llvm

import (
	"math"
	"slices"

	"rules_hunt/tools/internal/engine/llvm/bitstream"
)

// The records of the constant block.
const (
	constantType, constantNull, constantUndef, constantInteger      = 1, 2, 3, 4
	constantWide, constantFloat, constantAggregate, constantString  = 5, 6, 7, 8
	constantCString, constantBinary, constantCast, constantLabel    = 9, 10, 11, 21
	constantData, constantPoison, constantLocal, constantUnchecked  = 22, 26, 27, 29
	constantAssembly, constantRangedElement, constantElementPointer = 30, 31, 32
)

func (r *reader) readConstants(b bitstream.Block) {
	t := r.types.scalar(IntegerType, 32)
	b.Read(func(record *bitstream.Record) {
		if record.Code == constantType {
			t = r.types.numbered[record.Fields[0]]
			return
		}
		v := r.values.define()
		*v = zeroOf(t)
		r.readConstant(v, record.Code, record.Fields)
		if v.words != nil && v.kind != DataArrayValue {
			v.number = v.words[0]
		}
		r.made = append(r.made, v)
	}, nil)
}

// unrotate decodes a signed number, whose sign is stored in its lowest bit.
func unrotate(stored uint64) uint64 {
	switch {
	case stored == 1:
		return 1 << 63
	case stored&1 != 0:
		return -(stored >> 1)
	}
	return stored >> 1
}

func (r *reader) readConstant(v Value, code uint64, f []uint64) {
	switch code {
	case constantNull:
	case constantUndef:
		v.kind = UndefValue
	case constantPoison:
		v.kind = PoisonValue
	case constantInteger, constantWide, constantFloat:
		readNumber(v, code, f)
	case constantAggregate:
		v.kind, v.operands = AggregateValue, r.absolute(f...)
	case constantString, constantData, constantCString:
		v.kind, v.words = DataArrayValue, slices.Clone(f)
		if code == constantCString {
			v.words = append(v.words, 0)
		}
		if len(v.words) != v.typ.length {
			panic(bitstream.Malformed("an array has the wrong length"))
		}
	case constantBinary:
		v.kind, v.opcode, v.operands = ExpressionValue, integerOpcodes[f[0]], r.absolute(f[1], f[2])
	case constantCast:
		v.kind, v.opcode, v.operands = ExpressionValue, castOpcode(f[0]), r.absolute(f[2])
	case constantLocal, constantUnchecked: // other spellings of a function's address
		v.kind, v.opcode, v.operands = ExpressionValue, BitCast, r.absolute(f[1])
	case constantElementPointer, constantRangedElement:
		v.kind, v.opcode, v.subject = ExpressionValue, GetElementPtr, r.types.numbered[f[0]]
		if f = f[2:]; code == constantRangedElement {
			f = f[3:]
		}
		for ; len(f) > 0; f = f[2:] {
			v.operands = append(v.operands, r.values.at(f[1]))
		}
	case constantLabel:
		v.kind, v.operands, v.number = BlockAddressValue, r.absolute(f[1]), f[2]
	case constantAssembly:
		v.kind, v.symbol = InlineAsmValue, &symbol{name: text(f[3:][:f[2]]), constraints: text(f[4+f[2]:])}
	default:
		v.kind = OtherValue
	}
}

func readNumber(v Value, code uint64, f []uint64) {
	switch {
	case v.kind == ZeroValue: // a vector of equal numbers, which clang 19 does not write this way
		v.kind = OtherValue
	case code == constantInteger:
		v.number = unrotate(f[0]) & (math.MaxUint64 >> (64 - v.typ.bits))
	case code == constantWide:
		for _, stored := range f {
			v.words = append(v.words, unrotate(stored))
		}
	case v.typ.kind == FP80Type: // stored from the top down
		v.words = []uint64{f[0]<<16 | f[1], f[0] >> 48}
	default:
		v.words = slices.Clone(f)
	}
}

func (r *reader) absolute(numbers ...uint64) []Value {
	values := r.operands.take(len(numbers))
	for i, number := range numbers {
		values[i] = r.values.at(number)
	}
	return values
}

// The binary operations, by their numbers in bitcode.
var (
	integerOpcodes = [...]Opcode{Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor}
	floatOpcodes   = [...]Opcode{0: FAdd, 1: FSub, 2: FMul, 4: FDiv, 6: FRem}
)

func castOpcode(number uint64) Opcode {
	if number > uint64(AddrSpaceCast-Trunc) {
		panic(bitstream.Malformed("a cast is unknown"))
	}
	return Trunc + Opcode(number)
}
