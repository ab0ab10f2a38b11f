package solver

import (
	"slices"

	"rules_hunt/tools/internal/engine/expr"
)

const (
	maxSurvivors  = 1 << 16
	maxTabulated  = 8       // inputs, so that a row is one word
	fewSurvivors  = 256     // rows from which the byte sets are worked out again
	tabulateRatio = 4       // a table may cost this many times the searches before it
	maxCredit     = 1 << 24 // steps
)

// survivors lists every solution of a few inputs that share constraints. A
// branch on them then sorts the rows in two, with no search and without going
// back to the earlier constraints. That pays where a loop works on a small input.
type survivors struct {
	inputs []uint32
	rows   []uint64 // byte i is the value of inputs[i]
	linked uint32   // the constraints from this number on have not been applied
	worth  uint64   // the most steps for which sorting beats searching
}

// tabulate lists the solutions that are connected to the last search, if the
// searches on the path so far have cost about as much as that does.
func (s *Solver) tabulate(p *Path, credit uint64) *survivors {
	pr := &s.problem
	if len(pr.Inputs) > maxTabulated || !s.uses(byListing) {
		return nil
	}
	t := &survivors{rows: []uint64{0}, worth: tabulateRatio * credit}
	var ids []uint32
	for _, at := range pr.Inputs {
		ids = append(ids, uint32(pr.Nodes[at].Aux()))
	}
	// An earlier table of some of the inputs has far fewer rows than their byte sets allow.
	if old := p.survivors; old != nil && !slices.ContainsFunc(old.inputs, func(id uint32) bool { return !slices.Contains(ids, id) }) {
		t.inputs, t.rows = slices.Clip(old.inputs), old.rows
		ids = slices.DeleteFunc(ids, func(id uint32) bool { return slices.Contains(old.inputs, id) })
	}
	count := uint64(len(t.rows))
	for _, id := range ids {
		cell, _ := p.cell(id)
		count = min(count*uint64(cell.domain().Len()), maxSurvivors+1)
	}
	if count > maxSurvivors || count*uint64(len(pr.Nodes)) > t.worth {
		return nil
	}
	for _, id := range ids {
		cell, _ := p.cell(id)
		t.addInput(id, cell.domain())
	}
	return t
}

func (t *survivors) addInput(id uint32, values *expr.ByteSet) {
	shorter := t.rows
	t.rows = make([]uint64, 0, len(shorter)*values.Len())
	for v := values.Next(0); v < 256; v = values.Next(v + 1) {
		for _, row := range shorter {
			t.rows = append(t.rows, row|uint64(v)<<(8*len(t.inputs)))
		}
	}
	t.inputs = append(t.inputs, id)
}

// sortRows returns the survivors on p for which cond is false and true. It
// fails if the table does not cover cond, or if a search would be cheaper.
func (s *Solver) sortRows(p *Path, t *survivors, cond *expr.Expr) (sides [2][]uint64, ok bool) {
	if t == nil || cond.TooDeep() || !t.mayCover(cond) {
		return sides, false
	}
	pr := &s.problem
	pr.Reset()
	pr.roots = pr.roots[:0]
	asked := pr.Add(cond)
	var domains [maxTabulated]*expr.ByteSet
	for i, id := range t.inputs {
		cell, _ := p.cell(id)
		domains[i] = cell.domain()
		for l := cell.links; l != nil && l.number >= t.linked; l = l.next {
			if root := pr.Add(l.cond); !slices.Contains(pr.roots, root) {
				pr.roots = append(pr.roots, root)
			}
		}
	}
	s.steps += 4 * uint64(len(pr.Nodes))
	cost := uint64(len(t.rows) * len(pr.Nodes))
	if len(pr.Inputs) > len(t.inputs) || cost > t.worth {
		return sides, false
	}
	var shifts [maxTabulated]int
	for i, at := range pr.Inputs {
		if shifts[i] = 8 * slices.Index(t.inputs, uint32(pr.Nodes[at].Aux())); shifts[i] < 0 {
			return sides, false
		}
	}
	s.steps += cost / 2
rows:
	for _, row := range t.rows {
		for i := range t.inputs {
			if !domains[i].Has(uint8(row >> (8 * i))) {
				continue rows
			}
		}
		for i, at := range pr.Inputs {
			pr.Values[at] = row >> shifts[i] & 0xff
		}
		if pr.Run(); pr.solved() {
			sides[pr.Values[asked]] = append(sides[pr.Values[asked]], row)
		}
	}
	return sides, true
}

func (t *survivors) mayCover(cond *expr.Expr) bool {
	outside := cond.InputMask()
	for _, id := range t.inputs {
		outside &^= 1 << (id % 64)
	}
	return outside == 0
}

// withRows returns the side of q on which the given rows survive, or nil if there are none.
func (s *Solver) withRows(p *Path, q *question, side bool, t *survivors, rows []uint64, forced bool) *Path {
	if len(rows) == 0 {
		return nil
	}
	d := p.draft()
	if !forced {
		s.constrain(&d, q, side)
	}
	for i, id := range t.inputs {
		if side != q.side {
			d.setModel(id, uint8(rows[0]>>(8*i)))
		}
		if len(rows) <= fewSurvivors {
			var values expr.ByteSet
			for _, row := range rows {
				values.Add(uint8(row >> (8 * i)))
			}
			s.restrict(&d, id, values)
		}
	}
	d.survivors = &survivors{t.inputs, rows, d.linked, t.worth}
	return d.Path
}

// forkRows splits p by a table, if it can.
func (s *Solver) forkRows(p *Path, q *question, t *survivors) (Fork, bool) {
	sides, ok := s.sortRows(p, t, q.simple)
	if !ok {
		return Fork{}, false
	}
	forced := len(sides[0]) == 0 || len(sides[1]) == 0
	return Fork{True: s.withRows(p, q, true, t, sides[1], forced), False: s.withRows(p, q, false, t, sides[0], forced), Model: q.side}, true
}
