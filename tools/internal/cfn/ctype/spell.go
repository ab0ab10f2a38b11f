package ctype

import (
	"fmt"
	"strings"
)

// String spells the type as a cast would.
func (t *Type) String() string { return t.Declare("") }

// Declare spells the declaration of a variable of the type.
func (t *Type) Declare(name string) string {
	switch {
	case t.Name != "":
		return strings.TrimSpace(t.Name + " " + name)
	case t.Kind == Const && t.Elem.Name == "" && t.Elem.Kind == Pointer:
		return t.Elem.Declare(strings.TrimSpace("const " + name))
	case t.Kind == Const:
		return "const " + t.Elem.Declare(name)
	case t.Kind == Pointer || t.Kind == Reference:
		name = t.sigil() + name
		if t.Elem.Name == "" && t.Elem.Is(Array, Func) && t.Elem.Kind != Const {
			name = "(" + name + ")"
		}
		return t.Elem.Declare(name)
	case t.Kind == Array && t.Len == Flexible:
		return t.Elem.Declare(name + "[]")
	case t.Kind == Array && name == "" && t.Elem.Name != "":
		return fmt.Sprintf("%s[%d]", t.Elem.Name, t.Len)
	case t.Kind == Array:
		return t.Elem.Declare(fmt.Sprintf("%s[%d]", name, t.Len))
	case t.Kind == Func:
		params := make([]string, len(t.Params))
		for i, param := range t.Params {
			params[i] = param.String()
		}
		return t.Elem.Declare(name + parameterList(params, t.Variadic))
	case t.Kind == Enum:
		return strings.TrimSpace("int " + name)
	}
	return strings.TrimSpace("struct {...} " + name)
}

func (t *Type) sigil() string {
	switch {
	case t.Kind == Pointer:
		return "*"
	case t.RValue:
		return "&&"
	}
	return "&"
}

func parameterList(params []string, variadic bool) string {
	if variadic {
		params = append(params, "...")
	}
	return "(" + strings.Join(params, ", ") + ")"
}

// Signature spells the function's declaration.
func (f *Function) Signature() string {
	var params []string
	for _, param := range f.Written() {
		params = append(params, param.Type.Declare(param.Name))
	}
	head := f.Name + parameterList(params, f.Variadic)
	if f.Role == Constructor || f.Role == Destructor {
		return head
	}
	return f.Result.Declare(head) + f.qualifier()
}

// Overload names the function apart from others of its name, as in "area(int, int)".
func (f *Function) Overload() string {
	var params []string
	for _, param := range f.Written() {
		params = append(params, param.Type.String())
	}
	return f.Name + parameterList(params, f.Variadic) + f.qualifier()
}

func (f *Function) qualifier() string {
	if f.Role == Method && f.Params[0].Type.Pointee().IsConst() {
		return " const"
	}
	return ""
}

// BaseName is the function's name without its namespaces and class.
func (f *Function) BaseName() string {
	if at := strings.LastIndex(f.Name, "::"); at >= 0 {
		return f.Name[at+2:]
	}
	return f.Name
}

// Definition spells a record's fields.
func (t *Type) Definition() string {
	var b strings.Builder
	for _, f := range t.Bare().Fields {
		b.WriteString(" " + f.Type.Declare(f.Name) + ";")
	}
	return "{" + b.String() + " }"
}
