package exec

import (
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/engine/solver"
)

// newInput adds a symbolic object to the path, and returns its bytes. A scout may take some as its seed has them.
func (l *lane) newInput(name string, size int) []value {
	l.keepPrelude()
	s := l.state
	seed := s.seedBytes(name, size)
	var first uint32
	s.path, first = s.path.NewBytes(size, seed)
	s.revise().inputs = s.inputs.with(solver.Object{Name: name, First: first, Size: size})
	l.readsStream = l.readsStream || isStreamLength(name, size)

	var isSymbolic func(int) bool
	if s.seed != nil {
		isSymbolic = s.seed.symbolicBytes(seed, first)
	}
	var fixed []uint32
	bytes := make([]value, size)
	for i := range bytes {
		id := first + uint32(i)
		if isSymbolic == nil || isSymbolic(i) {
			bytes[i].Expr = expr.Input(id)
			continue
		}
		if fixed = append(fixed, id); i < len(seed) {
			bytes[i].Bits = uint64(seed[i])
		}
	}
	l.Charge(symbolicSteps*uint64(size-len(fixed)) + uint64(len(fixed)))
	if len(fixed) > 0 && s.seed.scouting != probing { // nothing branches off a probe
		s.path = s.path.Fixing(fixed)
	}
	return bytes
}

// maxInput is the size of the largest symbolic object.
const maxInput = 1 << 20

func (l *lane) makeSymbolic(pointer, size, namePointer value) {
	name, count := l.objectName(namePointer), l.concrete(size)
	var at place
	if count > 0 {
		if object := l.pointee(l.translateFixed(pointer)); object.Kind == memory.Constant {
			l.fail("user", "cannot make readonly object symbolic")
		} else if count > object.Capacity {
			l.fail("user", "wrong size given to klee_make_symbolic")
		}
		at = l.resolve(value{Bits: l.concrete(pointer)}, value{Bits: count}, writing)
	}
	if count > maxInput {
		l.unmodelled("a symbolic object of more than 1 MiB")
	}
	for i, b := range l.newInput(name, int(count)) {
		l.write(at.plus(uint64(i)), 1, b)
	}
}

func (l *lane) newWord(name string, size int) value { return memory.Join(l.newInput(name, size)) }

func (l *lane) objectName(pointer value) string {
	if pointer != (value{}) {
		if name := l.text(pointer); name != "" {
			return name
		}
	}
	return "unnamed"
}

func (l *lane) inRange(start, end, namePointer value) value {
	name, lo, hi := l.objectName(namePointer), start.Term(32), end.Term(32)
	l.require(expr.Slt(lo, hi), "user", "invalid range")
	if l.Decide(expr.Eq(expr.Add(lo, expr.Const(1, 32)), hi)) {
		return start
	}
	x := l.newWord(name, 4)
	l.assume(expr.Sle(lo, x.Term(32)))
	l.assume(expr.Slt(x.Term(32), hi))
	return x
}

func (l *lane) choose(count value) value {
	if !l.Decide(l.isTrue(count)) {
		l.endSilently()
	}
	x := l.newWord("klee_choose", 8)
	l.assume(expr.Ult(x.Term(64), count.Term(64)))
	return x
}
