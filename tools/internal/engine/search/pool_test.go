package search

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func always(uint64) bool { return true }

func drain(p *Pool[int]) (order []int) {
	for p.Len() > 0 {
		order = append(order, p.Pop(always))
	}
	return order
}

func TestOrders(t *testing.T) {
	for name, want := range map[string][]int{"dfs": {3, 2, 1, 0}, "bfs": {0, 1, 2, 3}} {
		strategy, _ := Parse([]string{name})
		p := NewPool[int](strategy, 0)
		for i := range 4 {
			p.Push(i, Place{})
		}
		if got := drain(p); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestUnreachedCodeComesFirst(t *testing.T) {
	p := NewPool[int](Default, 0)
	for i := range 100 {
		p.Push(i, Place{Key: uint64(i), Unreached: i == 40})
	}
	if got := p.Pop(always); got != 40 {
		t.Errorf("got %d", got)
	}
}

func TestRandomPathGivesAnExplosionNoWeight(t *testing.T) {
	shallow := 0
	for seed := range uint64(200) {
		p := NewPool[int](Strategy{RandomPath}, seed)
		p.Push(0, Place{})
		p.Pop(always)
		for i := range 1000 { // item 0 forks off first, and the rest lie below its sibling
			p.Push(i, Place{})
		}
		if p.Pop(always) == 0 {
			shallow++
		}
	}
	if shallow < 70 || shallow > 130 {
		t.Errorf("the shallow item came first %d times in 200, want about half", shallow)
	}
}

func TestEveryItemComesOutOnce(t *testing.T) {
	for name, strategy := range names {
		p, random := NewPool[int](strategy, 0), rand.New(rand.NewPCG(1, 2))
		var out []int
		pushed := 0
		for range 5000 {
			switch choice := random.IntN(8); {
			case choice < 5 || p.Len() == 0:
				p.Push(pushed, Place{Key: random.Uint64N(9), Unreached: random.IntN(5) == 0})
				pushed++
			case choice < 7:
				out = append(out, p.Pop(always))
				p.Spend(random.Int64N(2 * burstSteps))
			default:
				p.Release()
				item, _ := p.TakeOldest()
				out = append(out, item)
			}
		}
		out = append(out, drain(p)...)
		if slices.Sort(out); len(out) != pushed || len(slices.Compact(out)) != pushed {
			t.Errorf("%s: %d items went in and %d came out", name, pushed, len(out))
		}
	}
}

func TestARareCallerIsNotStarved(t *testing.T) {
	const rare = 50
	p := NewPool[int](Strategy{Coverage}, 0)
	for i := range 100 {
		place := Place{Key: 1, Caller: 1}
		if i == rare {
			place.Caller = 2
		}
		p.Push(i, place)
	}
	reached := func(uint64) bool { return false }
	if first, second := p.Pop(reached), p.Pop(reached); first != rare && second != rare {
		t.Errorf("the first picks are %d and %d, want one of them to be %d", first, second, rare)
	}
}
