package mir

import "slices"

// MaxDepth is the most recursive calls that may be open at once. It holds natively too, so a
// hunt reports a stack overflow exactly when a run has one.
const MaxDepth = 250_000

// At these depths a recursion on a symbolic counter also tries concrete ones. Without that, an
// engine would have to solve a branch at each of MaxDepth levels.
const (
	earlyProbe = 8
	lateProbe  = 128
)

// countDepth counts the calls that can be part of a recursion, and only those.
func (m *Module) countDepth(g *callGraph, probes bool) {
	component := components(g.edges)
	for i, f := range m.Funcs {
		recursive := func(node int) bool { return component[node] == component[i] }
		for _, b := range newFlow(f).order {
			for j := len(b.Insts) - 1; j >= 0; j-- {
				if slices.ContainsFunc(g.targets(&b.Insts[j]), recursive) {
					m.countCall(f, b, j, probes)
				}
			}
		}
	}
}

func (m *Module) countCall(f *Func, block *Block, j int, probes bool) {
	call := block.Insts[j]
	rest := splitAt(block, j)
	b := &Builder{Module: m, Func: f, Pos: call.Pos, block: block}
	counter := m.RuntimeWord("osp_depth")
	depth := b.Load(counter, 0)
	checkLimit := func() {
		b.When(b.Do(Ge, depth, Int(MaxDepth)), func() { b.Fail("osp_stack_overflow") })
	}
	if counters := changedCounters(f, call); probes && len(counters) > 0 {
		call.Args = slices.Clone(call.Args)
		for _, k := range counters {
			call.Args[k] = b.Copy(call.Args[k])
		}
		b.When(b.Do(Ge, depth, Int(earlyProbe)), func() {
			checkLimit()
			b.When(b.Do(Or, b.Do(Eq, depth, Int(earlyProbe)), b.Do(Eq, depth, Int(lateProbe))), func() {
				for _, k := range counters {
					b.Set(call.Args[k], b.Runtime("osp_probe", call.Args[k], depth))
				}
			})
		})
	} else {
		checkLimit()
	}
	b.Store(counter, 0, b.Do(Add, depth, Int(1)))
	b.add(call)
	b.add(Inst{Op: Store, Args: []Value{counter, Int(0), depth}, unwinds: true})
	rest.Insts = rest.Insts[1:]
	b.Jump(rest)
}

// changedCounters lists the counters of a call's target, but for those that f only hands to itself.
func changedCounters(f *Func, call Inst) []int {
	if call.Op != Call {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(call.Func.Counters), func(k int) bool {
		return call.Func == f && call.Args[k].Reg == f.Params[k]
	})
}
