package exec

import (
	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/engine/solver"
)

type value = memory.Value

// A state is one path.
type state struct {
	frame  *frame // never shared; its parents are, unless they bear the current epoch
	epoch  uint64
	memory memory.Space
	path   *solver.Path

	// unchecked is a condition to assume before the state runs. It may turn out impossible.
	unchecked *expr.Expr
	effort    uint8    // how hard to try that, as an index into effortLimits
	seed      *seedRun // while the state follows a seed

	forks      *list[fork]
	depth      int32 // the number of forks
	untilWatch int32 // loop iterations before the next look for a hang
	watch      loopWatch
	coveredNew bool
	scout      bool // it claims nothing: see scout.go
	inexact    bool // a scout's path lacks a constraint, so another model may go elsewhere
	unlikely   bool // it has had an unlikely answer from outside, such as a failed read
	*history
}

// history is the part of a state that seldom changes. It is replaced, never written.
type history struct {
	inputs  *list[solver.Object]
	prefer  *list[*expr.Expr]
	jumps   *list[jumpTarget]
	startup *list[call] // what is left of the constructors and the entry point
	atExit  *list[call]
	fixed   *list[fixedObject]
	jumpIDs uint64
	exceptions

	survived      *list[survived]
	exposed       *list[uint64] // the objects whose addresses the program has learnt
	resolved      *list[resolution]
	cycles        uint64 // the last reading of the cycle counter
	keepingBlocks int    // while it is positive, new blocks are no leaks
	leaksChecked  bool   // the program has asked for the last leak check
}

// revise returns the state's history, ready to be changed.
func (s *state) revise() *history {
	revised := *s.history
	s.history = &revised
	return s.history
}

// A list is immutable, so forks share it.
type list[T any] struct {
	head T
	rest *list[T]
	size int
}

func (l *list[T]) with(item T) *list[T] { return &list[T]{item, l, l.len() + 1} }

func (l *list[T]) len() int {
	if l == nil {
		return 0
	}
	return l.size
}

// items are in the order in which they were added.
func (l *list[T]) items() []T {
	items := make([]T, l.len())
	for ; l != nil; l = l.rest {
		items[l.size-1] = l.head
	}
	return items
}

// A site is one LLVM instruction.
type site struct {
	function *code.Function
	index    int32
}

type fork struct {
	site      site
	condition *expr.Expr
}

// A call is one that the C runtime would make.
type call struct {
	function  *code.Function
	arguments []value
}

// A resolution is what the resolver of an ifunc returned.
type resolution struct {
	resolver *code.Function
	target   value
}

type frame struct {
	body       *code.Body
	regs       []value
	parent     *frame
	epoch      uint64
	stackBytes uint64 // of this frame and its parents, without stack objects
	varArgs    uint64 // the address of the variadic arguments
	jumpID     uint64 // set once the frame has called setjmp
	pc         int32  // in a parent, that of its call
	depth      int32
	stackDepth int32 // of the memory when the frame began
	mark       uint32
	outermost  bool // its return goes to the C runtime
}

func (f *frame) instr() *code.Instr { return &f.body.Code[f.pc] }

func (f *frame) site() site { return site{f.body.Function, f.instr().Site} }

func (f *frame) get(o code.Operand) value {
	v := f.regs[o.Reg]
	if v.Expr == nil {
		v.Bits += o.K
	}
	return v
}

// framePool recycles frames by size, since every call and fork takes one.
type framePool struct {
	free      [64]*frame
	allocated uint64 // bytes
}

const registersPerClass = 4

// take returns a frame whose registers hold anything.
func (p *framePool) take(registers int) *frame {
	class := (registers + registersPerClass - 1) / registersPerClass
	if class >= len(p.free) || p.free[class] == nil {
		f := &frame{regs: make([]value, registers, class*registersPerClass)}
		p.allocated += f.bytes()
		return f
	}
	f := p.free[class]
	p.free[class], f.regs = f.parent, f.regs[:registers]
	return f
}

func (p *framePool) put(f *frame) {
	if class := cap(f.regs) / registersPerClass; class < len(p.free) {
		f.parent, p.free[class] = p.free[class], f
	}
}

func (p *framePool) clone(f *frame) *frame {
	clone := p.take(len(f.regs))
	regs := clone.regs
	copy(regs, f.regs)
	*clone = *f
	clone.regs = regs
	return clone
}

func (s *state) frames() int32 {
	if s.frame == nil {
		return 0
	}
	return s.frame.depth
}

// maxStack bounds the frames in a trace.
const maxStack = 100

// stack lists the innermost calls, starting with the current instruction.
func (s *state) stack(limit int) (sites []site) {
	for f := s.frame; f != nil && len(sites) < limit; f = f.parent {
		if sites = append(sites, f.site()); f.outermost {
			break
		}
	}
	return sites
}
