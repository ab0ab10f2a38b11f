package shape

import (
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/syntax"
	"rules_hunt/tools/internal/outcome"
)

var (
	scalarKinds = map[core.Kind]Kind{
		core.KindUnit: Unit, core.KindInt: Int, core.KindBool: Bool, core.KindFloat: Float, core.KindString: String,
	}
	containerKinds = map[core.Kind]Kind{
		core.KindList: List, core.KindGpuBuffer: Buffer, core.KindIterator: Iterator, core.KindMap: Map, core.KindFiber: Fiber,
		core.KindChannel: Channel,
	}
)

// shape plans a value of type t that lies inside recursive constructors of the given types.
func (p *planner) shape(t *core.Type, inside []*core.Data) ID {
	var key strings.Builder
	key.WriteString(core.Key(t))
	if core.Mentions(t, core.KindAny) {
		key.WriteString("|" + strconv.Itoa(p.anyDepth))
	}
	for _, d := range inside {
		if reaches(t, d, map[*core.Data]bool{}) {
			key.WriteString("|" + d.Name)
		}
	}
	id, ok := p.known[key.String()]
	if !ok {
		id = None
		if s := p.unroll(t, inside); s.Kind != "" {
			s.Type = t
			id = p.add(s)
		}
		p.known[key.String()] = id
	}
	return id
}

func (p *planner) unroll(t *core.Type, inside []*core.Data) Shape {
	if t.Kind == core.KindFloat && p.bounds.FloatSamples {
		p.gap(outcome.LossFloat, "float arguments are a few fixed samples on this engine")
		return Shape{Kind: Sample}
	}
	if kind, ok := scalarKinds[t.Kind]; ok {
		return Shape{Kind: kind}
	}
	if t.Kind == core.KindChannel {
		p.assume("channel", "a Channel from outside starts with a collection's worth of items and always has room; a path that waits for more ends there")
	}
	if kind, ok := containerKinds[t.Kind]; ok {
		if elem := p.shape(t.Elem(), inside); elem != None || kind != Fiber {
			return Shape{Kind: kind, Elem: elem}
		}
		return Shape{}
	}
	switch t.Kind {
	case core.KindData:
		return p.data(t, inside)
	case core.KindAny:
		return p.any()
	case core.KindFunc:
		return p.function(t, inside)
	}
	return Shape{Kind: Capability} // value has refused the other types
}

func (p *planner) function(t *core.Type, inside []*core.Data) Shape {
	s := Shape{Kind: Function, Elem: p.shape(t.Result(), inside)}
	if s.Elem == None {
		return Shape{}
	}
	p.assume("pure-function", "a function from outside performs no effect, and gives equal results for equal arguments")
	for _, param := range t.Params() {
		s.Params = append(s.Params, p.view(param))
		if core.Mentions(param, core.KindFunc) {
			p.gap(outcome.LossUnmodelled, "a function from outside never calls the functions that it is given")
		}
	}
	return s
}

// view describes how a witness holds a value that the program has made, of whatever size.
func (p *planner) view(t *core.Type) ID {
	key := "view " + core.Key(t)
	if id, ok := p.known[key]; ok {
		return id
	}
	s := Shape{Kind: Opaque, Type: t}
	id := p.add(s)
	p.known[key] = id
	switch {
	case scalarKinds[t.Kind] != "":
		s.Kind = scalarKinds[t.Kind]
	case t.Kind == core.KindList || t.Kind == core.KindMap:
		s.Kind, s.Elem = containerKinds[t.Kind], p.view(t.Elem())
	case t.Kind == core.KindData:
		s.Kind = Data
		for _, v := range t.Data.Variants {
			variant := variantOf(v)
			for _, f := range v.Fields {
				variant.Fields = append(variant.Fields, Field{f.Name, p.view(t.FieldType(f))})
			}
			s.Variants = append(s.Variants, variant)
		}
	}
	p.plan.Shapes[id] = s
	return id
}

func variantOf(v *core.Variant) Variant {
	if v.Data.Name == "" {
		return Variant{Positional: v.Positional, Of: v}
	}
	return Variant{Name: syntax.BaseName(v.Name), Qualified: v.Name, Positional: v.Positional, Of: v}
}

func (p *planner) data(t *core.Type, inside []*core.Data) Shape {
	// Types that refer to each other share one count, kept under the outermost.
	family, level := t.Data, 0
	for _, d := range inside {
		if level == 0 && related(d, t.Data) {
			family = d
		}
		if d == family {
			level++
		}
	}
	var s Shape
	if check := t.Data.Validator; check != nil && check.Name != p.plan.Function {
		s.Validator = check.Check
		p.assume("where", "each "+t.Data.Name+" from outside passes "+check.Name)
	}
variants:
	for _, v := range t.Data.Variants {
		within := inside
		if holds(v, t.Data) {
			if level >= p.bounds.Depth {
				p.plan.IsCut = true
				continue
			}
			within = append(inside[:len(inside):len(inside)], family)
		}
		variant := variantOf(v)
		for _, f := range v.Fields {
			id := p.shape(t.FieldType(f), within)
			if id == None {
				continue variants
			}
			variant.Fields = append(variant.Fields, Field{f.Name, id})
		}
		s.Kind, s.Variants = Data, append(s.Variants, variant)
	}
	return s
}

// any offers what a program can tell apart: the declared records by their rows, and all else by
// its text, which a string may have too. Those of scalars come first, as stored witnesses count so.
func (p *planner) any() Shape {
	p.assume("any", "an `any` from outside is a number, a bool, a string or a record that the program declares")
	options := []*core.Type{core.Int, core.Bool, core.String, core.Float}
	var compound []*core.Type
	for _, d := range p.program.Data {
		t := d.Of(slices.Repeat([]*core.Type{core.Any}, len(d.Params))...)
		switch {
		case d.Form != core.FormRecord || p.anyDepth >= p.bounds.Depth:
		case unbuildable(t, map[string]bool{}) != nil:
			p.gap(outcome.LossUnmodelled, "an `any` is never a "+d.Name+", which only a running program can make")
		case len(d.Params) > 0 || slices.ContainsFunc(d.Variants[0].Fields, func(f *core.Field) bool { return scalarKinds[f.Type.Resolved().Kind] == "" }):
			compound = append(compound, t)
		default:
			options = append(options, t)
		}
	}
	s := Shape{Kind: Any}
	p.anyDepth++
	for _, t := range append(options, compound...) {
		if id := p.shape(t, nil); id != None {
			s.Options = append(s.Options, id)
		}
	}
	p.anyDepth--
	return s
}

// related reports whether each of two types can hold the other.
func related(a, b *core.Data) bool {
	return a == b || reaches(a.Of(), b, map[*core.Data]bool{}) && reaches(b.Of(), a, map[*core.Data]bool{})
}

// holds reports whether a variant's declared fields can hold a value of d.
func holds(v *core.Variant, d *core.Data) bool {
	seen := map[*core.Data]bool{}
	for _, f := range v.Fields {
		if reaches(f.Type, d, seen) {
			return true
		}
	}
	return false
}

func reaches(t *core.Type, d *core.Data, seen map[*core.Data]bool) bool {
	t = t.Resolved()
	if t.Data == d {
		return true
	}
	for _, arg := range t.Args {
		if reaches(arg, d, seen) {
			return true
		}
	}
	if t.Data == nil || seen[t.Data] {
		return false
	}
	seen[t.Data] = true
	for _, v := range t.Data.Variants {
		for _, f := range v.Fields {
			if reaches(f.Type, d, seen) {
				return true
			}
		}
	}
	return false
}
