package outcome

import (
	"maps"
	"path"
	"slices"
)

// Coverage lists the lines of one of the user's files that hold code, in ascending order.
type Coverage struct {
	File      string             `json:"file"`
	Covered   []int              `json:"covered"`
	Uncovered []int              `json:"uncovered"`
	Functions []FunctionCoverage `json:"functions,omitempty"`
}

// FunctionCoverage says which lines of a file belong to a function.
type FunctionCoverage struct {
	Name  string `json:"name"`
	Lines []int  `json:"lines"` // those that hold code, in ascending order
}

// Lines says of each line with code whether it is covered.
func (c Coverage) Lines() map[int]bool {
	lines := make(map[int]bool, len(c.Covered)+len(c.Uncovered))
	for _, line := range c.Uncovered {
		lines[line] = false
	}
	for _, line := range c.Covered {
		lines[line] = true
	}
	return lines
}

// Tally gathers coverage. A line is covered if any of its code ran.
type Tally map[string]*fileTally

type fileTally struct {
	ran       map[int]bool
	functions map[string]map[int]bool
}

func (t Tally) file(name string) *fileTally {
	if t[name] == nil {
		t[name] = &fileTally{map[int]bool{}, map[string]map[int]bool{}}
	}
	return t[name]
}

// Mark counts one instruction, if it is the user's.
func (t Tally) Mark(at Position, ran bool) {
	if !at.IsUsers() {
		return
	}
	file := t.file(path.Clean(at.File))
	file.ran[at.Line] = file.ran[at.Line] || ran
	if at.Function != "" {
		file.own(at.Function, at.Line)
	}
}

func (f *fileTally) own(function string, lines ...int) {
	if f.functions[function] == nil {
		f.functions[function] = map[int]bool{}
	}
	for _, line := range lines {
		f.functions[function][line] = true
	}
}

// List gives one entry for each file, in order.
func (t Tally) List() (files []Coverage) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		file, entry := t[name], Coverage{File: name}
		for _, line := range slices.Sorted(maps.Keys(file.ran)) {
			if file.ran[line] {
				entry.Covered = append(entry.Covered, line)
			} else {
				entry.Uncovered = append(entry.Uncovered, line)
			}
		}
		for _, function := range slices.Sorted(maps.Keys(file.functions)) {
			entry.Functions = append(entry.Functions, FunctionCoverage{function, slices.Sorted(maps.Keys(file.functions[function]))})
		}
		files = append(files, entry)
	}
	return files
}

// MergeCoverage gives one entry for each file. A line is covered if any entry covered it.
func MergeCoverage(entries []Coverage) []Coverage {
	tally := Tally{}
	for _, entry := range entries {
		file := tally.file(entry.File)
		for line, covered := range entry.Lines() {
			file.ran[line] = file.ran[line] || covered
		}
		for _, function := range entry.Functions {
			file.own(function.Name, function.Lines...)
		}
	}
	return tally.List()
}

// CountLines returns how many lines ran, and how many hold code.
func CountLines(files ...Coverage) (covered, total int) {
	for _, file := range files {
		covered += len(file.Covered)
		total += len(file.Covered) + len(file.Uncovered)
	}
	return covered, total
}
