// Package ctype holds the types and functions of a C or C++ library, as its DWARF describes them.
//
// A struct or class is one Type however many sources mention it, so a type that is opaque in one
// source has the fields that another gives it.
package ctype

import "slices"

// Kind tells types apart.
type Kind int

// The kinds of type.
const (
	Unknown Kind = iota // such as a pointer to a member, or a vector
	Void
	Bool
	Integer
	Float
	Enum
	Pointer
	Reference
	Array
	Struct // or a class
	Union
	Func
	Alias // a typedef
	Const
)

// Type is a C or C++ type.
type Type struct {
	Kind Kind
	// Name is the source's own spelling, such as "struct node", "size_t" or "geo::Point".
	// It is empty for a derived or an anonymous type.
	Name   string
	Size   int64 // of a scalar or a record; SizeOf knows the others
	Signed bool
	// Elem is what is pointed at, held, named or qualified, or a function's result.
	Elem        *Type
	Len         int64 // of an array; Flexible if it has none
	RValue      bool  // of a reference
	Params      []*Type
	Variadic    bool
	Enumerators []Enumerator
	*Record
}

// Flexible is the length of an array that has none.
const Flexible = -1

// Enumerator is a named value of an enum. Its name is as code outside the enum spells it.
type Enumerator struct {
	Name  string
	Value int64
}

// Record is what a struct, class or union has.
type Record struct {
	Opaque    bool    // no source defines it
	File      string  // where it is defined
	Fields    []Field // with those of its bases first
	Align     int64   // if the source raises it
	Template  string  // the name without its arguments or inline namespaces, such as "std::vector"
	Arguments []*Type // the template's type arguments
	// Indirect says that the ABI passes it by address, as it cannot be copied bit by bit.
	Indirect bool
	// Guarded says that only a constructor can make one: it has one, or a hidden field, or a vtable.
	Guarded      bool
	Abstract     bool
	VirtualBases bool
}

// Field is a data member. An anonymous struct or union has no name.
type Field struct {
	Name      string
	Type      *Type
	BitOffset int64
	Bits      int64 // of a bit-field; otherwise 0
	Inherited bool
	IsHidden  bool // the compiler's own, such as the pointer to a vtable
}

// Offset is the field's place in bytes.
func (f Field) Offset() int64 { return f.BitOffset / 8 }

// Bare is the type without typedefs and qualifiers.
func (t *Type) Bare() *Type {
	for t.Kind == Alias || t.Kind == Const {
		t = t.Elem
	}
	return t
}

// Is says whether the bare type has one of the kinds.
func (t *Type) Is(kinds ...Kind) bool { return slices.Contains(kinds, t.Bare().Kind) }

// IsConst says whether an object of the type is read-only.
func (t *Type) IsConst() bool {
	for t.Kind == Alias || t.Kind == Array {
		t = t.Elem
	}
	return t.Kind == Const
}

// Unqualified is the type without a const of its own.
func (t *Type) Unqualified() *Type {
	for t.IsConst() && t.Kind != Array {
		t = t.Elem
	}
	return t
}

// Named says whether the type has the name, or is a typedef of one that has.
func (t *Type) Named(names ...string) bool {
	for ; !slices.Contains(names, t.Name); t = t.Elem {
		if t.Kind != Alias && t.Kind != Const {
			return false
		}
	}
	return true
}

// Pointee is what a pointer or reference leads to, or nil for any other type.
func (t *Type) Pointee() *Type {
	if t.Is(Pointer, Reference) {
		return t.Bare().Elem
	}
	return nil
}

// IsChar says whether this is plain char, the type of text.
func (t *Type) IsChar() bool { return t.Bare().Name == "char" }

// IsByte says whether a pointer to this type may stand for raw memory.
func (t *Type) IsByte() bool { return t.Is(Void) || t.Is(Integer) && t.SizeOf() == 1 }

// TemplateName is the name of the class template that the type is an instance of, if any.
func (t *Type) TemplateName() string {
	if bare := t.Bare(); bare.Record != nil {
		return bare.Template
	}
	return ""
}

// SizeOf is the distance between array elements. Void counts as a byte.
func (t *Type) SizeOf() int64 {
	switch t = t.Bare(); t.Kind {
	case Void:
		return 1
	case Pointer, Reference:
		return 8
	case Array:
		return max(t.Len, 0) * t.Elem.SizeOf()
	}
	return t.Size
}

// AlignOf is the type's alignment on x86-64. DWARF does not say that a struct is packed, but its layout does.
func (t *Type) AlignOf() int64 {
	switch t = t.Bare(); t.Kind {
	case Array:
		return t.Elem.AlignOf()
	case Struct, Union:
		align := max(t.Align, 1)
		for _, f := range t.Fields {
			if own := f.Type.AlignOf(); f.Bits > 0 || f.Offset()%own == 0 {
				align = max(align, own)
			}
		}
		for t.Size%align != 0 {
			align /= 2
		}
		return align
	}
	return max(t.SizeOf(), 1)
}

// Holds says whether the type, or a field or element inside it, passes the test.
func (t *Type) Holds(test func(*Type) bool) bool {
	switch t = t.Bare(); {
	case test(t):
		return true
	case t.Kind == Array:
		return t.Elem.Holds(test)
	case t.Record != nil:
		return slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.Holds(test) })
	}
	return false
}

// HasPointer says whether a value of the type contains an address.
func (t *Type) HasPointer() bool {
	return t.Holds(func(part *Type) bool { return part.Is(Pointer, Reference, Unknown) })
}

// Leaves lists the scalars inside a record, each with its place in the whole.
func (t *Type) Leaves() []Field {
	var leaves []Field
	for _, f := range t.Bare().Fields {
		if !f.Type.Is(Struct, Union) {
			leaves = append(leaves, f)
			continue
		}
		for _, leaf := range f.Type.Leaves() {
			leaf.BitOffset += f.BitOffset
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}

// PointerTo makes a pointer type.
func PointerTo(t *Type) *Type { return &Type{Kind: Pointer, Elem: t} }

// Role is what a function is to its class.
type Role int

// The roles. A static member function is Free.
const (
	Free Role = iota
	Method
	Constructor
	Destructor
)

// Function is a function that the library defines.
type Function struct {
	Name     string // with its namespaces and class
	Symbol   string
	File     string
	Line     int
	Params   []Param // a member function's start with `this`
	Result   *Type
	Variadic bool
	Role     Role
	CXX      bool // its source is C++
	Static   bool // no other source can call it
	Hidden   bool // no other shared library can
	Private  bool // or protected
	Inline   bool // a source that does not call it has no code for it
	Implicit bool // the compiler wrote it
	Instance bool // it comes from a template
	Unit     int  // the index of the object that defines it
}

// Param is a parameter. One that the source leaves unnamed is named for its position.
type Param struct {
	Name string
	Type *Type
}

// Class is the type that a member function belongs to, or nil.
func (f *Function) Class() *Type {
	if f.Role == Free {
		return nil
	}
	return f.Params[0].Type.Pointee().Bare()
}

// Written lists the parameters that the source shows, which leaves out `this`.
func (f *Function) Written() []Param {
	if f.Role == Free {
		return f.Params
	}
	return f.Params[1:]
}
