package pipeline

import (
	"context"
	"os/exec"
	"slices"

	"rules_hunt/tools/internal/irtext"
	"rules_hunt/tools/internal/klee"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/toolchain"
)

// Engine names a symbolic execution engine, as --engine does. The zero value means Builtin.
type Engine string

// The engines.
const (
	Builtin Engine = "builtin"
	KLEE    Engine = "klee"
)

// Traits hold all that differs between the engines.
type Traits struct {
	ReportName string
	// SolvesAllValues says that floats and the sizes of blocks may be symbolic.
	SolvesAllValues bool
	Shards          bool     // it can explore one part of the path tree
	PassesOver      bool     // it can go on past a finding that the native build did not confirm
	pauses          bool     // it can stop, take new seeds, and go on with the paths that it has
	StepCost        uint64   // about how many of the built-in engine's steps take as long as one of its own
	DriverFlags     []string // select its build of a fuzz target's driver

	provides []string // the functions that it defines and the other engine does not
	// implied names the functions that it calls in place of an intrinsic.
	implied func(*irtext.Symbol) []string
	// adapt changes a linked module to suit it.
	adapt func(*irtext.Module)
	// command prepares it to write into dir, which does not exist yet.
	command func(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions, dir string) (*exec.Cmd, error)
	// read takes the outcome from opts.Out, and leaves there nothing that differs between equal runs.
	read func(opts HuntOptions, halt outcome.LossKind) (*outcome.Run, error)
}

var engines = map[Engine]*Traits{
	Builtin: {
		ReportName: "builtin", SolvesAllValues: true, Shards: true, PassesOver: true, pauses: true, StepCost: 1, DriverFlags: []string{"-DHUNT_BUILTIN"},
		provides: builtinOnly, implied: func(*irtext.Symbol) []string { return nil }, adapt: func(*irtext.Module) {},
		command: builtinCommand, read: readBuiltin,
	},
	KLEE: {
		ReportName: "KLEE", StepCost: 20,
		implied: klee.Implied, adapt: klee.Adapt, command: kleeCommand, read: readKLEE,
	},
}

// Traits is nil for a name that is no engine's.
func (e Engine) Traits() *Traits {
	if e == "" {
		return engines[Builtin]
	}
	return engines[e]
}

func kleeCommand(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions, dir string) (*exec.Cmd, error) {
	own := klee.Options{
		MaxInstructions: opts.MaxSteps, MaxDepth: opts.MaxDepth, FirstFinding: opts.FirstFinding, SeedDirs: opts.SeedDirs,
		RandomSeed: opts.RandomSeed, Grace: engineGrace,
	}
	return klee.Command(ctx, tools, own, slices.Concat(sharedFlags(opts, dir), opts.ExtraFlags, []string{operand(opts.Module)})...)
}

func readKLEE(opts HuntOptions, halt outcome.LossKind) (*outcome.Run, error) {
	run, err := klee.Read(opts.Out, opts.MaxSteps, halt)
	if err != nil {
		return nil, err
	}
	if opts.FirstFinding && run.HasDefect() {
		run.Relabel(outcome.LossUnexplained, outcome.LossFirstFinding)
	}
	return run, klee.Tidy(opts.Out, run)
}
