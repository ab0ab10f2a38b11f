package syntax

func (p *defaultParser) importDecl() Stmt {
	decl := p.importTarget()
	if decl.Alias != "" || !p.accept(Separator) {
		return decl
	}
	switch {
	case p.accept("*"):
		decl.Wildcard = true
	case p.is("{"):
		decl.Members = []ImportMember{}
		p.list(func() { decl.Members = append(decl.Members, p.importMember()) })
	default:
		p.unexpected("a name, `{` or `*` after `::`")
	}
	return decl
}

func (p *defaultParser) namespace() Stmt {
	decl := &Namespace{At: p.at()}
	p.next()
	if decl.Name, decl.Quoted = p.namespaceLabel(); p.accept(";") {
		return decl
	}
	p.braced("or `;` after the namespace's name", func() { decl.Body = append(decl.Body, p.terminated(p.statement())) })
	decl.Body = p.outsideBlocks(decl.Body)
	return decl
}

func (p *defaultParser) moduleHead() *Module {
	decl := &Module{State: p.accept("state")}
	p.next()
	decl.At, decl.Name = p.at(), p.path("a module name")
	if p.accept(":") {
		decl.Signature = p.path("a signature name")
		if decl.Extra = p.accept("+"); decl.Extra {
			p.expect("extra", "after `+`")
		}
	}
	return decl
}

func (p *defaultParser) module() Stmt {
	decl := p.moduleHead()
	p.braced("to start the module", func() {
		item := Item{Exported: p.accept("export")}
		item.Opaque = p.introduces("opaque") && p.accept("opaque")
		item.Decl = p.statement()
		p.checkItem(item)
		decl.Items = append(decl.Items, item)
	})
	return decl
}

func (p *defaultParser) signature() Stmt {
	p.next()
	decl := &Signature{At: p.at(), Name: p.name("a signature name")}
	p.braced("to start the signature", func() { decl.Items = append(decl.Items, p.signatureItem()) })
	return decl
}

func (p *defaultParser) signatureItem() Item {
	item := Item{Exported: true, Opaque: p.accept("opaque")}
	switch {
	case p.is("type"):
		decl := p.typeHead()
		if p.accept("=") {
			decl.Alias = p.typ()
		}
		item.Decl = decl
	case p.is("let"):
		let := p.letHead()
		if let.Type == nil {
			p.unexpected("`:` and the value's type")
		}
		item.Decl = let
	case p.is("fn"):
		fn := p.functionHead()
		p.typedParams(fn)
		item.Decl = fn
	case p.is("effect", "static"):
		item.Decl = p.effect()
	case p.is("module"):
		module := p.moduleHead()
		if module.Signature == "" {
			p.unexpected("`:` and the module's signature")
		}
		item.Decl = module
	default:
		p.unexpected("`let`, `fn`, `type`, `effect` or `module` in a signature")
	}
	p.checkItem(item)
	return item
}
