package outcome

import (
	"cmp"
	"slices"
)

// Merge joins the outcomes of one program: the shards of a hunt, or its rounds. The result is whole
// only if every part is, so give a round that a later one repeats as its Sample.
func Merge(parts ...*Run) *Run {
	merged := &Run{}
	for _, part := range parts {
		merged.absorb(part)
	}
	merged.Coverage = MergeCoverage(merged.Coverage)
	merged.Waiting = MergeWaiting(merged.Waiting)
	merged.Assumptions = MergeAssumptions(merged.Assumptions)
	return merged
}

func (r *Run) absorb(part *Run) {
	r.Faults = append(r.Faults, part.Faults...)
	r.Trials = append(r.Trials, part.Trials...)
	for _, loss := range part.Losses {
		r.Lose(loss)
	}
	r.Assumptions = append(r.Assumptions, part.Assumptions...)
	r.Counts.Add(part.Counts)
	r.Coverage = append(r.Coverage, part.Coverage...)
	r.Waiting = append(r.Waiting, part.Waiting...)
	r.Comparison, r.Proof = cmp.Or(r.Comparison, part.Comparison), cmp.Or(r.Proof, part.Proof)
	r.ReadsStream = r.ReadsStream || part.ReadsStream
	// One shard runs libFuzzer and the longer inputs for all.
	r.Fuzzing, r.Longer = cmp.Or(r.Fuzzing, part.Fuzzing), cmp.Or(r.Longer, part.Longer)

	// The parts' plots are laid end to end.
	var before Progress
	if len(r.Progress) > 0 {
		before = r.Progress[len(r.Progress)-1]
	}
	for _, point := range part.Progress {
		r.Progress = append(r.Progress, Progress{before.Steps + point.Steps, before.Paths + point.Paths, max(before.Covered, point.Covered)})
	}
}

// Sample is the run as evidence alone: its findings, coverage and cost count, but it claims no path,
// and so what it left unfinished is no loss.
func (r *Run) Sample() *Run {
	sample := *r
	sample.Losses, sample.Waiting = nil, nil
	sample.Counts.Paths, sample.Counts.Completed = 0, 0
	return &sample
}

// Account is what Sample leaves out.
func (r *Run) Account() *Run {
	return &Run{Losses: r.Losses, Waiting: r.Waiting, Counts: Counts{Paths: r.Counts.Paths, Completed: r.Counts.Completed}}
}

// Beyond is Sample for a search outside the verdict's bounds, where a gap in the model is no loss either.
func (r *Run) Beyond() *Run {
	sample := r.Sample()
	sample.Faults = slices.DeleteFunc(slices.Clone(r.Faults), Fault.isGap)
	return sample
}

// maxWaiting bounds the list of lines at which unfinished paths stood.
const maxWaiting = 20

// MergeWaiting gives one entry for each line, the busiest first.
func MergeWaiting(entries []Waiting) (merged []Waiting) {
	for _, entry := range entries {
		merged = upsert(merged, entry,
			func(old Waiting) bool { return old.File == entry.File && old.Line == entry.Line },
			func(old *Waiting) { old.Paths += entry.Paths })
	}
	slices.SortStableFunc(merged, func(a, b Waiting) int { return cmp.Compare(b.Paths, a.Paths) })
	return merged[:min(len(merged), maxWaiting)]
}

// MergeAssumptions lists each assumption once, in a fixed order.
func MergeAssumptions(entries []Assumption) []Assumption {
	return slices.Compact(slices.SortedFunc(slices.Values(entries), func(a, b Assumption) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Text, b.Text))
	}))
}

// SortLosses puts losses that were found in no fixed order into one.
func SortLosses(losses []Loss) []Loss {
	return slices.SortedFunc(slices.Values(losses), func(a, b Loss) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Detail, b.Detail))
	})
}
