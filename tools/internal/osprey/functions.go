package osprey

import (
	"errors"
	"slices"
	"strings"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/lower"
	"rules_hunt/tools/internal/osprey/shape"
	"rules_hunt/tools/internal/selection"
)

// Functions lists the program's functions in source order, judged under the bounds of opts.
func (p *Program) Functions(opts Options) []selection.Function {
	var rows []selection.Function
	for _, fn := range p.userFunctions() {
		row := selection.Function{Name: fn.Name}
		if _, err := p.plan(fn, nil, opts); err != nil {
			row.Skip = err.Error()
		}
		rows = append(rows, row)
	}
	return rows
}

func (p *Program) userFunctions() []*core.Func {
	return slices.DeleteFunc(slices.Clone(p.core.Funcs), func(fn *core.Func) bool { return fn.Library || fn.Extern() })
}

// target plans a hunt of the function of that name, or of main if the name is empty.
func (p *Program) target(name string, opts Options) (lower.Target, error) {
	externs, err := p.externsLike(opts.AnyExterns)
	if err != nil {
		return lower.Target{}, err
	}
	if name == "" {
		plan, err := shape.NewPlan(p.core, nil, externs, opts.bounds())
		return lower.Target{Plan: plan}, err
	}
	fn, err := p.find(name)
	if err != nil {
		return lower.Target{}, err
	}
	plan, err := p.plan(fn, externs, opts)
	if err != nil {
		return lower.Target{}, &selection.Error{Name: name, Skip: err.Error()}
	}
	return lower.Target{Func: fn, Plan: plan}, nil
}

// plan says how to call fn, or why that cannot be done.
func (p *Program) plan(fn *core.Func, externs []*core.Func, opts Options) (*shape.Plan, error) {
	if len(fn.TypeParams) > 0 && fn.DefaultArgs == nil {
		return nil, errors.New("its parameters have no value to build, as their types are open and int does not fit them; annotate them")
	}
	plan, err := shape.NewPlan(p.core, core.Instantiate(fn, fn.DefaultArgs), externs, opts.bounds())
	// Two versions would each get their own function, and leave a channel as they please.
	if err == nil && opts.Compared && slices.ContainsFunc(plan.Shapes, func(s shape.Shape) bool { return s.Kind == shape.Function || s.Kind == shape.Channel }) {
		return nil, errors.New("it takes a function or a Channel, whose use is not compared")
	}
	return plan, err
}

// Signature spells the type at which a function is hunted, with all that decides its arguments'
// objects: the parameters' names, and the declarations of the types. It is empty for an unknown name.
func (p *Program) Signature(name string) string {
	fn, err := p.find(name)
	if err != nil {
		return ""
	}
	ground := core.Instantiate(fn, fn.DefaultArgs)
	var params []string
	for _, param := range ground.Params {
		params = append(params, param.Name+": "+core.Key(param.Type))
	}
	text := "(" + strings.Join(params, ", ") + ") -> " + core.Key(ground.Result)
	plan, err := p.plan(fn, nil, Options{})
	if err != nil {
		return text
	}
	return strings.Join(append([]string{text}, plan.Declarations()...), "; ")
}

// Position says where a function is declared.
func (p *Program) Position(name string) (file string, line int) {
	fn, err := p.find(name)
	if err != nil {
		return "", 0
	}
	return fn.Pos.File, fn.Pos.Line
}

func namesOf(funcs []*core.Func) []string {
	names := make([]string, len(funcs))
	for i, fn := range funcs {
		names[i] = fn.Name
	}
	return names
}

func (p *Program) externs() []*core.Func {
	return slices.DeleteFunc(slices.Clone(p.core.Funcs), func(fn *core.Func) bool { return !fn.Extern() })
}

// externsLike gives the externs that the patterns match. Each must match one.
func (p *Program) externsLike(patterns []string) ([]*core.Func, error) {
	externs := p.externs()
	matched, err := selection.Matching("extern", patterns, namesOf(externs))
	return slices.DeleteFunc(externs, func(fn *core.Func) bool { return !matched[fn.Name] }), err
}

func (p *Program) find(name string) (*core.Func, error) {
	funcs := p.userFunctions()
	at, err := selection.Find(name, namesOf(funcs))
	switch {
	case err == nil:
		return funcs[at], nil
	case slices.Contains(namesOf(p.externs()), name):
		return nil, &selection.Error{Name: name, Skip: "it is an extern; hunt a function that calls it"}
	}
	return nil, err
}
