package lower

import (
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

// asIf gives a match on `true` and `false` as the If that it is, and anything else unchanged.
func asIf(e core.Expr) core.Expr {
	m, ok := e.(*core.Match)
	if !ok || len(m.Cases) != 2 || m.Value.Head().Type.Kind != core.KindBool {
		return e
	}
	first, ok := m.Cases[0].Pattern.(*core.LitPattern)
	if !ok {
		return e
	}
	switch second := m.Cases[1].Pattern.(type) {
	case *core.LitPattern:
		ok = second.Value.Int != first.Value.Int
	case *core.BindPattern:
		ok = second.Var == nil
	}
	if !ok {
		return e
	}
	choice := &core.If{Node: m.Node, Cond: m.Value, Then: m.Cases[0].Body, Else: m.Cases[1].Body}
	if first.Value.Int == 0 {
		choice.Then, choice.Else = choice.Else, choice.Then
	}
	return choice
}

// match tries the cases in order. A tag is not tested once the earlier cases have ruled out the rest.
func (f *function) match(e *core.Match, leaf func(core.Expr)) {
	var test func(p core.Pattern, tagKnown bool, miss *mir.Block)
	if f.unboxes(e.Value) {
		r := f.result(e.Value)
		test = func(p core.Pattern, tagKnown bool, miss *mir.Block) { f.testResult(p, r, tagKnown, miss) }
	} else {
		value := f.expr(e.Value)
		test = func(p core.Pattern, tagKnown bool, miss *mir.Block) { f.test(p, value, tagKnown, miss) }
	}
	done := &mir.Block{}
	taken := map[int]bool{}
	for _, c := range e.Cases {
		tagKnown := false
		if p, ok := c.Pattern.(*core.VariantPattern); ok {
			tagKnown = !taken[p.Variant.Tag] && len(taken) == len(p.Variant.Data.Variants)-1
			if onlyBinds(p.Fields) {
				taken[p.Variant.Tag] = true
			}
		}
		next := &mir.Block{}
		test(c.Pattern, tagKnown, next) // on the match's own line, so that an arm's line runs only if it is taken
		undo := f.at(c.Pos)
		f.leaves(c.Body, leaf)
		f.Jump(done)
		undo()
		f.At(next)
	}
	f.finding("match", "no arm of this match fits the value")
	f.At(done)
}

func onlyBinds(patterns []core.Pattern) bool {
	for _, p := range patterns {
		if _, ok := p.(*core.BindPattern); !ok {
			return false
		}
	}
	return true
}

// test binds p's variables if value fits it, and otherwise leaves for miss.
func (f *function) test(p core.Pattern, value mir.Value, tagKnown bool, miss *mir.Block) {
	switch p := p.(type) {
	case *core.BindPattern:
		f.bind(p.Var, value)
	case *core.LitPattern:
		f.Require(f.equal(value, f.literal(p.Value), p.Value.Type), miss)
	case *core.VariantPattern:
		v := p.Variant
		if f.lazy[v.Data] && v.Data == jsonType(f.program) {
			f.testJSON(p, value, miss)
			return
		}
		if !tagKnown {
			f.Require(f.Do(mir.Eq, f.tag(value, v.Data), mir.Int(int64(v.Tag))), miss)
		}
		for i, field := range v.Fields {
			f.test(p.Fields[i], f.field(value, v.Data, field), false, miss)
		}
	case *core.ListPattern:
		f.testList(p, value, miss)
	case *core.RowPattern:
		f.testRow(p, value, miss)
	}
}

func (f *function) testList(p *core.ListPattern, list mir.Value, miss *mir.Block) {
	fits, count := mir.Eq, mir.Int(int64(len(p.Elems)))
	if p.Rest != nil {
		fits = mir.Ge
	}
	f.Require(f.Do(fits, f.Load(list, lengthWord), count), miss)
	items := f.Load(list, itemsWord)
	for i, elem := range p.Elems {
		f.test(elem, f.Load(items, i), false, miss)
	}
	if p.Rest != nil && p.Rest.Var != nil {
		f.bind(p.Rest.Var, f.Runtime("osp_list_drop", list, count))
	}
}

func (f *function) testResult(p core.Pattern, r result, tagKnown bool, miss *mir.Block) {
	switch p := p.(type) {
	case *core.BindPattern:
		if p.Var != nil {
			f.results[p.Var] = r
		}
	case *core.VariantPattern:
		fits := &mir.Block{}
		payload, onError, onSuccess := r.value, miss, fits
		if p.Variant.Tag == core.TagError {
			payload, onError, onSuccess = r.err, fits, miss
		}
		if tagKnown {
			onError, onSuccess = fits, fits
		}
		f.Branch(r.failed, onError, onSuccess)
		f.At(fits)
		f.test(p.Fields[0], payload, false, miss)
	}
}
