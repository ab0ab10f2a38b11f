// Package shape describes the values that a hunted function's arguments can take. The code
// generator builds symbolic values from a Plan, and Render reads a witness by the same Plan, so the
// two agree on every object's name.
package shape

import (
	"fmt"
	"math"
	"strings"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/syntax"
)

// Kind is a sort of value.
type Kind string

// The kinds, with the symbolic objects that a value called NAME is made from.
const (
	Unit     Kind = "unit"
	Int      Kind = "int"      // NAME
	Bool     Kind = "bool"     // NAME
	Float    Kind = "float"    // NAME
	Sample   Kind = "sample"   // NAME chooses one of FloatSamples
	String   Kind = "string"   // NAME and NAME.len
	List     Kind = "list"     // NAME is the length; the items are NAME[i]
	Buffer   Kind = "buffer"   // as List
	Iterator Kind = "iterator" // as List
	Map      Kind = "map"      // NAME is the size; the entries are NAME[i].key and NAME[i].value
	Data     Kind = "data"     // NAME chooses among two or more variants; fields are NAME.field
	Fiber    Kind = "fiber"    // NAME is its result
	Any      Kind = "any"      // NAME.type chooses one of Options, which is then NAME
)

// FloatSamples stand for all floats on an engine that cannot keep one symbolic.
var FloatSamples = []float64{
	0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN(), math.SmallestNonzeroFloat64,
}

// ID is an index into Plan.Shapes.
type ID int

// None is the element of a collection that can only be empty.
const None ID = -1

// Shape is a type with its recursion unrolled to the bounds.
type Shape struct {
	Kind     Kind      `json:"kind"`
	Elem     ID        `json:"elem,omitempty"`
	Variants []Variant `json:"variants,omitempty"`
	Options  []ID      `json:"options,omitempty"`

	Type *core.Type `json:"-"`
}

// Variant is a constructor that has a value within the bounds.
type Variant struct {
	Name       string  `json:"name,omitempty"`
	Positional bool    `json:"positional,omitempty"`
	Fields     []Field `json:"fields,omitempty"`

	Of *core.Variant `json:"-"`
}

// Field is a parameter, or a field of a variant.
type Field struct {
	Name  string `json:"name"`
	Shape ID     `json:"shape"`
}

// Bounds limit the values that are built.
type Bounds struct {
	CollectionSize int
	Depth          int
	FloatSamples   bool
}

// Plan is how to call one function. It round-trips through encoding/json but for the core types.
type Plan struct {
	Function string `json:"function"`
	// Calls holds each argument list in turn; a curried function has several.
	Calls  [][]Field `json:"calls"`
	Shapes []Shape   `json:"shapes"`

	// Gaps says which values of the parameters' types, within the bounds, are not built.
	Gaps []string `json:"-"`
}

// NewPlan plans a call of an instantiated function, or says why there is none.
func NewPlan(program *core.Program, fn *core.Func, bounds Bounds) (*Plan, error) {
	p := &planner{program: program, bounds: bounds, plan: &Plan{Function: fn.Name}, known: map[string]ID{}}
	taken := map[string]bool{"stdin": true}
	params, body := fn.Params, fn.Body
	for {
		fields := []Field{}
		for _, param := range params {
			p.lacking = nil
			id := p.shape(param.Type, nil)
			if err := p.verdict(param, id); err != nil {
				return nil, err
			}
			name := param.Name
			for name == "" || taken[name] {
				name += "_"
			}
			taken[name] = true
			fields = append(fields, Field{name, id})
		}
		p.plan.Calls = append(p.plan.Calls, fields)
		inner, curried := body.(*core.Lambda)
		if !curried {
			return p.plan, nil
		}
		params, body = inner.Params, inner.Body
	}
}

type planner struct {
	program *core.Program
	bounds  Bounds
	plan    *Plan
	known   map[string]ID
	lacking *core.Type // a type met on the way that has no builder
}

func (p *planner) verdict(param *core.Var, id ID) error {
	switch t := p.lacking; {
	case t != nil && param.Type.Kind == core.KindFunc:
		return fmt.Errorf("parameter `%s` is a function", param.Name)
	case t != nil && t.Kind == core.KindFunc:
		return fmt.Errorf("parameter `%s` holds a function", param.Name)
	case t != nil:
		return fmt.Errorf("parameter `%s` has no value that can be built: only a running program can make a %s", param.Name, t)
	case id == None:
		return fmt.Errorf("parameter `%s` has no value within depth %d", param.Name, p.bounds.Depth)
	}
	return nil
}

func (p *planner) gap(text string) {
	for _, known := range p.plan.Gaps {
		if known == text {
			return
		}
	}
	p.plan.Gaps = append(p.plan.Gaps, text)
}

var (
	scalarKinds = map[core.Kind]Kind{
		core.KindUnit: Unit, core.KindInt: Int, core.KindBool: Bool, core.KindFloat: Float, core.KindString: String,
	}
	containerKinds = map[core.Kind]Kind{
		core.KindList: List, core.KindGpuBuffer: Buffer, core.KindIterator: Iterator, core.KindMap: Map, core.KindFiber: Fiber,
	}
)

// shape plans a value of type t that lies inside recursive constructors of the given types.
func (p *planner) shape(t *core.Type, inside []*core.Data) ID {
	var key strings.Builder
	key.WriteString(core.Key(t))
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
			id = ID(len(p.plan.Shapes))
			p.plan.Shapes = append(p.plan.Shapes, s)
		}
		p.known[key.String()] = id
	}
	return id
}

func (p *planner) unroll(t *core.Type, inside []*core.Data) Shape {
	if t.Kind == core.KindFloat && p.bounds.FloatSamples {
		p.gap("float arguments are a few fixed samples on this engine")
		return Shape{Kind: Sample}
	}
	if kind, ok := scalarKinds[t.Kind]; ok {
		return Shape{Kind: kind}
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
		return p.any(inside)
	}
	p.lacking = t
	return Shape{}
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
variants:
	for _, v := range t.Data.Variants {
		within := inside
		if holds(v, t.Data) {
			if level >= p.bounds.Depth {
				continue
			}
			within = append(inside[:len(inside):len(inside)], family)
		}
		variant := Variant{Name: syntax.BaseName(v.Name), Positional: v.Positional, Of: v}
		if t.Data.Name == "" {
			variant.Name = ""
		}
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

// any offers the scalars, and the declared records of scalars, which a row pattern can tell apart.
func (p *planner) any(inside []*core.Data) Shape {
	p.gap("an `any` argument is only built as a scalar or as a declared record of scalars")
	s := Shape{Kind: Any}
	options := []*core.Type{core.Int, core.Bool, core.String, core.Float}
records:
	for _, d := range p.program.Data {
		if d.Form != core.FormRecord || len(d.Params) > 0 {
			continue
		}
		for _, f := range d.Variants[0].Fields {
			if scalarKinds[f.Type.Resolved().Kind] == "" {
				continue records
			}
		}
		options = append(options, d.Of())
	}
	for _, t := range options {
		s.Options = append(s.Options, p.shape(t, inside))
	}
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
