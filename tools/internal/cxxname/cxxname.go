// Package cxxname turns C++ symbols into names for people.
package cxxname

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// Short is a symbol's qualified name without parameters or template arguments, such as
// "json::Reader::parse". Any other name comes back as it is.
func Short(symbol string) string {
	name, err := demangle.ToString(symbol, demangle.LLVMStyle, demangle.NoClones)
	if err != nil {
		return symbol
	}
	return Shorten(name)
}

// Shorten does to a demangled function, as a sanitizer prints it, what Short does to a symbol.
func Shorten(name string) string {
	if !strings.Contains(name, "(") {
		return Tidy(name)
	}
	var kept []byte
	depth := 0
	for _, token := range tokens.FindAllString(lambda.ReplaceAllString(Tidy(name), "{lambda}"), -1) {
		switch {
		case token == "(" || token == "<":
			depth++
		case token == ")" || token == ">":
			depth--
		case depth > 0:
		case len(token) > 1 && token[0] == ' ': // a qualifier
		case token == " " && !bytes.Contains(kept, []byte("operator")):
			kept = nil // it was the result's type
		default:
			kept = append(kept, token...)
		}
	}
	return string(kept)
}

// Signature is the whole name, which tells overloads apart.
func Signature(symbol string) string {
	return Tidy(demangle.Filter(symbol, demangle.LLVMStyle, demangle.NoClones))
}

// Type is the name of a type, given what std::type_info::name returns.
func Type(mangled string) string {
	if name, found := strings.CutPrefix(Signature("_ZTS"+mangled), "typeinfo name for "); found {
		return name
	}
	return mangled
}

// IsImplementation says whether a symbol is the standard library's, or a table that the compiler makes for a class.
func IsImplementation(symbol string) bool { return implementation.MatchString(symbol) }

var (
	implementation = regexp.MustCompile(`^_Z(T[VITCchv]|Z?N?[rVKRO]*S[tabsiod])`)
	tokens         = regexp.MustCompile(`\boperator(\(\)|<=>|<<=?|>>=?|->\*?|[<>]=?)|->| (const\b|volatile\b|&&?)|\w+|.`)
	lambda         = regexp.MustCompile(`\$_\d+|'lambda\d*'`)
	unwritten      = regexp.MustCompile(`\[abi:\w+\]|\(anonymous namespace\)::|\b(__1|__fs)::`)
	usual          = regexp.MustCompile(`std::basic_(\w+)<char, std::char_traits<char>(, std::allocator<char>)? ?>`)
)

// Tidy spells the names in a text as a program would.
func Tidy(text string) string {
	return usual.ReplaceAllString(unwritten.ReplaceAllString(text, ""), "std::$1")
}
