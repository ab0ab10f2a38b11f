package search

import (
	"bytes"
	"slices"

	"rules_hunt/tools/internal/prove/check"
	"rules_hunt/tools/internal/prove/term"
)

// The limits on suggested inputs: the length of one, and of all together.
const longestSuggested, maxSuggestedBytes, maxSuggested = 4 << 20, 24 << 20, 24

// suggest builds inputs from the shortest example in which the open check fails. The example shows
// one turn of each loop, so the rest is filled in by guesses, and only a native run can tell.
func (s *searcher) suggest(open check.Condition, held []*candidate) (inputs [][]byte) {
	if open.Kind != check.Safe || s.derived.Input == nil {
		return nil
	}
	t, solver, size := s.derived.Table, s.solver(), s.derived.Input.Size
	offsets, contents := s.derived.InputBytes()
	counters, lengths := s.counters()
	wanted := slices.Concat([]*term.Term{size}, offsets, contents, counters)
	solver.Push()
	defer solver.Pop()
	solver.Assert(open.Guard.And(open.Holds.Not()))
	solver.Mention(wanted...)
	possible := func(length int64) bool {
		return solver.Check(quickQuery, append(switchedOn(held), size.Le(t.Int(length)))...) == term.Possible
	}
	if !possible(longestSuggested) || !possible(least(0, longestSuggested, possible)) {
		return nil
	}
	values := solver.Values(wanted)
	if values == nil {
		return nil
	}
	shortest := values[size].Int64()
	lengths = append([]int64{shortest}, lengths...)
	for _, counter := range counters {
		if n := values[counter]; n.Sign() > 0 && n.BitLen() > 6 && n.BitLen() < 23 {
			lengths = include(include(lengths, n.Int64()+2), 4*n.Int64()+8)
		}
	}
	var read []byte
	for _, content := range contents {
		read = append(read, byte(values[content].Int64()))
	}
	total := 0
	for _, length := range lengths {
		for _, pattern := range slices.Concat([][]byte{read, {'A'}, {0}, {0xff}, {1}}, s.comparedBytes()) {
			if len(pattern) == 0 || length < shortest || length > longestSuggested || len(inputs) == maxSuggested {
				continue
			}
			input := bytes.Repeat(pattern, int(length)/len(pattern)+1)[:length]
			for i, offset := range offsets {
				if at := values[offset]; at.Sign() >= 0 && at.IsInt64() && at.Int64() < length && (offset.IsConst() || length == shortest) {
					input[at.Int64()] = read[i]
				}
			}
			if total += len(input); total <= maxSuggestedBytes && !slices.ContainsFunc(inputs, func(other []byte) bool { return bytes.Equal(other, input) }) {
				inputs = append(inputs, input)
			}
		}
	}
	return inputs
}

// counters lists what the loops count, and lengths that would make the narrow ones wrap.
func (s *searcher) counters() (counters []*term.Term, lengths []int64) {
	for _, site := range s.derived.Sites {
		for i := range site.Head.Cells {
			cell := site.Plan.Cells[i]
			counters = append(counters, site.Evaluate(check.Now{Cell: i, As: s.reading(site, i, cell)}, site.Head))
			if bits := site.Bits(cell.Place); bits == 8 || bits == 16 {
				lengths = include(lengths, 1<<bits+2)
			}
		}
	}
	return counters, lengths
}

// comparedBytes lists a few characters that the program looks for.
func (s *searcher) comparedBytes() (patterns [][]byte) {
	for _, c := range s.notes.whole.characters {
		if c != 0 && len(patterns) < 3 {
			patterns = append(patterns, []byte{byte(c)})
		}
	}
	return patterns
}
