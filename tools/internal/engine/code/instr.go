// Package code is the flat register code that the engine runs, and the passes that tighten it.
//
// A register holds one scalar of any width: vectors and aggregates were split when the module was
// read. Register 0 always holds zero and register 1 an undefined value. An operand is a register
// plus a constant, so a literal is register 0 plus its value and costs no test; on any other
// register the constant is zero, except in the address of a load or store.
//
// Code is cut into segments that run to their end unless the path dies. Each starts with Enter,
// which counts steps and coverage. Every jump, call and return lands on an Enter.
package code

import "math/big"

// A Reg is an index into a frame's registers.
type Reg int32

// The fixed registers. As a destination, Zero means none.
const (
	Zero Reg = iota
	Undefined
	FirstReg // the first parameter
)

// An Operand is the value of Reg plus K.
type Operand struct {
	K   uint64
	Reg Reg
}

// Literal is the operand with a constant value.
func Literal(value uint64) Operand { return Operand{K: value} }

// In is the operand that reads a register.
func In(reg Reg) Operand { return Operand{Reg: reg} }

// IsLiteral says whether the operand is the constant K.
func (o Operand) IsLiteral() bool { return o.Reg == Zero }

// An Op is what an instruction does.
type Op uint8

// The operations. Width is that of the operands, or for a conversion, of the result.
const (
	Nop Op = iota

	// These have no effect but their result.
	Move
	Wide   // Dst = Extra.Constant
	Freeze // A, with its undefined bits made defined
	Select // A ? B : C
	Offset // the pointer A plus C.K times B, a signed index of From bits
	Trunc
	ZExt
	SExt
	Add
	Sub
	Mul
	And
	Or
	Xor
	Eq
	Ne
	Ult
	Ule
	Slt
	Sle
	SAddOverflow
	UAddOverflow
	SSubOverflow
	USubOverflow
	SMulOverflow
	UMulOverflow
	Apply // Func of A, B and C, which have From bits

	// These can fail.
	Shl
	LShr
	AShr
	UDiv
	SDiv
	URem
	SRem
	Load   // Dst = *A
	Expose // the program learns where A and B lie, unless they are in one object
	Check  // Extra.Fault at the site Else, unless A Cmp B; C is a detail for the message

	Store        // *A = B
	Alloca       // A elements of C.K bytes
	StackSave    // Dst = a mark for StackRestore
	StackRestore // frees the allocas made since the mark A
	VarArgs      // Dst = the address of the frame's variadic arguments
	Call         // Extra.Callee, or else the pointer A
	Enter        // starts the segment Then, which costs A.K steps
	EnterLoop    // an Enter that a backward jump reaches

	// These end a block.
	Jump   // to Then
	Branch // A Cmp B ? Then : Else
	Switch // on A, to one of Extra.Cases or Else
	Return // A, or else Extra.Args
	Fail   // Extra.Fault; C is a detail for the message

	// These appear only as an instruction's Fast.
	Slow
	BranchEq
	BranchNe
	BranchUlt
	BranchUle
	BranchSlt
	BranchSle
)

// Pure says whether an operation can be dropped when nothing reads its result.
func (op Op) Pure() bool { return op <= Apply }

// IsComparison says whether a Branch or Check can absorb the operation.
func (op Op) IsComparison() bool { return Eq <= op && op <= Sle }

// An Instr is one instruction.
type Instr struct {
	Fast       Op // the case that handles concrete operands of at most 64 bits, or Slow
	Op, Cmp    Op
	Func       Func
	Dst        Reg
	A, B, C    Operand
	Mask       uint64 // the low Width bits
	Shift      uint8  // 64 less the width of the signed operand
	Predicate  uint8  // of FCmp, as LLVM numbers them
	Width      int32
	From       int32
	Then, Else int32 // block numbers while a function is built, then instruction indices
	Site       int32 // the LLVM instruction that this came from, counted within its function
	Extra      *Extra
}

// Extra holds what few instructions need.
type Extra struct {
	Callee   *Function
	Args     []Argument
	Results  []Reg  // of a call with several; a single one goes to Dst
	AreaSize uint64 // of a call's variadic arguments
	Cases    []Case // sorted by value
	Constant *big.Int
	Fault    Fault
	Region   *Region // of a Branch whose sides may be merged
	Pad      *Pad    // of a Call that may unwind into its function
}

// An Argument is one scalar that is passed or returned.
type Argument struct {
	Operand
	Width    int32
	Variadic bool
	Defined  bool   // no bit of it may be uninitialised
	Offset   uint64 // in the area of variadic arguments
	ByValue  uint64 // the size of the struct that a variadic pointer stands for, or zero
}

// A Case is one arm of a Switch.
type Case struct {
	Value  uint64
	Target int32
}

// A Fault is an error that ends a path. Kind is the suffix of its file, without ".err".
type Fault struct {
	Kind, Message string
	Sanitizer     bool // a UBSan handler: the branch that guards it becomes a Check
	Recoverable   bool // the inputs that fail go on as well
}

// A Func is a pure operation that is too rare to have an Op.
type Func uint8

// The functions of Apply. Those from FAdd on take or give floats.
const (
	PopCount Func = iota
	LeadingZeros
	TrailingZeros
	ByteSwap
	BitReverse
	FunnelLeft
	FunnelRight
	Abs
	UMin
	UMax
	SMin
	SMax
	UAddSat
	SAddSat
	USubSat
	SSubSat
	UShlSat
	SShlSat
	FAdd
	FSub
	FMul
	FDiv
	FRem
	FMin
	FMax
	FMinimum
	FMaximum
	FMA
	FSqrt
	FFloor
	FCeil
	FTrunc
	FRoundEven
	FRound
	FCmp
	FResize
	FToSI
	FToUI
	SIToF
	UIToF
	NumFuncs
)

// MaskOf has the low width bits set, or all 64.
func MaskOf(width int32) uint64 {
	if width >= 64 {
		return ^uint64(0)
	}
	return 1<<width - 1
}

// eachOperand visits what the instruction reads.
func (in *Instr) eachOperand(visit func(*Operand)) {
	visit(&in.A)
	visit(&in.B)
	visit(&in.C)
	if in.Extra != nil {
		for i := range in.Extra.Args {
			visit(&in.Extra.Args[i].Operand)
		}
	}
}

// eachResult visits the registers that the instruction writes.
func (in *Instr) eachResult(visit func(*Reg)) {
	if in.Dst != Zero {
		visit(&in.Dst)
	}
	if in.Extra != nil {
		for i := range in.Extra.Results {
			visit(&in.Extra.Results[i])
		}
	}
}

// eachTarget visits where the instruction may jump.
func (in *Instr) eachTarget(visit func(*int32)) {
	switch in.Op {
	case Jump:
		visit(&in.Then)
	case Branch:
		visit(&in.Then)
		visit(&in.Else)
	case Switch:
		for i := range in.Extra.Cases {
			visit(&in.Extra.Cases[i].Target)
		}
		visit(&in.Else)
	}
}

func (in *Instr) reads(reg Reg) (found bool) {
	in.eachOperand(func(o *Operand) { found = found || o.Reg == reg })
	return found
}

func (in *Instr) writes(reg Reg) (found bool) {
	in.eachResult(func(r *Reg) { found = found || *r == reg })
	return found
}
