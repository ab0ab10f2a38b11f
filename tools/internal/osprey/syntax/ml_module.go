package syntax

func (p *mlParser) importDecl() Stmt {
	decl := p.importTarget()
	if !p.indented() {
		return decl
	}
	if decl.Alias != "" {
		p.failf(p.pos(), "an import with an alias cannot also list members")
	}
	p.lines(func() {
		if decl.Wildcard || p.is("*") && decl.Members != nil {
			p.failf(p.pos(), "`*` must be the only member of its import")
		}
		if decl.Wildcard = p.accept("*"); !decl.Wildcard {
			decl.Members = append(decl.Members, p.importMember())
		}
	})
	return decl
}

func (p *mlParser) namespace() Stmt {
	decl := &Namespace{At: p.at()}
	p.next()
	if decl.Name, decl.Quoted = p.namespaceLabel(); p.indented() {
		decl.Body = p.outsideBlocks(p.statements())
	}
	return decl
}

func (p *mlParser) moduleHead() *Module {
	decl := &Module{State: p.next().text == "state"}
	if decl.State && p.is("module") {
		p.failf(p.pos(), "the ML flavor writes a state module as `state Name`, without `module`")
	}
	decl.At, decl.Name = p.at(), p.path("a module name")
	if p.accept(":") {
		decl.Signature = p.path("a signature name")
	}
	return decl
}

func (p *mlParser) module() Stmt {
	decl := p.moduleHead()
	if !p.indented() {
		p.unexpected("the module's declarations on indented lines")
	}
	decl.Items = p.items()
	for _, item := range decl.Items {
		p.checkItem(item)
		if item.Exported && decl.Signature != "" {
			p.errorf(item.Decl.Position(), "a module with a signature exports exactly that; remove `export`")
		}
	}
	return decl
}

func (p *mlParser) signature() Stmt {
	p.next()
	decl := &Signature{At: p.at(), Name: p.name("a signature name")}
	p.indentedLines("the signature's items", func() { decl.Items = append(decl.Items, p.signatureItem()) })
	return decl
}

func (p *mlParser) signatureItem() Item {
	item := Item{Exported: true}
	switch {
	case p.is("export", "opaque"):
		p.failf(p.pos(), "remove `%s`: a signature's items are public, and a bare `type T` is abstract", p.tok().text)
	case p.is("type"):
		decl := p.typeHead()
		if item.Opaque = !p.accept("="); !item.Opaque {
			decl.Alias = p.typ()
		}
		item.Decl = decl
	case p.is("effect"), p.is("static") && p.peek(1).is("effect"):
		item.Decl = p.effect()
	case p.is("module"):
		module := p.moduleHead()
		if module.Signature == "" {
			p.unexpected("`:` and the module's signature")
		}
		item.Decl = module
	default:
		item.Decl = p.declared(p.valueSignature())
	}
	return item
}

// declared turns `name : type` in a module signature into a declaration without a body.
func (p *mlParser) declared(sig *valueSignature) Stmt {
	if len(sig.spine) == 1 {
		return &Let{At: sig.At, Name: sig.name, Type: p.arrows(sig.spine)}
	}
	fn := &Func{At: sig.At, Name: sig.name, TypeParams: sig.typeParams, Result: p.arrows(sig.spine[1:]), Effects: sig.effects}
	for _, t := range domain(sig.spine[0]) {
		fn.Params = append(fn.Params, Param{At{t.Position()}, Wildcard, t})
	}
	return fn
}
