package exec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/load"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/engine/search"
	"rules_hunt/tools/internal/engine/solver"
	"rules_hunt/tools/internal/outcome"
)

// laneCount is fixed, because the outputs depend on it. More workers than lanes are of no use.
const laneCount = 16

// An Engine makes one run.
type Engine struct {
	*common
	solvers *solver.Shared
	root    state
	lanes   []*lane
	workers []*worker

	covered      []bool // by segment
	coveredSites uint64
	testCount    int
	lateSeeds    int
	foundError   bool
	lastProgress Progress // at the start of the round
	reported     uint64   // the steps at the last report of progress
	overrun      int64    // a running mean of the lanes' longest
	budget       memoryBudget

	haltOnce   sync.Once
	haltReason loss
	halting    chan struct{}
}

// New prepares a run.
func New(program *load.Program, options Options) (*Engine, error) {
	entry := program.Function(options.Entry)
	if entry == nil || !entry.Defined {
		return nil, fmt.Errorf("the module does not define the entry point %q", options.Entry)
	}
	if options.Strategy == nil {
		options.Strategy = search.Default
	}
	e := &Engine{
		common:  &common{Options: options, program: program, builtins: resolveBuiltins(program), groups: map[errorKey]keptErrors{}},
		solvers: solver.NewShared(options.Solver), halting: make(chan struct{}),
	}
	for i := range laneCount {
		e.lanes = append(e.lanes, newLane(e.common, i))
	}
	if program.ReadsFeatures {
		e.lanes[0].assumeFeatures()
	}
	e.prepareRoot(entry)
	for _, l := range e.lanes {
		l.origin = e.newRoot()
	}
	return e, nil
}

func (e *Engine) prepareRoot(entry *code.Function) {
	space := memory.NewSpace()
	add := func(request memory.Request, content []byte) uint64 {
		request.Zeroed = true
		object := space.Allocate(request)
		space.WriteBytes(object, 0, content)
		return object.Base
	}
	add(memory.Request{Kind: memory.Constant, Size: uint64(len(e.program.Code))}, e.program.Code)
	add(memory.Request{Kind: memory.Constant}, nil) // for block addresses
	for _, global := range e.program.Globals {
		request := memory.Request{Kind: memory.Global, Size: global.Size, Name: global.Name}
		if global.Missing {
			add(memory.Request{Kind: memory.Missing, Name: global.Name}, nil)
			continue
		}
		if global.ReadOnly {
			request.Kind = memory.Constant
		}
		add(request, global.Content)
	}
	// argv, whose final null is followed by that of an empty environment
	argv := space.Allocate(memory.Request{Size: 8 * uint64(len(e.Args)+2), Zeroed: true})
	for i, argument := range e.Args {
		space.Write(argv, 8*uint64(i), 8, value{Bits: add(memory.Request{Size: uint64(len(argument) + 1)}, []byte(argument))})
	}
	arguments := []value{{Bits: uint64(len(e.Args))}, {Bits: argv.Base}, {Bits: argv.Base + 8*uint64(len(e.Args)+1)}}

	agenda := func(functions []*code.Function) (calls *list[call]) {
		for _, f := range slices.Backward(functions) {
			if f.Defined {
				calls = calls.with(call{f, arguments})
			}
		}
		return calls
	}
	e.root = state{
		memory: space, path: solver.Root(), untilWatch: firstWatchInterval, watch: loopWatch{interval: firstWatchInterval},
		history: &history{startup: agenda(append(slices.Clone(e.program.Constructors), entry)), atExit: agenda(e.program.Destructors)},
	}
}

func (e *Engine) newRoot() *state {
	s := e.root
	s.memory = e.root.memory.Fork()
	return &s
}

// Halt ends the run soon, as incomplete for the given reason. Any goroutine may call it.
func (e *Engine) Halt(reason outcome.LossKind) {
	e.haltOnce.Do(func() {
		e.haltReason = loss{Kind: reason}
		e.halted.Store(true)
		e.solvers.Interrupt()
		close(e.halting)
	})
}

func (e *Engine) progress() Progress {
	p := Progress{Covered: e.coveredSites, Errors: uint64(len(e.groups))}
	for _, l := range e.lanes {
		p.Steps += uint64(l.steps())
		p.Instructions += uint64(l.instructions)
		p.Completed += l.claims.completed
		p.Partial += l.claims.partial
	}
	return p
}

// keptErrors are the tests on disk for one error.
type keptErrors struct {
	errorGroup
	kept []keptTest
}

type keptTest struct {
	number int
	size   uint64
}

// writeTests numbers and writes what the lanes found in a round.
func (e *Engine) writeTests() error {
	for _, l := range e.lanes {
		for _, pending := range l.tests {
			// Every shard numbers the tests of the shared phases, or they would not stay in step.
			if number := e.number(pending); number != 0 && e.publishes() {
				if err := e.sink.Write(number, pending.test); err != nil {
					return err
				}
			}
			if pending.provisional != 0 {
				e.sink.Remove(pending.provisional)
			}
		}
		l.tests = nil
		clear(l.errors)
	}
	return nil
}

// number gives a test a new number, or that of a longer witness of the same error, or zero to drop it.
func (e *Engine) number(pending pendingTest) int {
	if pending.key.kind == "" {
		e.testCount++
		return e.testCount
	}
	e.foundError = e.foundError || pending.isFinding
	group := e.groups[pending.key]
	if !e.admits(group.errorGroup, pending.size) {
		return 0
	}
	slot := len(group.kept)
	if e.hasRoom(group.errorGroup) {
		e.testCount++
		group.kept = append(group.kept, keptTest{number: e.testCount})
	} else {
		slot = slices.Index(group.kept, slices.MaxFunc(group.kept, func(a, b keptTest) int { return cmp.Compare(a.size, b.size) }))
	}
	group.kept[slot].size, group.errorGroup = pending.size, group.with(pending.size)
	e.groups[pending.key] = group
	return group.kept[slot].number
}

// maxWaiting bounds the stacks in Result.Waiting.
const maxWaiting = 50

// dropWaiting gives up on the unfinished paths, and says where they stood.
func (e *Engine) dropWaiting(reason loss) (waiting []Waiting) {
	var stacks [][]site
	index := map[expr.Hash]int{}
	for _, l := range e.lanes {
		l.trimScouts(0)
		for _, s := range slices.Concat(slices.Collect(l.waiting()), l.seeds) {
			l.drop(s, reason)
			const deepest = 24
			stack := s.stack(deepest)
			key := hashStack(stack)
			if _, known := index[key]; !known {
				index[key] = len(stacks)
				stacks = append(stacks, stack)
				waiting = append(waiting, Waiting{})
			}
			waiting[index[key]].Paths++
		}
		if len(l.sides) > 0 || l.skipped {
			l.lose(reason)
		}
	}
	order := slices.Sorted(maps.Values(index))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(waiting[b].Paths, waiting[a].Paths) })
	var busiest []Waiting
	for _, i := range order[:min(len(order), maxWaiting)] {
		busiest = append(busiest, Waiting{e.locate(stacks[i]), waiting[i].Paths})
	}
	return busiest
}

func (e *Engine) losses() []loss {
	all := map[loss]bool{}
	for _, l := range e.lanes {
		maps.Copy(all, l.claims.losses)
	}
	return outcome.SortLosses(slices.Collect(maps.Keys(all)))
}
