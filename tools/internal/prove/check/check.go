// Package check decides whether a certificate proves that a program never fails. With package term
// and the module reader, it is all of our code that a proof trusts.
//
// Derive runs the module once on symbolic values. Calls are followed, and paths are joined where
// they meet. A loop is cut: what it may write is forgotten, its invariants are assumed, and one
// more turn must bring them back. A recursion is cut in the same way, with a contract. The result
// is a list of conditions, and the proof stands if Z3 finds every one valid. Whatever is not
// understood here gives the condition that it is never reached.
//
// Nothing in a certificate is believed. A wrong one gives a condition that is not valid.
package check

import (
	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/term"
)

// A Certificate holds a plan for each loop and each outermost call of a recursion, by Site.Key.
type Certificate map[string]*Plan

// A Plan says how to cut one loop or recursion.
type Plan struct {
	// Unrolled turns are run as they are, before the cut. They may be all of the loop.
	Unrolled int
	// Rehearsed turns are assumed to have gone well before the one that is checked: k-induction.
	Rehearsed int
	// Cells and Regions are all that may change.
	Cells   []Cell
	Regions []Region
	// Invariants hold at the loop's head, or on entry to each call of the recursion.
	Invariants []Formula

	// Ensures holds when each call of a recursion returns.
	Ensures []Formula
	// Measure grows with each nested call, by Depth at most in all.
	Measure Number
	Depth   int64
}

// A Place is Size bytes of a named object. With no object it is the register numbered Offset.
type Place struct {
	Object string
	Offset int64
	Size   int64
}

// Result is the place of a recursive function's result.
var Result = Place{Offset: -1}

// A Cell is a place that holds one initialised integer or pointer.
type Cell struct {
	Place
	Signed bool     // only picks the range of the unknown that stands for it
	Aims   []Region // what it may point into, beyond what it does at first
	Plain  bool     // it may point into nothing, as an integer or null does
}

// A Region is part of a named object. As an aim, one with To zero is the whole object.
type Region struct {
	Object   string
	From, To int64
}

// Kind tells conditions apart.
type Kind string

// The kinds of condition.
const (
	Safe        Kind = "check"       // a check that a hunt makes
	Understood  Kind = "unsupported" // what the checker does not understand is not reached
	Established Kind = "entry"       // an invariant holds at first
	Preserved   Kind = "step"        // and again after a turn, or at a nested call
	Ensured     Kind = "return"      // a contract holds on return
	Framed      Kind = "frame"       // only what the plan names has changed
	Bounded     Kind = "depth"       // a recursion fits the stack
)

// A Condition is valid if Holds is true wherever Guard is.
type Condition struct {
	Kind         Kind
	Guard, Holds *term.Term
	Text         string // what could happen otherwise
	At           Position
	Site         *Site // the cut that it belongs to or lies in, or else the last one before it
	Formula      int   // which of the plan's invariants or ensured formulas it states
}

// A Position is a line of the user's source.
type Position struct {
	File     string
	Line     int
	Function string
}

// A Derivation is the result of running a module against a certificate.
type Derivation struct {
	Table      *term.Table
	Conditions []Condition
	Sites      []*Site
	// Recursions holds the keys of the calls that turned out to recur without a plan.
	Recursions []string
	// Input is a fuzz target's buffer, or nil.
	Input *Object
}

// An Observer sees each instruction that gives or stores a value, inside the innermost cut.
type Observer func(instruction llvm.Value, operands []Value, result Value, inside *Site)

// Derive gives the conditions under which the certificate proves the claim. The observer may be nil.
func Derive(module *Module, claim Claim, certificate Certificate, observer Observer) *Derivation {
	table := term.NewTable()
	m := &machine{
		Derivation: Derivation{Table: table}, t: table, module: module, claim: claim, plans: certificate,
		observer: observer, named: map[string]*Object{}, globals: map[llvm.Value]*Object{}, nesting: 1,
	}
	m.s = &State{m: m, guard: &guard{all: table.True}}
	m.attempt(m.drive)
	if m.steps > maxSteps {
		m.Conditions = []Condition{{Kind: Understood, Guard: table.True, Holds: table.False, Text: "the program is too large to follow every call"}}
	}
	m.instantiate()
	return &m.Derivation
}

// Ask says whether the condition can fail, within limit resource units of Z3.
func (c Condition) Ask(solver *term.Solver, limit int64) term.Answer {
	solver.Push()
	defer solver.Pop()
	solver.Assert(c.Guard.And(c.Holds.Not()))
	return solver.Check(limit)
}

// Verify derives the conditions afresh, and returns the first that Z3 does not show to be valid.
// The claim is proved if that is nil.
func Verify(z3 *term.Z3, limit int64, module *Module, claim Claim, certificate Certificate) (*Derivation, *Condition, error) {
	derived := Derive(module, claim, certificate, nil)
	solver := z3.NewSolver()
	defer solver.Close()
	for _, c := range derived.Conditions {
		if c.Ask(solver, limit) != term.Impossible {
			return derived, &c, solver.Err
		}
	}
	return derived, nil, solver.Err
}
