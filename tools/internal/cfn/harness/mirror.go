package harness

import (
	"fmt"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/plan"
)

// mirror is the harness's own declaration of a record.
type mirror struct {
	name    string // such as "struct node"
	defined bool
	fields  map[int]bool // those that it has: an empty one takes no room, and is left out
}

func (g *generator) mirror(t *ctype.Type) *mirror {
	if t = t.Bare(); g.mirrors[t] != nil {
		return g.mirrors[t]
	}
	keyword := map[ctype.Kind]string{ctype.Struct: "struct ", ctype.Union: "union "}[t.Kind]
	stem := strings.Trim(notInIdentifier.ReplaceAllString(strings.TrimPrefix(t.Name, keyword), "_"), "_")
	tag := fmt.Sprintf("%.40s", local(stem))
	for tag == "" || g.tags[tag] {
		tag = fmt.Sprintf("%.40s_%d", tag, len(g.tags))
	}
	g.tags[tag], g.mirrors[t] = true, &mirror{name: keyword + tag, fields: map[int]bool{}}
	fmt.Fprintf(&g.types, "%s;\n", g.mirrors[t].name)
	return g.mirrors[t]
}

var (
	integers = map[int64]string{1: "char", 2: "short", 4: "int", 8: "long", 16: "__int128"}
	floats   = map[int64]string{4: "float", 8: "double", 16: "long double"}
)

// declare spells the declaration of a variable, after defining the types that it needs.
func (g *generator) declare(t *ctype.Type, name string) string {
	var base string
	switch t = t.Bare(); t.Kind {
	case ctype.Void:
		base = "void"
	case ctype.Bool:
		base = "_Bool"
	case ctype.Integer, ctype.Enum:
		base = map[bool]string{true: "signed ", false: "unsigned "}[t.Signed] + integers[t.Size]
	case ctype.Float:
		base = floats[t.Size]
	case ctype.Struct, ctype.Union:
		base = g.define(t).name
	case ctype.Array:
		return g.declare(t.Elem, fmt.Sprintf("%s[%d]", name, max(t.Len, 0)))
	case ctype.Pointer, ctype.Reference:
		if t.Elem.Bare().Record != nil {
			return g.mirror(t.Elem).name + " *" + name
		} else if t.Elem.Is(ctype.Func, ctype.Array, ctype.Unknown) {
			return "void *" + name
		}
		return g.declare(t.Elem, "*"+name)
	default:
		return fmt.Sprintf("char %s[%d]", name, t.Size)
	}
	return strings.TrimSpace(base + " " + name)
}

// define puts each field at its exact place. Padding is written as unnamed bit-fields, which do not
// change how the record is passed.
func (g *generator) define(t *ctype.Type) *mirror {
	m := g.mirror(t)
	if t = t.Bare(); m.defined || t.Opaque {
		return m
	}
	m.defined = true
	var body strings.Builder
	var used int64 // in bits
	padTo := func(end int64) {
		for used < end {
			bits := min(end-used, 8-used%8)
			if bits == 8 && end-used > 128 {
				bits = (end - used) / 8 * 8
				fmt.Fprintf(&body, "  char hunt_gap%d[%d];\n", used, bits/8)
			} else {
				fmt.Fprintf(&body, "  unsigned : %d;\n", bits)
			}
			used += bits
		}
	}
	for i, f := range t.Fields {
		if f.Type.Bare().Record != nil && len(f.Type.Leaves()) == 0 || t.Kind == ctype.Struct && f.BitOffset < used {
			continue
		}
		padTo(f.BitOffset)
		m.fields[i] = true
		declaration, bits := g.declare(f.Type, local(plan.FieldName(t, i))), 8*f.Type.SizeOf()
		if f.Bits > 0 {
			declaration, bits = fmt.Sprint(declaration, " : ", f.Bits), f.Bits
		}
		fmt.Fprintf(&body, "  %s;\n", declaration)
		used = max(used, f.BitOffset+bits)
	}
	if len(m.fields) > 0 && 8*t.Size-used >= 8*t.AlignOf() {
		if t.Kind == ctype.Union {
			fmt.Fprintf(&body, "  char hunt_whole[%d];\n", t.Size)
		} else {
			padTo(8 * t.Size)
		}
	}
	fmt.Fprintf(&g.types, "%s {\n%s} __attribute__((packed, aligned(%d)));\n\n", m.name, &body, t.AlignOf())
	return m
}

// isIndirect says whether the ABI passes a value of the type by its address.
func isIndirect(t *ctype.Type) bool { return t.Bare().Record != nil && t.Bare().Indirect }

// passed is the type as a C function takes it.
func passed(t *ctype.Type) *ctype.Type {
	if isIndirect(t) {
		return ctype.PointerTo(t)
	}
	return t
}

// prototype declares a function of the library, and gives the harness's name for it.
func (g *generator) prototype(f *ctype.Function) string {
	if name := g.prototypes[f.Symbol]; name != "" {
		return name
	}
	name, symbol := "hunt_the_"+notInIdentifier.ReplaceAllString(f.Symbol, "_"), f.Symbol
	switch {
	case f.Static:
		symbol = StaticAlias(f)
	case symbol == "main":
		symbol = "__real_main"
	}
	var params []string
	result := f.Result
	if isIndirect(result) {
		params, result = []string{"void *"}, &ctype.Type{Kind: ctype.Void}
	}
	for _, param := range f.Params {
		params = append(params, g.declare(passed(param.Type), ""))
	}
	g.prototypes[f.Symbol], g.called, g.cxx = name, append(g.called, f), g.cxx || f.CXX
	fmt.Fprintf(&g.declarations, "%s __asm__(%s);\n", g.declare(result, name+parameterList(params)), Quote(symbol))
	return name
}

func parameterList(params []string) string {
	if len(params) == 0 {
		return "(void)"
	}
	return "(" + strings.Join(params, ", ") + ")"
}
