package check

import (
	"math"
	"slices"
)

// frame demands that the arrival differs from an earlier state only as the plan allows.
func (site *Site) frame(since *State, a Arrival) {
	m, s := site.m, a.State
	for i, cell := range site.Plan.Cells {
		site.demand(Framed, s, a.Set[i], "a variable may be uninitialised")
		if a.Cells[i].Bits == nil {
			continue
		}
		for _, target := range a.Cells[i].Targets {
			if !slices.Contains(site.aims[i], target.Aim) {
				site.demand(Framed, s, target.When.Not(), "a pointer may be kept to something new each time round")
			}
		}
		if len(site.aims[i]) > 0 {
			// Rehearsed turns must agree with real ones on what a cell points to, so none may lose track.
			site.demand(Framed, s, m.t.Bool(site.Bits(cell.Place) == 64).And(m.t.Bool(cell.Plain && site.Plan.Rehearsed == 0).Or(a.Cells[i].Points(m.t))), "a pointer may be lost")
		}
	}
	for _, place := range site.varying {
		was, is := site.Entry.registers[place.Offset], s.registers[place.Offset]
		same := was.Bits != nil && was.Bits == is.Bits && slices.Equal(was.Targets, is.Targets)
		if !same && a.Kind != Ensured && !slices.ContainsFunc(site.Plan.Cells, func(c Cell) bool { return c.Place == place }) {
			site.Missed = append(site.Missed, Write{Region{From: place.Offset, To: place.Offset}, true})
			site.demand(Framed, s, m.t.False, "a register may change that is not in the plan")
		}
	}
	for _, o := range m.objects[:len(s.memory)] {
		was, is := since.slot(o), s.slot(o)
		switch {
		case was == is:
		case site.made(o):
			// No later turn or nested call can reach it, since no cell points there. It can only leak.
			if m.claim.Leaks && (!site.Recursive || a.Kind == Ensured) {
				site.demand(Framed, s, is.live.Not(), "a block may be allocated and kept each time round")
			}
		default:
			site.demand(Framed, s, was.live.Pick(is.live, is.live.Not()), "an older block may be freed on the way round")
			if !was.live.IsFalse() {
				site.writes(s, o, is.content, map[*layer]bool{was.content: true})
			}
		}
	}
}

// writes checks each layer down to one that has been seen.
func (site *Site) writes(s *State, o *Object, l *layer, seen map[*layer]bool) {
	for ; !seen[l]; l = l.below {
		seen[l] = true
		w := Write{Region: Region{o.Name, 0, math.MaxInt64}}
		switch {
		case l == nil:
		case l.other != nil:
			site.writes(s, o, l.other, seen)
			continue
		default:
			w = Write{Region{o.Name, l.first, l.end}, l.isScalar && l.from.IsConst()}
		}
		if w.To = min(w.To, clamped(o.Size.High)); site.Object(o.Name) != o || !site.Plan.allows(w.Region) {
			site.Missed = append(site.Missed, w)
			site.demand(Framed, s, site.m.t.False, "memory may change that is not in the plan")
		}
		if l == nil {
			return
		}
	}
}

func (p *Plan) allows(w Region) bool {
	parts := slices.Clone(p.Regions)
	for _, cell := range p.Cells {
		parts = append(parts, Region{cell.Object, cell.Offset, cell.Offset + cell.Size})
	}
	for w.From < w.To {
		i := slices.IndexFunc(parts, func(r Region) bool { return r.Object == w.Object && 0 <= r.From && r.From <= w.From && w.From < r.To })
		if i < 0 {
			return false
		}
		w.From = parts[i].To
	}
	return true
}
