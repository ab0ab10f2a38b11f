package core

import (
	"strings"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/diag"
)

// Expr is an expression: a pointer to one of the structs that embed Node.
type Expr interface{ Head() *Node }

// Node holds what every expression has.
type Node struct {
	Pos  diag.Pos
	Type *Type
}

// Head returns the expression's position and type.
func (n *Node) Head() *Node { return n }

// Lit is a constant. Its Type says which field holds it: a bool is Int 0 or 1,
// and Unit is Int 0.
type Lit struct {
	Node
	Int   int64
	Float float64
	Str   string
}

// VarRef reads a variable.
type VarRef struct {
	Node
	Var *Var
	// TypeArgs instantiates a Stmt with TypeParams. Instantiate clears it.
	TypeArgs []*Type
}

// FuncRef is a top-level function, as a callee or as a value.
type FuncRef struct {
	Node
	Func     *Func
	TypeArgs []*Type
}

// Lambda makes a closure. See FreeVars for what it captures.
type Lambda struct {
	Node
	Params []*Var
	Body   Expr
}

// Call applies a function value.
type Call struct {
	Node
	Fn   Expr
	Args []Expr
}

// Builtin calls a builtin with all its arguments. A builtin that is used as a
// value is wrapped in a Lambda, and `spawn e` is builtin spawn of a Lambda.
type Builtin struct {
	Node
	Fn   *builtin.Func
	Args []Expr
}

// Block runs its statements and then gives the value of Result.
type Block struct {
	Node
	Stmts  []Stmt
	Result Expr
}

// Stmt binds Var to Value or, when Var is nil, drops the value.
type Stmt struct {
	Var   *Var
	Value Expr
	// TypeParams makes a function-valued local polymorphic. Instantiate clears it.
	TypeParams []*Type
}

// Assign stores into a mutable variable, and gives Unit.
type Assign struct {
	Node
	Var   *Var
	Value Expr
}

// If is the two-way choice; `&&` and `||` become one too.
type If struct {
	Node
	Cond, Then, Else Expr
}

// Match takes the first case that fits. That none fits is a run-time failure.
type Match struct {
	Node
	Value Expr
	Cases []Case
}

// Case is one arm of a Match.
type Case struct {
	Pos     diag.Pos
	Pattern Pattern
	Body    Expr
}

// Construct builds a record, a tuple, a union value or a Result.
type Construct struct {
	Node
	Variant *Variant
	Args    []Expr // one for each of Variant.Fields
}

// Project reads a field of a record.
type Project struct {
	Node
	Record Expr
	Field  *Field
}

// List is a list literal.
type List struct {
	Node
	Elems []Expr
}

// Show renders a value that is not a string, as toString does.
type Show struct {
	Node
	Value Expr
}

// Concat joins strings.
type Concat struct {
	Node
	Parts []Expr
}

// Erase turns a value of any other type into an `any`.
type Erase struct {
	Node
	Value Expr
}

// PrimOp is an operation that cannot fail.
type PrimOp uint8

// The primitives. Both operands of a comparison have one type. Floats compare
// as in IEEE 754 and strings by their bytes. Eq and Ne also take unions, which
// are equal when their variants and payloads are, and other values, which are
// compared as by structuralEquals.
const (
	Eq PrimOp = iota
	Ne
	Lt
	Le
	Gt
	Ge
	Not
	FloatAdd
	FloatSub
	FloatMul
	FloatNeg
	FloatAbs
	IntToFloat
	FloatToFloat // rounds to the Prim's type, as the others do
)

// Prim applies a PrimOp.
type Prim struct {
	Node
	Op   PrimOp
	Args []Expr
}

// ArithOp is an operation that can fail.
type ArithOp uint8

// The checked operations, on ints but for the last two.
const (
	Add ArithOp = iota
	Sub
	Mul
	Neg
	Abs
	Quot     // intDiv: fails on a zero divisor, and overflows on MinInt64 / -1
	Rem      // fails on a zero divisor; MinInt64 % -1 is 0
	Convert  // to another integer type
	FloatDiv // fails on a zero divisor
	FloatRem // fails on a zero divisor
)

// Spelling returns the name of the operation that an Arith handler receives.
func (e *Arith) Spelling() string {
	if e.Op == Convert {
		return "to" + strings.ToUpper(e.Type.String()[:1]) + e.Type.String()[1:]
	}
	return [...]string{Add: "+", Sub: "-", Mul: "*", Neg: "neg", Abs: "abs", Quot: "intDiv", Rem: "%", FloatDiv: "/", FloatRem: "%"}[e.Op]
}

// Arith is checked arithmetic on plain numbers. If its Type is a Result, a
// failure gives Error("integer overflow") or Error("division by zero").
// Otherwise a failure performs an operation of Program.Arith, whose answer
// is the value: overflow, remainderByZero (Quot, Rem) or divideByZero.
type Arith struct {
	Node
	Op    ArithOp
	Args  []Expr
	Total bool // the operands rule a failure out
}

// Perform asks the innermost handler that has an arm for Op.
type Perform struct {
	Node
	Op       *Op
	TypeArgs []*Type // the effect's and, after them, where the Instance was made
	Args     []Expr
	Instance Expr // nil, or the capability whose handlers alone may answer
}

// Instance makes a capability that is unlike any other.
type Instance struct{ Node }

// Handle runs Body under a deep handler. Arms, Return and Finally run outside
// it. A handler value is a Lambda around a Handle that calls its parameter.
type Handle struct {
	Node
	Effect   *Effect
	TypeArgs []*Type
	Arms     []Arm // need not cover every operation
	Body     Expr
	// Return, if not nil, turns Body's value, bound to ReturnVar, into the
	// answer. A control arm's value does not pass through it.
	ReturnVar *Var
	Return    Expr
	Finally   Expr // nil, or runs once when the handler ends in any way
	Static    bool // written `handle static`; it runs like any other
	Instance  Expr // as in Perform
	Mask      bool // it has no clauses, and makes Body's requests skip one more handler
}

// Arm answers one operation.
type Arm struct {
	Pos    diag.Pos
	Op     *Op
	Params []*Var
	// Continuation is nil in a value arm, whose Body gives the operation's
	// result. In a control arm Body gives the Handle's answer, and may Resume.
	Continuation *Var
	Body         Expr
}

// Control reports whether the arm takes over the handled computation.
func (a *Arm) Control() bool { return a.Continuation != nil }

// Resume continues the computation that a control arm suspended, and gives the
// handler's answer. In the current dialect it may stand inside a Lambda, which
// then captures the continuation and may outlive the arm.
type Resume struct {
	Node
	Continuation *Var
	Value        Expr
}

// Overload is an operation whose meaning depends on types that are not yet
// known. Instantiate replaces it by what Resolve makes of its ground copy.
type Overload struct {
	Node
	Args    []Expr
	Resolve func(ground *Overload) Expr
}

// Pattern is a pointer to one of the structs below. Patterns nest freely.
type Pattern interface{ pattern() }

// BindPattern fits every value, and binds it unless Var is nil.
type BindPattern struct{ Var *Var }

// LitPattern fits one int, float, bool or string.
type LitPattern struct{ Value *Lit }

// VariantPattern fits a value that Variant built. For a record, Variant may
// belong to another record of the same shape.
type VariantPattern struct {
	Type    *Type // the type of the value, as an instance of Variant.Data
	Variant *Variant
	Fields  []Pattern // one for each of Variant.Fields
}

// ListPattern fits a list of len(Elems) elements or, with a Rest, of at least so many.
type ListPattern struct {
	Elems []Pattern
	Rest  *BindPattern
}

// RowPattern fits an `any` that holds a record with exactly the fields Names
// or, if Open, with at least those. Each field is matched as an `any`.
type RowPattern struct {
	Names  []string
	Fields []Pattern
	Open   bool
}

func (*BindPattern) pattern()    {}
func (*LitPattern) pattern()     {}
func (*VariantPattern) pattern() {}
func (*ListPattern) pattern()    {}
func (*RowPattern) pattern()     {}
