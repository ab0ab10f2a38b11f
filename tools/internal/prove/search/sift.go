package search

import (
	"maps"
	"slices"
	"strconv"

	"rules_hunt/tools/internal/prove/check"
	"rules_hunt/tools/internal/prove/term"
)

// A candidate is a formula that may turn out to be an invariant, or to be ensured.
type candidate struct {
	check.Formula
	key     string // of its site
	ensured bool
	hint    *Hint      // if the user gave it
	proved  bool       // an earlier round showed it to hold
	broken  check.Kind // the kind of condition that it failed, if any
	off     *term.Term // in the current derivation, makes it true
}

func isAboutFormula(c check.Condition) bool {
	return c.Kind == check.Established || c.Kind == check.Preserved || c.Kind == check.Ensured
}

// certificate adds the candidates to the plans, each behind a switch if asked.
func (s *searcher) certificate(candidates []*candidate, switched bool) check.Certificate {
	certificate := maps.Clone(s.plans)
	for key, plan := range certificate {
		copied := *plan
		certificate[key] = &copied
	}
	for i, c := range candidates {
		f, plan := c.Formula, certificate[c.key]
		if switched {
			f = check.Or{check.Free{Name: strconv.Itoa(i)}, f}
		}
		if c.ensured {
			plan.Ensures = append(plan.Ensures, f)
		} else {
			plan.Invariants = append(plan.Invariants, f)
		}
	}
	return certificate
}

// A goal is a condition, with the candidate that it states, if any.
type goal struct {
	check.Condition
	owner *candidate
}

// pose derives the conditions with each candidate behind a switch. Each group has one guard.
func (s *searcher) pose(candidates []*candidate) (groups [][]goal) {
	s.derive(s.certificate(candidates, true))
	type list struct {
		key     string
		ensured bool
	}
	lists := map[list][]*candidate{}
	for i, c := range candidates {
		c.off = check.Free{Name: strconv.Itoa(i)}.Term(s.derived.Table)
		lists[list{c.key, c.ensured}] = append(lists[list{c.key, c.ensured}], c)
	}
	for i, c := range s.derived.Conditions {
		g := goal{Condition: c}
		if isAboutFormula(c) {
			g.owner = lists[list{c.Site.Key, c.Kind == check.Ensured}][c.Formula]
		}
		if previous := s.derived.Conditions[max(i-1, 0)]; i == 0 || previous.Guard != c.Guard || isAboutFormula(previous) != isAboutFormula(c) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], g)
	}
	return groups
}

func switchedOn(candidates []*candidate) (on []*term.Term) {
	for _, c := range candidates {
		if c.broken == "" {
			on = append(on, c.off.Not())
		}
	}
	return on
}

func holdsOf(goals []goal) (holds []*term.Term) {
	for _, g := range goals {
		holds = append(holds, g.Holds)
	}
	return holds
}

func (s *searcher) someFails(goals []goal) *term.Term {
	all := s.derived.Table.True
	for _, g := range goals {
		all = all.And(g.Holds)
	}
	return all.Not()
}

// failing gives some of the goals that may fail while the candidates hold, or none if all are valid.
// Their guard must be asserted.
func (s *searcher) failing(goals []goal, candidates []*candidate) []goal {
	solver := s.solver()
	solver.Push()
	holds := holdsOf(goals)
	solver.Mention(holds...)
	solver.Assert(s.someFails(goals))
	answer := solver.Check(longQuery, switchedOn(candidates)...)
	var failed []goal
	if answer == term.Possible {
		values := solver.Values(holds)
		failed = slices.DeleteFunc(slices.Clone(goals), func(g goal) bool { return values == nil || values[g.Holds].Sign() != 0 })
	}
	solver.Pop()
	switch {
	case answer == term.Impossible || len(failed) > 0:
		return failed
	case len(goals) == 1 || s.z3.Spent():
		return goals
	}
	if failed = s.failing(goals[:len(goals)/2], candidates); len(failed) > 0 {
		return failed
	}
	return s.failing(goals[len(goals)/2:], candidates)
}

// sift drops the candidates that fail, until the rest hold together. This is Houdini's algorithm.
func (s *searcher) sift(candidates []*candidate) []*candidate {
	settled := func(g goal) bool { return g.owner == nil || g.owner.proved || g.owner.broken != "" }
	for changed := true; changed; {
		// Deriving again without those that fell keeps the queries small.
		changed, candidates = false, slices.DeleteFunc(candidates, func(c *candidate) bool { return c.broken != "" })
		groups := s.pose(candidates)
		for _, g := range slices.Concat(groups...) {
			if !settled(g) && g.Holds == g.owner.off {
				g.owner.broken, changed = g.Kind, true
			}
		}
		if changed {
			continue
		}
		for _, goals := range groups {
			if goals = slices.DeleteFunc(goals, settled); len(goals) == 0 {
				continue
			}
			s.solver().Push()
			s.solver().Assert(goals[0].Guard)
			s.solver().Mention(slices.Concat(holdsOf(goals), switchedOn(candidates))...)
			for ; len(goals) > 0; goals = slices.DeleteFunc(goals, settled) {
				failed := s.failing(goals, candidates)
				if len(failed) == 0 {
					break
				}
				for _, g := range failed {
					g.owner.broken, changed = g.Kind, true
				}
			}
			s.solver().Pop()
		}
	}
	for _, c := range candidates {
		c.proved = true
	}
	return candidates
}

// firstOpen gives the first of the program's own conditions that the candidates do not make valid.
func (s *searcher) firstOpen(groups [][]goal, candidates []*candidate) *check.Condition {
	for _, goals := range groups {
		if goals[0].owner != nil {
			continue
		}
		s.solver().Push()
		s.solver().Assert(goals[0].Guard)
		failed := s.failing(goals, candidates)
		s.solver().Pop()
		if len(failed) > 0 {
			return &failed[0].Condition
		}
	}
	return nil
}

// needed keeps the candidates on which the program's conditions rest, directly or not.
func (s *searcher) needed(groups [][]goal, candidates []*candidate) (kept []*candidate) {
	done := map[goal]bool{}
	for before := -1; before != len(kept); {
		before = len(kept)
		for _, goals := range groups {
			goals = slices.DeleteFunc(slices.Clone(goals), func(g goal) bool { return done[g] || g.owner != nil && !slices.Contains(kept, g.owner) })
			if len(goals) == 0 {
				continue
			}
			for _, g := range goals {
				done[g] = true
			}
			s.solver().Push()
			s.solver().Assert(goals[0].Guard.And(s.someFails(goals)))
			kept = append(kept, s.support(kept, candidates)...)
			s.solver().Pop()
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !slices.Contains(kept, c) })
}

// support gives a few candidates that make the asserted formulas impossible, along with those kept.
func (s *searcher) support(kept, candidates []*candidate) []*candidate {
	suffice := func(more []*candidate, limit int64) bool {
		return s.solver().Check(limit, switchedOn(slices.Concat(kept, more))...) == term.Impossible
	}
	if suffice(nil, quickQuery) {
		return nil
	}
	rest := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return slices.Contains(kept, c) })
	if !suffice(rest, longQuery) {
		return rest
	}
	var flags []*term.Term
	for _, c := range rest {
		flags = append(flags, c.off)
	}
	flags = s.solver().Blamed(flags)
	rest = slices.DeleteFunc(rest, func(c *candidate) bool { return !slices.Contains(flags, c.off) })
	for i := len(rest) - 1; i >= 0 && len(rest) > 1; i-- {
		if without := slices.Delete(slices.Clone(rest), i, i+1); suffice(without, quickQuery) {
			rest = without
		}
	}
	return rest
}
