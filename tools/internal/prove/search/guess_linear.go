package search

import (
	"math/big"
	"slices"

	"rules_hunt/tools/internal/prove/check"
	"rules_hunt/tools/internal/prove/term"
)

// values lists the tuples of small numbers that a site can arrive with. It gives nil if there are more than limit.
func (s *searcher) values(site *check.Site, ensured bool, tuple func(check.Arrival) []*term.Term, limit int) (found [][]int64) {
	const small = 1 << 12
	t := s.derived.Table
	for _, a := range site.Arrivals {
		if a.Kind == check.Established || ensured != (a.Kind == check.Ensured) {
			continue
		}
		terms := tuple(a)
		s.solver().Push()
		s.solver().Assert(a.State.Guard())
		s.solver().Mention(terms...)
		for _, x := range terms {
			s.solver().Assert(x.Between(-small, small))
		}
		for len(found) <= limit && s.solver().Check(quickQuery) == term.Possible {
			values, same := s.solver().Values(terms), t.True
			if values == nil {
				break
			}
			var numbers []int64
			for _, x := range terms {
				numbers, same = append(numbers, values[x].Int64()), same.And(x.Eq(t.Big(values[x])))
			}
			found = append(found, numbers)
			s.solver().Assert(same.Not())
		}
		s.solver().Pop()
	}
	if len(found) > limit {
		return nil
	}
	slices.SortFunc(found, slices.Compare)
	return slices.CompactFunc(found, slices.Equal)
}

// steps lists the ways in which one turn can change the variables together.
func (g *guesser) steps(variables []variable, limit int) [][]int64 {
	return g.values(g.site, false, func(a check.Arrival) (changes []*term.Term) {
		for _, v := range variables {
			changes = append(changes, g.site.Evaluate(v.Now, a).Sub(g.site.Evaluate(v.Now, g.site.Head)))
		}
		return changes
	}, limit)
}

func gcd(numbers ...int64) int64 {
	divisor := new(big.Int)
	for _, n := range numbers {
		divisor.GCD(nil, nil, divisor, big.NewInt(n))
	}
	return divisor.Int64()
}

// relations guesses linear relations. Whatever each turn does to the variables, many turns stay in
// the cone that those steps span, so its faces are invariants.
func (g *guesser) relations(ensured bool) {
	const maxSteps, maxRegular = 6, 6
	moving := slices.DeleteFunc(slices.Clone(g.variables), func(v variable) bool { return v.old == nil })
	var regular []variable
	for _, v := range moving {
		if steps := g.steps([]variable{v}, maxSteps); !ensured && len(steps) > 0 && len(regular) < maxRegular {
			regular = append(regular, v)
			if stride := gcd(slices.Concat(steps...)...); stride > 1 {
				g.add(check.Equal{check.Remainder{Of: v.change(), By: stride}, number(0)}, v)
				g.strided(v, stride)
			}
		}
	}
	if len(regular) > 1 {
		g.faces(regular, g.steps(regular, 4*maxSteps))
	}
	for i, x := range g.variables {
		for j, y := range g.variables {
			for _, z := range g.fixed {
				if i < j {
					g.add(check.AtMost{check.Add{x.Now, y.Now}, z}, x, y)
				}
			}
			for _, k := range g.ratios() {
				if i != j && x.old != nil && y.old != nil {
					g.changes([]variable{x, y}, []int64{1, -k})
				}
			}
		}
	}
}

// strided guesses bounds that a variable may overshoot by less than a step.
func (g *guesser) strided(v variable, stride int64) {
	for _, y := range g.fixed {
		g.add(check.AtMost{v.Now, plus(y, stride-1)}, v)
		g.add(check.AtMost{v.change(), times(stride, y)}, v)
	}
	for _, c := range g.constants {
		g.add(check.AtMost{v.Now, number(c + stride - 1)}, v)
		g.add(check.AtMost{v.Now, number(c + stride)}, v)
	}
	g.add(check.AtMost{number(-stride), v.Now}, v)
}

// ratios lists the factors in the sizes of what a site uses, such as 3 for a block of 3*n+1 bytes.
func (g *guesser) ratios() (ratios []int64) {
	for _, n := range g.fixed {
		_, _, factors := g.site.Evaluate(n, g.site.Head).Parts()
		for _, factor := range factors {
			if factor.Sign() > 0 && factor.BitLen() > 1 && factor.BitLen() < 16 {
				ratios = include(ratios, factor.Int64())
			}
		}
	}
	return ratios
}

// faces guesses, for each two and three variables, the faces of the cone of their steps.
func (g *guesser) faces(variables []variable, steps [][]int64) {
	project := func(indices ...int) {
		var chosen []variable
		var points, normals [][]int64
		for _, i := range indices {
			chosen = append(chosen, variables[i])
		}
		for _, step := range steps {
			var point []int64
			for _, i := range indices {
				point = append(point, step[i])
			}
			points = append(points, point)
		}
		for _, normal := range normalsOf(points) {
			for _, sign := range []int64{1, -1} {
				face, divisor := slices.Clone(normal), gcd(normal...)
				for i := range face {
					face[i] = sign * face[i] / divisor
				}
				crossed := slices.ContainsFunc(points, func(p []int64) bool { return dot(face, p) > 0 })
				if !crossed && !slices.ContainsFunc(normals, func(known []int64) bool { return slices.Equal(known, face) }) {
					normals = append(normals, face)
					g.changes(chosen, face)
				}
			}
		}
	}
	for i := range variables {
		for j := range i {
			project(i, j)
			for k := range j {
				project(i, j, k)
			}
		}
	}
}

// normalsOf gives the normals of the lines, or planes, through the origin and the points. Those that
// leave a coordinate out are found in a smaller projection.
func normalsOf(points [][]int64) (normals [][]int64) {
	for i, p := range points {
		if len(p) == 2 {
			normals = append(normals, []int64{p[1], -p[0]})
			continue
		}
		for _, q := range points[:i] {
			normals = append(normals, []int64{p[1]*q[2] - p[2]*q[1], p[2]*q[0] - p[0]*q[2], p[0]*q[1] - p[1]*q[0]})
		}
	}
	return slices.DeleteFunc(normals, func(normal []int64) bool { return slices.Contains(normal, 0) })
}

func dot(a, b []int64) (sum int64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
