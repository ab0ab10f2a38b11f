// Package exec explores the paths of a loaded program.
//
// A state is one path: frames, a memory space and a solver path, all shared copy-on-write. When an
// instruction needs a decision that can go both ways, the state takes the side that its model
// satisfies, and a copy repeats the instruction on the other side. So an instruction changes
// nothing until its last decision is made.
//
// States live in a fixed number of lanes, each with its own searcher and counters. In a round, every
// lane runs for the same number of steps and reads nothing that another writes. Between rounds, one
// goroutine gathers the results in lane order and moves states to idle lanes. Workers only decide
// which lanes run at the same time, so their number changes no output.
package exec

import (
	"rules_hunt/tools/internal/engine/load"
	"rules_hunt/tools/internal/engine/search"
	"rules_hunt/tools/internal/engine/solver"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
)

// Options configure a run. A limit of zero means none.
type Options struct {
	Entry    string
	Args     []string // main's argv
	Solver   solver.Config
	Strategy search.Strategy
	// RandomSeed seeds the strategy's random choices.
	RandomSeed uint32
	Workers    int

	Merge        bool // join the sides of short branches without side effects
	Uninit       bool // report decisions that depend on uninitialised memory
	Leaks        bool
	Compares     bool   // the module runs an old version and then a new one, as runtime/libc/same.c does
	PassOver     []Spot // errors to go past without a report
	SilentAssume bool   // a klee_assume that cannot hold ends its path without an error

	MaxSteps  uint64
	MaxDepth  int    // forks on one path
	MaxMemory uint64 // bytes
	MaxStack  uint64 // bytes of the program's own stack
	MaxFrames int

	Seeds           []*ktest.Test
	OnlyReplaySeeds bool
	Shard, Shards   int

	OnlyCoveringNew  bool // write a path without an error only if it reached new code
	AllErrors        bool // tell errors apart by their whole stack, and write each occurrence
	MaxTestsPerError int  // with AllErrors
	ExitOnError      bool
}

// A Test is one path's witness and how the path ended.
type Test struct {
	Input    ktest.Test
	Ending   outcome.Ending // empty for a path without an error
	Dropped  bool           // the path could have gone on, and Message says why it did not
	Message  string
	Access   *outcome.Access // what a memory error did
	Stack    []load.Position // innermost first
	Branches []Branch
}

// A Branch is a fork on a path, and the side that the witness takes.
type Branch struct {
	Position load.Position
	Taken    bool
}

// Progress is a run's counters.
type Progress struct {
	Steps, Instructions uint64
	Completed, Partial  uint64 // paths
	Covered             uint64 // instructions
	Errors              uint64 // distinct ones
}

// A Sink receives results as they are found.
type Sink interface {
	// Write stores a test, in place of any with that number. It may be called concurrently.
	Write(number int, test *Test) error
	Remove(number int)
	Progress(Progress)
}

// A Result sums up a run.
type Result struct {
	Progress
	Tests       int
	Discarded   uint64         // among Completed, the paths that a precondition ended
	Losses      []outcome.Loss // why paths or inputs were left out; empty only if none was
	Assumptions []outcome.Assumption
	ReadsStream bool // some path made a stream
	Waiting     []Waiting
	Coverage    []FunctionCoverage
}

// Waiting counts the unfinished paths that stood at one stack.
type Waiting struct {
	Stack []load.Position
	Paths int
}

// FunctionCoverage says how often each instruction of a function ran.
type FunctionCoverage struct {
	Name   string
	Lines  []load.Position
	Counts []uint64
}

type loss = outcome.Loss

// The reasons why a run may have missed something.
var (
	lossSolver      = loss{Kind: outcome.LossSolver}
	lossDepth       = loss{Kind: outcome.LossDepth}
	lossSteps       = loss{Kind: outcome.LossSteps}
	lossMemory      = loss{Kind: outcome.LossMemory}
	lossHeap        = loss{Kind: outcome.LossMemory, Detail: "the process outgrew it"}
	lossSeedsOnly   = loss{Kind: outcome.LossSeedsOnly}
	lossFirstError  = loss{Kind: outcome.LossFirstFinding}
	lossConcretised = loss{Kind: outcome.LossConcretised, Detail: "klee_get_value"}
	lossHugeBlock   = loss{Kind: outcome.LossEngineLimit, Detail: "an allocation of more than 16 GiB was made to fail"}
	lossObjects     = loss{Kind: outcome.LossEngineLimit, Detail: "it made more objects than the engine can name"}
	lossStuck       = loss{Kind: outcome.LossCrash, Detail: "a worker did not stop in time"}
)
