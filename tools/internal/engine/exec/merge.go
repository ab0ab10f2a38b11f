package exec

import (
	"slices"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
)

// A merger is the scratch space for running a region on all its sides at once.
type merger struct {
	region  *code.Region
	waiting []way // at the starts of later blocks
	exits   []way
	merged  bool
}

// merge runs the region after a branch, joins the ways that meet, and forks only among those that
// do not. If none meet, it changes nothing and returns false.
func (l *lane) merge(in *code.Instr, test term) bool {
	f, m := l.state.frame, &l.merger
	*m = merger{region: in.Extra.Region, waiting: m.waiting[:0], exits: m.exits[:0]}
	l.arrive(f.pc, way{test, in.Then, l.frames.clone(f)})
	l.arrive(f.pc, way{expr.Not(test), in.Else, l.frames.clone(f)})
	for len(m.waiting) > 0 {
		first := 0
		for i, w := range m.waiting {
			if w.pc < m.waiting[first].pc {
				first = i
			}
		}
		w := m.waiting[first]
		m.waiting = slices.Delete(m.waiting, first, first+1)
		// Code that no path has reached gets a path of its own, and so a witness.
		if slices.Contains(m.region.Inside, w.pc) && l.reached[f.body.Code[w.pc].Then] {
			l.speculate(w)
		} else {
			m.exits = append(m.exits, w)
		}
	}
	if m.merged {
		l.forkWays(m.exits)
		return true
	}
	for _, w := range m.exits {
		l.frames.put(w.frame)
	}
	return false
}

// arrive adds a way that jumps from the instruction at from.
func (l *lane) arrive(from int32, w way) {
	m := &l.merger
	ways := &m.waiting
	if w.pc <= from {
		ways = &m.exits
	}
	for i := range *ways {
		if other := &(*ways)[i]; other.pc == w.pc && l.join(other, w) {
			m.merged = true
			l.frames.put(w.frame)
			return
		}
	}
	*ways = append(*ways, w)
}

// join folds w into another way at the same place, unless the selects would cost more than a fork.
func (l *lane) join(into *way, w way) bool {
	at := l.merger.region.JoinAt(w.pc)
	if at == nil {
		return false
	}
	for _, live := range at.Live {
		a, b := into.frame.regs[live.Reg], w.frame.regs[live.Reg]
		if !a.Same(b) && !l.worthSelecting(live, a, b, w.guard) {
			return false
		}
	}
	for _, live := range at.Live {
		if a, b := into.frame.regs[live.Reg], w.frame.regs[live.Reg]; !a.Same(b) {
			l.Charge(symbolicSteps)
			into.frame.regs[live.Reg] = selectValue(memory.Of(w.guard), b, a, int(live.Width))
		}
	}
	into.guard = expr.Or(into.guard, w.guard)
	return true
}

// maxGuard is the size of the largest condition that may turn two concrete values into a symbolic one.
const maxGuard = 200

func (l *lane) worthSelecting(live code.LiveReg, a, b value, guard term) bool {
	switch {
	case a.Undef|b.Undef != 0 || live.Width == 64 && (l.isPointer(a) || l.isPointer(b)):
		return false
	case live.Width == 1: // this makes one branch of "a && b"
		return true
	case a.Expr == nil && b.Expr == nil:
		// A fork on one byte needs no search, nor do later tests of a value that it leaves concrete.
		_, isByteTest := guard.OnlyInput()
		return (live.Use == code.Data || live.Use == code.Tested && !isByteTest) && guard.Size() <= maxGuard
	default:
		return live.Use != code.Steering
	}
}

func (l *lane) isPointer(v value) bool { return l.state.memory.Find(v.Bits) != nil }

// speculate runs one block for a way that may be impossible. The way leaves the region at the first
// instruction that could fail or fork.
func (l *lane) speculate(w way) {
	f := w.frame
	l.instructions += int64(f.body.Code[w.pc].A.K)
	for w.pc++; ; w.pc++ {
		in := &f.body.Code[w.pc]
		from := w.pc
		if in.Op == code.Jump {
			w.pc = in.Then
			l.arrive(from, w)
			return
		}
		if symbolic := f.regs[in.A.Reg].Expr != nil || f.regs[in.B.Reg].Expr != nil; symbolic && l.shortcut(f, in) {
			continue
		}
		if in.Op != code.Branch && in.Op != code.Check {
			result, safe := l.harmless(in, f)
			if !safe {
				break
			}
			f.regs[in.Dst] = result
			continue
		}
		test, defined := l.test(in, f)
		if test = l.solver.Simplify(l.state.path, test); !defined || in.Op == code.Check && !expr.Same(test, expr.True) {
			break
		}
		switch {
		case in.Op == code.Check:
			continue
		case test.IsConst():
			w.pc = target(in, test.Value() != 0)
			l.arrive(from, w)
		default:
			l.arrive(from, way{expr.And(w.guard, test), in.Then, l.frames.clone(f)})
			l.arrive(from, way{expr.And(w.guard, expr.Not(test)), in.Else, f})
		}
		return
	}
	l.merger.exits = append(l.merger.exits, w)
}

// harmless computes an instruction, if it can neither fail nor fork for any input.
func (l *lane) harmless(in *code.Instr, f *frame) (value, bool) {
	a, b, c := f.get(in.A), f.get(in.B), f.get(in.C)
	if a.Undef|b.Undef|c.Undef != 0 && in.Op != code.Move {
		return value{}, false
	}
	l.Charge(symbolicSteps / 2)
	safe := true
	switch in.Op {
	case code.Load:
		if a.Expr != nil || in.Width > 64 {
			return value{}, false
		}
		return l.state.memory.Peek(a.Bits, uint64(in.Width)/8)
	case code.Expose:
		return value{}, a.Bits != 0 && memory.SameRegion(a.Bits, b.Bits)
	case code.Shl, code.LShr, code.AShr:
		safe = in.Width <= 64 && b.Term(int(in.Width)).Facts().UMax < uint64(in.Width)
	case code.UDiv, code.URem, code.SDiv, code.SRem:
		safe = b.Expr == nil && b.Bits != 0 && b.Bits != in.Mask
	case code.Apply:
		safe = hasTerms(in)
	}
	if !safe {
		return value{}, false
	}
	return compute(in, a, b, c), true
}
