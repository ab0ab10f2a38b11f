package syntax

import "strconv"

// This file holds the syntax of the module system that both flavors have.

// outsideBlocks checks the statements of a file or namespace, and gives each
// `namespace name;` (whose Body is nil) the statements up to the next one.
func (p *parser) outsideBlocks(stmts []Stmt) []Stmt {
	out := []Stmt{}
	into := &out
	for _, s := range stmts {
		if s, ok := s.(*opener); ok {
			p.errorf(s.Pos, "this `%s` applies to the rest of a block, so it cannot stand at file scope; move it into a function", s.keyword)
			continue
		}
		if namespace, ok := s.(*Namespace); ok && namespace.Body == nil {
			out, into = append(out, s), &namespace.Body
			continue
		}
		*into = append(*into, s)
	}
	return out
}

// namespaceLabel parses a name or a quoted label.
func (p *parser) namespaceLabel() (label string, isQuoted bool) {
	if p.is(`"`) {
		return p.plainString("a namespace label").Value, true
	}
	return p.name("a namespace name"), false
}

// importTarget parses `import ns::A::B` and an alias.
func (p *parser) importTarget() *Import {
	decl := &Import{At: p.at()}
	if p.next(); p.introduces("static") && !p.peek(1).is("as") {
		p.refuse("macros and their compile-time imports (`import static`)")
	}
	decl.Namespace, decl.Quoted = p.namespaceLabel()
	for p.is(Separator, ".") && p.peek(1).isWord() {
		p.next()
		decl.Path = append(decl.Path, p.next().text)
	}
	decl.Alias = p.alias()
	return decl
}

func (p *parser) importMember() ImportMember {
	return ImportMember{At: p.at(), Name: p.name("a member to import"), Alias: p.alias()}
}

func (p *parser) alias() string {
	if p.tok().first || !p.accept("as") {
		return ""
	}
	return p.name("an alias after `as`")
}

// checkItem refuses what a module cannot hold.
func (p *parser) checkItem(item Item) {
	switch item.Decl.(type) {
	case *TypeDecl:
	case *Let, *Func, *Extern, *EffectDecl, *Module, *Signature, *Import:
		if item.Opaque {
			p.errorf(item.Decl.Position(), "only a type can be `opaque`")
		}
	default:
		p.failf(item.Decl.Position(), "a module holds only declarations; move this statement into a function")
	}
}

func slotName(i int) string { return strconv.Itoa(i) }
