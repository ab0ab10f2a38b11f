package syntax

import "slices"

// This file holds the syntax of effects, handlers and `select` that both flavors have.

// effectName takes the name of an effect that is being declared.
func (p *parser) effectName() string {
	name := p.name("an effect name")
	if !IsUpper(name) {
		p.lowerEffects[name] = true
	}
	return name
}

// operationHead parses an operation's modifiers, its name and the colon.
func (p *parser) operationHead() Operation {
	var op Operation
	modifier := func(word string) bool {
		if !p.introduces(word) {
			return false
		}
		p.only(DialectCurrent, p.at(), "the modifier `"+word+"`")
		return p.accept(word)
	}
	if op.Control = modifier("control"); op.Control {
		op.Multiplicity = Once
	}
	for _, m := range []Multiplicity{Abort, Once, Many} {
		if at := p.pos(); modifier(string(m)) {
			if !op.Control {
				p.errorf(at, "only a control operation has a multiplicity; write `control %s`", m)
			}
			op.Multiplicity = m
			break
		}
	}
	op.Replayable = modifier("replayable")
	op.At, op.Name = p.at(), p.name("an operation name")
	p.expect(":", "after the operation's name")
	return op
}

// handlerHead parses `handle static E<T>`, or the same after `handler`.
func (p *parser) handlerHead(typ func() Type) *Handler {
	h := &Handler{At: p.at()}
	p.next()
	h.Static = p.introduces("static") && p.accept("static")
	h.Effect = p.effectRef(typ)
	if p.introduces("within") && p.peek(2).is("{") {
		p.refuse("macros and directed substitutions (`within`)")
	}
	return h
}

// handlerArm parses `op params => body`.
func (p *parser) handlerArm(body func() Expr) HandlerArm {
	arm := HandlerArm{At: p.at(), Op: p.name("an operation name")}
	for p.tok().isWord() && !p.tok().first {
		arm.Params = append(arm.Params, Param{At: p.at(), Name: p.next().text})
	}
	p.expect("=>", "after the operation and its parameters")
	arm.Body = body()
	return arm
}

// takeClauses moves the `return` and `finally` clauses of a current-dialect handler out of its arms.
func (p *parser) takeClauses(h *Handler) {
	h.Arms = slices.DeleteFunc(h.Arms, func(arm HandlerArm) bool {
		switch arm.Op {
		case "return":
			if h.Return != nil || len(arm.Params) != 1 {
				p.errorf(arm.Pos, "a handler has at most one `return` clause, and it takes one parameter")
			}
			h.Return = &arm
		case "finally":
			if h.Finally != nil || len(arm.Params) != 0 {
				p.errorf(arm.Pos, "a handler has at most one `finally` clause, and it takes no parameter")
			}
			h.Finally = arm.Body
		default:
			return false
		}
		return true
	})
}

// kernel gathers the arms of a `kernel` region into one static handler for each effect.
type kernel struct {
	at       At
	handlers []*Handler
	byEffect map[string]*Handler
}

func (p *parser) kernelHead() *kernel {
	k := &kernel{at: p.at(), byEffect: map[string]*Handler{}}
	p.only(DialectCurrent, k.at, "a `kernel` region")
	p.next()
	return k
}

func (k *kernel) add(effect EffectRef, arm HandlerArm) {
	h := k.byEffect[effect.Name]
	if h == nil {
		h = &Handler{At: k.at, Static: true, Effect: effect}
		k.byEffect[effect.Name], k.handlers = h, append(k.handlers, h)
	}
	h.Arms = append(h.Arms, arm)
}

func (k *kernel) around(body Expr) Expr {
	for i, h := range slices.Backward(k.handlers) {
		body = &Handle{At: k.at, Handler: h, Body: body, Kernel: i == 0}
	}
	return body
}

func (p *parser) selectHead() *Select {
	sel := &Select{At: p.at()}
	p.only(DialectCurrent, sel.At, "`select`")
	p.next()
	return sel
}

// selectArm parses one arm of a `select` in either flavor.
func (p *parser) selectArm(operation, timeout, body func() Expr) SelectArm {
	arm := SelectArm{At: p.at()}
	if p.tok().isWord() && p.peek(1).is("=") && p.peek(2).is("recv") {
		if name := p.next().text; name != Wildcard {
			arm.Binder = name
		}
		p.next()
	}
	switch {
	case p.is("recv", "send"):
		arm.Op = operation()
	case p.is("timeout"):
		arm.Timeout = timeout()
	case !p.accept(Wildcard):
		p.failf(p.pos(), "`select` over values is not supported: an arm starts with `recv`, `send`, `timeout` or `_`")
	}
	p.expect("=>", "in the arm")
	arm.Body = body()
	return arm
}
