package syntax

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// Literals and names.
type (
	// IntLit is an integer, with its sign.
	IntLit struct {
		At
		Value int64
	}

	// FloatLit is a finite decimal number, with its sign.
	FloatLit struct {
		At
		Value float64
	}

	// StringLit is a string with its escapes decoded.
	StringLit struct {
		At
		Value string
	}

	// BoolLit is `true` or `false`.
	BoolLit struct {
		At
		Value bool
	}

	// UnitLit is ML's `()` used as a value.
	UnitLit struct{ At }

	// Interp is "a ${x} b". Its text parts are StringLits.
	Interp struct {
		At
		Parts []Expr
	}

	// Ident names a variable, function, builtin or constructor.
	Ident struct {
		At
		Name string
	}

	// ListLit is `[a, b]`.
	ListLit struct {
		At
		Elems []Expr
	}

	// MapLit is `{ "k": v }`, or ML's `[k => v]`, `[=>]` and `{}`. The Default flavor's `{}` is an empty Block.
	MapLit struct {
		At
		Entries []MapEntry
	}

	// RecordLit is the anonymous record `{ a: 1, b: 2 }`.
	RecordLit struct {
		At
		Fields []FieldInit
	}

	// Construct is `Name<T> { a: 1 }`. It builds a value if Name is a constructor, and is an
	// updated copy if Name is a variable. A positional constructor is an ordinary Call.
	Construct struct {
		At
		Name     string
		TypeArgs []Type
		Fields   []FieldInit
	}
)

// MapEntry is one entry of a MapLit.
type MapEntry struct{ Key, Value Expr }

// FieldInit is `name: value` in a RecordLit or Construct.
type FieldInit struct {
	At
	Name  string
	Value Expr
}

// Operators, calls and control flow.
type (
	// Unary has the Op "-", "+" or "!".
	Unary struct {
		At
		Op string
		X  Expr
	}

	// Binary has one of the Ops + - * / % == != < <= > >= && ||.
	Binary struct {
		At
		Op   string
		X, Y Expr
	}

	// OrElse is `result ?: fallback`.
	OrElse struct {
		At
		X, Fallback Expr
	}

	// If is `if c { a } else { b }` or `c ? a : b`.
	If struct {
		At
		Cond, Then, Else Expr
	}

	// Call is `f<T>(args)`. Positional arguments come before named ones.
	Call struct {
		At
		Func     Expr
		TypeArgs []Type
		Args     []Arg
		// Spine is how many Args are ML's `f a b`, starting at Args[SpineStart]; see Curry.
		Spine, SpineStart int
	}

	// MethodCall is `recv.name(args)`: a call of the field Name or, failing that, Func(recv, args).
	// Func is Name as package project resolved it.
	MethodCall struct {
		At
		Recv     Expr
		Name     string
		Func     string
		TypeArgs []Type
		Args     []Arg
	}

	// Field is `x.name`.
	Field struct {
		At
		X    Expr
		Name string
	}

	// Index is `x[i]`.
	Index struct {
		At
		X, Index Expr
	}

	// Lambda is `fn(params) -> Result => body`, `|params| => body` or `\params => body`.
	Lambda struct {
		At
		Params []Param
		Result Type // may be nil
		Body   Expr
	}

	// Match is `match x { arms }`.
	Match struct {
		At
		X    Expr
		Arms []Arm
	}

	// Block is `{ stmts; value }`. Value is nil, and the block is Unit, if it ends in a declaration.
	Block struct {
		At
		Stmts []Stmt
		Value Expr
	}
)

// Arg is an argument; Name is "" unless it is written `name: value`.
type Arg struct {
	At
	Name  string
	Value Expr
}

// Arm is `pattern => body`.
type Arm struct {
	At
	Pattern Pattern
	Body    Expr
}

// Effects.
type (
	// Perform is `perform Effect<T>.op(args)`.
	Perform struct {
		At
		Effect EffectRef
		Op     string
		Args   []Arg
	}

	// Handler is the value `handler E { clauses }`. Called with a thunk, it runs that under its arms.
	Handler struct {
		At
		Static  bool
		Effect  EffectRef
		Arms    []HandlerArm
		Return  *HandlerArm // `return x => …`, with one Param; may be nil
		Finally Expr        // may be nil
	}

	// Handle runs Body under Handler: `handle E … in body`, or `handle E { … }` and the rest of its block.
	Handle struct {
		At
		Handler *Handler
		Body    Expr
		Kernel  bool // the outermost Handle of a `kernel` region, which may leave no dynamic effect
	}

	// Resume is `resume(value)`; Value is nil for `resume()`. Bare is `resume` with no argument list:
	// `resume()` in 0.16's ML, and the continuation as a value in the current dialect.
	Resume struct {
		At
		Value Expr
		Bare  bool
	}

	// Mask is `mask E { body }`.
	Mask struct {
		At
		Effect EffectRef
		Body   Expr
	}

	// Instance is `instance E`.
	Instance struct {
		At
		Effect EffectRef
	}
)

// HandlerArm is `op params => body`.
type HandlerArm struct {
	At
	Op     string
	Params []Param
	Body   Expr
}

// Fibers and channels.
type (
	// Spawn is `spawn x`.
	Spawn struct {
		At
		X Expr
	}

	// Await is `await x`.
	Await struct {
		At
		X Expr
	}

	// Yield is `yield x`; X may be nil.
	Yield struct {
		At
		X Expr
	}

	// Send is `send(channel, value)`.
	Send struct {
		At
		Chan, Value Expr
	}

	// Recv is `recv(channel)`.
	Recv struct {
		At
		Chan Expr
	}

	// Select is the current dialect's `select { arms }`. The parser refuses 0.16's form, as 0.16 does.
	Select struct {
		At
		Arms []SelectArm
	}
)

// SelectArm is `x = recv(c) => body`, `send(c, v) => body`, `timeout(ms) => body` or `_ => body`.
type SelectArm struct {
	At
	Binder  string // "" unless a received value is named
	Op      Expr   // a *Recv or *Send; nil for a time-out and for `_`
	Timeout Expr   // may be nil
	Body    Expr
}

func (*IntLit) expr()     {}
func (*FloatLit) expr()   {}
func (*StringLit) expr()  {}
func (*BoolLit) expr()    {}
func (*UnitLit) expr()    {}
func (*Interp) expr()     {}
func (*Ident) expr()      {}
func (*ListLit) expr()    {}
func (*MapLit) expr()     {}
func (*RecordLit) expr()  {}
func (*Construct) expr()  {}
func (*Unary) expr()      {}
func (*Binary) expr()     {}
func (*OrElse) expr()     {}
func (*If) expr()         {}
func (*Call) expr()       {}
func (*MethodCall) expr() {}
func (*Field) expr()      {}
func (*Index) expr()      {}
func (*Lambda) expr()     {}
func (*Match) expr()      {}
func (*Block) expr()      {}
func (*Perform) expr()    {}
func (*Handler) expr()    {}
func (*Handle) expr()     {}
func (*Resume) expr()     {}
func (*Mask) expr()       {}
func (*Instance) expr()   {}
func (*Spawn) expr()      {}
func (*Await) expr()      {}
func (*Yield) expr()      {}
func (*Send) expr()       {}
func (*Recv) expr()       {}
func (*Select) expr()     {}
