package check

import (
	"math"
	"math/big"
	"slices"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/term"
)

// A Claim says how a program is run, and what counts as its failure.
type Claim struct {
	// Entry is called once. Init and Cleanup, if set, are called before and after it.
	Entry, Init, Cleanup string
	// TakesBuffer gives the entry any input, as a pointer and a length, and makes exit a failure.
	TakesBuffer bool
	// ConstInput makes a write to that input a failure, and ReturnsZero any other result.
	ConstInput, ReturnsZero bool
	// A request for AllocationLimit bytes or more is a failure, and inputs are shorter. 0 is no limit.
	AllocationLimit   int64
	AllocationMayFail bool
	// TypedCalls says that the source language lets no function be called through the wrong type.
	TypedCalls bool
	// Leaks makes it a failure if a block is neither freed nor, unless FreesAll is set, held by a global.
	Leaks, FreesAll bool
	// BuildsArguments says that the entry is a generated one, whose helpers build a function's arguments.
	BuildsArguments bool
}

// longestInput is the largest block that a sanitized program can get.
const longestInput = 1 << 40

// MaxInputBytes is the length of the longest input that the claim covers.
func (c Claim) MaxInputBytes() int64 {
	if c.BuildsArguments {
		return math.MaxInt32 // so that a length fits an int
	}
	if c.AllocationLimit > 0 {
		return min(c.AllocationLimit-1, longestInput)
	}
	return longestInput
}

func (m *machine) drive() {
	m.refuseHiddenCalls()
	m.callWithout(m.claim.Init)
	if m.claim.TakesBuffer {
		m.giveInput()
	} else {
		m.callWithout(m.claim.Entry)
	}
	m.finish()
}

// refuseHiddenCalls looks for functions of the program that run before or after its entry.
func (m *machine) refuseHiddenCalls() {
	for f := range m.module.IndirectFunctions() {
		m.refuse("an ifunc, such as " + f.Name())
	}
	for global := range m.module.Globals() {
		switch name := global.Name(); {
		case name == "llvm.global_ctors" || name == "llvm.global_dtors":
			for i := range global.ContentType().ArrayLen() {
				if f := global.Initializer().Element(i).Element(1); f.Kind() != llvm.FunctionValue || m.module.IsUsers(f) {
					m.refuse("constructors or destructors, such as " + f.Name())
				}
			}
		case global.Section() != "" && global.Section() != "llvm.metadata":
			m.refuse("a variable in a section of its own, such as " + name)
		}
	}
}

func (m *machine) defined(name string) llvm.Value {
	f := m.module.Lookup(name)
	if f == nil || f.Kind() != llvm.FunctionValue || f.IsDeclaration() {
		m.refuse("a program without the function " + name)
	}
	return f
}

// callWithout calls a function with arguments that may be anything, and point to nothing.
func (m *machine) callWithout(name string) {
	if name == "" {
		return
	}
	var arguments []Value
	for parameter := range m.defined(name).Params() {
		arguments = append(arguments, m.anything(m.width(parameter.Type()), true))
	}
	m.enter(m.defined(name), name, arguments)
}

func (m *machine) giveInput() {
	entry := m.defined(m.claim.Entry)
	if parameters := slices.Collect(entry.Params()); len(parameters) != 2 || parameters[0].Type().Kind() != llvm.PointerType {
		m.refuse("an entry that does not take a pointer and a length")
	}
	size := m.t.Fresh(new(big.Int), big.NewInt(m.claim.MaxInputBytes()))
	m.Input = m.newObject("input", Foreign, size, 16, nil)
	m.Input.readOnly, m.Input.initial.content = m.claim.ConstInput, covering(nil, m.arbitrary())
	m.s.set(m.Input, m.Input.initial.content, m.t.True)
	result := m.enter(entry, m.claim.Entry, []Value{m.start(m.Input), {Bits: size}})
	if m.claim.ReturnsZero {
		m.require(m.t.Bool(result.Bits != nil), "the target may return no value")
		m.require(result.Bits.Read(32, false).IsZero(), "the target may return a value other than 0")
	}
	m.s.set(m.Input, m.Input.initial.content, m.t.False)
}

// InputBytes gives the bytes of the input that were read, by their offsets, in the order of reading.
func (d *Derivation) InputBytes() (offsets, bytes []*term.Term) {
	for _, r := range slices.Clone(d.Input.touched) {
		for i := range r.size {
			if offset := r.offset.Plus(i); !slices.Contains(offsets, offset) {
				offsets, bytes = append(offsets, offset), append(bytes, d.Input.initial.content.read(d.Table, offset, 1).Bits)
			}
		}
	}
	return offsets, bytes
}

// finish ends a run that did not fail.
func (m *machine) finish() {
	m.callWithout(m.claim.Cleanup)
	if !m.claim.Leaks {
		m.endPath()
	}
	const largestHolder = 256
	for _, o := range slices.Clone(m.objects) {
		if o.Storage == Static && !m.claim.FreesAll && m.s.slot(o) != o.initial {
			for offset := int64(0); offset+8 <= min(clamped(o.Size.High), largestHolder); offset += 8 {
				held := m.s.slot(o).content.read(m.t, m.t.Int(offset), 8)
				m.keep(held.Value, held.set)
			}
		}
	}
	for _, o := range m.objects {
		if o.Storage == Heap {
			m.demand(Condition{Kind: Safe, Guard: m.s.Guard(), Holds: m.s.slot(o).live.Implies(o.kept), Text: "a block may not be freed", At: o.made})
		}
	}
	m.endPath()
}

// keep notes that what a pointer leads into is no leak, on the running paths where the condition holds.
func (m *machine) keep(p Value, when *term.Term) {
	for _, target := range p.Targets {
		inside := m.t.Int(0).Le(target.Offset).And(target.Offset.IsZero().Or(target.Offset.Lt(target.Object.Size)))
		target.Object.kept = target.Object.kept.Or(m.s.Guard().And(when).And(target.When).And(inside))
	}
}
