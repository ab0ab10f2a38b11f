package fuzz

import (
	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/prove"
	"rules_hunt/tools/internal/prove/check"
)

// Goal implements pipeline.Provable. It states what the driver does, for input of any length.
func (t *Target) Goal() prove.Goal {
	p := t.Plan
	goal := prove.Goal{Claim: check.Claim{
		Entry: "__real_main", Init: p.Init, Cleanup: p.Cleanup, Leaks: !p.NoLeaks, FreesAll: p.Leaks,
		AllocationMayFail: p.Alloc == fuzzimport.AllocMayFail,
	}}
	if p.Alloc == fuzzimport.AllocLimit {
		goal.AllocationLimit = int64(p.MallocLimitMB) << 20
	}
	switch {
	case p.Calls != 1:
		goal.Obstacle = "several inputs to one process"
	case p.Channel == fuzzimport.Call:
		goal.Entry, goal.TakesBuffer = p.Entry, true
		goal.ConstInput, goal.ReturnsZero = p.ConstInput != fuzzimport.ConstOff, p.Style == fuzzimport.Honggfuzz
		goal.Witness = func(input []byte) *ktest.Test { return p.Witness(max(t.InputBytes, len(input)), input) }
	case p.Channel != fuzzimport.Own:
		goal.Obstacle = "a main that reads its input; give the input to an entry function"
	}
	return goal
}
