// Package core is the small typed tree between the checker and the code
// generator. Names are resolved, sugar is gone, every coercion is a node, and
// nothing in it depends on the dialect or the flavor.
//
// A Program's functions are polymorphic. Instantiate copies one at given type
// arguments: in the copy every type is ground, every overloaded operation is
// resolved, and a polymorphic local is one plain local for each use. Each
// FuncRef in the copy names a further instance. Consumers read only such copies.
//
// Evaluation is strict and left to right. Every value is one machine word, so
// a variable may be read at another type than its own where the checker has
// shown that to be safe, as with an empty list or records of one shape.
package core

import (
	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/diag"
)

// Program is a checked program.
type Program struct {
	Dialect builtin.Dialect
	Data    []*Data   // the declared types
	Effects []*Effect // the declared effects, and Arith
	Arith   *Effect   // nil in the 0.16 dialect
	Funcs   []*Func   // in source order, with the externs; without Init
	Globals []*Var    // the file-scope bindings; take their types from their uses
	// Init runs the file-scope statements in order. Its body is a Block in which
	// a statement that binds a global is an initialiser.
	Init *Func
	Main *Func // runs after Init; nil if the program declares none

	Dependencies Dependencies
}

// Dependencies holds the values of the signalDependencies builtin, by the Key
// of the type of a second argument that the checker gives it.
type Dependencies map[string][]string

// UnknownDependency stands for whatever a function that the checker lost track of may read.
const UnknownDependency = "<unknown>"

// Of returns the value of an instantiated call.
func (d Dependencies) Of(call *Builtin) []string {
	if reads, ok := d[Key(call.Args[1].Head().Type)]; ok {
		return reads
	}
	return []string{UnknownDependency}
}

// Func is a top-level function.
type Func struct {
	Name       string
	Pos        diag.Pos
	TypeParams []*Type
	Params     []*Var
	Result     *Type
	Body       Expr // nil for an extern
	// Unhandled lists the operations that a call may leave to its caller's
	// handlers, sorted by name.
	Unhandled []Request
	// DefaultArgs instantiates the function when no caller does: int for each
	// free type parameter, and what follows from that for the others. It is nil
	// if there are type parameters and no such instance is well typed.
	DefaultArgs []*Type
	// Library marks a function that the compiler supplies. It has no position
	// in the user's files, and is not one of the user's functions.
	Library bool
}

// Extern reports whether the function is defined in C under its Name.
func (f *Func) Extern() bool { return f.Body == nil }

// Type returns the function's type.
func (f *Func) Type() *Type { return FuncOf(TypesOf(f.Params), f.Result) }

// Var is a variable. Its identity is its address; names may repeat.
type Var struct {
	Name    string
	Type    *Type
	Mutable bool // a cell, shared by every closure and arm that captures it
	Global  bool // bound at file scope; never copied and never captured
}

// TypesOf returns the variables' types.
func TypesOf(vars []*Var) []*Type {
	types := make([]*Type, len(vars))
	for i, v := range vars {
		types[i] = v.Type
	}
	return types
}

// Effect declares an effect. A handler answers a Perform only if both have the
// same Effect and type arguments with the same Key.
type Effect struct {
	Name   string
	Params []*Type
	Ops    []*Op
	Static bool // handled like any other; the checker has proved the staging rules
}

// Mode says how often a handler may resume an operation.
type Mode uint8

// The modes. Every operation of the 0.16 dialect is ModeValue, as there each
// arm decides for itself: see Arm.Control.
const (
	ModeValue Mode = iota
	ModeOnce
	ModeAbort
	ModeMany
)

// Op is one operation of an Effect.
type Op struct {
	Effect *Effect
	Name   string
	Index  int   // its index in Effect.Ops
	Type   *Type // a function type in terms of Effect.Params
	Mode   Mode
}

// Request is an operation that some code leaves to the handlers around it.
type Request struct {
	Op       *Op
	TypeArgs []*Type // as in Perform
	Masks    int     // how many handlers it skips
}

// String gives "Effect.op", with the effect's type arguments.
func (r Request) String() string {
	if len(r.TypeArgs) == 0 {
		return r.Op.Effect.Name + "." + r.Op.Name
	}
	return r.Op.Effect.Name + "<" + Key(r.TypeArgs...) + ">." + r.Op.Name
}

// OfCapability reports whether the request names an instance of its effect.
func (r Request) OfCapability() bool { return len(r.TypeArgs) > len(r.Op.Effect.Params) }

// The indexes of Program.Arith's operations.
const (
	ArithOverflow        = 0 // (op: string, lhs: int, rhs: int, wrapped: int) -> int
	ArithDivideByZero    = 1 // (op: string, lhs: float) -> float
	ArithRemainderByZero = 2 // (lhs: int) -> int
)
