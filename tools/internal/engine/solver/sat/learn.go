package sat

import (
	"cmp"
	"math/bits"
	"slices"
)

// learn derives the first-UIP clause of a conflict, jumps back and asserts it.
func (s *Solver) learn(conflict int32) {
	s.analyse(conflict)
	for _, v := range s.visited {
		s.bump(v)
	}
	s.increment /= decay
	kept := 1
	for _, l := range s.clause[1:] {
		if !s.isImplied(l.variable(), 0) {
			s.clause[kept] = l
			kept++
		}
	}
	s.clause = s.clause[:kept]
	for _, v := range s.visited {
		s.vars[v].seen = false
	}
	s.Ticks += 4 * uint64(len(s.visited))

	var back int32
	var levels uint64
	for i := 1; i < len(s.clause); i++ {
		level := s.vars[s.clause[i].variable()].level
		levels |= 1 << (level % 64)
		if level > back {
			back, s.clause[1], s.clause[i] = level, s.clause[i], s.clause[1]
		}
	}
	s.backtrack(back)
	reason := int32(noReason)
	if len(s.clause) > 1 {
		reason = s.attach(s.clause, bits.OnesCount64(levels))
		s.learnt = append(s.learnt, reason)
	}
	s.assign(s.clause[0], reason)
}

// analyse resolves the conflict until one literal of the current level is left, which it puts first.
func (s *Solver) analyse(clause int32) {
	s.clause, s.visited = append(s.clause[:0], 0), s.visited[:0]
	open, position := 0, len(s.trail)
	for {
		for _, l := range s.literals(clause) {
			v := &s.vars[l.variable()]
			if v.seen || v.level == 0 {
				continue
			}
			v.seen = true
			s.visited = append(s.visited, l.variable())
			if int(v.level) == len(s.levels) {
				open++
			} else {
				s.clause = append(s.clause, l)
			}
		}
		for position--; !s.vars[s.trail[position].variable()].seen; position-- {
		}
		if open--; open == 0 {
			s.clause[0] = s.trail[position].Not()
			return
		}
		clause = s.vars[s.trail[position].variable()].reason
	}
}

const maxImplicationDepth = 6

// isImplied reports whether the value of v follows from the other literals of the learnt clause.
func (s *Solver) isImplied(v int32, depth int) bool {
	reason := s.vars[v].reason
	if reason == noReason || depth > maxImplicationDepth {
		return false
	}
	s.Ticks++
	for _, l := range s.literals(reason) {
		cause := l.variable()
		if cause == v || s.vars[cause].seen || s.vars[cause].level == 0 {
			continue
		}
		if !s.isImplied(cause, depth+1) {
			return false
		}
		s.vars[cause].seen = true
		s.visited = append(s.visited, cause)
	}
	return true
}

// prune drops the worse half of the learnt clauses and compacts the rest. No decision may be open.
func (s *Solver) prune() {
	const dropped, preciousGlue = -1, 2
	slices.SortFunc(s.learnt, func(a, b int32) int {
		return cmp.Or(cmp.Compare(s.arena[a+1], s.arena[b+1]), cmp.Compare(b, a))
	})
	for _, clause := range s.learnt[len(s.learnt)/2:] {
		if s.arena[clause+1] > preciousGlue {
			s.arena[clause+1] = dropped
		}
	}
	for l := range s.watches {
		s.watches[l] = s.watches[l][:0]
	}
	// The arena is rewritten in place: writing never overtakes reading.
	old := s.arena
	s.arena, s.learnt, s.head = s.arena[:1], s.learnt[:0], 0
	s.Ticks += uint64(len(old))
	for at := 1; at < len(old); {
		glue, lits := old[at+1], old[at+header:at+header+int(old[at])]
		at += header + len(lits)
		if glue == dropped || slices.ContainsFunc(lits, s.Value) {
			continue
		}
		if clause := s.attach(lits, int(glue)); glue > 0 {
			s.learnt = append(s.learnt, clause)
		}
	}
}
