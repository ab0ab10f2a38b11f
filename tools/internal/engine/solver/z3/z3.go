// Package z3 asks the Z3 library, loaded without cgo, whether a script is satisfiable.
//
// The library stays loaded, but each query gets a context of its own: in a used
// context Z3's search depends on earlier queries, and so would the outputs.
package z3

import (
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"
)

// Status is Z3's verdict.
type Status int32

// The verdicts, with the values of Z3_lbool.
const (
	Unsat   Status = -1
	Unknown Status = 0
	Sat     Status = 1
)

// Query is a set of assertions.
type Query struct {
	Script string   // SMT-LIB declarations and assertions
	Bytes  []string // the 8-bit constants whose values are wanted
	Floats bool     // the script uses the floating-point theory
	Limit  uint64   // in Z3's resource units, which do not depend on the machine
}

// Reply is the outcome of a query.
type Reply struct {
	Status Status
	Model  []byte
	Used   uint64 // resource units
}

// Library is a Z3 library that is loaded on first use. It is safe for concurrent use.
type Library struct {
	load func() (*api, error)

	mu          sync.Mutex
	running     map[uintptr]*api // by context
	interrupted bool
	err         error
}

// New returns the library at path.
func New(path string) *Library {
	return &Library{load: sync.OnceValues(func() (*api, error) { return open(path) }), running: map[uintptr]*api{}}
}

// Err returns the first failure to load the library or to run a query.
func (l *Library) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

func (l *Library) fail(err error) Reply {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil && !l.interrupted {
		l.err = err
	}
	return Reply{}
}

// Interrupt makes running and later queries return Unknown.
func (l *Library) Interrupt() {
	// Z3 forgets an interruption that comes just before a check starts, so repeat it.
	go func() {
		for l.interruptRunning() {
			time.Sleep(20 * time.Millisecond)
		}
	}()
	l.interruptRunning()
}

func (l *Library) interruptRunning() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.interrupted = true
	for context, z := range l.running {
		z.interrupt(context)
	}
	return len(l.running) > 0
}

func (l *Library) enter(z *api, context uintptr) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running[context] = z
	return !l.interrupted
}

func (l *Library) leave(context uintptr) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.running, context)
}

// Check answers a query.
func (l *Library) Check(q Query) Reply {
	z, err := l.load()
	if err != nil {
		return l.fail(err)
	}
	runtime.LockOSThread() // Z3 counts its memory in thread-local variables
	defer runtime.UnlockOSThread()
	config := z.mkConfig()
	c := z.mkContext(config)
	z.delConfig(config)
	defer z.delContext(c)
	z.setErrorHandler(c, 0)
	defer l.leave(c)
	if !l.enter(z, c) {
		return Reply{}
	}

	solver := z.newSolver(c, q)
	defer z.solverDecRef(c, solver)
	z.solverFromString(c, solver, q.Script)
	if code := z.getErrorCode(c); code != 0 {
		return l.fail(fmt.Errorf("a query was refused by Z3: %s", z.getErrorMsg(c, code)))
	}
	reply := Reply{Status: Status(z.solverCheck(c, solver))}
	reply.Used = min(z.resourcesUsed(c, solver), q.Limit)
	if reply.Status == Sat {
		if reply.Model = z.modelBytes(c, solver, q.Bytes); reply.Model == nil {
			reply.Status = Unknown
		}
	}
	return reply
}

// The pipelines are spelt out because Z3's default ones hold steps that are limited by time.
var (
	bitVectorTactics = []string{"simplify", "propagate-values", "solve-eqs", "simplify", "max-bv-sharing", "bit-blast", "aig", "sat"}
	floatTactics     = []string{"simplify", "propagate-values", "fpa2bv", "simplify", "propagate-values", "ackermannize_bv", "bit-blast", "sat"}
)

func (z *api) newSolver(c uintptr, q Query) uintptr {
	names := bitVectorTactics
	if q.Floats {
		names = floatTactics
	}
	var pipeline uintptr
	for _, name := range names {
		tactic := z.mkTactic(c, name)
		z.tacticIncRef(c, tactic)
		defer z.tacticDecRef(c, tactic)
		if pipeline != 0 {
			tactic = z.tacticAndThen(c, pipeline, tactic)
			z.tacticIncRef(c, tactic)
			defer z.tacticDecRef(c, tactic)
		}
		pipeline = tactic
	}
	solver := z.mkSolverFromTactic(c, pipeline)
	z.solverIncRef(c, solver)
	params := z.mkParams(c)
	z.paramsIncRef(c, params)
	defer z.paramsDecRef(c, params)
	z.paramsSetUint(c, params, z.mkStringSymbol(c, "rlimit"), uint32(min(max(q.Limit, 1), math.MaxUint32)))
	z.paramsSetBool(c, params, z.mkStringSymbol(c, "ctrl_c"), false) // signals are the engine's
	z.solverSetParams(c, solver, params)
	return solver
}

func (z *api) resourcesUsed(c, solver uintptr) uint64 {
	stats := z.solverGetStatistics(c, solver)
	z.statsIncRef(c, stats)
	defer z.statsDecRef(c, stats)
	for i := range z.statsSize(c, stats) {
		if z.statsGetKey(c, stats, i) == "rlimit count" {
			return uint64(z.statsGetUintValue(c, stats, i))
		}
	}
	return 0
}

func (z *api) modelBytes(c, solver uintptr, names []string) []byte {
	model := z.solverGetModel(c, solver)
	if model == 0 {
		return nil
	}
	z.modelIncRef(c, model)
	defer z.modelDecRef(c, model)
	values := make([]byte, len(names))
	for i, name := range names {
		var term uintptr
		var value uint32
		constant := z.mkConst(c, z.mkStringSymbol(c, name), z.mkBVSort(c, 8))
		if !z.modelEval(c, model, constant, true, &term) || !z.getNumeralUint(c, term, &value) {
			return nil
		}
		values[i] = byte(value)
	}
	return values
}
