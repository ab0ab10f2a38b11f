package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/usage"
)

// plan gives each slot its value: first the buffers, which settle the numbers that count them.
func (g *grouping) plan() (Group, error) {
	if g.function != nil {
		g.pairParameters()
	} else {
		g.pairFields()
	}
	for _, s := range g.slots {
		if s.count != nil || s.end != nil {
			if err := g.planBuffer(s); err != nil {
				return Group{}, g.blame(s, err)
			}
		}
	}
	for _, s := range slices.Concat(g.slots, g.slots) { // a bound may come after what it bounds
		if s.within != nil && s.within.value != nil && s.value == nil {
			g.planBounded(s)
		}
	}
	for _, s := range g.slots {
		if s.value == nil && !s.given {
			var err error
			if s.value, err = g.planAlone(s); err != nil {
				return Group{}, g.blame(s, err)
			}
		}
		if s.value != nil {
			g.group.Members = append(g.group.Members, &Member{s.name, s.index, s.value})
		}
	}
	for i, m := range g.group.Members {
		if m.Value.Kind == End {
			m.Value.Start = g.group.Members[i-1]
		}
	}
	if len(g.making) == 0 || g.function == nil {
		g.guess(g.owner, g.guesses...)
	}
	return g.group, nil
}

func (g *grouping) blame(s *slot, err error) error {
	if g.function == nil {
		return fmt.Errorf("the field %s of %s: %w", s.name, g.owner, err)
	}
	return fmt.Errorf("parameter %s: %w", s.name, err)
}

func (g *grouping) say(s *slot, format string, args ...any) {
	text := s.name + " " + fmt.Sprintf(format, args...)
	if s.value != nil && s.value.Nullable {
		text += ", or is null"
	}
	g.guesses = append(g.guesses, text)
}

// countOf makes a slot hold a count, or gives the count that it holds.
func (g *grouping) countOf(number *slot, most int64) *Count {
	if number.value == nil {
		count := &Count{Member: number.name, Max: most}
		g.group.Counts = append(g.group.Counts, count)
		number.value = &Value{Kind: Length, Type: number.typ, Count: count}
		if target := number.typ.Pointee(); target != nil {
			number.value = &Value{Kind: Object, Type: number.typ, Count: count, Elem: &Value{Kind: Length, Type: target, Count: count}}
		}
	}
	count := number.value.Count
	count.Max = min(count.Max, most, greatest(cmp.Or(number.typ.Pointee(), number.typ)))
	return count
}

func greatest(t *ctype.Type) int64 {
	bits := min(8*t.SizeOf(), 32)
	if t.Bare().Signed {
		bits--
	}
	return 1<<bits - 1
}

func (g *grouping) planBuffer(s *slot) error {
	if s.typ.Is(ctype.Array) && !s.isFlexible() {
		g.say(s.count, "is at most %d, the size of %s", g.countOf(s.count, s.typ.Bare().Len).Max, s.name)
		return nil
	}
	if g.function == nil && !s.use.Has(usage.Loaded) && !s.isFlexible() {
		s.value = &Value{Kind: Zero, Type: s.typ}
		if s.end != nil {
			s.end.given = false
		}
		return nil
	}
	elem, most, err := g.elements(s.elem(), g.function == nil)
	if err != nil {
		return err
	}
	// An empty buffer is the only one that may be null.
	s.value = &Value{Kind: Buffer, Type: s.typ, Elem: elem, Nullable: s.mayBeNull(), Sentinel: s.name == "argv"}
	if s.end != nil {
		s.value.Count = &Count{Member: s.name, Max: most}
		g.group.Counts, s.end.value = append(g.group.Counts, s.value.Count), &Value{Kind: End, Type: s.end.typ}
		g.say(s, "has 0 to %d elements, up to %s", most, s.end.name)
	} else {
		s.value.Count = g.countOf(s.count, most)
		g.say(s, "has exactly %s elements, 0 to %d", s.count.name, s.value.Count.Max)
	}
	if s.isFlexible() {
		s.value.Kind, s.value.Nullable, s.value.Count.Trailing = Array, false, true
	}
	s.value.Count.Forked = s.value.Count.Forked || elem.Kind != Any || s.isFlexible()
	return nil
}

func (s *slot) mayBeNull() bool {
	return s.typ.Is(ctype.Pointer) && s.name != "this" && (s.declared.Nullable || s.use.Has(usage.Tested) && !s.declared.NonNull)
}

func (g *grouping) planBounded(s *slot) {
	outer := s.within.value.Count
	count := g.countOf(s, outer.Max)
	if count.Within, count.Strict = outer, indexWords.in(s.name); count.Strict {
		g.say(s, "is below %s", s.within.name)
	} else {
		g.say(s, "is at most %s", s.within.name)
	}
}

// preparedSize bounds a size that is given to a maker or a step, which is hunted in full on its own.
const preparedSize = 255

func (g *grouping) planAlone(s *slot) (*Value, error) {
	switch {
	case s.meaning == IsAny:
		return &Value{Kind: Any, Type: s.typ}, nil
	case g.function == nil && strings.HasPrefix(s.name, "_") && !strings.HasPrefix(s.name, "__") && s.meaning == "" && s.typ.Is(ctype.Integer, ctype.Enum):
		g.say(s, "is private, and zero")
		return &Value{Kind: Zero, Type: s.typ}, nil
	case s.isOne:
		g.say(s, "is 1")
		return &Value{Kind: One, Type: s.typ}, nil
	case s.isFlexible():
		if s.use.Has(usage.Loaded) {
			return nil, untold("the number of its elements")
		}
		return &Value{Kind: Zero, Type: s.typ}, nil
	case s.typ.Pointee() != nil:
		return g.planPointer(s)
	case s.typ.Is(ctype.Array) && s.isText():
		g.say(s, "ends in a zero byte")
		return &Value{Kind: Characters, Type: s.typ}, nil
	case s.typ.Is(ctype.Integer) && g.function != nil && slices.Contains(words(s.name), "fd"):
		g.say(s, "is an open file")
		return &Value{Kind: Descriptor, Type: s.typ}, nil
	case s.isSize() && g.function != nil && len(g.making) > 0:
		g.countOf(s, preparedSize)
		return s.value, nil
	case s.typ.Is(ctype.Float) && g.function != nil && len(g.making) > 0:
		return &Value{Kind: Moderate, Type: s.typ}, nil
	case g.function == nil && s.typ.HasPointer() && !s.use.Has(usage.Loaded) && !s.typ.Is(ctype.Struct):
		return &Value{Kind: Zero, Type: s.typ}, nil
	}
	return g.value(s.typ, true)
}

// untold is the reason for a skip that the user can mend.
func untold(what string) error {
	return fmt.Errorf("%s cannot be told; state it with --assume", what)
}
