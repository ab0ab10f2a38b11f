package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/decl"
	"rules_hunt/tools/internal/cfn/usage"
)

// Library is all that is known of the code.
type Library struct {
	Functions    []*ctype.Function
	Declarations []decl.Declarations // by the index of the source
	Code         *usage.Code
}

// Declared lists the declarations of a function that its own source sees. Overloads with equally
// many parameters cannot be told apart, and share theirs.
func (l *Library) Declared(f *ctype.Function) []decl.Function {
	return slices.DeleteFunc(slices.Clone(l.Declarations[f.Unit].Functions), func(d decl.Function) bool {
		return d.Name != f.BaseName() || len(d.Params) != len(f.Written())
	})
}

// Find returns the function with a symbol, or nil.
func (l *Library) Find(symbol string) *ctype.Function {
	if at := slices.IndexFunc(l.Functions, func(f *ctype.Function) bool { return f.Symbol == symbol }); at >= 0 {
		return l.Functions[at]
	}
	return nil
}

// uses gives the use of each parameter that is a pointer, a reference or an integer.
func (l *Library) uses(f *ctype.Function) []usage.Use {
	lowered, uses := l.Code.Params(f.Symbol), make([]usage.Use, len(f.Params))
	at, registers := 0, 6
	if isReturnedInMemory(f.Result) {
		at, registers = 1, 5
	}
	for i, param := range f.Params {
		if param.Type.Is(ctype.Pointer, ctype.Reference, ctype.Integer) && at < len(lowered) {
			uses[i] = lowered[at]
		}
		words, integers := passedAs(param.Type)
		if integers > registers && param.Type.Is(ctype.Struct, ctype.Union) {
			words, integers = 1, 0
		}
		at, registers = at+words, max(registers-integers, 0)
	}
	return uses
}

const largestInRegisters = 16

func isReturnedInMemory(t *ctype.Type) bool {
	return t.Is(ctype.Struct, ctype.Union) && (t.Bare().Indirect || t.SizeOf() > largestInRegisters)
}

// passedAs gives how many of LLVM's parameters stand for one of the source's, and how many integer registers they take.
func passedAs(t *ctype.Type) (words, integers int) {
	switch size := t.SizeOf(); {
	case t.Is(ctype.Float):
		return 1, 0
	case !t.Is(ctype.Struct, ctype.Union):
		return int(size+7) / 8, int(size+7) / 8
	case t.Bare().Indirect:
		return 1, 1
	case size > largestInRegisters:
		return 1, 0
	case len(t.Leaves()) == 0:
		return 0, 0
	}
	words = int(t.SizeOf()+7) / 8
	if t.Holds(func(part *ctype.Type) bool { return !part.Is(ctype.Float, ctype.Struct, ctype.Union, ctype.Array) }) {
		integers = words
	}
	return words, integers
}

// records lists the structs and classes that the functions' parameters lead to, under each of their names.
func (l *Library) records() map[string]*ctype.Type {
	found, seen := map[string]*ctype.Type{}, map[*ctype.Type]bool{}
	var visit func(*ctype.Type)
	visit = func(t *ctype.Type) {
		if t == nil || seen[t] {
			return
		}
		if seen[t] = true; t.Name != "" && t.Bare().Record != nil {
			found[t.Name] = t.Bare()
		}
		visit(t.Elem)
		if t.Record != nil {
			for _, f := range t.Fields {
				visit(f.Type)
			}
		}
	}
	for _, f := range l.Functions {
		for _, param := range f.Params {
			visit(param.Type)
		}
	}
	return found
}

// check refuses a statement that names nothing, as it would otherwise be ignored in silence.
func (l *Library) check(s Statement, records map[string]*ctype.Type) error {
	var groups [][]ctype.Param
	for _, f := range l.Functions {
		if s.Meaning != byFields && (s.about(f.Name) || s.about(f.Overload())) {
			groups = append(groups, f.Params)
		}
	}
	for name, record := range records {
		if s.about(name) {
			var fields []ctype.Param
			for _, f := range record.Fields {
				fields = append(fields, ctype.Param{Name: f.Name, Type: f.Type})
			}
			groups = append(groups, fields)
		}
	}
	if len(groups) == 0 {
		return fmt.Errorf("the assumption %q names no function or struct of the program", s.Text)
	}
	fits := func(name string, kinds ...ctype.Kind) func(ctype.Param) bool {
		return func(p ctype.Param) bool { return p.Name == name && (len(kinds) == 0 || p.Type.Is(kinds...)) }
	}
	pointers := []ctype.Kind{ctype.Pointer, ctype.Array}
	if s.Meaning == IsAny {
		pointers = []ctype.Kind{ctype.Integer, ctype.Enum}
	}
	all := slices.Concat(groups...)
	_, notNumber := strconv.Atoi(s.Count)
	switch {
	case s.Member != "" && !slices.ContainsFunc(all, fits(s.Member, pointers...)):
		return fmt.Errorf("the assumption %q names no parameter or field that can have that meaning; there are: %s", s.Text, listed(groups[0]))
	case s.Count != "" && notNumber != nil && !slices.ContainsFunc(all, fits(s.Count, ctype.Integer, ctype.Pointer)):
		return fmt.Errorf("in the assumption %q, %s is neither a number nor an integer beside %s", s.Text, s.Count, s.Member)
	}
	return nil
}

func listed(params []ctype.Param) string {
	var each []string
	for _, p := range params {
		each = append(each, p.Type.Declare(p.Name))
	}
	return strings.Join(each, ", ")
}
