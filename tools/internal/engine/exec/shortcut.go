package exec

import (
	"unsafe"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/engine/solver"
)

// A worker is one thread's scratch space. What it holds changes no result.
type worker struct {
	solver *solver.Solver
	recent [1 << recentBits]recentResult
	traces map[expr.Hash]*memory.Trace
}

const recentBits = 11

// A recentResult spares the folding and hashing when sibling paths, or the turns of a loop, run
// one instruction on the same operands.
type recentResult struct {
	in         *code.Instr
	a, b       term
	bits       uint64 // of the concrete operand, if there is one
	expression term
}

// combine is op on two defined operands, of which at least one is symbolic.
func (w *worker) combine(in *code.Instr, a, b value) term {
	var bits uint64
	if a.Expr == nil {
		bits = a.Bits
	} else if b.Expr == nil {
		bits = b.Bits
	}
	key := uint64(uintptr(unsafe.Pointer(in))+3*uintptr(unsafe.Pointer(a.Expr))+5*uintptr(unsafe.Pointer(b.Expr))) + bits<<20
	entry := &w.recent[key*0x9e3779b97f4a7c15>>(64-recentBits)]
	if entry.in != in || entry.a != a.Expr || entry.b != b.Expr || entry.bits != bits {
		*entry = recentResult{in, a.Expr, b.Expr, bits, nil}
		if in.Op == code.Branch || in.Op == code.Check {
			entry.expression, _ = condition(in, a, b)
		} else {
			entry.expression = compute(in, a, b, value{}).Term(int(in.ResultWidth()))
		}
	}
	return entry.expression
}

// unbox makes a register concrete if it depends on one input byte, which the path has settled.
func (l *lane) unbox(v *value) bool {
	if v.Expr == nil || v.Bits|v.Undef != 0 {
		return false
	}
	if id, single := v.Expr.OnlyInput(); !single || v.Expr.Width() > 64 || !l.state.path.Pinned(id) {
		return false
	}
	*v = value{Bits: l.solver.Eval(l.state.path, v.Expr)}
	return true
}

// shortcut runs plain arithmetic on defined symbolic operands. It is false for any other instruction.
func (l *lane) shortcut(f *frame, in *code.Instr) bool {
	if in.Fast < code.Trunc || in.Fast > code.UMulOverflow {
		return false
	}
	a, b := f.get(in.A), f.get(in.B)
	if a.Undef|b.Undef != 0 {
		return false
	}
	l.Charge(symbolicSteps)
	f.regs[in.Dst] = memory.Of(l.combine(in, a, b))
	return true
}

// test is the comparison of a Branch or Check. It is false if that is undefined.
func (l *lane) test(in *code.Instr, f *frame) (term, bool) {
	a, b := f.get(in.A), f.get(in.B)
	if a.Undef|b.Undef != 0 || a.Expr == nil && b.Expr == nil {
		return condition(in, a, b)
	}
	return l.combine(in, a, b), true
}
