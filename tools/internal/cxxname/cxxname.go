// Package cxxname turns C++ symbols into names for people.
package cxxname

import (
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// Short is a symbol's qualified name without parameters or template arguments, such as
// "json::Reader::parse". Any other name comes back as it is.
func Short(symbol string) string {
	return tidy(demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.NoEnclosingParams, demangle.NoClones))
}

// Signature is the whole name, which tells overloads apart.
func Signature(symbol string) string {
	return tidy(demangle.Filter(symbol, demangle.NoClones))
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
	unwritten      = regexp.MustCompile(`\[abi:\w+\]|\(anonymous namespace\)::|\b(__1|__fs)::`)
	usual          = strings.NewReplacer(
		"std::basic_string<char, std::char_traits<char>, std::allocator<char> >", "std::string",
		"std::basic_string_view<char, std::char_traits<char> >", "std::string_view",
		"std::basic_ostream<char, std::char_traits<char> >", "std::ostream",
		"std::basic_istream<char, std::char_traits<char> >", "std::istream",
	)
)

// tidy spells a name as a program would.
func tidy(name string) string { return usual.Replace(unwritten.ReplaceAllString(name, "")) }
