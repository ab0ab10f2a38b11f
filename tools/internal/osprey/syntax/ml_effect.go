package syntax

// effectForm parses an expression of the effect system if the cursor is at one.
func (p *mlParser) effectForm() Expr {
	at := p.at()
	switch {
	case p.accept("perform"):
		return p.perform(at)
	case p.accept("resume"):
		return p.resume(at)
	case p.is("handle"):
		h := p.handler()
		if !p.is("in") {
			p.failf(at.Pos, "a `handle` without `in` is a line of a block and covers the rest of it; for a value, write `handler`")
		}
		return p.handleIn(h)
	case p.atEffectBlock("handler"):
		p.only(DialectCurrent, at, "a `handler` value")
		h := p.handler()
		p.takeClauses(h)
		return h
	case p.atEffectBlock("mask"):
		p.only(DialectCurrent, at, "`mask`")
		p.next()
		return &Mask{at, p.effectRef(p.typ), p.body()}
	case p.introduces("instance") && (IsUpper(p.peek(1).text) || p.peek(2).is(Separator)):
		p.only(DialectCurrent, at, "`instance`")
		p.next()
		return &Instance{at, p.effectRef(p.typ)}
	case p.is("kernel") && p.peek(1).first && p.peek(1).col > p.column && IsUpper(p.peek(1).text) && p.peek(2).isWord():
		region := p.kernelHead()
		p.indentedLines("the arms", func() { region.add(p.effectRef(p.typ), p.handlerArm(p.body)) })
		p.expect("in", "after the kernel's arms")
		return region.around(p.body())
	}
	return nil
}

// atEffectBlock reports whether the cursor is at `keyword Effect<T>` with a block under it.
func (p *mlParser) atEffectBlock(keyword string) bool {
	if !p.introduces(keyword) || p.index > 0 && p.tokens[p.index-1].is("match") {
		return false
	}
	after := 2
	if p.peek(1).is("static") && !p.peek(2).first {
		after++
	}
	for p.peek(after).is(Separator) {
		after += 2
	}
	t := p.peek(max(after, p.pastAngles(after)))
	return t.first && t.col > p.column && !t.isCloser()
}

func (p *mlParser) handler() *Handler {
	h := p.handlerHead(p.typ)
	if h.Static {
		p.only(DialectCurrent, h.At, "a static handler in the ML flavor")
	}
	p.indentedLines("the handler's arms", func() { h.Arms = append(h.Arms, p.handlerArm(p.body)) })
	return h
}

// handleIn parses the `in body` of 0.16's handler.
func (p *mlParser) handleIn(h *Handler) Expr {
	p.only(Dialect016, h.At, "`handle … in`")
	p.next()
	return &Handle{At: h.At, Handler: h, Body: p.body()}
}

func (p *mlParser) perform(at At) Expr {
	perform := &Perform{At: at, Effect: p.effectRef(p.typ)}
	p.expect(".", "between the effect and its operation")
	perform.Op = p.name("an operation name")
	if p.atUnit() || !p.lineEnded() && p.is("(") && p.groupHas(",") {
		p.list(func() { perform.Args = append(perform.Args, Arg{At: p.at(), Value: p.inner()}) })
		return perform
	}
	for p.atAtom() || p.atNegativeArgument() {
		perform.Args = append(perform.Args, Arg{At: p.at(), Value: p.argument()})
	}
	return perform
}

func (p *mlParser) resume(at At) Expr {
	switch {
	case p.atUnit():
		p.index += 2
		return &Resume{At: at}
	case p.indented() && !p.bracketed && !p.endsBlock() || p.is("match") && !p.lineEnded():
		return &Resume{At: at, Value: p.body()}
	case !p.atAtom() && !p.atNegativeArgument():
		return &Resume{At: at, Bare: true}
	case p.argumentGoesOn() && p.readsAs016():
		return &Resume{At: at, Value: p.expr()}
	}
	return &Resume{At: at, Value: p.argument()}
}

// argumentGoesOn reports whether more than a name, number or group stands at the cursor, before its expression ends.
func (p *mlParser) argumentGoesOn() bool {
	after := p.peek(p.past(0))
	return !after.isCloser() && !after.is(",") && (p.bracketed || !after.first)
}

// fiberForm parses an expression about fibers or channels if the cursor is at one.
func (p *mlParser) fiberForm() Expr {
	at := p.at()
	switch {
	case p.accept("spawn"):
		return &Spawn{at, p.body()}
	case p.accept("await"):
		return &Await{at, p.operand("a fiber")}
	case p.accept("recv"):
		return &Recv{at, p.operand("a channel")}
	case p.accept("send"):
		return &Send{at, p.operand("a channel"), p.operand("a value to send")}
	case p.accept("yield"):
		if p.atUnit() {
			p.index += 2
		} else if p.atAtom() {
			return &Yield{at, p.postfix()}
		}
		return &Yield{At: at}
	case p.is("select"):
		sel := p.selectHead()
		timeout := func() Expr {
			p.next()
			return p.operand("a time in milliseconds")
		}
		p.indentedLines("the arms", func() { sel.Arms = append(sel.Arms, p.selectArm(p.fiberForm, timeout, p.body)) })
		return sel
	}
	return nil
}

func (p *mlParser) operand(what string) Expr {
	if p.lineEnded() {
		p.unexpected(what + " on the same line")
	}
	return p.argument()
}
