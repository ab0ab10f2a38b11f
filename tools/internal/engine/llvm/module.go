package llvm

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"os"
	"runtime"
	"strings"
	"unsafe"
)

// A Module is a parsed .ll or .bc file.
type Module struct{ context, handle, layout uintptr }

const x86Layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

var (
	contextCreate   = bind("ContextCreate")
	contextDispose  = bind("ContextDispose")
	bufferFromRange = bind("CreateMemoryBufferWithMemoryRangeCopy")
	parseIR         = bind("ParseIRInContext")
	verifyModule    = bind("VerifyModule")
	getLayoutString = bind("GetDataLayoutStr")
	setLayout       = bind("SetDataLayout")
	getLayout       = bind("GetModuleDataLayout")
	pointerSize     = bind("PointerSize")
	byteOrder       = bind("ByteOrder")
)

// Parse reads the module at path. Open must have succeeded.
func Parse(path string) (*Module, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	data = append(data, 0)
	pinner.Pin(&data[0])
	var buffer uintptr
	withString(path, func(name uintptr) {
		buffer = bufferFromRange.call(uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)-1), name)
	})
	m := &Module{context: contextCreate.call()}
	module, message := newCell(), newCell()
	defer cells.Put(module)
	defer cells.Put(message)
	const returnStatus = 2
	failed := parseIR.bool(m.context, buffer, module.address(), message.address())
	if !failed && !bytes.HasPrefix(data, []byte("BC\xc0\xde")) { // a compiler verified what it wrote as bitcode
		failed = verifyModule.bool(module.value, returnStatus, message.address())
	}
	if failed {
		m.Close()
		reason, _, _ := strings.Cut(takeMessage(message.value), "\n")
		return nil, fmt.Errorf("%s is not a valid LLVM module: %s", path, reason)
	}
	m.handle = module.value
	if goString(getLayoutString.call(m.handle)) == "" {
		withString(x86Layout, func(layout uintptr) { setLayout.call(m.handle, layout) })
	}
	m.layout = getLayout.call(m.handle)
	const littleEndian = 1
	if pointerSize.int(m.layout) != 8 || byteOrder.int(m.layout) != littleEndian {
		m.Close()
		return nil, errors.New(path + " is not for a 64-bit little-endian target; compile it for x86-64")
	}
	return m, nil
}

// Close frees the module and invalidates its handles.
func (m *Module) Close() { contextDispose.call(m.context) }

// list walks one of LLVM's linked lists.
func list[T ~uintptr](first, next *function, owner uintptr) iter.Seq[T] {
	return func(yield func(T) bool) {
		for item := first.call(owner); item != 0 && yield(T(item)); item = next.call(item) {
		}
	}
}

var (
	firstFunction, nextFunction = bind("GetFirstFunction"), bind("GetNextFunction")
	firstGlobal, nextGlobal     = bind("GetFirstGlobal"), bind("GetNextGlobal")
)

// Functions yields definitions and declarations.
func (m *Module) Functions() iter.Seq[Value] {
	return list[Value](firstFunction, nextFunction, m.handle)
}

// Globals yields the global variables.
func (m *Module) Globals() iter.Seq[Value] { return list[Value](firstGlobal, nextGlobal, m.handle) }

// A Type is an LLVM type. Equal types have equal handles.
type Type uintptr

// TypeKind is LLVMTypeKind.
type TypeKind int

// The kinds of type that C programs use.
const (
	VoidType    TypeKind = 0
	HalfType    TypeKind = 1
	FloatType   TypeKind = 2
	DoubleType  TypeKind = 3
	FP80Type    TypeKind = 4
	FP128Type   TypeKind = 5
	IntegerType TypeKind = 8
	StructType  TypeKind = 10
	ArrayType   TypeKind = 11
	PointerType TypeKind = 12
	VectorType  TypeKind = 13
	BFloatType  TypeKind = 18
)

var (
	typeKind      = bind("GetTypeKind")
	typeIsSized   = bind("TypeIsSized")
	elementType   = bind("GetElementType")
	arrayLength   = bind("GetArrayLength2")
	vectorSize    = bind("GetVectorSize")
	countFields   = bind("CountStructElementTypes")
	fieldType     = bind("StructGetTypeAtIndex")
	isVariadic    = bind("IsFunctionVarArg")
	countParams   = bind("CountParamTypes")
	sizeInBits    = bind("SizeOfTypeInBits")
	abiSize       = bind("ABISizeOfType")
	abiAlignment  = bind("ABIAlignmentOfType")
	offsetOfField = bind("OffsetOfElement")
	intType       = bind("IntTypeInContext")
)

func (t Type) Kind() TypeKind   { return TypeKind(typeKind.int(uintptr(t))) }
func (t Type) Sized() bool      { return typeIsSized.bool(uintptr(t)) }
func (t Type) Element() Type    { return Type(elementType.call(uintptr(t))) }
func (t Type) ArrayLen() int    { return int(arrayLength.call(uintptr(t))) }
func (t Type) VectorLen() int   { return vectorSize.int(uintptr(t)) }
func (t Type) NumFields() int   { return countFields.int(uintptr(t)) }
func (t Type) Field(i int) Type { return Type(fieldType.call(uintptr(t), uintptr(i))) }
func (t Type) Variadic() bool   { return isVariadic.bool(uintptr(t)) }
func (t Type) NumParams() int   { return countParams.int(uintptr(t)) }

// Bits is the width of a sized type.
func (m *Module) Bits(t Type) int { return int(sizeInBits.call(m.layout, uintptr(t))) }

// Size is the distance in bytes between array elements of a sized type.
func (m *Module) Size(t Type) uint64 { return uint64(abiSize.call(m.layout, uintptr(t))) }

// Alignment is a sized type's alignment in bytes.
func (m *Module) Alignment(t Type) uint64 { return uint64(abiAlignment.int(m.layout, uintptr(t))) }

// FieldOffset is the byte offset of a struct's field.
func (m *Module) FieldOffset(t Type, field int) uint64 {
	return uint64(offsetOfField.call(m.layout, uintptr(t), uintptr(field)))
}

var constBitCast = bind("ConstBitCast")

// FloatBits turns a floating-point constant into the integer constant with the same bits.
func (m *Module) FloatBits(v Value) Value {
	return Value(constBitCast.call(uintptr(v), intType.call(m.context, uintptr(m.Bits(v.Type())))))
}
