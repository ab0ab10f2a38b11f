package pipeline

import (
	"context"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/report"
)

// Arbiter judges a program whose defects no single native run shows, such as a comparison of two versions.
type Arbiter interface {
	// Sift takes out of a run the faults that are no defects of this program.
	Sift(run *outcome.Run)
	// Arbitrate runs a witness natively, on the builds that can show a fault of the class.
	Arbitrate(ctx context.Context, replayer *Replayer, class report.Class, witness *ktest.Test) (Ruling, error)
}

// Ruling is an Arbiter's word on one witness.
type Ruling struct {
	Class  report.Class // empty if it shows no defect
	Detail string
	Events []report.Event
}

// arbitrate sets a finding's replay.
func (j *judge) arbitrate(ctx context.Context, c *judged) {
	ruling, err := j.scope.Arbiter.Arbitrate(ctx, j.Replayer, c.Class, c.values)
	switch c.ReplayDetail, c.Events = ruling.Detail, ruling.Events; {
	case err != nil:
		c.ReplayDetail = err.Error()
	case ruling.Class == "":
		c.Replay = report.ReplayEngineOnly
	default:
		c.Replay = report.ReplayReproduced
	}
}

// arbitrateTrial looks for a defect in an input that the engine passed.
func (j *judge) arbitrateTrial(ctx context.Context, c judged) {
	switch ruling, err := j.scope.Arbiter.Arbitrate(ctx, j.Replayer, report.ClassMemory, c.values); {
	case ctx.Err() != nil:
		j.lose(outcome.Loss{Kind: outcome.LossInterrupted})
	case err != nil:
		j.lose(outcome.Loss{Kind: outcome.LossReplay, Detail: err.Error()})
	case ruling.Class != "":
		c.Class, c.Suffix, c.Message, c.Events = ruling.Class, nativeSuffix, ruling.Detail, ruling.Events
		c.Replay, c.ReplayDetail = report.ReplayReproduced, ruling.Detail
		j.keep(c)
	}
}
