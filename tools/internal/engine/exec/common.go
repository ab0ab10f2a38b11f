package exec

import (
	"sync/atomic"

	"rules_hunt/tools/internal/engine/load"
	"rules_hunt/tools/internal/engine/search"
)

// A phase is a part of a run.
type phase uint8

const (
	followingSeeds phase = iota
	dividing             // every shard expands the same top of the tree
	exploring
)

// common is all that a lane sees of its run. The engine writes it, and only between rounds.
type common struct {
	Options
	program  *load.Program
	sink     Sink
	builtins []builtin
	phase    phase
	groups   map[errorKey]keptErrors

	stepsBefore      uint64 // of all lanes, at the start of the round
	scoutStepsBefore uint64 // among those
	stepsLeft        uint64 // for each busy lane
	inLegs           bool   // the run takes seeds as it goes, and gives leads
	onlySeeds        bool   // in this leg
	hasPrelude       bool

	// Any goroutine may set these. A halt ends the run, and a pause the leg.
	halted, pausing atomic.Bool
}

// publishes says whether this shard reports what is found now. The first one reports the shared phases.
func (c *common) publishes() bool { return c.Shard == 0 || c.phase == exploring }

// frontier is how many subtrees are dealt out to the shards. Many small ones even out their sizes.
func (c *common) frontier() int { return 128 * c.Shards }

// usesScouts says whether the run is after new code, and not only after every path in a given order.
func (c *common) usesScouts() bool {
	return c.inLegs || c.OnlyCoveringNew && c.Shards <= 1 && !c.OnlyReplaySeeds && !c.Strategy.Only(search.DepthFirst)
}
