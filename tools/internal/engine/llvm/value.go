package llvm

import (
	"cmp"
	"fmt"
	"iter"
	"math/big"
	"slices"
	"strings"
)

// A Value is an instruction, constant, global, function or parameter.
type Value = *valueNode

// A Block is a basic block.
type Block = *blockNode

type blockNode struct{ instructions []Value }

type valueNode struct {
	kind       ValueKind
	opcode     Opcode
	forChecks  bool
	typ        Type
	subject    Type    // what is allocated, indexed, called or held by a global
	operands   []Value // in LLVM's order, with nil for a block
	users      []Value // of a global, function or alloca
	blocks     []Block // successors, a phi's predecessors, or a function's body
	number     uint64  // an integer, a predicate, an atomic operation, or a block's number
	words      []uint64
	attributes *attributes
	location   Location
	symbol     *symbol
}

// symbol is what only globals, functions and inline assembly have.
type symbol struct {
	name                        string
	declaration, weak, readOnly bool
	helper                      bool // static or inline
	params                      []Value
	subprogram                  Scope
	section, constraints        string
	labels                      map[Value]string
	signature                   []uint32
}

// ValueKind tells values apart.
type ValueKind uint8

// The kinds of value.
const (
	undefinedYet ValueKind = iota
	OtherValue
	FunctionValue
	AliasValue
	IndirectFunctionValue
	GlobalValue
	BlockAddressValue
	ExpressionValue
	UndefValue
	PoisonValue
	ZeroValue
	AggregateValue
	DataArrayValue
	IntValue
	FloatValue
	NullValue
	InlineAsmValue
	InstructionValue
)

// Opcode is the operation of an instruction or constant expression.
type Opcode uint8

// The operations. The casts are in the order of their numbers in bitcode.
const (
	Ret Opcode = iota + 1
	Br
	Switch
	IndirectBr
	Invoke
	CallBr
	Resume
	Unreachable
	Add
	FAdd
	Sub
	FSub
	Mul
	FMul
	UDiv
	SDiv
	FDiv
	URem
	SRem
	FRem
	Shl
	LShr
	AShr
	And
	Or
	Xor
	Alloca
	Load
	Store
	GetElementPtr
	Trunc
	ZExt
	SExt
	FPToUI
	FPToSI
	UIToFP
	SIToFP
	FPTrunc
	FPExt
	PtrToInt
	IntToPtr
	BitCast
	AddrSpaceCast
	ICmp
	FCmp
	Phi
	Call
	Select
	VAArg
	ExtractElement
	InsertElement
	ShuffleVector
	ExtractValue
	InsertValue
	Fence
	CmpXchg
	AtomicRMW
	FNeg
	Freeze
	LandingPad
)

const opcodeNames = `? ret br switch indirectbr invoke callbr resume unreachable add fadd sub fsub mul fmul
	udiv sdiv fdiv urem srem frem shl lshr ashr and or xor alloca load store getelementptr trunc zext sext
	fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint inttoptr bitcast addrspacecast icmp fcmp phi call select
	va_arg extractelement insertelement shufflevector extractvalue insertvalue fence cmpxchg atomicrmw fneg freeze
	landingpad`

func (v *valueNode) Kind() ValueKind     { return v.kind }
func (v *valueNode) Type() Type          { return v.typ }
func (v *valueNode) NumOperands() int    { return len(v.operands) }
func (v *valueNode) Operand(i int) Value { return v.operands[i] }

// Name is that of a global or function, and empty for anything else.
func (v *valueNode) Name() string {
	if v.symbol == nil || v.kind == InlineAsmValue {
		return ""
	}
	return v.symbol.name
}

// String names the value for a message.
func (v *valueNode) String() string {
	switch {
	case v.opcode == Call || v.opcode == Invoke:
		return "call " + v.Callee().String()
	case v.opcode != 0:
		return strings.Fields(opcodeNames)[v.opcode]
	case v.kind == IntValue:
		return fmt.Sprintf("i%d %v", v.typ.bits, v.BigInt())
	}
	return cmp.Or(v.Name(), "of a rare kind")
}

// Opcode is zero for a value that is no instruction.
func (v *valueNode) Opcode() Opcode {
	if v.kind != InstructionValue {
		return 0
	}
	return v.opcode
}

// ConstOpcode is the operation of a constant expression.
func (v *valueNode) ConstOpcode() Opcode { return v.opcode }

// Users yields what uses a global, function or alloca, once for each use.
func (v *valueNode) Users() iter.Seq[Value] { return slices.Values(v.users) }

// Uint is the low 64 bits of an integer or floating-point constant.
func (v *valueNode) Uint() uint64 { return v.number }

// BigInt is all the bits of an integer or floating-point constant.
func (v *valueNode) BigInt() *big.Int {
	if v.words == nil {
		return new(big.Int).SetUint64(v.number)
	}
	n := new(big.Int)
	for _, word := range slices.Backward(v.words) {
		n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(word))
	}
	return n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(v.typ.bits)))
}

// Element is one member of a constant array, struct or vector, or nil if that is not known.
func (v *valueNode) Element(i int) Value {
	if i >= max(v.typ.length, len(v.typ.fields)) {
		return nil
	}
	switch member := v.typ.member(i); v.kind {
	case AggregateValue:
		return v.operands[i]
	case DataArrayValue:
		element := zeroOf(member)
		element.number = v.words[i]
		return &element
	case ZeroValue:
		element := zeroOf(member)
		return &element
	case UndefValue, PoisonValue:
		return &valueNode{kind: v.kind, typ: member}
	}
	return nil
}

func zeroOf(t Type) valueNode {
	switch {
	case t.kind == IntegerType:
		return valueNode{kind: IntValue, typ: t}
	case t.kind == PointerType:
		return valueNode{kind: NullValue, typ: t}
	case t.kind != VectorType && t.isFloat():
		return valueNode{kind: FloatValue, typ: t}
	}
	return valueNode{kind: ZeroValue, typ: t}
}

// Bytes is the content of a constant array of i8.
func (v *valueNode) Bytes() string { return text(v.words) }

func text(fields []uint64) string {
	bytes := make([]byte, len(fields))
	for i, field := range fields {
		bytes[i] = byte(field)
	}
	return string(bytes)
}

func (v *valueNode) IsDeclaration() bool     { return v.symbol.declaration }
func (v *valueNode) IsHelper() bool          { return v.symbol.helper }
func (v *valueNode) IsExternalWeak() bool    { return v.symbol.weak }
func (v *valueNode) IsReadOnly() bool        { return v.symbol.readOnly }
func (v *valueNode) ContentType() Type       { return v.subject }
func (v *valueNode) Initializer() Value      { return v.operands[0] }
func (v *valueNode) Aliasee() Value          { return v.operands[0] }
func (v *valueNode) Resolver() Value         { return v.operands[0] }
func (v *valueNode) Section() string         { return v.symbol.section }
func (v *valueNode) Params() iter.Seq[Value] { return slices.Values(v.symbol.params) }
func (v *valueNode) Blocks() iter.Seq[Block] { return slices.Values(v.blocks) }

// Signature is the words that UBSan expects just before a function, which name its type.
func (v *valueNode) Signature() []uint32 { return v.symbol.signature }

// ForChecks says whether an instruction is part of a sanitizer's check, and not of the program.
func (v *valueNode) ForChecks() bool { return v.forChecks }

// Label is the name of one of a function's parameters or instructions, if the compiler kept it.
func (v *valueNode) Label(local Value) string { return v.symbol.labels[local] }

// Align is the alignment in bytes that an alloca or a global variable states, or zero.
func (v *valueNode) Align() uint64 { return 1 << v.number >> 1 }

// Addressed gives the function and block that a block address names.
func (v *valueNode) Addressed() (Value, Block) { return v.operands[0], v.operands[0].blocks[v.number] }

// Instructions yields a block's instructions in order.
func (b *blockNode) Instructions() iter.Seq[Value] { return slices.Values(b.instructions) }

func (v *valueNode) AllocatedType() Type       { return v.subject }
func (v *valueNode) IndexedType() Type         { return v.subject }
func (v *valueNode) IntPredicate() int         { return int(v.number) }
func (v *valueNode) FloatPredicate() int       { return int(v.number) }
func (v *valueNode) NumSuccessors() int        { return len(v.blocks) }
func (v *valueNode) Successor(i int) Block     { return v.blocks[i] }
func (v *valueNode) IncomingBlock(i int) Block { return v.blocks[i] }
func (v *valueNode) Callee() Value             { return v.operands[len(v.operands)-1] }
func (v *valueNode) CalleeType() Type          { return v.subject }
func (v *valueNode) NumArguments() int         { return len(v.operands) - 1 }
func (v *valueNode) AtomicOperation() int      { return int(v.number) }
func (v *valueNode) Assembly() string          { return v.symbol.name }
func (v *valueNode) Constraints() string       { return v.symbol.constraints }

// ShuffleLane is the source of lane i of a shufflevector, or -1 for poison.
func (v *valueNode) ShuffleLane(i int) int {
	if lane := v.operands[2].Element(i); lane.kind == IntValue {
		return int(lane.number)
	}
	return -1
}

// Indices is the path of an extractvalue or insertvalue.
func (v *valueNode) Indices() []uint64 { return v.words }
