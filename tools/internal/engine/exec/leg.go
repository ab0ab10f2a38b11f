package exec

import (
	"time"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/leg"
)

// RunLegs is Run in legs. It answers each request, and finishes when there is no further one.
// The options' MaxSteps does not apply, and their Workers is the most that a leg may ask for.
func (e *Engine) RunLegs(sink Sink, requests <-chan leg.Request, answer func(leg.Reply) error) (*Result, error) {
	e.inLegs = true
	e.start(sink)
	for {
		var request leg.Request
		var more bool
		select {
		case request, more = <-requests:
		case <-e.halting:
			return e.finish(e.haltReason)
		}
		if !more {
			return e.finish(lossSteps)
		}
		stop, err := e.runLeg(request)
		if err != nil || stop == lossStuck {
			return e.giveUp(), err
		}
		reply := leg.Reply{HasDefect: e.foundError, Ended: stop != lossSteps, Leads: e.takeLeads(), Words: e.program.NewWords()}
		if request.WantsCoverage {
			reply.Coverage = Lines(e.coverage())
		}
		if err := answer(reply); err != nil {
			return nil, err
		}
		if reply.Ended {
			return e.finish(stop)
		}
	}
}

// runLeg gives lossSteps if the run can go on.
func (e *Engine) runLeg(request leg.Request) (loss, error) {
	if e.MaxSteps = 0; request.Steps > 0 {
		e.MaxSteps = e.progress().Steps + request.Steps
	}
	e.pausing.Store(false)
	if request.Time > 0 {
		defer time.AfterFunc(request.Time, func() { e.pausing.Store(true) }).Stop()
	}
	e.onlySeeds = request.OnlySeeds
	e.deal(request.Seeds, probing)
	e.deal(request.Failing, explaining)
	return e.explore(e.workers[:max(1, min(request.Workers, len(e.workers)))])
}

// deal gives seeds to the lanes in turn.
func (e *Engine) deal(seeds []*ktest.Test, how scouting) {
	for _, input := range seeds {
		e.lanes[e.lateSeeds%len(e.lanes)].send(&seedRun{input: input, scouting: how})
		e.lateSeeds++
	}
}

func (e *Engine) takeLeads() (leads []*ktest.Test) {
	for _, l := range e.lanes {
		leads, l.leads = append(leads, l.leads...), nil
	}
	return leads
}

// noteLead keeps the input of a state that has reached new code in its last turn. Its path may
// wait a long time for its end, and a fuzzer can go on from it at once.
func (l *lane) noteLead(s *state) {
	if l.inLegs && (s.seed == nil || s.seed.isOwn) {
		input := l.modelInput(s, s.path)
		l.leads = append(l.leads, &input)
	}
}
