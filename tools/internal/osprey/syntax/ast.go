// Package syntax reads Osprey source, in the Default and ML flavors and in the 0.16 and
// current dialects, into one tree.
//
// The parsers accept both dialects at once and record, as Evidence, each piece of syntax
// that only one of them has. They remove the sugar that needs no types:
//
//	x |> f(a)               Call f(x, a)
//	use p <- f(a); rest     Call f(a, Lambda(p, rest))
//	handle E { … }; rest    Handle whose Body is the rest of the block
//	kernel E op => … in b   one static Handle for each effect
//	r { f } ? a : b         Block { let f = r.f; a }
//	-1                      IntLit, and likewise FloatLit
//	ML f x y = e            Func f(x) whose Body is Lambda(y, e)
//	ML f a b                Call(Call(f, a), b); one flat Call if f is a builtin, extern or constructor
//	ML clauses, signatures  Match; annotations on the Func, its Lambdas or the Let
//
// A qualified name is one string, "Tax::add". A name that holds '$' was made up by the parser.
// No tree is deeper than MaxDepth, so plain recursion over it is safe.
package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rules_hunt/tools/internal/osprey/diag"
)

// Dialect is a version of the language.
type Dialect string

// The dialects, spelled as --dialect spells them.
const (
	Dialect016     Dialect = "0.16"
	DialectCurrent Dialect = "current"
)

// Flavor is a surface syntax.
type Flavor string

// The flavors, spelled as a flavor marker spells them.
const (
	FlavorDefault Flavor = "default"
	FlavorML      Flavor = "ml"
)

// Evidence is a piece of syntax that only one dialect accepts.
type Evidence struct {
	Pos     diag.Pos
	Dialect Dialect // the dialect that accepts it
	What    string  // a noun phrase, such as "`handle … in`"
}

// File is one parsed source file.
type File struct {
	Name     string
	Flavor   Flavor
	Stmts    []Stmt
	Tokens   int // a measure of its size
	Evidence []Evidence
	// Ambiguous is set if the other dialect would read the file differently. A line that starts with
	// a sign continues the last one only in 0.16, where ML's `resume a + b` also resumes with the sum.
	Ambiguous bool
}

// Node is any part of the tree.
type Node interface{ Position() diag.Pos }

// At is embedded in every node and holds its position: that of the operator for a Binary or
// OrElse, of the name for a declaration, Field or MethodCall, otherwise of its first token.
type At struct{ Pos diag.Pos }

// Position returns where the node is.
func (a At) Position() diag.Pos { return a.Pos }

// Wildcard is the name of a parameter or binding that nothing can refer to. It may repeat.
const Wildcard = "_"

// Separator joins the segments of a qualified name.
const Separator = "::"

// BaseName returns the last segment of a qualified name.
func BaseName(name string) string {
	if i := strings.LastIndex(name, Separator); i >= 0 {
		return name[i+len(Separator):]
	}
	return name
}

// IsUpper reports whether the last segment of name starts with a capital, as constructors do.
func IsUpper(name string) bool {
	first, _ := utf8.DecodeRuneInString(BaseName(name))
	return unicode.IsUpper(first)
}

// Stmt is a declaration or statement. Any of them may stand in a Block, except those of ast_module.go.
type Stmt interface {
	Node
	stmt()
}

type (
	// Let is `let name: Type = value`, or `mut` if Mutable.
	Let struct {
		At
		Name    string // may be Wildcard
		Mutable bool
		Type    Type // may be nil
		Value   Expr
		// Constant marks a value of a module or library. Package project puts these first,
		// each after the constants that it names, and any function may read them.
		Constant bool
	}

	// Assign is `name = value`, or `name := value` in ML.
	Assign struct {
		At
		Name  string
		Value Expr
	}

	// ExprStmt is an expression run for its effects.
	ExprStmt struct {
		At
		X Expr
	}

	// Func is `fn name<T>(params) -> Result !Effects = body`.
	Func struct {
		At
		Name       string
		TypeParams []TypeParam
		Params     []Param
		Result     Type       // may be nil
		Effects    *EffectRow // nil if not written; if Body is a Lambda, it bounds the full application
		Body       Expr       // nil in a Signature
	}

	// Extern is `extern fn name(params) -> Result`. Its name is the C symbol, never qualified.
	Extern struct {
		At
		Name   string
		Params []Param
		Result Type // nil means Unit
	}

	// TypeDecl declares a record (one Variant, named as the type is), a union or an alias.
	// `type A = B` with a capital B is a union of one variant, unless the checker knows B as a type.
	TypeDecl struct {
		At
		Name       string
		TypeParams []TypeParam
		Variants   []Variant
		Record     bool   // written as a bare list of fields
		Alias      Type   // set in place of Variants; neither is set for an abstract type in a Signature
		Validator  string // `where name`
	}

	// EffectDecl is `effect Name<T> { operations }`.
	EffectDecl struct {
		At
		Name       string
		Static     bool
		TypeParams []TypeParam
		Ops        []Operation
	}
)

func (*Let) stmt()        {}
func (*Assign) stmt()     {}
func (*ExprStmt) stmt()   {}
func (*Func) stmt()       {}
func (*Extern) stmt()     {}
func (*TypeDecl) stmt()   {}
func (*EffectDecl) stmt() {}

// Param is a parameter of a function, lambda or handler arm.
type Param struct {
	At
	Name string // may be Wildcard
	Type Type   // may be nil
}

// Variance is the marker on a type parameter: "", "in" or "out".
type Variance string

// The variances.
const (
	Invariant     Variance = ""
	Contravariant Variance = "in"
	Covariant     Variance = "out"
)

// TypeParam is a declared type parameter.
type TypeParam struct {
	At
	Name     string
	Variance Variance
}

// Variant is one constructor of a type.
type Variant struct {
	At
	Name       string
	Fields     []FieldDecl
	Positional bool // `Node(Tree, Tree)`: the fields are named "0", "1", …
}

// FieldDecl is a field of a record or variant.
type FieldDecl struct {
	At
	Name       string
	Type       Type
	Constraint Expr // `where check(…)`; may be nil
}

// Multiplicity says how often a control operation may be resumed.
type Multiplicity string

// The multiplicities.
const (
	Once  Multiplicity = "once"
	Abort Multiplicity = "abort"
	Many  Multiplicity = "many"
)

// Operation is one operation of an effect. ML's `Unit => T` has no Params.
type Operation struct {
	At
	Name         string
	Params       []Type
	Result       Type
	Control      bool
	Multiplicity Multiplicity // "" unless Control; Once if not written
	Replayable   bool
}

// EffectRef names an effect, or in an expression perhaps a variable that holds an Instance.
type EffectRef struct {
	At
	Name     string
	Args     []Type
	Instance bool // in a row, it is written `E@name`
}

// EffectRow is `!E`, `![E, F]`, `![E | e]` or `!e`.
type EffectRow struct {
	At
	Effects []EffectRef
	Tail    string // the row variable, if any
}

// Type is a written type.
type Type interface {
	Node
	typ()
}

type (
	// NamedType is `int`, `T` or `Map<K, V>`. `List[T]` is read as `List<T>`.
	NamedType struct {
		At
		Name string
		Args []Type
	}

	// FuncType is `fn(A, B) -> R !E`. ML's `Unit -> R` has no Params.
	FuncType struct {
		At
		Params  []Type
		Result  Type
		Effects *EffectRow // nil if not written
	}

	// TupleType is `(A, B)`: the row that a TuplePat reads. No expression spells a value of it.
	TupleType struct {
		At
		Elems []Type
	}
)

func (*NamedType) typ() {}
func (*FuncType) typ()  {}
func (*TupleType) typ() {}

// Pattern is the left side of a match arm. Patterns nest freely.
type Pattern interface {
	Node
	pattern()
}

type (
	// WildcardPat is `_`.
	WildcardPat struct{ At }

	// LiteralPat is an IntLit, FloatLit, StringLit or BoolLit.
	LiteralPat struct {
		At
		Value Expr
	}

	// NamePat is a bare name: the constructor of that name if there is one, otherwise a binder.
	NamePat struct {
		At
		Name string
	}

	// TypedPat is `name: Type`.
	TypedPat struct {
		At
		Name string
		Type Type
	}

	// CtorPat is `Ctor { a, b: p }` (Fields) or `Ctor(p, q)` (Args, by slot). ML's `Success x` has Args.
	CtorPat struct {
		At
		Name   string
		Fields []FieldPat
		Args   []Pattern
	}

	// RecordPat is `{ a, b }`, `{ a, .. }` (Open) or `name: { a, b }` (Binder, and Open).
	RecordPat struct {
		At
		Binder string
		Fields []FieldPat
		Open   bool
	}

	// TuplePat is `(p, q)`: a closed row with the fields "0", "1", …
	TuplePat struct {
		At
		Elems []Pattern
	}

	// ListPat is `[p, q]` or `[p, ...rest]`.
	ListPat struct {
		At
		Elems []Pattern
		Rest  string // "" if the length is exact; may be Wildcard
	}

	// OrPat is `p | q`.
	OrPat struct {
		At
		Alts []Pattern
	}
)

// FieldPat is `name`, which binds the field (Pattern is nil), or `name: pattern`.
type FieldPat struct {
	At
	Name    string
	Pattern Pattern
}

func (*WildcardPat) pattern() {}
func (*LiteralPat) pattern()  {}
func (*NamePat) pattern()     {}
func (*TypedPat) pattern()    {}
func (*CtorPat) pattern()     {}
func (*RecordPat) pattern()   {}
func (*TuplePat) pattern()    {}
func (*ListPat) pattern()     {}
func (*OrPat) pattern()       {}
