package search

import (
	"slices"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/check"
	"rules_hunt/tools/internal/prove/term"
)

// A style is one way of cutting every loop.
type style struct {
	unrollCounted bool // a loop that counts to a constant is run to its end
	peeled        int
	rehearsed     int
}

const (
	maxShapeRounds = 40
	maxUnrolled    = 300
	maxCellsEach   = 16 // in one object
)

// shape finds what each loop may change, by deriving until nothing is missed. It says whether
// any loop is unrolled to its end.
func (s *searcher) shape(style style) (unrolled bool) {
	s.plans = check.Certificate{}
	tried := map[string]bool{}
	for range maxShapeRounds {
		s.derive(s.plans)
		changed := false
		for _, key := range s.derived.Recursions {
			if s.plans[key] == nil {
				s.plans[key], changed = new(check.Plan), true
			}
		}
		for _, site := range s.derived.Sites {
			plan := s.widen(site)
			if s.plans[site.Key] == nil && !site.Recursive {
				plan.Unrolled, plan.Rehearsed, changed = style.peeled, style.rehearsed, changed || style.peeled+style.rehearsed > 0
			}
			changed = changed || !sameShape(plan, site.Plan)
			s.plans[site.Key] = plan
		}
		if changed {
			continue
		}
		unrolled = false
		for _, site := range s.derived.Sites {
			plan := s.plans[site.Key]
			switch {
			case site.Entry == nil:
				unrolled = true
			case plan.Unrolled > style.peeled: // it did not end after all
				s.plans[site.Key], changed = &check.Plan{Unrolled: style.peeled, Rehearsed: style.rehearsed}, true
			case style.unrollCounted && !tried[site.Key] && !site.Recursive:
				tried[site.Key] = true
				if turns := s.countedTurns(site); turns > 0 {
					s.plans[site.Key], changed = &check.Plan{Unrolled: style.peeled + turns}, true
				}
			}
		}
		if !changed || s.z3.Spent() {
			break
		}
	}
	return unrolled
}

func sameShape(a, b *check.Plan) bool {
	return slices.Equal(a.Regions, b.Regions) && slices.EqualFunc(a.Cells, b.Cells, func(x, y check.Cell) bool {
		return x.Place == y.Place && x.Signed == y.Signed && x.Plain == y.Plain && slices.Equal(x.Aims, y.Aims)
	})
}

// widen gives the site's plan with what the derivation showed it to lack.
func (s *searcher) widen(site *check.Site) *check.Plan {
	plan := *site.Plan
	plan.Cells, plan.Regions = nil, slices.Clone(plan.Regions)
	if site.Entry == nil {
		return site.Plan
	}
	var regions []check.Region
	for i, cell := range site.Plan.Cells {
		if cell.Object != "" && !s.always(site, func(a check.Arrival) *term.Term { return a.Set[i] }) {
			regions = append(regions, regionOf(cell.Place))
			continue
		}
		plan.Cells = append(plan.Cells, s.aim(site, i, cell))
	}
	var places []check.Place
	if site.Recursive && site.Function.ContentType().Element().Kind() != llvm.VoidType {
		places = append(places, check.Result)
	}
	for _, w := range site.Missed {
		place := check.Place{Object: w.Object, Offset: w.From, Size: w.To - w.From}
		if w.IsScalar && place.Size <= 8 {
			places = append(places, place)
		} else {
			regions = append(regions, w.Region)
		}
	}
	for _, place := range places {
		if slices.ContainsFunc(site.Plan.Cells, func(c check.Cell) bool { return c.Place == place }) ||
			slices.ContainsFunc(plan.Cells, func(c check.Cell) bool { return c.Place == place }) {
			continue
		}
		neighbours := 0
		for _, c := range plan.Cells {
			if overlap(regionOf(c.Place), regionOf(place)) {
				neighbours = maxCellsEach
			} else if c.Object == place.Object {
				neighbours++
			}
		}
		if place.Object != "" && neighbours >= maxCellsEach {
			regions = append(regions, regionOf(place))
		} else {
			plan.Cells = append(plan.Cells, check.Cell{Place: place, Signed: s.notes.isSigned(site, place)})
		}
	}
	for _, region := range regions {
		addRegion(&plan, region)
	}
	return &plan
}

func regionOf(p check.Place) check.Region {
	return check.Region{Object: p.Object, From: p.Offset, To: p.Offset + p.Size}
}

func overlap(a, b check.Region) bool { return a.Object == b.Object && a.From < b.To && b.From < a.To }

// addRegion joins a region with the regions and cells that it overlaps.
func addRegion(plan *check.Plan, added check.Region) {
	swallows := func(other check.Region) bool {
		if !overlap(added, other) {
			return false
		}
		added.From, added.To = min(added.From, other.From), max(added.To, other.To)
		return true
	}
	plan.Regions = slices.DeleteFunc(plan.Regions, swallows)
	plan.Cells = slices.DeleteFunc(plan.Cells, func(c check.Cell) bool { return swallows(regionOf(c.Place)) })
	plan.Regions = append(plan.Regions, added)
}

// aim adds to a cell what it was seen to point into.
func (s *searcher) aim(site *check.Site, i int, cell check.Cell) check.Cell {
	cell.Aims, cell.Signed = slices.Clone(cell.Aims), s.notes.isSigned(site, cell.Place)
	for _, a := range site.Arrivals {
		for _, target := range a.Cells[i].Targets {
			region := check.Region{Object: target.Object.Name}
			if from, isFixed := target.From.Int64(); from != 0 || target.To != target.Object.Size {
				if region.From = from; !isFixed {
					continue
				}
				region.To, _ = target.To.Int64()
			}
			if site.Object(region.Object) != nil {
				cell.Aims = include(cell.Aims, region)
			}
		}
	}
	if len(cell.Aims)+len(site.Arrivals[0].Cells[i].Targets) > 0 && !cell.Plain {
		cell.Plain = !s.always(site, func(a check.Arrival) *term.Term {
			return s.derived.Table.Bool(a.Cells[i].Bits == nil).Or(a.Cells[i].Points(s.derived.Table))
		})
	}
	return cell
}

// always says whether a formula holds at each of a site's arrivals.
func (s *searcher) always(site *check.Site, formula func(check.Arrival) *term.Term) bool {
	return !slices.ContainsFunc(site.Arrivals, func(a check.Arrival) bool { return !s.valid(a.State.Guard(), formula(a)) })
}

// countedTurns guesses how many turns suffice for a loop that steps from one constant to another, or gives 0.
func (s *searcher) countedTurns(site *check.Site) int {
	turns, last := int64(0), site.Arrivals[len(site.Arrivals)-1]
	if last.Kind != check.Preserved {
		return 0
	}
	for i, cell := range site.Plan.Cells {
		n := check.Now{Cell: i, As: s.reading(site, i, cell)}
		first, isFixed := site.Evaluate(n, site.Arrivals[0]).Int64()
		step, isRegular := site.Evaluate(n, last).Sub(site.Evaluate(n, site.Head)).Read(site.Bits(cell.Place), true).Int64()
		if !isFixed || !isRegular || step == 0 {
			continue
		}
		for _, limit := range s.constants(site) {
			if distance := (limit - first) / step; distance <= maxUnrolled {
				turns = max(turns, distance)
			}
		}
	}
	if turns == 0 {
		return 0
	}
	return int(turns) + 2
}
