package syntax

func (p *mlParser) match() Expr {
	match := &Match{At: p.at()}
	p.next()
	outer := p.bracketed
	p.bracketed = false
	match.X = p.expr()
	if p.bracketed = outer; !p.indented() && p.tok().first {
		return match
	}
	p.indentedLines("the arms", func() {
		arm := Arm{At: p.at(), Pattern: p.pattern()}
		p.expect("=>", "after the pattern of a match arm")
		arm.Body = p.body()
		match.Arms = append(match.Arms, arm)
	})
	return match
}

func (p *mlParser) pattern() Pattern { return p.alternatives(p.appliedPattern) }

// appliedPattern parses `Ctor p q`, or an atom.
func (p *mlParser) appliedPattern() Pattern {
	bare := p.tok().isWord()
	pattern := p.atomPattern()
	head, ok := pattern.(*NamePat)
	if !ok || !bare || !IsUpper(head.Name) {
		return pattern
	}
	ctor := &CtorPat{At: head.At, Name: head.Name}
	for !p.tok().first && (p.atAtom() || p.atNegativeArgument()) {
		ctor.Args = append(ctor.Args, p.atomPattern())
	}
	if len(ctor.Args) == 0 {
		return head
	}
	p.noteNested(ctor.Args)
	return ctor
}

func (p *mlParser) atomPattern() Pattern {
	if literal := p.literalPattern(); literal != nil {
		return literal
	}
	switch {
	case p.is("["):
		return p.listPattern(p.pattern)
	case p.is("("):
		return p.groupPattern(p.pattern)
	case p.is("{"):
		return p.recordPattern("=", p.pattern)
	}
	at, name := p.at(), p.path("a pattern")
	if IsUpper(name) && p.atFieldList() {
		return &CtorPat{At: at, Name: name, Fields: p.recordPattern("=", p.pattern).Fields}
	}
	return namePattern(at, name)
}
