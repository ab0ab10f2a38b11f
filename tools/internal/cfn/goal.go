package cfn

import (
	"rules_hunt/tools/internal/prove"
	"rules_hunt/tools/internal/prove/check"
)

// Goal implements pipeline.Provable.
func (p *Program) Goal() prove.Goal {
	goal := prove.Goal{Claim: check.Claim{Entry: p.Entry, BuildsArguments: true, Leaks: !p.suite.NoLeaks}}
	if p.Plan == nil || p.suite.Old != nil {
		goal.Obstacle = "a comparison of two versions"
	} else if p.Plan.Nests {
		goal.Obstacle = "arguments of a type that points to itself"
	}
	return goal
}
