package search

import "math/rand/v2"

// A tree is the forks that still have waiting items on both sides.
type tree[T any] struct {
	root    *node[T]
	running *node[T] // the leaf of the item that is out
}

type node[T any] struct {
	parent   *node[T]
	children [2]*node[T]
	entry    *entry[T] // of a leaf
}

// add makes an entry the sibling of the running item, or for a stranger, of a random leaf.
func (t *tree[T]) add(e *entry[T], random *rand.Rand) {
	e.leaf = &node[T]{entry: e}
	if t.root == nil {
		t.root = e.leaf
		return
	}
	sibling := t.running
	if sibling == nil {
		sibling = t.pick(random).leaf
	}
	fork := &node[T]{children: [2]*node[T]{sibling, e.leaf}}
	t.replace(sibling, fork)
	sibling.parent, e.leaf.parent = fork, fork
}

func (t *tree[T]) replace(old, with *node[T]) {
	switch with.parent = old.parent; {
	case old.parent == nil:
		t.root = with
	case old.parent.children[0] == old:
		old.parent.children[0] = with
	default:
		old.parent.children[1] = with
	}
}

// prune removes a leaf and the fork above it.
func (t *tree[T]) prune(leaf *node[T]) {
	switch fork := leaf.parent; {
	case fork == nil:
		t.root = nil
	case fork.children[0] == leaf:
		t.replace(fork, fork.children[1])
	default:
		t.replace(fork, fork.children[0])
	}
}

func (t *tree[T]) pick(random *rand.Rand) *entry[T] {
	n := t.root
	for n.entry == nil {
		n = n.children[random.Uint64()&1]
	}
	return n.entry
}
