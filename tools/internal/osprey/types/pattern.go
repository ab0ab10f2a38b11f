package types

import (
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// maxAlternatives bounds the cases that the `|` patterns of one arm expand to.
const maxAlternatives = 1000

func (c *checker) match(e *syntax.Match, hint *core.Type) core.Expr {
	b := c.builder(e.Pos)
	value := c.expr(e.X, nil)
	if t := typeOf(value); c.wantsResult(e, t) {
		value = b.wrap(c.result.Of(t, c.builtinErr), core.TagSuccess, value)
	}
	subject := temp(typeOf(value))
	bodies := c.newJoin(hint)
	out := &core.Match{Node: b.node(bodies.typ), Value: value}
	valid, named, closed := true, false, false
	for _, arm := range e.Arms {
		leave := c.enter()
		errs := len(c.errs)
		p := &patternChecker{checker: c, vars: map[string]*core.Var{}}
		alternatives := p.check(arm.Pattern, subject.Type)
		valid = valid && len(c.errs) == errs
		c.solve()
		var whole *core.Var
		if record, ok := arm.Pattern.(*syntax.RecordPat); ok && record.Binder != "" {
			whole, named = &core.Var{Name: record.Binder, Type: subject.Type}, true
			c.bind(whole)
		}
		body := bodies.add(arm.Body)
		if whole != nil {
			body = &core.Block{Node: *body.Head(), Stmts: []core.Stmt{{Var: whole, Value: b.ref(subject)}}, Result: body}
		}
		leave()
		if closed {
			continue
		}
		_, closed = arm.Pattern.(*syntax.TypedPat) // it fits every value, yet arms may follow it
		// The alternatives share their variables and body; Instantiate copies those for each.
		for _, pattern := range alternatives {
			out.Cases = append(out.Cases, core.Case{Pos: arm.Pos, Pattern: pattern, Body: body})
		}
	}
	c.checkCoverage(e.Pos, subject.Type.Resolved(), out.Cases, valid)
	if !named {
		return out
	}
	out.Value = b.ref(subject)
	return &core.Block{Node: out.Node, Stmts: []core.Stmt{{Var: subject, Value: value}}, Result: out}
}

// wantsResult reports whether Result's patterns are matched against a plain value,
// which then counts as a Success.
func (c *checker) wantsResult(e *syntax.Match, t *core.Type) bool {
	return !isVar(t) && !t.IsResult() && slices.ContainsFunc(e.Arms, func(arm syntax.Arm) bool {
		p, ok := arm.Pattern.(*syntax.CtorPat)
		return ok && c.constructor(p.Name, t) != nil && c.constructor(p.Name, t).Data == c.result
	})
}

// patternChecker checks the pattern of one arm, and binds its variables.
type patternChecker struct {
	*checker
	vars  map[string]*core.Var
	bound []string // the names that the alternative in hand binds
	depth int
}

func only(p core.Pattern) []core.Pattern { return []core.Pattern{p} }

func (p *patternChecker) variable(pos diag.Pos, name string, t *core.Type) *core.BindPattern {
	if name == syntax.Wildcard {
		return &core.BindPattern{}
	}
	if slices.Contains(p.bound, name) {
		p.errorf(pos, "this pattern binds `%s` more than once", name)
	} else if v := p.vars[name]; v != nil {
		p.expect(pos, v.Type, t)
	} else {
		p.vars[name] = &core.Var{Name: name, Type: t}
		p.bind(p.vars[name])
	}
	p.bound = append(p.bound, name)
	return &core.BindPattern{Var: p.vars[name]}
}

// check returns the alternatives that a pattern stands for.
func (p *patternChecker) check(pattern syntax.Pattern, t *core.Type) []core.Pattern {
	t = t.Resolved()
	switch pat := pattern.(type) {
	case *syntax.LiteralPat:
		lit, ok := p.fitLiteral(p.infer(pat.Value, nil), t).(*core.Lit)
		if ok && p.fits(pat.Pos, "a literal", t, lit.Type) {
			return only(&core.LitPattern{Value: lit})
		}
	case *syntax.NamePat:
		if p.constructor(pat.Name, t) != nil || syntax.IsUpper(pat.Name) && (t.Kind == core.KindData || p.current()) {
			return p.variant(&syntax.CtorPat{At: pat.At, Name: pat.Name}, t)
		}
		return only(p.variable(pat.Pos, pat.Name, t))
	case *syntax.TypedPat:
		written := p.annotation(pat.Type)
		namesVariant := p.constructor(written.Name, t) != nil
		if p.current() && !namesVariant || t.Kind == core.KindAny {
			p.fits(pat.Pos, "a typed", t, written)
		} else {
			p.unify(t, written) // 0.16 neither checks nor tests the type
		}
		return only(p.variable(pat.Pos, pat.Name, t))
	case *syntax.CtorPat:
		return p.variant(pat, t)
	case *syntax.RecordPat:
		if pat.Binder != "" && p.depth > 0 {
			p.errorf(pat.Pos, "only a whole arm's record pattern can have a name")
		}
		return p.record(pat, t)
	case *syntax.TuplePat:
		return p.tuple(pat, t)
	case *syntax.ListPat:
		return p.list(pat, t)
	case *syntax.OrPat:
		return p.alternatives(pat, t)
	}
	return only(&core.BindPattern{})
}

// fits checks that a pattern of type found can test a value of type t.
func (p *patternChecker) fits(pos diag.Pos, what string, t, found *core.Type) bool {
	switch {
	case t.Kind == core.KindAny && found.Kind != core.KindAny:
		p.errorf(pos, "%s pattern cannot test an `any`: an erased value is read only by matching its structure", what)
	case !p.unify(t, found):
		p.errorf(pos, "this pattern is for %s, but the value is %s", found, t)
	default:
		return true
	}
	return false
}

// product checks sub-patterns, of which nil is a wildcard, and combines their alternatives.
func (p *patternChecker) product(parts []syntax.Pattern, types []*core.Type, build func([]core.Pattern) core.Pattern) []core.Pattern {
	p.depth++
	rows := [][]core.Pattern{nil}
	for i, part := range parts {
		alternatives := p.check(part, types[i])
		if len(rows)*len(alternatives) > maxAlternatives {
			p.fatalf(part.Position(), "this pattern has more than %d alternatives", maxAlternatives)
		}
		var next [][]core.Pattern
		for _, row := range rows {
			for _, alternative := range alternatives {
				if len(alternatives) > 1 {
					row = slices.Clip(row)
				}
				next = append(next, append(row, alternative))
			}
		}
		rows = next
	}
	p.depth--
	return mapped(rows, build)
}

func (p *patternChecker) alternatives(pat *syntax.OrPat, t *core.Type) []core.Pattern {
	var out []core.Pattern
	var first []string
	mark := len(p.bound)
	p.depth++
	for i, alternative := range pat.Alts {
		p.bound = p.bound[:mark]
		out = append(out, p.check(alternative, t)...)
		if names := slices.Sorted(slices.Values(p.bound[mark:])); i == 0 {
			first = names
		} else if !slices.Equal(first, names) {
			p.errorf(alternative.Position(), "every alternative of a pattern must bind the same names")
		}
	}
	p.depth--
	return out
}

func subPattern(f syntax.FieldPat) syntax.Pattern {
	if f.Pattern == nil {
		return &syntax.NamePat{At: f.At, Name: f.Name}
	}
	return f.Pattern
}

// recover binds the variables of a pattern that is in error, so that their uses are not.
func (p *patternChecker) recover(args []syntax.Pattern, fields []syntax.FieldPat) []core.Pattern {
	for _, part := range slices.Concat(args, mapped(fields, subPattern)) {
		p.check(part, p.fresh())
	}
	return only(&core.BindPattern{})
}

func (p *patternChecker) variant(pat *syntax.CtorPat, t *core.Type) []core.Pattern {
	variant := p.constructor(pat.Name, t)
	if variant == nil {
		if t.Kind == core.KindData {
			p.errorf(pat.Pos, "%s has no variant `%s`", t, pat.Name)
			p.suggest(pat.Name, mapped(t.Data.Variants, func(v *core.Variant) string { return v.Name }))
		} else {
			p.errorf(pat.Pos, "unknown constructor `%s`", pat.Name)
			p.suggest(pat.Name, keys(p.ctors))
		}
		return p.recover(pat.Args, pat.Fields)
	}
	own := p.instanceOf(variant, t)
	if k := p.producer[t]; k != nil && own.IsResult() {
		p.producer[own.Elem()] = k
	}
	if !p.fits(pat.Pos, "a constructor", t, own) {
		return p.recover(pat.Args, pat.Fields)
	}
	if len(pat.Args) > len(variant.Fields) || p.current() && len(pat.Args) > 0 && len(pat.Args) < len(variant.Fields) {
		p.errorf(pat.Pos, "`%s` has %s, but this pattern has %d", pat.Name, plural(len(variant.Fields), "field"), len(pat.Args))
		return p.recover(pat.Args, pat.Fields)
	}
	for _, arg := range pat.Args {
		switch arg.(type) {
		case *syntax.NamePat, *syntax.WildcardPat:
		default:
			if !p.current() {
				p.errorf(arg.Position(), "the 0.16 dialect has no nested patterns: bind the payload and match it again")
			}
		}
	}
	return p.payload(own, variant, pat.Args, pat.Fields)
}

func (p *patternChecker) payload(t *core.Type, variant *core.Variant, args []syntax.Pattern, fields []syntax.FieldPat) []core.Pattern {
	parts := make([]syntax.Pattern, len(variant.Fields))
	copy(parts, args)
	for _, f := range fields {
		at := slices.Index(variant.Fields, variant.Field(f.Name))
		if at < 0 && t.IsResult() && len(fields) == 1 {
			at = 0 // a Result's payload may be bound under any name
		}
		switch {
		case at < 0:
			p.errorf(f.Pos, "%s has no field `%s`", describeVariant(t, variant), f.Name)
			p.suggest(f.Name, fieldNames(variant))
			p.recover(nil, []syntax.FieldPat{f})
		case parts[at] != nil:
			p.errorf(f.Pos, "field `%s` is named more than once", f.Name)
		default:
			parts[at] = subPattern(f)
		}
	}
	return p.product(parts, mapped(variant.Fields, t.FieldType), func(row []core.Pattern) core.Pattern {
		return &core.VariantPattern{Type: t, Variant: variant, Fields: row}
	})
}

func describeVariant(t *core.Type, v *core.Variant) string {
	if t.IsRecord() {
		return t.String()
	}
	return "`" + v.Name + "`"
}

func (p *patternChecker) record(pat *syntax.RecordPat, t *core.Type) []core.Pattern {
	names := mapped(pat.Fields, func(f syntax.FieldPat) string { return f.Name })
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
		unique(p.checker, "field", pat.Fields, func(f syntax.FieldPat) (string, diag.Pos) { return f.Name, f.Pos })
		p.variable(pat.Pos, names[0], p.fresh())
		return only(&core.BindPattern{})
	}
	if t.Kind == core.KindAny {
		types := mapped(names, func(string) *core.Type { return core.Any })
		return p.product(mapped(pat.Fields, subPattern), types, func(row []core.Pattern) core.Pattern {
			return &core.RowPattern{Names: names, Fields: row, Open: pat.Open}
		})
	}
	if guess := p.recordWith(names, pat.Open); isVar(t) && guess != nil {
		p.unify(t, guess)
	}
	if t = t.Resolved(); !t.IsRecord() {
		p.errorf(pat.Pos, "this pattern needs a record or an `any`, found %s", t)
		return p.recover(nil, pat.Fields)
	}
	variant := t.Data.Variants[0]
	missing := slices.DeleteFunc(fieldNames(variant), func(name string) bool { return slices.Contains(names, name) })
	if !pat.Open && len(missing) > 0 && len(missing)+len(names) == len(variant.Fields) {
		p.errorf(pat.Pos, "this pattern leaves out `%s` of %s: name every field, or end it with `..`", strings.Join(missing, "`, `"), t)
	}
	return p.payload(t, variant, nil, pat.Fields)
}

func (p *patternChecker) tuple(pat *syntax.TuplePat, t *core.Type) []core.Pattern {
	if t.Kind != core.KindAny {
		own := p.row(nil, p.freshList(len(pat.Elems)))
		if !p.fits(pat.Pos, "a tuple", t, own) {
			return p.recover(pat.Elems, nil)
		}
		return p.payload(own, own.Data.Variants[0], pat.Elems, nil)
	}
	row := &syntax.RecordPat{At: pat.At}
	for i, elem := range pat.Elems {
		row.Fields = append(row.Fields, syntax.FieldPat{At: pat.At, Name: strconv.Itoa(i), Pattern: elem})
	}
	return p.record(row, t)
}

func (p *patternChecker) list(pat *syntax.ListPat, t *core.Type) []core.Pattern {
	own := core.Of(core.KindList, p.fresh())
	p.fits(pat.Pos, "a list", t, own)
	var rest *core.BindPattern
	if pat.Rest != "" {
		rest = p.variable(pat.Pos, pat.Rest, own)
	}
	types := mapped(pat.Elems, func(syntax.Pattern) *core.Type { return own.Elem() })
	return p.product(pat.Elems, types, func(row []core.Pattern) core.Pattern { return &core.ListPattern{Elems: row, Rest: rest} })
}
