// Package mir is the compiler's middle representation, and its way out to LLVM.
//
// A module is functions of basic blocks over registers. Every register holds one 64-bit word and
// may be assigned many times, so a front end never builds a phi. Three passes finish a module:
//
//   - tail.go turns tail recursion into loops;
//   - depth.go counts the depth of the recursion that is left;
//   - suspend.go lets the functions that need it save their frame on the heap and resume.
//
// emit.go then builds SSA form as it writes LLVM IR, with no alloca.
package mir

import (
	"slices"
	"strings"

	"rules_hunt/tools/internal/osprey/diag"
)

// Reg names a register of one function. Zero is no register.
type Reg int32

// Value is an operand: a register, the address of data or code, or else a constant.
type Value struct {
	Reg   Reg
	Data  *Data
	Func  *Func
	Const int64
}

// Int is a constant operand.
func Int(n int64) Value { return Value{Const: n} }

// IsConst reports whether v is a plain number.
func (v Value) IsConst() bool { return v.Reg == 0 && v.Data == nil && v.Func == nil }

// Data is a global: text, or words.
type Data struct {
	Name     string
	Bytes    []byte
	Words    []Value
	Mutable  bool
	External bool // one word that the runtime defines
}

// Class is how a word crosses into C.
type Class uint8

// The C types of a foreign function's parameters and result.
const (
	Word Class = iota
	Pointer
	Double
	Bool
	Void
	Int8
	Uint8
	Int16
	Uint16
	Int32 // of either sign
	Float
)

// Extern is a function defined outside the module.
type Extern struct {
	Name   string
	Params []Class
	Result Class
}

// Op is what an instruction does. A comparison gives 0 or 1; a float is its bits.
type Op uint8

// The operations. Those before Load have no effect but their result.
const (
	Move Op = iota
	Add
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	FAdd
	FSub
	FMul
	FDiv
	FRem
	FNeg
	FEq
	FLt
	FLe
	FGt
	FGe
	ToFloat
	Not
	Select
	AddChecked // Dst is the wrapped result and Flag says whether it overflowed
	SubChecked
	MulChecked
	Load        // word Args[1] of Args[0]
	Store       // Args[2] into word Args[1] of Args[0]
	Call        // Func(Args...)
	CallClosure // the code in word 0 of Args[0], given all of Args
	CallExtern  // Extern(Args...)
)

// Group stands for the functions that an indirect call may reach.
type Group string

// Inst is one instruction.
type Inst struct {
	Op     Op
	Dst    Reg
	Flag   Reg
	Args   []Value
	Func   *Func
	Extern *Extern
	Via    []Group // what a closure call, or the runtime on this call's behalf, may run
	Pos    diag.Pos

	unwinds bool // this store follows a call, and runs even if the call suspends
}

// Exit is how a block ends.
type Exit uint8

// The exits of a block.
const (
	Unreachable Exit = iota
	Return           // Arg
	Jump             // to Next[0]
	Branch           // to Next[0] if Arg is true, else Next[1]
	Switch           // to Next[Arg]; no other edge may lead to these blocks
)

// Block is a basic block.
type Block struct {
	Insts []Inst
	Exit  Exit
	Arg   Value
	Next  []*Block
	Pos   diag.Pos // of the exit
}

// Func is a function from words to a word.
type Func struct {
	Name     string // its symbol
	Source   string // its name in the program; empty for a helper, which gets no debug metadata
	Pos      diag.Pos
	Params   []Reg
	Names    []string // of the parameters in the program, if they are known; a proof speaks of them
	Counters []int    // which parameters are ints that it tests, and so may decide when a recursion ends
	Entry    *Block
	Groups   []Group    // the groups that it belongs to
	C        *Signature // set if C calls it
	Exported bool

	regs Reg
}

// Signature gives a function C's types in place of words. An Exported function returns an int.
type Signature struct {
	Params []Class
	Result Class
}

// NewReg makes a fresh register.
func (f *Func) NewReg() Reg {
	f.regs++
	return f.regs
}

// Module is a whole program.
type Module struct {
	File  string // the program's main source file
	Funcs []*Func
	// Suspending holds the groups whose calls may suspend on the runtime's own account.
	Suspending map[Group]bool

	externs map[string]*Extern
	words   map[string]*Data
}

// NewModule makes an empty module.
func NewModule(file string) *Module {
	return &Module{File: file, Suspending: map[Group]bool{}, externs: map[string]*Extern{}, words: map[string]*Data{}}
}

// Runtime declares a runtime function that takes n words.
func (m *Module) Runtime(name string, n int, result Class) *Extern {
	if m.externs[name] == nil {
		m.externs[name] = &Extern{Name: name, Params: make([]Class, n), Result: result}
	}
	return m.externs[name]
}

// Calls reports whether the code so far uses a runtime function whose name has one of the prefixes.
func (m *Module) Calls(prefixes ...string) bool {
	for name := range m.externs {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return true
		}
	}
	return false
}

// RuntimeWord declares a one-word variable of the runtime.
func (m *Module) RuntimeWord(name string) Value {
	if m.words[name] == nil {
		m.words[name] = &Data{Name: name, External: true}
	}
	return Value{Data: m.words[name]}
}

// Finish runs the passes and returns the module as textual LLVM IR. With probes, a deep recursion
// also tries concrete arguments, which only an engine has a use for.
func (m *Module) Finish(probes bool) []byte {
	m.loopTailCalls()
	graph := m.callGraph()
	m.countDepth(graph, probes)
	m.splitSuspensions(graph)
	return m.emit()
}
