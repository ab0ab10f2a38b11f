package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/decl"
	"rules_hunt/tools/internal/cfn/usage"
)

// lifecycle is the functions that begin, change and end the objects of one type.
type lifecycle struct {
	record     *ctype.Type
	creators   []*ctype.Function // they allocate one
	lenders    []*ctype.Function // they hand out one that something else owns
	inPlace    []*ctype.Function // they set up the caller's
	destroyers []*ctype.Function
	changers   []*ctype.Function
	byFields   bool // the user wants none of them used
}

func (l *lifecycle) isCreated() bool {
	return len(l.creators) > 0 && len(l.destroyers) > 0 && !l.record.Guarded
}

// isBuilt also takes a struct that has only an initialiser, if its fields can disagree with each other.
func (l *lifecycle) isBuilt() bool {
	hasParts := l.record.Holds(func(t *ctype.Type) bool { return t.Is(ctype.Pointer, ctype.Array) })
	return len(l.inPlace) > 0 && (l.record.Guarded || len(l.destroyers) > 0 || hasParts) && !l.record.Abstract && !l.record.VirtualBases
}

func pointsAt(t, record *ctype.Type) bool { return t.Pointee() != nil && t.Pointee().Bare() == record }

func (p *Planner) lifecycleOf(record *ctype.Type) *lifecycle {
	if l := p.lifecycle[record]; l != nil {
		return l
	}
	l := &lifecycle{record: record}
	p.lifecycle[record] = l
	l.byFields = slices.ContainsFunc(p.statementsAbout(p.namesOf(record)...), func(s Statement) bool { return s.Meaning == byFields })
	for _, f := range p.library.Functions {
		if list := p.partIn(l, f); list != nil && !l.byFields {
			*list = append(*list, f)
		}
	}
	return l
}

// partIn gives the list that a function belongs in, if any.
func (p *Planner) partIn(l *lifecycle, f *ctype.Function) *[]*ctype.Function {
	takes := slices.DeleteFunc(slices.Clone(f.Params), func(param ctype.Param) bool { return !pointsAt(param.Type, l.record) })
	isFirst := len(takes) == 1 && pointsAt(f.Params[0].Type, l.record)
	switch {
	case len(takes) == 0 && !f.Result.Is(ctype.Reference) && pointsAt(f.Result, l.record):
		if p.Callable(f) && p.library.Code.Allocates(f.Symbol) {
			return &l.creators
		} else if p.Callable(f) {
			return &l.lenders
		}
	case len(takes) == 0:
		if at := outputOf(f, l.record); at >= 0 && p.Callable(f) && !p.uses(f)[at].Has(usage.Read) && (createWords.in(f.Name) || initWords.in(f.Name)) {
			return &l.creators
		}
	case !isFirst || takes[0].Type.Pointee().IsConst() || !p.Callable(f):
	case f.Role == ctype.Constructor:
		if l.record.Guarded {
			return &l.inPlace
		}
	case p.destroys(f, 0):
		if len(f.Params) == 1 {
			return &l.destroyers
		}
	case f.Role == ctype.Free && !l.record.Guarded && initWords.in(f.BaseName()) && p.uses(f)[0].Has(usage.Written):
		return &l.inPlace
	case p.library.Code.Changes(f.Symbol):
		return &l.changers
	}
	return nil
}

// outputOf finds the parameter through which a function hands out an object, or gives -1.
func outputOf(f *ctype.Function, record *ctype.Type) int {
	return slices.IndexFunc(f.Params, func(param ctype.Param) bool {
		return param.Type.Pointee() != nil && pointsAt(param.Type.Pointee(), record)
	})
}

// destroys says whether a function may end the life of the object that a parameter points at.
func (p *Planner) destroys(f *ctype.Function, param int) bool {
	if f.Role != ctype.Free {
		return f.Role == ctype.Destructor || p.uses(f)[param].Has(usage.Freed)
	}
	return p.uses(f)[param].Has(usage.Freed) || len(f.Params) == 1 && destroyWords.in(f.BaseName())
}

// isPrivate says whether the hunted function's header leaves a struct opaque, so that no caller can fill one in.
func (s scope) isPrivate(l *lifecycle) bool {
	isSource := slices.ContainsFunc(s.library.Declarations, func(d decl.Declarations) bool { return len(d.Headers) > 0 && d.Headers[0] == l.record.File })
	return isSource && !l.byFields && slices.ContainsFunc(s.library.Declared(s.hunted), func(d decl.Function) bool { return !d.Defined && d.File != s.hunted.File })
}

// family keeps the functions that are named most like the hunted one, as deflateInit is like deflateParams.
// It also gives the letters that they share.
func (s scope) family(functions []*ctype.Function, verbs vocabulary) ([]*ctype.Function, string) {
	hunted, best := strings.Join(words(s.hunted.Name), ""), ""
	stem := func(f *ctype.Function) string {
		before, _, _ := verbs.cut(f.Name)
		return before
	}
	for _, f := range functions {
		if strings.HasPrefix(hunted, stem(f)) && len(stem(f)) > len(best) {
			best = stem(f)
		}
	}
	return slices.DeleteFunc(slices.Clone(functions), func(f *ctype.Function) bool { return best != "" && stem(f) != "" && stem(f) != best }), best
}

// Limits on the functions that prepare an object, since their choices multiply.
const mostMakers, mostLenders, mostSteps, mostSequences = 16, 2, 8, 64

// handle plans an object that one of the makers makes.
func (s scope) handle(kind Kind, t *ctype.Type, makers []*ctype.Function) (*Value, error) {
	record, isOutermost := t.Bare(), len(s.making) == 0
	if slices.Contains(s.making, record) || len(s.making) >= s.Depth {
		return nil, fmt.Errorf("making %s takes another such object", record)
	}
	s.making = append(slices.Clip(s.making), record)
	made, h := s.lifecycleOf(record), &Handle{}
	makers, stem := s.family(makers, slices.Concat(initWords, createWords))
	var failure error
	for _, f := range s.simplest(makers) {
		if call, err := s.maker(kind, f, record); err != nil {
			failure = cmp.Or(failure, fmt.Errorf("%s is made by %s, which cannot be called: %w", record, f.Name, err))
		} else if len(h.Makers) < mostMakers {
			h.Makers = append(h.Makers, call)
		}
	}
	if len(h.Makers) == 0 {
		return nil, failure
	}
	if isOutermost {
		s.addSteps(h, made.changers, stem)
	}
	destroyers, _ := s.family(made.destroyers, destroyWords)
	if slices.Contains(made.lenders, h.Makers[0].Function) {
		h.Makers, destroyers = h.Makers[:min(len(h.Makers), mostLenders)], nil
	}
	for _, f := range destroyers { // one that frees the object itself suits only those that the library allocated
		if h.Release == nil && (s.uses(f)[0].Has(usage.Freed) == (kind == Created) || kind == Created && len(destroyers) == 1) {
			h.Release = f
		}
	}
	s.guess(t.Unqualified().String(), s.describe(h))
	return &Value{Kind: kind, Type: t, Handle: h}, nil
}

// simplest orders functions by the cost of their arguments, and leaves out each that another one only wraps.
func (s scope) simplest(functions []*ctype.Function) []*ctype.Function {
	cost := func(f *ctype.Function) (sum int) {
		for _, param := range f.Params {
			if sum++; param.Type.Pointee() != nil {
				sum++
			}
			if cmp.Or(param.Type.Pointee(), param.Type).Is(ctype.Float) {
				sum += 2
			}
		}
		return sum
	}
	kept := slices.DeleteFunc(slices.Clone(functions), func(f *ctype.Function) bool {
		return slices.ContainsFunc(functions, func(other *ctype.Function) bool {
			return len(other.Written()) > 0 && len(other.Params) < len(f.Params) && s.library.Code.Wraps(other.Symbol, f.Symbol)
		})
	})
	slices.SortStableFunc(kept, func(a, b *ctype.Function) int { return cost(a) - cost(b) })
	return kept
}

// trial plans a call that may be left out, and so has a count of objects of its own.
func (s scope) trial(f *ctype.Function, subject int) (*Call, error) {
	s.objects = new(int)
	return s.call(f, subject)
}

func (s scope) maker(kind Kind, f *ctype.Function, record *ctype.Type) (*Call, error) {
	subject := 0
	if kind == Created {
		subject = outputOf(f, record)
	}
	if f.Result.Is(ctype.Struct, ctype.Union) {
		return nil, errors.New("its result cannot be judged")
	}
	call, err := s.trial(f, subject)
	if err == nil && kind == Built && f.Result.Is(ctype.Bool, ctype.Integer, ctype.Enum) {
		status := s.library.Code.Success(f.Symbol)
		if f.Result.Is(ctype.Bool) {
			status = 1
		}
		call.Succeeds = &status
	}
	return call, err
}

func (s scope) addSteps(h *Handle, changers []*ctype.Function, stem string) {
	for _, f := range s.simplest(changers) {
		if len(h.Steps) == mostSteps || !strings.HasPrefix(strings.Join(words(f.Name), ""), stem) && s.hasFamilies(h) {
			continue
		}
		call, err := s.trial(f, 0)
		if err == nil && !slices.ContainsFunc(call.Members, func(m *Member) bool { return m.Value.Owner() != nil }) {
			h.Steps = append(h.Steps, call)
		}
	}
	if len(h.Steps) == 0 {
		return
	}
	s.entry.Collects, h.MaxSteps = true, s.CollectionSize
	for sequences := len(h.Steps); s.CollectionSize == 0 && h.MaxSteps < DefaultCollectionSize && sequences <= mostSequences; sequences *= len(h.Steps) {
		h.MaxSteps++
	}
}

// hasFamilies says whether some makers of the type were left out for their names.
func (s scope) hasFamilies(h *Handle) bool {
	made := s.lifecycleOf(s.making[len(s.making)-1])
	all := made.creators
	if !slices.Contains(all, h.Makers[0].Function) {
		all = made.inPlace
	}
	kept, _ := s.family(all, slices.Concat(initWords, createWords))
	return len(kept) < len(all)
}

func (s scope) describe(h *Handle) string {
	text := "is made by " + names(h.Makers)
	if h.MaxSteps > 0 {
		text += fmt.Sprintf(", then changed by 0 to %d calls of %s", h.MaxSteps, names(h.Steps))
	}
	if slices.ContainsFunc(slices.Concat(h.Makers, h.Steps), func(c *Call) bool { return len(c.Members) > 0 }) {
		text += fmt.Sprintf(", with buffers of at most %d bytes, sizes of at most %d and floats within ±1e6", s.textBytes(), preparedSize)
	}
	return text
}

func names(calls []*Call) string {
	var each []string
	for _, call := range calls {
		each = append(each, call.Function.BaseName())
	}
	each = slices.Compact(each)
	if last := len(each) - 1; last > 0 {
		return strings.Join(each[:last], ", ") + " or " + each[last]
	}
	return each[0]
}
