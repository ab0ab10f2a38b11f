package plan

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/usage"
)

// largestValue is the size in bytes of the largest object that is built.
const largestValue = 1 << 20

// value plans a value that has no neighbours to give it a meaning. A pointer may be null if nullable is set.
func (s scope) value(t *ctype.Type, nullable bool) (*Value, error) {
	switch bare := t.Bare(); {
	case t.SizeOf() > largestValue:
		return nil, fmt.Errorf("%s is larger than 1 MiB", t)
	case bare.Kind == ctype.Unknown || bare.Kind == ctype.Func:
		return nil, fmt.Errorf("no value of the type %s can be built", t)
	case bare.Kind == ctype.Pointer || bare.Kind == ctype.Reference:
		return s.lonePointer(t, nullable)
	case bare.Kind == ctype.Array:
		return s.array(t, nullable)
	case bare.Record == nil:
		return s.scalar(t), nil
	case bare.Opaque:
		return nil, fmt.Errorf("no source defines %s", t.Unqualified())
	case bare.Kind == ctype.Union && t.HasPointer():
		return nil, errors.New("which member of the union is set cannot be told, and one is a pointer")
	case bare.Kind == ctype.Union:
		return &Value{Kind: Any, Type: t}, nil
	case Standard(t) != Zero || IsOpaqueStandard(t):
		return s.standard(t)
	}
	return s.record(t)
}

func (s scope) scalar(t *ctype.Type) *Value {
	choices := t.Bare().Enumerators
	if t.Is(ctype.Bool) {
		choices = []ctype.Enumerator{{Name: "false", Value: 0}, {Name: "true", Value: 1}}
	}
	last := len(choices) - 1
	if last < 0 {
		return &Value{Kind: Any, Type: t}
	}
	name := choices[last].Name[strings.LastIndex(choices[last].Name, ":")+1:]
	if last > 0 && choices[last].Value == int64(last) && tallyWords.in(name) {
		s.guess(t.Unqualified().String(), name+" counts the other enumerators, and is no value")
		choices = choices[:last]
	}
	return &Value{Kind: Choice, Type: t, Choices: choices}
}

// lonePointer plans an element, or what a pointer to a pointer leads to, as a field that is read.
func (s scope) lonePointer(t *ctype.Type, nullable bool) (*Value, error) {
	g := &grouping{scope: s}
	only := &slot{typ: t, use: usage.Loaded}
	only.declared.NonNull = !nullable
	if target := t.Pointee(); !nullable && s.depth == 1 && target.HasPointer() {
		g.depth++ // the depth would make it null
	}
	return g.planPointer(only)
}

// elements plans what a buffer holds, and says how many there may be.
func (s scope) elements(t *ctype.Type, inField bool) (*Value, int64, error) {
	if inField && t.HasPointer() {
		if s.depth--; s.depth == 0 {
			s.entry.Nests = true
			return &Value{Kind: Zero, Type: t}, 0, nil
		}
	}
	before := *s.objects
	elem, err := s.value(t, false)
	if err != nil {
		return nil, 0, err
	}
	most := s.most(elem)
	return elem, most, s.spend(1 + (*s.objects-before)*int(max(most-1, 0)))
}

// mostUnrolled bounds an array whose elements are built one by one.
const mostUnrolled = 1024

func (s scope) array(t *ctype.Type, nullable bool) (*Value, error) {
	before, length := *s.objects, t.Bare().Len
	elem, err := s.value(t.Bare().Elem, nullable)
	switch {
	case err != nil:
		return nil, err
	case elem.Kind == Any || elem.Kind == Zero:
		return &Value{Kind: elem.Kind, Type: t}, nil
	case length > mostUnrolled:
		return nil, fmt.Errorf("%s has more than %d elements that are not plain numbers", t, mostUnrolled)
	}
	return &Value{Kind: Array, Type: t, Elem: elem, Len: length}, s.spend((*s.objects - before) * int(length-1))
}

func (s scope) record(t *ctype.Type) (*Value, error) {
	bare := t.Bare()
	switch made := s.lifecycleOf(bare); {
	case made.isBuilt():
		return s.handle(Built, t, made.inPlace)
	case bare.Abstract:
		return nil, fmt.Errorf("%s is abstract", bare)
	case bare.VirtualBases:
		return nil, fmt.Errorf("%s has a virtual base", bare)
	case bare.Guarded && bare.Template != "std::pair" && !made.byFields:
		return nil, fmt.Errorf("the sources define no public constructor of %s", bare)
	}
	g := &grouping{scope: s, owner: bare.String()}
	for i, f := range bare.Fields {
		use := s.fields[usage.Field{StructSize: bare.Size, Offset: f.Offset()}]
		if f.Inherited { // the code reaches it through its own class
			use |= usage.Loaded
		}
		g.slots = append(g.slots, &slot{name: FieldName(bare, i), index: i, typ: f.Type, use: use})
		if f.Bits > 0 && f.Type.Is(ctype.Integer) {
			g.slots[i].meaning = IsAny
		}
	}
	for _, d := range s.library.Declarations {
		for _, counted := range d.Counted {
			if buffer := g.named(counted.Field); buffer != nil && buffer.elem() != nil && g.named(counted.Count) != nil {
				buffer.count = g.named(counted.Count)
			}
		}
	}
	g.state(s.namesOf(bare)...)
	group, err := g.plan()
	return &Value{Kind: Fields, Type: t, Group: &group}, err
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// FieldName names a field, also if it is anonymous or a later one hides it.
func FieldName(record *ctype.Type, index int) string {
	name := record.Fields[index].Name
	if !identifier.MatchString(name) || slices.ContainsFunc(record.Fields[index+1:], func(f ctype.Field) bool { return f.Name == name }) {
		return fmt.Sprint("member", index+1)
	}
	return name
}

// Standard says which of the C++ library's types that can be built this is, or else gives Zero.
func Standard(t *ctype.Type) Kind {
	kind := map[string]Kind{
		"std::basic_string": StdString, "std::vector": Vector, "std::span": View, "std::basic_string_view": View, "std::optional": Optional,
	}[t.TemplateName()]
	switch {
	case kind == Zero || len(t.Bare().Arguments) == 0:
		return Zero
	case kind == StdString && t.Bare().Name != "std::string", kind == Vector && (t.Bare().Arguments[0].Is(ctype.Bool) || t.SizeOf() != 24):
		return Zero
	}
	return kind
}

// IsOpaqueStandard says whether the type is one of the C++ library's whose fields mean nothing here.
func IsOpaqueStandard(t *ctype.Type) bool {
	return strings.HasPrefix(t.Bare().Name, "std::") && Standard(t) == Zero && t.TemplateName() != "std::array" && t.TemplateName() != "std::pair"
}

var extent = regexp.MustCompile(`, (\d+)UL>$`)

// Extent is the fixed number of a span's elements, or 0.
func Extent(t *ctype.Type) int64 {
	var count int64
	if match := extent.FindStringSubmatch(t.Bare().Name); match != nil {
		count, _ = strconv.ParseInt(match[1], 10, 64) // the pattern admits only digits
	}
	return count
}

func (s scope) standard(t *ctype.Type) (v *Value, err error) {
	switch v = (&Value{Kind: Standard(t), Type: t}); v.Kind {
	case Zero:
		return nil, fmt.Errorf("no value of the type %s can be built", t.Unqualified())
	case StdString:
		v.Count = &Count{Max: s.textBytes()}
	case Optional:
		v.Elem, err = s.value(t.Bare().Arguments[0], true)
	default:
		var most int64
		if v.Elem, most, err = s.elements(t.Bare().Arguments[0], t.Bare().Arguments[0].Holds(isContainer)); err != nil {
			return nil, err
		}
		if v.Len = Extent(t); v.Len == 0 {
			v.Count = &Count{Max: most, Forked: v.Elem.Kind != Any}
		}
	}
	return v, err
}

// isContainer finds the types through which a class can hold itself.
func isContainer(t *ctype.Type) bool { return Standard(t) == Vector || Standard(t) == View }
