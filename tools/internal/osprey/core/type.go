package core

import (
	"slices"
	"strconv"
	"strings"
)

// Kind says which sort of type a Type is.
type Kind uint8

// The kinds of type. The comments give the meaning of Type.Args.
const (
	KindVar Kind = iota // a type variable; never in an instantiated function
	KindInt
	KindFloat
	KindBool
	KindString
	KindUnit
	KindAny
	KindPtr
	KindOpaque    // a name with no declaration, such as MathError; see Type.Name
	KindList      // element
	KindMap       // value; keys are strings
	KindIterator  // element
	KindFiber     // result
	KindChannel   // element
	KindGpuBuffer // element
	KindFunc      // parameters, then the result
	KindData      // arguments for Type.Data's parameters
)

// Type is an Osprey type. Compare instantiated types with Equal or Key.
type Type struct {
	Kind Kind
	Args []*Type
	Data *Data  // KindData only
	Name string // KindOpaque and sized numbers; for KindVar, the name that the user gave it

	// Bound and Level are the checker's state of a KindVar.
	Bound *Type
	Level int
}

// The types that take no arguments.
var (
	Int    = &Type{Kind: KindInt}
	Float  = &Type{Kind: KindFloat}
	Bool   = &Type{Kind: KindBool}
	String = &Type{Kind: KindString}
	Unit   = &Type{Kind: KindUnit}
	Any    = &Type{Kind: KindAny}
	Ptr    = &Type{Kind: KindPtr}
)

// Of returns the container type of the given kind, such as List<elem>.
func Of(kind Kind, elem *Type) *Type { return &Type{Kind: kind, Args: []*Type{elem}} }

// FuncOf returns the type of a function.
func FuncOf(params []*Type, result *Type) *Type {
	return &Type{Kind: KindFunc, Args: append(slices.Clip(params), result)}
}

// Resolved follows the bindings of type variables.
func (t *Type) Resolved() *Type {
	for t.Bound != nil {
		t = t.Bound
	}
	return t
}

// Elem returns a container's element type, or a Result's success type.
func (t *Type) Elem() *Type { return t.Args[0] }

// Params returns a function type's parameter types.
func (t *Type) Params() []*Type { return slices.Clip(t.Args[:len(t.Args)-1]) }

// Result returns a function type's result type.
func (t *Type) Result() *Type { return t.Args[len(t.Args)-1] }

// IsResult reports whether t is a Result<T, E>.
func (t *Type) IsResult() bool { return t.Kind == KindData && t.Data.Form == FormResult }

// IsRecord reports whether t is a record or a tuple.
func (t *Type) IsRecord() bool {
	return t.Kind == KindData && (t.Data.Form == FormRecord || t.Data.Form == FormTuple)
}

// Capability names the opaque type of an `instance`. Its arguments are the effect, as an opaque
// type with the effect's name and arguments, and a type that stands for where it was made.
const Capability = "Capability"

// IsCapability reports whether t is the type of an `instance`.
func (t *Type) IsCapability() bool {
	return t.Kind == KindOpaque && t.Name == Capability && len(t.Args) == 2
}

// FieldType returns the type that a field of t.Data has in t.
func (t *Type) FieldType(f *Field) *Type { return Substitute(f.Type, t.Data.Params, t.Args) }

// Substitute replaces each of the variables params in t by the matching arg.
func Substitute(t *Type, params, args []*Type) *Type {
	t = t.Resolved()
	if t.Kind == KindVar {
		if i := slices.Index(params, t); i >= 0 {
			return args[i]
		}
	}
	if len(t.Args) == 0 || len(params) == 0 {
		return t
	}
	out := &Type{Kind: t.Kind, Data: t.Data, Name: t.Name, Args: make([]*Type, len(t.Args))}
	for i, arg := range t.Args {
		out.Args[i] = Substitute(arg, params, args)
	}
	return out
}

// Equal reports whether a and b are the same type. Records that differ only
// in name are not equal, although they share a layout and the checker lets one
// stand for the other.
func Equal(a, b *Type) bool {
	a, b = a.Resolved(), b.Resolved()
	if a == b {
		return true
	}
	return a.Kind != KindVar && a.Kind == b.Kind && a.Data == b.Data && a.Name == b.Name &&
		slices.EqualFunc(a.Args, b.Args, Equal)
}

// Key returns a string that identifies a list of instantiated types.
func Key(types ...*Type) string {
	p := printer{room: 1 << 30}
	p.list(types)
	return p.String()
}

// String spells t as Osprey source does, with `_` for what is not known. A
// very long type is cut short.
func (t *Type) String() string {
	p := printer{room: 60}
	p.write(t)
	return p.String()
}

var kindNames = [...]string{
	KindVar: "_", KindInt: "int", KindFloat: "float", KindBool: "bool", KindString: "string",
	KindUnit: "Unit", KindAny: "any", KindPtr: "Ptr", KindList: "List", KindMap: "Map",
	KindIterator: "Iterator", KindFiber: "Fiber", KindChannel: "Channel", KindGpuBuffer: "GpuBuffer",
	KindData: "",
}

type printer struct {
	strings.Builder
	room int // how many more types may be spelled
}

func (p *printer) list(types []*Type) {
	for i, t := range types {
		if i > 0 {
			p.WriteString(", ")
		}
		p.write(t)
	}
}

func (p *printer) write(t *Type) {
	if p.room--; p.room < 0 {
		p.WriteString("…")
		return
	}
	t = t.Resolved()
	switch {
	case t.Kind == KindFunc:
		p.WriteString("(")
		p.list(t.Params())
		p.WriteString(") -> ")
		p.write(t.Result())
	case t.Kind == KindData && t.Data.Form == FormTuple:
		p.WriteString("(")
		p.list(t.Args)
		p.WriteString(")")
	case t.Kind == KindData && t.Data.Name == "":
		p.WriteString("{ ")
		for i, f := range t.Data.Variants[0].Fields {
			if i > 0 {
				p.WriteString(", ")
			}
			p.WriteString(f.Name + ": ")
			p.write(t.Args[i])
		}
		p.WriteString(" }")
	default:
		p.applied(t)
	}
}

func (p *printer) applied(t *Type) {
	switch {
	case t.Kind == KindData:
		p.WriteString(t.Data.Name)
	case t.Name != "":
		p.WriteString(t.Name)
	default:
		p.WriteString(kindNames[t.Kind])
	}
	if len(t.Args) > 0 {
		p.WriteString("<")
		if t.Kind == KindMap {
			p.WriteString("string, ")
		}
		p.list(t.Args)
		p.WriteString(">")
	}
}

// Form tells the sorts of Data apart.
type Form uint8

// The forms of Data.
const (
	FormUnion  Form = iota
	FormRecord      // one variant; Data.Name is empty if the record is anonymous
	FormTuple       // one positional variant, and no name
	FormResult      // the variants Success and Error, with one field each
)

// The tags of Result's variants.
const (
	TagSuccess = 0
	TagError   = 1
)

// Data declares a union, a record, a tuple or Result. Result's declaration
// depends on the dialect, so take its error payload's type from FieldType.
type Data struct {
	Name     string
	Form     Form
	Params   []*Type
	Variants []*Variant
	// Validator is set for a record with `where`.
	Validator *Validator
}

// Validator is the function that a record names after `where`.
type Validator struct {
	Name  string
	Check *Func // calls it at the record's type, and gives a bool or a Result
}

// Of applies the declaration to type arguments.
func (d *Data) Of(args ...*Type) *Type { return &Type{Kind: KindData, Data: d, Args: args} }

// Variant is one constructor of a Data.
type Variant struct {
	Data       *Data
	Name       string
	Tag        int      // its index in Data.Variants
	Fields     []*Field // in declared order
	Positional bool     // the fields are named "0", "1", and so on
}

// Field is one field of a Variant.
type Field struct {
	Name string
	Type *Type // in terms of Data.Params; see Type.FieldType
	// Slot is the field's place in the payload. A record's slots follow the
	// order of its field names, so that records of one shape share a layout.
	Slot int
}

// AddVariant appends a constructor to d and assigns its tag and slots.
func (d *Data) AddVariant(name string, positional bool, fields ...*Field) *Variant {
	order := slices.Clone(fields)
	if d.Form == FormRecord && !positional {
		slices.SortFunc(order, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
	}
	for i, f := range order {
		f.Slot = i
		if positional {
			f.Name = strconv.Itoa(i)
		}
	}
	v := &Variant{Data: d, Name: name, Tag: len(d.Variants), Fields: fields, Positional: positional}
	d.Variants = append(d.Variants, v)
	return v
}

// Field returns the field of that name, or nil.
func (v *Variant) Field(name string) *Field {
	for _, f := range v.Fields {
		if f.Name == name {
			return f
		}
	}
	return nil
}
