package code

// A Pad says which exceptions stop at a call.
//
// The call's block ends in a Branch that always takes Then, and whose Else is the landing pad. So
// every pass keeps the pad and the registers that it reads, without knowing of exceptions.
type Pad struct {
	Cleanup bool
	Clauses []Clause
}

// A Clause is one step of a landing pad's decision. Type is the address of type information.
type Clause struct {
	Kind     ClauseKind
	Type     uint64
	Selector uint64 // what the pad gets when this clause stops the exception
}

// A ClauseKind has the numbers that the C++ library's search for a handler knows.
type ClauseKind uint64

// The kinds of clause. An exception specification is a Permit for each type, then its end.
const (
	Catch ClauseKind = iota
	Permit
	EndOfSpecification
)

// PadBranch ends a block whose call may unwind.
func PadBranch(normal, pad int32) Instr {
	return Instr{Op: Branch, Cmp: Eq, Width: 8, Then: normal, Else: pad}
}

func (in *Instr) leadsToPad() bool {
	return in.Cmp == Eq && in.A == Literal(0) && in.B == Literal(0)
}

// PadOf is where the landing pad of the call at pc starts.
func (b *Body) PadOf(pc int32) int32 {
	for b.Code[pc].Op != Branch {
		pc++
	}
	return b.Code[pc].Else
}
