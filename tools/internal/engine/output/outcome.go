package output

import (
	"maps"
	"path"
	"path/filepath"
	"slices"

	"rules_hunt/tools/internal/engine/exec"
	"rules_hunt/tools/internal/outcome"
)

// maxBranches bounds the trail in an outcome; the last decisions say the most.
const maxBranches = 200

func (d *Directory) witness(number int) string {
	return filepath.Join(d.path, testName(number, "ktest"))
}

// remember keeps what the outcome will say of a test.
func (d *Directory) remember(number int, test *exec.Test) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if test.Ending == "" {
		d.passes = append(d.passes, number)
		return
	}
	fault := outcome.NewFault(test.Ending, oneLine.Replace(test.Message), test.Stack)
	fault.Witness, fault.Access = d.witness(number), test.Access
	for _, branch := range test.Branches {
		if at := branch.Position; at.IsUsers() {
			fault.Branches = append(fault.Branches, outcome.Branch{File: path.Clean(at.File), Line: at.Line, Taken: branch.Taken})
		}
	}
	fault.Branches = slices.Clone(fault.Branches[max(0, len(fault.Branches)-maxBranches):])
	d.faults[number] = fault
}

func (d *Directory) outcome(result *exec.Result) *outcome.Run {
	d.mu.Lock() // a worker that did not stop may still write
	defer d.mu.Unlock()
	run := &outcome.Run{
		Losses: slices.Clone(result.Losses), Assumptions: result.Assumptions, Progress: d.progress, ReadsStream: result.ReadsStream,
		Counts: outcome.Counts{
			Paths: result.Completed + result.Partial, Completed: result.Completed - result.Discarded,
			Instructions: result.Instructions, Steps: result.Steps,
		},
	}
	for _, number := range slices.Sorted(maps.Keys(d.faults)) {
		run.End(d.faults[number])
	}
	for _, number := range d.passes {
		run.Trials = append(run.Trials, outcome.Trial{Witness: d.witness(number), Origin: outcome.FromPath})
	}
	for _, waiting := range result.Waiting {
		if frames := outcome.UserFrames(waiting.Stack); len(frames) > 0 {
			run.Waiting = append(run.Waiting, outcome.Waiting{File: frames[0].File, Line: frames[0].Line, Paths: uint64(waiting.Paths)})
		}
	}
	run.Waiting = outcome.MergeWaiting(run.Waiting)
	run.Coverage = exec.Lines(result.Coverage)
	return run
}
