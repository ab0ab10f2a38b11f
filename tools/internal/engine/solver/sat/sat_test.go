package sat

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
)

func solve(s *Solver, variables int, clauses [][]Lit) Status {
	s.Reset()
	for range variables {
		s.Use(s.NewVar(), false)
	}
	for _, clause := range clauses {
		s.Add(clause...)
	}
	return s.Solve(1<<40, new(atomic.Bool))
}

func satisfies(clauses [][]Lit, value func(Lit) bool) bool {
	return !slices.ContainsFunc(clauses, func(clause []Lit) bool { return !slices.ContainsFunc(clause, value) })
}

func randomClause(r *rand.Rand, variables, size int) []Lit {
	var clause []Lit
	for _, v := range r.Perm(variables)[:size] {
		clause = append(clause, Lit(2*v+2+r.IntN(2)))
	}
	return clause
}

func TestSmallFormulasAgreeWithTruthTables(t *testing.T) {
	const variables = 10
	var s Solver
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 1000 {
		var clauses [][]Lit
		for range 20 + r.IntN(30) {
			clauses = append(clauses, randomClause(r, variables, 2+r.IntN(3)))
		}
		want := Unsat
		for row := range 1 << variables {
			if satisfies(clauses, func(l Lit) bool { return Lit(row<<1>>l.variable())&1 != l&1 }) {
				want = Sat
			}
		}
		if got := solve(&s, variables, clauses); got != want || got == Sat && !satisfies(clauses, s.Value) {
			t.Fatalf("round %d: got %d, want %d", round, got, want)
		}
	}
}

// These take enough conflicts for restarts and pruning, which must lose no solution.
func TestPlantedSolutionsAreFound(t *testing.T) {
	const variables = 220
	var s Solver
	r := rand.New(rand.NewPCG(2, 2))
	for round := range 8 {
		planted := make([]Lit, variables+1)
		for v := range planted {
			planted[v] = Lit(r.IntN(2))
		}
		var clauses [][]Lit
		for len(clauses) < 5*variables {
			// A clause must hold in the planted row and in its opposite, which hides both.
			clause := randomClause(r, variables, 3)
			if agrees := func(i int) bool { return clause[i]&1 == planted[clause[i].variable()] }; agrees(0) != agrees(1) || agrees(0) != agrees(2) {
				clauses = append(clauses, clause)
			}
		}
		if solve(&s, variables, clauses) != Sat || !satisfies(clauses, s.Value) {
			t.Fatalf("round %d: the solution was lost", round)
		}
	}
}

func TestPigeonsDoNotFit(t *testing.T) {
	const holes = 7
	in := func(pigeon, hole int) Lit { return Lit(2 * (1 + pigeon*holes + hole)) }
	var clauses [][]Lit
	for pigeon := range holes + 1 {
		var somewhere []Lit
		for hole := range holes {
			somewhere = append(somewhere, in(pigeon, hole))
			for other := range pigeon {
				clauses = append(clauses, []Lit{in(pigeon, hole).Not(), in(other, hole).Not()})
			}
		}
		clauses = append(clauses, somewhere)
	}
	if got := solve(new(Solver), holes*(holes+1), clauses); got != Unsat {
		t.Errorf("got %d", got)
	}
}
