// Package sat is a small conflict-driven SAT solver that is cheap to reset.
//
// Symbolic execution asks very many small questions, so the cost of setting a
// solver up matters more than its strength on hard ones. This one watches two
// literals, learns first-UIP clauses, decides by activity with saved phases,
// and restarts on the Luby sequence. Its work is counted, never timed.
package sat

import "sync/atomic"

// Lit is a variable times two, plus one if it is negated.
type Lit int32

// Variable 0 is always true.
const (
	True  Lit = 0
	False Lit = 1
)

// Not returns the opposite literal.
func (l Lit) Not() Lit { return l ^ 1 }

func (l Lit) variable() int32 { return int32(l >> 1) }

// Status is the outcome of Solve.
type Status uint8

// The outcomes.
const (
	Unknown Status = iota
	Sat
	Unsat
)

// A clause is stored in the arena as its size, its glue (0 if it was given) and its literals.
const (
	header   = 2
	noReason = -1
)

type watch struct {
	clause  int32 // negated for a clause of two literals
	blocker Lit
}

type variable struct {
	level, reason int32
	phase         Lit
	seen          bool
}

// Solver holds one formula. Call Reset before using it.
type Solver struct {
	arena   []Lit
	learnt  []int32
	watches [][]watch // by literal: the clauses to visit when it becomes false
	values  []int8    // by literal
	vars    []variable
	trail   []Lit
	levels  []int32 // where each decision level starts on the trail
	head    int
	failed  bool

	used      int       // how many variables a solution must assign
	heap      []int32   // the variables to decide
	place     []int32   // by variable: where it is in the heap
	activity  []float64 // by variable
	increment float64

	u, v      int // they step through the Luby sequence by Knuth's reluctant doubling
	conflicts int // since the last restart
	pruneAt   int

	clause  []Lit
	visited []int32

	// Ticks counts work, in units of about one visited clause.
	Ticks uint64
}

// Reset empties the formula and keeps the storage.
func (s *Solver) Reset() {
	*s = Solver{
		arena: append(s.arena[:0], 0), learnt: s.learnt[:0], watches: s.watches[:0], values: s.values[:0],
		vars: s.vars[:0], trail: s.trail[:0], levels: s.levels[:0], clause: s.clause, visited: s.visited,
		used: 1, heap: s.heap[:0], place: s.place[:0], activity: s.activity[:0], increment: 1,
		u: 1, v: 1, pruneAt: firstPrune,
	}
	s.assign(s.NewVar(), noReason)
}

// NewVar returns the positive literal of a new variable.
func (s *Solver) NewVar() Lit {
	v := int32(len(s.vars))
	s.vars = append(s.vars, variable{phase: 1})
	s.values = append(s.values, 0, 0)
	if n := len(s.watches); n+2 <= cap(s.watches) {
		s.watches = s.watches[:n+2]
		s.watches[n], s.watches[n+1] = s.watches[n][:0], s.watches[n+1][:0]
	} else {
		s.watches = append(s.watches, nil, nil)
	}
	s.place, s.activity = append(s.place, notQueued), append(s.activity, 0)
	return Lit(2 * v)
}

// Add requires one of the literals, which are of distinct variables, to be true.
func (s *Solver) Add(lits ...Lit) {
	s.Ticks += 3
	s.clause = s.clause[:0]
	for _, l := range lits {
		if s.values[l] > 0 {
			return
		}
		if s.values[l] == 0 {
			s.clause = append(s.clause, l)
		}
	}
	switch len(s.clause) {
	case 0:
		s.failed = true
	case 1:
		s.assign(s.clause[0], noReason)
	default:
		s.attach(s.clause, 0)
	}
}

// Use makes a variable part of the formula, which it must be before a clause has it.
// Of those that no conflict has involved yet, the eager ones are decided first.
func (s *Solver) Use(l Lit, eager bool) {
	s.used++
	if eager {
		s.activity[l.variable()] = s.increment
	}
	s.enqueue(l.variable())
}

// Reopen takes a solution back, so that more clauses can be added. What was learnt stays.
func (s *Solver) Reopen() { s.backtrack(0) }

// Value reports whether a literal is true after Solve has returned Sat. Neither literal of an unused variable is.
func (s *Solver) Value(l Lit) bool { return s.values[l] > 0 }

func (s *Solver) literals(clause int32) []Lit {
	return s.arena[clause+header : clause+header+int32(s.arena[clause])]
}

func (s *Solver) attach(lits []Lit, glue int) int32 {
	clause := int32(len(s.arena))
	s.arena = append(append(s.arena, Lit(len(lits)), Lit(glue)), lits...)
	lits = s.literals(clause) // the original may have been in the arena, and is now overwritten
	ref := clause
	if len(lits) == 2 {
		ref = -clause
	}
	s.watches[lits[0]] = append(s.watches[lits[0]], watch{ref, lits[1]})
	s.watches[lits[1]] = append(s.watches[lits[1]], watch{ref, lits[0]})
	return clause
}

func (s *Solver) assign(l Lit, reason int32) {
	s.values[l], s.values[l^1] = 1, -1
	v := &s.vars[l.variable()]
	v.level, v.reason = int32(len(s.levels)), reason
	s.trail = append(s.trail, l)
}

// propagate returns a clause that is false, or noReason.
func (s *Solver) propagate() int32 {
	values := s.values
	for s.head < len(s.trail) {
		falsified := s.trail[s.head].Not()
		s.head++
		list := s.watches[falsified]
		s.Ticks += 1 + uint64(len(list))/2
		kept, conflict := 0, int32(noReason)
	watching:
		for _, w := range list {
			list[kept] = w
			kept++
			if values[w.blocker] > 0 || conflict != noReason {
				continue
			}
			clause, other := -w.clause, w.blocker
			if w.clause > 0 {
				clause = w.clause
				lits := s.literals(clause)
				other = lits[0] ^ lits[1] ^ falsified
				list[kept-1].blocker = other
				if values[other] > 0 {
					continue
				}
				for k := 2; k < len(lits); k++ {
					if l := lits[k]; values[l] >= 0 {
						lits[0], lits[1], lits[k] = other, l, falsified
						s.watches[l] = append(s.watches[l], watch{clause, other})
						kept--
						continue watching
					}
				}
			}
			if values[other] < 0 {
				conflict = clause
			} else {
				s.assign(other, clause)
			}
		}
		s.watches[falsified] = list[:kept]
		if conflict != noReason {
			return conflict
		}
	}
	return noReason
}

func (s *Solver) backtrack(level int32) {
	if int(level) >= len(s.levels) {
		return
	}
	start := s.levels[level]
	for _, l := range s.trail[start:] {
		s.values[l], s.values[l^1] = 0, 0
		s.vars[l.variable()].phase = l & 1
		s.enqueue(l.variable())
	}
	s.trail, s.levels, s.head = s.trail[:start], s.levels[:level], int(start)
}

const (
	restartUnit = 64
	firstPrune  = 2000
)

// Solve searches until Ticks passes limit or stop is set.
func (s *Solver) Solve(limit uint64, stop *atomic.Bool) Status {
	for !s.failed {
		conflict := s.propagate()
		switch {
		case conflict != noReason && len(s.levels) == 0:
			s.failed = true
		case conflict != noReason:
			s.learn(conflict)
			if s.conflicts++; s.Ticks > limit || stop.Load() {
				return Unknown
			}
		case s.conflicts >= s.v*restartUnit:
			if s.conflicts, s.v = 0, 2*s.v; s.u&-s.u < s.v {
				s.u, s.v = s.u+1, 1
			}
			s.backtrack(0)
			if len(s.learnt) > s.pruneAt {
				s.prune()
				s.pruneAt += firstPrune / 4
			}
		case !s.decide():
			return Sat
		}
	}
	return Unsat
}
