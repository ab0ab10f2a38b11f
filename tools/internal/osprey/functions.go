package osprey

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/shape"
	"rules_hunt/tools/internal/osprey/syntax"
)

// Function is one row of --all-fns.
type Function struct {
	Name string `json:"name"` // as Options.Fn takes it
	File string `json:"file"`
	Line int    `json:"line"`
	Skip string `json:"skip,omitempty"` // why it cannot be hunted; empty if it can
}

// Functions lists the program's functions in source order, judged under the bounds of opts.
func (p *Program) Functions(opts Options) []Function {
	var rows []Function
	for _, fn := range p.userFunctions() {
		row := Function{Name: fn.Name, File: fn.Pos.File, Line: fn.Pos.Line}
		if _, err := p.plan(fn, opts.bounds()); err != nil {
			row.Skip = err.Error()
		}
		rows = append(rows, row)
	}
	return rows
}

func (p *Program) userFunctions() []*core.Func {
	return slices.DeleteFunc(slices.Clone(p.core.Funcs), func(fn *core.Func) bool { return fn.Library || fn.Extern() })
}

// plan says how to call fn, or why that cannot be done.
func (p *Program) plan(fn *core.Func, bounds shape.Bounds) (*shape.Plan, error) {
	if len(fn.TypeParams) > 0 && fn.DefaultArgs == nil {
		return nil, errors.New("its parameters have no value to build, as their types are open and int does not fit them; annotate them")
	}
	plan, err := shape.NewPlan(p.core, core.Instantiate(fn, fn.DefaultArgs), bounds)
	if err != nil {
		return nil, err
	}
	unhandled := slices.DeleteFunc(slices.Clone(fn.Unhandled), func(op string) bool {
		return p.core.Arith != nil && strings.HasPrefix(op, p.core.Arith.Name+".")
	})
	if len(unhandled) > 0 {
		return nil, fmt.Errorf("it has an unhandled effect: %s", strings.Join(unhandled, ", "))
	}
	return plan, nil
}

// find takes a function's whole name, or an end of it that no other function has.
func (p *Program) find(name string) (*core.Func, error) {
	var names []string
	var endings []*core.Func
	for _, fn := range p.userFunctions() {
		if fn.Name == name {
			return fn, nil
		}
		if strings.HasSuffix(fn.Name, "::"+name) {
			endings = append(endings, fn)
		}
		names = append(names, fn.Name)
	}
	if len(endings) == 1 {
		return endings[0], nil
	}
	if slices.ContainsFunc(p.core.Funcs, func(fn *core.Func) bool { return fn.Name == name && fn.Extern() }) {
		return nil, &FunctionError{Name: name, Skip: "it is an extern; hunt a function that calls it"}
	}
	return nil, &FunctionError{Name: name, Nearest: nearest(name, names)}
}

// nearest gives the few names that need the fewest edits to become name.
func nearest(name string, names []string) []string {
	const shown = 3
	distance := map[string]int{}
	for _, other := range names {
		distance[other] = min(editDistance(name, other), editDistance(name, syntax.BaseName(other)))
	}
	slices.SortStableFunc(names, func(a, b string) int { return distance[a] - distance[b] })
	return names[:min(shown, len(names))]
}

// editDistance is Levenshtein's, blind to case.
func editDistance(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// FunctionError says that Options.Fn is unknown or cannot be hunted: an error of usage.
type FunctionError struct {
	Name    string
	Skip    string   // set if the function exists
	Nearest []string // set if it does not
}

func (e *FunctionError) Error() string {
	switch {
	case e.Skip != "":
		return fmt.Sprintf("cannot hunt function %q: %s", e.Name, e.Skip)
	case len(e.Nearest) > 0:
		return fmt.Sprintf("no function named %q; nearest: %s", e.Name, strings.Join(e.Nearest, ", "))
	}
	return fmt.Sprintf("no function named %q", e.Name)
}

// Object is one symbolic object of a witness, as a .ktest file holds it.
type Object struct {
	Name  string
	Bytes []byte
}

// Call is the hunted call that a witness stands for, and Argument is one of its arguments.
type (
	Call     = shape.Call
	Argument = shape.Argument
)

// Call renders the call of s.Fn that the witness's objects, in file order, describe.
func (s *Side) Call(objects []Object) (Call, error) {
	if s.Plan == nil {
		return Call{}, errors.New("the hunt began at main, so its witnesses describe no call")
	}
	byName := map[string][]byte{}
	for _, o := range slices.Backward(objects) {
		byName[o.Name] = o.Bytes
	}
	return s.Plan.Render(byName)
}
