// Package harness writes the C that builds a function's arguments and calls it.
//
// The harness includes none of the library's headers. It declares each struct anew with the same
// layout, and each function by its symbol, so one C file serves C and C++, and private types too.
// It has an entry for each function, and a main that runs the one that a witness names.
package harness

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/plan"
)

//go:embed files
var files embed.FS

// The files that a harness needs beside it.
const (
	Header        = "hunt_fn.h"
	CompareHeader = "hunt_fn_compare.h"
	Catcher       = "hunt_fn_try.cc" // a source of its own, if any function is C++
)

// File gives the text of one of those files.
func File(name string) []byte {
	text, _ := fs.ReadFile(files, "files/"+name) // each is embedded
	return text
}

// Options describe a harness.
type Options struct {
	Main string // what to call its main
	// Compare makes each entry observe what its call has done.
	Compare bool
	// Comparable says whether two versions lay a record out alike; if not, it is not looked into.
	Comparable func(*ctype.Type) bool
}

// Source is a generated harness.
type Source struct {
	Text   string
	CXX    bool
	Called []*ctype.Function
	// Unseen lists, for each entry, what a comparison does not look at.
	Unseen [][]string
}

// generator collects the parts of the file, each in an order in which C accepts them.
type generator struct {
	Options
	types, declarations, definitions strings.Builder
	mirrors                          map[*ctype.Type]*mirror
	tags                             map[string]bool
	prototypes                       map[string]string // by symbol
	helpers                          map[string]string // by text
	seers                            map[*ctype.Type]*seer
	called                           []*ctype.Function
	cxx                              bool
}

// Generate writes one harness for all the entries.
func Generate(entries []*plan.Entry, opts Options) Source {
	g := &generator{
		Options: opts, mirrors: map[*ctype.Type]*mirror{}, tags: map[string]bool{},
		prototypes: map[string]string{}, helpers: map[string]string{}, seers: map[*ctype.Type]*seer{},
	}
	var source Source
	main := &block{}
	for _, e := range entries {
		g.entry(e)
		main.line("if (hunt_is_chosen(%s)) return %s();", Quote(marker(e)), Symbol(e.Call.Function))
		if opts.Compare {
			source.Unseen = append(source.Unseen, g.unseen(e.Call))
		}
	}
	if len(entries) == 1 {
		main = &block{}
		main.line("%s();", Symbol(entries[0].Call.Function))
	}
	head := ""
	if opts.Compare {
		head += "#define HUNT_FN_COMPARE\n"
	}
	if g.cxx {
		head += "#define HUNT_FN_CXX\n"
	}
	source.CXX, source.Called = g.cxx, g.called
	source.Text = fmt.Sprintf("%s#include %q\n\n%s\n\n%s\n%s\n%sint %s(void) {\n%s  return 0;\n}\n\n#pragma clang attribute pop\n",
		head, Header, unchecked, &g.types, &g.declarations, &g.definitions, opts.Main, main)
	return source
}

const unchecked = `#pragma clang attribute push(__attribute__((no_sanitize("undefined"))), apply_to = function)`

var notInIdentifier = regexp.MustCompile(`\W+`)

// Symbol names the function from which an engine starts.
func Symbol(f *ctype.Function) string {
	return "hunt_fn_of_" + notInIdentifier.ReplaceAllString(f.Symbol, "_")
}

// marker names the object that says which function a witness belongs to.
func marker(e *plan.Entry) string { return "model.fn." + e.Call.Function.Symbol }

// StaticAlias is the symbol under which other sources can call a static function.
func StaticAlias(f *ctype.Function) string { return "hunt_static_" + f.Symbol }

func (g *generator) entry(e *plan.Entry) {
	b, f := &block{generator: g}, e.Call.Function
	if e.Setup != nil {
		b.nest("{", func() { b.line("%s;", b.arguments(e.Setup, Quote("setup"), "")) })
	}
	call := b.arguments(e.Call, Quote(plan.Root), "")
	b.line("hunt_before_call();")
	b.line("hunt_is_calling = 1;")
	b.callAndKeep(f, call)
	switch {
	case g.Compare:
		b.observeCall(e.Call)
	case e.Released != nil:
		b.line("if (%s != NULL) %s(%[1]s);", local(e.Released.Name), g.prototype(e.Released.Value.Owner().Release))
	}
	fmt.Fprintf(&g.definitions, "// %s\nstatic void %s_call(void) {\n%s}\n\n", f.Signature(), Symbol(e.Call.Function), b)
	fmt.Fprintf(&g.definitions, "int %s(void) {\n  hunt_choose(%s);\n  return hunt_run(%[1]s_call), 0;\n}\n\n", Symbol(e.Call.Function), Quote(marker(e)))
}

// helper defines a function, unless an equal one exists, and gives its name. The heading has %s for that name.
func (g *generator) helper(stem, heading string, fill func(b *block)) string {
	b := &block{generator: g}
	fill(b)
	key := heading + b.String()
	if g.helpers[key] == "" {
		g.helpers[key] = fmt.Sprintf("hunt_%s_%d", stem, len(g.helpers)+1)
		fmt.Fprintf(&g.definitions, "static %s {\n%s}\n\n", fmt.Sprintf(heading, g.helpers[key]), b)
	}
	return g.helpers[key]
}

// block is the body of a function that is being written.
type block struct {
	*generator
	text   strings.Builder
	indent int
	locals int
	counts map[*plan.Count]string
}

func (b *block) String() string { return b.text.String() }

func (b *block) line(format string, args ...any) {
	b.text.WriteString(strings.Repeat("  ", b.indent+1) + fmt.Sprintf(format, args...) + "\n")
}

// nest writes a heading that ends in a brace, then the lines inside it.
func (b *block) nest(heading string, inside func()) {
	b.line("%s", heading)
	b.indent++
	inside()
	b.indent--
	b.line("}")
}

func (b *block) fresh(stem string) string {
	b.locals++
	return fmt.Sprintf("hunt_%s%d", stem, b.locals)
}

// reserved are the names that C++ or a library may give a parameter, and the harness may not.
var reserved = []string{"restrict", "typeof", "asm", "linux", "unix", "size_t", "uint8_t", "uint64_t", "uintptr_t", "offsetof"}

// local keeps a parameter's own name where it can, as the user's conditions mention it.
func local(name string) string {
	if slices.Contains(reserved, name) || notInIdentifier.MatchString(name) {
		return "hunt_" + notInIdentifier.ReplaceAllString(name, "_")
	}
	return name
}

// Quote spells bytes as a C string literal.
func Quote(text string) string {
	var b strings.Builder
	for i, c := range []byte(text) {
		switch named := strings.IndexByte("\n\t\r\"\\", c); {
		case named >= 0:
			b.WriteString(`\` + `ntr"\`[named:named+1])
		case c == '?' && i > 0 && text[i-1] == '?': // no trigraph
			b.WriteString(`\?`)
		case c >= ' ' && c <= '~':
			b.WriteByte(c)
		case c == 0 && (i+1 == len(text) || text[i+1] < '0' || text[i+1] > '7'):
			b.WriteString(`\0`)
		default:
			fmt.Fprintf(&b, `\%03o`, c)
		}
	}
	return `"` + b.String() + `"`
}

// at spells the name of an object. Names that are known here are joined here.
func at(name, ending string) string {
	switch {
	case ending == "":
		return name
	case strings.HasPrefix(name, `"`):
		return strings.TrimSuffix(name, `"`) + Quote(ending)[1:]
	}
	return fmt.Sprintf("hunt_at(%s, %s)", name, Quote(ending))
}
