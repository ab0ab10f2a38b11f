package main

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/prove"
)

// proving holds the flags of a proof, and the folders of those that have been tried.
type proving struct {
	wanted     bool
	invariants []string
	budget     int
	folders    sync.Map // by the program's entry
}

func (p *proving) define(flags *pflag.FlagSet) {
	flags.BoolVar(&p.wanted, "prove", false, "try to prove that no input of any length fails")
	flags.StringArrayVar(&p.invariants, "invariant", nil, "offer a proof the `'PLACE: FORMULA'`, where PLACE is a function or FILE:LINE; it is checked (repeatable)")
	flags.IntVar(&p.budget, "max-proof-steps", prove.DefaultBudget, "stop looking for a proof after `N` units of the solver's work")
}

func (p *proving) check(flags *pflag.FlagSet) error {
	for _, name := range []string{"invariant", "max-proof-steps"} {
		if flags.Changed(name) && !p.wanted {
			return usageError("--%s needs --prove", name)
		}
	}
	if p.wanted && flags.Changed("same-as") {
		return usageError("give --prove or --same-as, not both")
	}
	if err := prove.CheckInvariants(p.invariants); err != nil {
		return usageError("%w", err)
	}
	return checkRanges(intRange{"max-proof-steps", p.budget, 1, math.MaxInt})
}

// prove tries the proof, if one is wanted, within a limit. The search loses that time, up to
// half of its own. After a proof the search is only a short second opinion.
func (h *hunt) prove(p pipeline.Program, search *pipeline.HuntOptions, limit time.Duration) error {
	if _, isTried := h.proofs.folders.Load(search.Entry); !h.proofs.wanted || isTried {
		return nil
	}
	opts := prove.Options{
		Module: search.Module, Goal: pipeline.GoalOf(p), Invariants: h.proofs.invariants, Budget: int64(h.proofs.budget),
		MaxInputBytes: -1, Out: h.newPath("proof"),
	}
	if h.lengthGiven {
		opts.MaxInputBytes = h.inputBytes
	}
	start := time.Now()
	ctx, cancel := context.WithTimeout(h.ctx, limit)
	defer cancel()
	run, err := prove.Run(ctx, h.tools, opts)
	if err != nil {
		return err
	}
	h.proofs.folders.Store(search.Entry, opts.Out)
	if search.MaxTime -= min(time.Since(start), search.MaxTime/2); prove.Accepted(run) {
		short := pipeline.FirstSteps / search.Engine.Traits().StepCost
		search.MaxSteps, search.LongModule = min(cmp.Or(search.MaxSteps, short), short), ""
	}
	return nil
}

// runs lists the folders of a search and of its proof.
func (h *hunt) runs(search pipeline.HuntOptions) []string {
	if folder, isTried := h.proofs.folders.Load(search.Entry); isTried {
		return []string{search.Out, folder.(string)}
	}
	return []string{search.Out}
}

// Goal implements pipeline.Provable.
func (p part) Goal() prove.Goal { return pipeline.GoalOf(p.Program) }
