package search

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"rules_hunt/tools/internal/prove/check"
)

// A Cut is a loop or recursion with what was proved of it, in one of the contexts that reach it.
type Cut struct {
	At                  check.Position
	Recursive           bool
	Unrolled            bool // to its end
	Turns               int  // of the induction
	Depth               int64
	Invariants, Ensures []string
}

// describe lists the cuts of the current derivation. Contexts with the same description count once.
func (s *searcher) describe(held []*candidate) (cuts []Cut) {
	for _, site := range s.derived.Sites {
		cut := Cut{At: site.At, Recursive: site.Recursive, Unrolled: site.Entry == nil, Turns: site.Plan.Rehearsed + 1, Depth: site.Plan.Depth}
		w := writer{func(p check.Place) string { return s.notes.placeName(site, p) }, func(o string) string { return s.notes.objectName(site.Object(o)) }, site}
		for _, c := range held {
			switch {
			case c.key != site.Key:
			case c.ensured:
				cut.Ensures = include(cut.Ensures, w.formula(c.Formula))
			default:
				cut.Invariants = include(cut.Invariants, w.formula(c.Formula))
			}
		}
		if !slices.ContainsFunc(cuts, func(other Cut) bool { return fmt.Sprint(other) == fmt.Sprint(cut) }) {
			cuts = append(cuts, cut)
		}
	}
	return cuts
}

// identity is the same for candidates that say the same of one site.
func (c *candidate) identity() string {
	return fmt.Sprint(c.key, c.ensured, writer{func(p check.Place) string { return fmt.Sprint(p) }, func(o string) string { return o }, nil}.formula(c.Formula))
}

// A writer spells formulas in the syntax of hints.
type writer struct {
	place  func(check.Place) string
	object func(string) string
	site   *check.Site // nil if only the identity matters
}

func (w writer) formula(f check.Formula) string {
	switch f := f.(type) {
	case check.AtMost:
		return w.comparison(f, "<=")
	case check.Equal:
		return w.comparison(f, "==")
	case check.Unequal:
		return w.comparison(f, "!=")
	case check.And:
		return w.list(f, " && ")
	case check.Or:
		return w.list(f, " || ")
	case check.Points:
		return map[bool]string{true: "!"}[f.Not] + "points(" + w.cell(check.Now{Cell: f.Cell}) + ")"
	case check.Initialised:
		return fmt.Sprintf("initialised(%s, %s)", w.object(f.Object), w.number(f.Offset))
	case check.All:
		return fmt.Sprintf("all(%s, k, %s)", w.object(f.Object), w.formula(f.Body))
	}
	return fmt.Sprint(f)
}

func (w writer) list(formulas []check.Formula, separator string) string {
	var parts []string
	for _, f := range formulas {
		text := w.formula(f)
		if _, isOr := f.(check.Or); isOr && separator == " && " {
			text = "(" + text + ")"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, separator)
}

// A combination is a sum of multiples of named numbers. The constant has the empty name.
type combination struct {
	names   []string
	factors map[string]*big.Int
}

func (w writer) gather(into *combination, n check.Number, factor *big.Int) {
	name := ""
	switch n := n.(type) {
	case check.Constant:
		factor = new(big.Int).Mul(factor, n.Int)
	case check.Add:
		for _, part := range n {
			w.gather(into, part, factor)
		}
		return
	case check.Multiply:
		if k, isConstant := n[0].(check.Constant); isConstant {
			w.gather(into, n[1], new(big.Int).Mul(factor, k.Int))
			return
		}
		name = w.operand(n[0]) + "*" + w.operand(n[1])
	case check.Old:
		if w.isCell(n.Place) && w.site.Evaluate(n, w.site.Head).IsConst() {
			factor = new(big.Int).Mul(factor, w.site.Evaluate(n, w.site.Head).Const)
		} else {
			name = w.atom(n)
		}
	default:
		name = w.atom(n)
	}
	if into.factors[name] == nil {
		into.names, into.factors[name] = append(into.names, name), new(big.Int)
	}
	into.factors[name].Add(into.factors[name], factor)
}

// side writes the terms that have a sign, with the constant last.
func (c *combination) side(sign int) (parts []string) {
	for _, name := range append(slices.DeleteFunc(slices.Clone(c.names), func(name string) bool { return name == "" }), "") {
		if factor := c.factors[name]; factor != nil && factor.Sign() == sign {
			parts = append(parts, strings.TrimPrefix(strings.TrimSuffix(fmt.Sprintf("%v*%s", new(big.Int).Abs(factor), name), "*"), "1*"))
		}
	}
	if len(parts) == 0 && sign > 0 {
		return []string{"0"}
	}
	return parts
}

func (w writer) comparison(sides [2]check.Number, operator string) string {
	c, one := &combination{factors: map[string]*big.Int{}}, big.NewInt(1)
	w.gather(c, check.Add{sides[0], times(-1, sides[1])}, one)
	if constant := c.factors[""]; operator == "<=" && constant != nil && constant.Cmp(one) == 0 {
		operator, c.factors[""] = "<", nil
	}
	right := strings.Join(c.side(-1), " + ")
	if right == "" {
		right = "0"
	}
	return strings.Join(c.side(1), " + ") + " " + operator + " " + right
}

func (w writer) number(n check.Number) string {
	c := &combination{factors: map[string]*big.Int{}}
	w.gather(c, n, big.NewInt(1))
	return strings.Join(append([]string{strings.Join(c.side(1), " + ")}, c.side(-1)...), " - ")
}

func (w writer) operand(n check.Number) string {
	text := w.number(n)
	if strings.Contains(text, " ") {
		return "(" + text + ")"
	}
	return text
}

func (w writer) isCell(p check.Place) bool {
	return w.site != nil && slices.ContainsFunc(w.site.Plan.Cells, func(c check.Cell) bool { return c.Place == p })
}

func (w writer) cell(n check.Now) string {
	if w.site == nil {
		return fmt.Sprint(n)
	}
	return w.read(w.place(w.site.Plan.Cells[n.Cell].Place), n.As)
}

func (w writer) read(name string, as check.As) string {
	if as == check.Offset {
		return "offset(" + name + ")"
	}
	return name
}

func (w writer) atom(n check.Number) string {
	switch n := n.(type) {
	case check.Now:
		return w.cell(n)
	case check.Before:
		return "before(" + w.cell(check.Now(n)) + ")"
	case check.Old:
		if w.isCell(n.Place) {
			return "old(" + w.read(w.place(n.Place), n.As) + ")"
		}
		return w.read(w.place(n.Place), n.As)
	case check.Terminator:
		return "terminator(" + w.place(n.Place) + ")"
	case check.SizeOf:
		return "bytes(" + w.object(n.Object) + ")"
	case check.Element:
		return fmt.Sprintf("u%d(%s, %s)", 8*n.Size, w.object(n.Object), w.number(n.Offset))
	case check.Quotient:
		return fmt.Sprintf("(%s / %d)", w.operand(n.Of), n.By)
	case check.Remainder:
		return fmt.Sprintf("(%s %% %d)", w.operand(n.Of), n.By)
	}
	return "k"
}
