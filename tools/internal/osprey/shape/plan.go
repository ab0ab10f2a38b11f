package shape

import (
	"fmt"
	"slices"
	"strings"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/outcome"
)

type planner struct {
	program  *core.Program
	bounds   Bounds
	plan     *Plan
	known    map[string]ID
	anyDepth int // how many values of type any enclose the one that is being planned
}

// NewPlan plans a call of an instantiated function, if fn is not nil, and the answers of the
// externs. Its error says which value cannot be made.
func NewPlan(program *core.Program, fn *core.Func, externs []*core.Func, bounds Bounds) (*Plan, error) {
	p := &planner{program: program, bounds: bounds, plan: &Plan{Old: program.Dialect == builtin.V016}, known: map[string]ID{}}
	if fn != nil {
		p.plan.Function = fn.Name
		if err := p.arguments(fn); err != nil {
			return nil, err
		}
		if err := p.operations(fn.Unhandled); err != nil {
			return nil, err
		}
	}
	for _, extern := range externs {
		if err := p.extern(extern); err != nil {
			return nil, err
		}
	}
	return p.plan, nil
}

func (p *planner) arguments(fn *core.Func) error {
	taken := map[string]bool{"stdin": true}
	params, body := fn.Params, fn.Body
	for {
		fields := []Field{}
		for _, param := range params {
			id, err := p.value(param.Type, "parameter `"+param.Name+"`")
			if err != nil {
				return err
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
			return nil
		}
		params, body = inner.Params, inner.Body
	}
}

func (p *planner) operations(unhandled []core.Request) error {
	for _, request := range unhandled {
		op, name := request.Op, request.String()
		if op.Effect == p.program.Arith {
			continue
		}
		if earlier := slices.IndexFunc(p.plan.Answerers, func(a Answerer) bool { return a.Name == name }); earlier >= 0 {
			p.plan.Answerers[earlier].Arm = nil // it is also performed under a mask
			continue
		}
		answerer := Answerer{Name: name, Shown: name, Result: None, Request: request}
		if request.OfCapability() {
			answerer.Shown = op.Name + " of a " + op.Effect.Name + " capability"
		}
		if op.Mode != core.ModeAbort {
			var err error
			result := core.Substitute(op.Type.Result(), op.Effect.Params, request.TypeArgs)
			if answerer.Result, err = p.value(result, "the answer to `"+name+"`"); err != nil {
				return err
			}
		}
		if request.Masks == 0 && !request.OfCapability() {
			answerer.Arm = armFor(request)
		}
		if op.Mode != core.ModeValue {
			p.assume("control", "a control operation that has no handler resumes once, or never if it is `abort`")
		}
		p.plan.Answerers = append(p.plan.Answerers, answerer)
	}
	return nil
}

func armFor(request core.Request) *Arm {
	op := request.Op
	arm := &Arm{Effect: op.Effect.Name, Operation: op.Name, Params: len(op.Type.Params()), Resumes: op.Mode == core.ModeOnce || op.Mode == core.ModeMany}
	if len(request.TypeArgs) > 0 {
		arm.Effect += "<" + core.Key(request.TypeArgs...) + ">"
	}
	if op.Effect.Static {
		arm.Effect = "static " + arm.Effect
	}
	return arm
}

func (p *planner) extern(fn *core.Func) error {
	t := core.Instantiate(fn, nil).Result
	answerer := Answerer{Name: fn.Name, Shown: fn.Name, Extern: fn}
	if t.Kind == core.KindPtr {
		answerer.Result = p.add(Shape{Kind: Pointer, Type: t})
	} else {
		var err error
		if answerer.Result, err = p.value(t, "the result of `"+fn.Name+"`"); err != nil {
			return err
		}
	}
	p.plan.Answerers = append(p.plan.Answerers, answerer)
	return nil
}

// value plans all the values of t, for the part of the program that subject names.
func (p *planner) value(t *core.Type, subject string) (ID, error) {
	if lacking := unbuildable(t, map[string]bool{}); lacking != nil {
		return None, fmt.Errorf("%s has no value that can be built: only a running program can make a %s", subject, lacking)
	}
	id := p.shape(t, nil)
	if id == None {
		return None, fmt.Errorf("%s has no value within depth %d", subject, p.bounds.Depth)
	}
	return id, nil
}

// unbuildable finds a type that has no builder among what a value of t may hold or give.
func unbuildable(t *core.Type, seen map[string]bool) *core.Type {
	t = t.Resolved()
	parts := slices.Clip(t.Args)
	switch {
	case t.IsCapability():
		return nil
	case t.Kind == core.KindPtr || t.Kind == core.KindOpaque:
		return t
	case t.Kind == core.KindFunc:
		parts = []*core.Type{t.Result()}
	case t.Data != nil && seen[core.Key(t)]:
		return nil
	case t.Data != nil: // by its fields, as it need not hold a value of each type argument
		parts, seen[core.Key(t)] = nil, true
		for _, v := range t.Data.Variants {
			for _, f := range v.Fields {
				parts = append(parts, t.FieldType(f))
			}
		}
	}
	for _, part := range parts {
		if lacking := unbuildable(part, seen); lacking != nil {
			return lacking
		}
	}
	return nil
}

func (p *planner) add(s Shape) ID {
	p.plan.Shapes = append(p.plan.Shapes, s)
	return ID(len(p.plan.Shapes) - 1)
}

func (p *planner) gap(kind outcome.LossKind, text string) {
	if gap := (outcome.Loss{Kind: kind, Detail: text}); !slices.Contains(p.plan.Gaps, gap) {
		p.plan.Gaps = append(p.plan.Gaps, gap)
	}
}

func (p *planner) assume(kind, text string) {
	if assumption := (outcome.Assumption{Kind: kind, Text: text}); !slices.Contains(p.plan.Assumed, assumption) {
		p.plan.Assumed = append(p.plan.Assumed, assumption)
	}
}

// Declarations spells, sorted, the declared types of which the plan builds values.
func (p *Plan) Declarations() []string {
	var declarations []string
	for _, s := range p.Shapes {
		if s.Kind != Data || s.Type.Data.Name == "" || s.Type.IsResult() {
			continue
		}
		var variants []string
		for _, v := range s.Type.Data.Variants {
			var fields []string
			for _, f := range v.Fields {
				fields = append(fields, f.Name+": "+core.Key(s.Type.FieldType(f)))
			}
			variants = append(variants, v.Name+"("+strings.Join(fields, ", ")+")")
		}
		declarations = append(declarations, core.Key(s.Type)+" = "+strings.Join(variants, " | "))
	}
	slices.Sort(declarations)
	return slices.Compact(declarations)
}
