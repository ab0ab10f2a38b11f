package mir

import "slices"

// The words of a saved frame, as struct osp_frame in the runtime's control.h lays them out.
const (
	frameInner = 1 // the frame that this one was calling
	framePoint = 2 // which of the function's calls that was
	frameSaved = 3 // the first live register
)

// point is a call that may suspend.
type point struct {
	call  Inst
	check *Block // tests the runtime's flag, straight after the call
	after *Block
}

// splitSuspensions makes each call that may suspend test the runtime's flag. If it is set, the
// function saves its live registers and returns; a twin function later goes on from that frame.
func (m *Module) splitSuspensions(g *callGraph) {
	suspends := g.reaching(m.Suspending)
	maySuspend := func(node int) bool { return suspends[node] }
	for i, f := range slices.Clone(m.Funcs) {
		if !suspends[i] || f.Exported {
			continue
		}
		var points []point
		for _, b := range newFlow(f).order {
			for j := len(b.Insts) - 1; j >= 0; j-- {
				// A tail call has nothing to save.
				if !slices.ContainsFunc(g.targets(&b.Insts[j]), maySuspend) || f.C == nil && returnsAfter(b, j) {
					continue
				}
				call, end := b.Insts[j], j+1
				if end < len(b.Insts) && b.Insts[end].unwinds {
					end++
				}
				p := point{call: call, after: splitAt(b, end)}
				p.check = &Block{Exit: Jump, Next: []*Block{p.after}}
				b.Exit, b.Next, b.Pos = Jump, []*Block{p.check}, call.Pos
				points = append(points, p)
			}
		}
		if f.C != nil {
			m.refuseSuspensions(f, points)
		} else if len(points) > 0 {
			m.addTwin(f, points)
		}
	}
}

// refuseSuspensions serves a function that C calls, since C's frames cannot be saved.
func (m *Module) refuseSuspensions(f *Func, points []point) {
	for _, p := range points {
		b := &Builder{Module: m, Func: f, Pos: p.call.Pos, block: p.check}
		b.When(b.Load(m.RuntimeWord("osp_suspending"), 0), func() { b.Fail("osp_cannot_suspend") })
		b.Jump(p.after)
	}
}

// addTwin fills in the checks, and adds the function that re-enters f's own blocks at one of them.
func (m *Module) addTwin(f *Func, points []point) {
	g := newFlow(f)
	live := g.liveIn(f, func(Reg) bool { return true })
	twin := &Func{Name: f.Name + ".resume", Source: f.Source, Pos: f.Pos, Entry: &Block{}}
	frame, answer := Value{Reg: f.NewReg()}, Value{Reg: f.NewReg()}
	twin.Params = []Reg{frame.Reg, answer.Reg}
	b := &Builder{Module: m, Func: f}
	var restores []*Block
	for i, p := range points {
		saved := slices.DeleteFunc(slices.Clone(live[g.index[p.after]]), func(r Reg) bool { return r == p.call.Dst })
		save, restore := &Block{}, &Block{}
		b.Pos = p.call.Pos
		b.At(p.check)
		b.Branch(b.Load(m.RuntimeWord("osp_suspending"), 0), save, p.after)

		b.At(save)
		cell := b.Runtime("osp_save_frame", Value{Func: twin}, Int(int64(i)), Int(int64(len(saved))))
		for k, r := range saved {
			b.Store(cell, frameSaved+k, Value{Reg: r})
		}
		b.Return(Int(0))

		b.At(restore)
		for k, r := range saved {
			b.Set(Value{Reg: r}, b.Load(frame, frameSaved+k))
		}
		b.Set(Value{Reg: p.call.Dst}, b.CallClosure("", b.Load(frame, frameInner), answer))
		b.Jump(p.check)
		restores = append(restores, restore)
	}
	b.Pos = points[0].call.Pos // a line that has run before this does
	b.At(twin.Entry)
	b.exit(Switch, b.Load(frame, framePoint), restores...)
	twin.regs = f.regs
	m.Funcs = append(m.Funcs, twin)
}
