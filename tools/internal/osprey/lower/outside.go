package lower

import (
	"slices"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

// Outside says what a hunt lets come from outside the program: see osp_set_bounds in the runtime.
type Outside struct {
	Requests, Depth int
	OnlySeeds       bool // every text is bytes from the start, as a seed has it
	MayOutgrow      bool // the user gave no bound on the bytes of an input
}

// Bounded says which bounds of Outside the module depends on.
type Bounded struct {
	Requests   bool
	Containers bool // Depth, and Options.CollectionSize
}

// The freedoms of osp_set_bounds.
const (
	solvesValues = 1 << iota
	mayOutgrow
	jsonMayBeOpen
	hasOneFiber
)

func (f *function) setBounds() {
	if !f.opts.Hunt {
		return
	}
	outside := f.opts.Outside
	var freedoms int64
	if !outside.OnlySeeds {
		freedoms |= solvesValues
	}
	if outside.MayOutgrow {
		freedoms |= mayOutgrow
	}
	if f.lazy[jsonType(f.program)] {
		freedoms |= jsonMayBeOpen
	}
	if !f.maySpawn {
		freedoms |= hasOneFiber
	}
	f.Perform("osp_set_bounds",
		mir.Int(int64(outside.Requests)), mir.Int(int64(f.opts.CollectionSize)), mir.Int(int64(outside.Depth)), mir.Int(freedoms))
}

// noteChange comes with whatever a later request could see the effect of.
func (f *function) noteChange() {
	if f.opts.Hunt {
		f.Store(f.module.RuntimeWord("osp_state_changed"), 0, mir.Int(1))
	}
}

// listen calls the handler, which may suspend.
func (f *function) listen(e *core.Builtin) mir.Value {
	f.bounded.Requests = true
	return f.callingBack(e)
}

// callingBack is a builtin that calls its last argument before it returns.
func (f *function) callingBack(e *core.Builtin) mir.Value {
	callback := e.Args[len(e.Args)-1].Head().Type
	return f.RuntimeVia(e.Fn.Symbol(), []mir.Group{arity(len(callback.Params()))}, f.exprs(e.Args)...)
}

// givingContainers is a builtin whose result has as many parts as Outside allows.
func (f *function) givingContainers(e *core.Builtin) mir.Value {
	f.bounded.Containers = true
	return f.Runtime(runtimeSymbol(e.Fn, f.program.Dialect), f.exprs(e.Args)...)
}

// attempts holds the builtins that can give their Result in registers, and so without a fork.
var attempts = map[string]string{"parseInt": "osp_try_int", "parseFloat": "osp_try_float"}

// attempt reads an osp_attempt.
func (f *function) attempt(e *core.Builtin) result {
	cell := f.Runtime(attempts[e.Fn.Name], f.expr(e.Args[0]))
	return result{failed: f.Load(cell, 0), value: f.Load(cell, 1), err: f.Load(cell, 2)}
}

// jsonType is the predefined union, which comes before any of the program's own. The 0.16 dialect has none.
func jsonType(program *core.Program) *core.Data {
	i := slices.IndexFunc(program.Data, func(d *core.Data) bool { return d.Name == "Json" })
	if program.Dialect != builtin.Current || i < 0 {
		return nil
	}
	return program.Data[i]
}

// testJSON matches a Json value that may be undecided, and chooses no more of it than p looks at.
func (f *function) testJSON(p *core.VariantPattern, value mir.Value, miss *mir.Block) {
	v := p.Variant
	f.Require(f.Runtime("osp_json_is", value, mir.Int(int64(v.Tag))), miss)
	for i, field := range v.Fields {
		if bind, ok := p.Fields[i].(*core.BindPattern); !ok || bind.Var != nil {
			f.tag(value, v.Data)
			f.test(p.Fields[i], f.field(value, v.Data, field), false, miss)
		}
	}
}
