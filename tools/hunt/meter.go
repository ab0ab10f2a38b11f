package main

import (
	"os"
	"sync"
	"time"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

// meter keeps the progress line up to date with the sum of every engine run.
type meter struct {
	live *report.Live // nil when there is no line to show
	stop func()

	mu   sync.Mutex
	runs []pipeline.Progress
}

func startMeter(opts *options) *meter {
	m := &meter{stop: func() {}}
	if !opts.quiet {
		m.live = report.NewLive(os.Stderr)
	}
	if m.live == nil {
		return m
	}
	start, ticker, done := time.Now(), time.NewTicker(200*time.Millisecond), make(chan struct{})
	go func() {
		for {
			select {
			case <-ticker.C:
				m.live.Update(m.state(time.Since(start), opts))
			case <-done:
				return
			}
		}
	}()
	m.stop = func() {
		ticker.Stop()
		done <- struct{}{}
		m.live.Clear()
	}
	return m
}

// newSource returns the receiver of one engine run's progress, or nil if none is wanted.
func (m *meter) newSource() func(pipeline.Progress) {
	if m.live == nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	index := len(m.runs)
	m.runs = append(m.runs, pipeline.Progress{})
	return func(p pipeline.Progress) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.runs[index] = p
	}
}

func (m *meter) state(elapsed time.Duration, opts *options) report.LiveState {
	m.mu.Lock()
	defer m.mu.Unlock()
	state := report.LiveState{Used: elapsed.Seconds() / opts.maxSeconds}
	for _, run := range m.runs {
		state.Paths += run.Paths
		state.Findings += run.Errors
		state.Covered = max(state.Covered, run.Covered)
		if opts.maxSteps > 0 && !opts.manyFunctions() {
			state.Used = max(state.Used, float64(run.Steps)/float64(opts.maxSteps))
		}
	}
	return state
}
