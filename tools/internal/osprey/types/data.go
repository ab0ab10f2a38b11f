package types

import (
	"slices"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// constructor finds a variant by name. Of several, it prefers that of the type hint.
func (c *checker) constructor(name string, hint *core.Type) *core.Variant {
	variants := c.ctors[name]
	if len(variants) == 0 {
		return nil
	}
	for _, v := range variants {
		if hint != nil && hint.Resolved().Data == v.Data {
			return v
		}
	}
	return variants[len(variants)-1]
}

// instanceOf returns a variant's type: the hint if that is one, or else a fresh instance.
func (c *checker) instanceOf(v *core.Variant, hint *core.Type) *core.Type {
	if hint != nil && hint.Resolved().Data == v.Data {
		return hint.Resolved()
	}
	return v.Data.Of(c.freshList(len(v.Data.Params))...)
}

func fieldInit(f syntax.FieldInit) (string, diag.Pos) { return f.Name, f.Pos }

func (c *checker) construct(e *syntax.Construct, hint *core.Type) core.Expr {
	unique(c, "field", e.Fields, fieldInit)
	variant := c.constructor(e.Name, hint)
	if variant == nil {
		if c.locals[e.Name] != nil || c.global(e.Pos, e.Name) != nil {
			return c.update(e)
		}
		for _, f := range e.Fields {
			c.expr(f.Value, nil)
		}
		c.errorf(e.Pos, "unknown constructor `%s`", e.Name)
		c.suggest(e.Name, keys(c.ctors))
		return c.unknown(e.Pos)
	}
	t := c.instanceOf(variant, hint)
	c.pinTypeArgs(e.Pos, "`"+e.Name+"`", e.TypeArgs, t.Args)
	b := c.builder(e.Pos)
	out := &core.Construct{Node: b.node(t), Variant: variant, Args: make([]core.Expr, len(variant.Fields))}
	var stmts []core.Stmt
	for i, init := range e.Fields {
		at := i
		if i >= len(variant.Fields) || variant.Fields[i].Name != init.Name {
			at = slices.Index(variant.Fields, variant.Field(init.Name))
		}
		if at < 0 {
			c.errorf(init.Pos, "`%s` has no field `%s`", e.Name, init.Name)
			c.suggest(init.Name, fieldNames(variant))
			continue
		}
		out.Args[at] = c.expr(init.Value, t.FieldType(variant.Fields[at]))
		if c.current() && (at != i || len(stmts) > 0) {
			// The current dialect evaluates fields as written, and 0.16 as declared.
			v := temp(typeOf(out.Args[at]))
			stmts = append(stmts, core.Stmt{Var: v, Value: out.Args[at]})
			out.Args[at] = b.ref(v)
		}
	}
	for i, f := range variant.Fields {
		if out.Args[i] == nil {
			out.Args[i] = c.invalid(e.Pos, "`%s` needs the field `%s`", e.Name, f.Name)
		}
	}
	if len(stmts) == 0 {
		return out
	}
	inOrder := make([]core.Stmt, len(e.Fields)-len(stmts))
	for i := range inOrder[:min(len(inOrder), len(out.Args))] {
		inOrder[i] = core.Stmt{Var: temp(typeOf(out.Args[i])), Value: out.Args[i]}
		out.Args[i] = b.ref(inOrder[i].Var)
	}
	return &core.Block{Node: b.node(t), Stmts: append(inOrder, stmts...), Result: out}
}

func fieldNames(v *core.Variant) []string {
	return mapped(v.Fields, func(f *core.Field) string { return f.Name })
}

// update checks `record { field: value }`, a copy with some fields replaced.
func (c *checker) update(e *syntax.Construct) core.Expr {
	base := c.expr(&syntax.Ident{At: e.At, Name: e.Name}, nil)
	args := []core.Expr{base}
	for _, init := range e.Fields {
		t := c.fieldType(init.Pos, typeOf(base), init.Name, fieldUpdate)
		if !c.awaited(t) {
			args = append(args, c.expr(init.Value, t))
			continue
		}
		value := c.expr(init.Value, nil)
		c.require(&constraint{kind: assignable, name: fieldUpdate, in: []*core.Type{typeOf(value), t}, pos: init.Pos})
		args = append(args, value)
	}
	if len(e.Fields) == 0 {
		return base
	}
	return c.builder(e.Pos).overload(typeOf(base), func(b builder, _ *core.Type, args []core.Expr) core.Expr {
		t := typeOf(args[0])
		stmts := mapped(args, func(arg core.Expr) core.Stmt { return core.Stmt{Var: temp(typeOf(arg)), Value: arg} })
		if !b.current() {
			stmts = stmts[:1] // 0.16 evaluates the fields in their declared order
		}
		variant := t.Data.Variants[0]
		fields := mapped(variant.Fields, func(f *core.Field) core.Expr {
			if i := slices.IndexFunc(e.Fields, func(init syntax.FieldInit) bool { return init.Name == f.Name }); i >= 0 {
				value := args[i+1]
				if b.current() {
					value = b.ref(stmts[i+1].Var)
				}
				return b.convert(value, flatten(t.FieldType(f)))
			}
			return b.project(b.ref(stmts[0].Var), f.Name)
		})
		return &core.Block{Node: b.node(t), Stmts: stmts, Result: &core.Construct{Node: b.node(t), Variant: variant, Args: fields}}
	}, args...)
}

// anonymousRecord checks `{ a: 1 }`, which is the declared record that its context asks for, if any.
func (c *checker) anonymousRecord(e *syntax.RecordLit, hint *core.Type) core.Expr {
	if hint != nil && hint.IsRecord() && hint.Data.Name != "" {
		return c.construct(&syntax.Construct{At: e.At, Name: hint.Data.Variants[0].Name, Fields: e.Fields}, hint)
	}
	unique(c, "field", e.Fields, fieldInit)
	return c.rowValue(e.Pos, mapped(e.Fields, func(f syntax.FieldInit) string { return f.Name }),
		mapped(e.Fields, func(f syntax.FieldInit) syntax.Expr { return f.Value }))
}

func (c *checker) rowValue(pos diag.Pos, names []string, values []syntax.Expr) core.Expr {
	args := mapped(values, func(e syntax.Expr) core.Expr { return c.expr(e, nil) })
	t := c.row(names, mapped(args, typeOf))
	return &core.Construct{Node: core.Node{Pos: pos, Type: t}, Variant: t.Data.Variants[0], Args: args}
}

func (c *checker) field(pos diag.Pos, record core.Expr, name string) core.Expr {
	t := c.fieldType(pos, typeOf(record), name, "")
	return c.builder(pos).overload(t, func(b builder, _ *core.Type, args []core.Expr) core.Expr {
		return b.project(args[0], name)
	}, record)
}

func (c *checker) fieldType(pos diag.Pos, record *core.Type, name, user string) *core.Type {
	out := c.fresh()
	c.require(&constraint{kind: hasField, name: name, user: user, in: []*core.Type{record}, out: out, pos: pos})
	return out
}

func (c *checker) solveField(k *constraint, u urgency) bool {
	if isVar(k.in[0]) {
		if u < final {
			return false
		}
		c.unify(k.in[0], c.defaultRecord(k))
	}
	switch t := k.in[0].Resolved(); {
	case t.IsRecord():
		if f := t.Data.Variants[0].Field(k.name); f != nil {
			c.expect(k.pos, k.out, t.FieldType(f))
		} else {
			c.errorf(k.pos, "%s has no field `%s`", t, k.name)
			c.suggest(k.name, fieldNames(t.Data.Variants[0]))
		}
	case t.Kind == core.KindData && inEveryVariant(t.Data, k.name) && (k.user != fieldUpdate || len(t.Data.Variants) == 1):
		for _, v := range t.Data.Variants {
			c.expect(k.pos, k.out, t.FieldType(v.Field(k.name)))
		}
	case t.Kind == core.KindAny:
		c.errorf(k.pos, "cannot read the field `%s` of an `any`: an erased value is read only by matching its structure", k.name)
	default:
		c.errorf(k.pos, "cannot read the field `%s` of %s, which is not a record", k.name, t)
		if t.Kind == core.KindData {
			c.errs.Notef("use `match` to reach the fields of a variant")
		}
	}
	return true
}

func inEveryVariant(data *core.Data, field string) bool {
	return len(data.Variants) > 0 && !slices.ContainsFunc(data.Variants, func(v *core.Variant) bool { return v.Field(field) == nil })
}

// defaultRecord picks a type for a value of which only some fields are known:
// the first declared record that has them all, or else an anonymous one.
func (c *checker) defaultRecord(k *constraint) *core.Type {
	names := []string{k.name}
	for _, other := range c.watchers[k.in[0].Resolved()] {
		if other.kind == hasField && !slices.Contains(names, other.name) {
			names = append(names, other.name)
		}
	}
	if t := c.recordWith(names, true); t != nil {
		return t
	}
	return c.row(names, c.freshList(len(names)))
}

// recordWith returns the first declared record with these fields and, unless open, no others.
func (c *checker) recordWith(names []string, open bool) *core.Type {
	if len(names) == 0 {
		return nil
	}
	for _, data := range c.records[names[0]] {
		v := data.Variants[0]
		if (open || len(v.Fields) == len(names)) && !slices.ContainsFunc(names, func(name string) bool { return v.Field(name) == nil }) {
			return c.instanceOf(v, nil)
		}
	}
	return nil
}
