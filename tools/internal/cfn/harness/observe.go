package harness

import (
	"fmt"
	"slices"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/plan"
)

// seer is the function that observes the values of one type.
type seer struct {
	name   string
	unseen []string      // what it passes over
	parts  []*ctype.Type // the types whose seers it calls
}

// element spells what a block of the type holds.
func (g *generator) element(t *ctype.Type) string {
	see := "NULL"
	if g.Compare && !t.IsByte() {
		see = g.seer(t).name
	}
	return fmt.Sprintf("((hunt_element){%s, %d})", see, max(t.SizeOf(), 1))
}

func (g *generator) seer(t *ctype.Type) *seer {
	if t = t.Bare(); g.seers[t] != nil {
		return g.seers[t]
	}
	s := &seer{name: fmt.Sprint("hunt_see_", len(g.seers)+1)}
	g.seers[t] = s
	fmt.Fprintf(&g.declarations, "static hunt_seer %s;\n", s.name)
	b := &block{generator: g}
	b.see(s, t)
	fmt.Fprintf(&g.definitions, "// %s\nstatic void %s(const void *now, const void *before, hunt_name at) {\n%s}\n\n", t, s.name, b)
	return s
}

func (b *block) part(s *seer, t *ctype.Type) string {
	s.parts = append(s.parts, t)
	return b.element(t)
}

func (b *block) see(s *seer, t *ctype.Type) {
	switch {
	case t.Record != nil:
		b.seeRecord(s, t)
	case t.Kind == ctype.Pointer || t.Kind == ctype.Reference:
		target, element := b.targetOf(s, t.Elem)
		b.line("hunt_see_pointer(now, before, %s, %s, at);", target, element)
	case t.Kind == ctype.Array && t.Len == ctype.Flexible:
		s.unseen = append(s.unseen, "a flexible array member")
	case t.Kind == ctype.Array:
		b.line("hunt_see_elements(now, before, %d, %s, at);", t.SizeOf(), b.part(s, t.Elem))
	case t.Kind == ctype.Unknown:
		s.unseen = append(s.unseen, "a value of the type "+t.String())
	case t.Size > 8:
		b.line("hunt_observe(at, HUNT_BYTES, now, %d);", map[bool]int{true: 10, false: 16}[t.Kind == ctype.Float])
	default:
		b.seeScalar(t, b.view(t, "now"), "at")
	}
}

func (b *block) seeScalar(t *ctype.Type, value, name string) {
	switch {
	case t.Is(ctype.Float):
		b.line("hunt_see_double(%s, %s);", name, value)
	case t.Bare().Signed:
		b.line("hunt_see_number(%s, HUNT_SIGNED, %s);", name, value)
	default:
		b.line("hunt_see_number(%s, HUNT_UNSIGNED, %s);", name, value)
	}
}

// targetOf says how to follow a pointer to the type.
func (b *block) targetOf(s *seer, t *ctype.Type) (target, element string) {
	const plain = "((hunt_element){NULL, 1})"
	switch record := t.Bare().Record; {
	case t.IsChar():
		s.unseen = append(s.unseen, "what follows the terminator of a string that the library holds")
		return "HUNT_TO_TEXT", plain
	case t.Is(ctype.Func):
		s.unseen = append(s.unseen, "which function a pointer names")
	case t.Is(ctype.Void, ctype.Unknown) || record != nil && (record.Opaque || plan.IsStream(t) || !b.Comparable(t.Bare())):
		s.unseen = append(s.unseen, "the library's own memory behind a "+ctype.PointerTo(t.Unqualified()).String())
	default:
		return "HUNT_TO_ELEMENTS", b.part(s, t)
	}
	return "HUNT_TO_UNKNOWN", plain
}

func (b *block) seeRecord(s *seer, t *ctype.Type) {
	word := func(offset int64) string { return fmt.Sprintf("((char *const *)now)[%d]", offset/8) }
	switch kind := plan.Standard(t); {
	case kind == plan.StdString:
		b.line("hunt_see_std_string(now, %d, at);", t.Size)
	case kind == plan.Vector:
		b.line("hunt_see_sequence(%s, %s - %[1]s, %[3]s, at);", word(0), word(8), b.part(s, t.Arguments[0]))
	case kind == plan.View:
		pointer, size := plan.ViewLayout(t)
		count := fmt.Sprint(plan.Extent(t))
		if size >= 0 {
			count = "(size_t)" + word(size)
		}
		b.line("hunt_see_sequence(%s, %s * %d, %s, at);", word(pointer), count, t.Arguments[0].SizeOf(), b.part(s, t.Arguments[0]))
	case kind == plan.Optional:
		b.line(`if (!((const char *)now)[%d]) return hunt_see_words(at, "std::nullopt");`, plan.EngagedOffset(t))
		b.line("hunt_see_elements(now, NULL, %d, %s, at);", t.Arguments[0].SizeOf(), b.part(s, t.Arguments[0]))
	case t.Opaque || !b.Comparable(t) || t.Kind == ctype.Union && t.HasPointer() || plan.IsOpaqueStandard(t):
		s.unseen = append(s.unseen, "the contents of "+t.String())
	case t.Kind == ctype.Union:
		b.line("hunt_observe(at, HUNT_BYTES, now, %d);", t.Size)
	default:
		b.seeFields(s, t)
	}
}

func (b *block) seeFields(s *seer, t *ctype.Type) {
	m := b.define(t)
	for i, f := range t.Fields {
		switch name := at("at", "."+plan.FieldName(t, i)); {
		case !m.fields[i] || f.IsHidden:
		case f.Bits > 0:
			b.seeScalar(f.Type, b.view(t, "now")+"."+local(plan.FieldName(t, i)), name)
		default:
			s.parts = append(s.parts, f.Type)
			b.line("%s(now + %d, before ? before + %[2]d : NULL, %s);", b.seer(f.Type).name, f.Offset(), name)
		}
	}
}

// observeCall observes the result, and the objects that the library has made. The harness's own blocks follow later.
func (b *block) observeCall(call *plan.Call) {
	b.line("hunt_same_observing();")
	switch t := call.Function.Result; {
	case t.Is(ctype.Void):
	case t.Is(ctype.Pointer) && t.Pointee().Is(ctype.Void):
		b.line(`hunt_see_pointer(%s, NULL, HUNT_TO_ELEMENTS, %s, "result");`, result, b.element(t.Pointee()))
	default:
		b.line(`%s(%s, NULL, "result");`, b.seer(t).name, result)
	}
	for _, m := range call.Members {
		if m.Value.Kind == plan.Created {
			b.line("%s(&%s, NULL, %s);", b.seer(m.Value.Type).name, local(m.Name), Quote(plan.Root+m.Ending()))
		}
	}
}

// observeArguments observes a call of a callback: its numbers and its strings. Text that is followed by a size is that long.
func (b *block) observeArguments(f *ctype.Type) {
	b.line(`hunt_see_words("callback", "called");`)
	for i, t := range f.Params {
		param, name := fmt.Sprint("p", i), Quote(fmt.Sprint("callback's argument ", i+1))
		switch isBytes := t.Is(ctype.Pointer) && t.Pointee().IsConst() && t.Pointee().IsByte(); {
		case t.Is(ctype.Bool, ctype.Integer, ctype.Enum, ctype.Float):
			b.line("%s(&%s, NULL, %s);", b.seer(t).name, param, name)
		case isBytes && i+1 < len(f.Params) && f.Params[i+1].Named("size_t", "std::size_t"):
			b.line("if (%s != NULL) hunt_observe(%s, HUNT_TEXT, %[1]s, p%[3]d);", param, name, i+1)
		case isBytes && t.Pointee().IsChar():
			b.line("%s(&%s, NULL, %s);", b.seer(t).name, param, name)
		}
	}
}

// unseen lists what a comparison of the function's calls passes over.
func (g *generator) unseen(call *plan.Call) []string {
	f := call.Function
	pending := []*ctype.Type{f.Result}
	for _, param := range f.Params {
		if target := param.Type.Pointee(); target != nil && !target.Is(ctype.Func) && !plan.IsStream(target) {
			pending = append(pending, target)
		}
	}
	var unseen []string
	call.Walk(func(v *plan.Value) {
		if v.Kind == plan.Callback {
			unseen = append(unseen, "what a callback is given, beyond numbers and strings,")
		}
	})
	for visited := map[*seer]bool{}; len(pending) > 0; pending = pending[1:] {
		if s := g.seers[pending[0].Bare()]; s != nil && !visited[s] {
			visited[s], unseen, pending = true, append(unseen, s.unseen...), append(pending, s.parts...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(unseen)))
}
