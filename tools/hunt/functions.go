package main

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/selection"
)

// manyFunctions reports whether the report has a row for each of several functions.
func (o *options) manyFunctions() bool { return o.allFns || o.fns.Given() && o.fns.One() == "" }

// functionBuilder makes one program of the named functions. Linking it must keep the entry of each,
// and its Replayer must run any one's witness. Each function's own Program gives its entry and scope.
type functionBuilder func(names []string) (whole pipeline.Program, each []pipeline.Program, err error)

// row is the hunt of one function among many.
type row struct {
	name    string
	program pipeline.Program
	search  pipeline.HuntOptions // the latest that ran
	run     *outcome.Run         // nil if the time ran out before its turn
	result  *report.Report
}

// functions hunts those of all that the flags choose, in any language. Each first gets a short turn,
// in which most finish. The others are hunted again, in even shares of the time that is left.
func (h *hunt) functions(all []selection.Function, build functionBuilder) (*report.Report, error) {
	chosen, err := h.fns.Choose(all)
	if err != nil {
		return nil, err
	}
	head := h.head()
	var names []string
	for _, fn := range chosen {
		if fn.Skip != "" {
			head.Skipped = append(head.Skipped, report.Skipped{Function: fn.Name, Reason: fn.Skip})
		} else {
			names = append(names, fn.Name)
		}
	}
	parts := []*report.Report{&head}
	if len(names) == 0 {
		return report.MergeFunctions(parts...), nil
	}
	whole, each, err := build(names)
	if err != nil {
		return nil, err
	}
	replayer := h.startReplayer(whole)
	defer replayer.Close()
	search, err := h.search(whole)
	if err != nil {
		return nil, err
	}
	rows := make([]*row, len(names))
	for i, name := range names {
		rows[i] = &row{name: name, program: each[i]}
	}

	deadline := time.Now().Add(h.maxTime())
	for _, part := range []time.Duration{firstTurnPart, 1, 1} {
		unfinished := slices.DeleteFunc(slices.Clone(rows), (*row).hadTimeEnough)
		if err := h.exploreRows(unfinished, search, deadline, part); err != nil {
			return nil, err
		}
	}
	if err := h.eachRow(rows, func(_ int, r *row) error { return h.judgeRow(r, replayer, len(rows)) }); err != nil {
		return nil, err
	}
	for _, r := range rows {
		parts = append(parts, r.result)
	}
	return report.MergeFunctions(parts...), nil
}

func (r *row) hadTimeEnough() bool { return r.run != nil && !r.run.Lost(outcome.LossTime) }

// eachRow works on several rows at a time, and stops at an error.
func (h *hunt) eachRow(rows []*row, work func(i int, r *row) error) error {
	var group errgroup.Group
	group.SetLimit(h.workers)
	var failed atomic.Bool
	for i, r := range rows {
		group.Go(func() error {
			if failed.Load() {
				return nil
			}
			if _, err := guarded(func() (*report.Report, error) { return nil, work(i, r) }); err != nil {
				failed.Store(true)
				return fmt.Errorf("in function %s: %w", r.name, err)
			}
			return nil
		})
	}
	return group.Wait()
}

const (
	// leastShare is the time in which an engine can at least finish a small function.
	leastShare = 50 * time.Millisecond
	// firstTurnPart divides an even share, so that slow functions cannot use up the turns of later ones.
	firstTurnPart = 4
)

// exploreRows gives each row one part in so many of an even share of the time.
func (h *hunt) exploreRows(rows []*row, linked pipeline.HuntOptions, deadline time.Time, part time.Duration) error {
	parallel := max(1, min(h.workers, len(rows)))
	return h.eachRow(rows, func(i int, r *row) error {
		left, rounds := time.Until(deadline), (len(rows)-i+parallel-1)/parallel
		search := linked
		search.MaxTime = max(left/time.Duration(rounds)/part, leastShare)
		// An engine starts afresh, so a second run is worth its time only if it gets well past the first.
		if left <= 0 || h.ctx.Err() != nil || search.MaxTime < 2*r.search.MaxTime {
			return nil
		}
		search.Entry, search.Out, search.Progress = r.program.LinkOptions().Entry, h.newPath("engine"), h.meter.newSource()
		search.Workers, search.MaxMemoryMB = h.workers/parallel, max(1, h.maxMemoryMB/parallel)
		if err := h.prove(r.program, &search, search.MaxTime*part); err != nil {
			return err
		}
		run, err := pipeline.Explore(h.ctx, h.tools, search)
		if h.ctx.Err() != nil && (r.run != nil || run == nil) {
			return nil // an earlier, whole run says more
		}
		// Times vary, so a second run need not get as far as the first, whose findings must stay.
		if r.run == nil || run != nil && len(run.Faults) >= len(r.run.Faults) {
			r.search, r.run = search, run
		}
		return h.survive(err)
	})
}

// All the rows together run about this many passing paths natively, and each at least a few.
const (
	passingPaths      = 128
	leastPassingPaths = 4
)

func (h *hunt) judgeRow(r *row, replayer *pipeline.Replayer, rows int) (err error) {
	if r.run != nil {
		r.result, err = pipeline.Report(h.replayCtx, pipeline.ReportOptions{
			Runs: h.runs(r.search), Head: h.head(), Engine: r.search.Engine, Program: r.program, Replayer: replayer, Dir: h.stage,
			PassingPaths: max(passingPaths/rows, leastPassingPaths),
		})
		return err
	}
	loss := outcome.Loss{Kind: outcome.LossTime, Detail: "this function had no turn"}
	if h.ctx.Err() != nil {
		loss = outcome.Loss{Kind: outcome.LossInterrupted}
	}
	r.result = &report.Report{Function: r.name}
	r.result.Lose(loss, outcome.Situation{})
	r.result.Decide()
	return nil
}
