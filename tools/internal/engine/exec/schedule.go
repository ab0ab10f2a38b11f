package exec

import (
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"rules_hunt/tools/internal/engine/search"
	"rules_hunt/tools/internal/outcome"
)

// Each lane runs for minRound to maxRound steps between two meetings.
const (
	minRound = 200_000
	maxRound = 8_000_000
)

// quantum is the length of the next round. It follows the length of recent hard queries, so that
// while one lane is in such a query, the other workers have enough to do.
func (e *Engine) quantum(busy int) int64 {
	var longest int64
	for _, l := range e.lanes {
		longest, l.overrun = max(longest, l.overrun), 0
	}
	e.overrun = (3*e.overrun + min(longest, 4*maxRound)) / 4
	quantum := max(minRound, min(e.overrun/2, maxRound))
	if e.MaxMemory > 0 { // memory is checked only between rounds, so one may take a quarter of it
		quantum = min(quantum, int64(e.MaxMemory/uint64(4*busy*bytesPerStepAtMost)))
	}
	if e.stepsLeft = fullEffort; e.MaxSteps > 0 {
		e.stepsLeft = (e.MaxSteps-e.lastProgress.Steps-1)/uint64(busy) + 1
	}
	return int64(min(uint64(max(quantum, 1)), e.stepsLeft))
}

// Run explores the program. It may be called once.
func (e *Engine) Run(sink Sink) (*Result, error) {
	e.start(sink)
	stop, err := e.explore(e.workers)
	if err != nil || stop == lossStuck {
		return e.giveUp(), err
	}
	return e.finish(stop)
}

func (e *Engine) start(sink Sink) {
	e.sink = sink
	for range max(1, min(e.Workers, laneCount)) {
		e.workers = append(e.workers, &worker{solver: e.solvers.NewSolver()})
	}
	e.recallLanes()
	e.plantSeeds()
	if len(e.Seeds) == 0 && !e.OnlyReplaySeeds {
		e.lanes[0].pool.Push(e.newRoot(), search.Place{})
	}
}

// recallLanes lends every lane the first worker, for what is done between rounds.
func (e *Engine) recallLanes() {
	for _, l := range e.lanes {
		l.worker = e.workers[0]
	}
}

// explore runs rounds, and says why it stopped before the end of the paths, if it did.
func (e *Engine) explore(workers []*worker) (loss, error) {
	for {
		e.advancePhase()
		e.briefScouts()
		stop, busy := e.reasonToStop(), e.busyLanes()
		switch hasPaths := slices.ContainsFunc(e.lanes, func(l *lane) bool { return len(l.seeds)+l.backlog() > 0 }); {
		case !hasPaths && stop == lossSteps:
			return loss{}, nil
		case !hasPaths || stop != (loss{}):
			return stop, nil
		case len(busy) == 0: // the leg was for seeds alone
			return lossSteps, nil
		}
		if !e.runRound(busy, workers) {
			return lossStuck, nil
		}
		e.recallLanes()
		e.shareCoverage()
		e.enforceMemory()
		if err := e.writeTests(); err != nil {
			return loss{}, err
		}
		// Reports thin out as the run grows, so that a long one makes only hundreds.
		if progress := e.progress(); progress.Steps >= e.reported+e.reported/64 {
			e.reported = progress.Steps
			e.sink.Progress(progress)
		}
	}
}

func (e *Engine) finish(stop loss) (*Result, error) {
	waiting := e.dropWaiting(stop)
	if e.OnlyReplaySeeds {
		e.lanes[0].lose(lossSeedsOnly)
	}
	if err := e.solvers.Err(); err != nil {
		e.lanes[0].lose(loss{Kind: outcome.LossSolver, Detail: err.Error()})
	}
	if err := e.writeTests(); err != nil {
		return nil, err
	}
	e.forgetUnpublished()
	result := &Result{Progress: e.progress(), Tests: e.testCount, Losses: e.losses(), Waiting: waiting, Coverage: e.coverage()}
	for _, l := range e.lanes {
		result.Discarded += l.claims.discarded
		result.ReadsStream = result.ReadsStream || l.readsStream
		result.Assumptions = slices.AppendSeq(result.Assumptions, maps.Keys(l.assumptions))
	}
	result.Assumptions = outcome.MergeAssumptions(result.Assumptions)
	e.sink.Progress(result.Progress)
	return result, nil
}

// giveUp ends a run whose lanes cannot be touched. Their first tests of each error are on disk already.
func (e *Engine) giveUp() *Result {
	return &Result{Progress: e.lastProgress, Tests: e.testCount, Losses: []loss{e.haltReason, lossStuck}}
}

func (e *Engine) reasonToStop() loss {
	e.lastProgress = e.progress()
	e.stepsBefore = e.lastProgress.Steps
	switch {
	case e.halted.Load():
		return e.haltReason
	case e.ExitOnError && e.foundError:
		return lossFirstError
	case e.MaxSteps > 0 && e.lastProgress.Steps >= e.MaxSteps || e.pausing.Load():
		return lossSteps
	default:
		return loss{}
	}
}

// busyLanes hands work to the idle lanes, and returns those that have some.
func (e *Engine) busyLanes() (busy []*lane) {
	for _, l := range e.lanes {
		if e.phase == exploring && l.pool.Len() == 0 {
			richest := slices.MaxFunc(e.lanes, func(a, b *lane) int { return a.pool.Len() - b.pool.Len() })
			// The oldest states of a depth-first search hold most of the work, so one of them is plenty.
			for share := (richest.pool.Len() + 6) / 8; share > 0; share-- {
				l.pool.Push(richest.pool.TakeOldest())
			}
		}
		if e.phase == exploring && l.backlog() == 0 {
			e.shareUnlikely(l)
		}
		if e.phase == exploring && l.backlog() == 0 {
			richest := slices.MaxFunc(e.lanes, func(a, b *lane) int { return a.hard.Len() - b.hard.Len() })
			if richest.backlog() > 1 && richest.hard.Len() > 0 {
				l.hard.Push(richest.hard.TakeOldest())
			}
		}
		if len(l.seeds) > 0 || l.wantsToScout() || e.phase != followingSeeds && !e.onlySeeds && l.backlog() > 0 {
			busy = append(busy, l)
		}
	}
	return busy
}

// stopGrace is how long a halted run waits for its lanes.
const stopGrace = 5 * time.Second

// runRound runs each busy lane once. It is false if the run was halted and a worker did not stop.
func (e *Engine) runRound(busy []*lane, workers []*worker) bool {
	quantum := e.quantum(len(busy))
	workers = workers[:min(len(workers), len(busy))]
	var next atomic.Int32
	done := make(chan struct{}, len(workers))
	for _, w := range workers {
		go func() {
			for i := int(next.Add(1)); i <= len(busy); i = int(next.Add(1)) {
				w.solver.TakeSteps() // what was done between rounds belongs to no lane
				busy[i-1].worker = w
				busy[i-1].runRound(quantum)
			}
			done <- struct{}{}
		}()
	}
	var deadline <-chan time.Time
	for running, halting := len(workers), e.halting; running > 0; {
		select {
		case <-done:
			running--
		case <-halting:
			halting, deadline = nil, time.After(stopGrace)
		case <-deadline:
			return false
		}
	}
	return true
}

// advancePhase moves on when a phase has done its part.
func (e *Engine) advancePhase() {
	if e.phase == followingSeeds && !slices.ContainsFunc(e.lanes, func(l *lane) bool { return len(l.seeds) > 0 }) {
		e.harvestSides()
		if e.phase = exploring; e.Shards > 1 {
			e.phase = dividing
			e.gather(search.Strategy{search.BreadthFirst}, func(int) bool { return true })
		}
	}
	// A tree that stays narrow is divided once its paths would have filled the frontier.
	if top := e.lanes[0]; e.phase == dividing &&
		(top.pool.Len() == 0 || top.pool.Len() >= e.frontier() || top.claims.completed+top.claims.partial >= uint64(2*e.frontier())) {
		e.gather(e.Strategy, e.inShard)
		e.forgetUnpublished()
		e.phase = exploring
	}
}

// forgetUnpublished takes what the first shard reports out of another's counts.
func (e *Engine) forgetUnpublished() {
	if e.publishes() {
		return
	}
	for _, l := range e.lanes {
		l.claims = account{losses: l.claims.losses}
	}
	clear(e.groups)
	e.testCount = 0
}

// inShard deals each run of Shards subtrees in a different order, since trees tend to repeat a pattern.
func (e *Engine) inShard(i int) bool {
	turn := uint32(i/e.Shards) * 2654435761 >> 16
	return (i+int(turn))%e.Shards == e.Shard
}

// gather moves the states that keep accepts into the first lane, under a new strategy.
func (e *Engine) gather(strategy search.Strategy, keep func(i int) bool) {
	pool, i := search.NewPool[*state](strategy, 0), 0
	for _, l := range e.lanes {
		for _, from := range l.pools() {
			for ; from.Len() > 0; i++ {
				if s, place := from.TakeOldest(); keep(i) {
					pool.Push(s, place)
				}
			}
		}
	}
	e.lanes[0].pool = pool
}
