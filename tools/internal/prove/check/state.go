package check

import (
	"slices"

	"rules_hunt/tools/internal/prove/term"
)

// A Value is an integer, a pointer or an aggregate. A float is an integer about which little is known.
type Value struct {
	// Bits is any integer that is congruent to the word. For a pointer that is its address.
	Bits *term.Term
	// Targets say what may be reached through it. At most one applies; with none, nothing may be.
	Targets []Target
	Fields  []Value
}

// A Target is a position in an object, which a value points to when a condition holds.
type Target struct {
	Aim
	When, Offset *term.Term
}

// An Aim is the part of an object that a pointer may reach: all of it, or one array in a struct.
type Aim struct {
	Object   *Object
	From, To *term.Term
}

func (v Value) exists() bool { return v.Bits != nil || v.Fields != nil }

// Points says whether one of the targets applies.
func (v Value) Points(t *term.Table) *term.Term {
	points := t.False
	for _, target := range v.Targets {
		points = points.Or(target.When)
	}
	return points
}

// moved adds a number of bytes to a pointer.
func (v Value) moved(by *term.Term) Value {
	moved := Value{Bits: v.Bits.Add(by), Targets: slices.Clone(v.Targets)}
	for i, target := range v.Targets {
		moved.Targets[i].Offset = target.Offset.Add(by)
	}
	return moved
}

// pick is a where the condition holds, and b elsewhere.
func pick(when *term.Term, a, b Value) Value {
	switch {
	case when.IsTrue():
		return a
	case when.IsFalse():
		return b
	case a.Fields != nil:
		picked := Value{Fields: make([]Value, len(a.Fields))}
		for i := range a.Fields {
			picked.Fields[i] = pick(when, a.Fields[i], b.Fields[i])
		}
		return picked
	case a.Bits == nil || b.Bits == nil:
		return Value{}
	case a.Bits == b.Bits && slices.Equal(a.Targets, b.Targets):
		return a
	}
	picked, others := Value{Bits: when.Pick(a.Bits, b.Bits)}, slices.Clone(b.Targets)
	for _, target := range a.Targets {
		if i := slices.IndexFunc(others, func(other Target) bool { return other.Aim == target.Aim }); i >= 0 {
			target.When, target.Offset = when.Pick(target.When, others[i].When), when.Pick(target.Offset, others[i].Offset)
			others = slices.Delete(others, i, i+1)
		} else {
			target.When = when.And(target.When)
		}
		picked.Targets = append(picked.Targets, target)
	}
	for _, target := range others {
		target.When = when.Not().And(target.When)
		picked.Targets = append(picked.Targets, target)
	}
	return picked
}

// A guard is a list of conjuncts, newest first. The guards of two states that wait at the same
// time never hold together, since they parted at a branch.
type guard struct {
	newest, all *term.Term
	rest        *guard
	length      int
}

func (g *guard) and(conjunct *term.Term) *guard {
	if conjunct.IsTrue() {
		return g
	}
	for older := g; older.rest != nil; older = older.rest {
		if older.newest == conjunct {
			return g
		} else if older.newest.Opposes(conjunct) {
			conjunct = conjunct.And(older.newest)
		}
	}
	return &guard{newest: conjunct, all: g.all.And(conjunct), rest: g, length: g.length + 1}
}

// A State stands for all the paths that are at one point of the program.
type State struct {
	m         *machine
	guard     *guard
	registers []Value // of the running function
	memory    []slot  // by object; an empty slot is as it was at the start
}

// A slot is what can change about an object.
type slot struct {
	content *layer
	live    *term.Term
}

// Guard holds on exactly the paths that the state stands for.
func (s *State) Guard() *term.Term { return s.guard.all }

func (s *State) assume(formula *term.Term) { s.guard = s.guard.and(formula) }

func (s *State) clone() *State {
	return &State{m: s.m, guard: s.guard, registers: slices.Clone(s.registers), memory: slices.Clone(s.memory)}
}

func (s *State) slot(o *Object) slot {
	if o.id < len(s.memory) && s.memory[o.id].live != nil {
		return s.memory[o.id]
	}
	return o.initial
}

func (s *State) set(o *Object, content *layer, live *term.Term) {
	s.memory = append(s.memory, make([]slot, max(0, o.id+1-len(s.memory)))...)
	s.memory[o.id] = slot{content, live}
}

// join merges states at one point, and uses them up. It gives nil for none.
func join(states []*State) *State {
	var joined *State
	for _, s := range slices.Backward(states) {
		if joined != nil {
			s.absorb(joined)
		}
		joined = s
	}
	return joined
}

func (s *State) absorb(other *State) {
	t := s.m.t
	mine, theirs, onlyMine, onlyTheirs := s.guard, other.guard, t.True, t.True
	var myFirst, theirFirst *term.Term
	for mine != theirs {
		if mine.length >= theirs.length {
			myFirst, onlyMine, mine = mine.newest, onlyMine.And(mine.newest), mine.rest
		} else {
			theirFirst, onlyTheirs, theirs = theirs.newest, onlyTheirs.And(theirs.newest), theirs.rest
		}
	}
	s.guard = mine.and(onlyMine.Or(onlyTheirs))
	when := onlyMine
	if myFirst != nil && theirFirst != nil && myFirst.Opposes(theirFirst) {
		when = myFirst
	}
	for i, a := range s.registers {
		if b := other.registers[i]; a.exists() && b.exists() {
			s.registers[i] = pick(when, a, b)
		} else {
			s.registers[i] = Value{}
		}
	}
	for _, o := range s.m.objects[:max(len(s.memory), len(other.memory))] {
		a, b := s.slot(o), other.slot(o)
		switch {
		case a == b:
			continue
		case a.live.IsFalse():
			a.content = b.content
		case !b.live.IsFalse():
			a.content = either(when, a.content, b.content)
		}
		s.set(o, a.content, when.Pick(a.live, b.live))
	}
}
