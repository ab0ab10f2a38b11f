// Package search chooses which waiting path runs next.
//
// A Pool keeps its items in three views at once: by age, as the leaves of the fork tree, and by the
// place in the code that they wait at. A strategy is a cycle of ways to pick from those views. All
// choices are pseudo-random with a fixed seed, so a pool's order depends only on the calls made.
package search

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Method is one way to pick.
type Method uint8

// The methods.
const (
	DepthFirst Method = iota
	BreadthFirst
	RandomPath // walks down the fork tree, so a subtree that explodes gains no weight
	Coverage   // takes the place that has been picked least, and unreached code first
)

// A Strategy is the methods that a pool uses in turn.
type Strategy []Method

// Default finishes subtrees, which keeps the pool small, and yet gives every shallow fork and every
// place in the code its turn.
var Default = Strategy{Coverage, RandomPath, DepthFirst}

// names has our spellings and KLEE's, whose weighted searchers map to the nearest method.
var names = map[string]Strategy{
	"default": Default, "dfs": {DepthFirst}, "bfs": {BreadthFirst},
	"random-path": {RandomPath}, "random-state": {RandomPath}, "nurs:depth": {RandomPath}, "nurs:rp": {RandomPath},
	"coverage": {Coverage}, "nurs:covnew": {Coverage}, "nurs:md2u": {Coverage},
	"nurs:icnt": {Coverage}, "nurs:cpicnt": {Coverage}, "nurs:qc": {Coverage},
}

// Parse interleaves the named searchers. None means Default.
func Parse(searchers []string) (strategy Strategy, err error) {
	for _, name := range searchers {
		methods, known := names[strings.ToLower(name)]
		if !known {
			return nil, fmt.Errorf("unknown searcher %q: use dfs, bfs, random-path, coverage or default", name)
		}
		strategy = append(strategy, methods...)
	}
	if strategy == nil {
		return Default, nil
	}
	return strategy, nil
}

// Only says whether the strategy uses no other method.
func (s Strategy) Only(method Method) bool {
	return !slices.ContainsFunc(s, func(m Method) bool { return m != method })
}

// A Place is where an item waits. Keys and callers are only compared for equality.
type Place struct {
	Key       uint64
	Caller    uint64 // each call of a helper gets its own turns, so a common one does not starve a rare one
	Unreached bool   // no path has run the code there
}

// A PlaceID names a place, and stays the same when its code is reached.
type PlaceID struct{ key, caller uint64 }

// ID is the place's name.
func (p Place) ID() PlaceID { return PlaceID{p.Key, p.Caller} }

type entry[T any] struct {
	item  T
	place Place
	links [2]struct{ older, newer *entry[T] } // by age, and within its site
	leaf  *node[T]
	site  *site[T]
}

const byAge, bySite = 0, 1

// A queue is a doubly linked list through one pair of links.
type queue[T any] struct{ oldest, newest *entry[T] }

func (q *queue[T]) push(e *entry[T], view int) {
	if e.links[view].older = q.newest; q.newest == nil {
		q.oldest = e
	} else {
		q.newest.links[view].newer = e
	}
	q.newest = e
}

func (q *queue[T]) remove(e *entry[T], view int) {
	older, newer := e.links[view].older, e.links[view].newer
	if older == nil {
		q.oldest = newer
	} else {
		older.links[view].newer = newer
	}
	if newer == nil {
		q.newest = older
	} else {
		newer.links[view].older = older
	}
}

// A Pool holds waiting items.
type Pool[T any] struct {
	strategy Strategy
	turn     int
	credit   int64 // the steps left in this turn
	random   *rand.Rand
	count    int
	ages     queue[T]
	tree     *tree[T]  // nil unless the strategy needs it
	sites    *sites[T] // likewise
	spare    *entry[T]
}

// NewPool returns an empty pool.
func NewPool[T any](strategy Strategy, seed uint64) *Pool[T] {
	p := &Pool[T]{strategy: strategy, random: rand.New(rand.NewPCG(seed, 1))}
	if slices.Contains(strategy, RandomPath) {
		p.tree = &tree[T]{}
	}
	if slices.Contains(strategy, Coverage) {
		p.sites = &sites[T]{byID: map[PlaceID]*site[T]{}}
	}
	return p
}

// Len is the number of items.
func (p *Pool[T]) Len() int { return p.count }

// Push adds an item: the one that Pop last returned or a fork of it, or, after Release, a stranger.
func (p *Pool[T]) Push(item T, place Place) {
	e := p.spare
	if e == nil {
		e = new(entry[T])
	} else {
		p.spare = e.links[byAge].older
	}
	e.item, e.place = item, place
	p.count++
	p.ages.push(e, byAge)
	if p.tree != nil {
		p.tree.add(e, p.random)
	}
	if p.sites != nil {
		p.sites.add(e)
	}
}

// Pop removes the next item to run. The pool must not be empty. stillUnreached is asked about a place
// that was unreached when its item was pushed.
func (p *Pool[T]) Pop(stillUnreached func(key uint64) bool) T {
	p.Release()
	method := DepthFirst
	if p.credit <= 0 {
		method = p.strategy[p.turn%len(p.strategy)]
		p.turn++
		if slices.Contains(p.strategy, DepthFirst) {
			p.credit = burstSteps
		}
	}
	var e *entry[T]
	if p.sites != nil {
		e = p.sites.urgent(stillUnreached)
	}
	switch {
	case e != nil:
	case method == DepthFirst:
		e = p.ages.newest
	case method == BreadthFirst:
		e = p.ages.oldest
	case method == RandomPath:
		e = p.tree.pick(p.random)
	default:
		e = p.sites.pick(p.random)
	}
	return p.run(e)
}

// PopUrgent is Pop, if some item is about to reach new code. The strategy must have Coverage.
func (p *Pool[T]) PopUrgent(stillUnreached func(key uint64) bool) (item T, found bool) {
	p.Release()
	if e := p.sites.urgent(stillUnreached); e != nil {
		return p.run(e), true
	}
	return item, false
}

func (p *Pool[T]) run(e *entry[T]) T {
	if p.tree != nil {
		p.tree.running = e.leaf
	}
	return p.remove(e)
}

// burstSteps is how long a strategy that has DepthFirst stays in the subtree that a turn picked.
// Without it, cheap paths would leave a trail of waiting items at every turn.
const burstSteps = 8000

// Spend says how many steps the item that Pop returned has taken.
func (p *Pool[T]) Spend(steps int64) { p.credit -= steps }

// Release says that the item that Pop returned has ended or been pushed back.
func (p *Pool[T]) Release() {
	if p.tree != nil && p.tree.running != nil {
		p.tree.prune(p.tree.running)
		p.tree.running = nil
	}
}

// TakeOldest removes the item that has waited longest, which tends to have the most work below it.
func (p *Pool[T]) TakeOldest() (T, Place) { return p.take(p.ages.oldest) }

// TakeNewest removes the item that was pushed last.
func (p *Pool[T]) TakeNewest() (T, Place) { return p.take(p.ages.newest) }

func (p *Pool[T]) take(e *entry[T]) (T, Place) {
	if p.tree != nil {
		p.tree.prune(e.leaf)
	}
	place := e.place
	return p.remove(e), place
}

func (p *Pool[T]) remove(e *entry[T]) T {
	p.count--
	p.ages.remove(e, byAge)
	if p.sites != nil {
		p.sites.remove(e)
	}
	item := e.item
	*e = entry[T]{}
	e.links[byAge].older, p.spare = p.spare, e
	return item
}

// All yields the items, oldest first.
func (p *Pool[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for e := p.ages.oldest; e != nil && yield(e.item); e = e.links[byAge].newer {
		}
	}
}
