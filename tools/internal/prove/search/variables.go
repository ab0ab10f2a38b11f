package search

import (
	"math/big"
	"slices"

	"rules_hunt/tools/internal/prove/check"
	"rules_hunt/tools/internal/prove/term"
)

// A variable is a cell that changes, with the value that it started from, if it has one.
type variable struct {
	check.Now
	old      check.Number
	nullable bool
}

// The most things that stay fixed, and constants, that a loop's guesses mention.
const maxFixed, maxConstants = 8, 10

func (s *searcher) reading(site *check.Site, i int, cell check.Cell) check.As {
	switch {
	case len(site.Head.Cells[i].Targets) > 0:
		return check.Offset
	case cell.Signed:
		return check.Signed
	}
	return check.Unsigned
}

// variables lists the cells on which some check depends, for the invariants or for what is ensured.
func (s *searcher) variables(site *check.Site, ensured bool) (found []variable) {
	for i, cell := range site.Plan.Cells {
		v := variable{Now: check.Now{Cell: i, As: s.reading(site, i, cell)}, nullable: cell.Plain}
		switch {
		case cell.Object == "" && ensured != (cell.Place == check.Result), !site.Recursive && !s.matters(site.Head.Cells[i]):
			continue
		case !ensured:
			v.old = check.Old{Place: cell.Place, As: v.As}
		case cell.Place != check.Result:
			v.old = check.Before(v.Now)
		}
		found = append(found, v)
	}
	return found
}

func (s *searcher) matters(v check.Value) bool {
	found := false
	v.Bits.Walk(map[*term.Term]bool{}, func(x *term.Term) { found = found || x.Op == term.Unknown && s.relevant[x] })
	return found
}

// findRelevant marks what the checks are made of, and all that flows into that through a cell.
func (s *searcher) findRelevant() {
	s.relevant = map[*term.Term]bool{}
	var mark func(x *term.Term)
	mark = func(x *term.Term) {
		x.Walk(s.relevant, func(part *term.Term) {
			for _, fact := range part.Facts {
				mark(fact)
			}
		})
	}
	for _, c := range s.derived.Conditions {
		mark(c.Guard)
		mark(c.Holds)
	}
	for before := -1; before != len(s.relevant); {
		before = len(s.relevant)
		for _, site := range s.derived.Sites {
			for i := range site.Head.Cells {
				for _, a := range site.Arrivals {
					if a.Cells[i].Bits != nil && s.matters(site.Head.Cells[i]) {
						mark(a.State.Guard())
						mark(a.Cells[i].Bits)
					}
				}
			}
		}
	}
}

// old gives the number for a place that has a value when the site begins, or nil.
func (s *searcher) old(site *check.Site, p check.Place) check.Number {
	value, set := site.Value(site.Entry, p)
	switch {
	case set.IsFalse():
		return nil
	case len(value.Targets) > 0:
		return check.Old{Place: p, As: check.Offset}
	case s.notes.isSigned(site, p):
		return check.Old{Place: p, As: check.Signed}
	}
	return check.Old{Place: p}
}

// unchanged lists what has a value when the site begins and keeps it, what the site uses coming first.
func (s *searcher) unchanged(site *check.Site, everywhere bool) (found []check.Number) {
	uses := []*usage{s.notes.in(site)}
	if everywhere {
		uses = append(uses, &s.notes.whole)
	}
	for _, u := range uses {
		places := slices.Clone(u.places)
		for register, v := range site.Registers {
			if slices.Contains(u.registers, v) || site.Recursive && v.Opcode() == 0 {
				places = append(places, check.Place{Offset: int64(register)})
			}
		}
		for _, p := range places {
			changes := slices.ContainsFunc(site.Plan.Cells, func(c check.Cell) bool { return c.Place == p }) ||
				slices.ContainsFunc(site.Plan.Regions, func(r check.Region) bool { return overlap(r, regionOf(p)) })
			if n := s.old(site, p); n != nil && !changes {
				found = include(found, n)
			}
		}
		for _, o := range u.objects {
			if site.Object(o.Name) == o && (o.Storage >= check.Heap || s.notes.elements[o] > 0) {
				found = include[check.Number](found, check.SizeOf{Object: o.Name})
			}
		}
	}
	return found
}

// fixed lists the unchanged numbers that are worth comparing with, one for each value.
func (s *searcher) fixed(site *check.Site) (found []check.Number) {
	var values []*term.Term
	for _, n := range s.unchanged(site, true) {
		if value := site.Evaluate(n, site.Head); !value.IsConst() && !slices.Contains(values, value) && len(found) < maxFixed {
			found, values = append(found, n), append(values, value)
		}
	}
	return found
}

// constants lists the sizes of what a site uses, and the numbers that it compares with.
func (s *searcher) constants(site *check.Site) []int64 {
	found := []int64{0}
	add := func(n *big.Int) {
		if n.BitLen() < 62 {
			found = include(found, n.Int64())
		}
	}
	for _, n := range s.unchanged(site, false) {
		if value := site.Evaluate(n, site.Head); value.IsConst() {
			add(value.Const)
		}
	}
	for _, n := range s.notes.in(site).constants {
		add(n)
	}
	return found
}
