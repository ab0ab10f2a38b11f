// Package search looks for a certificate that package check accepts. Nothing here is trusted: a
// mistake can only leave a proof open.
//
// It first finds what each loop may change. Then it guesses many invariants, and drops those that
// fail until the rest hold. If a check is still open it guesses more kinds, and cuts the loops in
// other ways.
package search

import (
	"cmp"
	"slices"

	"rules_hunt/tools/internal/prove/check"
	"rules_hunt/tools/internal/prove/term"
)

// Limits on one query, in Z3's resource units.
const quickQuery, longQuery = 200_000, 1_000_000

// Result is the best that a search found.
type Result struct {
	Certificate check.Certificate
	// Open is the first condition that stayed open, or nil.
	Open *check.Condition
	// Cuts describes the loops and recursions in source names, if none did.
	Cuts []Cut
	// Rejected holds the hints that were of no use.
	Rejected []Rejection
	// Inputs may make a fuzz target fail at the open check.
	Inputs [][]byte

	isFinal bool // no other attempt would do better
}

type searcher struct {
	z3     *term.Z3
	module *check.Module
	claim  check.Claim
	hints  []Hint
	labels labels
	err    error

	plans    check.Certificate // without formulas
	derived  *check.Derivation
	notes    *notes
	session  *term.Solver
	relevant map[*term.Term]bool
	hinted   []*candidate
	unusable []Rejection
}

// attempts are tried in order.
var attempts = []struct {
	style
	efforts []effort
}{
	{style{}, []effort{bounds, relations, contents}},
	{style{unrollCounted: true}, []effort{bounds, relations}},
	{style{}, []effort{bounds, cases}},
	{style{peeled: 1}, []effort{bounds, relations}},
	{style{rehearsed: 3}, []effort{bounds}},
}

// Search works until it has a certificate, has tried all that it knows, or has spent Z3's budget.
func Search(z3 *term.Z3, module *check.Module, claim check.Claim, hints []Hint) (*Result, error) {
	s := &searcher{z3: z3, module: module, claim: claim, hints: hints, labels: readLabels(module)}
	first := s.refute()
	for _, attempt := range attempts {
		if first != nil && first.isFinal {
			break
		}
		if unrolled := s.shape(attempt.style); attempt.unrollCounted && !unrolled {
			continue
		}
		result := s.attempt(attempt.efforts, first == nil)
		if first == nil || result.Open == nil {
			first = result
		}
		first.isFinal = result.Open == nil || len(s.derived.Sites) == 0 || result.Open.Kind == check.Understood || result.Open.Kind == check.Bounded || z3.Spent()
	}
	s.closeSolver()
	return first, s.err
}

func (s *searcher) attempt(efforts []effort, explain bool) *Result {
	var held []*candidate
	result := new(Result)
	for i, effort := range efforts {
		if i > 0 {
			s.derive(s.certificate(held, false))
		}
		held = s.sift(s.candidates(held, effort))
		s.measure(held)
		groups := s.pose(held)
		open := cmp.Or(s.firstOpen(unmeasured(groups), held), s.firstOpen(groups, held))
		if open == nil {
			held = s.needed(groups, held)
			return &Result{Certificate: s.certificate(held, false), Cuts: s.describe(held), Rejected: s.rejected()}
		}
		if result.Open == nil || !s.z3.Spent() {
			result = &Result{Open: open, Rejected: s.rejected()}
		}
		if open.Kind == check.Understood || len(s.derived.Sites) == 0 || i == len(efforts)-1 {
			if explain {
				result.Inputs = s.suggest(*open, held)
			}
			break
		}
	}
	return result
}

// candidates adds new guesses and the user's hints to those that are known to hold.
func (s *searcher) candidates(held []*candidate, effort effort) []*candidate {
	s.findRelevant()
	all := slices.Clone(held)
	known := map[string]bool{}
	for _, c := range held {
		known[c.identity()] = true
	}
	s.hinted, s.unusable = s.readHints()
	for _, c := range s.hinted {
		if !known[c.identity()] {
			all, known[c.identity()] = append(all, c), true
		}
	}
	for _, site := range s.derived.Sites {
		for _, ensured := range []bool{false, true} {
			if site.Head.State == nil || ensured && !site.Recursive {
				continue
			}
			for _, f := range s.guess(site, ensured, effort) {
				if c := (&candidate{Formula: f, key: site.Key, ensured: ensured}); !known[c.identity()] {
					all, known[c.identity()] = append(all, c), true
				}
			}
		}
	}
	return all
}

func (s *searcher) derive(certificate check.Certificate) {
	s.closeSolver()
	s.notes = newNotes(s.labels)
	s.derived = check.Derive(s.module, s.claim, certificate, s.notes.observe)

	const unitsPerTerm = 10 // so that the budget bounds this work too
	s.z3.Budget -= unitsPerTerm * int64(s.derived.Table.Len())
}

// solver serves the current derivation.
func (s *searcher) solver() *term.Solver {
	if s.session == nil {
		s.session = s.z3.NewSolver()
	}
	return s.session
}

func (s *searcher) closeSolver() {
	if s.session != nil {
		if s.err == nil {
			s.err = s.session.Err
		}
		s.session.Close()
		s.session = nil
	}
}

func (s *searcher) valid(guard, holds *term.Term) bool {
	if guard.Implies(holds).IsTrue() || holds.IsFalse() {
		return !holds.IsFalse()
	}
	return check.Condition{Guard: guard, Holds: holds}.Ask(s.solver(), quickQuery) == term.Impossible
}

// measure gives each recursion a cell that moves one way with each nested call, and not far.
func (s *searcher) measure(held []*candidate) {
	if !slices.ContainsFunc(s.derived.Sites, func(site *check.Site) bool { return site.Recursive }) {
		return
	}
	const deepest = 1 << 14
	s.derive(s.certificate(held, false))
	for _, site := range s.derived.Sites {
		if !site.Recursive {
			continue
		}
		atCalls := func(formula func(check.Arrival) *term.Term) bool {
			return s.always(site, func(a check.Arrival) *term.Term {
				return s.derived.Table.Bool(a.Kind != check.Preserved).Or(formula(a))
			})
		}
		plan := s.plans[site.Key]
		for _, v := range s.variables(site, false) {
			for _, measure := range []check.Number{v.Now, times(-1, v.Now)} {
				within := func(depth int64) bool {
					return atCalls(func(a check.Arrival) *term.Term {
						now := site.Evaluate(measure, a)
						return site.Evaluate(measure, site.Head).Lt(now).And(now.Le(site.Evaluate(measure, site.Arrivals[0]).Plus(depth)))
					})
				}
				if plan.Measure == nil && within(deepest) {
					plan.Measure, plan.Depth = measure, least(0, deepest, within)
				}
			}
		}
	}
}

// unmeasured gives the conditions on the depth of recursions that have no measure. They explain
// best why a proof is open.
func unmeasured(groups [][]goal) (found [][]goal) {
	for _, g := range slices.Concat(groups...) {
		if g.Kind == check.Bounded && g.Site.Plan.Measure == nil {
			found = append(found, []goal{g})
		}
	}
	return found
}

// least bisects for the smallest number from low to high that is enough, given that high is.
func least(low, high int64, enough func(int64) bool) int64 {
	for low < high {
		if middle := low + (high-low)/2; enough(middle) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return high
}
