package plan

import (
	"errors"
	"fmt"
	"slices"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/usage"
)

// roomBytes is the size of a buffer of bytes that comes without a length.
const roomBytes = 4096

// planPointer plans a pointer that has no count.
func (g *grouping) planPointer(s *slot) (*Value, error) {
	isField, target := g.function == nil, s.typ.Pointee()
	if s.meaning == IsNull || isField && s.typ.Is(ctype.Pointer) && !s.use.Has(usage.Loaded) {
		if s.meaning == IsNull {
			g.say(s, "is null")
		}
		return &Value{Kind: Zero, Type: s.typ}, nil
	}
	v, meaning, err := g.pointee(s, target)
	if err != nil {
		return nil, err
	}
	s.value, v.Type = v, s.typ
	// A callback in a table of operations is called without a test.
	v.Nullable = v.Kind != Zero && (s.mayBeNull() || isField && s.typ.Is(ctype.Pointer) && v.Kind != Callback && !s.declared.NonNull)
	if meaning != "" {
		g.say(s, "%s", meaning)
	}
	return v, nil
}

func (g *grouping) pointee(s *slot, target *ctype.Type) (v *Value, meaning string, err error) {
	isField, walks := g.function == nil, s.use.Has(usage.Indexed) || s.declared.Array
	single := s.meaning == IsObject || s.declared.Single || s.typ.Is(ctype.Reference) || s.name == "this"
	switch {
	case target.Is(ctype.Func):
		v, err = g.callback(s.typ)
		return v, "is a function that returns any value and does nothing else", err
	case s.declared.Fixed > 0:
		elem, _, err := g.elements(target, isField)
		return &Value{Kind: Buffer, Elem: elem, Len: s.declared.Fixed}, fmt.Sprintf("has %d elements", s.declared.Fixed), err
	case IsStream(target):
		return &Value{Kind: Stream}, "is an open file", nil
	case target.Named("__va_list_tag", "struct __va_list_tag") || s.use.Has(usage.Format) && g.function != nil && s.meaning == "":
		return nil, "", errors.New("it is a format or a va_list, which must agree with other arguments")
	case s.meaning == "" && target.IsByte() && (s.use.Has(usage.Opened) || target.IsChar() && pathWords.in(s.name) && g.opensFiles()):
		return &Value{Kind: Path}, "names a file", nil
	case s.meaning == IsString, !single && s.isString(isField):
		return &Value{Kind: String, Len: g.textBytes()}, fmt.Sprintf("is a string of 0 to %d characters", g.textBytes()), g.spend(1)
	case target.Is(ctype.Void) && s.use.Has(usage.Structured), isField && target.Is(ctype.Void) && s.use.Has(usage.Read|usage.Written):
		return nil, "", untold("what it points at")
	case isField && walks && !single:
		return nil, "", untold("the number of elements that it points at")
	case target.Is(ctype.Void) && !s.use.Has(usage.Read|usage.Written|usage.Indexed):
		return &Value{Kind: Room, Len: 1}, "", nil // the function only hands it on
	case !isField && !single && (target.Is(ctype.Void) || target.IsByte() && (walks || target.IsChar() || s.use.Has(usage.Kept))):
		v = &Value{Kind: Room, Len: roomBytes}
		if s.use.Has(usage.Read) || target.IsConst() {
			v.Filled = min(g.textBytes(), roomBytes-1)
		}
		return v, fmt.Sprintf("has room for %d bytes, all zero past the first %d", v.Len, v.Filled), nil
	}
	return g.object(s, target)
}

// isString takes a writable char * for a string unless the function only writes it.
func (s *slot) isString(isField bool) bool {
	target := s.typ.Pointee()
	switch {
	case !target.IsChar():
		return target.Is(ctype.Integer) && target.IsByte() && target.IsConst() && s.use.Has(usage.Terminated) && s.use.Has(usage.Indexed)
	case target.IsConst() || isField:
		return true
	}
	return !outputWords.in(s.name) && (s.use.Has(usage.Terminated) || !s.use.Has(usage.Written))
}

func (g *grouping) opensFiles() bool {
	return g.function != nil && g.library.Code.Opens(g.function.Symbol)
}

// object plans a pointer to one thing.
func (g *grouping) object(s *slot, target *ctype.Type) (*Value, string, error) {
	inner := g.scope
	if g.function == nil && target.HasPointer() {
		if inner.depth--; inner.depth == 0 && s.typ.Is(ctype.Pointer) {
			g.entry.Nests = true
			return &Value{Kind: Zero}, "", nil
		}
	}
	if g.isOutput(s, target) {
		meaning := "is one zeroed object, for the function to fill"
		if s.name == "this" {
			meaning = ""
		}
		return &Value{Kind: Object, Elem: &Value{Kind: Zero, Type: target}}, meaning, nil
	}
	v, err := inner.pointerTo(target, g.function == nil || target.Pointee() != nil && target.Pointee().HasPointer())
	if err != nil || v.Owner() != nil || s.typ.Is(ctype.Reference) || s.name == "this" {
		return v, "", err
	}
	return v, "is one object", nil
}

func (g *grouping) isOutput(s *slot, target *ctype.Type) bool {
	f := g.function
	switch {
	case f == nil || target.IsConst() || target.Bare().Record != nil && target.Bare().Opaque:
		return false
	case s.name == "this":
		return f.Role == ctype.Constructor
	case target.Pointee() != nil:
		return !s.use.Has(usage.Read)
	case !target.Is(ctype.Struct) || target.Bare().Guarded:
		return false
	}
	made := g.lifecycleOf(target.Bare())
	return slices.Contains(made.inPlace, f) && s.index == 0 || made.isBuilt() && outputWords.in(s.name)
}

// pointerTo plans a pointer to one object, which the library's functions make if they can.
// Pointers inside the object may be null if innerNull is set.
func (s scope) pointerTo(target *ctype.Type, innerNull bool) (*Value, error) {
	if err := s.spend(1); err != nil {
		return nil, err
	}
	var made *lifecycle
	if target.Is(ctype.Struct) {
		made = s.lifecycleOf(target.Bare())
	}
	switch isPrivate := made != nil && !made.isBuilt() && s.isPrivate(made); {
	case made != nil && made.isCreated(), isPrivate && len(made.creators) > 0:
		return s.handle(Created, target, made.creators)
	case isPrivate && len(made.lenders) > 0:
		return s.handle(Created, target, made.lenders)
	case isPrivate:
		return nil, fmt.Errorf("%s is private to %s, and no function hands one out", target.Unqualified(), made.record.File)
	}
	elem, err := s.value(target, innerNull)
	if err != nil && made != nil && len(made.creators) > 0 {
		return s.handle(Created, target, made.creators)
	}
	return &Value{Kind: Object, Elem: elem}, err
}

func isOutputPointer(t *ctype.Type) bool {
	return t.Is(ctype.Pointer) && t.Pointee().Is(ctype.Pointer) && t.Pointee().Pointee().IsByte() && !t.Pointee().Pointee().IsChar()
}

// callback plans a stand-in for the user's function.
func (s scope) callback(pointer *ctype.Type) (*Value, error) {
	f := pointer.Pointee().Bare()
	v := &Value{Kind: Callback, Elem: &Value{Kind: Zero, Type: f.Elem}}
	switch result := f.Elem; {
	case slices.ContainsFunc(f.Params, func(t *ctype.Type) bool { return t.Holds(isUnknown) }) || result.Is(ctype.Struct, ctype.Union, ctype.Reference, ctype.Unknown):
		return nil, fmt.Errorf("no function of the type %s can be made", f)
	case result.Is(ctype.Pointer):
		v.Allocates = result.Pointee().Is(ctype.Void) && len(f.Params) > 0 && f.Params[len(f.Params)-1].Is(ctype.Integer)
	case slices.ContainsFunc(f.Params, isOutputPointer): // its result would count what it never hands out
	case !result.Is(ctype.Void):
		v.Elem = s.scalar(result)
	}
	return v, nil
}
