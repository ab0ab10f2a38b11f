// Package decl finds what declarations say about pointers and DWARF leaves out: the attributes
// nonnull, access and counted_by, the bounds of array parameters, and the header that declares a function.
//
// It reads preprocessed source, and parses only as far as brackets and semicolons. Clang does not
// know GCC's access attribute, so no output of the compiler has all of these.
package decl

import (
	"slices"
	"strconv"
	"strings"
)

// Declarations are those of one source file and of the user's headers that it includes.
type Declarations struct {
	Functions []Function
	Counted   []Counted
	Headers   []string // after the source itself
}

// Function is one declaration or definition of a function.
type Function struct {
	Name    string // without its scope
	File    string
	Defined bool
	Params  []Param
}

// Param is what one declaration says of a parameter.
type Param struct {
	NonNull, Nullable bool
	Array             bool  // it is written with brackets
	Fixed             int64 // the number of elements, if it is a constant
	CountedBy         int   // the position, from 1, of the parameter that holds that number
	Single            bool  // an access attribute names no size, so one element is accessed
}

// Counted says that one field of a struct holds the number of elements of another.
type Counted struct{ Field, Count string }

// Scan reads the output of clang -E.
func Scan(preprocessed []byte) Declarations {
	tokens, files := tokenize(preprocessed)
	d := Declarations{Headers: files}
	d.scanScope(group(tokens))
	return d
}

// scanScope splits a file, namespace or record into declarations. It does not enter a function's body.
func (d *Declarations) scanScope(tokens []token) {
	start := 0
	for i, t := range tokens {
		if t.text != ";" && t.text != "{" {
			continue
		}
		words, attributes := splitAttributes(tokens[start:i])
		f, isFunction := function(words, attributes)
		switch f.Defined = t.text == "{"; {
		case isFunction:
			d.Functions = append(d.Functions, f)
		case t.text == "{":
			d.scanScope(t.inside)
		default:
			d.addCounted(words, attributes)
		}
		start = i + 1
	}
}

// attribute is one entry of an __attribute__ or [[ ]] list.
type attribute struct {
	name      string
	arguments []string
}

func splitAttributes(tokens []token) (words []token, attributes []attribute) {
	for i := 0; i < len(tokens); i++ {
		list := tokens[i]
		if list.text == "__attribute__" && i+1 < len(tokens) {
			i++
			list = tokens[i]
		} else if list.text != "[" || len(list.inside) != 1 || list.inside[0].text != "[" {
			words = append(words, list)
			continue
		}
		for _, inner := range list.inside {
			for _, entry := range splitAtCommas(inner.inside) {
				attributes = append(attributes, newAttribute(entry))
			}
		}
	}
	return words, attributes
}

func newAttribute(entry []token) attribute {
	var a attribute
	for _, t := range entry {
		if t.text != "(" {
			a.name = strings.Trim(t.text, "_")
			continue
		}
		for _, argument := range splitAtCommas(t.inside) {
			a.arguments = append(a.arguments, spell(argument))
		}
	}
	return a
}

// notNames come before a parenthesis that is no list of parameters.
var notNames = []string{"alignas", "_Alignas", "decltype", "typeof", "__typeof__", "_Atomic", "static_assert", "_Static_assert", "explicit"}

func function(words []token, attributes []attribute) (Function, bool) {
	for i := 1; i < len(words) && words[0].text != "typedef" && words[i].text != "="; i++ {
		name, list := words[i-1], words[i]
		if name.text == "(" && len(name.inside) == 1 { // a name in parentheses, which keeps a macro away
			name = name.inside[0]
		}
		isDeclarator := i+1 < len(words) && words[i+1].text == "("
		if list.text != "(" || !name.isWord() || isDeclarator || slices.Contains(notNames, name.text) {
			continue
		}
		f := Function{Name: name.text, File: name.file, Params: parameters(list.inside)}
		for _, a := range attributes {
			f.apply(a)
		}
		return f, true
	}
	return Function{}, false
}

func parameters(list []token) []Param {
	if spell(list) == "void" {
		return nil
	}
	each := slices.DeleteFunc(splitAtCommas(list), func(tokens []token) bool { return spell(tokens) == "..." })
	position := func(name string) int {
		return 1 + slices.IndexFunc(each, func(tokens []token) bool { return len(tokens) > 1 && tokens[len(tokens)-1].text == name })
	}
	params := make([]Param, len(each))
	for i, tokens := range each {
		words, attributes := splitAttributes(tokens)
		p := &params[i]
		p.NonNull, p.Nullable = has(words, "_Nonnull"), has(words, "_Nullable")
		for _, a := range attributes {
			p.NonNull = p.NonNull || a.name == "nonnull"
			if a.isCount() {
				p.CountedBy = position(a.arguments[0])
			}
		}
		if at := slices.IndexFunc(words, func(t token) bool { return t.text == "[" }); at > 0 && words[at-1].text != "(" {
			bound := slices.DeleteFunc(slices.Clone(words[at].inside), token.isQualifier)
			p.Array, p.NonNull = true, p.NonNull || has(words[at].inside, "static")
			p.Fixed, p.CountedBy = evaluate(bound), position(spell(bound))
		}
	}
	return params
}

func (a attribute) isCount() bool {
	return (a.name == "counted_by" || a.name == "sized_by") && len(a.arguments) == 1
}

// apply takes an attribute of the whole function, which names parameters by position.
func (f *Function) apply(a attribute) {
	at := func(argument string) *Param {
		if position, err := strconv.Atoi(argument); err == nil && position >= 1 && position <= len(f.Params) {
			return &f.Params[position-1]
		}
		return &Param{}
	}
	switch {
	case a.name == "nonnull" && len(a.arguments) == 0:
		for i := range f.Params {
			f.Params[i].NonNull = true
		}
	case a.name == "nonnull":
		for _, argument := range a.arguments {
			at(argument).NonNull = true
		}
	case a.name == "access" && len(a.arguments) == 2:
		at(a.arguments[1]).Single = true
	case a.name == "access" && len(a.arguments) == 3:
		at(a.arguments[1]).CountedBy, _ = strconv.Atoi(a.arguments[2]) // 0 if it is no number
	}
}

func (d *Declarations) addCounted(words []token, attributes []attribute) {
	for _, a := range attributes {
		for _, word := range slices.Backward(words) {
			if a.isCount() && word.isWord() {
				d.Counted = append(d.Counted, Counted{word.text, a.arguments[0]})
				break
			}
		}
	}
}

// Merge adds what another declaration says of the same parameter.
func (p Param) Merge(other Param) Param {
	return Param{
		NonNull: p.NonNull || other.NonNull, Nullable: p.Nullable || other.Nullable, Array: p.Array || other.Array,
		Fixed: max(p.Fixed, other.Fixed), CountedBy: max(p.CountedBy, other.CountedBy), Single: p.Single || other.Single,
	}
}
