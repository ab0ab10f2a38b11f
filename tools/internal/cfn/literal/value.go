package literal

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/harness"
	"rules_hunt/tools/internal/cfn/plan"
)

func (r *renderer) null() string {
	if r.cxx {
		return "nullptr"
	}
	return "NULL"
}

func (r *renderer) zero() string {
	if r.cxx {
		return "{}"
	}
	return "{0}"
}

func (r *renderer) braces(items []string) string {
	if len(items) == 0 {
		return r.zero()
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// expression spells a value where no declaration gives its type.
func (r *renderer) expression(v *plan.Value, name string) string {
	text := r.initializer(v, name)
	switch t := v.Type.Unqualified(); {
	case !strings.HasPrefix(text, "{"):
		return text
	case r.cxx:
		return t.String() + text
	default:
		return fmt.Sprintf("(%s)%s", t, text)
	}
}

func (r *renderer) initializer(v *plan.Value, name string) string {
	size := v.Type.SizeOf()
	integer := func(n int64) string {
		return r.constant(v.Type, padded(binary.LittleEndian.AppendUint64(nil, uint64(n)), size))
	}
	switch v.Kind {
	case plan.Zero:
		return r.constant(v.Type, padded(nil, size))
	case plan.Any, plan.Moderate, plan.Choice, plan.Characters:
		return r.constant(v.Type, r.bytes(name, size))
	case plan.One:
		return integer(1)
	case plan.Length:
		return integer(r.length(v))
	case plan.Descriptor:
		return fmt.Sprintf("open(%q, O_RDWR)", plan.FileName)
	case plan.Fields:
		text, _ := r.fields(v, name)
		return text
	case plan.Array:
		return r.braces(r.each(v, name))
	case plan.Built:
		if r.cxx {
			return "std::move(" + r.made(v, name) + ")"
		}
		return r.made(v, name)
	case plan.StdString, plan.Vector, plan.View:
		return r.container(v, name)
	case plan.Optional:
		if !r.isPresent(name) {
			return v.Type.Unqualified().String() + "()"
		}
		return fmt.Sprintf("%s(%s)", v.Type.Unqualified(), r.expression(v.Elem, name+v.ElemEnding()))
	}
	if v.Nullable && !r.isPresent(name) && (v.Kind != plan.Buffer || v.Count == nil || r.length(v) == 0) {
		return r.null()
	}
	return r.pointer(v, name)
}

// each spells the elements of an array.
func (r *renderer) each(v *plan.Value, name string) []string {
	items := make([]string, r.length(v))
	size := v.Elem.Type.SizeOf()
	for i := range int64(len(items)) {
		if v.Elem.Kind == plan.Any && v.Kind != plan.Array {
			items[i] = r.constant(v.Elem.Type, r.bytes(name, (i+1)*size)[i*size:])
		} else {
			items[i] = r.initializer(v.Elem, name+plan.IndexEnding(i))
		}
	}
	return items
}

// fields spells a struct, and apart from it the elements of its flexible array.
func (r *renderer) fields(v *plan.Value, name string) (text, tail string) {
	record := v.Type.Bare()
	positional := record.Template != "" || slices.ContainsFunc(record.Fields, func(f ctype.Field) bool { return f.Inherited })
	words := r.group(v.Group, name, func(m *plan.Member, name string) string {
		if f := record.Fields[m.Index]; f.Bits > 0 {
			return r.bitField(f, r.bytes(name, 8), 0)
		}
		return r.initializer(m.Value, name)
	})
	var items []string
	for i, m := range v.Group.Members {
		switch f := record.Fields[m.Index]; {
		case m == v.Tail():
			tail = words[i]
		case f.Type.Is(ctype.Array) && f.Type.Bare().Len == ctype.Flexible:
		case positional:
			items = append(items, words[i])
		case m.Value.Kind != plan.Zero:
			items = append(items, r.designated(f, words[i])...)
		}
	}
	return r.braces(items), tail
}

// designated lifts the fields of an anonymous member into its parent.
func (r *renderer) designated(f ctype.Field, value string) []string {
	switch {
	case f.Name != "":
		return []string{"." + f.Name + " = " + value}
	case value == r.zero():
		return nil
	}
	return []string{value[1 : len(value)-1]}
}

func (r *renderer) container(v *plan.Value, name string) string {
	if v.Count != nil {
		r.counts[v.Count] = r.number(name+v.Count.Ending(), v.Count.Max)
	}
	t, count := v.Type.Unqualified(), r.length(v)
	switch v.Kind {
	case plan.StdString:
		return fmt.Sprintf("std::string(%s, %d)", harness.Quote(string(r.bytes(name, count))), count)
	case plan.Vector:
		return t.String() + r.braces(r.each(v, name))
	}
	return fmt.Sprintf("%s(%s, %d)", t, r.buffer(v, v.Elem.Type, name), count)
}

func (r *renderer) pointer(v *plan.Value, name string) string {
	target := v.Type.Pointee()
	switch v.Kind {
	case plan.Buffer:
		return r.buffer(v, target, name)
	case plan.Room:
		return r.text(target, strings.TrimRight(string(r.bytes(name, v.Filled)), "\x00"), v.Len)
	case plan.String:
		length := r.number(name+".len", v.Len)
		return r.text(target, string(r.bytes(name, length)), length+1)
	case plan.Path:
		return r.text(target, plan.FileName, int64(len(plan.FileName)+1))
	case plan.Stream:
		return fmt.Sprintf(`fopen(%q, "r+")`, plan.FileName)
	case plan.Callback:
		return r.callback(v, name)
	case plan.Created:
		if v.Type.Is(ctype.Reference) {
			return "*" + r.made(v, name)
		}
		return r.made(v, name)
	}
	return r.object(v, name+v.ElemEnding())
}

func (r *renderer) object(v *plan.Value, name string) string {
	elem, t := v.Elem, v.Elem.Type.Unqualified()
	isReference := v.Type.Is(ctype.Reference)
	switch {
	case isReference && (elem.Type.IsConst() && elem.Kind != plan.Built || v.Type.Bare().RValue):
		return r.expression(elem, name)
	case elem.Kind == plan.Built && isReference:
		return r.made(elem, name)
	case elem.Kind == plan.Built:
		return "&" + r.made(elem, name)
	case isReference:
		value, variable := r.initializer(elem, name), r.variable(name)
		r.state(t.Declare(variable) + " = " + value)
		return variable
	case elem.Tail() != nil:
		head, tail := r.fields(elem, name)
		count, item := r.length(elem.Tail().Value), elem.Tail().Value.Elem.Type.Unqualified()
		whole := fmt.Sprintf("&(struct __attribute__((packed)) { char head[offsetof(%s, %s)]; %s; }){.tail = %s}",
			t, elem.Tail().Name, item.Declare(fmt.Sprintf("tail[%d]", count+8)), tail)
		variable := r.variable(name)
		r.state(fmt.Sprintf("%s = %s", ctype.PointerTo(t).Declare(variable), r.copied(t, whole, fmt.Sprint(t.SizeOf()+count*item.SizeOf()))))
		r.state(fmt.Sprintf("memcpy(%s, &(%s)%s, offsetof(%[2]s, %[4]s))", variable, t, head, elem.Tail().Name))
		return variable
	}
	value := r.initializer(elem, name)
	if !strings.HasPrefix(value, "{") {
		value = "{" + value + "}"
	}
	if r.cxx {
		return r.allocated(t.String() + value)
	}
	return r.copied(t, fmt.Sprintf("&(%s)%s", t, value), fmt.Sprintf("sizeof(%s)", t))
}

func (r *renderer) allocated(what string) string {
	if r.style == Exact {
		return "hunt_keep(new " + what + ")"
	}
	return "new " + what
}

// copied moves a literal to the heap, if the style asks for that.
func (r *renderer) copied(target *ctype.Type, literal, size string) string {
	switch {
	case r.style == Brief:
		return literal
	case r.cxx:
		return fmt.Sprintf("(%s)hunt_copy(%s, %s)", ctype.PointerTo(target), literal, size)
	}
	return fmt.Sprintf("hunt_copy(%s, %s)", literal, size)
}

// text spells a block of size bytes that starts with the content and goes on with zeros.
func (r *renderer) text(target *ctype.Type, content string, size int64) string {
	literal := harness.Quote(content)
	element := "char"
	if r.style == Brief && !target.Is(ctype.Void) {
		element = target.Unqualified().String()
	}
	switch isLonger := size > int64(len(content))+1; {
	case isLonger && r.cxx:
		literal = r.allocated(fmt.Sprintf("%s[%d]{%s}", element, size, literal))
	case isLonger:
		literal = fmt.Sprintf("(%s[%d]){%s}", element, size, literal)
	case r.style == Brief && !target.IsConst() && !r.cxx:
		literal = fmt.Sprintf("(%s[%d]){%s}", element, size, literal)
	case r.style == Brief && element != "char":
		return fmt.Sprintf("(%s)%s", ctype.PointerTo(target), literal)
	}
	return r.copied(target, literal, fmt.Sprint(size))
}

func (r *renderer) buffer(v *plan.Value, target *ctype.Type, name string) string {
	count := r.length(v)
	if v.Elem.Kind == plan.Any && target.IsByte() {
		return r.text(target, string(r.bytes(name, count)), count)
	}
	items := r.each(v, name)
	if v.Sentinel {
		items = append(items, r.null())
	}
	array := &ctype.Type{Kind: ctype.Array, Elem: target.Unqualified(), Len: int64(len(items))}
	switch {
	case len(items) == 0 && r.style == Exact:
		return r.copied(target, `""`, "0")
	case r.cxx:
		return r.allocated(array.String() + r.braces(items))
	}
	return r.copied(target, fmt.Sprintf("(%s){%s}", array, strings.Join(items, ", ")), fmt.Sprintf("sizeof(%s)", array))
}
