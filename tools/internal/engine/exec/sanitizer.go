package exec

import (
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
)

// intercepted is the core of the sanitizers' interface, and a few calls of the libc model. The engine
// runs these in place of any definition in the module: those of the model are for KLEE.
func intercepted() map[string]builtin {
	return map[string]builtin{
		"__asan_poison_memory_region":   doing(2, func(l *lane, a []value) { l.poison(l.extentOf(a[0], a[1])) }),
		"__asan_unpoison_memory_region": doing(2, func(l *lane, a []value) { l.unpoison(l.extentOf(a[0], a[1])) }),
		"__asan_region_is_poisoned":     {2, func(l *lane, a []value) value { return l.firstForbidden(a[0], a[1]) }},
		"__sanitizer_annotate_contiguous_container": doing(4, func(l *lane, a []value) {
			l.annotateContainer(a[0], a[1], a[0], a[3])
		}),
		"__sanitizer_annotate_double_ended_contiguous_container": doing(6, func(l *lane, a []value) {
			l.annotateContainer(a[0], a[1], a[4], a[5])
		}),

		"__msan_poison":   doing(2, func(l *lane, a []value) { l.setDefined(l.extentOf(a[0], a[1]), false) }),
		"__msan_unpoison": doing(2, func(l *lane, a []value) { l.setDefined(l.extentOf(a[0], a[1]), true) }),
		"__msan_test_shadow": {2, func(l *lane, a []value) value {
			return value{Bits: uint64(l.firstUndefined(l.extentOf(a[0], a[1])))}
		}},
		"__msan_check_mem_is_initialized": doing(2, func(l *lane, a []value) {
			if l.Uninit && l.firstUndefined(l.extentOf(a[0], a[1])) >= 0 {
				l.leakUndefined("use of uninitialised bytes")
			}
		}),

		"__lsan_ignore_object":             doing(1, func(l *lane, a []value) { l.keepBlock(a[0]) }),
		"__lsan_disable":                   doing(0, func(l *lane, _ []value) { l.state.revise().keepingBlocks++ }),
		"__lsan_enable":                    doing(0, func(l *lane, _ []value) { l.state.revise().keepingBlocks-- }),
		"__lsan_do_recoverable_leak_check": doing(0, func(l *lane, _ []value) { l.checkLeaks() }),
		"__lsan_do_leak_check": doing(0, func(l *lane, _ []value) {
			l.checkLeaks()
			l.state.revise().leaksChecked = true
		}),

		"hunt_member_overrun": doing(4, func(l *lane, a []value) { l.overrunMember(l.text(a[0]), l.concrete(a[1]) != 0, a[2], l.concrete(a[3])) }),
		"hunt_try_each":       {1, func(l *lane, a []value) value { return l.tryEach(a[0]) }},
		"hunt_approximate":    {4, func(l *lane, a []value) value { return l.approximate(l.text(a[0]), a[1], a[2], a[3]) }},
		"hunt_mark_block":     doing(3, func(l *lane, a []value) { l.markBlock(a[0], memory.Family(l.concrete(a[1])), l.concrete(a[2])) }),
		"hunt_unmark_block":   doing(4, func(l *lane, a []value) { l.unmarkBlock(a[0], memory.Family(l.concrete(a[1])), a[2], l.concrete(a[3])) }),
	}
}

// An extent is the part of a range that lies in a live object. It has no object if there is none.
type extent struct {
	object  *memory.Object
	lo, hi  term
	clipped bool // the range goes on past the object's end
}

// extentOf checks nothing: the sanitizers' calls take any range.
func (l *lane) extentOf(pointer, size value) extent {
	l.requireDefined(size)
	pointer = l.withOrigin(pointer)
	object := l.state.memory.Find(pointer.Bits)
	if !object.Live() {
		return extent{}
	}
	lo, limit := expr.Sub(pointer.Term(64), expr.Const(object.Base, 64)), object.SizeTerm()
	switch {
	case !l.Decide(expr.Ule(lo, limit)):
		return extent{}
	case !l.Decide(expr.Ule(size.Term(64), expr.Sub(limit, lo))):
		return extent{object, lo, limit, true}
	}
	return extent{object: object, lo: lo, hi: expr.Add(lo, size.Term(64))}
}

func (l *lane) between(from, to value) extent {
	return l.extentOf(from, memory.Of(expr.Sub(to.Term(64), from.Term(64))))
}

func (l *lane) poison(e extent) {
	if e.object != nil {
		l.state.memory.Poison(l, e.object, e.lo, e.hi)
	}
}

func (l *lane) unpoison(e extent) {
	if e.object != nil {
		l.state.memory.Unpoison(l, e.object, e.lo, e.hi)
	}
}

// annotateContainer allows only the part of a container's storage that holds elements. A path that
// forks midway does it all again, to the same effect.
func (l *lane) annotateContainer(storage, storageEnd, used, usedEnd value) {
	l.unpoison(l.between(storage, storageEnd))
	l.poison(l.between(usedEnd, storageEnd))
	l.poison(l.between(storage, used))
}

// firstForbidden is the first address in a range that the program may not access, or null.
func (l *lane) firstForbidden(pointer, size value) value {
	if !l.Decide(l.isTrue(size)) {
		return value{}
	}
	e := l.extentOf(pointer, size)
	if e.object == nil {
		return pointer
	}
	first := e.object.FirstPoisoned(l, e.lo, e.hi)
	if first == nil && e.clipped {
		first = e.hi
	} else if first == nil {
		return value{}
	}
	return derivedPointer(expr.Add(first, expr.Const(e.object.Base, 64)), value{Bits: e.object.Base})
}

// setDefined changes whether bytes count as initialised, and keeps their values.
func (l *lane) setDefined(e extent, defined bool) {
	if e.object == nil || e.object.Kind == memory.Constant || defined && l.plainlyDefined(e) {
		return
	}
	lo, hi := l.Concretize(e.lo), l.Concretize(e.hi)
	l.state.memory.SetDefined(l, e.object, lo, hi-lo, defined)
}

func (l *lane) plainlyDefined(e extent) bool {
	lo, _ := l.Bounds(e.lo)
	_, hi := l.Bounds(e.hi)
	hi = min(hi, e.object.Capacity)
	l.Charge(min(hi-min(lo, hi), 1<<24) / bytesPerStep)
	return lo >= hi || e.object.DefinedIn(lo, hi)
}

// firstUndefined is the distance to the first byte with an uninitialised bit, or -1.
func (l *lane) firstUndefined(e extent) int64 {
	if e.object == nil || l.plainlyDefined(e) {
		return -1
	}
	lo := l.Concretize(e.lo)
	_, hi := l.Bounds(e.hi)
	for at := lo; at < min(hi, e.object.Capacity); at++ {
		if l.Charge(1); e.object.DefinedIn(at, at+1) {
			continue
		}
		if !l.Decide(expr.Ult(expr.Const(at, 64), e.hi)) {
			break
		}
		if l.read(place{object: e.object, offset: at}, 1).Undef != 0 {
			return int64(at - lo)
		}
	}
	return -1
}
