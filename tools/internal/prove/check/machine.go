package check

import (
	"slices"
	"strconv"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/term"
)

const (
	maxSteps  = 400_000
	maxStack  = 4 << 20 // half of the usual limit
	maxParted = 8       // the most states that a block keeps apart
)

type machine struct {
	Derivation
	t        *term.Table
	module   *Module
	claim    Claim
	plans    Certificate
	observer Observer

	s          *State // the one that is running
	frame      *frame
	inside     *Site
	objects    []*Object
	named      map[string]*Object
	globals    map[llvm.Value]*Object
	universals []*universal
	steps      int
	rehearsing bool  // the running turn is known not to abort
	nesting    int64 // how many times over the running frame may be on the stack
}

// A frame is one call that is being followed.
type frame struct {
	*graph
	function    llvm.Value
	caller      *frame
	key         string // of the call
	path        string // the key, and the turn of each loop that is running
	instruction llvm.Value
	stackUsed   int64
	contract    *Site
	waiting     map[*block][]*State
	turns       []*turn
	returned    []*State // each has its result in the last register
	locals      []*Object
}

// A turn is one pass through a loop.
type turn struct {
	*loop
	again    []*State
	rehearse bool
}

// A refusal ends the running path. If it has a text, the path must be shown to be impossible.
type refusal struct {
	kind Kind
	text string
}

func (m *machine) refuse(what string) { panic(refusal{Understood, "proofs do not cover " + what}) }
func (m *machine) fail(text string)   { panic(refusal{Safe, text}) }
func (m *machine) endPath()           { panic(refusal{}) }

// abort is for a failure that the program itself announces. Only these are assumed away in a
// rehearsed turn: the other checks may also fail for want of precision.
func (m *machine) abort(text string) {
	if m.rehearsing {
		m.endPath()
	}
	m.fail(text)
}

// attempt runs the state m.s until its path ends or is handed on.
func (m *machine) attempt(run func()) {
	defer func() {
		if cause := recover(); cause != nil {
			stop, isRefusal := cause.(refusal)
			if !isRefusal {
				panic(cause)
			}
			if stop.text != "" {
				m.demand(Condition{Kind: stop.kind, Guard: m.s.Guard(), Holds: m.t.False, Text: stop.text, At: m.position()})
			}
		}
	}()
	run()
}

// require states one of a hunt's checks. Later conditions need not assume it, as all must be valid.
func (m *machine) require(holds *term.Term, text string) {
	if holds.IsFalse() {
		m.fail(text)
	} else if !holds.IsTrue() {
		m.demand(Condition{Kind: Safe, Guard: m.s.Guard(), Holds: holds, Text: text, At: m.position()})
	}
}

func (m *machine) demand(c Condition) {
	if c.Site == nil {
		if c.Site = m.inside; c.Site == nil && len(m.Sites) > 0 {
			c.Site = m.Sites[len(m.Sites)-1]
		}
	}
	if !c.Guard.Implies(c.Holds).IsTrue() {
		m.Conditions = append(m.Conditions, c)
	}
}

// position is the innermost line of the user's code.
func (m *machine) position() Position {
	for f := m.frame; f != nil; f = f.caller {
		if f.instruction == nil || !m.module.IsUsers(f.function) {
			continue
		}
		if at := f.instruction.Location(); at != nil && at.Line() > 0 {
			return Position{at.Scope().File(), at.Line(), at.Scope().FunctionName()}
		}
	}
	return Position{}
}

// here names the running instruction in its context.
func (m *machine) here() string {
	return m.frame.path + "/" + strconv.Itoa(m.frame.registers[m.frame.instruction])
}

// runBlocks runs the waiting states through one turn of a loop, or for nil through the function.
func (m *machine) runBlocks(within *loop) {
	f := m.frame
	for _, b := range f.order {
		states := f.waiting[b]
		switch {
		case len(states) == 0 || within != nil && !within.body[b]:
			continue
		case b.loop != within:
			delete(f.waiting, b)
			m.runLoop(b.loop, join(states))
			continue
		case !b.keepsPathsApart || len(states) > maxParted:
			states = []*State{join(states)}
		}
		delete(f.waiting, b)
		for _, m.s = range states {
			m.attempt(func() { m.runBlock(b) })
		}
	}
}

// runTurn gives the state that comes back to the loop's head, or nil.
func (m *machine) runTurn(l *loop, s *State, name string, rehearse bool) *State {
	f, t := m.frame, &turn{loop: l, rehearse: rehearse}
	path, wasRehearsing := f.path, m.rehearsing
	f.path, f.turns, m.rehearsing = name, append(f.turns, t), wasRehearsing || rehearse
	f.waiting[l.head] = []*State{s.clone()}
	m.runBlocks(l)
	f.path, f.turns, m.rehearsing = path, f.turns[:len(f.turns)-1], wasRehearsing
	return join(t.again)
}

func (m *machine) runBlock(b *block) {
	f := m.frame
	for _, f.instruction = range b.rest {
		if m.steps++; m.steps > maxSteps {
			m.endPath()
		}
		switch v := f.instruction; v.Opcode() {
		case llvm.Br:
			m.branch(b, v)
		case llvm.Switch:
			m.switchOn(b, v)
		case llvm.Ret:
			var result Value
			if v.NumOperands() > 0 {
				result = m.value(v.Operand(0))
			}
			m.s.registers[len(f.values)] = result
			f.returned = append(f.returned, m.s)
		default:
			m.s.registers[f.registers[v]] = m.execute(v)
		}
	}
}

func (m *machine) branch(from *block, v llvm.Value) {
	then := m.frame.blocks[v.Successor(0)]
	if v.NumSuccessors() == 1 {
		m.jump(from, []*block{then}, []*term.Term{m.t.True})
		return
	}
	taken, otherwise := m.truth(m.value(v.Operand(0))), m.frame.blocks[v.Successor(1)]
	if otherwise.fails != "" {
		m.assert(taken, otherwise.fails)
		taken = m.t.True
	}
	m.jump(from, []*block{then, otherwise}, []*term.Term{taken, taken.Not()})
}

func (m *machine) switchOn(from *block, v llvm.Value) {
	bits := v.Operand(0).Type().Bits()
	tested := m.value(v.Operand(0)).Bits.Read(bits, true)
	targets, conditions := []*block{m.frame.blocks[v.Successor(0)]}, []*term.Term{m.t.True}
	for i := 1; i < v.NumSuccessors(); i++ {
		if to := m.frame.blocks[v.Successor(i)]; to != targets[0] {
			matches := tested.Eq(m.constant(v.Operand(2*i)).Bits.Read(bits, true))
			conditions[0] = conditions[0].And(matches.Not())
			if known := slices.Index(targets, to); known >= 0 {
				conditions[known] = conditions[known].Or(matches)
			} else {
				targets, conditions = append(targets, to), append(conditions, matches)
			}
		}
	}
	m.jump(from, targets, conditions)
}

// jump sends the state along each edge whose condition may hold. Exactly one of them does.
func (m *machine) jump(from *block, targets []*block, conditions []*term.Term) {
	before := m.s
	for i, to := range targets {
		guard := before.guard.and(conditions[i])
		if guard.all.IsFalse() {
			continue
		}
		if m.s = before; !conditions[i].IsTrue() {
			m.s = before.clone()
		}
		m.s.guard = guard
		m.attempt(func() { m.arriveAt(from, to) })
	}
}

func (m *machine) arriveAt(from, to *block) {
	f := m.frame
	incoming := make([]Value, len(to.phis))
	for i, phi := range to.phis {
		for j := range phi.NumOperands() {
			if phi.IncomingBlock(j) == from.source {
				incoming[i] = m.value(phi.Operand(j))
			}
		}
	}
	for i, phi := range to.phis {
		m.s.registers[f.registers[phi]] = incoming[i]
	}
	for _, t := range slices.Backward(f.turns) {
		if t.head == to {
			t.again = append(t.again, m.s)
			return
		} else if t.rehearse && !t.body[to] {
			return
		}
	}
	f.waiting[to] = append(f.waiting[to], m.s)
}
