package report

import (
	"cmp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/outcome"
)

// Merge joins the reports of several hunts. The result is exhausted only if every part is. A part
// that hunted a function becomes a row of Functions.
func Merge(parts ...*Report) *Report {
	merged := &Report{}
	if len(parts) == 0 {
		merged.Lose(outcome.Loss{Kind: outcome.LossNoFunction}, outcome.Situation{})
		merged.Decide()
		return merged
	}
	first := parts[0]
	merged = &Report{
		Program: first.Program, Engine: first.Engine, Function: first.Function,
		InputBytes: first.InputBytes, BudgetSeconds: first.BudgetSeconds, BudgetSteps: first.BudgetSteps, Context: first.Context,
	}
	if len(parts) == 1 {
		merged.Progress = first.Progress
	}
	for _, part := range parts {
		merged.absorb(part)
	}
	merged.Coverage = outcome.MergeCoverage(merged.Coverage)
	merged.Waiting = outcome.MergeWaiting(merged.Waiting)
	merged.Assumed = outcome.MergeAssumptions(merged.Assumed)
	merged.Decide()
	return merged
}

// MergeFunctions is Merge for the hunts of all of one program's functions. A part may only list skipped ones.
func MergeFunctions(parts ...*Report) *Report {
	merged := Merge(parts...)
	merged.Function, merged.Progress = "", nil
	if len(merged.Functions) == 0 && len(merged.Incomplete) == 0 {
		merged.Lose(outcome.Loss{Kind: outcome.LossNoFunction}, outcome.Situation{})
		merged.Decide()
	}
	return merged
}

// with gives the bounds that apply to either of two hunts with the same flags.
func (b *Bounds) with(other *Bounds) *Bounds {
	if b == nil || other == nil {
		return cmp.Or(b, other)
	}
	both := *b
	both.CollectionSize, both.RecursionDepth = max(b.CollectionSize, other.CollectionSize), max(b.RecursionDepth, other.RecursionDepth)
	both.Switches, both.OneSchedule = max(b.Switches, other.Switches), b.OneSchedule || other.OneSchedule
	both.Requests = max(b.Requests, other.Requests)
	return &both
}

func (r *Report) absorb(part *Report) {
	if part.Function != r.Function {
		r.Function = ""
	}
	r.Bounds = r.Bounds.with(part.Bounds)
	r.Dialect, r.SampledBytes = cmp.Or(r.Dialect, part.Dialect), max(r.SampledBytes, part.SampledBytes)
	if r.ExhaustedBytes == nil || part.ExhaustedBytes != nil && *part.ExhaustedBytes < *r.ExhaustedBytes {
		r.ExhaustedBytes = part.ExhaustedBytes
	}
	r.Unconfined = cmp.Or(r.Unconfined, part.Unconfined)
	r.Assumed, r.Proofs = append(r.Assumed, part.Assumed...), append(r.Proofs, part.Proofs...)
	r.Fuzzing = cmp.Or(r.Fuzzing, part.Fuzzing)
	r.Explored.Add(part.Explored)
	r.Coverage = append(r.Coverage, part.Coverage...)
	for _, finding := range part.Findings {
		finding.Entry = cmp.Or(finding.Entry, part.Function)
		r.Findings = append(r.Findings, finding)
	}
	for _, entry := range part.Incomplete {
		entry.Function = cmp.Or(entry.Function, part.Function)
		r.Incomplete = upsert(r.Incomplete, entry,
			func(old Incomplete) bool { return old.Reason == entry.Reason && old.Function == entry.Function },
			func(old *Incomplete) { old.Paths += entry.Paths })
	}
	if part.Verdict == VerdictIncomplete && part.complete() {
		r.Incomplete = append(r.Incomplete, Incomplete{Kind: outcome.LossUnexplained, Reason: "a part did not finish", Function: part.Function})
	}
	r.Waiting = append(r.Waiting, part.Waiting...)
	for _, skipped := range part.Skipped {
		if !slices.Contains(r.Skipped, skipped) {
			r.Skipped = append(r.Skipped, skipped)
		}
	}
	rows := part.Functions
	if len(rows) == 0 && part.Function != "" {
		rows = []Function{{part.Function, part.Verdict, part.Explored, part.Comparison}}
	}
	for _, row := range rows {
		row.Explored.Elapsed = ""
		r.Functions = upsert(r.Functions, row,
			func(old Function) bool { return old.Function == row.Function },
			func(old *Function) {
				old.Explored.Add(row.Explored)
				if old.Verdict == VerdictExhausted || row.Verdict == VerdictFindings {
					old.Verdict = row.Verdict
				}
			})
	}
}

// upsert updates the first element that matches, or appends the item.
func upsert[T any](list []T, item T, matches func(T) bool, update func(*T)) []T {
	if at := slices.IndexFunc(list, matches); at >= 0 {
		update(&list[at])
		return list
	}
	return append(list, item)
}

// deduplicate keeps the best witness of each defect: a reproduced one, then the nearest and the shortest. The confirmed
// findings come first, and each group is sorted by place. The order of the input does not matter.
func deduplicate(findings []Finding) []Finding {
	sameDefect := func(a, b Finding) int {
		order := cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Class, b.Class))
		if order == 0 && (!a.IsDefect() || a.File == "") {
			return cmp.Or(cmp.Compare(a.Message, b.Message), cmp.Compare(a.Function, b.Function))
		}
		return order
	}
	rank := map[Replay]int{ReplayReproduced: -2, ReplayEngineOnly: -1}
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, func(a, b Finding) int {
		aInput, bInput := a.inputHex(), b.inputHex()
		return cmp.Or(sameDefect(a, b), cmp.Compare(rank[a.Replay], rank[b.Replay]), nearerEntry(a, b),
			cmp.Compare(len(aInput), len(bInput)), cmp.Compare(aInput, bInput))
	})
	best := sorted[:0]
	for _, finding := range sorted {
		if last := len(best) - 1; last >= 0 && sameDefect(best[last], finding) == 0 {
			best[last].reachedAs(finding)
		} else {
			best = append(best, finding)
		}
	}
	slices.SortStableFunc(best, func(a, b Finding) int { return cmp.Compare(rank[a.Replay], rank[b.Replay]) })
	return best
}

// nearerEntry puts first, of two hunted functions that reach one defect, the one with fewer calls between.
func nearerEntry(a, b Finding) int {
	if a.Entry == b.Entry {
		return 0
	}
	return cmp.Or(cmp.Compare(len(a.Stack), len(b.Stack)), cmp.Compare(a.Entry, b.Entry))
}

// reachedAs notes the hunted functions from which another finding came to the same defect.
func (f *Finding) reachedAs(other Finding) {
	entries := slices.Concat(f.AlsoFrom, other.AlsoFrom, []string{other.Entry})
	slices.Sort(entries)
	entries = slices.DeleteFunc(slices.Compact(entries), func(entry string) bool { return entry == f.Entry || entry == "" })
	if len(entries) > 0 {
		f.AlsoFrom = entries
	}
}

// ComesFrom reports whether a hunt of that function, or of main for "", reached the defect.
func (f *Finding) ComesFrom(entry string) bool {
	return f.Entry == entry || slices.Contains(f.AlsoFrom, entry)
}

func (f *Finding) inputHex() string {
	var all strings.Builder
	for _, input := range f.Inputs {
		all.WriteString(input.Hex)
	}
	return all.String()
}
