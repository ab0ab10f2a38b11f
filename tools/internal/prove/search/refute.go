package search

import (
	"rules_hunt/tools/internal/prove/check"
	"rules_hunt/tools/internal/prove/term"
)

// refute looks for a check that may fail in the first turns of the loops, before anything is
// forgotten. No invariant could help with that. It gives nil if there is none.
func (s *searcher) refute() *Result {
	const turns, maxRounds, maxSites = 2, 12, 40
	never := []check.Formula{check.Or{}}
	s.plans = check.Certificate{}
	for round, isWhole := 0, false; !isWhole; round++ {
		if round == maxRounds || len(s.plans) > maxSites {
			return nil
		}
		s.derive(s.plans)
		isWhole = true
		for _, site := range s.derived.Sites {
			if s.plans[site.Key] == nil {
				s.plans[site.Key], isWhole = &check.Plan{Unrolled: turns, Invariants: never}, false
			}
		}
	}
	budget := s.z3.Budget
	for _, c := range s.derived.Conditions {
		if budget-s.z3.Budget > 2*quickQuery {
			break
		}
		if c.Kind == check.Safe && c.Ask(s.solver(), quickQuery) == term.Possible {
			return &Result{Open: &c, Inputs: s.suggest(c, nil), isFinal: true}
		}
	}
	return nil
}
