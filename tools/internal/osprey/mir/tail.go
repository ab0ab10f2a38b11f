package mir

import "slices"

// maxTailCycle bounds how many functions that tail-call each other are copied into one loop.
const maxTailCycle = 8

// loopTailCalls turns tail recursion into jumps. Functions of one file that tail-call each other in
// a cycle each get a copy of the others' bodies, so mutual recursion needs no stack either.
func (m *Module) loopTailCalls() {
	index := map[*Func]int{}
	for i, f := range m.Funcs {
		index[f] = i
	}
	edges := make([][]int, len(m.Funcs))
	for i, f := range m.Funcs {
		for _, b := range newFlow(f).order {
			if j := tailCall(b); j >= 0 && b.Insts[j].Func.Pos.File == f.Pos.File {
				edges[i] = append(edges[i], index[b.Insts[j].Func])
			}
		}
	}
	component := components(edges)
	cycles := map[int][]*Func{}
	for i, f := range m.Funcs {
		cycles[component[i]] = append(cycles[component[i]], f)
	}
	looped := map[*Func]Func{}
	for i, f := range m.Funcs {
		switch cycle := cycles[component[i]]; {
		case len(cycle) > 1 && len(cycle) <= maxTailCycle:
			looped[f] = loop(f, cycle)
		case slices.Contains(edges[i], i):
			looped[f] = loop(f, []*Func{f})
		}
	}
	for f, replacement := range looped {
		*f = replacement
	}
}

// tailCall finds the direct call whose result b returns, or gives -1.
func tailCall(b *Block) int {
	for j := len(b.Insts) - 1; j >= 0; j-- {
		if op := b.Insts[j].Op; op != Move {
			if op == Call && returnsAfter(b, j) {
				return j
			}
			break
		}
	}
	return -1
}

// loop gives f with a copy of each body of cycle, in which tail calls within the cycle are jumps.
func loop(f *Func, cycle []*Func) Func {
	out := *f
	type body struct {
		entry  *Block
		params []Reg
	}
	bodies := map[*Func]body{}
	var blocks []*Block
	for _, g := range cycle {
		copied := copyBlocks(g, out.regs)
		params := slices.Clone(g.Params)
		for i := range params {
			params[i] += out.regs
		}
		out.regs += g.regs
		bodies[g] = body{copied[0], params}
		blocks = append(blocks, copied...)
	}
	for _, b := range blocks {
		j := tailCall(b)
		if j < 0 {
			continue
		}
		call := b.Insts[j]
		target, inCycle := bodies[call.Func]
		if !inCycle {
			continue
		}
		splitAt(b, j)
		build := &Builder{Func: &out, Pos: call.Pos, block: b}
		args := make([]Value, len(call.Args))
		for i, arg := range call.Args {
			args[i] = build.Copy(arg)
		}
		for i, param := range target.params {
			build.Set(Value{Reg: param}, args[i])
		}
		build.Jump(target.entry)
	}
	out.Params = bodies[f].params
	out.Entry = &Block{Exit: Jump, Next: []*Block{bodies[f].entry}, Pos: f.Pos}
	return out
}

// copyBlocks copies the blocks of f, entry first, with every register moved up by shift.
func copyBlocks(f *Func, shift Reg) []*Block {
	moved := func(r Reg) Reg {
		if r == 0 {
			return 0
		}
		return r + shift
	}
	g := newFlow(f)
	copies := make([]*Block, len(g.order))
	for i, b := range g.order {
		c := *b
		c.Arg.Reg = moved(c.Arg.Reg)
		c.Insts = slices.Clone(b.Insts)
		for j := range c.Insts {
			inst := &c.Insts[j]
			inst.Dst, inst.Flag, inst.Args = moved(inst.Dst), moved(inst.Flag), slices.Clone(inst.Args)
			for k := range inst.Args {
				inst.Args[k].Reg = moved(inst.Args[k].Reg)
			}
		}
		copies[i] = &c
	}
	for _, c := range copies {
		c.Next = slices.Clone(c.Next)
		for j, next := range c.Next {
			c.Next[j] = copies[g.index[next]]
		}
	}
	return copies
}
