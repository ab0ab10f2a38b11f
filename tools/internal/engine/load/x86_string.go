package load

import "rules_hunt/tools/internal/engine/code"

// A stringComparison is one of SSE4.2's. Each string is the first lanes of a vector.
type stringComparison struct {
	alu
	control          uint64
	set, text        []code.Operand
	inSet, inText    []code.Operand // whether each lane lies within its string
	truth, positions alu
}

// The fields of a comparison's immediate.
const (
	wordLanes, signedLanes                             = 1, 2
	matchKind, anyOf, inRanges, eachEqual, asSubstring = 12, 0, 4, 8, 12
	negateMatches, onlyWithinText, fromTheTop          = 16, 32, 64
)

func x86Strings() map[string]x86Intrinsic {
	table := map[string]x86Intrinsic{}
	for name, answer := range map[string]func(*stringComparison) []code.Operand{
		"i": (*stringComparison).index, "m": (*stringComparison).mask,
		"ic": func(s *stringComparison) []code.Operand { return s.flag(s.anyMatch()) },
		"io": func(s *stringComparison) []code.Operand { return s.flag(s.matches()[0]) },
		"is": func(s *stringComparison) []code.Operand { return s.flag(s.truth.not(s.inSet[len(s.set)-1])) },
		"iz": func(s *stringComparison) []code.Operand { return s.flag(s.truth.not(s.inText[len(s.text)-1])) },
		"ia": func(s *stringComparison) []code.Operand {
			return s.flag(s.truth.do(code.And, s.inText[len(s.text)-1], s.truth.not(s.anyMatch())))
		},
	} {
		table["pcmpistr"+name+"128"] = func(x *x86Call) []code.Operand {
			s := x.compareStrings(x.a, x.b)
			s.inSet, s.inText = s.beforeZero(s.set), s.beforeZero(s.text)
			return answer(s)
		}
		table["pcmpestr"+name+"128"] = func(x *x86Call) []code.Operand {
			s := x.compareStrings(x.a, x.c)
			s.inSet, s.inText = s.within(x.b[0]), s.within(x.scalar(x.call.Operand(3)))
			return answer(s)
		}
	}
	return table
}

func (x *x86Call) compareStrings(set, text []code.Operand) *stringComparison {
	width := int32(8) << (x.immediate() & wordLanes)
	return &stringComparison{
		alu: x.in.sized(width), truth: x.in.sized(1), positions: x.in.sized(32), control: x.immediate(),
		set: x.regroup(set, 8, width), text: x.regroup(text, 8, width),
	}
}

func (s *stringComparison) beforeZero(lanes []code.Operand) (valid []code.Operand) {
	going := code.Literal(1)
	for _, lane := range lanes {
		going = s.truth.do(code.And, going, s.do(code.Ne, lane, code.Literal(0)))
		valid = append(valid, going)
	}
	return valid
}

func (s *stringComparison) within(length code.Operand) (valid []code.Operand) {
	length = s.positions.apply(code.Abs, length, code.Operand{})
	for i := range s.text {
		valid = append(valid, s.positions.do(code.Ult, code.Literal(uint64(i)), length))
	}
	return valid
}

func (s *stringComparison) both(a, b code.Operand) code.Operand { return s.truth.do(code.And, a, b) }

// matchAt says whether the text matches at one lane, before any negation.
func (s *stringComparison) matchAt(at int) code.Operand {
	count, truth := len(s.set), s.truth
	equal := func(i, j int) code.Operand { return s.do(code.Eq, s.set[i], s.text[j]) }
	switch s.control & matchKind {
	case anyOf:
		return s.both(s.inText[at], truth.fold(code.Or, count, func(i int) code.Operand { return s.both(s.inSet[i], equal(i, at)) }))
	case inRanges:
		atMost := code.Ule
		if s.control&signedLanes != 0 {
			atMost = code.Sle
		}
		return s.both(s.inText[at], truth.fold(code.Or, count/2, func(i int) code.Operand {
			return s.both(s.inSet[2*i+1], s.both(s.do(atMost, s.set[2*i], s.text[at]), s.do(atMost, s.text[at], s.set[2*i+1])))
		}))
	case eachEqual:
		return truth.pick(s.inSet[at], s.both(s.inText[at], equal(at, at)), truth.not(s.inText[at]))
	default:
		return truth.fold(code.And, count-at, func(i int) code.Operand {
			return truth.do(code.Or, truth.not(s.inSet[i]), s.both(s.inText[at+i], equal(i, at+i)))
		})
	}
}

func (s *stringComparison) matches() []code.Operand {
	matches := make([]code.Operand, len(s.text))
	for at := range matches {
		switch matches[at] = s.matchAt(at); s.control & (negateMatches | onlyWithinText) {
		case negateMatches:
			matches[at] = s.truth.not(matches[at])
		case negateMatches | onlyWithinText:
			matches[at] = s.truth.do(code.Xor, matches[at], s.inText[at])
		}
	}
	return matches
}

func (s *stringComparison) anyMatch() code.Operand {
	matches := s.matches()
	return s.truth.fold(code.Or, len(matches), func(i int) code.Operand { return matches[i] })
}

func (s *stringComparison) flag(truth code.Operand) []code.Operand {
	return one(s.positions.from(s.truth, truth))
}

// index is that of the first or the last match, or the number of lanes if there is none.
func (s *stringComparison) index() []code.Operand {
	matches := s.matches()
	found := code.Literal(uint64(len(matches)))
	for at := range matches {
		if s.control&fromTheTop == 0 {
			at = len(matches) - 1 - at
		}
		found = s.positions.pick(matches[at], code.Literal(uint64(at)), found)
	}
	return one(found)
}

// mask has a bit for each match, or a whole lane.
func (s *stringComparison) mask() []code.Operand {
	matches := s.matches()
	if s.control&fromTheTop != 0 {
		for i, match := range matches {
			matches[i] = s.spread(match)
		}
		return s.d.regroup(matches, s.width, 8)
	}
	bytes := make([]code.Operand, halfBits/8)
	copy(bytes, s.d.regroup(matches, 1, 8))
	return bytes
}
