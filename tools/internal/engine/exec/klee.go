package exec

import (
	"strings"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/engine/solver"
	"rules_hunt/tools/internal/outcome"
)

// addKLEECalls provides klee.h.
func addKLEECalls(add func(builtin, ...string)) {
	add(doing(3, func(l *lane, a []value) { l.makeSymbolic(a[0], a[1], a[2]) }), "klee_make_symbolic")
	add(builtin{1, func(l *lane, a []value) value { return l.newWord(l.objectName(a[0]), 4) }}, "klee_int")
	add(builtin{3, func(l *lane, a []value) value { return l.inRange(a[0], a[1], a[2]) }}, "klee_range")
	add(builtin{1, func(l *lane, a []value) value { return l.choose(a[0]) }}, "klee_choose")
	add(doing(1, func(l *lane, a []value) { l.assume(l.isTrue(a[0])) }), "klee_assume")
	add(doing(2, func(l *lane, a []value) {
		if a[1].Expr != nil {
			l.state.revise().prefer = l.state.prefer.with(l.isTrue(a[1]))
		}
	}), "klee_prefer_cex", "klee_posix_prefer_cex")
	add(builtin{1, func(_ *lane, a []value) value {
		return value{Bits: boolBit(a[0].Expr != nil && !a[0].Expr.IsConst())}
	}}, "klee_is_symbolic")
	add(builtin{1, func(l *lane, a []value) value { return l.sample(a[0]) }},
		"klee_get_valuef", "klee_get_valued", "klee_get_valuel", "klee_get_valuell", "klee_get_value_i32", "klee_get_value_i64")
	add(doing(2, func(l *lane, a []value) {
		if size := l.length(a[1]); !l.isEmpty(size, a[0]) {
			l.resolve(a[0], size, reading)
		}
	}), "klee_check_memory_access")
	add(doing(4, func(l *lane, a []value) { l.fail(errorKind(l.text(a[3])), l.text(a[2])) }), "klee_report_error")
	add(doing(2, func(l *lane, a []value) { l.defineFixed(l.concrete(a[0]), l.concrete(a[1])) }), "klee_define_fixed_object")
	add(doing(0, func(l *lane, _ []value) { l.endSilently() }), "klee_silent_exit")
	add(giving(0), "klee_warning", "klee_warning_once", "klee_print_expr", "klee_print_range", "klee_stack_trace",
		"klee_mark_global", "klee_open_merge", "klee_close_merge", "klee_set_forking", "klee_is_replay", "klee_get_errno")
}

// errorKind makes a suffix that the program chose fit for a file name.
func errorKind(suffix string) string {
	kind := strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return -1
	}, strings.TrimSuffix(suffix, ".err"))
	if kind == "" {
		return "report_error"
	}
	return kind[:min(len(kind), 64)]
}

func (l *lane) endSilently() {
	l.completed++
	l.discarded++
	l.leave()
}

func (l *lane) isTrue(v value) term {
	l.requireDefined(v)
	if v.Expr == nil {
		return expr.Bool(v.Bits != 0)
	}
	return expr.Ne(v.Expr, expr.Const(0, v.Expr.Width()))
}

func (l *lane) assume(condition term) {
	s := l.state
	if expr.Same(condition, expr.True) {
		return
	}
	if s.seed != nil && (l.OnlyReplaySeeds || s.scout) && l.solver.Eval(s.path, condition) == 0 {
		condition = expr.And(condition, l.seedHolds())
	}
	l.solver.SetLimit(fullEffort)
	path, result := l.solver.Assume(s.path, condition)
	switch {
	case result == solver.Unknown:
		l.abandon(lossSolver)
	case path != nil:
		s.path = path
	case l.SilentAssume:
		l.endSilently()
	default:
		l.fail(string(outcome.EndDiscarded), "invalid klee_assume call (provably false)")
	}
}

// A fixedObject lies at an address that the program chose, such as a device's registers.
type fixedObject struct{ address, size, base uint64 }

func (l *lane) defineFixed(address, size uint64) {
	if !memory.SameRegion(address, 0) || size > memory.MaxSize {
		l.unmodelled("a fixed object above 32 GiB")
	}
	object := l.newObject(memory.Request{Kind: memory.Global, Size: size, Zeroed: true})
	l.state.revise().fixed = l.state.fixed.with(fixedObject{address, size, object.Base})
}

// translateFixed turns a pointer into a fixed object into one to the object that stands for it.
func (l *lane) translateFixed(pointer value) value {
	for fixed := l.state.fixed; fixed != nil && pointer.Undef == 0 && memory.SameRegion(pointer.Bits, 0); fixed = fixed.rest {
		offset := expr.Sub(pointer.Term(64), expr.Const(fixed.head.address, 64))
		if l.Decide(expr.Ult(offset, expr.Const(fixed.head.size, 64))) {
			return derivedPointer(expr.Add(offset, expr.Const(fixed.head.base, 64)), value{Bits: fixed.head.base})
		}
	}
	return pointer
}

// runtimeFiles starts the names of the runtime's sources, which use a sample only to branch on it.
const runtimeFiles = "rules_hunt/runtime/"

// sample gives one possible value. Unless it is the only one, the rest go unexplored.
func (l *lane) sample(v value) value {
	if v.Expr == nil {
		return v
	}
	s := l.state
	chosen, at := l.solver.EvalConst(s.path, v.Expr), s.frame.site()
	if !strings.HasPrefix(l.program.Locate(at.function, at.index)[0].File, runtimeFiles) && !l.certain(expr.Eq(v.Expr, chosen)) {
		l.lose(lossConcretised)
	}
	return memory.Partly(chosen, v.Undef)
}
