package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"rules_hunt/tools/internal/leg"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/toolchain"
)

// A Search is one exploration in legs, between which it takes new seeds.
type Search interface {
	// Advance runs a leg. If it takes longer than patience, the search is stopped for good.
	Advance(request leg.Request, patience time.Duration) (leg.Reply, error)
	// End must be called once. Its results are those of Hunt, and paths that were still waiting are lost to LossSteps.
	End() (*outcome.Run, error)
}

// BeginSearch takes Hunt's options, but for the budgets, which each leg has for itself.
func BeginSearch(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions) (Search, error) {
	opts.MaxSteps, opts.MaxTime = 0, 0
	if !opts.Engine.Traits().pauses {
		return &restartedSearch{ctx: ctx, tools: tools, opts: opts, evidence: &outcome.Run{}}, nil
	}
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s := &pausedSearch{requests: write, replies: make(chan leg.Reply, 1), ended: make(chan struct{}), backstop: opts.Backstop}
	ctx, s.interrupt = context.WithCancel(ctx)
	opts.legs, opts.Backstop = &legPipes{read, s.replies}, 0
	go func() {
		defer close(s.ended)
		defer read.Close()
		s.run, s.err = Hunt(ctx, tools, opts)
	}()
	return s, nil
}

// legPipes join a running engine to its Search.
type legPipes struct {
	requests *os.File
	replies  chan<- leg.Reply
}

// A pausedSearch is one process of the engine.
type pausedSearch struct {
	requests  *os.File
	replies   chan leg.Reply
	interrupt context.CancelFunc
	backstop  time.Duration
	overran   bool

	ended chan struct{} // closed once the results are set
	run   *outcome.Run
	err   error
}

func (s *pausedSearch) Advance(request leg.Request, patience time.Duration) (leg.Reply, error) {
	_ = json.NewEncoder(s.requests).Encode(request) // this fails only if the engine has ended, which shows below
	var backstop <-chan time.Time
	if s.backstop > 0 {
		backstop = time.After(s.backstop)
	}
	select {
	case reply := <-s.replies:
		return reply, nil
	case <-backstop:
		s.interrupt()
		return leg.Reply{Ended: true}, ErrBackstop
	case <-time.After(patience):
		s.overran = true
		s.interrupt()
	case <-s.ended:
	}
	<-s.ended
	select {
	case reply := <-s.replies:
		reply.Ended = true
		return reply, nil
	default:
		return leg.Reply{Ended: true}, nil
	}
}

func (s *pausedSearch) End() (*outcome.Run, error) {
	err := s.requests.Close()
	<-s.ended
	if s.interrupt(); s.overran && s.run != nil {
		s.run.Relabel(outcome.LossInterrupted, outcome.LossSteps)
	}
	return s.run, errors.Join(err, s.err)
}
