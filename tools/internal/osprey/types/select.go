package types

import (
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/syntax"
)

// selection checks a `select`. It becomes a block that evaluates every operand,
// and then a match on the place of the first channel that is ready.
func (c *checker) selection(e *syntax.Select, hint *core.Type) core.Expr {
	b, bodies := c.builder(e.Pos), c.newJoin(hint)
	out := &core.Block{}
	operand := func(x syntax.Expr, want *core.Type) *core.Var {
		v := temp(want)
		out.Stmts = append(out.Stmts, core.Stmt{Var: v, Value: c.expr(x, want)})
		return v
	}
	channels := &core.List{Node: b.node(core.Of(core.KindList, core.Ptr))}
	sends := &core.List{Node: b.node(core.Of(core.KindList, core.Bool))}
	var millis core.Expr = b.integer(0)
	var cases, otherwise []core.Case
	for _, arm := range e.Arms {
		at := c.builder(arm.Pos)
		if arm.Op == nil {
			if arm.Timeout != nil {
				millis = at.ref(operand(arm.Timeout, core.Int))
			}
			if otherwise = append(otherwise, at.when(&core.BindPattern{}, bodies.add(arm.Body))); len(otherwise) > 1 {
				c.errorf(arm.Pos, "a `select` takes only one `timeout` or `_` arm")
			}
			continue
		}
		item := c.fresh()
		var channel *core.Var
		var done core.Stmt
		switch op := arm.Op.(type) {
		case *syntax.Send:
			channel = operand(op.Chan, core.Of(core.KindChannel, item))
			done.Value = at.builtin("sendNow", core.Unit, at.ref(channel), at.ref(operand(op.Value, item)))
		case *syntax.Recv:
			channel = operand(op.Chan, core.Of(core.KindChannel, item))
			done = core.Stmt{Var: &core.Var{Name: arm.Binder, Type: item}, Value: at.builtin("recvNow", item, at.ref(channel))}
		}
		leave := c.enter()
		if arm.Binder != "" {
			c.bind(done.Var)
		}
		body := bodies.add(arm.Body)
		leave()
		cases = append(cases, at.when(&core.LitPattern{Value: at.integer(int64(len(cases)))},
			&core.Block{Node: at.node(typeOf(body)), Stmts: []core.Stmt{done}, Result: body}))
		channels.Elems = append(channels.Elems, at.builtin("channelAddress", core.Ptr, at.ref(channel)))
		sends.Elems = append(sends.Elems, at.boolean(done.Var == nil))
	}
	if len(cases) == 0 {
		return c.invalid(e.Pos, "a `select` needs a `send` or `recv` arm")
	}
	out.Node = b.node(bodies.typ)
	out.Result = &core.Match{Node: out.Node, Cases: append(cases, otherwise...),
		Value: b.builtin("firstReady", core.Int, channels, sends, b.boolean(len(otherwise) > 0), millis)}
	return out
}
