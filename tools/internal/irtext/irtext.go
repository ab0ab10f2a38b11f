// Package irtext edits a module in the text form that LLVM's own tools print.
//
// It parses only as far as the link step needs: the module is split into its global symbols, and
// each symbol's text is scanned for the names that it mentions. It relies on the layout of LLVM's
// printer (one entity a line, a function ending in a lone brace), so give it no other text.
package irtext

import (
	"regexp"
	"slices"
	"strings"
)

// Kind tells functions from data.
type Kind int

// The kinds of global symbol. An alias counts as data that mentions its target.
const (
	Data Kind = iota
	Function
)

// Symbol is one global definition or declaration.
type Symbol struct {
	Name    string // as printed, without the @; quoted if LLVM quotes it
	Kind    Kind
	Defined bool
	Local   bool // of private or internal linkage
	Weak    bool // a declaration that may stay undefined
	Text    string
}

// Module is a module split into its parts, each in printed order.
type Module struct {
	Header  []string // target lines, comdats and module-level assembly
	Types   []string
	Symbols []*Symbol
	Trailer []string // attribute groups and metadata
}

// Parse splits the text that llvm-dis or llvm-link -S printed.
func Parse(text string) *Module {
	m := &Module{}
	for text != "" {
		end := "\n"
		if strings.HasPrefix(text, "define ") {
			end = "\n}\n"
		}
		entity, rest, _ := strings.Cut(text, end)
		text = rest
		m.add(entity + strings.TrimSuffix(end, "\n"))
	}
	return m
}

func (m *Module) add(entity string) {
	switch {
	case entity == "" || entity[0] == ';':
	case entity[0] == '%':
		m.Types = append(m.Types, entity)
	case entity[0] == '!' || strings.HasPrefix(entity, "attributes "):
		m.Trailer = append(m.Trailer, entity)
	case entity[0] == '@' || strings.HasPrefix(entity, "define ") || strings.HasPrefix(entity, "declare "):
		m.Symbols = append(m.Symbols, NewSymbol(entity))
	default:
		m.Header = append(m.Header, entity)
	}
}

// NewSymbol reads one global from its text.
func NewSymbol(text string) *Symbol {
	at := nextSigil(text, 0, '@')
	end := nameEnd(text, at+1)
	s := &Symbol{Name: text[at+1 : end], Text: text}
	var linkage string
	if at == 0 {
		linkage, _, _ = strings.Cut(strings.TrimPrefix(text[end:], " = "), " ")
		s.Defined = linkage != "external" && linkage != "extern_weak"
	} else {
		words := strings.Fields(text[:at])
		s.Kind, s.Defined, linkage = Function, words[0] == "define", words[1]
		if slices.Contains(words, "extern_weak") { // attachments may come before it
			linkage = "extern_weak"
		}
	}
	s.Local = linkage == "private" || linkage == "internal"
	s.Weak = linkage == "extern_weak"
	return s
}

// Lookup returns the symbol of that name, or nil.
func (m *Module) Lookup(name string) *Symbol {
	for _, s := range m.Symbols {
		if s.Name == name {
			return s
		}
	}
	return nil
}

var hookSection = regexp.MustCompile(`, section "\.(preinit|init|fini)_array(\.\d+)?"`)

// HookTables names the variables that list functions for the loader to call.
func (m *Module) HookTables() (names []string) {
	for _, s := range m.Symbols {
		if s.Kind == Data && hookSection.MatchString(s.Text) {
			names = append(names, s.Name)
		}
	}
	return names
}

// Define adds a symbol, replacing any of the same name.
func (m *Module) Define(text string) {
	s := NewSymbol(text)
	if old := m.Lookup(s.Name); old != nil {
		*old = *s
		return
	}
	m.Symbols = append(m.Symbols, s)
}

// Declare adds a declaration unless the module already has the symbol.
func (m *Module) Declare(text string) {
	if s := NewSymbol(text); m.Lookup(s.Name) == nil {
		m.Symbols = append(m.Symbols, s)
	}
}

// Uses lists the globals that s mentions, in order and with repeats, leaving out its own heading.
func (s *Symbol) Uses() []string {
	return names(s.Text, '@')[1:]
}

// Redirect rewrites the globals that s mentions; its own name stays.
func (s *Symbol) Redirect(to map[string]string) {
	head := nameEnd(s.Text, nextSigil(s.Text, 0, '@')+1)
	const label = "blockaddress(@" // a label belongs to the function itself, never to a stand-in
	parts := strings.Split(s.Text[head:], label)
	for i, part := range parts {
		parts[i] = substitute(part, '@', lookupIn(to))
	}
	s.Text = s.Text[:head] + strings.Join(parts, label)
}

// Rename renames symbols, wherever they are mentioned.
func (m *Module) Rename(to map[string]string) {
	rename := lookupIn(to)
	for _, s := range m.Symbols {
		s.Text = substitute(s.Text, '@', rename)
		s.Name = rename(s.Name)
	}
	for i, line := range m.Trailer {
		m.Trailer[i] = substitute(line, '@', rename)
	}
}

// String prints the module.
func (m *Module) String() string {
	var b strings.Builder
	write := func(lines ...string) {
		for _, line := range lines {
			b.WriteString(line)
			b.WriteByte('\n')
		}
	}
	write(m.Header...)
	write(m.Types...)
	// Data comes first: a variable may not name a function's blocks once that has been parsed.
	for _, kind := range []Kind{Data, Function} {
		for _, s := range m.Symbols {
			if s.Kind == kind {
				write(s.Text)
			}
		}
	}
	write(m.Trailer...)
	return b.String()
}

func lookupIn(to map[string]string) func(string) string {
	return func(name string) string {
		if renamed, ok := to[name]; ok {
			return renamed
		}
		return name
	}
}
