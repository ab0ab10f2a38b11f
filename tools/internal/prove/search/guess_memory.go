package search

import (
	"slices"

	"rules_hunt/tools/internal/prove/check"
)

// marks lists the offsets at which a part of a region may end: each cursor, and each count of words.
func (g *guesser) marks(region check.Region, numbers []check.Number) (marks []check.Number) {
	size := max(g.notes.elements[g.site.Object(region.Object)], 1)
	for _, n := range numbers {
		if isOffset(n) {
			marks = append(marks, n)
		} else {
			marks = append(marks, plus(times(size, n), region.From))
		}
	}
	return marks
}

func isOffset(n check.Number) bool {
	switch n := n.(type) {
	case check.Now:
		return n.As == check.Offset
	case check.Old:
		return n.As == check.Offset
	case check.SizeOf:
		return true
	}
	return false
}

func (g *guesser) changing() (numbers []check.Number) {
	for _, v := range g.variables {
		numbers = append(numbers, v.Now)
	}
	return numbers
}

// within states a formula of each offset of a region, from one mark up to another. Either may be nil.
func (g *guesser) within(region check.Region, size int64, from, to check.Number, body check.Formula) {
	var outside check.Or
	if from == nil && region.From > 0 {
		from = number(region.From)
	}
	if whole := g.site.Object(region.Object).Size; to == nil && whole.IsConst() && whole.Const.Int64() > region.To {
		to = number(region.To)
	}
	if from != nil {
		outside = append(outside, check.AtMost{plus(check.Index{}, 1), from})
	}
	if to != nil {
		outside = append(outside, check.AtMost{to, check.Index{}})
	}
	if size > 1 {
		outside = append(outside, check.Unequal{check.Remainder{Of: check.Index{}, By: size}, number(region.From % size)})
	}
	g.add(check.All{Object: region.Object, Size: size, Body: append(outside, body)})
}

func (g *guesser) initialised(region check.Region) {
	o := g.site.Object(region.Object)
	if o == nil {
		return
	}
	isSet := check.Initialised{Object: region.Object, Offset: check.Index{}}
	g.within(region, 1, nil, nil, isSet)
	if g.notes.elements[o] == 0 && o.Size.IsConst() && region.To-region.From <= 8 {
		return
	}
	size := max(g.notes.elements[o], 1)
	for _, mark := range g.marks(region, append(g.changing(), g.fixed...)) {
		g.within(region, 1, nil, mark, isSet)
		g.within(region, 1, nil, plus(mark, size), isSet)
	}
	for _, v := range g.variables {
		if v.old != nil {
			marks := g.marks(region, []check.Number{v.old, v.Now})
			g.within(region, 1, marks[1], marks[0], isSet)
			if first := g.site.Evaluate(marks[0], g.site.Head); first != g.derived.Table.Int(region.From) {
				g.within(region, 1, marks[0], marks[1], isSet)
			}
		}
	}
}

// isTested says whether some check depends on a word that is loaded from an array.
func (g *guesser) isTested(o *check.Object) bool {
	return slices.ContainsFunc(g.notes.words[o], func(word check.Value) bool { return word.Bits != nil && g.matters(word) })
}

// staysTerminated guesses that a zero byte stays where it is, or moves with a variable.
func (g *guesser) staysTerminated(region check.Region) {
	o := g.site.Object(region.Object)
	if !g.notes.scanned[o] && (g.notes.elements[o] != 1 || !g.isTested(o)) {
		return
	}
	for _, mark := range append(g.marks(region, append(g.changing(), g.fixed...)), plus(check.SizeOf{Object: region.Object}, -1), number(region.To-1)) {
		isZero := check.Equal{check.Element{Object: region.Object, Offset: mark, Size: 1}, number(0)}
		if size, isSize := mark.(check.SizeOf); !isSize || size.Object != region.Object {
			g.add(check.And{check.Initialised{Object: region.Object, Offset: mark}, isZero})
		}
	}
}

// contents guesses bounds on the words of an array.
func (g *guesser) contents(region check.Region) {
	o := g.site.Object(region.Object)
	if !g.isTested(o) {
		return
	}
	size := g.notes.elements[o]
	word := check.Element{Object: region.Object, Offset: check.Index{}, Size: size}
	for _, c := range slices.Concat(g.constants, g.tableSizes()) {
		if c > 0 {
			g.within(region, size, nil, nil, check.AtMost{word, number(c - 1)})
			g.within(region, size, nil, nil, check.AtMost{word, number(c)})
		}
	}
	for _, n := range append(g.changing(), g.fixed...) {
		g.within(region, size, nil, nil, check.AtMost{word, n})
		g.within(region, size, nil, nil, check.Or{check.Equal{word, number(0)}, check.AtMost{word, plus(n, -1)}})
	}
}

// tableSizes lists how many words each array of the program has.
func (g *guesser) tableSizes() (sizes []int64) {
	for _, o := range g.notes.whole.objects {
		if size, isFixed := o.Size.Int64(); isFixed && g.notes.elements[o] > 0 {
			sizes = include(sizes, size/g.notes.elements[o])
		}
	}
	return sizes
}

// terminators guesses that a cursor, or an index from a pointer, has not passed the end of its string.
func (g *guesser) terminators() {
	if !slices.Contains(g.notes.in(g.site).characters, 0) {
		return
	}
	for _, v := range g.variables {
		if old, isOld := v.old.(check.Old); isOld && v.As == check.Offset {
			g.add(check.AtMost{v.Now, check.Terminator{Place: old.Place}}, v)
			continue
		}
		for _, n := range g.unchanged(g.site, false) {
			if text, isOld := n.(check.Old); isOld && text.As == check.Offset {
				g.add(check.AtMost{check.Add{text, v.Now}, check.Terminator{Place: text.Place}})
			}
		}
	}
}
