package memory

import (
	"slices"
	"sort"

	"rules_hunt/tools/internal/engine/expr"
)

// A span is the offsets from lo up to hi. On its path it is never empty.
type span struct{ lo, hi *expr.Expr }

// granule is the unit in which ASan records what may be accessed: some first bytes of each.
const granule = 8

// Poisoned says whether the program has put any part of the object out of bounds.
func (o *Object) Poisoned() bool { return len(o.poison) > 0 }

// endingAfter is the index of the first poisoned span that ends after an offset.
func (o *Object) endingAfter(p Path, offset *expr.Expr) int {
	return sort.Search(len(o.poison), func(i int) bool { return p.Decide(expr.Ult(offset, o.poison[i].hi)) })
}

// startingFrom is the index of the first poisoned span that starts at or after an offset.
func (o *Object) startingFrom(p Path, offset *expr.Expr) int {
	return sort.Search(len(o.poison), func(i int) bool { return p.Decide(expr.Ule(offset, o.poison[i].lo)) })
}

func roundDown(offset *expr.Expr) *expr.Expr {
	return expr.And(offset, expr.Const(^uint64(granule-1), 64))
}

// Poison forbids the bytes from lo up to hi. Like ASan, it leaves out those that come before an
// accessible byte in their granule.
func (s *Space) Poison(p Path, o *Object, lo, hi *expr.Expr) {
	if rounded := roundDown(hi); !expr.Same(rounded, hi) {
		closed := expr.Or(expr.Eq(hi, o.SizeTerm()), o.TouchesPoison(p, hi, expr.Const(1, 64)))
		if !p.Decide(closed) {
			hi = rounded
		}
	}
	if !p.Decide(expr.Ult(lo, hi)) {
		return
	}
	// The spans that overlap or adjoin the new one are joined to it.
	first := sort.Search(len(o.poison), func(i int) bool { return p.Decide(expr.Ule(lo, o.poison[i].hi)) })
	end := sort.Search(len(o.poison), func(i int) bool { return p.Decide(expr.Ult(hi, o.poison[i].lo)) })
	if first < end && p.Decide(expr.Ult(o.poison[first].lo, lo)) {
		lo = o.poison[first].lo
	}
	if first < end && p.Decide(expr.Ult(hi, o.poison[end-1].hi)) {
		hi = o.poison[end-1].hi
	}
	s.replaceSpans(p, o, first, end, span{lo, hi})
}

// Unpoison allows the bytes from lo up to hi, and like ASan, those before them in their granule.
func (s *Space) Unpoison(p Path, o *Object, lo, hi *expr.Expr) {
	if !o.Poisoned() || !p.Decide(expr.Ult(lo, hi)) {
		return
	}
	lo = roundDown(lo)
	first, end := o.endingAfter(p, lo), o.startingFrom(p, hi)
	if first >= end {
		return
	}
	var rest []span
	if before := o.poison[first].lo; p.Decide(expr.Ult(before, lo)) {
		rest = append(rest, span{before, lo})
	}
	if after := o.poison[end-1].hi; p.Decide(expr.Ult(hi, after)) {
		rest = append(rest, span{hi, after})
	}
	s.replaceSpans(p, o, first, end, rest...)
}

func (s *Space) replaceSpans(p Path, o *Object, first, end int, with ...span) {
	p.Charge(uint64(len(o.poison)) / 4)
	spans := slices.Concat(o.poison[:first], with, o.poison[end:])
	o = s.own(o)
	o.poison = spans
	o.setSize(o.Size)
}

// TouchesPoison is the condition under which an access within the object is forbidden. It does not fork.
func (o *Object) TouchesPoison(p Path, offset, size *expr.Expr) *expr.Expr {
	end, touches := expr.Add(offset, size), expr.False
	least, _ := p.Bounds(offset)
	_, most := p.Bounds(end)
	// The spans are in order, so a constant end of one also bounds those before or after it.
	first := 0
	for low, high := 0, len(o.poison); low < high; {
		middle := (low + high) / 2
		if _, limit := p.Bounds(o.poison[middle].hi); limit <= least {
			first, low = middle+1, middle+1
		} else {
			high = middle
		}
	}
	for _, forbidden := range o.poison[first:] {
		if start, _ := p.Bounds(forbidden.lo); start >= most {
			break
		}
		p.Charge(8)
		touches = expr.Or(touches, expr.And(expr.Ult(offset, forbidden.hi), expr.Ult(forbidden.lo, end)))
	}
	return expr.And(touches, expr.Ne(size, expr.Const(0, 64)))
}

// FirstPoisoned is the first forbidden offset from lo up to hi, or nil.
func (o *Object) FirstPoisoned(p Path, lo, hi *expr.Expr) *expr.Expr {
	first := o.endingAfter(p, lo)
	if first == len(o.poison) || !p.Decide(expr.And(expr.Ult(lo, hi), expr.Ult(o.poison[first].lo, hi))) {
		return nil
	}
	return expr.UMax(lo, o.poison[first].lo)
}

// setSize keeps the fast paths away from poison.
func (o *Object) setSize(size uint64) {
	o.Size, o.open = size, size
	if o.Kind == Constant { // the fast store would take it for writable, now that the space owns it
		o.open = 0
	} else if o.Poisoned() {
		o.open = min(size, o.poison[0].lo.Facts().UMin)
	}
}
