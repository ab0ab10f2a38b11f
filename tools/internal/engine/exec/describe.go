package exec

import (
	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/engine/solver"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
)

const memoryKind = "ptr"

// An access is what an instruction does to memory. One without a kind is not described.
type access struct {
	kind          outcome.AccessKind
	pointer, size value
	member        *outcome.Object // an array member, in which pointer is an offset
}

// allow reports the inputs for which an access is wrong, and goes on with the rest.
func (l *lane) allow(a access, condition term, kind, message string) {
	if failing := l.violation(condition); failing != nil {
		failing.access = a
		l.report(failing, code.Fault{Kind: kind, Message: message}, l.state.frame.instr().Site)
	}
}

// forbid ends the path at an access that is wrong for all of its inputs.
func (l *lane) forbid(a access, kind, message string) { l.allow(a, expr.False, kind, message) }

const memberOverrun = "memory error: a copy runs past an array member"

func memberAccess(name string, room uint64, offset term, size value, isWrite bool) access {
	a := access{kind: reading, pointer: memory.Of(offset), size: size, member: &outcome.Object{Region: outcome.Member, Name: name, Size: room}}
	if isWrite {
		a.kind = writing
	}
	return a
}

// overrunMember reports a copy that runs past an array member. The program itself has found it.
func (l *lane) overrunMember(name string, isWrite bool, size value, room uint64) {
	l.forbid(memberAccess(name, room, expr.Const(0, 64), size, isWrite), memoryKind, memberOverrun)
}

// checkMember checks a copy that starts in an array member, or just after it.
func (l *lane) checkMember(member value, room uint64, pointer, size value, isWrite bool) {
	if member.Undef|pointer.Undef|size.Undef != 0 { // the copy itself will say so
		return
	}
	offset, limit := expr.Sub(pointer.Term(64), member.Term(64)), expr.Const(room, 64)
	fits := expr.Or(expr.Ugt(offset, limit), expr.Ule(size.Term(64), expr.Sub(limit, offset)))
	l.allow(memberAccess("", room, offset, size, isWrite), fits, memoryKind, memberOverrun)
}

// pathOf is a path whose model is one input.
func pathOf(input *ktest.Test) *solver.Path {
	chosen := solver.Root()
	for _, object := range input.Objects {
		chosen, _ = chosen.NewBytes(len(object.Bytes), object.Bytes)
	}
	return chosen
}

// describe says what a memory error does on its witness, or returns nil.
func (l *lane) describe(failing *violation, input *ktest.Test) *outcome.Access {
	a := failing.access
	if a.kind == "" && !failing.ahead {
		return nil
	}
	chosen := pathOf(input)
	if failing.ahead {
		if a = l.accessAhead(chosen); a.kind == "" {
			return nil
		}
	}
	address := l.solver.Eval(chosen, a.pointer.Term(64))
	described := &outcome.Access{Kind: a.kind, Size: l.solver.Eval(chosen, a.size.Term(64)), Offset: int64(address)}
	if described.Object = a.member; a.member != nil {
		return described
	}
	origin := a.pointer.Bits
	if origin == 0 {
		origin = address
	}
	if object := l.state.memory.Find(origin); object != nil && object.IsKnown() {
		described.Offset, described.Object = int64(address-object.Base), l.describeObject(object, chosen)
	}
	return described
}

func (l *lane) describeObject(object *memory.Object, chosen *solver.Path) *outcome.Object {
	described := &outcome.Object{Region: outcome.Global, Name: sourceName(object.Name), Size: l.solver.Eval(chosen, object.Extent())}
	switch {
	case object.Mapped:
		described.Region, described.Allocated = outcome.Mapping, l.framesOf(object.Block.Allocated)
	case object.Kind == memory.Heap && object.Name != "":
		described.Region = outcome.Given
	case object.Kind == memory.Constant:
		described.Region = outcome.Constant
	case object.Kind.IsLocal():
		described.Region, described.Allocated = outcome.Stack, l.framesOf(&memory.Trace{Sites: []memory.Site{object.Declared}})
	case object.Block != nil:
		described.Region, described.Allocated, described.Freed = outcome.Heap, l.framesOf(object.Block.Allocated), l.framesOf(object.Block.Freed)
	}
	return described
}

// sourceName is empty for a global that the compiler named, such as a string literal.
func sourceName(symbol string) string {
	if symbol == "" || symbol[0] == '.' {
		return ""
	}
	return symbol
}

func (l *lane) framesOf(trace *memory.Trace) []outcome.Frame {
	if trace == nil {
		return nil
	}
	return outcome.UserFrames(l.locate(l.sitesOf(trace)))
}

// accessAhead finds the access that one of UBSan's checks of an index or a pointer guards. It runs the
// straight code after the check on one input, without any effect, up to a bad access on the same line.
func (l *lane) accessAhead(chosen *solver.Path) access {
	const farthest = 64
	f := l.frames.clone(l.state.frame)
	defer l.frames.put(f)
	line := l.userLine(l.stackAt(f.instr().Else))
	for end := f.pc + farthest; f.pc < end; f.pc++ {
		switch in := f.instr(); {
		case in.Op == code.Check || in.Op == code.Expose || in.Op == code.Apply && !hasTerms(in):
		case in.Op == code.Load || in.Op == code.Store:
			a := access{kind: outcome.Read, pointer: l.address(f, in), size: value{Bits: uint64(in.Width) / 8}}
			if in.Op == code.Store {
				a.kind = outcome.Write
			}
			address := l.solver.Eval(chosen, a.pointer.Term(64))
			object := l.state.memory.Find(address)
			if !object.Live() || a.pointer.Bits != 0 && !memory.SameRegion(address, a.pointer.Bits) ||
				address-object.Base > object.Capacity || address-object.Base+a.size.Bits > l.solver.Eval(chosen, object.SizeTerm()) {
				if l.userLine(l.stackAt(in.Site)) == line {
					return a
				}
				return access{}
			}
			if in.Op == code.Load {
				f.regs[in.Dst], _ = object.Read(address-object.Base, min(a.size.Bits, 8))
			}
		case in.Op < code.Load:
			f.regs[in.Dst] = compute(in, f.get(in.A), f.get(in.B), f.get(in.C))
		default:
			return access{}
		}
	}
	return access{}
}
