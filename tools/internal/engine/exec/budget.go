package exec

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"unsafe"

	"rules_hunt/tools/internal/engine/memory"
)

const (
	// stateBytes includes the searcher's entry and what a fork adds to the solver's path.
	stateBytes = uint64(unsafe.Sizeof(state{})) + 768
	// bytesPerStepAtMost is about the most that a step allocates, outside the solver.
	bytesPerStepAtMost = 48
)

func (f *frame) bytes() uint64 {
	return uint64(unsafe.Sizeof(*f)) + uint64(len(f.regs))*uint64(unsafe.Sizeof(value{}))
}

// memoryBudget remembers the last census, to tell when the next is due.
type memoryBudget struct {
	counted uint64
	volume  uint64 // the lanes' running total at the time
	mark    uint32
}

// volume bounds all that has been allocated so far.
func (e *Engine) volume() (bytes uint64) {
	for _, l := range e.lanes {
		bytes += l.frames.allocated + bytesPerStepAtMost*(uint64(l.otherSteps)-l.solverSteps)
	}
	return bytes
}

// census counts the bytes that the waiting states hold. The count is the same on every machine.
func (e *Engine) census() uint64 {
	e.budget.mark++
	c := memory.Census{Mark: e.budget.mark}
	add := func(s *state) {
		c.Bytes += stateBytes
		c.AddSpace(&s.memory)
		for f := s.frame; f != nil && (f == s.frame || f.mark != c.Mark); f = f.parent {
			f.mark = c.Mark
			c.Bytes += f.bytes()
			for _, v := range f.regs {
				c.AddTerm(v.Expr)
			}
		}
	}
	for _, l := range e.lanes {
		for s := range l.waiting() {
			add(s)
		}
		for s := range l.scouts.All() {
			add(s)
		}
		for _, s := range slices.Concat(l.seeds, l.couriers) {
			add(s)
		}
		for _, side := range l.sides {
			add(side.state)
		}
	}
	return c.Bytes
}

// enforceMemory drops states when they hold too much. They may have half of the limit: the garbage
// collector and the solver need the rest.
func (e *Engine) enforceMemory() {
	if e.MaxMemory == 0 {
		return
	}
	allowed := e.MaxMemory / 2
	b := &e.budget
	if volume := e.volume(); volume-b.volume > max(allowed-min(allowed, b.counted), allowed/3) {
		b.volume = volume
		for b.counted = e.census(); b.counted > allowed && e.shed(lossMemory); {
			b.counted = e.census()
		}
	}
	// What the census cannot see must not get the process killed either.
	for limit := e.MaxMemory + fixedBytes; liveHeap() > limit; {
		if runtime.GC(); liveHeap() <= limit || !e.shed(lossHeap) {
			break
		}
	}
}

// fixedBytes is about what the engine's caches take, whatever the program.
const fixedBytes = 64 << 20

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// shed drops half of the scouts, or else the newest third of each lane's states. It is false if there was none.
func (e *Engine) shed(reason loss) (dropped bool) {
	for _, l := range e.lanes {
		dropped = dropped || l.scouts.Len()+len(l.couriers) > 0
		l.trimScouts(l.scouts.Len() / 2)
		l.couriers = slices.Clone(l.couriers[:len(l.couriers)/2])
	}
	if dropped {
		return true
	}
	for _, l := range e.lanes {
		for _, pool := range l.pools() {
			for count := (pool.Len() + 2) / 3; count > 0; count-- {
				s, _ := pool.TakeNewest()
				l.drop(s, reason)
				dropped = true
			}
		}
		if len(l.sides) > 0 {
			kept := len(l.sides) * 2 / 3
			clear(l.sides[kept:])
			l.sides, l.skipped, dropped = l.sides[:kept], true, true
		} else if len(l.seeds) > 0 {
			l.drop(l.seeds[0], reason)
			l.seeds[0], l.seeds, dropped = nil, l.seeds[1:], true
		}
	}
	return dropped
}
