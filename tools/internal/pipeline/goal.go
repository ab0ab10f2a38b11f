package pipeline

import (
	"slices"

	"rules_hunt/tools/internal/osprey/shape"
	"rules_hunt/tools/internal/prove"
	"rules_hunt/tools/internal/prove/check"
)

// Provable is a Program that can say what a proof of it must show.
type Provable interface{ Goal() prove.Goal }

// GoalOf gives a program's goal, which has an obstacle if the program has no goal of its own.
func GoalOf(p Program) prove.Goal {
	if provable, isProvable := p.(Provable); isProvable {
		return provable.Goal()
	}
	return prove.Goal{Obstacle: "this kind of hunt"}
}

// Goal implements Provable. Each bound that the entry builds into its arguments is an obstacle.
func (o *Osprey) Goal() prove.Goal {
	goal := prove.Goal{Claim: check.Claim{Entry: o.Side.Entry, TypedCalls: len(o.Code.Units) == 0}}
	switch side := o.Side; {
	case side.Fn == "":
		goal.Obstacle = "an Osprey program from its main; name a function"
	case side.Plan.IsCut || len(side.Plan.Answerers) > 0 || slices.ContainsFunc(side.Plan.Shapes, isBounded):
		goal.Obstacle = "Osprey arguments other than numbers, bools, and records and unions of them, or effects left unhandled"
	case side.Schedules+side.Switches+side.Requests > 0 || side.OneSchedule:
		goal.Obstacle = "fibers or servers"
	case len(side.Incomplete) > 0:
		goal.Obstacle = "arguments of which only some values are tried"
	}
	return goal
}

func isBounded(s shape.Shape) bool {
	return !slices.Contains([]shape.Kind{shape.Unit, shape.Int, shape.Bool, shape.Float, shape.Data}, s.Kind)
}
