package mir

import "slices"

// flow is the control-flow graph of one function.
type flow struct {
	order []*Block // reachable blocks, in reverse postorder
	index map[*Block]int
	preds [][]int
}

func newFlow(f *Func) *flow {
	g := &flow{index: map[*Block]int{f.Entry: 0}}
	type visit struct {
		block *Block
		left  int
	}
	stack := []visit{{f.Entry, len(f.Entry.Next)}}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			g.order = append(g.order, top.block)
			stack = stack[:len(stack)-1]
			continue
		}
		top.left--
		next := top.block.Next[top.left]
		if _, seen := g.index[next]; !seen {
			g.index[next] = 0
			stack = append(stack, visit{next, len(next.Next)})
		}
	}
	slices.Reverse(g.order)
	for i, b := range g.order {
		g.index[b] = i
	}
	g.preds = make([][]int, len(g.order))
	for i, b := range g.order {
		for _, next := range b.Next {
			g.preds[g.index[next]] = append(g.preds[g.index[next]], i)
		}
	}
	return g
}

// liveIn lists for each block, in register order, the wanted registers that are live at its start.
// It walks back from each use, so its cost is the size of the live ranges.
func (g *flow) liveIn(f *Func, wanted func(Reg) bool) [][]Reg {
	exposed := make([][]int, f.regs+1) // blocks that read the register before they write it
	writers := make([][]int, f.regs+1)
	writtenIn := func(r Reg, block int) bool {
		w := writers[r]
		return len(w) > 0 && w[len(w)-1] == block
	}
	for i, b := range g.order {
		read := func(v Value) {
			if v.Reg != 0 && wanted(v.Reg) && !writtenIn(v.Reg, i) {
				exposed[v.Reg] = append(exposed[v.Reg], i)
			}
		}
		for _, inst := range b.Insts {
			for _, arg := range inst.Args {
				read(arg)
			}
			for _, r := range [...]Reg{inst.Dst, inst.Flag} {
				if r != 0 && wanted(r) {
					writers[r] = append(writers[r], i)
				}
			}
		}
		read(b.Arg)
	}
	live := make([][]Reg, len(g.order))
	writes, reached := make([]Reg, len(g.order)), make([]Reg, len(g.order))
	for r := Reg(1); r <= f.regs; r++ {
		for _, i := range writers[r] {
			writes[i] = r
		}
		for work := exposed[r]; len(work) > 0; {
			i := work[len(work)-1]
			work = work[:len(work)-1]
			if reached[i] == r {
				continue
			}
			reached[i] = r
			live[i] = append(live[i], r)
			for _, p := range g.preds[i] {
				if writes[p] != r {
					work = append(work, p)
				}
			}
		}
	}
	return live
}

// returnsAfter reports whether all that follows instruction i of b is to return its result.
func returnsAfter(b *Block, i int) bool {
	result := b.Insts[i].Dst
	rest := b.Insts[i+1:]
	for seen := map[*Block]bool{}; !seen[b]; b, rest = b.Next[0], b.Next[0].Insts {
		seen[b] = true
		for _, inst := range rest {
			if inst.Op != Move || inst.Args[0].Reg != result {
				return false
			}
			result = inst.Dst
		}
		if b.Exit != Jump {
			return b.Exit == Return && b.Arg.Reg == result
		}
	}
	return false
}

// splitAt moves the instructions of b from i on, and its exit, to a new block.
func splitAt(b *Block, i int) *Block {
	rest := *b
	rest.Insts = b.Insts[i:]
	*b = Block{Insts: b.Insts[:i:i]}
	return &rest
}
