// Package builtin is the table of Osprey's built-in functions, for both dialects.
package builtin

import (
	"strings"
	"unicode"
)

// Dialect is a version of the language, or a set of them.
type Dialect uint8

// The dialects. Both, as a checker's setting, asks for the one that fits.
const (
	V016 Dialect = 1 << iota
	Current
	Both = V016 | Current
)

// String returns the dialect's name on the command line.
func (d Dialect) String() string {
	return map[Dialect]string{V016: "0.16", Current: "current", Both: "auto"}[d]
}

// Impl says which part of the compiler gives a builtin its meaning.
type Impl uint8

const (
	// Runtime builtins are a call of Symbol, with one word for each argument.
	Runtime Impl = iota
	// Lowered builtins call closures, suspend, or depend on their arguments'
	// types, so the code generator writes them.
	Lowered
	// Desugared builtins become other core nodes, and never a core.Builtin.
	Desugared
)

// Func is a built-in function.
type Func struct {
	Name string
	// Type is its signature in Osprey's syntax. One lower-case letter is a type
	// variable, and Result<T> has the dialect's error type for builtins.
	Type     string
	Dialects Dialect
	Impl     Impl
	// Class, if not empty, restricts the type variable a.
	Class Class
	// Shadowable lets a program define its own function of this name, as it
	// always may for a builtin that only the current dialect has.
	Shadowable bool
	// MayBeResult marks a builtin that upstream has lately made fallible. In the
	// current dialect it gives a Result wherever the program uses it as one.
	MayBeResult bool
	// FailsBelowZero says that such a Result is an Error where the plain value is negative.
	FailsBelowZero bool
	// KeepsState marks a builtin whose effect a later call can see. JSON documents keep their own account.
	KeepsState bool
	// Hidden builtins stand for syntax, and a program cannot name them.
	Hidden bool
}

// Class is a set of types that no signature can describe.
type Class string

// The classes.
const (
	Printable  Class = "printable"
	Sized      Class = "sized"      // string, List or Map
	Numeric    Class = "numeric"    // a number of any width
	Integer    Class = "integer"    // an integer of any width
	Sortable   Class = "sortable"   // int or string
	Equatable  Class = "equatable"  // what == takes
	Structural Class = "structural" // data without functions or handles
	Assertable Class = "assertable" // what expect takes; it restricts b too
	Scalar     Class = "scalar"     // a GPU element: int, float or bool

	// These stand for int and float, unless an argument is known to be a sized one.
	IntByDefault   Class = "int by default"
	FloatByDefault Class = "float by default"
)

// Symbol returns the runtime's name for the builtin: osp_foo_bar for fooBar.
// The constructors List, Map and Channel are osp_list_new and so on.
func (f *Func) Symbol() string {
	var b strings.Builder
	b.WriteString("osp_")
	for i, r := range f.Name {
		if unicode.IsUpper(r) && i > 0 {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	if unicode.IsUpper(rune(f.Name[0])) {
		b.WriteString("_new")
	}
	return b.String()
}

// Lookup returns the builtin of that name in the dialect, or nil.
func Lookup(name string, dialect Dialect) *Func {
	for _, f := range byName[name] {
		if f.Dialects&dialect != 0 {
			return f
		}
	}
	return nil
}

// All returns every builtin. A name whose type depends on the dialect occurs twice.
func All() []*Func { return all }

var all, byName = expand()

// expand gives each of the names in a row of the table an entry of its own.
func expand() ([]*Func, map[string][]*Func) {
	var funcs []*Func
	index := map[string][]*Func{}
	for _, row := range table {
		for _, name := range strings.Fields(row.Name) {
			f := row
			f.Name = name
			if f.Dialects == 0 {
				f.Dialects = Both
			}
			funcs = append(funcs, &f)
			index[name] = append(index[name], &f)
		}
	}
	return funcs, index
}
