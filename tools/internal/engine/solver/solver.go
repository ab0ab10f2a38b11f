// Package solver decides path conditions.
//
// A Path is an immutable condition with a model that satisfies it. A question
// about a path climbs a ladder and stops at the first rung that is sure:
//
//  1. folding with the path's known bits and ranges;
//  2. the set of values that each input byte may still take;
//  3. the model, which settles one side of every branch, and the list of all
//     solutions, where a few bytes have few;
//  4. the constraints that share inputs with the question, and only those;
//  5. a cache of answers that ignores which inputs they were about;
//  6. edits of the model, range propagation and cycles of comparisons;
//  7. enumeration of small domains, linear inequalities by cases, bisection, and bit-blasting
//     (package sat) in turns with a sweep over the inputs;
//  8. Z3, for floats and for what is still open.
//
// Every answer, model and step charge is a function of the path and the question
// alone. The cache changes only how long they take, so any number of workers
// may share it and still write the same bytes.
package solver

import (
	"cmp"
	"log"
	"sync/atomic"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/solver/z3"
)

// Result says whether a condition can hold.
type Result uint8

// The results. Unknown means that a limit was reached or the solver was interrupted.
const (
	Unsat Result = iota
	Sat
	Unknown
)

func (r Result) String() string { return [...]string{"unsat", "sat", "unknown"}[r] }

// DefaultQueryLimit is the default of Config.QueryLimit: some seconds of work.
const DefaultQueryLimit = 600_000_000

// Config sets up the solvers of one run.
type Config struct {
	Z3Library  string // the path of libz3, which is loaded when first needed
	QueryLimit uint64 // the most steps for one question; 0 means DefaultQueryLimit
	// Log, if set, gets a line for each search. It shows times and cache hits, so it varies between runs.
	Log *log.Logger
	// Queries, if set, gets each search as a Query in JSON.
	Queries *log.Logger
	Without Stages
}

// Shared is what the solvers of one run have in common. It is safe for concurrent use.
type Shared struct {
	queryLimit   uint64
	log, queries *log.Logger
	without      Stages
	z3           *z3.Library
	answers      answerCache
	interrupted  atomic.Bool
}

// NewShared returns the shared part of a run's solvers.
func NewShared(config Config) *Shared {
	if config.QueryLimit == 0 {
		config.QueryLimit = DefaultQueryLimit
	}
	return &Shared{queryLimit: config.QueryLimit, log: config.Log, queries: config.Queries, without: config.Without, z3: z3.New(config.Z3Library)}
}

// Interrupt makes every long search, now and later, end at once with Unknown.
func (sh *Shared) Interrupt() {
	sh.interrupted.Store(true)
	sh.z3.Interrupt()
}

// Err returns the first failure of Z3, such as a missing library. The question that met it was Unknown.
func (sh *Shared) Err() error { return sh.z3.Err() }

// Solver answers questions about paths. It holds only scratch space, and serves one goroutine.
type Solver struct {
	shared   *Shared
	limit    uint64 // the most steps for one question
	steps    uint64
	searched uint64              // the steps of the last search that a table of survivors would have saved
	counts   [len(rungNames)]int // searches, by what answered them

	memo       expr.Memo
	simplified []*expr.Expr
	evaluated  []uint64
	touched    []uint32 // the inputs that the last constraint bore on
	problem    problem
	editor     editor
	orderer    orderer
	linearizer linearizer
	snapshots  [caseDepth]snapshot
	bisector   bisector
	blaster    blaster
	sweeper    sweeper
}

// NewSolver returns a solver for one worker.
func (sh *Shared) NewSolver() *Solver { return &Solver{shared: sh, limit: sh.queryLimit} }

// SetLimit sets the most steps for each later question. 0 restores that of the run.
func (s *Solver) SetLimit(steps uint64) {
	s.limit = min(cmp.Or(steps, s.shared.queryLimit), s.shared.queryLimit)
}

// TakeSteps returns the work done since the last call, in units of about one instruction.
func (s *Solver) TakeSteps() uint64 {
	steps := s.steps
	s.steps = 0
	return steps
}

// Fork is the outcome of a branch.
type Fork struct {
	True, False *Path // nil for a side that is not taken
	Unknown     bool  // the nil side may be possible after all
	Model       bool  // the side that the model takes, which always exists and keeps the model
}

// Branch splits p on cond.
func (s *Solver) Branch(p *Path, cond *expr.Expr) Fork {
	q := s.pose(p, cond)
	if q.forced {
		return q.fork(p, nil, Unsat)
	}
	if fork, ok := s.forkRows(p, &q, p.survivors); ok {
		return fork
	}
	s.searched = 0
	other, result := s.satisfy(p, &q, !q.side)
	credit := min(uint64(p.credit)+s.searched, maxCredit)
	if s.searched > 0 {
		if fork, ok := s.forkRows(p, &q, s.tabulate(p, credit)); ok {
			return fork
		}
	}
	var taken *Path
	if result == Unsat {
		taken = s.noteForced(p, &q)
	} else {
		taken = s.extend(p, &q, q.side)
	}
	if other != nil {
		credit /= 2
		other.credit = uint32(credit)
	}
	taken.credit = uint32(credit)
	return q.fork(taken, other, result)
}

func (q *question) fork(taken, other *Path, result Result) Fork {
	if q.side {
		return Fork{taken, other, result == Unknown, true}
	}
	return Fork{other, taken, result == Unknown, false}
}

// Follow takes the side of cond that the model takes, with no search.
// If forced is true, the other side is impossible.
func (s *Solver) Follow(p *Path, cond *expr.Expr) (next *Path, side, forced bool) {
	q := s.pose(p, cond)
	if q.forced {
		return p, q.side, true
	}
	return s.extend(p, &q, q.side), q.side, false
}

// Assume returns p with cond added, or nil unless the result is Sat.
func (s *Solver) Assume(p *Path, cond *expr.Expr) (*Path, Result) {
	q := s.pose(p, cond)
	switch {
	case q.forced && q.side:
		return p, Sat
	case q.forced:
		return nil, Unsat
	case q.simple.TooDeep():
		return nil, Unknown
	case q.side:
		return s.extend(p, &q, true), Sat
	}
	if sides, ok := s.sortRows(p, p.survivors, q.simple); ok && len(sides[1]) == 0 {
		return nil, Unsat
	} else if ok {
		return s.withRows(p, &q, true, p.survivors, sides[1], false), Sat
	}
	return s.satisfy(p, &q, true)
}

// Check reports whether cond can hold on p.
func (s *Solver) Check(p *Path, cond *expr.Expr) Result {
	q := s.pose(p, cond)
	switch {
	case q.side:
		return Sat
	case q.forced:
		return Unsat
	}
	if sides, ok := s.sortRows(p, p.survivors, q.simple); ok && len(sides[1]) == 0 {
		return Unsat
	} else if ok {
		return Sat
	}
	_, result := s.satisfy(p, &q, true)
	return result
}

// question is a condition after the rungs that need no search.
type question struct {
	asked, simple *expr.Expr
	side          bool // its value in the model
	forced        bool // it has that value in every model
	// For a condition on one byte: the input, and the values that make it true.
	input uint32
	truth *expr.ByteSet
}

func (s *Solver) pose(p *Path, cond *expr.Expr) question {
	q := question{asked: cond, simple: cond}
	if !isByteTest(cond) {
		q.simple = s.Simplify(p, cond)
	}
	switch {
	case q.simple.IsConst():
		q.side, q.forced = q.simple.Value() == 1, true
	case isByteTest(q.simple):
		s.steps += truthSteps(q.simple)
		q.input, _ = q.simple.OnlyInput()
		q.truth = q.simple.Truth()
		cell, value := p.cell(q.input)
		q.side = q.truth.Has(value)
		q.forced = cell.domain().And(oriented(q.truth, !q.side)).IsEmpty()
		if !q.forced && cell.links != nil {
			q.forced = p.terms.find(cond.Hash()) != nil
		}
	default:
		q.side = s.Eval(p, q.simple) == 1
	}
	return q
}

// maxByteTest is the greatest size of a condition that is tried on all 256 values.
const maxByteTest = 2048

func isByteTest(e *expr.Expr) bool {
	_, single := e.OnlyInput()
	return single && e.Width() == 1 && e.Size() <= maxByteTest
}

// truthSteps is the charge for a truth table. A small one is nearly always cached; a large one is not.
func truthSteps(e *expr.Expr) uint64 {
	size := uint64(e.Size())
	return byteTestSteps + size*min(1+size/16, 100)
}

func oriented(truth *expr.ByteSet, side bool) expr.ByteSet {
	if side {
		return *truth
	}
	return truth.Not()
}

// What each kind of work is charged, in steps.
const (
	byteTestSteps = 4
	simplifySteps = 10 // for each node
	searchSteps   = 40 // for each node of a problem
	z3StartSteps  = 1_000_000
	z3GateSteps   = 100
	z3UnitSteps   = 30
)
