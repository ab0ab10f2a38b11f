package llvm

import (
	"math/bits"

	"rules_hunt/tools/internal/engine/llvm/bitstream"
)

// A Type is an LLVM type, laid out for x86-64. Equal scalar and vector types are one pointer.
type Type = *typeNode

type typeNode struct {
	kind            TypeKind
	bits            uint64
	size, alignment uint64 // alignment is 0 for a type without a size
	element         Type   // or a function's result
	length          int
	fields          []Type // or a function's parameters
	offsets         []uint64
	variadic        bool
}

// TypeKind tells types apart.
type TypeKind int

// The kinds of type.
const (
	OtherType TypeKind = iota
	VoidType
	HalfType
	BFloatType
	FloatType
	DoubleType
	FP80Type
	FP128Type
	IntegerType
	StructType
	ArrayType
	PointerType
	VectorType
	functionType
	metadataType
)

func (t *typeNode) Kind() TypeKind   { return t.kind }
func (t *typeNode) Element() Type    { return t.element }
func (t *typeNode) ArrayLen() int    { return t.length }
func (t *typeNode) VectorLen() int   { return t.length }
func (t *typeNode) NumFields() int   { return len(t.fields) }
func (t *typeNode) Field(i int) Type { return t.fields[i] }
func (t *typeNode) Variadic() bool   { return t.variadic }
func (t *typeNode) NumParams() int   { return len(t.fields) }

// Bits is the width of a scalar or vector.
func (t *typeNode) Bits() int { return int(t.bits) }

// Size is the distance in bytes between array elements of the type.
func (t *typeNode) Size() uint64 { return t.size }

// Alignment is in bytes.
func (t *typeNode) Alignment() uint64 { return max(t.alignment, 1) }

// FieldOffset is the byte offset of a struct's field.
func (t *typeNode) FieldOffset(field int) uint64 { return t.offsets[field] }

func (t *typeNode) member(i int) Type {
	if t.kind == StructType {
		return t.fields[i]
	}
	return t.element
}

func (t *typeNode) isFloat() bool {
	if t.kind == VectorType {
		t = t.element
	}
	return t.kind >= HalfType && t.kind <= FP128Type
}

func alignUp(n, alignment uint64) uint64 { return (n + alignment - 1) / alignment * alignment }

type typeKey struct {
	kind    TypeKind
	bits    uint64
	element Type
}

// typeTable holds a module's types by number, and those that its instructions imply.
type typeTable struct {
	numbered []Type
	shared   map[typeKey]Type
}

func (tt *typeTable) scalar(kind TypeKind, width uint64) Type {
	return tt.share(typeKey{kind, width, nil})
}

func (tt *typeTable) vector(element Type, length int) Type {
	return tt.share(typeKey{VectorType, element.bits * uint64(length), element})
}

// shapedLike returns element, or a vector of it if other is a vector.
func (tt *typeTable) shapedLike(other, element Type) Type {
	if other.kind == VectorType {
		return tt.vector(element, other.length)
	}
	return element
}

func (tt *typeTable) share(key typeKey) Type {
	t := tt.shared[key]
	if t != nil {
		return t
	}
	const widestAlignment = 16
	bytes := (key.bits + 7) / 8
	t = &typeNode{kind: key.kind, bits: key.bits, element: key.element, alignment: 1 << bits.Len64(max(bytes, 1)-1)}
	if key.kind == VectorType {
		t.length = int(key.bits / key.element.bits)
	} else {
		t.alignment = min(t.alignment, widestAlignment)
	}
	t.size = alignUp(bytes, t.alignment)
	tt.shared[key] = t
	return t
}

func structOf(fields []Type, packed bool) Type {
	t := &typeNode{kind: StructType, fields: fields, alignment: 1, offsets: make([]uint64, len(fields))}
	for i, field := range fields {
		if !packed {
			t.size, t.alignment = alignUp(t.size, field.Alignment()), max(t.alignment, field.alignment)
		}
		t.offsets[i] = t.size
		t.size += field.size
	}
	t.size = alignUp(t.size, t.alignment)
	return t
}

// The records of the type block.
const (
	typeCount, typeInteger, typeArray, typeVector = 1, 7, 11, 12
	typeLiteralStruct, typeName, typeNamedStruct  = 18, 19, 20
	typeFunction                                  = 21
)

var plainTypes = map[uint64]typeKey{
	2: {kind: VoidType}, 16: {kind: metadataType}, 25: {kind: PointerType, bits: 64},
	10: {kind: HalfType, bits: 16}, 23: {kind: BFloatType, bits: 16}, 3: {kind: FloatType, bits: 32},
	4: {kind: DoubleType, bits: 64}, 13: {kind: FP80Type, bits: 80}, 14: {kind: FP128Type, bits: 128},
}

func (tt *typeTable) read(record *bitstream.Record) {
	var t Type
	switch f := record.Fields; record.Code {
	case typeCount, typeName:
		return
	case typeInteger:
		t = tt.scalar(IntegerType, f[0])
	case typeArray:
		element := tt.numbered[f[1]]
		t = &typeNode{kind: ArrayType, element: element, length: int(f[0]), size: f[0] * element.size, alignment: element.alignment}
	case typeVector:
		t = tt.vector(tt.numbered[f[1]], int(f[0]))
	case typeLiteralStruct, typeNamedStruct:
		t = structOf(tt.list(f[1:]), f[0] != 0)
	case typeFunction:
		t = &typeNode{kind: functionType, variadic: f[0] != 0, element: tt.numbered[f[1]], fields: tt.list(f[2:])}
	default:
		t = tt.share(plainTypes[record.Code])
	}
	tt.numbered = append(tt.numbered, t)
}

func (tt *typeTable) list(numbers []uint64) []Type {
	types := make([]Type, len(numbers))
	for i, number := range numbers {
		types[i] = tt.numbered[number]
	}
	return types
}
