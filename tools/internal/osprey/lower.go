package osprey

import (
	"cmp"
	"slices"

	"rules_hunt/tools/internal/osprey/lower"
	"rules_hunt/tools/internal/osprey/shape"
	"rules_hunt/tools/internal/osprey/story"
	"rules_hunt/tools/internal/outcome"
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

// DefaultSwitches is how often a hunt lets one path leave the fibers' default order.
const DefaultSwitches = 2

// DefaultRequests is how many requests a hunt sends to one server.
const DefaultRequests = 2

// Options steer Lower. A hunt and its replay must use the same options but for Mode.
type Options struct {
	Mode           Mode
	Fn             string   // hunt this function in place of main
	OmitMain       bool     // with Fn, save the time of lowering a main that the link will drop
	Arith          bool     // an overflow or zero divisor is a finding, even if handled
	CollectionSize int      // most elements of a built List or Map; 0 means the default
	Depth          int      // deepest nesting of a built recursive type; 0 means the default
	Schedules      int      // how many scheduling choices are symbolic
	Switches       int      // how often a path may leave the default order of the fibers; ignored with Schedules
	Requests       int      // most requests to one server; 0 means the default
	MayOutgrow     bool     // the user gave no bound on inputs, so the text of a number or of JSON may be longer
	OnlySeeds      bool     // the hunt follows seeds and nothing else, so no text is solved as a value
	AnyExterns     []string // patterns for the externs that give any value, and are not called
	Compared       bool     // all that a caller could observe really goes to stdout, to be held against another version
	FloatSamples   bool     // build floats from fixed samples, for an engine without symbolic floats
}

// Lowered is a module and what a report needs to know about it.
type Lowered struct {
	IR   []byte // textual LLVM IR
	Side Side
}

// Side is the side file's content; it round-trips through encoding/json.
type Side struct {
	Dialect Dialect `json:"dialect"`
	// Entry is the symbol at which an engine starts.
	Entry string `json:"entry"`
	// Fn is the hunted function, if any, and the rest are the bounds that its verdict speaks for.
	Fn             string `json:"fn,omitempty"`
	CollectionSize int    `json:"collectionSize,omitempty"`
	Depth          int    `json:"depth,omitempty"`
	Schedules      int    `json:"schedules,omitempty"`
	Switches       int    `json:"switches,omitempty"`
	Requests       int    `json:"requests,omitempty"`
	// OneSchedule says that the entry spawns fibers, and that only their default order is explored.
	OneSchedule bool `json:"oneSchedule,omitempty"`
	// Incomplete holds reasons why a hunt of this module can never be exhausted (sampled floats).
	Incomplete []outcome.Loss       `json:"incomplete,omitempty"`
	Assumed    []outcome.Assumption `json:"assumed,omitempty"`
	// Functions maps each symbol of the module, as a stack trace shows it, to its source name.
	Functions map[string]string `json:"functions,omitempty"`
	story.Script
}

// Lower compiles the program. A bad Options.Fn gives a *selection.Error.
func (p *Program) Lower(opts Options) (*Lowered, error) {
	ir, sides, err := p.LowerEach(opts, []string{opts.Fn})
	if err != nil {
		return nil, err
	}
	return &Lowered{IR: ir, Side: sides[0]}, nil
}

// LowerEach is Lower for several functions in place of Options.Fn. They share one module, which is
// linked from Entry, and one native build. Each has its own Side, with its own entry.
func (p *Program) LowerEach(opts Options, functions []string) ([]byte, []Side, error) {
	bounds := opts.bounds()
	if opts.Schedules > 0 {
		opts.Switches = 0
	}
	settings := lower.Options{
		Hunt: opts.Mode != Native, Compared: opts.Compared,
		Arith: opts.Arith, Schedules: opts.Schedules, Switches: opts.Switches, CollectionSize: bounds.CollectionSize,
		Outside: lower.Outside{
			Requests: cmp.Or(opts.Requests, DefaultRequests), Depth: bounds.Depth, OnlySeeds: opts.OnlySeeds, MayOutgrow: opts.MayOutgrow,
		},
	}
	switch {
	case opts.Mode == Replay:
		settings.Main = lower.MainCallsEntry
	case opts.OmitMain:
		settings.Main = lower.NoMain
	}
	for _, name := range functions {
		target, err := p.target(name, opts)
		if err != nil {
			return nil, nil, err
		}
		settings.Targets = append(settings.Targets, target)
	}
	module := lower.Lower(p.core, settings)
	sides := make([]Side, len(functions))
	for i, start := range module.Starts {
		plan := settings.Targets[i].Plan
		side := Side{
			Dialect: p.Dialect, Entry: start.Entry, Fn: plan.Function, Schedules: opts.Schedules,
			Incomplete: plan.Gaps, Assumed: slices.Concat(plan.Assumed, start.Assumed),
			Functions: module.Functions, Script: story.Script{Plan: plan, Places: module.Places},
		}
		if plan.Function != "" || len(plan.Shapes) > 0 || start.Bounded.Containers {
			side.CollectionSize, side.Depth = bounds.CollectionSize, bounds.Depth
		}
		if start.Bounded.Requests {
			side.Requests = settings.Outside.Requests
		}
		if start.Spawns {
			side.Switches, side.OneSchedule = opts.Switches, opts.Schedules+opts.Switches == 0
		}
		sides[i] = side
	}
	return module.IR, sides, nil
}

func (o Options) bounds() shape.Bounds {
	return shape.Bounds{
		CollectionSize: cmp.Or(o.CollectionSize, DefaultCollectionSize),
		Depth:          cmp.Or(o.Depth, DefaultDepth),
		FloatSamples:   o.FloatSamples,
	}
}
