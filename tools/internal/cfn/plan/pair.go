package plan

import (
	"cmp"
	"slices"
	"strconv"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/decl"
	"rules_hunt/tools/internal/cfn/usage"
)

// slot is a parameter or field, with the evidence for its meaning.
type slot struct {
	name     string
	index    int
	typ      *ctype.Type
	use      usage.Use
	declared decl.Param
	meaning  Meaning // if the user gave one
	given    bool    // the caller supplies it
	private  bool    // it points at a struct whose size no caller knows

	count  *slot // the number of this buffer's elements
	end    *slot // or the pointer just past them
	within *slot // what bounds this number
	isOne  bool  // it multiplies the count
	value  *Value
}

// elem is what the slot points at or is an array of, or nil.
func (s *slot) elem() *ctype.Type {
	if s.typ.Is(ctype.Pointer, ctype.Array) {
		return s.typ.Bare().Elem
	}
	return nil
}

func (s *slot) isFlexible() bool { return s.typ.Is(ctype.Array) && s.typ.Bare().Len == ctype.Flexible }

// isNumber allows for a length that is passed by address, so that the function can change it.
func (s *slot) isNumber() bool {
	t := s.typ
	if t.Pointee() != nil && s.use.Has(usage.Read) && !s.use.Has(usage.Indexed) && !t.Pointee().IsByte() {
		t = t.Pointee()
	}
	return t.Is(ctype.Integer) && !t.IsChar() && s.meaning != IsAny && !s.given
}

func (s *slot) isSize() bool { return s.isNumber() && sizeWords.in(s.name) }

// mayBeBuffer leaves out what an attribute or the user has settled, and a struct that is never subscripted.
func (s *slot) mayBeBuffer() bool {
	elem := s.elem()
	switch {
	case elem == nil || s.given || s.isSize() || elem.Is(ctype.Func) || IsStream(elem) || s.use.Has(usage.Opened):
		return false
	case s.count != nil || s.declared.Fixed > 0 || s.declared.Single || s.meaning != "":
		return false
	case elem.Is(ctype.Pointer): // otherwise the function hands one pointer out through it
		return s.use.Has(usage.Indexed) || s.declared.Array || s.isFlexible() || s.name == "argv" || elem.IsConst()
	case elem.Is(ctype.Struct, ctype.Union):
		return !elem.Bare().Opaque && !s.private && (s.use.Has(usage.Indexed) || s.declared.Array || s.isFlexible())
	}
	return true
}

func (s *slot) isText() bool { return s.elem().IsChar() && s.use.Has(usage.Terminated) }

// grouping is the planning of one list of parameters or fields.
type grouping struct {
	scope
	owner    string
	function *ctype.Function // nil for fields
	slots    []*slot
	group    Group
	guesses  []string
}

func (g *grouping) find(test func(*slot) bool) *slot {
	if at := slices.IndexFunc(g.slots, test); at >= 0 {
		return g.slots[at]
	}
	return nil
}

func (g *grouping) named(name string) *slot {
	return g.find(func(s *slot) bool { return s.name == name })
}

// at is a slot without a type past either end.
func (g *grouping) at(index int) *slot {
	if index < 0 || index >= len(g.slots) {
		return &slot{typ: &ctype.Type{}}
	}
	return g.slots[index]
}

func (g *grouping) isCount(number *slot) bool {
	return g.find(func(s *slot) bool { return s.count == number }) != nil
}

// state applies what the user has said.
func (g *grouping) state(names ...string) {
	for _, said := range g.statementsAbout(names...) {
		s := g.named(said.Member)
		switch {
		case said.Condition != "":
			g.group.Conditions, g.guesses = append(g.group.Conditions, said.Condition), append(g.guesses, said.Condition+", as stated")
		case s == nil:
		case said.Meaning == IsNullable || said.Meaning == IsNonNull:
			s.declared.Nullable, s.declared.NonNull = said.Meaning == IsNullable, said.Meaning == IsNonNull
		default:
			s.meaning, s.count = said.Meaning, g.named(said.Count)
			s.declared.Fixed, _ = strconv.ParseInt(said.Count, 10, 32) // 0 for a name
		}
	}
}

// pairByName gives each pointer the size that is named for it, and each range its end.
func (g *grouping) pairByName() {
	for _, s := range g.slots {
		next := g.at(s.index + 1)
		if !s.mayBeBuffer() && !s.typ.Is(ctype.Pointer) {
			continue
		}
		if s.meaning == "" && next.meaning == "" && !s.given && s.typ.Is(ctype.Pointer) && next.typ.Is(ctype.Pointer) &&
			next.elem().Bare() == s.elem().Bare() && endWords.in(next.name) && (s.mayBeBuffer() || next.use.Has(usage.Indexed)) {
			s.end, next.given = next, true
		} else if s.mayBeBuffer() {
			s.count = g.largest(func(number *slot) bool { return isAbout(sizeWords.subject(number.name), s.name) })
		}
	}
}

// largest prefers a capacity to a length, and a size to any other word.
func (g *grouping) largest(test func(*slot) bool) *slot {
	for _, v := range []vocabulary{capacityWords, {"size"}, sizeWords} {
		if number := g.find(func(s *slot) bool { return s.isSize() && v.in(s.name) && test(s) }); number != nil {
			return number
		}
	}
	return nil
}

// pairParameters gives the other pointers the number beside them.
func (g *grouping) pairParameters() {
	g.pairByName()
	named := slices.DeleteFunc(slices.Clone(g.slots), func(number *slot) bool { return !g.isCount(number) })
	for _, s := range g.slots {
		if !s.mayBeBuffer() || s.end != nil {
			continue
		}
		next, previous := g.at(s.index+1), g.at(s.index-1)
		walks := (s.use.Has(usage.Indexed) || s.declared.Array) && !s.isText()
		switch {
		case slices.Contains(named, next) && !walks:
		case s.isText() && previous.count == next: // strlcpy(to, from, size)
		case next.isSize() && (sizeWords.subject(next.name) == "" || walks || s.use.Has(usage.Kept) && !s.isText()),
			next.isNumber() && next.typ.Named("size_t", "std::size_t") && walks && !isPlace(next.name):
			s.count = next
			if factor := g.at(s.index + 2); factor.isSize() && s.elem().Is(ctype.Void) && !g.at(s.index+3).mayBeBuffer() {
				factor.isOne = true // fread(to, size, count)
			}
		case walks && next.isNumber() && next.use.Has(usage.Counts) && g.find((*slot).isSize) == nil:
			s.count = next
		case previous.isSize() && !g.isCount(previous) && !s.isText() && (walks || sizeWords.subject(previous.name) == ""):
			s.count = previous
		case walks || s.elem().IsChar() && !s.elem().IsConst() && s.use.Has(usage.Written):
			s.count = g.find(func(number *slot) bool { return number.index > s.index && number.isSize() })
			if s.count == nil && walks {
				s.count = cmp.Or(g.find((*slot).isSize), g.find(func(number *slot) bool { return number.isNumber() && number.use.Has(usage.Counts) }))
			}
		}
	}
	g.boundLengths(sizeWords)
	if buffer := g.find(func(s *slot) bool { return s.count != nil }); buffer != nil {
		for _, s := range g.slots { // how much of the buffer an earlier call has had
			if s.isSize() && earlierWords.in(s.name) && !g.isCount(s) {
				s.within = buffer.count
			}
		}
	}
}

func isPlace(name string) bool { return indexWords.in(name) || positionWords.in(name) }

// pairFields gives a struct's plain sizes to the buffers that have none of their own.
func (g *grouping) pairFields() {
	g.pairByName()
	isPlain := func(number *slot) bool { return sizeWords.subject(number.name) == "" }
	open := slices.DeleteFunc(slices.Clone(g.slots), func(s *slot) bool { return !s.mayBeBuffer() || s.end != nil })
	for _, s := range open {
		beside := g.at(s.index+1).isSize() || g.at(s.index-1).isSize()
		if len(open) == 1 && (beside || !s.isText()) || !s.isText() && (s.use.Has(usage.Indexed) || s.isFlexible() || beside && s.typ.Is(ctype.Pointer)) {
			s.count = g.largest(isPlain)
		}
	}
	g.boundLengths(slices.Concat(sizeWords, positionWords, indexWords))
}

// boundLengths keeps a length within its capacity, and a position within its length.
func (g *grouping) boundLengths(v vocabulary) {
	for _, buffer := range g.slots {
		limit := buffer.count
		if limit == nil || g.function != nil && !capacityWords.in(limit.name) && limit.name != "size" {
			continue
		}
		for _, kind := range []vocabulary{lengthWords, positionWords, indexWords} {
			outer := limit
			for _, s := range g.slots {
				subject := v.subject(s.name)
				related := subject == v.subject(buffer.count.name) || isAbout(subject, buffer.name)
				if !s.isNumber() || !kind.in(s.name) || !v.in(s.name) || !related || g.isCount(s) || s.isOne || s.within != nil {
					continue
				}
				if indexWords.in(s.name) { // a ring's ends go round all of it
					s.within = buffer.count
				} else if s.within = outer; lengthWords.in(s.name) {
					limit = s
				}
			}
		}
	}
}
