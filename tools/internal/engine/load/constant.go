package load

import (
	"math/big"
	"slices"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/engine/memory"
)

// A shape is a type as the engine sees it: the scalars that a value of it is split into.
type shape struct {
	kind   llvm.TypeKind
	leaves []leaf
	size   uint64
}

type leaf struct {
	width  int32
	offset uint64
}

// maxLeaves bounds the registers of one value.
const maxLeaves = 1 << 12

// packed says whether a vector's elements share bytes in memory.
func (s *shape) packed() bool { return s.kind == llvm.VectorType && s.leaves[0].width%8 != 0 }

func (s *shape) bits() (total int32) {
	for _, l := range s.leaves {
		total += l.width
	}
	return total
}

func (p *Program) shape(t llvm.Type) *shape {
	if s := p.shapes[t]; s != nil {
		return s
	}
	s := &shape{kind: t.Kind()}
	add := func(member llvm.Type, offset uint64) {
		for _, l := range p.shape(member).leaves {
			s.leaves = append(s.leaves, leaf{l.width, offset + l.offset})
		}
		if len(s.leaves) > maxLeaves {
			panic(unsupported("an aggregate value with thousands of members"))
		}
	}
	switch s.kind {
	case llvm.VoidType:
	case llvm.IntegerType, llvm.PointerType, llvm.HalfType, llvm.FloatType, llvm.DoubleType, llvm.FP80Type, llvm.FP128Type:
		s.leaves = []leaf{{width: int32(t.Bits())}}
	case llvm.StructType:
		for i := range t.NumFields() {
			add(t.Field(i), t.FieldOffset(i))
		}
	case llvm.ArrayType:
		for i := range uint64(t.ArrayLen()) {
			add(t.Element(), i*t.Element().Size())
		}
	case llvm.VectorType:
		for i := range t.VectorLen() {
			add(t.Element(), uint64(i*t.Element().Bits()/8))
		}
	default:
		panic(unsupported("a type that the engine does not know"))
	}
	if s.kind != llvm.VoidType {
		s.size = t.Size()
	}
	p.shapes[t] = s
	return s
}

// members counts the direct members of an aggregate or vector. It is false for a scalar.
func members(t llvm.Type) (int, bool) {
	switch t.Kind() {
	case llvm.StructType:
		return t.NumFields(), true
	case llvm.ArrayType:
		return t.ArrayLen(), true
	case llvm.VectorType:
		return t.VectorLen(), true
	default:
		return 0, false
	}
}

func element(aggregate llvm.Value, i int) llvm.Value {
	member := aggregate.Element(i)
	if member == nil {
		panic(unsupported("the constant " + aggregate.String()))
	}
	return member
}

// writeConstant stores a constant's bytes in dst, which is zero. Undefined parts stay zero, as in a binary.
func (p *Program) writeConstant(dst []byte, v llvm.Value) {
	kind, t := v.Kind(), v.Type()
	if kind == llvm.ZeroValue || kind == llvm.UndefValue || kind == llvm.PoisonValue {
		return
	}
	count, aggregate := members(t)
	switch {
	case !aggregate:
		if width := p.shape(t).leaves[0].width; width > 64 {
			bytes := p.wideConstant(v).Bytes()
			slices.Reverse(bytes)
			copy(dst, bytes)
		} else {
			for i, word := int32(0), p.constant(v); i < width; i += 8 {
				dst[i/8] = byte(word >> i)
			}
		}
	case t.Kind() == llvm.StructType:
		for i := range count {
			p.writeConstant(dst[t.FieldOffset(i):], element(v, i))
		}
	case t.Kind() == llvm.VectorType && p.shape(t).packed():
		panic(unsupported("a vector of bits in a global"))
	case kind == llvm.DataArrayValue && t.Element().Size() == 1:
		copy(dst, v.Bytes())
	default:
		stride := t.Element().Size()
		for i := range count {
			p.writeConstant(dst[uint64(i)*stride:], element(v, i))
		}
	}
}

// wideConstant evaluates a scalar constant of more than 64 bits.
func (p *Program) wideConstant(v llvm.Value) *big.Int {
	if v.Kind() != llvm.IntValue && v.Kind() != llvm.FloatValue {
		panic(unsupported("the constant " + v.String()))
	}
	return v.BigInt()
}

// constant evaluates a scalar constant of at most 64 bits.
func (p *Program) constant(v llvm.Value) uint64 {
	switch v.Kind() {
	case llvm.IntValue, llvm.FloatValue:
		return v.Uint()
	case llvm.NullValue, llvm.UndefValue, llvm.PoisonValue:
		return 0
	case llvm.GlobalValue, llvm.FunctionValue, llvm.IndirectFunctionValue:
		return p.addresses[v]
	case llvm.AliasValue:
		return p.constant(v.Aliasee())
	case llvm.BlockAddressValue:
		function, target := v.Addressed()
		return labelAddress(slices.Index(slices.Collect(function.Blocks()), target))
	case llvm.ExpressionValue:
		return p.evaluate(v) & code.MaskOf(p.shape(v.Type()).leaves[0].width)
	default:
		panic(unsupported("the constant " + v.String()))
	}
}

func labelAddress(block int) uint64 { return memory.SlotAddress(memory.LabelSlot) + uint64(block) }

var constantOps = map[llvm.Opcode]func(a, b uint64) uint64{
	llvm.Add: func(a, b uint64) uint64 { return a + b },
	llvm.Sub: func(a, b uint64) uint64 { return a - b },
	llvm.Mul: func(a, b uint64) uint64 { return a * b },
	llvm.Xor: func(a, b uint64) uint64 { return a ^ b },
	llvm.Shl: func(a, b uint64) uint64 { return a << b },
}

func (p *Program) evaluate(v llvm.Value) uint64 {
	switch opcode := v.ConstOpcode(); opcode {
	case llvm.Trunc, llvm.PtrToInt, llvm.IntToPtr, llvm.BitCast, llvm.AddrSpaceCast:
		return p.constant(v.Operand(0))
	case llvm.GetElementPtr:
		address := p.constant(v.Operand(0))
		address += p.walkIndices(v, func(index llvm.Value, stride uint64) {
			address += signExtend(p.constant(index), p.shape(index.Type()).leaves[0].width) * stride
		})
		return address
	default:
		if op := constantOps[opcode]; op != nil {
			return op(p.constant(v.Operand(0)), p.constant(v.Operand(1)))
		}
		panic(unsupported("the constant " + v.String()))
	}
}

// walkIndices returns the offset that a getelementptr's literal indices add, and visits the others.
func (p *Program) walkIndices(gep llvm.Value, visit func(index llvm.Value, stride uint64)) (offset uint64) {
	t := gep.IndexedType()
	for i, count := 1, gep.NumOperands(); i < count; i++ {
		index := gep.Operand(i)
		if i > 1 && t.Kind() == llvm.StructType {
			if index.Kind() != llvm.IntValue {
				index = element(index, 0) // a vector of equal field numbers
			}
			field := int(index.Uint())
			offset += t.FieldOffset(field)
			t = t.Field(field)
			continue
		}
		if i > 1 {
			t = t.Element()
		}
		if stride := t.Size(); index.Kind() == llvm.IntValue && p.shape(index.Type()).leaves[0].width <= 64 {
			offset += signExtend(index.Uint(), p.shape(index.Type()).leaves[0].width) * stride
		} else {
			visit(index, stride)
		}
	}
	return offset
}

func signExtend(value uint64, width int32) uint64 {
	return uint64(int64(value<<(64-width)) >> (64 - width))
}
