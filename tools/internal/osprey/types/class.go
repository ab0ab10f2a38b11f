package types

import (
	"slices"
	"strings"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// The classes that operators and statements ask for, beside those of builtins.
const (
	addable      builtin.Class = "addable"
	ordered      builtin.Class = "ordered"
	floatOperand builtin.Class = "float operand"
	divisible    builtin.Class = "divisible"
	// reportable admits what a test's body may give: anything but a Verdict of the wrong shape.
	reportable builtin.Class = "reportable"
	// pinned admits every type. It marks one that the code depends on, so that a
	// value computed once is not used at several.
	pinned builtin.Class = "pinned"
	// interpolated admits what can be printed, and a Fiber, which shows as its number.
	interpolated builtin.Class = "interpolated"
	// fieldless, followed by a name, admits every type without that field.
	fieldless builtin.Class = "without "
)

// class describes a set of types.
type class struct {
	kinds []core.Kind
	// deep admits a container or declared type if it admits all the parts.
	deep     func(*core.Type) bool
	except   func(*core.Type) bool // what it refuses of its kinds; may be nil
	describe string
	fallback *core.Type // for a variable that nothing decides; nil leaves it to become int
}

var (
	numbers = []core.Kind{core.KindInt, core.KindFloat}
	basics  = []core.Kind{core.KindInt, core.KindFloat, core.KindBool, core.KindString}
	shown   = append([]core.Kind{core.KindUnit, core.KindAny, core.KindOpaque}, basics...)
)

var classes = map[builtin.Class]class{
	builtin.Sized:    {kinds: []core.Kind{core.KindString, core.KindList, core.KindMap}, describe: "a string, a List or a Map", fallback: core.String},
	builtin.Numeric:  {kinds: numbers, describe: "an int or a float"},
	builtin.Sortable: {kinds: []core.Kind{core.KindInt, core.KindString}, describe: "ints or strings"},
	builtin.Scalar:   {kinds: basics[:3], describe: "elements of type int, float or bool"},
	builtin.Integer:  {kinds: numbers[:1], describe: "an integer"},
	floatOperand:     {kinds: numbers, except: (*core.Type).IsSized, describe: "an int or a float", fallback: core.Float},
	divisible:        {kinds: numbers, except: isSizedFloat, describe: "an int or a float"},
	addable:          {kinds: append([]core.Kind{core.KindString, core.KindList, core.KindMap}, numbers...), describe: "numbers, strings, lists or maps"},
	ordered:          {kinds: basics, describe: "ints, floats, strings or bools"},
	builtin.Printable: {kinds: shown, describe: "a value that can be printed",
		deep: func(t *core.Type) bool {
			return t.Kind == core.KindData || t.Kind == core.KindList || t.Kind == core.KindMap
		}},
	builtin.Assertable: {kinds: shown, describe: "a value that can be printed",
		deep: func(t *core.Type) bool { return t.Kind == core.KindData || t.Kind == core.KindList }},
	builtin.Structural: {kinds: basics, describe: "data without functions, handles, `any` or Result",
		deep: func(t *core.Type) bool {
			return t.Kind == core.KindData && !t.IsResult() || t.Kind == core.KindList || t.Kind == core.KindMap
		}},
	builtin.Equatable: {kinds: basics, describe: "ints, floats, strings, bools or unions without payloads (structuralEquals compares the rest)",
		deep: func(t *core.Type) bool {
			return t.Kind == core.KindData && t.Data.Form == core.FormUnion &&
				!slices.ContainsFunc(t.Data.Variants, func(v *core.Variant) bool { return len(v.Fields) > 0 })
		}},
}

// classes016 holds the classes that differ in the 0.16 dialect.
var classes016 = map[builtin.Class]class{
	builtin.Printable:  {kinds: shown, deep: (*core.Type).IsResult, describe: "a number, bool, string, `any` or Result of those"},
	builtin.Assertable: {kinds: shown, deep: (*core.Type).IsResult, describe: "a number, bool, string, `any` or Result of those"},
	builtin.Equatable: {describe: "values other than a Result or `any`", kinds: append([]core.Kind{core.KindUnit, core.KindPtr,
		core.KindList, core.KindMap, core.KindData, core.KindOpaque, core.KindFunc, core.KindFiber, core.KindChannel}, basics...)},
}

// demand requires t to be in a class, on behalf of the builtin or operator user.
func (c *checker) demand(pos diag.Pos, name builtin.Class, user string, t *core.Type) {
	c.require(&constraint{kind: inClass, name: string(name), user: user, in: []*core.Type{t}, pos: pos})
}

// derive is demand for a requirement that follows from another constraint.
func (c *checker) derive(from *constraint, name builtin.Class, t *core.Type) {
	c.require(&constraint{kind: inClass, name: string(name), user: from.user, in: []*core.Type{t}, pos: from.pos, origin: from.origin})
}

func (c *checker) solveClass(k *constraint, u urgency) bool {
	name, t := builtin.Class(k.name), k.in[0].Resolved()
	rule, ok := classes016[name]
	if !ok || c.current() {
		rule = classes[name]
	}
	field, isFieldless := strings.CutPrefix(k.name, string(fieldless))
	switch {
	case t.Kind == core.KindVar:
		if u == final && rule.fallback != nil {
			c.unify(t, rule.fallback)
		}
		return u == final
	case name == pinned:
		c.eachVar(t, func(v *core.Type) { c.derive(k, pinned, v) })
	case name == interpolated:
		if t.Kind != core.KindFiber {
			c.derive(k, builtin.Printable, t)
		}
	case name == reportable:
		if t.Kind == core.KindData && syntax.BaseName(t.Data.Name) == "Verdict" && !isVerdict(t.Data) {
			c.errorf(k.pos, "`test` needs a Verdict of exactly Pass, Fail and Skip, each with at most one field")
		}
	case isFieldless:
		if t.IsRecord() && t.Data.Variants[0].Field(field) != nil {
			c.errorf(k.pos, "`.%s(…)` could be the field of %s or the function: annotate the receiver's type", field, t)
		}
	case !c.admits(k, rule, t, map[*core.Data]bool{}):
		c.errorf(k.pos, "`%s` needs %s, found %s", k.user, rule.describe, t)
		if rule.except != nil && t.IsSized() {
			c.errs.Notef("for arithmetic in %s, annotate the operand with that type", t)
		}
	}
	return true
}

func isVerdict(data *core.Data) bool {
	states := mapped(data.Variants, func(v *core.Variant) string { return syntax.BaseName(v.Name) })
	slices.Sort(states)
	return slices.Equal(states, []string{"Fail", "Pass", "Skip"}) &&
		!slices.ContainsFunc(data.Variants, func(v *core.Variant) bool { return len(v.Fields) > 1 })
}

// admits reports whether t is in the class, leaving a constraint on each variable in it.
func (c *checker) admits(k *constraint, rule class, t *core.Type, seen map[*core.Data]bool) bool {
	t = t.Resolved()
	switch {
	case t.Kind == core.KindVar:
		if t.Level != genericLevel {
			c.derive(k, builtin.Class(k.name), t)
		}
		return true
	case slices.Contains(rule.kinds, t.Kind):
		return rule.except == nil || !rule.except(t)
	case rule.deep == nil || !rule.deep(t):
		return false
	}
	c.ground(t) // refuses a type that is too large to walk
	parts := slices.Clone(t.Args)
	if t.IsResult() && !c.current() {
		parts = parts[:1]
	}
	if t.Kind == core.KindData && !seen[t.Data] {
		seen[t.Data] = true
		for _, v := range t.Data.Variants {
			for _, f := range v.Fields {
				parts = append(parts, f.Type)
			}
		}
	}
	return !slices.ContainsFunc(parts, func(part *core.Type) bool { return !c.admits(k, rule, part, seen) })
}
