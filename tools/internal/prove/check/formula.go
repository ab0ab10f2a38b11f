package check

import (
	"math/big"

	"rules_hunt/tools/internal/prove/term"
)

// A Number or a Formula speaks of a program's state at a cut. Each has a value in every state, and
// depends on nothing that forgetting loses but cannot bring back. So one that is nonsense may fail
// to be proved, but does no harm when it is assumed.
type (
	Number  interface{ number(*view) *term.Term }
	Formula interface{ formula(*view) *term.Term }
)

// As says how to read a value.
type As int

// The readings. Offset is a pointer's distance from the start of its object, or else 0.
const (
	Unsigned As = iota
	Signed
	Offset
)

// The numbers.
type (
	// Constant is itself.
	Constant struct{ *big.Int }
	// Now is the value of one of the plan's cells.
	Now struct {
		Cell int
		As   As
	}
	// Before is, in what a recursion ensures, the value that a cell had when the call began.
	Before Now
	// Old is the value that a place had when the loop or the outermost call began.
	Old struct {
		Place
		As As
	}
	// Terminator is the offset of the first zero byte at or after an old pointer, as memory was
	// then. It is the end of what could be read if there was none.
	Terminator struct{ Place }
	// SizeOf is the size of an object.
	SizeOf struct{ Object string }
	// Element is an unsigned word in an object. It is 0 if that is uninitialised or out of bounds.
	Element struct {
		Object string
		Offset Number
		Size   int64
	}
	// Index is the offset that the innermost All speaks of.
	Index struct{}
	// Add and Multiply do not wrap.
	Add      []Number
	Multiply [2]Number
	// Quotient rounds down, and Remainder is never negative. A divisor below 1 counts as 1.
	Quotient struct {
		Of Number
		By int64
	}
	Remainder Quotient
)

// The formulas. None is a negation, so a universal is never assumed to be false.
type (
	AtMost  [2]Number
	Equal   [2]Number
	Unequal [2]Number
	And     []Formula
	Or      []Formula
	// Points says that a cell points into some object, or with Not that it does not.
	Points struct {
		Cell int
		Not  bool
	}
	// Initialised says that a byte is initialised, or is not in a live object.
	Initialised struct {
		Object string
		Offset Number
	}
	// All says that Body holds for every Index. Object and Size only say where that is of use.
	All struct {
		Object string
		Size   int64
		Body   Formula
	}
	// Free is a truth value that the proof must hold for either way. A search turns guesses off with it.
	Free struct{ Name string }
)

// A view is a state as a cut's formulas see it.
type view struct {
	*Site
	state         *State
	cells, before []Value
	assuming      bool
	index         *term.Term
	witnesses     *[]*term.Term // shared between formulas, but not between the universals of one
	used          int
}

// Read gives a value as a number.
func (v Value) Read(t *term.Table, bits int, as As) *term.Term {
	switch {
	case v.Bits == nil:
		return t.Int(0)
	case as != Offset:
		return v.Bits.Read(bits, as == Signed)
	}
	offset := t.Int(0)
	for _, target := range v.Targets {
		offset = target.When.Pick(target.Offset, offset)
	}
	return offset.Read(64, true)
}

func (c Constant) number(v *view) *term.Term { return v.m.t.Big(c.Int) }
func (Index) number(v *view) *term.Term      { return v.index }

func (n Now) number(v *view) *term.Term {
	return v.cells[n.Cell].Read(v.m.t, v.Bits(v.Plan.Cells[n.Cell].Place), n.As)
}

func (n Before) number(v *view) *term.Term {
	return v.before[n.Cell].Read(v.m.t, v.Bits(v.Plan.Cells[n.Cell].Place), n.As)
}

func (o Old) number(v *view) *term.Term {
	value, _ := v.Value(v.Entry, o.Place)
	return value.Read(v.m.t, v.Bits(o.Place), o.As)
}

func (z Terminator) number(v *view) *term.Term {
	if v.terminators[z.Place] == nil {
		p, _ := v.Value(v.Entry, z.Place)
		if p.Bits == nil {
			return v.m.t.Int(0)
		}
		v.terminators[z.Place] = p.Read(v.m.t, 64, Offset).Add(v.Entry.first(nil, isZero, p))
	}
	return v.terminators[z.Place]
}

func (s SizeOf) number(v *view) *term.Term {
	if o := v.Object(s.Object); o != nil {
		return o.Size
	}
	return v.m.t.Int(0)
}

// word reads memory for a formula, and says whether the word is in a live object.
func (v *view) word(object string, at Number, size int64) (reading, *term.Term) {
	o := v.Object(object)
	if o == nil || size < 1 {
		return reading{Value{Bits: v.m.t.Int(0)}, v.m.t.False}, v.m.t.False
	}
	offset := at.number(v)
	var whole reading
	if size == 1 {
		whole = v.state.at(o, offset, 1)
	} else {
		whole = v.state.exactly(o, offset, size)
	}
	return whole, v.state.reaches(Target{Aim: v.m.whole(o), Offset: offset}, v.m.t.Int(size))
}

// exactly is at, but gives any value where that would give up on a word.
func (s *State) exactly(o *Object, offset *term.Term, size int64) reading {
	r, set := s.at(o, offset, size), s.m.t.True
	for i := range size {
		set = set.And(s.slot(o).content.read(s.m.t, offset.Plus(i), 1).set)
	}
	return reading{Value{Bits: r.set.Pick(r.Bits, s.m.anything(8*int(size), false).Bits)}, set}
}

func (e Element) number(v *view) *term.Term {
	r, inside := v.word(e.Object, e.Offset, e.Size)
	return inside.And(r.set).Pick(r.Bits.Read(8*int(max(e.Size, 1)), false), v.m.t.Int(0))
}

func (a Add) number(v *view) *term.Term {
	sum := v.m.t.Int(0)
	for _, n := range a {
		sum = sum.Add(n.number(v))
	}
	return sum
}

func (p Multiply) number(v *view) *term.Term  { return p[0].number(v).Mul(p[1].number(v)) }
func (q Quotient) number(v *view) *term.Term  { return q.Of.number(v).Div(big.NewInt(max(q.By, 1))) }
func (r Remainder) number(v *view) *term.Term { return r.Of.number(v).Mod(big.NewInt(max(r.By, 1))) }

func (c AtMost) formula(v *view) *term.Term  { return c[0].number(v).Le(c[1].number(v)) }
func (c Equal) formula(v *view) *term.Term   { return c[0].number(v).Eq(c[1].number(v)) }
func (c Unequal) formula(v *view) *term.Term { return Equal(c).formula(v).Not() }
func (f Free) formula(v *view) *term.Term    { return f.Term(v.m.t) }

// Term is the truth value in a derivation.
func (f Free) Term(t *term.Table) *term.Term { return t.Test("free." + f.Name) }

func (a And) formula(v *view) *term.Term {
	all := v.m.t.True
	for _, f := range a {
		all = all.And(f.formula(v))
	}
	return all
}

func (o Or) formula(v *view) *term.Term {
	some := v.m.t.False
	for _, f := range o {
		some = some.Or(f.formula(v))
	}
	return some
}

func (p Points) formula(v *view) *term.Term {
	points := v.cells[p.Cell].Points(v.m.t)
	return v.m.t.Bool(p.Not).Pick(points.Not(), points)
}

func (i Initialised) formula(v *view) *term.Term {
	r, inside := v.word(i.Object, i.Offset, 1)
	return inside.Implies(r.set)
}

// To prove a universal is to prove its body of a new unknown. To assume one is to assume a flag,
// which implies the body at each offset that is later touched.
func (a All) formula(v *view) *term.Term {
	at := func(index *term.Term) *term.Term {
		inner := *v
		inner.index, inner.witnesses, inner.used = index, new([]*term.Term), 0
		return v.m.t.Int(0).Le(index).And(index.Lt(v.m.t.Big(term.Power(addressBits)))).Implies(a.Body.formula(&inner))
	}
	if v.assuming {
		u := &universal{flag: v.m.t.Test(v.m.t.NewName()), size: a.Size}
		if o := v.Object(a.Object); o != nil {
			u.watch(o, len(o.touched), at)
		}
		v.m.universals = append(v.m.universals, u)
		return u.flag
	}
	if v.used++; v.used > len(*v.witnesses) {
		*v.witnesses = append(*v.witnesses, v.m.anything(addressBits, false).Bits)
	}
	return at((*v.witnesses)[v.used-1])
}
