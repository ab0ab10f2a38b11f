package exec

import (
	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/outcome"
)

// A place is a checked position in an object.
type place struct {
	object   *memory.Object
	offset   uint64
	symbolic term // the offset, unless this is nil
}

func (p place) term() term {
	if p.symbolic != nil {
		return p.symbolic
	}
	return expr.Const(p.offset, 64)
}

func (p place) plus(distance uint64) place {
	if p.offset += distance; p.symbolic != nil {
		p.symbolic = expr.Add(p.symbolic, expr.Const(distance, 64))
	}
	return p
}

// address is the pointer of a Load or Store, with its displacement.
func (l *lane) address(f *frame, in *code.Instr) value {
	pointer := f.get(in.A)
	if pointer.Expr != nil && in.A.K != 0 {
		pointer.Expr = expr.Add(pointer.Term(64), expr.Const(in.A.K, 64))
	}
	return pointer
}

const reading, writing = outcome.Read, outcome.Write

const (
	outOfBounds = "memory error: out of bound pointer"
	nullPage    = 4096
	// redZone is how near an object a bad access should be for ASan to see it too.
	redZone = 16
)

// pointee finds the live object that a pointer belongs to, forking if there are several.
func (l *lane) pointee(pointer value) *memory.Object {
	return l.objectOf(access{pointer: l.withOrigin(pointer)})
}

// objectOf is the live object of an access whose pointer has its origin.
func (l *lane) objectOf(a access) *memory.Object {
	object := l.state.memory.Find(a.pointer.Bits)
	if !object.Live() {
		l.forbid(a, memoryKind, l.whyInvalid(a.pointer.Bits))
	}
	if object.Kind == memory.Missing {
		l.unmodelled("no definition of the variable " + object.Name)
	}
	return object
}

func (l *lane) whyInvalid(address uint64) string {
	switch object := l.state.memory.Find(address); {
	case address < nullPage:
		return "memory error: null page access"
	case object == nil:
		return outOfBounds
	case object.Kind == memory.OutOfScope:
		return "memory error: use after scope"
	case object.Kind == memory.Returned:
		return "memory error: use after return"
	default:
		return "memory error: use after free"
	}
}

func inRegion(pointer term, address uint64) term {
	first, size := memory.Region(address)
	return expr.Ult(expr.Sub(pointer, expr.Const(first, 64)), expr.Const(size, 64))
}

// chooseRegion settles which object a symbolic pointer without an origin points into.
func (l *lane) chooseRegion(pointer term) uint64 {
	space := &l.state.memory
	for {
		address := l.solver.Eval(l.state.path, pointer)
		if lo, hi := l.Bounds(pointer); memory.SameRegion(lo, hi) {
			return address
		}
		if space.Find(address) != nil || memory.SameRegion(address, 0) {
			l.Decide(inRegion(pointer, address))
			return address
		}
		// Billions of regions are empty: report them as one, and go on with the rest.
		valid := inRegion(pointer, 0)
		space.Each(func(o *memory.Object) {
			l.Charge(symbolicSteps)
			valid = expr.Or(valid, inRegion(pointer, o.Base))
		})
		l.require(valid, "ptr", outOfBounds)
	}
}

// resolve checks an access of size bytes, which must be defined.
func (l *lane) resolve(pointer, size value, kind outcome.AccessKind) place {
	if l.state.fixed != nil {
		pointer = l.translateFixed(pointer)
	}
	if pointer.Expr != nil && pointer.Expr.Size() > scrambledSize {
		pointer = l.unscramble(pointer)
	}
	a := access{kind: kind, pointer: l.withOrigin(pointer), size: size}
	object := l.objectOf(a)
	at := place{object: object, offset: pointer.Bits - object.Base}
	if pointer.Expr != nil {
		l.Charge(2 * symbolicSteps)
		at.symbolic = expr.Sub(pointer.Term(64), expr.Const(object.Base, 64))
	}
	if at.symbolic != nil || size.Expr != nil || at.offset > object.Size || size.Bits > object.Size-at.offset {
		at = l.checkBounds(at, a)
	}
	if kind == writing && object.Kind == memory.Constant {
		l.forbid(a, "read_only", "memory error: object read only")
	}
	if object.Poisoned() && !l.state.frame.ignoresPoison() {
		message := "memory error: use of poisoned memory"
		if object.Mapped {
			message = "memory error: use of a page that is unmapped, forbidden or past its file's end"
		}
		l.allow(a, expr.Not(object.TouchesPoison(l, at.term(), size.Term(64))), memoryKind, message)
	}
	return at
}

func (l *lane) checkBounds(at place, a access) place {
	if at.object.SizeExpr != nil {
		at.object = l.peelSize(at.object)
	}
	offset, limit, size := at.term(), at.object.SizeTerm(), a.size.Term(64)
	lo, hi := l.Bounds(offset)
	if _, longest := l.Bounds(size); hi > at.object.Size || longest > at.object.Size-hi {
		fits := expr.And(expr.Ule(size, limit), expr.Ule(offset, expr.Sub(limit, size)))
		if offset.IsConst() && size.IsConst() && offset.Value()|size.Value() < memory.MaxSize {
			fits = expr.Ule(expr.Add(offset, size), limit)
		}
		if failing := l.violation(fits); failing != nil {
			margin := expr.Const(redZone, 64)
			failing.access = a
			failing.prefer = []term{
				expr.Ult(expr.Add(offset, margin), expr.Add(limit, expr.Add(margin, margin))),
				expr.Ule(offset, limit),
				expr.Ule(size, expr.Add(limit, margin)),
			}
			l.report(failing, code.Fault{Kind: "ptr", Message: outOfBounds}, l.state.frame.instr().Site)
		}
		if lo, hi = l.Bounds(offset); at.object.SizeExpr != nil {
			least, _ := l.Bounds(limit)
			shortest, _ := l.Bounds(size)
			at.object = l.state.memory.Guarantee(at.object, max(least, lo+shortest))
		}
	}
	if lo == hi {
		at.offset, at.symbolic = lo, nil
	}
	return at
}

func (l *lane) read(at place, size uint64) value {
	if at.symbolic == nil {
		if v, known := at.object.Read(at.offset, size); known {
			return v
		}
	}
	return at.object.ReadAt(l, at.term(), size)
}

func (l *lane) write(at place, size uint64, v value) {
	space := &l.state.memory
	if at.symbolic == nil {
		space.Write(at.object, at.offset, size, v)
	} else {
		space.WriteAt(l, space.Find(at.object.Base), at.symbolic, size, v)
	}
}

// load reads a value whose width is a whole number of bytes.
func (l *lane) load(pointer value, width int) value {
	size := uint64(width / 8)
	at := l.resolve(pointer, value{Bits: size}, reading)
	whole := l.read(at, min(size, 8))
	for done := uint64(8); done < size; done += 8 {
		n := min(size-done, 8)
		whole = widen(whole, 8*int(done), l.read(at.plus(done), n), 8*int(n))
	}
	return whole
}

// widen puts a word above a value of at least 64 bits.
func widen(low value, lowWidth int, high value, highWidth int) value {
	return value{Expr: expr.Concat(high.Term(highWidth), low.Term(lowWidth)), Undef: -boolBit(low.Undef|high.Undef != 0)}
}

func (l *lane) store(pointer value, width int, v value) {
	l.put(l.resolve(pointer, value{Bits: uint64(width / 8)}, writing), width, v)
}

// put writes a value of any width at a checked place.
func (l *lane) put(at place, width int, v value) {
	size := uint64(width+7) / 8
	if size <= 8 {
		l.write(at, size, v)
		return
	}
	whole := v.Term(8 * int(size))
	for done := uint64(0); done < size; done += 8 {
		n := min(size-done, 8)
		l.write(at.plus(done), n, memory.Partly(expr.Extract(whole, 8*int(done), 8*int(n)), -boolBit(v.Undef != 0)))
	}
}

// maxText bounds the names and messages that are read from the program.
const maxText = 1024

// text reads a C string for the engine's own use. A symbolic byte shows as a question mark.
func (l *lane) text(pointer value) string {
	var bytes []byte
	for address := l.concrete(pointer); len(bytes) < maxText; address++ {
		b := l.load(value{Bits: address}, 8)
		if b.Expr != nil {
			if b.Undef != 0 || l.solver.Eval(l.state.path, b.Expr) == 0 {
				break
			}
			b.Bits = '?'
		}
		if b.Bits == 0 {
			break
		}
		bytes = append(bytes, byte(b.Bits))
	}
	return string(bytes)
}
