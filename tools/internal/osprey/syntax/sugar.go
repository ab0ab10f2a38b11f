package syntax

import "slices"

// This file turns pipes, `use` and a `handle` with no body into plain calls and blocks.

// pipe builds `x |> f`: x becomes the first argument.
func pipe(x, f Expr) Expr {
	first := Arg{At: At{x.Position()}, Value: x}
	switch f := f.(type) {
	case *Call:
		f.Args = slices.Insert(f.Args, 0, first)
		return f
	case *MethodCall:
		f.Args = slices.Insert(f.Args, 0, Arg{At: At{f.Recv.Position()}, Value: f.Recv})
		f.Recv = x
		return f
	}
	return &Call{At: At{f.Position()}, Func: f, Args: []Arg{first}}
}

// opener is a statement that takes the rest of its block: `use` or a `handle` with no body.
// It exists only until its block is closed.
type opener struct {
	At
	keyword string
	expr    Expr
	rest    *Expr // the place in expr for the rest of the block
}

func (*opener) stmt() {}

// atUse reports whether the cursor is at `use names <-`.
func (p *parser) atUse() bool {
	if !p.is("use") {
		return false
	}
	i := 1
	for i <= 2*MaxParams && !p.peek(i).first && (p.peek(i).isWord() || p.peek(i).is(",")) {
		i++
	}
	return p.peek(i).is("<") && p.peek(i+1).is("-") && p.peek(i+1).glued
}

// use parses `use a, b <- call`.
func (p *parser) use(expr func() Expr) Stmt {
	callback := &Lambda{At: p.at()}
	p.only(DialectCurrent, callback.At, "`use`")
	p.next()
	for more := p.tok().isWord(); more; more = p.accept(",") {
		callback.Params = append(callback.Params, Param{At: p.at(), Name: p.name("a name to bind")})
	}
	p.expect("<", "to start `<-`")
	p.next()
	call, last := expr(), Arg{At: callback.At, Value: callback}
	switch call := call.(type) {
	case *Call:
		call.Args = append(call.Args, last)
	case *MethodCall:
		call.Args = append(call.Args, last)
	default:
		p.failf(call.Position(), "`use` needs a call after `<-`, to which it passes the rest of the block")
	}
	return &opener{callback.At, "use", call, &callback.Body}
}

// handleRest makes the statement for a `handle` with no body.
func (p *parser) handleRest(h *Handler) Stmt {
	p.only(DialectCurrent, h.At, "`handle` without `in`")
	p.takeClauses(h)
	handle := &Handle{At: h.At, Handler: h}
	return &opener{h.At, "handle", handle, &handle.Body}
}

// block closes a block: each opener gets the statements after it, and a last expression is the value.
func (p *parser) block(at At, stmts []Stmt) *Block {
	for i, s := range slices.Backward(stmts) {
		switch s := s.(type) {
		case *Import, *Namespace, *Module, *Signature:
			p.errorf(s.Position(), "imports, namespaces, modules and signatures cannot stand inside a block")
		case *opener:
			rest := stmts[i+1:]
			if len(rest) == 0 {
				p.errorf(s.Pos, "this `%s` applies to the rest of its block, but nothing follows it", s.keyword)
				rest = []Stmt{&ExprStmt{s.At, &UnitLit{s.At}}}
			}
			*s.rest = valued(At{rest[0].Position()}, slices.Clone(rest))
			stmts = append(stmts[:i], &ExprStmt{s.At, s.expr})
		}
	}
	return valued(at, stmts)
}

func valued(at At, stmts []Stmt) *Block {
	if n := len(stmts); n > 0 {
		if last, ok := stmts[n-1].(*ExprStmt); ok {
			return &Block{at, stmts[:n-1], last.X}
		}
	}
	return &Block{At: at, Stmts: stmts}
}
