package search

import (
	"container/heap"
	"math/rand/v2"
)

// A site is the items that wait at one place.
type site[T any] struct {
	key       uint64
	waiting   queue[T]
	picks     uint64
	order     int // of first appearance, which breaks ties
	queued    bool
	unreached bool
}

// sites is a heap of the places that may have items, least picked first.
type sites[T any] struct {
	byID      map[PlaceID]*site[T]
	heap      []*site[T]
	unreached []*site[T]
}

func (s *sites[T]) Len() int      { return len(s.heap) }
func (s *sites[T]) Swap(i, j int) { s.heap[i], s.heap[j] = s.heap[j], s.heap[i] }
func (s *sites[T]) Push(x any)    { s.heap = append(s.heap, x.(*site[T])) }

func (s *sites[T]) Less(i, j int) bool {
	a, b := s.heap[i], s.heap[j]
	return a.picks < b.picks || a.picks == b.picks && a.order > b.order
}

func (s *sites[T]) Pop() any {
	last := s.heap[len(s.heap)-1]
	s.heap = s.heap[:len(s.heap)-1]
	return last
}

func (s *sites[T]) add(e *entry[T]) {
	at := s.byID[e.place.ID()]
	if at == nil {
		at = &site[T]{key: e.place.Key, order: len(s.byID)}
		s.byID[e.place.ID()] = at
	}
	e.site = at
	at.waiting.push(e, bySite)
	if !at.queued {
		at.queued = true
		heap.Push(s, at)
	}
	if e.place.Unreached && !at.unreached && at.picks < urgentPicks {
		at.unreached = true
		s.unreached = append(s.unreached, at)
	}
}

func (s *sites[T]) remove(e *entry[T]) { e.site.waiting.remove(e, bySite) }

// urgentPicks bounds the tries that an unreached place gets out of turn: an item that a seed left
// behind may turn out to be infeasible.
const urgentPicks = 8

// urgent returns an item that is about to reach new code, if there is one. Places take turns.
func (s *sites[T]) urgent(stillUnreached func(key uint64) bool) *entry[T] {
	for len(s.unreached) > 0 {
		at := s.unreached[0]
		s.unreached = s.unreached[1:]
		if at.unreached = at.waiting.oldest != nil && at.picks < urgentPicks && stillUnreached(at.key); at.unreached {
			at.picks++
			s.unreached = append(s.unreached, at)
			return at.waiting.oldest
		}
	}
	return nil
}

func (s *sites[T]) pick(random *rand.Rand) *entry[T] {
	for s.heap[0].waiting.oldest == nil {
		heap.Pop(s).(*site[T]).queued = false
	}
	at := s.heap[0]
	at.picks++
	heap.Fix(s, 0)
	if random.Uint64()&1 == 0 {
		return at.waiting.oldest
	}
	return at.waiting.newest
}
