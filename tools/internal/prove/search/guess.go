package search

import (
	"math/big"
	"slices"

	"rules_hunt/tools/internal/prove/check"
	"rules_hunt/tools/internal/prove/term"
)

// An effort says how many kinds of invariant are guessed.
type effort int

const (
	bounds    effort = iota // bounds and differences, what is initialised, and terminators that stay
	relations               // linear relations, remainders, and terminators that lie ahead
	contents                // bounds on the words of arrays
	cases                   // bounds that hold while a flag has some value
)

// A guesser lists formulas for one site.
type guesser struct {
	*searcher
	site      *check.Site
	variables []variable
	fixed     []check.Number
	constants []int64
	guesses   []check.Formula
}

func number(n int64) check.Number { return check.Constant{Int: big.NewInt(n)} }

func plus(n check.Number, d int64) check.Number {
	if d == 0 {
		return n
	}
	return check.Add{n, number(d)}
}

func times(k int64, n check.Number) check.Number {
	if k == 1 {
		return n
	}
	return check.Multiply{number(k), n}
}

func (v variable) change() check.Number { return check.Add{v.Now, times(-1, v.old)} }

func (s *searcher) guess(site *check.Site, ensured bool, effort effort) []check.Formula {
	g := &guesser{searcher: s, site: site, variables: s.variables(site, ensured), fixed: s.fixed(site), constants: s.constants(site)}
	g.constants = g.constants[:min(len(g.constants), maxConstants+8*min(int(effort), 1))]
	if ensured {
		for _, v := range s.variables(site, false) {
			if site.Plan.Cells[v.Cell].Object == "" {
				g.fixed = append(g.fixed, check.Before(v.Now))
			}
		}
	}
	for i, x := range g.variables {
		g.boundsOf(x)
		for _, y := range g.variables[:i] {
			g.differences(x, y)
		}
	}
	plain := slices.Clone(g.guesses)
	for _, region := range site.Plan.Regions {
		g.initialised(region)
		g.staysTerminated(region)
	}
	if effort == relations || effort == cases {
		g.relations(ensured)
		g.terminators()
	}
	if effort == contents {
		for _, region := range site.Plan.Regions {
			g.contents(region)
		}
	}
	if effort == cases {
		g.cases(plain, ensured)
	}
	return g.guesses
}

// add guesses a formula, or that one of the pointers that it speaks of is null.
func (g *guesser) add(f check.Formula, about ...variable) {
	for _, v := range about {
		if v.nullable {
			f = check.Or{check.Points{Cell: v.Cell, Not: true}, f}
		}
	}
	g.guesses = append(g.guesses, f)
}

func (g *guesser) boundsOf(x variable) {
	if x.nullable {
		g.add(check.Points{Cell: x.Cell})
		g.add(check.Or{check.Points{Cell: x.Cell}, check.Equal{check.Now{Cell: x.Cell}, number(0)}})
	}
	var limits []int64
	for _, c := range g.constants {
		limits = include(include(include(limits, c-1), c), c+1)
	}
	for _, c := range limits {
		g.add(check.AtMost{x.Now, number(c)}, x)
		if c <= 2 {
			g.add(check.AtMost{number(c), x.Now}, x)
		}
	}
	for _, y := range g.fixed {
		for _, d := range []int64{-1, 0, 1} {
			g.add(check.AtMost{x.Now, plus(y, d)}, x)
		}
		g.add(check.AtMost{y, x.Now}, x)
	}
	if x.old == nil {
		return
	}
	g.add(check.AtMost{x.old, x.Now}, x)
	g.add(check.AtMost{x.Now, x.old}, x)
	for _, y := range g.fixed {
		g.add(check.AtMost{x.Now, check.Add{x.old, y}}, x)
		g.add(check.Or{check.Equal{x.Now, x.old}, check.AtMost{x.Now, y}}, x)
		g.add(check.Or{check.Equal{x.Now, x.old}, check.AtMost{x.Now, plus(y, -1)}}, x)
	}
}

func (g *guesser) differences(x, y variable) {
	for _, d := range []int64{-1, 0, 1} {
		g.add(check.AtMost{x.Now, plus(y.Now, d)}, x, y)
		g.add(check.AtMost{y.Now, plus(x.Now, d)}, x, y)
	}
	if x.old != nil && y.old != nil {
		for _, factors := range [][]int64{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
			g.changes([]variable{x, y}, factors)
		}
	}
}

// changes guesses that a weighted sum of the variables' changes is never above zero.
func (g *guesser) changes(variables []variable, factors []int64) {
	var sum check.Add
	for i, v := range variables {
		sum = append(sum, times(factors[i], v.change()))
	}
	g.add(check.AtMost{sum, number(0)}, variables...)
}

// cases guesses each bound again, for each value of a variable that has few.
func (g *guesser) cases(plain []check.Formula, ensured bool) {
	const maxGuesses = 1500
	for _, flag := range g.variables {
		values := g.values(g.site, ensured, func(a check.Arrival) []*term.Term { return []*term.Term{g.site.Evaluate(flag.Now, a)} }, 6)
		var others []check.Formula
		for _, value := range values {
			others = append(others, check.Unequal{flag.Now, number(value[0])})
		}
		if len(values) == 0 || len(values) > 2 {
			others = append(others, check.Equal{flag.Now, number(0)}, check.AtMost{flag.Now, number(-1)})
		}
		for _, other := range others {
			for _, f := range plain {
				if len(g.guesses) < maxGuesses {
					g.add(check.Or{other, f})
				}
			}
		}
	}
}
