package types

import (
	"slices"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/syntax"
)

// A capability's type says where it was made, and its requests carry that as one more type
// argument. So the proof of effects tells capabilities apart as it does Store<int> from Store<bool>.

func capabilityOf(effect, origin *core.Type) *core.Type {
	return &core.Type{Kind: core.KindOpaque, Name: core.Capability, Args: []*core.Type{effect, origin}}
}

func effectType(effect *core.Effect, args []*core.Type) *core.Type {
	return &core.Type{Kind: core.KindOpaque, Name: effect.Name, Args: args}
}

func (c *checker) capability(e *syntax.Instance) core.Expr {
	s, ok := c.effectRef(e.Effect)
	if !ok {
		return c.unknown(e.Pos)
	}
	if s.effect.Static {
		c.errorf(e.Pos, "effect `%s` is static, so it has no instances at run time", s.effect.Name)
	}
	t := capabilityOf(effectType(s.effect, s.args), &core.Type{Kind: core.KindOpaque, Name: "@" + e.Pos.String()})
	c.demand(e.Pos, pinned, "", t)
	return &core.Instance{Node: core.Node{Pos: e.Pos, Type: t}}
}

// target resolves what `perform`, `handle` or `mask` names: a capability, or else an effect. The
// operations that it is used with tell the effect of a parameter that has no written type.
func (c *checker) target(ref syntax.EffectRef, operations ...string) (effectScope, bool) {
	if !c.current() || c.locals[ref.Name] == nil && c.global(ref.Pos, ref.Name) == nil {
		return c.effectRef(ref)
	}
	c.pinTypeArgs(ref.Pos, "a capability", ref.Args, nil)
	value := c.expr(&syntax.Ident{At: ref.At, Name: ref.Name}, nil)
	if isVar(typeOf(value)) {
		effect := c.onlyEffectWith(operations)
		if effect == nil {
			c.errorf(ref.Pos, "cannot tell which effect `%s` is an instance of: annotate it as `Capability<Effect>`", ref.Name)
			return effectScope{}, false
		}
		c.unify(typeOf(value), capabilityOf(effectType(effect, c.freshList(len(effect.Params))), c.fresh()))
	}
	t := typeOf(value)
	if t.IsCapability() {
		of := t.Args[0].Resolved()
		if effect := c.effects[of.Name]; effect != nil && len(of.Args) == len(effect.Params) {
			return effectScope{effect: effect, args: append(slices.Clip(of.Args), t.Args[1]), instance: value}, true
		}
	}
	c.errorf(ref.Pos, "`%s` is neither an effect nor a capability: it has type %s", ref.Name, t)
	return effectScope{}, false
}

// onlyEffectWith gives the effect that has all the operations, or nil unless there is exactly one.
func (c *checker) onlyEffectWith(operations []string) *core.Effect {
	fitting := slices.DeleteFunc(slices.Clone(c.prog.Effects), func(effect *core.Effect) bool {
		return effect == c.prog.Arith || slices.ContainsFunc(operations, func(name string) bool {
			return !slices.ContainsFunc(effect.Ops, func(op *core.Op) bool { return op.Name == name })
		})
	})
	if len(fitting) != 1 {
		return nil
	}
	return fitting[0]
}

func (c *checker) mask(e *syntax.Mask, hint *core.Type) core.Expr {
	s, ok := c.target(e.Effect)
	if !ok {
		return c.infer(e.Body, hint)
	}
	c.adoptScope(s)
	c.scopes = append(c.scopes, s)
	body := c.newJoin(hint).add(e.Body)
	c.scopes = c.scopes[:len(c.scopes)-1]
	c.useEffect(e.Pos, s)
	return &core.Handle{
		Node: core.Node{Pos: e.Pos, Type: typeOf(body)}, Effect: s.effect, TypeArgs: s.args, Body: body, Instance: s.instance, Mask: true,
	}
}

// maxMasks bounds the count of masks, which a recursion could raise for ever. No handler answers a
// request that has reached it.
const maxMasks = 8

// mask follows a `mask`: the requests of its effect have one more handler to skip.
func (a *activation) mask(e *core.Handle, out requests) value {
	inner := requests{}
	result := a.eval(e.Body, inner)
	for r, s := range inner {
		if r.op.Effect == e.Effect && r.args == core.Key(e.TypeArgs...) {
			r.masks = min(r.masks+1, maxMasks)
		}
		out.add(r, s)
	}
	return result
}

// skip passes on the masked requests that a handler would otherwise answer.
func (a *activation) skip(e *core.Handle, masked, out requests) {
	for _, r := range masked.sorted() {
		s := masked[r]
		if e.Static {
			a.faults.Addf(s.here, "a `mask` of `%s` cannot skip a static handler, which is gone before the program runs", e.Effect.Name)
		}
		if r.masks < maxMasks {
			r.masks--
		}
		out.add(r, s)
	}
}
