package harness

import (
	"fmt"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/plan"
)

// build writes the statements that give a zeroed place its value.
func (b *block) build(v *plan.Value, place, name string) {
	switch size := v.Type.SizeOf(); v.Kind {
	case plan.Zero:
	case plan.Any:
		if v.Type.Is(ctype.Integer, ctype.Enum) && size <= 8 {
			b.line("%s = hunt_number(%d, %s);", place, size, name)
		} else {
			b.line("hunt_any(&%s, %d, %s);", place, size, name)
		}
	case plan.Moderate:
		b.line("hunt_any(&%s, %d, %s);", place, size, name)
		b.line("klee_assume((%s >= -1e6f) & (%[1]s <= 1e6f));", place)
	case plan.Choice:
		b.choice(v, place, name)
	case plan.One:
		b.line("%s = 1;", place)
	case plan.Length:
		b.line("%s = %s;", place, b.counts[v.Count])
	case plan.Descriptor:
		b.line("%s = hunt_descriptor_of(%q);", place, plan.FileName)
	case plan.Characters:
		b.line("hunt_any(%s, %d, %s);", place, size-1, name)
	case plan.Fields:
		b.line("%s(&%s, 0, %s);", b.filler(v), place, name)
	case plan.Array:
		b.elements(v.Elem, place, b.length(v), name)
	case plan.Built:
		b.line("%s(&%s, %s);", b.maker(v), place, name)
	case plan.StdString:
		b.line("hunt_std_string(&%s, %d, %d, %s);", place, size, v.Count.Max, name)
	case plan.Vector, plan.View:
		b.sequence(v, place, name)
	case plan.Optional:
		b.nest(fmt.Sprintf("if (hunt_fork(hunt_present(%s))) {", name), func() {
			b.build(v.Elem, b.view(v.Elem.Type, "&"+place), at(name, v.ElemEnding()))
			b.line("((char *)&%s)[%d] = 1;", place, plan.EngagedOffset(v.Type))
		})
	default:
		b.pointer(v, place, name)
	}
}

// view spells the object of a type that lies at an address.
func (b *block) view(t *ctype.Type, address string) string {
	return fmt.Sprintf("(*(%s)%s)", b.declare(t, "(*)"), address)
}

func (b *block) choice(v *plan.Value, place, name string) {
	size := v.Type.SizeOf()
	values := make([]string, len(v.Choices))
	for i, choice := range v.Choices {
		values[i] = fmt.Sprint(uint64(choice.Value)&(1<<(8*min(size, 8))-1), "u")
	}
	number := fmt.Sprintf("hunt_one_of(%d, %s, %d, (const uint64_t[]){%s})", size, name, len(values), strings.Join(values, ", "))
	b.line("%s = %s;", place, number)
}

func (b *block) length(v *plan.Value) string {
	if v.Count == nil {
		return fmt.Sprint(v.Len)
	}
	return b.counts[v.Count]
}

func (b *block) elements(elem *plan.Value, array, count, name string) {
	i := b.fresh("i")
	b.nest(fmt.Sprintf("for (uint64_t %s = 0; %[1]s < %s; %[1]s++) {", i, count), func() {
		b.build(elem, array+"["+i+"]", fmt.Sprintf("hunt_at_index(%s, %s)", name, i))
	})
}

func (b *block) drawCount(c *plan.Count, name string) string {
	if b.counts == nil {
		b.counts = map[*plan.Count]string{}
	}
	b.counts[c] = b.fresh("count")
	drawn := fmt.Sprintf("hunt_count(%s, %d)", at(name, c.Ending()), c.Max)
	if c.Forked {
		drawn = "hunt_fork(" + drawn + ")"
	}
	b.line("uint64_t %s = %s;", b.counts[c], drawn)
	return b.counts[c]
}

// group builds parameters or fields. Place gives the place of each, or nothing for one that takes no room.
func (b *block) group(group *plan.Group, name string, place func(*plan.Member) string) {
	for _, c := range group.Counts {
		if c.Trailing {
			b.counts[c] = "hunt_tail"
			continue
		}
		count := b.drawCount(c, name)
		if c.Within != nil {
			b.line("hunt_require(%s %s %s);", count, map[bool]string{true: "<", false: "<="}[c.Strict], b.counts[c.Within])
		}
	}
	for _, m := range group.Members {
		switch where := place(m); {
		case where == "":
		case m.Value.Kind == plan.End:
			start := m.Value.Start
			b.line("%s = (void *)((char *)%s + %s * %d);", where, place(start), b.counts[start.Value.Count], start.Value.Elem.Type.SizeOf())
		default:
			b.build(m.Value, where, at(name, m.Ending()))
		}
	}
}

// conditions may name the enumerators of the group's types. Each stands on a line of its own, which a compiler's message shows.
func (b *block) conditions(group *plan.Group) {
	if len(group.Conditions) == 0 {
		return
	}
	b.nest("{", func() {
		declared := map[string]bool{}
		for _, m := range group.Members {
			declared[m.Name] = true
		}
		for _, m := range group.Members {
			if target := m.Value.Type.Pointee(); target != nil && target.Bare().Record != nil {
				b.define(target)
			}
			for _, e := range m.Value.Type.Bare().Enumerators {
				if name := e.Name[strings.LastIndex(e.Name, ":")+1:]; !declared[name] {
					declared[name] = true
					b.line("enum { %s = %d };", name, e.Value)
				}
			}
		}
		for _, condition := range group.Conditions {
			b.line("hunt_require(!!(%s\n));", condition)
		}
	})
}

// filler defines the function that builds a struct. It takes the number of elements in a flexible array.
func (b *block) filler(v *plan.Value) string {
	m := b.define(v.Type)
	heading := fmt.Sprintf("void %%s(%s *self, uint64_t hunt_tail, hunt_name hunt_here)", m.name)
	return b.helper("fill", heading, func(b *block) {
		b.counts = map[*plan.Count]string{}
		b.group(v.Group, "hunt_here", func(field *plan.Member) string {
			if !m.fields[field.Index] {
				return ""
			}
			return "self->" + local(field.Name)
		})
		b.conditions(v.Group)
	})
}

// isEager says whether a pointer's target can be built before the choice between it and null is made.
func isEager(v *plan.Value) bool { return v.Owner() == nil && v.Kind != plan.Stream }

func (b *block) pointer(v *plan.Value, place, name string) {
	present := fmt.Sprintf("hunt_present(%s)", name)
	if v.Kind == plan.Buffer && v.Count != nil {
		present += fmt.Sprintf(" | (%s != 0)", b.counts[v.Count])
	}
	switch isField := strings.ContainsAny(place, ">[("); {
	case !v.Nullable:
		b.target(v, place, name)
	case isField && isEager(v):
		b.target(v, place, name)
		b.line("%s = hunt_maybe(%[1]s, %s);", place, present)
	default:
		b.nest(fmt.Sprintf("if (hunt_fork(%s)) {", present), func() { b.target(v, place, name) })
	}
}

func (b *block) target(v *plan.Value, place, name string) {
	switch v.Kind {
	case plan.Object:
		b.object(v.Elem, place, at(name, v.ElemEnding()))
	case plan.Buffer:
		b.buffer(v, place, "hunt_malloc", name)
	case plan.Room:
		b.line("%s = hunt_bytes(%d, %[2]d, %d, hunt_malloc, %s, %s);", place, v.Filled, v.Len-v.Filled, b.element(v.Type.Pointee()), name)
	case plan.String:
		b.line("%s = (void *)hunt_string(%d, %s);", place, v.Len, name)
	case plan.Path:
		b.line("%s = (void *)%q;", place, plan.FileName)
	case plan.Stream:
		b.line("%s = hunt_stream_of(%q);", place, plan.FileName)
	case plan.Callback:
		b.line("%s = (void *)%s;", place, b.callback(v))
	case plan.Created:
		b.line("%s = %s(NULL, %s);", place, b.maker(v), name)
	}
}

func (b *block) object(elem *plan.Value, place, name string) {
	allocate := func(size string) {
		b.line("%s = hunt_objects(%s, hunt_malloc, %s, %s);", place, size, b.element(elem.Type), name)
	}
	tail := elem.Tail()
	if tail == nil {
		allocate(fmt.Sprint(elem.Type.SizeOf()))
		b.build(elem, b.view(elem.Type, place), name)
		return
	}
	count := b.drawCount(tail.Value.Count, name)
	allocate(fmt.Sprintf("%d + %s * %d", elem.Type.SizeOf(), count, tail.Value.Elem.Type.SizeOf()))
	b.line("%s(%s, %s, %s);", b.filler(elem), place, count, name)
}

func (b *block) buffer(v *plan.Value, place, allocator, name string) {
	count, most, size, zeros := b.length(v), v.Len, v.Elem.Type.SizeOf(), int64(0)
	if v.Count != nil {
		most = v.Count.Max
	}
	if v.Sentinel {
		zeros = size
	}
	if v.Elem.Kind == plan.Any {
		b.line("%s = hunt_bytes(%s * %d, %d, %d, %s, %s, %s);", place, count, size, most*size, zeros, allocator, b.element(v.Elem.Type), name)
		return
	}
	b.line("%s = hunt_objects(%s * %d + %d, %s, %s, %s);", place, count, size, zeros, allocator, b.element(v.Elem.Type), name)
	b.elements(v.Elem, "(&"+b.view(v.Elem.Type, place)+")", count, name)
}

func (b *block) sequence(v *plan.Value, place, name string) {
	if v.Count != nil {
		b.drawCount(v.Count, name)
	}
	first := b.fresh("first")
	b.line("void *%s;", first)
	if v.Kind == plan.View {
		b.buffer(v, first, "hunt_malloc", name)
		pointer, size := plan.ViewLayout(v.Type)
		b.line("hunt_put(&%s, %d, (uintptr_t)%s);", place, pointer, first)
		if size >= 0 {
			b.line("hunt_put(&%s, %d, %s);", place, size, b.length(v))
		}
		return
	}
	b.buffer(v, first, "hunt_new", name)
	b.line("hunt_disown(%s);", first)
	b.line("hunt_put(&%s, 0, (uintptr_t)%s);", place, first)
	for _, end := range []int{8, 16} { // of its elements, and of its capacity
		b.line("hunt_put(&%s, %d, (uintptr_t)((char *)%s + %s * %d));", place, end, first, b.length(v), v.Elem.Type.SizeOf())
	}
}

func (b *block) callback(v *plan.Value) string {
	f := v.Type.Pointee().Bare()
	var params, sizes []string
	for i, param := range f.Params {
		params = append(params, b.declare(passed(param), fmt.Sprint("p", i)))
		if param.Is(ctype.Integer) {
			sizes = append(sizes, fmt.Sprint("p", i))
		}
	}
	return b.helper("callback", b.declare(f.Elem, "%s"+parameterList(params)), func(b *block) {
		if b.Compare && !v.Allocates {
			b.observeArguments(f)
		}
		switch {
		case v.Allocates:
			b.line("return hunt_zeroed(hunt_size((size_t)%s));", strings.Join(sizes, " * "))
		case !f.Elem.Is(ctype.Void):
			b.line("%s = 0;", b.declare(f.Elem, "result"))
			b.build(v.Elem, "result", Quote(v.ResultName()))
			b.line("return result;")
		}
	})
}
