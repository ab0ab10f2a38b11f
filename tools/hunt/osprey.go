package main

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
)

// ospreyProgram is a checked program with its C dependencies.
type ospreyProgram struct {
	*osprey.Program
	dependencies pipeline.Code
	setting      replay.Setting
}

func (w *workspace) loadOsprey(p *program, s *shape) (*ospreyProgram, error) {
	checked, err := p.checkOsprey(s.dialect)
	if err != nil {
		return nil, err
	}
	setting, err := s.build.setting()
	if err != nil {
		return nil, err
	}
	dependencies, err := w.compile(&s.build, p.linked(), nil)
	return &ospreyProgram{checked, dependencies, setting}, err
}

// ospreyTarget lowers the program to start from fn, or from main if fn is empty.
func (w *workspace) ospreyTarget(p *ospreyProgram, s *shape, fn string) (*pipeline.Osprey, error) {
	module, side, err := w.lower(p.Program, s.lowering(osprey.Symbolic, fn))
	if err != nil {
		return nil, err
	}
	return &pipeline.Osprey{
		Module: pipeline.Module{Inputs: []string{module}, Code: p.dependencies, Setting: p.setting, InputBytes: s.inputBytes},
		NativeInputs: func() ([]string, error) {
			module, _, err := w.lower(p.Program, s.lowering(osprey.Replay, fn))
			return []string{module}, err
		},
		Side: side,
	}, nil
}

func huntOsprey(h *hunt) (*report.Report, error) {
	h.allowUndefined = true // an extern function without a source is a gap in the model, not a mistake
	h.program.library = h.allFns || h.fn != ""
	p, err := h.loadOsprey(h.program, &h.shape)
	if err != nil {
		return nil, err
	}
	if h.allFns {
		return h.allFunctions(p)
	}
	return h.function(p, h.fn, nil)
}

func (h *hunt) function(p *ospreyProgram, fn string, adjust func(*pipeline.HuntOptions)) (*report.Report, error) {
	t, err := h.ospreyTarget(p, &h.shape, fn)
	if err != nil {
		return nil, err
	}
	return h.target(t, adjust)
}

// row is the hunt of one function among many.
type row struct {
	fn     string
	budget time.Duration // the time that result was found in
	result *report.Report
}

// leastShare is the time that a function gets however many there are.
const leastShare = time.Second

// allFunctions hunts every function. Each first gets an even share of the time that is left; those
// that run out of it are hunted again with what the quick ones did not use.
func (h *hunt) allFunctions(p *ospreyProgram) (*report.Report, error) {
	whole := h.head()
	whole.Dialect = string(p.Dialect)
	var rows []*row
	for _, fn := range p.Functions(h.lowering(osprey.Symbolic, "")) {
		if fn.Skip != "" {
			whole.Skipped = append(whole.Skipped, report.Skipped{Function: fn.Name, Reason: fn.Skip})
		} else {
			rows = append(rows, &row{fn: fn.Name})
		}
	}

	deadline := time.Now().Add(h.maxTime())
	if err := h.huntRows(p, rows, deadline); err != nil {
		return nil, err
	}
	if err := h.huntRows(p, slices.DeleteFunc(slices.Clone(rows), (*row).hadTimeEnough), deadline); err != nil {
		return nil, err
	}
	parts := []*report.Report{&whole}
	for _, r := range rows {
		parts = append(parts, r.result)
	}
	return report.MergeFunctions(parts...), nil
}

func (r *row) hadTimeEnough() bool {
	return !r.result.Lost(outcome.LossTime)
}

func (h *hunt) huntRows(p *ospreyProgram, rows []*row, deadline time.Time) error {
	parallel := max(1, min(h.workers, len(rows)))
	var group errgroup.Group
	group.SetLimit(parallel)
	var failed atomic.Bool
	for i, r := range rows {
		group.Go(func() error {
			rounds := (len(rows) - i + parallel - 1) / parallel
			share := max(time.Until(deadline)/time.Duration(rounds), min(leastShare, h.maxTime()))
			if failed.Load() || share < 2*r.budget {
				return nil
			}
			result, err := guarded(func() (*report.Report, error) {
				return h.function(p, r.fn, func(search *pipeline.HuntOptions) {
					search.MaxTime, search.Workers = share, h.workers/parallel
					search.MaxMemoryMB = max(1, h.maxMemoryMB/parallel)
				})
			})
			switch {
			case h.ctx.Err() != nil && r.result != nil: // the earlier, whole run says more
			case h.ctx.Err() != nil && err != nil:
				r.result = &report.Report{Function: r.fn}
				r.result.Lose(outcome.Loss{Kind: outcome.LossInterrupted}, outcome.Situation{})
				r.result.Decide()
			case err != nil:
				failed.Store(true)
				return fmt.Errorf("in function %s: %w", r.fn, err)
			default:
				r.budget, r.result = share, result
			}
			return nil
		})
	}
	return group.Wait()
}
