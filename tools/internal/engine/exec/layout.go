package exec

import (
	"rules_hunt/tools/internal/engine/memory"
)

// A pointer may reach only the object that it was derived from, with one exception: a program that
// has learnt where two objects lie can get from one to the other by their distance.

// expose notes that the program learns where two addresses lie. Either may be no object's.
func (l *lane) expose(a, b value) {
	s := l.state
	first, second := l.someAddress(a), l.someAddress(b)
	if memory.SameRegion(first, second) {
		return
	}
	for _, address := range [...]uint64{first, second} {
		object := s.memory.Find(address)
		if object == nil {
			continue
		}
		if s.frame.body.Sanitized {
			l.noteAssumption("layout", "objects lie at one fixed set of addresses, which the program orders or computes with")
		}
		const recent = 32
		if !s.hasExposed(address, recent) {
			s.revise().exposed = s.exposed.with(object.Base)
		}
	}
}

// someAddress is one that belongs to the same object as a pointer does, for some input of the path.
func (l *lane) someAddress(pointer value) uint64 {
	if pointer.Expr == nil || pointer.Bits != 0 {
		return pointer.Bits
	}
	return l.solver.Eval(l.state.path, pointer.Term(64))
}

// hasExposed looks for an address's object among the latest exposed ones.
func (s *state) hasExposed(address uint64, latest int) bool {
	for known := s.exposed; known != nil && latest > 0; known, latest = known.rest, latest-1 {
		if memory.SameRegion(known.head, address) {
			return true
		}
	}
	return false
}

// mayReach says whether arithmetic may take a pointer from one object to another.
func (s *state) mayReach(from, to uint64) bool {
	return s.hasExposed(to, s.exposed.len()) && s.hasExposed(from, s.exposed.len())
}

// withOrigin settles which object a pointer belongs to, forking if there are several. Bits is then
// an address of that object.
func (l *lane) withOrigin(pointer value) value {
	if pointer.Expr == nil {
		return pointer
	}
	l.requireDefined(pointer)
	s, address := l.state, pointer.Term(64)
	if pointer.Bits == 0 {
		pointer.Bits = l.chooseRegion(address)
	} else if s.exposed != nil {
		if now := l.solver.Eval(s.path, address); !memory.SameRegion(now, pointer.Bits) && s.mayReach(pointer.Bits, now) {
			l.Decide(inRegion(address, now))
			pointer.Bits = now
		}
	}
	return pointer
}
