package syntax

// effectForm parses an expression of the effect system if the cursor is at one.
func (p *defaultParser) effectForm() Expr {
	at := p.at()
	switch {
	case p.accept("perform"):
		perform := &Perform{At: at, Effect: p.effectRef(p.typ)}
		p.expect(".", "between the effect and its operation")
		perform.Op, perform.Args = p.name("an operation name"), p.args()
		return perform
	case p.is("resume") && p.peek(1).is("("):
		return &Resume{At: at, Value: p.operands(0, 1, "resume(value)")[0]}
	case p.accept("resume"):
		p.only(DialectCurrent, at, "`resume` as a value")
		return &Resume{At: at, Bare: true}
	case p.introduces("handle"):
		h := p.handlerHead(p.typ)
		if p.is("{") {
			p.failf(at.Pos, "`handle … { }` is a statement that covers the rest of its block; for a value, write `handler`")
		}
		return p.handleIn(h)
	case p.atEffectBraces("handler"):
		p.only(DialectCurrent, at, "a `handler` value")
		h := p.bracedArms(p.handlerHead(p.typ))
		p.takeClauses(h)
		return h
	case p.atEffectBraces("mask"):
		p.only(DialectCurrent, at, "`mask`")
		p.next()
		return &Mask{at, p.effectRef(p.typ), p.branch()}
	case p.introduces("instance") && (IsUpper(p.peek(1).text) || p.peek(2).is(Separator)) && !p.peek(2).is("=>", "{", "("):
		p.only(DialectCurrent, at, "`instance`")
		p.next()
		return &Instance{at, p.effectRef(p.typ)}
	case p.is("kernel") && IsUpper(p.peek(1).text) && p.peek(1).isWord() && p.peek(2).isWord() && !p.peek(2).first:
		return p.kernel()
	}
	return nil
}

// atEffectBraces reports whether the cursor is at `keyword Effect<T> {`.
func (p *defaultParser) atEffectBraces(keyword string) bool {
	if !p.introduces(keyword) {
		return false
	}
	after := 2
	if p.peek(1).is("static") && p.peek(2).isWord() {
		after++
	}
	for p.peek(after).is(Separator) {
		after += 2
	}
	return p.peek(max(after, p.pastAngles(after))).is("{")
}

func (p *defaultParser) bracedArms(h *Handler) *Handler {
	if p.is("{") && p.peek(1).is("}") {
		p.errorf(p.pos(), "a handler needs at least one arm")
	}
	p.braced("to start the arms", func() { h.Arms = append(h.Arms, p.handlerArm(p.inner)) })
	if p.is("in") || p.is("do") && !p.tok().first {
		p.failf(p.pos(), "a handler with braces takes no `%s`: it covers the rest of its block", p.tok().text)
	}
	return h
}

// handleIn parses the arms and body of 0.16's `handle E arms in body`.
func (p *defaultParser) handleIn(h *Handler) Expr {
	p.only(Dialect016, h.At, "`handle … in`")
	for more := true; more; more = p.atArm() {
		h.Arms = append(h.Arms, p.handlerArm(p.inner))
	}
	p.expect("in", "after the handler's arms")
	return &Handle{At: h.At, Handler: h, Body: p.expr()}
}

// atArm reports whether the cursor is at `op params =>`.
func (p *defaultParser) atArm() bool {
	words := 0
	for p.peek(words).isWord() && !p.peek(words).is("in") {
		words++
	}
	return words > 0 && p.peek(words).is("=>")
}

func (p *defaultParser) kernel() Expr {
	region := p.kernelHead()
	for !p.accept("in") {
		region.add(p.effectRef(p.typ), p.handlerArm(p.inner))
	}
	return region.around(p.expr())
}

// fiberForm parses an expression about fibers or channels if the cursor is at one.
func (p *defaultParser) fiberForm() Expr {
	at, called := p.at(), p.peek(1).is("(")
	switch {
	case p.accept("spawn"):
		return &Spawn{at, p.expr()}
	case p.accept("yield"):
		if t := p.tok(); t.first || t.isCloser() || t.is(",", "in", ":", "?:", "==") {
			return &Yield{At: at}
		}
		if p.is("(") && p.peek(1).is(")") {
			p.index += 2
			return &Yield{At: at}
		}
		return &Yield{at, p.expr()}
	case called && p.is("await"):
		return &Await{at, p.operands(1, 1, "await(fiber)")[0]}
	case called && p.is("recv"):
		return &Recv{at, p.operands(1, 1, "recv(channel)")[0]}
	case called && p.is("send"):
		operands := p.operands(2, 2, "send(channel, value)")
		return &Send{at, operands[0], operands[1]}
	case p.is("select") && p.peek(1).is("{"):
		sel := p.selectHead()
		p.braced("to start the arms", func() {
			timeout := func() Expr { return p.operands(1, 1, "timeout(milliseconds)")[0] }
			sel.Arms = append(sel.Arms, p.selectArm(p.fiberForm, timeout, p.inner))
		})
		return sel
	}
	return nil
}
