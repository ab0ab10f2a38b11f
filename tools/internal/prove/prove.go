// Package prove tries to show that no input of any length makes a linked program fail.
//
// Package search guesses a certificate, and package check derives its conditions again and has Z3
// decide them. Only the checker's answer counts.
package prove

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/prove/check"
	"rules_hunt/tools/internal/prove/search"
	"rules_hunt/tools/internal/prove/term"
	"rules_hunt/tools/internal/toolchain"
)

// DefaultBudget bounds the search, in Z3's resource units. The check gets as much again.
const DefaultBudget = 20_000_000

// A Goal is what is to be proved of a program.
type Goal struct {
	check.Claim
	// Obstacle, if set, names what keeps the program from being proved whatever its code.
	Obstacle string
	// Witness makes a test of one input of a fuzz target.
	Witness func(input []byte) *ktest.Test
}

// Accepted says whether a run holds a proof that the checker accepted.
func Accepted(run *outcome.Run) bool { return run.Proof != nil && run.Proof.Open == nil }

// Options describe one attempt.
type Options struct {
	Module string // from pipeline.Link
	Goal   Goal
	// Invariants are the user's, each "FUNCTION: FORMULA" or "FILE:LINE: FORMULA".
	Invariants []string
	Budget     int64 // default DefaultBudget
	// MaxInputBytes is the user's bound on the inputs that may be run, or -1. It does not bound the proof.
	MaxInputBytes int
	// Out gets an outcome to merge with those of the hunt; optional.
	Out string
}

// CheckInvariants refuses those that are malformed, before any time is spent.
func CheckInvariants(texts []string) error {
	_, err := parseHints(texts)
	return err
}

func parseHints(texts []string) (hints []search.Hint, err error) {
	for _, text := range texts {
		hint, err := search.ParseHint(text)
		if err != nil {
			return nil, err
		}
		hints = append(hints, hint)
	}
	return hints, nil
}

// Run gives an outcome that holds the proof, and a trial for each input that an open check
// suggests. Equal options give equal outcomes, unless ctx ends. It uses only Z3.
func Run(ctx context.Context, tools toolchain.Toolchain, opts Options) (*outcome.Run, error) {
	proof, inputs, err := attempt(ctx, tools, opts)
	if err != nil {
		return nil, err
	}
	run := &outcome.Run{Proof: proof}
	if opts.Out == "" {
		return run, nil
	}
	if err := os.MkdirAll(opts.Out, 0o755); err != nil {
		return nil, err
	}
	for i, input := range inputs {
		if opts.Goal.Witness == nil || opts.MaxInputBytes >= 0 && len(input) > opts.MaxInputBytes {
			continue
		}
		path := filepath.Join(opts.Out, fmt.Sprintf("suggested%02d.ktest", i))
		if err := outdir.WriteFile(path, opts.Goal.Witness(input).Encode()); err != nil {
			return nil, err
		}
		run.Trials = append(run.Trials, outcome.Trial{Witness: path, Origin: outcome.FromProof})
		proof.Open.Tried++
	}
	return run, run.Save(opts.Out)
}

func attempt(ctx context.Context, tools toolchain.Toolchain, opts Options) (*outcome.Proof, [][]byte, error) {
	claim, proof := opts.Goal.Claim, new(outcome.Proof)
	if opts.Goal.Obstacle != "" {
		proof.Open = &outcome.OpenCheck{Kind: outcome.OpenUnsupported, Reason: "proofs do not cover " + opts.Goal.Obstacle}
		return proof, nil, nil
	}
	hints, err := parseHints(opts.Invariants)
	if err != nil {
		return nil, nil, err
	}
	program, err := llvm.Parse(tools.LibLLVM(), opts.Module)
	if err != nil {
		return nil, nil, err
	}
	z3, err := term.OpenZ3(tools.Z3)
	if err != nil {
		return nil, nil, err
	}
	module, budget := check.NewModule(program, outcome.RuntimePrefix), cmp.Or(opts.Budget, DefaultBudget)
	z3.Budget, z3.Stopped = budget, func() bool { return ctx.Err() != nil }
	found, err := search.Search(z3, module, claim, hints)
	if err != nil {
		return nil, nil, err
	}
	for _, rejection := range found.Rejected {
		proof.Rejected = append(proof.Rejected, outcome.RejectedHint{Invariant: rejection.Hint, Reason: rejection.Reason})
	}
	if found.Open != nil {
		proof.Open = describeOpen(found.Open, z3.Spent())
		return proof, found.Inputs, nil
	}

	z3.Budget = budget
	derived, open, err := check.Verify(z3, budget, module, claim, found.Certificate)
	if open != nil || err != nil {
		proof.Open = describeOpen(cmp.Or(open, new(check.Condition)), z3.Spent())
		return proof, nil, err
	}
	if proof.Conditions = len(derived.Conditions); claim.TakesBuffer || claim.BuildsArguments {
		proof.MaxInputBytes = claim.MaxInputBytes()
	}
	for _, cut := range found.Cuts {
		loop := outcome.Loop{Unrolled: cut.Unrolled, Invariants: cut.Invariants, Recursive: cut.Recursive, Depth: cut.Depth, Ensures: cut.Ensures}
		if at := frameOf(cut.At); at != nil {
			loop.Frame = *at
		}
		if cut.Turns > 1 {
			loop.Turns = cut.Turns
		}
		proof.Loops = append(proof.Loops, loop)
	}
	return proof, nil, nil
}

func frameOf(at check.Position) *outcome.Frame {
	if at.File == "" {
		return nil
	}
	return &outcome.Frame{Function: at.Function, File: at.File, Line: at.Line}
}

var openKinds = map[check.Kind]outcome.OpenKind{
	check.Understood: outcome.OpenUnsupported, check.Framed: outcome.OpenUnsupported, check.Bounded: outcome.OpenDepth,
}

func describeOpen(c *check.Condition, budgetSpent bool) *outcome.OpenCheck {
	open := &outcome.OpenCheck{Kind: cmp.Or(openKinds[c.Kind], outcome.OpenSafety), Reason: c.Text, At: frameOf(c.At)}
	if budgetSpent {
		open.Kind = outcome.OpenBudget
	}
	if c.Site != nil {
		open.Loop = frameOf(c.Site.At)
	}
	return open
}
