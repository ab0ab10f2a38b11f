package lower

import (
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
	"rules_hunt/tools/internal/osprey/shape"
)

// A union inside an argument chooses its variant only when the program first reads its tag, so a
// part that is never looked at costs no paths. Until then its cell is {undecidedTag, closure}, and
// the closure overwrites the cell with the choice.
const (
	undecidedTag = -1
	deciderWord  = 1

	deciders mir.Group = "decide"
)

// lazyUnions finds the types whose values may be undecided. C reads a Result, and whatever an
// extern takes, without asking, so those are always built whole.
func lazyUnions(program *core.Program, targets []Target) map[*core.Data]bool {
	for _, fn := range program.Funcs {
		if fn.Extern() && core.Mentions(fn.Type(), core.KindData) {
			return nil
		}
	}
	lazy := map[*core.Data]bool{}
	if json := jsonType(program); json != nil && len(targets) > 0 {
		lazy[json] = true // jsonDecode may leave its parts undecided
	}
	for _, target := range targets {
		for _, s := range target.Plan.Shapes {
			if len(s.Variants) > 1 && s.Type.Data.Form == core.FormUnion {
				lazy[s.Type.Data] = true
			}
		}
	}
	return lazy
}

func (f *function) undecided(s shape.Shape, name mir.Value) mir.Value {
	decide := f.helper("decide", f.Func.Name, 2, func(f *function) mir.Value {
		name, cell := f.Load(f.Param(0), 1), f.Param(1)
		f.choose(name, len(s.Variants), func(i int) {
			v := s.Variants[i].Of
			for k, value := range f.buildFields(s.Variants[i], name) {
				f.Store(cell, firstField(v.Data)+v.Fields[k].Slot, value)
			}
			f.Store(cell, tagWord, mir.Int(int64(v.Tag)))
		})
		return mir.Int(0)
	})
	decide.Groups = []mir.Group{deciders}
	size := deciderWord + 1
	for _, v := range s.Variants {
		size = max(size, 1+len(v.Fields))
	}
	words := make([]mir.Value, size)
	words[tagWord], words[deciderWord] = mir.Int(undecidedTag), f.cell(mir.Value{Func: decide}, name)
	return f.allocate(words...)
}

func (f *function) isUndecided(value mir.Value) mir.Value {
	return f.Do(mir.Eq, f.Load(value, tagWord), mir.Int(undecidedTag))
}

// tag reads which variant of d built value. It must come before any read of a field.
func (f *function) tag(value mir.Value, d *core.Data) mir.Value {
	if len(d.Variants) < 2 {
		return mir.Int(0)
	}
	if f.lazy[d] {
		f.When(f.isUndecided(value), func() { f.CallClosure(deciders, f.Load(value, deciderWord), value) })
	}
	return f.Load(value, tagWord)
}

// An `any` is undecided in the same way, while its descriptor is undecidedTag.
func (f *function) undecidedAny(s shape.Shape, name mir.Value) mir.Value {
	decide := f.helper("decide", f.Func.Name, 2, func(f *function) mir.Value {
		name, box := f.Load(f.Param(0), 1), f.Param(1)
		f.choose(f.member(name, "type"), len(s.Options), func(i int) {
			f.Store(box, erasedWord, f.build(s.Options[i], name))
			f.Store(box, descriptorWord, f.descriptor(f.plan.Shapes[s.Options[i]].Type))
		})
		return mir.Int(0)
	})
	decide.Groups = []mir.Group{deciders}
	return f.allocate(mir.Int(undecidedTag), f.cell(mir.Value{Func: decide}, name))
}

// descriptorOf reads what type an `any` holds. It must come before any read of the value.
func (f *function) descriptorOf(box mir.Value) mir.Value {
	if f.lazyAny {
		f.When(f.isUndecided(box), func() { f.CallClosure(deciders, f.Load(box, deciderWord), box) })
	}
	return f.Load(box, descriptorWord)
}
