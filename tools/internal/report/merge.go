package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Merge joins the reports of one program's parts: shards, or hunts of its functions.
// The result is exhausted only if every part is. A part that hunted a function becomes a row of Functions.
func Merge(parts ...*Report) *Report {
	if len(parts) == 0 {
		merged := &Report{Version: Version, Incomplete: []Incomplete{{Reason: "nothing was hunted"}}}
		merged.Decide()
		return merged
	}
	first := parts[0]
	merged := &Report{
		Version: Version, Program: first.Program, Engine: first.Engine, Dialect: first.Dialect, Function: first.Function,
		InputBytes: first.InputBytes, BudgetSeconds: first.BudgetSeconds, BudgetSteps: first.BudgetSteps, Context: first.Context,
	}
	if len(parts) == 1 {
		merged.Progress = first.Progress
	}
	for _, part := range parts {
		merged.absorb(part)
	}
	merged.Findings = Deduplicate(merged.Findings)
	merged.Coverage = MergeCoverage(merged.Coverage)
	slices.SortStableFunc(merged.Waiting, func(a, b Waiting) int { return cmp.Compare(b.Paths, a.Paths) })
	merged.Decide()
	return merged
}

func (r *Report) absorb(part *Report) {
	if part.Function != r.Function {
		r.Function = ""
	}
	if r.Bounds == nil || part.Bounds != nil && part.Bounds.OneSchedule {
		r.Bounds = part.Bounds
	}
	r.Fuzzing = cmp.Or(r.Fuzzing, part.Fuzzing)
	r.Explored.add(part.Explored)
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
		r.Incomplete = append(r.Incomplete, Incomplete{Reason: "a part did not finish", Function: part.Function})
	}
	for _, waiting := range part.Waiting {
		r.Waiting = upsert(r.Waiting, waiting,
			func(old Waiting) bool { return old.File == waiting.File && old.Line == waiting.Line },
			func(old *Waiting) { old.Paths += waiting.Paths })
	}
	for _, skipped := range part.Skipped {
		if !slices.Contains(r.Skipped, skipped) {
			r.Skipped = append(r.Skipped, skipped)
		}
	}
	rows := part.Functions
	if len(rows) == 0 && part.Function != "" {
		rows = []Function{{part.Function, part.Verdict, part.Explored}}
	}
	for _, row := range rows {
		row.Explored.Elapsed = ""
		r.Functions = upsert(r.Functions, row,
			func(old Function) bool { return old.Function == row.Function },
			func(old *Function) {
				old.Explored.add(row.Explored)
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

func (e *Explored) add(other Explored) {
	e.Paths += other.Paths
	e.Completed += other.Completed
	e.Instructions += other.Instructions
	e.Steps += other.Steps
}

// Deduplicate sorts findings by place and keeps the best witness of each defect:
// a reproduced one, then the shortest. The order of the input does not matter.
func Deduplicate(findings []Finding) []Finding {
	sameDefect := func(a, b Finding) int {
		order := cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Class, b.Class), cmp.Compare(a.Entry, b.Entry))
		if order == 0 && !a.IsDefect() {
			return cmp.Compare(a.Message, b.Message)
		}
		return order
	}
	rank := map[Replay]int{ReplayReproduced: -2, ReplayEngineOnly: -1}
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, func(a, b Finding) int {
		aInput, bInput := a.inputHex(), b.inputHex()
		return cmp.Or(sameDefect(a, b), cmp.Compare(rank[a.Replay], rank[b.Replay]),
			cmp.Compare(len(aInput), len(bInput)), cmp.Compare(aInput, bInput))
	})
	return slices.CompactFunc(sorted, func(a, b Finding) bool { return sameDefect(a, b) == 0 })
}

func (f *Finding) inputHex() string {
	var all strings.Builder
	for _, input := range f.Inputs {
		all.WriteString(input.Hex)
	}
	return all.String()
}

// MergeCoverage gives one entry for each file. A line is covered if any entry covered it.
func MergeCoverage(entries []Coverage) []Coverage {
	files := map[string]map[int]bool{}
	for _, entry := range entries {
		if files[entry.File] == nil {
			files[entry.File] = map[int]bool{}
		}
		for line, covered := range entry.lines() {
			files[entry.File][line] = files[entry.File][line] || covered
		}
	}
	var merged []Coverage
	for _, file := range slices.Sorted(maps.Keys(files)) {
		entry := Coverage{File: file}
		for _, line := range slices.Sorted(maps.Keys(files[file])) {
			if files[file][line] {
				entry.Covered = append(entry.Covered, line)
			} else {
				entry.Uncovered = append(entry.Uncovered, line)
			}
		}
		merged = append(merged, entry)
	}
	return merged
}

// lines says of each line with code whether it is covered.
func (c Coverage) lines() map[int]bool {
	lines := make(map[int]bool, len(c.Covered)+len(c.Uncovered))
	for _, line := range c.Uncovered {
		lines[line] = false
	}
	for _, line := range c.Covered {
		lines[line] = true
	}
	return lines
}
