package exec

import (
	"cmp"
	"slices"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/outcome"
)

// growCoverage makes room for the segments decoded so far.
func (l *lane) growCoverage() {
	if missing := l.program.Segments() - len(l.hits); missing > 0 {
		l.hits = append(l.hits, make([]int64, missing)...)
		l.reached = append(l.reached, make([]bool, missing)...)
	}
}

// enterFirst notes a segment that this lane runs for the first time.
func (l *lane) enterFirst(in *code.Instr) {
	if !l.reached[in.Then] {
		l.reached[in.Then], l.state.coveredNew = true, true
		if seed := l.state.seed; seed != nil {
			seed.noteNewCode()
		}
		body := l.state.frame.body
		l.newSegments = append(l.newSegments, segment{in.Then, len(body.Segments[in.Then-body.FirstSegment])})
	}
}

// countMidway corrects the counts for a path that begins or ends inside a segment.
func (l *lane) countMidway(f *frame, paths int64) {
	if in := f.instr(); !isEnter(in) {
		l.midway[in] += paths
	}
}

// shareCoverage tells every lane what the others reached.
func (e *Engine) shareCoverage() {
	for _, l := range e.lanes {
		l.growCoverage()
	}
	e.covered = append(e.covered, make([]bool, len(e.lanes[0].hits)-len(e.covered))...)
	for _, l := range e.lanes {
		for _, s := range l.newSegments {
			if !e.covered[s.number] {
				e.covered[s.number] = true
				e.coveredSites += uint64(s.size)
			}
			for _, other := range e.lanes {
				other.reached[s.number] = true
			}
		}
		l.newSegments = l.newSegments[:0]
	}
}

// coverage counts how often each instruction of each defined function ran.
func (e *Engine) coverage() (functions []FunctionCoverage) {
	midway := map[*code.Instr]int64{}
	for _, l := range e.lanes {
		l.growCoverage()
		for in, paths := range l.midway {
			midway[in] += paths
		}
	}
	for _, f := range e.program.Functions {
		if !f.Defined {
			continue
		}
		lines := e.program.Lines(f)
		counts := make([]uint64, len(lines))
		if body := f.Body.Load(); body != nil {
			e.countSites(body, midway, counts)
		}
		functions = append(functions, FunctionCoverage{f.Name, lines, counts})
	}
	return functions
}

func (e *Engine) countSites(body *code.Body, midway map[*code.Instr]int64, counts []uint64) {
	var sites []int32 // what is left of the current segment
	var runs int64
	flush := func(count int) {
		for _, site := range sites[:count] {
			counts[site] = uint64(max(runs, 0))
		}
		sites = sites[count:]
	}
	for pc := range body.Code {
		in := &body.Code[pc]
		if isEnter(in) {
			flush(len(sites))
			sites, runs = body.Segments[in.Then-body.FirstSegment], 0
			for _, l := range e.lanes {
				runs += l.hits[in.Then]
			}
		} else if change := midway[in]; change != 0 {
			flush(slices.Index(sites, in.Site) + 1)
			runs += change
		}
	}
	flush(len(sites))
}

// Lines sums up which lines of the user's code ran.
func Lines(functions []FunctionCoverage) []outcome.Coverage {
	tally := outcome.Tally{}
	for _, function := range functions {
		for i, at := range function.Lines {
			at.Function = cmp.Or(at.Function, function.Name)
			tally.Mark(at, function.Counts[i] > 0)
		}
	}
	return tally.List()
}
