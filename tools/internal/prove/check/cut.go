package check

import (
	"slices"
	"strconv"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/term"
)

// A Site is one loop or recursion, in one context. Its fields tell a search what the plan lacks.
type Site struct {
	Key       string
	At        Position
	Function  llvm.Value
	Registers []llvm.Value
	Parent    *Site
	Recursive bool
	Plan      *Plan
	// Entry is the state in which it began. It is nil if the unrolled turns were all.
	Entry *State
	// Head is the state once the cells and regions are forgotten.
	Head Arrival
	// Arrivals are the states of which the plan's formulas must hold.
	Arrivals []Arrival
	// Missed holds the writes that the plan does not allow.
	Missed []Write

	m           *machine
	varying     []Place // the registers that a turn or a call sets
	born        int     // objects from this id on were made inside
	aims        [][]Aim
	terminators map[Place]*term.Term
}

// An Arrival is a state, with the value of each cell and whether that is initialised.
type Arrival struct {
	Kind  Kind
	State *State
	Cells []Value
	Set   []*term.Term
}

// A Write is a change to a region, which may be of one whole scalar. With no object, From is a register.
type Write struct {
	Region
	IsScalar bool
}

func (m *machine) newSite(key string, f *frame, varying []llvm.Value) *Site {
	site := &Site{
		Key: key, At: m.position(), Function: f.function, Registers: f.values, Parent: m.inside, Plan: m.plans[key],
		m: m, terminators: map[Place]*term.Term{},
	}
	if site.Plan == nil {
		site.Plan = new(Plan)
	}
	for _, v := range varying {
		site.varying = append(site.varying, Place{Offset: int64(f.registers[v])})
	}
	m.Sites, m.inside = append(m.Sites, site), site
	return site
}

func (m *machine) runLoop(l *loop, s *State) {
	f := m.frame
	f.instruction = l.head.terminator()
	if i := slices.IndexFunc(l.head.rest, func(v llvm.Value) bool { return v.Location() != nil && v.Location().Line() > 0 }); i >= 0 {
		f.instruction = l.head.rest[i]
	}
	site := m.newSite(m.here()+"*", f, l.head.phis)
	defer func() { m.inside = site.Parent }()
	// The checked turn keeps its name whatever comes before it, and so do the plans inside it.
	turn := func(stage string, number int, rehearse bool) bool {
		s = m.runTurn(l, s, site.Key+stage+strconv.Itoa(number), rehearse)
		return s != nil
	}
	for number := range site.Plan.Unrolled {
		if !turn("u", number, false) {
			return
		}
	}
	site.begin(s)
	for number := range site.Plan.Rehearsed {
		if !turn("b", number, false) {
			return
		}
		site.arrive(Established, site.Entry, s, site.Plan.Invariants)
	}
	site.Head = site.forget(site.Entry)
	site.Head.State.guard = s.guard
	site.assume(site.Head, nil, site.Plan.Invariants)
	s = site.Head.State
	for number := range site.Plan.Rehearsed {
		if !turn("r", number, true) {
			return
		}
		again := site.observe(Preserved, s)
		site.frame(site.Head.State, again)
		site.assume(again, nil, site.Plan.Invariants)
	}
	if turn("", 0, false) {
		site.arrive(Preserved, site.Head.State, s, site.Plan.Invariants)
	}
}

// Object finds an object that was there when the site began, or gives nil.
func (site *Site) Object(name string) *Object {
	if global := site.m.module.symbols[name]; global != nil {
		site.m.tryConstant(global)
	}
	if o := site.m.named[name]; o != nil && !site.made(o) {
		return o
	}
	return nil
}

func (site *Site) made(o *Object) bool { return o.id >= site.born && o.Storage > Code }

// Bits is the width of a place.
func (site *Site) Bits(p Place) int {
	switch {
	case p == Result:
		return max(site.Function.ContentType().Element().Bits(), 1)
	case p.Object == "":
		return max(site.Registers[p.Offset].Type().Bits(), 1)
	}
	return 8 * int(p.Size)
}

// Value gives what a place holds in a state, and whether that is initialised and live.
func (site *Site) Value(s *State, p Place) (Value, *term.Term) {
	if p.Object == "" {
		v := s.registers[site.register(p)]
		return v, site.m.t.Bool(v.Bits != nil)
	}
	o := site.Object(p.Object)
	if o == nil {
		return Value{}, site.m.t.False
	}
	offset := site.m.t.Int(p.Offset)
	r := s.slot(o).content.read(site.m.t, offset, p.Size)
	return r.Value, r.set.And(s.reaches(Target{Aim: site.m.whole(o), Offset: offset}, site.m.t.Int(p.Size)))
}

func (site *Site) register(p Place) int {
	if p == Result {
		return len(site.Registers)
	}
	return int(p.Offset)
}

func (site *Site) demand(kind Kind, s *State, holds *term.Term, text string) {
	site.m.demand(Condition{Kind: kind, Guard: s.Guard(), Holds: holds, Text: text, At: site.At, Site: site})
}

// begin fixes the state that Old speaks of, and what each cell may point into.
func (site *Site) begin(s *State) {
	m := site.m
	site.Entry, site.born = s.clone(), len(m.objects)
	for _, cell := range site.Plan.Cells {
		var aims []Aim
		v, _ := site.Value(s, cell.Place)
		for _, target := range v.Targets {
			aims = append(aims, target.Aim)
		}
		for _, region := range cell.Aims {
			if o := site.Object(region.Object); o != nil {
				aim := m.whole(o)
				if region.To != 0 {
					aim.From, aim.To = m.t.Int(region.From), m.t.Int(region.To)
				}
				if !slices.Contains(aims, aim) {
					aims = append(aims, aim)
				}
			}
		}
		site.aims = append(site.aims, aims)
	}
	site.arrive(Established, site.Entry, site.Entry, site.Plan.Invariants)
}

func (site *Site) observe(kind Kind, s *State) Arrival {
	a := Arrival{Kind: kind, State: s}
	for _, cell := range site.Plan.Cells {
		v, set := site.Value(s, cell.Place)
		if (cell.Place == Result) != (kind == Ensured) && cell.Object == "" { // a result has no value before, nor a parameter after
			v, set = Value{}, site.m.t.True
		}
		a.Cells, a.Set = append(a.Cells, v), append(a.Set, set)
	}
	return a
}

// forget gives a state that stands for s after any change that the plan allows.
func (site *Site) forget(s *State) Arrival {
	m, after := site.m, Arrival{State: s.clone()}
	overwrite := func(name string, from, to int64, isScalar bool, data source) {
		if o := site.Object(name); o != nil && 0 <= from && from < to {
			old := after.State.slot(o)
			after.State.set(o, &layer{below: old.content, get: data, from: m.t.Int(from), count: m.t.Int(to - from), first: from, end: to, isScalar: isScalar}, old.live)
		}
	}
	for _, region := range site.Plan.Regions {
		overwrite(region.Object, region.From, region.To, false, m.forgotten())
	}
	for i, cell := range site.Plan.Cells {
		v := m.anything(site.Bits(cell.Place), cell.Signed)
		for j, aim := range site.aims[i] {
			chosen := m.t.Bool(j == 0 && !cell.Plain).Or(m.t.Test(m.t.NewName()))
			v = pick(chosen, m.pointer(aim, m.anything(64, true).Bits), v)
		}
		if after.Cells = append(after.Cells, v); cell.Object == "" {
			after.State.registers[site.register(cell.Place)] = v
		} else {
			overwrite(cell.Object, cell.Offset, cell.Offset+cell.Size, true, m.scalar(v, m.t.Int(cell.Offset), cell.Size))
		}
	}
	return after
}

func (site *Site) view(a Arrival, before []Value) view {
	v := view{Site: site, state: a.State, cells: slices.Clone(a.Cells), before: before, index: site.m.t.Int(0), witnesses: new([]*term.Term)}
	for i, cell := range site.Plan.Cells {
		if (cell.Place == Result) != (before != nil) && cell.Object == "" {
			v.cells[i] = Value{}
		}
	}
	if before == nil {
		v.before = v.cells
	}
	return v
}

// Evaluate gives a number in one of the site's states.
func (site *Site) Evaluate(n Number, a Arrival) *term.Term {
	v := site.view(a, nil)
	return n.number(&v)
}

func (site *Site) assume(a Arrival, before []Value, formulas []Formula) {
	v := site.view(a, before)
	v.state, v.assuming = a.State.clone(), true
	a.State.assume(And(formulas).formula(&v))
}

// arrive demands that s is one of the states that forgetting gives, and that the formulas hold in it.
func (site *Site) arrive(kind Kind, since, s *State, formulas []Formula) Arrival {
	a := site.observe(kind, s.clone())
	site.Arrivals = append(site.Arrivals, a)
	site.frame(since, a)
	var before []Value
	if kind == Ensured {
		before = append([]Value{}, site.view(site.Head, nil).cells...)
	}
	shared := site.view(a, before)
	for i, f := range formulas {
		v := shared
		site.m.demand(Condition{Kind: kind, Guard: s.Guard(), Holds: f.formula(&v), Text: "an invariant may not hold", At: site.At, Site: site, Formula: i})
	}
	return a
}
