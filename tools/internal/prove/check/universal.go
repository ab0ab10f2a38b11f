package check

import (
	"math/big"

	"rules_hunt/tools/internal/prove/term"
)

// A universal is a flag that stands for a fact about all offsets. Z3 gets only instances of it, so
// its formulas stay without quantifiers.
type universal struct {
	flag    *term.Term
	size    int64
	watches []*watch
}

type watch struct {
	object *Object
	next   int // in the object's touched offsets
	at     func(offset *term.Term) *term.Term
	done   map[*term.Term]bool
}

func (u *universal) watch(o *Object, since int, at func(*term.Term) *term.Term) {
	u.watches = append(u.watches, &watch{o, since, at, map[*term.Term]bool{}})
}

// instantiate states each universal at the offsets that were touched. An instance may touch more,
// by reading through a copy.
func (m *machine) instantiate() {
	const rounds, maxInstances = 3, 160
	for range rounds {
		for _, u := range m.universals {
			for _, w := range u.watches {
				touched := w.object.touched
				for _, r := range touched[w.next:] {
					for i := int64(0); i < r.size && len(w.done) < maxInstances; i += max(u.size, 1) {
						if offset := r.offset.Plus(i); !w.done[offset] {
							w.done[offset] = true
							u.flag.Facts = append(u.flag.Facts, u.flag.Implies(w.at(offset)))
						}
					}
				}
				w.next = len(touched)
			}
		}
	}
}

// A stop says whether a scan ends at these bytes, one from each of its pointers.
type stop func(bytes []*term.Term) *term.Term

func isZero(bytes []*term.Term) *term.Term { return bytes[0].IsZero() }

// bytesAt reads one byte at a distance from each pointer, and says whether all may be used.
func (s *State) bytesAt(distance *term.Term, pointers []Value) (bytes []*term.Term, usable *term.Term) {
	usable = s.m.t.True
	for _, p := range pointers {
		p = p.moved(distance)
		r := s.peek(p, 1)
		bytes, usable = append(bytes, r.Bits.Read(8, false)), usable.And(s.allows(p, s.m.t.Int(1), false)).And(r.set)
	}
	return bytes, usable
}

// first gives the least distance that is the limit, or at which the scan stops, or at which a byte
// may not be used. There is one, since objects end. The limit may be nil.
func (s *State) first(limit *term.Term, stops stop, pointers ...Value) *term.Term {
	const longestSpelt = 32
	m, t, s := s.m, s.m.t, s.clone()
	if limit == nil {
		limit = t.Big(term.Power(addressBits))
	}
	ends := func(distance *term.Term) *term.Term {
		bytes, usable := s.bytesAt(distance, pointers)
		return limit.Le(distance).Or(usable.Not()).Or(stops(bytes))
	}
	farthest := limit.High
	for _, p := range pointers {
		largest := new(big.Int)
		for _, target := range p.Targets {
			largest = term.Most(largest, target.Object.Size.High)
		}
		farthest = term.Least(farthest, largest)
	}
	if last := clamped(farthest); last <= longestSpelt {
		found := t.Int(last)
		for distance := last - 1; distance >= 0; distance-- {
			found = ends(t.Int(distance)).Pick(t.Int(distance), found)
		}
		return found
	}
	found, u := t.Fresh(new(big.Int), farthest), &universal{flag: t.Test(t.NewName())}
	passes := func(distance *term.Term) *term.Term {
		return t.Int(0).Le(distance).And(distance.Lt(found)).Implies(ends(distance).Not())
	}
	found.Facts = []*term.Term{u.flag, ends(found), passes(t.Int(0)), passes(found.Plus(-1))}
	for _, p := range pointers {
		for _, target := range p.Targets {
			target.Object.touched = append(target.Object.touched, request{target.To.Plus(-1), 1})
			u.watch(target.Object, 0, func(offset *term.Term) *term.Term { return passes(offset.Sub(target.Offset)) })
		}
	}
	m.universals = append(m.universals, u)
	return found
}
