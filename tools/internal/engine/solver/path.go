package solver

import "rules_hunt/tools/internal/engine/expr"

const (
	fanBits = 3
	fan     = 1 << fanBits
)

// Path is a satisfiable condition on input bytes, with a model. It never
// changes once it is returned, so forks share nearly all of it.
//
// What concerns one byte alone is kept as the set of values left to that byte.
// Any other constraint is linked from each byte that it mentions.
type Path struct {
	// The inputs, in a trie of leaves. The leaf written last stays outside it,
	// since a parser tests neighbouring bytes many times before it moves on.
	root      *branch
	hot       *leaf
	terms     *termTree // facts about expressions, all implied by the constraints
	survivors *survivors
	credit    uint32 // its share of the steps spent on searches, which a table may use
	narrowed  uint64 // bit id%64 is set if input id is constrained
	hotIndex  uint32
	inputs    uint32
	linked    uint32 // how many constraints have links
	bytes     uint32
	height    uint8
}

type branch struct {
	branches [fan]*branch
	leaves   [fan]*leaf
}

type leaf struct {
	cells [fan]cell
	model [fan]uint8
}

type cell struct {
	values *expr.ByteSet // nil for all
	links  *link
}

// link lists the constraints that mention an input, the latest first.
type link struct {
	cond   *expr.Expr
	number uint32 // its place among the path's constraints
	next   *link
}

var allBytes = expr.AllBytes()

func (c cell) domain() *expr.ByteSet {
	if c.values == nil {
		return &allBytes
	}
	return c.values
}

// Root returns the path with no inputs and no constraints.
func Root() *Path { return &Path{} }

// NewBytes adds n inputs and returns the id of the first. Their values in the
// model come from seed, and are 0 past its end.
func (p *Path) NewBytes(n int, seed []byte) (*Path, uint32) {
	d := p.draft()
	for i, value := range seed[:min(n, len(seed))] {
		d.setModel(p.inputs+uint32(i), value)
	}
	d.inputs += uint32(n)
	return d.Path, p.inputs
}

// Fixing leaves each of the inputs only the value that it has in the model. No constraint may mention them yet.
func (p *Path) Fixing(ids []uint32) *Path {
	d := p.draft()
	for _, id := range ids {
		_, value := d.cell(id)
		d.setDomain(id, expr.ByteRange(value, value))
	}
	return d.Path
}

// Bytes estimates the memory that p holds, as if it shared none.
func (p *Path) Bytes() int {
	if p.survivors != nil {
		return 128 + int(p.bytes) + 8*len(p.survivors.rows)
	}
	return 64 + int(p.bytes)
}

func (p *Path) leaf(index uint32) *leaf {
	if index == p.hotIndex {
		return p.hot
	}
	if index>>(fanBits*(p.height+1)) != 0 {
		return nil
	}
	b := p.root
	for level := p.height; level > 0 && b != nil; level-- {
		b = b.branches[index>>(fanBits*level)%fan]
	}
	if b == nil {
		return nil
	}
	return b.leaves[index%fan]
}

// cell returns what is known of an input, and its value in the model.
func (p *Path) cell(id uint32) (cell, uint8) {
	l := p.leaf(id / fan)
	if l == nil {
		return cell{}, 0
	}
	return l.cells[id%fan], l.model[id%fan]
}

// draft is a path that is still being written.
type draft struct {
	*Path
	ownsHot bool
}

func (p *Path) draft() draft {
	next := *p
	return draft{Path: &next}
}

// edit returns a private copy of the leaf of an input.
func (d *draft) edit(id uint32) *leaf {
	index := id / fan
	if index == d.hotIndex && d.ownsHot {
		return d.hot
	}
	fresh := new(leaf)
	if old := d.leaf(index); old != nil {
		*fresh = *old
	} else {
		d.bytes += 192
	}
	if index != d.hotIndex && d.hot != nil {
		for d.hotIndex>>(fanBits*(d.height+1)) != 0 {
			d.root = &branch{branches: [fan]*branch{d.root}}
			d.height++
		}
		d.root = d.root.with(d.height, d.hotIndex, d.hot)
	}
	d.hot, d.hotIndex, d.ownsHot = fresh, index, true
	return fresh
}

func (b *branch) with(level uint8, index uint32, l *leaf) *branch {
	next := new(branch)
	if b != nil {
		*next = *b
	}
	if slot := index >> (fanBits * level) % fan; level == 0 {
		next.leaves[slot] = l
	} else {
		next.branches[slot] = next.branches[slot].with(level-1, index, l)
	}
	return next
}

func (d *draft) setModel(id uint32, value uint8) {
	if _, old := d.cell(id); old != value {
		d.edit(id).model[id%fan] = value
	}
}

func (d *draft) setDomain(id uint32, values expr.ByteSet) {
	c := &d.edit(id).cells[id%fan]
	if c.values == nil {
		d.bytes += 32
	}
	c.values = &values
	d.narrowed |= 1 << (id % 64)
}

func (d *draft) link(cond *expr.Expr, inputs []uint32) {
	d.bytes += 400 + 24*uint32(len(inputs))
	links := make([]link, len(inputs))
	for i, id := range inputs {
		cell := &d.edit(id).cells[id%fan]
		earlier := cell.links
		if earlier != nil && tightens(cond, earlier.cond) {
			earlier = earlier.next
		}
		links[i] = link{cond, d.linked, earlier}
		cell.links = &links[i]
	}
	d.linked++
}

// tightens says that both conditions bound one term from below, the first no less. A loop up to a
// symbolic length adds such a bound at each turn, and every query would go through them all.
func tightens(cond, earlier *expr.Expr) bool {
	term, least := lowerBound(cond)
	earlierTerm, earlierLeast := lowerBound(earlier)
	return term != nil && earlierTerm != nil && least >= earlierLeast && expr.Same(term, earlierTerm)
}

// lowerBound reads cond as term >= least. The term is nil if it says anything else.
func lowerBound(cond *expr.Expr) (term *expr.Expr, least uint64) {
	negated := cond.Op() == expr.OpNot
	if negated {
		cond, _, _ = cond.Operands()
	}
	switch a, b, _ := cond.Operands(); {
	case cond.Op() != expr.OpUlt || a.Width() > 64:
	case negated && b.IsConst():
		return a, b.Value()
	case !negated && a.IsConst():
		return b, a.Value() + 1
	}
	return nil, 0
}

func (d *draft) noteTerm(e *expr.Expr, facts *expr.Facts) {
	d.terms = d.terms.with(e.Hash(), e.Hash().Lo, facts)
	d.narrowed |= e.InputMask()
	d.bytes += 112
}

// termTree is a persistent digital search tree from expressions to their facts.
type termTree struct {
	hash     expr.Hash
	facts    *expr.Facts
	children [4]*termTree
}

func (t *termTree) find(hash expr.Hash) *expr.Facts {
	for route := hash.Lo; t != nil; route >>= 2 {
		if t.hash == hash {
			return t.facts
		}
		t = t.children[route%4]
	}
	return nil
}

func (t *termTree) with(hash expr.Hash, route uint64, facts *expr.Facts) *termTree {
	if t == nil {
		return &termTree{hash: hash, facts: facts}
	}
	next := *t
	if t.hash == hash {
		next.facts = facts
	} else {
		next.children[route%4] = t.children[route%4].with(hash, route>>2, facts)
	}
	return &next
}

// Pinned reports whether an input has only one value left in its set.
func (p *Path) Pinned(id uint32) bool {
	if p.narrowed>>(id%64)&1 == 0 {
		return false
	}
	c, _ := p.cell(id)
	return c.values != nil && c.values.Len() == 1
}
