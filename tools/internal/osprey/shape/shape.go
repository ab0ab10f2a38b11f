// Package shape describes the values that a hunt makes up: a function's arguments, and the answers
// of what the program leaves open. The code
// generator builds symbolic values from a Plan, and Render reads a witness by the same Plan, so the
// two agree on every object's name.
package shape

import (
	"math"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/outcome"
)

// Kind is a sort of value.
type Kind string

// The kinds, with the symbolic objects that a value called NAME is made from.
const (
	Unit       Kind = "unit"
	Int        Kind = "int"      // NAME
	Bool       Kind = "bool"     // NAME
	Float      Kind = "float"    // NAME
	Sample     Kind = "sample"   // NAME chooses one of FloatSamples
	String     Kind = "string"   // NAME and NAME.len
	List       Kind = "list"     // NAME is the length; the items are NAME[i]
	Buffer     Kind = "buffer"   // as List
	Iterator   Kind = "iterator" // as List
	Map        Kind = "map"      // NAME is the size; the entries are NAME[i].key and NAME[i].value
	Data       Kind = "data"     // NAME chooses among two or more variants; fields are NAME.field
	Fiber      Kind = "fiber"    // NAME is its result
	Any        Kind = "any"      // NAME.type chooses one of Options, which is then NAME
	Channel    Kind = "channel"  // as List, for the items that wait in it
	Function   Kind = "function" // NAME.result[i] is the answer to call i
	Capability Kind = "capability"
	Pointer    Kind = "pointer" // NAME says whether it is other than NULL
	Opaque     Kind = "opaque"  // an argument of a Function that a witness does not hold
)

// Prefixes of objects' names. Each answer NAME also leaves the object NotePrefix+NAME, so that a
// witness lists the answers in order. If a later call of a Function follows, argument i of the call
// that was answered is NotePrefix+NAME.arg[i].
const (
	AnswerPrefix = "answer."
	NotePrefix   = "model."
)

// FloatSamples stand for all floats on an engine that cannot keep one symbolic.
var FloatSamples = []float64{
	0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN(), math.SmallestNonzeroFloat64,
}

// ID is an index into Plan.Shapes.
type ID int

// None is the element of a collection that can only be empty.
const None ID = -1

// Shape is a type with its recursion unrolled to the bounds.
type Shape struct {
	Kind     Kind      `json:"kind"`
	Elem     ID        `json:"elem,omitempty"`
	Variants []Variant `json:"variants,omitempty"`
	Options  []ID      `json:"options,omitempty"`
	// Params, of a Function, say how a witness holds a call's arguments. These shapes are not unrolled.
	Params []ID `json:"params,omitempty"`

	Type      *core.Type `json:"-"`
	Validator *core.Func `json:"-"` // must accept the value
}

// Variant is a constructor that has a value within the bounds.
type Variant struct {
	Name       string  `json:"name,omitempty"`
	Qualified  string  `json:"qualified,omitempty"` // as code outside its module names it
	Positional bool    `json:"positional,omitempty"`
	Fields     []Field `json:"fields,omitempty"`

	Of *core.Variant `json:"-"`
}

// Field is a parameter, or a field of a variant.
type Field struct {
	Name  string `json:"name"`
	Shape ID     `json:"shape"`
}

// Bounds limit the values that are built.
type Bounds struct {
	CollectionSize int
	Depth          int
	FloatSamples   bool
}

// Answerer is an operation that no handler answers, or an extern that stands for any function.
type Answerer struct {
	Name   string `json:"name"`   // its answers are AnswerPrefix+Name[i]
	Shown  string `json:"shown"`  // for people
	Result ID     `json:"result"` // None for an operation that never resumes
	// Arm is nil unless source can handle the operation.
	Arm *Arm `json:"arm,omitempty"`

	Request core.Request `json:"-"`
	Extern  *core.Func   `json:"-"`
}

// Arm says how a handler for an operation is written.
type Arm struct {
	Effect    string `json:"effect"` // what follows `handle`
	Operation string `json:"operation"`
	Params    int    `json:"params,omitempty"`
	Resumes   bool   `json:"resumes,omitempty"`
}

// Plan is all that one hunt makes up. It round-trips through encoding/json but for the core types.
type Plan struct {
	Function string `json:"function,omitempty"`
	// Calls holds each argument list in turn; a curried function has several.
	Calls     [][]Field  `json:"calls"`
	Answerers []Answerer `json:"answerers,omitempty"`
	Shapes    []Shape    `json:"shapes"`
	Old       bool       `json:"old,omitempty"`   // source is spelled in the 0.16 dialect
	IsCut     bool       `json:"isCut,omitempty"` // the bound on depth leaves values of a recursive type out

	// Gaps says which values of the types, within the bounds, are not built.
	Gaps []outcome.Loss `json:"-"`
	// Assumed says what the values take for granted.
	Assumed []outcome.Assumption `json:"-"`
}
