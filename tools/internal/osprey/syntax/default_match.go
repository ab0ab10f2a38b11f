package syntax

func (p *defaultParser) match() Expr {
	match := &Match{At: p.at()}
	p.next()
	match.X = p.within(inScrutinee)
	p.braced("to start the arms", func() {
		arm := Arm{At: p.at(), Pattern: p.pattern()}
		if p.is("if") {
			p.failf(p.pos(), "Osprey has no guards; test the condition in the arm's body")
		}
		p.expect("=>", "after the pattern")
		arm.Body = p.within(inArm)
		match.Arms = append(match.Arms, arm)
		if p.is(",", ";") {
			p.errorf(p.pos(), "nothing separates the arms of a match; remove the `%s`", p.tok().text)
			p.next()
		}
	})
	return match
}

func (p *defaultParser) pattern() Pattern { return p.alternatives(p.onePattern) }

func (p *defaultParser) onePattern() Pattern {
	if literal := p.literalPattern(); literal != nil {
		return literal
	}
	switch {
	case p.is("["):
		return p.listPattern(p.pattern)
	case p.is("("):
		return p.groupPattern(p.pattern)
	case p.is("{"):
		return p.recordPattern(":", p.pattern)
	}
	at, name := p.at(), p.path("a pattern")
	switch {
	case p.is("{"):
		return &CtorPat{At: at, Name: name, Fields: p.recordPattern(":", p.pattern).Fields}
	case p.is("("):
		ctor := &CtorPat{At: at, Name: name}
		p.list(func() { ctor.Args = append(ctor.Args, p.pattern()) })
		return ctor
	case IsUpper(name) && p.tok().isWord() && p.peek(1).is("=>"):
		return &CtorPat{At: at, Name: name, Args: []Pattern{namePattern(p.at(), p.next().text)}}
	case !p.accept(":"):
		return namePattern(at, name)
	case p.is("{"):
		return &RecordPat{At: at, Binder: name, Fields: p.recordPattern(":", p.pattern).Fields, Open: true}
	}
	return &TypedPat{at, name, p.typ()}
}
