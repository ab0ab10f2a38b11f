package types

import (
	"slices"
	"strings"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
)

// checkCoverage rejects a match that leaves out a variant or a bool, and an arm
// that cannot be reached. Numbers, strings and list lengths need not be covered:
// there, a value that no arm fits is a failure at run time, which a hunt finds.
func (c *checker) checkCoverage(pos diag.Pos, t *core.Type, cases []core.Case, valid bool) {
	if !valid {
		return
	}
	c.checkReachable(cases)
	if t.Kind == core.KindAny && !slices.ContainsFunc(cases, func(k core.Case) bool { return irrefutable(k.Pattern) }) {
		c.errorf(pos, "a match on `any` needs a catch-all arm")
		return
	}
	rows := mapped(cases, func(k core.Case) []core.Pattern { return only(k.Pattern) })
	if len(rows) == 0 {
		c.errorf(pos, "this match on %s is not exhaustive: it has no arms", t)
		return
	}
	search := coverage{budget: 100_000}
	if missing := search.missing(rows, 1); len(missing) > 0 {
		names := mapped(missing, func(row []string) string { return row[0] })
		c.errorf(pos, "this match on %s is not exhaustive: it leaves out `%s`", t, strings.Join(names, "`, `"))
	}
}

func irrefutable(p core.Pattern) bool {
	switch p := p.(type) {
	case *core.BindPattern:
		return true
	case *core.VariantPattern:
		return p.Type.IsRecord() && allIrrefutable(p.Fields)
	}
	return false
}

func allIrrefutable(patterns []core.Pattern) bool {
	return !slices.ContainsFunc(patterns, func(p core.Pattern) bool { return !irrefutable(p) })
}

func (c *checker) checkReachable(cases []core.Case) {
	taken := map[*core.Variant]bool{}
	var rows []*core.RowPattern
	for i, k := range cases {
		if i > 0 && irrefutable(cases[i-1].Pattern) {
			c.errorf(k.Pos, "this arm is unreachable: an earlier one matches every value")
			return
		}
		switch p := k.Pattern.(type) {
		case *core.VariantPattern:
			if taken[p.Variant] {
				c.errorf(k.Pos, "this arm is unreachable: an earlier one matches every `%s`", p.Variant.Name)
			}
			taken[p.Variant] = taken[p.Variant] || allIrrefutable(p.Fields)
		case *core.RowPattern:
			if slices.ContainsFunc(rows, func(earlier *core.RowPattern) bool { return covers(earlier, p) }) {
				c.errorf(k.Pos, "this arm is unreachable: an earlier one matches every record with these fields")
			}
			if allIrrefutable(p.Fields) {
				rows = append(rows, p)
			}
		}
	}
}

func covers(earlier, later *core.RowPattern) bool {
	return (earlier.Open || !later.Open && len(earlier.Names) == len(later.Names)) &&
		!slices.ContainsFunc(earlier.Names, func(name string) bool { return !slices.Contains(later.Names, name) })
}

// coverage searches for values that no row of patterns fits, after Maranget's
// "Warnings for pattern matching". When its budget is spent it finds none.
type coverage struct{ budget int }

// shape is one way to build a value of a finite type.
type shape struct {
	name  string
	arity int
}

// split returns the shapes of p's type and which one p asks for, or nil if p
// is not over a finite type, and so counts as fitting everything.
func split(p core.Pattern) (shapes func() []shape, index int, parts []core.Pattern) {
	switch p := p.(type) {
	case *core.LitPattern:
		if p.Value.Type.Kind == core.KindBool {
			return func() []shape { return []shape{{"false", 0}, {"true", 0}} }, int(p.Value.Int), nil
		}
	case *core.VariantPattern:
		parts = make([]core.Pattern, len(p.Fields))
		for i, f := range p.Variant.Fields {
			parts[f.Slot] = p.Fields[i]
		}
		return func() []shape {
			return mapped(p.Variant.Data.Variants, func(v *core.Variant) shape { return shape{v.Name, len(v.Fields)} })
		}, p.Variant.Tag, parts
	}
	return nil, 0, nil
}

// missing returns examples, each of width values, that no row fits.
func (s *coverage) missing(rows [][]core.Pattern, width int) [][]string {
	if len(rows) == 0 {
		return [][]string{slices.Repeat([]string{"_"}, width)}
	}
	if s.budget -= len(rows) * width; width == 0 || s.budget < 0 {
		return nil
	}
	var shapes []shape
	var general [][]core.Pattern
	specific := map[int][][]core.Pattern{}
	for _, row := range rows {
		all, index, parts := split(row[0])
		if all == nil {
			general = append(general, row[1:])
			continue
		}
		if shapes == nil {
			shapes = all()
		}
		specific[index] = append(specific[index], slices.Concat(parts, row[1:]))
	}
	if shapes == nil {
		shapes = []shape{{"_", 0}}
	}
	var out [][]string
	for i, sh := range shapes {
		next := specific[i]
		for _, row := range general {
			next = append(next, append(make([]core.Pattern, sh.arity), row...))
		}
		if examples := s.missing(next, sh.arity+width-1); len(examples) > 0 {
			text, parts := sh.name, examples[0][:sh.arity]
			if slices.ContainsFunc(parts, func(part string) bool { return part != "_" }) {
				text += "(" + strings.Join(parts, ", ") + ")"
			}
			out = append(out, append([]string{text}, examples[0][sh.arity:]...))
		}
	}
	return out
}
