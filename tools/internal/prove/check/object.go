package check

import (
	"math"
	"math/big"
	"slices"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/term"
)

// Storage says where an object lives.
type Storage int

// The kinds of storage. Foreign memory is the caller's, and must not be freed.
const (
	Static Storage = iota
	Code
	Stack
	Heap
	Foreign
)

// Addresses lie from lowestAddress to 2^addressBits. Nothing else is known of the layout.
const lowestAddress, addressBits = 1 << 16, 47

// An Object is a variable, a block or a function. Each allocation that is followed makes a new one.
type Object struct {
	Name    string // the same in each derivation
	Storage Storage
	Size    *term.Term
	Origin  llvm.Value // the global, function or instruction that made it, if any

	id       int
	base     *term.Term
	readOnly bool
	made     Position
	kept     *term.Term // where it is known to stay reachable
	initial  slot
	touched  []request // where it was read or written, which is where universal facts are needed
}

// newObject makes an object that is not live yet.
func (m *machine) newObject(name string, storage Storage, size *term.Term, alignment uint64, origin llvm.Value) *Object {
	unit := new(big.Int).SetUint64(alignment)
	o := &Object{
		Name: name, Storage: storage, Size: size, Origin: origin, id: len(m.objects), made: m.position(), kept: m.t.False,
		base:    m.t.Fresh(new(big.Int), new(big.Int).Div(term.Power(addressBits), unit)).Times(unit).Plus(max(lowestAddress, int64(alignment))),
		initial: slot{covering(nil, m.repeated(m.t.Int(0), false)), m.t.False},
	}
	m.objects, m.named[name] = append(m.objects, o), o
	return o
}

func (m *machine) whole(o *Object) Aim { return Aim{o, m.t.Int(0), o.Size} }

func (m *machine) pointer(aim Aim, offset *term.Term) Value {
	return Value{Bits: aim.Object.base.Add(offset), Targets: []Target{{Aim: aim, When: m.t.True, Offset: offset}}}
}

func (m *machine) start(o *Object) Value { return m.pointer(m.whole(o), m.t.Int(0)) }

// reaches says whether count bytes at a target lie in its aim, and in a live object.
func (s *State) reaches(target Target, count *term.Term) *term.Term {
	within := func(aim Aim) *term.Term { return aim.From.Le(target.Offset).And(target.Offset.Add(count).Le(aim.To)) }
	return s.slot(target.Object).live.And(within(target.Aim)).And(within(s.m.whole(target.Object)))
}

func (s *State) allows(p Value, count *term.Term, writing bool) *term.Term {
	allowed := s.m.t.False
	for _, target := range p.Targets {
		if !writing || !target.Object.readOnly {
			allowed = allowed.Or(target.When.And(s.reaches(target, count)))
		}
	}
	return allowed
}

// access requires that count bytes at p may be read, or written.
func (m *machine) access(p Value, count *term.Term, writing bool) {
	text := "a read may be out of bounds, or through a null, freed or untracked pointer"
	if writing {
		text = "a write may be out of bounds, to a constant, or through a null, freed or untracked pointer"
	}
	m.require(count.IsZero().Or(m.s.allows(p, count, writing)), text)
}

// at reads an object, whether or not the bytes lie in it.
func (s *State) at(o *Object, offset *term.Term, size int64) reading {
	o.touched = append(o.touched, request{offset, size})
	return s.slot(o).content.read(s.m.t, offset, size)
}

// peek reads through a pointer without any check.
func (s *State) peek(p Value, size int64) reading {
	r := reading{Value{Bits: s.m.t.Int(0)}, s.m.t.True}
	for i, target := range p.Targets {
		if next := s.at(target.Object, target.Offset, size); i == 0 {
			r = next
		} else {
			r = reading{pick(target.When, next.Value, r.Value), target.When.Pick(next.set, r.set)}
		}
	}
	return r
}

const uninitialised = "uninitialised memory may be read"

// load is stricter than a hunt, which lets uninitialised bits be loaded if nothing depends on them.
func (m *machine) load(p Value, size int64) Value {
	m.access(p, m.t.Int(size), false)
	r := m.s.peek(p, size)
	m.require(r.set, uninitialised)
	return r.Value
}

func clamped(n *big.Int) int64 {
	return term.Least(term.Most(n, new(big.Int)), big.NewInt(math.MaxInt64)).Int64()
}

// write puts count bytes at p. For each offset at which they may start, data gives their source.
func (m *machine) write(p Value, count *term.Term, isScalar bool, data func(Target) source) {
	m.access(p, count, true)
	for _, target := range p.Targets {
		old := m.s.slot(target.Object)
		written := &layer{
			below: old.content, get: data(target), from: target.Offset, count: count, isScalar: isScalar,
			first: clamped(term.Most(target.Offset.Low, target.From.Low)),
			end:   clamped(term.Least(target.Offset.Add(count).High, target.To.High)),
		}
		target.Object.touched = append(target.Object.touched, request{target.Offset, 1})
		m.s.set(target.Object, either(target.When, written, old.content), old.live)
	}
}

func (m *machine) store(p, v Value, size int64) {
	m.write(p, m.t.Int(size), true, func(target Target) source { return m.scalar(v, target.Offset, size) })
}

func (m *machine) fill(p Value, count *term.Term, data source) {
	m.write(p, count, false, func(Target) source { return data })
}

// move copies bytes, initialised or not.
func (m *machine) move(to, from Value, count *term.Term) {
	const carried = 8 // of the source's latest offsets, one may be that of its terminator
	m.access(from, count, false)
	before := m.s.clone()
	m.write(to, count, false, func(target Target) source {
		for _, origin := range from.Targets {
			for _, r := range slices.Clone(origin.Object.touched[max(0, len(origin.Object.touched)-carried):]) {
				target.Object.touched = append(target.Object.touched, request{r.offset.Sub(origin.Offset).Add(target.Offset), 1})
			}
		}
		return func(offset *term.Term, size int64) reading {
			return before.peek(from.moved(offset.Sub(target.Offset)), size)
		}
	})
}

// copy is move for ranges that must not overlap. A struct may be assigned to itself.
func (m *machine) copy(to, from Value, count *term.Term, maySelfAssign bool) {
	for _, a := range to.Targets {
		for _, b := range from.Targets {
			if a.Object == b.Object {
				apart := a.Offset.Add(count).Le(b.Offset).Or(b.Offset.Add(count).Le(a.Offset))
				m.require(a.When.And(b.When).Implies(apart.Or(m.t.Bool(maySelfAssign).And(a.Offset.Eq(b.Offset)))), "the ranges of a copy may overlap")
			}
		}
	}
	m.move(to, from, count)
}

// allocate follows the claim's policy. The block's content comes from data, or is uninitialised.
func (m *machine) allocate(size *term.Term, data source) Value {
	granted := size.Lt(m.t.Big(term.Power(addressBits - 1)))
	if limit := m.claim.AllocationLimit; limit > 0 {
		m.require(size.Lt(m.t.Int(limit)), "an allocation may reach --malloc-limit-mb")
		granted = m.t.True
	} else if m.claim.AllocationMayFail {
		granted = granted.And(m.t.Test(m.t.NewName()))
	}
	o := m.newObject(m.here(), Heap, size, 16, m.frame.instruction)
	content := o.initial.content
	if data != nil {
		content = covering(content, data)
	}
	m.s.set(o, content, granted)
	return pick(granted, m.start(o), Value{Bits: m.t.Int(0)})
}

// free ends the block at p, where the condition holds.
func (m *machine) free(p Value, when *term.Term) {
	valid := p.Bits.Read(64, false).IsZero().And(p.Points(m.t).Not())
	for _, target := range p.Targets {
		if old := m.s.slot(target.Object); target.Object.Storage == Heap {
			valid = valid.Or(target.When.And(old.live).And(target.Offset.IsZero()))
			m.s.set(target.Object, old.content, old.live.And(target.When.And(when).Not()))
		}
	}
	m.require(valid, "what is freed may not be the start of a live block")
}

// keepApart assumes that live objects do not overlap, for pointers that the program compares.
// Constants may, since a linker joins them.
func (m *machine) keepApart(p, q Value) {
	for _, x := range p.Targets {
		for _, y := range q.Targets {
			if a, b := x.Object, y.Object; a != b && (!a.readOnly || !b.readOnly) {
				apart := a.base.Add(a.Size).Le(b.base).Or(b.base.Add(b.Size).Le(a.base))
				m.s.assume(m.s.slot(a).live.And(m.s.slot(b).live).Implies(apart))
			}
		}
	}
}
