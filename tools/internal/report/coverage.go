package report

import (
	"cmp"
	"fmt"
	"slices"

	"rules_hunt/tools/internal/outcome"
)

// share is how much of a file or function ran.
type share struct {
	Name           string
	Covered, Total int
	Functions      []share // of a file, those with the most lines left first
}

// percent is rounded down, so that only all is 100.
func (s share) percent() int { return 100 * s.Covered / max(s.Total, 1) }

// Words is as in "17 of 20 lines (85%)".
func (s share) Words() string {
	return fmt.Sprintf("%s of %s (%d%%)", grouped(s.Covered), count(s.Total, "line"), s.percent())
}

func mostLeftFirst(a, b share) int { return cmp.Compare(b.Total-b.Covered, a.Total-a.Covered) }

func (r *Report) totalShare() (all share) {
	all.Covered, all.Total = outcome.CountLines(r.Coverage...)
	return all
}

// fileShares lists the files, those with the most lines left first.
func (r *Report) fileShares() (files []share) {
	for _, entry := range r.Coverage {
		file, ran := share{Name: Plain(entry.File)}, entry.Lines()
		file.Covered, file.Total = outcome.CountLines(entry)
		for _, function := range entry.Functions {
			row := share{Name: Plain(function.Name), Total: len(function.Lines)}
			for _, line := range function.Lines {
				if ran[line] {
					row.Covered++
				}
			}
			file.Functions = append(file.Functions, row)
		}
		slices.SortStableFunc(file.Functions, mostLeftFirst)
		files = append(files, file)
	}
	slices.SortStableFunc(files, mostLeftFirst)
	return files
}

// unreached is a run of lines in one function, none of which ran.
type unreached struct {
	file, function     string
	first, last, lines int
}

// shownUnreached is how many of the largest such parts people are shown.
const shownUnreached = 5

// unreachedFacts names the largest parts of the program that never ran.
func (r *Report) unreachedFacts() (facts []fact) {
	var parts []unreached
	for _, entry := range r.Coverage {
		ran := entry.Lines()
		for _, function := range entry.Functions {
			for i, line := range function.Lines {
				if ran[line] {
					continue
				}
				if i == 0 || ran[function.Lines[i-1]] {
					parts = append(parts, unreached{file: entry.File, function: function.Name, first: line})
				}
				parts[len(parts)-1].last = line
				parts[len(parts)-1].lines++
			}
		}
	}
	slices.SortStableFunc(parts, func(a, b unreached) int { return cmp.Compare(b.lines, a.lines) })
	for _, part := range parts[:min(len(parts), shownUnreached)] {
		place := fmt.Sprintf("%s:%d", part.file, part.first)
		if part.last > part.first {
			place += fmt.Sprintf("-%d", part.last)
		}
		facts = append(facts, fact{"never reached", Plain(fmt.Sprintf("%s in %s (%s)", place, part.function, count(part.lines, "line")))})
	}
	return facts
}

// Headline is the verdict, its bounds and the lines covered, on one line.
func (r *Report) Headline() string {
	line := Plain(string(r.Verdict)) + ": " + r.summary()
	if all := r.totalShare(); all.Total > 0 {
		line += "; covered " + all.Words()
	}
	return line
}

// The terminal shows this many files, and of each this many functions that have lines left.
const shownFiles, shownFunctions = 8, 3

// coverage is left out of the page where every line ran.
func (p *textPage) coverage(r *Report) {
	all, files := r.totalShare(), r.fileShares()
	if all.Covered == all.Total {
		return
	}
	var facts []fact
	for _, file := range files[:min(len(files), shownFiles)] {
		facts = append(facts, fact{file.Name, file.Words()})
		for _, function := range file.Functions[:min(len(file.Functions), shownFunctions)] {
			if function.Covered < function.Total {
				facts = append(facts, fact{"  " + function.Name, function.Words()})
			}
		}
	}
	fmt.Fprintln(p, "coverage of the code that the entry can call:")
	p.facts(facts)
	p.facts(r.unreachedFacts())
	p.WriteByte('\n')
}
