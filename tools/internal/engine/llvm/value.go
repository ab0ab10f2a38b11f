package llvm

import (
	"iter"
	"math/big"
	"strings"
)

// A Value is an instruction, constant, global, function or parameter. Zero means none.
type Value uintptr

// A Block is a basic block.
type Block uintptr

// ValueKind is LLVMValueKind.
type ValueKind int

// The kinds of value.
const (
	FunctionValue     ValueKind = 5
	AliasValue        ValueKind = 6
	GlobalValue       ValueKind = 8
	BlockAddressValue ValueKind = 9
	ExpressionValue   ValueKind = 10
	UndefValue        ValueKind = 14
	ZeroValue         ValueKind = 15
	DataArrayValue    ValueKind = 16
	IntValue          ValueKind = 18
	FloatValue        ValueKind = 19
	NullValue         ValueKind = 20
	InlineAsmValue    ValueKind = 23
	InstructionValue  ValueKind = 24
	PoisonValue       ValueKind = 25
)

// Opcode is LLVMOpcode.
type Opcode int

// The instructions.
const (
	Ret, Br, Switch, IndirectBr, Invoke, Unreachable Opcode = 1, 2, 3, 4, 5, 7
	Add, FAdd, Sub, FSub, Mul, FMul                  Opcode = 8, 9, 10, 11, 12, 13
	UDiv, SDiv, FDiv, URem, SRem, FRem               Opcode = 14, 15, 16, 17, 18, 19
	Shl, LShr, AShr, And, Or, Xor                    Opcode = 20, 21, 22, 23, 24, 25
	Alloca, Load, Store, GetElementPtr               Opcode = 26, 27, 28, 29
	Trunc, ZExt, SExt, FPToUI, FPToSI                Opcode = 30, 31, 32, 33, 34
	UIToFP, SIToFP, FPTrunc, FPExt                   Opcode = 35, 36, 37, 38
	PtrToInt, IntToPtr, BitCast, AddrSpaceCast       Opcode = 39, 40, 41, 60
	ICmp, FCmp, Phi, Call, Select, VAArg             Opcode = 42, 43, 44, 45, 46, 49
	ExtractElement, InsertElement, ShuffleVector     Opcode = 50, 51, 52
	ExtractValue, InsertValue                        Opcode = 53, 54
	Fence, CmpXchg, AtomicRMW, FNeg, Freeze          Opcode = 55, 56, 57, 66, 68
)

var (
	valueKind        = bind("GetValueKind")
	valueName        = bind("GetValueName2")
	typeOf           = bind("TypeOf")
	printValue       = bind("PrintValueToString")
	numOperands      = bind("GetNumOperands")
	operand          = bind("GetOperand")
	opcode           = bind("GetInstructionOpcode")
	constOpcode      = bind("GetConstOpcode")
	firstUse         = bind("GetFirstUse")
	nextUse          = bind("GetNextUse")
	user             = bind("GetUser")
	zextValue        = bind("ConstIntGetZExtValue")
	aggregateElement = bind("GetAggregateElement")
	asString         = bind("GetAsString")
)

func (v Value) Kind() ValueKind     { return ValueKind(valueKind.int(uintptr(v))) }
func (v Value) Name() string        { return valueName.text(uintptr(v)) }
func (v Value) Type() Type          { return Type(typeOf.call(uintptr(v))) }
func (v Value) String() string      { return strings.TrimSpace(takeMessage(printValue.call(uintptr(v)))) }
func (v Value) NumOperands() int    { return numOperands.int(uintptr(v)) }
func (v Value) Operand(i int) Value { return Value(operand.call(uintptr(v), uintptr(i))) }

// Opcode is zero for a value that is no instruction.
func (v Value) Opcode() Opcode { return Opcode(opcode.int(uintptr(v))) }

// ConstOpcode is the operation of a constant expression.
func (v Value) ConstOpcode() Opcode { return Opcode(constOpcode.int(uintptr(v))) }

// Users yields what uses v, once for each use.
func (v Value) Users() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for use := range list[uintptr](firstUse, nextUse, uintptr(v)) {
			if !yield(Value(user.call(use))) {
				return
			}
		}
	}
}

// Uint is the value of an integer constant of at most 64 bits.
func (v Value) Uint() uint64 { return uint64(zextValue.call(uintptr(v))) }

// BigInt is the signed value of an integer constant of more than 64 bits.
func (v Value) BigInt() *big.Int {
	_, digits, _ := strings.Cut(v.String(), " ")
	n, _ := new(big.Int).SetString(digits, 10)
	return n
}

// Element is one member of a constant array, struct or vector, or zero if that is not known.
func (v Value) Element(i int) Value { return Value(aggregateElement.call(uintptr(v), uintptr(i))) }

// Bytes is the content of a constant array of i8.
func (v Value) Bytes() string { return asString.text(uintptr(v)) }

var (
	isDeclaration    = bind("IsDeclaration")
	linkage          = bind("GetLinkage")
	globalValueType  = bind("GlobalGetValueType")
	initializer      = bind("GetInitializer")
	isGlobalConstant = bind("IsGlobalConstant")
	aliasee          = bind("AliasGetAliasee")
	firstParam       = bind("GetFirstParam")
	nextParam        = bind("GetNextParam")
	firstBlock       = bind("GetFirstBasicBlock")
	nextBlock        = bind("GetNextBasicBlock")
	firstInstruction = bind("GetFirstInstruction")
	nextInstruction  = bind("GetNextInstruction")
	addressFunction  = bind("GetBlockAddressFunction")
	addressBlock     = bind("GetBlockAddressBasicBlock")
)

const externalWeakLinkage = 12

func (v Value) IsDeclaration() bool     { return isDeclaration.bool(uintptr(v)) }
func (v Value) IsExternalWeak() bool    { return linkage.int(uintptr(v)) == externalWeakLinkage }
func (v Value) ContentType() Type       { return Type(globalValueType.call(uintptr(v))) }
func (v Value) Initializer() Value      { return Value(initializer.call(uintptr(v))) }
func (v Value) IsReadOnly() bool        { return isGlobalConstant.bool(uintptr(v)) }
func (v Value) Aliasee() Value          { return Value(aliasee.call(uintptr(v))) }
func (v Value) Params() iter.Seq[Value] { return list[Value](firstParam, nextParam, uintptr(v)) }
func (v Value) Blocks() iter.Seq[Block] { return list[Block](firstBlock, nextBlock, uintptr(v)) }

// Addressed gives the function and block that a block address names.
func (v Value) Addressed() (Value, Block) {
	return Value(addressFunction.call(uintptr(v))), Block(addressBlock.call(uintptr(v)))
}

// Instructions yields a block's instructions in order.
func (b Block) Instructions() iter.Seq[Value] {
	return list[Value](firstInstruction, nextInstruction, uintptr(b))
}

var (
	allocatedType  = bind("GetAllocatedType")
	gepSourceType  = bind("GetGEPSourceElementType")
	intPredicate   = bind("GetICmpPredicate")
	floatPredicate = bind("GetFCmpPredicate")
	numSuccessors  = bind("GetNumSuccessors")
	successor      = bind("GetSuccessor")
	incomingBlock  = bind("GetIncomingBlock")
	calledValue    = bind("GetCalledValue")
	calledType     = bind("GetCalledFunctionType")
	numArguments   = bind("GetNumArgOperands")
	numIndices     = bind("GetNumIndices")
	indices        = bind("GetIndices")
	maskValue      = bind("GetMaskValue")
	atomicOp       = bind("GetAtomicRMWBinOp")
	asmString      = bind("GetInlineAsmAsmString")
)

func (v Value) AllocatedType() Type       { return Type(allocatedType.call(uintptr(v))) }
func (v Value) IndexedType() Type         { return Type(gepSourceType.call(uintptr(v))) }
func (v Value) IntPredicate() int         { return intPredicate.int(uintptr(v)) }
func (v Value) FloatPredicate() int       { return floatPredicate.int(uintptr(v)) }
func (v Value) NumSuccessors() int        { return numSuccessors.int(uintptr(v)) }
func (v Value) Successor(i int) Block     { return Block(successor.call(uintptr(v), uintptr(i))) }
func (v Value) IncomingBlock(i int) Block { return Block(incomingBlock.call(uintptr(v), uintptr(i))) }
func (v Value) Callee() Value             { return Value(calledValue.call(uintptr(v))) }
func (v Value) CalleeType() Type          { return Type(calledType.call(uintptr(v))) }
func (v Value) NumArguments() int         { return numArguments.int(uintptr(v)) }
func (v Value) AtomicOperation() int      { return atomicOp.int(uintptr(v)) }
func (v Value) Assembly() string          { return asmString.text(uintptr(v)) }

// ShuffleLane is the source of lane i of a shufflevector, or -1 for poison.
func (v Value) ShuffleLane(i int) int { return maskValue.int(uintptr(v), uintptr(i)) }

// Indices is the path of an extractvalue or insertvalue.
func (v Value) Indices() []uint32 {
	return view[uint32](indices.call(uintptr(v)), numIndices.int(uintptr(v)))
}

// An Attribute is a kind of function or parameter attribute.
type Attribute uintptr

var (
	attributeKind     = bind("GetEnumAttributeKindForName")
	functionAttribute = bind("GetEnumAttributeAtIndex")
	callAttribute     = bind("GetCallSiteEnumAttribute")
	attributeType     = bind("GetTypeAttributeValue")
)

// AttributeNamed looks up a kind of attribute, such as "byval".
func AttributeNamed(name string) (kind Attribute) {
	withString(name, func(text uintptr) { kind = Attribute(attributeKind.int(text, uintptr(len(name)))) })
	return kind
}

// Has says whether the function v has an attribute.
func (v Value) Has(kind Attribute) bool {
	const functionIndex = 0xffffffff
	return functionAttribute.call(uintptr(v), functionIndex, uintptr(kind)) != 0
}

// ParamType is the type that an attribute of the function's parameter i carries, or zero.
func (v Value) ParamType(i int, kind Attribute) Type {
	return carriedType(functionAttribute.call(uintptr(v), uintptr(i+1), uintptr(kind)))
}

// ArgumentType is the type that an attribute of the call's argument i carries, or zero.
func (v Value) ArgumentType(i int, kind Attribute) Type {
	return carriedType(callAttribute.call(uintptr(v), uintptr(i+1), uintptr(kind)))
}

func carriedType(attribute uintptr) Type {
	if attribute == 0 {
		return 0
	}
	return Type(attributeType.call(attribute))
}
