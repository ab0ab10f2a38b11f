package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"rules_hunt/tools/internal/osprey/diag"
)

// maxErrors is how many errors one file may have before its parse is given up.
const maxErrors = 100

// Options steer Parse.
type Options struct {
	// Flavor overrides the file's marker and extension.
	Flavor Flavor
	// Dialect says how to read what both dialects accept with different meanings; see File.Ambiguous.
	// The default is the current dialect.
	Dialect Dialect
}

// Parse parses text, as Decode returns it. It goes on after an error, to report others too;
// the File then holds what could be read.
func Parse(name, text string, options Options) (file *File, errs diag.List) {
	file = &File{Name: name, Flavor: options.Flavor}
	if file.Flavor == "" {
		if file.Flavor, errs = flavorOf(name, text); len(errs) > 0 {
			return file, errs
		}
	}
	discipline, pos := marker(name, text, "types")
	if err := CheckDiscipline(discipline); err != nil {
		return file, diag.List{{Pos: pos, Message: err.Error()}}
	}
	report := &reporter{file: name}
	defer func() {
		if r := recover(); r != nil && r != (abandonFile{}) {
			panic(r)
		}
		errs = report.errs.Sorted()
	}()
	base := &parser{reporter: report, out: file, dialect: options.Dialect, tokens: lex(report, text, file.Flavor)}
	file.Tokens = len(base.tokens)
	base.lowerEffects = map[string]bool{}
	if file.Flavor == FlavorML {
		file.Stmts = parseML(base)
	} else {
		file.Stmts = parseDefault(base)
	}
	return file, nil
}

// The parsers unwind with these two panics, which never leave the package.
type (
	abandonStatement struct{}
	abandonFile      struct{}
)

// reporter gathers the errors of one file.
type reporter struct {
	file string
	errs diag.List
}

// errorf reports an error and carries on.
func (r *reporter) errorf(pos diag.Pos, format string, args ...any) {
	if n := len(r.errs); n > 0 && r.errs[n-1].Pos == pos {
		return
	}
	if r.errs.Addf(pos, format, args...); len(r.errs) >= maxErrors {
		r.errs.Notef("there are too many errors; the rest of this file was not read")
		panic(abandonFile{})
	}
}

// failf reports an error and gives up the statement.
func (r *reporter) failf(pos diag.Pos, format string, args ...any) {
	r.errorf(pos, format, args...)
	panic(abandonStatement{})
}

// fatalf reports an error and gives up the file.
func (r *reporter) fatalf(pos diag.Pos, format string, args ...any) {
	r.errs.Addf(pos, format, args...)
	panic(abandonFile{})
}

func (r *reporter) tooNested(pos diag.Pos) {
	r.fatalf(pos, "this is nested over the limit of %d levels; move a part into a function or binding", MaxNesting)
}

// quoted puts source text in backquotes, cut to a length that suits a message.
func quoted(text string) string {
	if utf8.RuneCountInString(text) > 40 {
		return fmt.Sprintf("`%.37s...`", text)
	}
	return "`" + text + "`"
}

// parser is the token cursor that both flavors share.
type parser struct {
	*reporter
	out     *File
	dialect Dialect
	tokens  []token
	index   int
	nesting int
	// lowerEffects holds the effects declared with a small letter, which would otherwise read as row variables.
	lowerEffects map[string]bool
}

func (p *parser) peek(ahead int) *token { return &p.tokens[min(p.index+ahead, len(p.tokens)-1)] }
func (p *parser) tok() *token           { return p.peek(0) }
func (p *parser) atEnd() bool           { return p.tok().kind == tokEOF }
func (p *parser) at() At                { return At{p.pos()} }

func (p *parser) pos() diag.Pos {
	return diag.Pos{File: p.file, Line: int(p.tok().line), Col: int(p.tok().col)}
}

func (p *parser) next() *token {
	t := p.tok()
	p.index = min(p.index+1, len(p.tokens)-1)
	return t
}

// is reports whether t is one of the given words or punctuation marks.
func (t *token) is(texts ...string) bool {
	for _, text := range texts {
		if t.text == text {
			return t.kind != tokText
		}
	}
	return false
}

func (t *token) isWord() bool   { return t.kind == tokWord }
func (t *token) isNumber() bool { return t.kind == tokInt || t.kind == tokFloat }
func (t *token) isCloser() bool { return t.kind == tokEOF || t.is(")", "]", "}") }

func (p *parser) is(texts ...string) bool { return p.tok().is(texts...) }

// introduces reports whether the next token is word and a name follows it on its line.
// Most keywords are keywords only there.
func (p *parser) introduces(word string) bool {
	return p.is(word) && p.peek(1).isWord() && !p.peek(1).first
}

func (p *parser) accept(text string) bool {
	if !p.is(text) {
		return false
	}
	p.next()
	return true
}

// expect takes the token text; where completes "expected `text` …".
func (p *parser) expect(text, where string) {
	if !p.accept(text) {
		p.unexpected("`" + text + "` " + where)
	}
}

// close takes the closer of the bracket at index opener.
func (p *parser) close(opener int) {
	open := p.tokens[opener]
	if p.accept(closers[open.text]) {
		return
	}
	if open.mate == 0 && p.tok().first {
		p.failf(diag.Pos{File: p.file, Line: int(open.line), Col: int(open.col)}, "this `%s` is never closed", open.text)
	}
	p.unexpected(fmt.Sprintf("`%s` to close the `%s` of line %d", closers[open.text], open.text, open.line))
}

// unexpected fails at the next token.
func (p *parser) unexpected(wanted string) {
	found := quoted(p.tok().text)
	switch {
	case p.tok().kind == tokInvalid:
		panic(abandonStatement{})
	case p.is("@"):
		p.refuse("attributes and macros (`@`)")
	case p.atEnd():
		found = "the end of the file"
	case p.is(`"`):
		found = "a string"
	}
	p.failf(p.pos(), "expected %s, found %s", wanted, found)
}

// refuse fails at a feature of the language that this front end does not have.
func (p *parser) refuse(features string) {
	p.failf(p.pos(), "%s are not supported", features)
}

// unbuilt maps the word that starts a declaration to the feature that it belongs to.
var unbuilt = map[string]string{
	"macro": "macros", "template": "macros (templates)", "comptime": "macros (compile-time evaluation)",
	"theorem": "dependent types and proofs", "lemma": "dependent types and proofs",
	"proof": "dependent types and proofs", "axiom": "dependent types and proofs",
	"discipline": "dependent types and other type disciplines",
}

// name takes a word; what says which name was expected.
func (p *parser) name(what string) string {
	if !p.tok().isWord() {
		p.unexpected(what)
	}
	return p.next().text
}

// path takes a name that may be qualified.
func (p *parser) path(what string) string {
	first := p.name(what)
	if !p.is(Separator) {
		return first
	}
	segments := []string{first}
	for p.accept(Separator) {
		segments = append(segments, p.name("a name after `::`"))
	}
	return strings.Join(segments, Separator)
}

// list parses the bracket at the cursor: items between commas, perhaps with one after the last.
func (p *parser) list(item func()) {
	opener := p.index
	for p.next(); !p.tok().isCloser(); {
		if item(); !p.accept(",") {
			break
		}
	}
	p.close(opener)
}

// past returns how far ahead the token is that follows the group opened at ahead.
func (p *parser) past(ahead int) int {
	return max(int(p.peek(ahead).mate)-p.index, ahead) + 1
}

// enter counts one level of nesting; leave must follow.
func (p *parser) enter() {
	if p.nesting++; p.nesting > MaxNesting {
		p.tooNested(p.pos())
	}
}

func (p *parser) leave() { p.nesting-- }

// only records syntax that a single dialect has.
func (p *parser) only(dialect Dialect, at At, what string) {
	p.out.Evidence = append(p.out.Evidence, Evidence{Pos: at.Pos, Dialect: dialect, What: what})
}

// readsAs016 picks between two readings of the same text.
func (p *parser) readsAs016() bool {
	p.out.Ambiguous = true
	return p.dialect == Dialect016
}

// attempt runs parse on one statement or arm. If that fails, it skips to the next line that is not
// indented under the statement, but not past the token at index end, and reports false.
func (p *parser) attempt(end int, parse func()) (ok bool) {
	start, column, nesting := p.index, p.tok().col, p.nesting
	defer func() {
		if ok {
			return
		}
		if r := recover(); r != (abandonStatement{}) {
			panic(r)
		}
		p.nesting = nesting
		for !p.atEnd() && p.index != end {
			t := p.tok()
			goesOn := t.col > column || t.col == column && (t.isCloser() || t.is("in", "else", "|", "|>"))
			if p.index > start && t.first && !goesOn {
				break
			}
			p.next()
		}
	}()
	parse()
	return true
}

func (p *parser) checkChain(pos diag.Pos, links int) {
	if links > MaxDepth {
		p.fatalf(pos, "this chain of operators or calls is over the limit of %d links; split it with bindings", MaxDepth)
	}
}

// checkDepth refuses a tree that is too deep for the recursion of later phases.
func (p *parser) checkDepth(stmts []Stmt) {
	depth := 0
	var visit func(Node)
	visit = func(n Node) {
		depth++
		p.checkChain(n.Position(), depth)
		Children(n, visit)
		depth--
	}
	for _, s := range stmts {
		visit(s)
	}
}

// Mentions returns every name, plain or qualified, that text holds outside its comments and strings' text.
// It is for tools that guess at dependencies, and reads as much as it can of a file with errors.
func Mentions(text string, flavor Flavor) (names []string) {
	defer func() {
		if r := recover(); r != nil && r != (abandonFile{}) {
			panic(r)
		}
	}()
	tokens := lex(&reporter{}, text, flavor)
	for i := 0; i < len(tokens); i++ {
		if !tokens[i].isWord() {
			continue
		}
		segments := []string{tokens[i].text}
		for ; tokens[i+1].is(Separator) && tokens[i+2].isWord(); i += 2 {
			segments = append(segments, tokens[i+2].text)
		}
		names = append(names, strings.Join(segments, Separator))
	}
	return names
}
