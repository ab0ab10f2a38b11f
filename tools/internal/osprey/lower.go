package osprey

import (
	"cmp"

	"rules_hunt/tools/internal/osprey/lower"
	"rules_hunt/tools/internal/osprey/shape"
)

// Mode says what the lowered module is for.
type Mode string

// Symbolic and Replay lower alike, with the oracles; Native is the program as its users run it.
const (
	Symbolic Mode = "symbolic"
	Replay   Mode = "replay"
	Native   Mode = "native"
)

// Entry is the function that Options.Fn adds: pass it to the engine as --entry-point. In Replay
// mode the module's main calls it, so a replay binary needs no special link flags.
const Entry = lower.Entry

// Default bounds of the argument builders.
const (
	DefaultCollectionSize = 4
	DefaultDepth          = 3
)

// Options steer Lower. A hunt and its replay must use the same options but for Mode.
type Options struct {
	Mode           Mode
	Fn             string // hunt this function in place of main
	OmitMain       bool   // with Fn, save the time of lowering a main that the link will drop
	Arith          bool   // an overflow or zero divisor is a finding, even if handled
	CollectionSize int    // most elements of a built List or Map; 0 means the default
	Depth          int    // deepest nesting of a built recursive type; 0 means the default
	Schedules      int    // how many scheduling choices are symbolic
	FloatSamples   bool   // build floats from fixed samples, for an engine without symbolic floats
}

// Lowered is a module and what a report needs to know about it.
type Lowered struct {
	IR   []byte // textual LLVM IR
	Side Side
}

// Side is the side file's content; it round-trips through encoding/json.
type Side struct {
	Dialect Dialect `json:"dialect"`
	// Entry is "main" or the Entry constant.
	Entry string `json:"entry"`
	// Fn is the hunted function, if any, and the rest are the bounds that its verdict speaks for.
	Fn             string `json:"fn,omitempty"`
	CollectionSize int    `json:"collectionSize,omitempty"`
	Depth          int    `json:"depth,omitempty"`
	Schedules      int    `json:"schedules,omitempty"`
	// OneSchedule says that the entry spawns fibers, and that only their default order is explored.
	OneSchedule bool `json:"oneSchedule,omitempty"`
	// Incomplete holds reasons why a hunt of this module can never be exhausted (sampled floats).
	Incomplete []string `json:"incomplete,omitempty"`
	// Functions maps each symbol of the module, as a stack trace shows it, to its source name.
	Functions map[string]string `json:"functions,omitempty"`
	// Plan says how Fn's arguments are made from symbolic objects.
	Plan *shape.Plan `json:"plan,omitempty"`
}

// Lower compiles the program. A bad Options.Fn gives a *FunctionError.
func (p *Program) Lower(opts Options) (*Lowered, error) {
	side := Side{Dialect: p.Dialect, Entry: "main", Schedules: opts.Schedules}
	settings := lower.Options{Hunt: opts.Mode != Native, Arith: opts.Arith, Schedules: opts.Schedules}
	if opts.Fn != "" {
		fn, err := p.find(opts.Fn)
		if err != nil {
			return nil, err
		}
		bounds := opts.bounds()
		plan, err := p.plan(fn, bounds)
		if err != nil {
			return nil, &FunctionError{Name: opts.Fn, Skip: err.Error()}
		}
		settings.Target = &lower.Target{Func: fn, Plan: plan, CollectionSize: bounds.CollectionSize}
		switch {
		case opts.Mode == Replay:
			settings.Target.Main = lower.MainCallsEntry
		case opts.OmitMain:
			settings.Target.Main = lower.NoMain
		}
		side.Entry, side.Fn, side.Plan, side.Incomplete = Entry, fn.Name, plan, plan.Gaps
		side.CollectionSize, side.Depth = bounds.CollectionSize, bounds.Depth
	}
	module := lower.Lower(p.core, settings)
	side.Functions, side.OneSchedule = module.Functions, module.Spawns && opts.Schedules == 0
	return &Lowered{IR: module.IR, Side: side}, nil
}

func (o Options) bounds() shape.Bounds {
	return shape.Bounds{
		CollectionSize: cmp.Or(o.CollectionSize, DefaultCollectionSize),
		Depth:          cmp.Or(o.Depth, DefaultDepth),
		FloatSamples:   o.FloatSamples,
	}
}
