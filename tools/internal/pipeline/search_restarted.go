package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/leg"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/toolchain"
)

// A restartedSearch serves an engine that cannot pause: each leg starts afresh, from every seed so far.
type restartedSearch struct {
	ctx   context.Context
	tools toolchain.Toolchain
	opts  HuntOptions

	runs     int
	evidence *outcome.Run // the samples of all runs
	decisive *outcome.Run // the one that speaks for the paths
	err      error
}

func (s *restartedSearch) Advance(request leg.Request, patience time.Duration) (leg.Reply, error) {
	opts := s.opts
	opts.MaxSteps, opts.MaxTime = request.Steps, min(cmp.Or(request.Time, patience), patience)
	var reply leg.Reply
	replayed := request.Failing
	if request.OnlySeeds {
		replayed = slices.Concat(replayed, request.Seeds)
	}
	if len(replayed) > 0 {
		along := opts
		along.OnlySeeds, along.SeedDirs, along.Seeds = true, nil, replayed
		s.hunt(along, &reply)
	}
	if !request.OnlySeeds && s.err == nil {
		opts.Seeds = slices.Concat(opts.Seeds, request.Seeds)
		if run := s.hunt(opts, &reply); run != nil {
			// The end of the time budget may have cut this run shorter than the one before.
			if s.decisive == nil || run.Whole() || run.Counts.Paths >= s.decisive.Counts.Paths {
				s.decisive = run
			}
			reply.Ended = !run.Lost(outcome.LossSteps) && !run.Lost(outcome.LossTime)
		}
		s.opts.Seeds = slices.Concat(opts.Seeds, reply.Leads)
	}
	reply.Coverage, reply.HasDefect, reply.Ended = s.evidence.Coverage, s.evidence.HasDefect(), reply.Ended || s.err != nil
	return reply, nil
}

// hunt runs the engine, and adds the inputs of its passing paths to the reply.
func (s *restartedSearch) hunt(opts HuntOptions, reply *leg.Reply) *outcome.Run {
	s.runs++
	opts.Out = filepath.Join(opts.Out, fmt.Sprintf("run%02d", s.runs))
	run, err := Hunt(s.ctx, s.tools, opts)
	if s.err = errors.Join(s.err, err); run == nil {
		return nil
	}
	s.evidence = outcome.Merge(s.evidence, run.Sample())
	for _, trial := range run.Trials {
		if test, err := ktest.Read(trial.Witness); err == nil { // a corrupt one is named when it is replayed
			reply.Leads = append(reply.Leads, test)
		}
	}
	return run
}

func (s *restartedSearch) End() (*outcome.Run, error) {
	if s.decisive == nil {
		s.evidence.Lose(outcome.Loss{Kind: outcome.LossSteps})
		return s.evidence, s.err
	}
	return outcome.Merge(s.evidence, s.decisive.Account()), s.err
}
