package pipeline

import (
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
	case side.CollectionSize > 0 || side.Depth > 0:
		goal.Obstacle = "arguments that hold collections or recursive types"
	case side.Schedules+side.Switches+side.Requests > 0 || side.OneSchedule:
		goal.Obstacle = "fibers or servers"
	case len(side.Incomplete) > 0:
		goal.Obstacle = "arguments of which only some values are tried"
	}
	return goal
}
