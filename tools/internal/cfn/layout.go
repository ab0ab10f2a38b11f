package cfn

import (
	"context"
	"fmt"
	"slices"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/plan"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/same"
	"rules_hunt/tools/internal/toolchain"
)

// layouts matches the new version's records with the old one's, as the signatures lead to them.
type layouts struct {
	old     map[*ctype.Type]*ctype.Type
	differs map[*ctype.Type]bool
}

func newLayouts() *layouts {
	return &layouts{old: map[*ctype.Type]*ctype.Type{}, differs: map[*ctype.Type]bool{}}
}

// agree says whether both versions lay a record out alike.
func (l *layouts) agree(record *ctype.Type) bool { return !l.differs[record] }

// sameSignature says whether one call suits both functions. Typedefs and const do not matter, nor
// does the inside of a record that is passed by its address.
func (l *layouts) sameSignature(f, old *ctype.Function) bool {
	return old != nil && f.Variadic == old.Variadic && f.Static == old.Static && l.samePassed(f.Result, old.Result) &&
		slices.EqualFunc(f.Params, old.Params, func(a, b ctype.Param) bool { return l.samePassed(a.Type, b.Type) })
}

func (l *layouts) samePassed(t, old *ctype.Type) bool {
	return l.match(t, old) && (t.Bare().Record == nil || t.Bare().Indirect == old.Bare().Indirect && (t.Bare().Indirect || l.agree(t.Bare())))
}

func (l *layouts) match(t, old *ctype.Type) bool {
	t, old = t.Bare(), old.Bare()
	switch {
	case t.Kind != old.Kind:
		return false
	case t.Record != nil:
		if l.old[t] == nil {
			l.old[t] = old
			// Every field is visited, so that each record behind this one is judged too.
			agree := t.Size == old.Size && len(t.Fields) == len(old.Fields)
			for i, f := range t.Fields[:min(len(t.Fields), len(old.Fields))] {
				agree = l.sameField(f, old.Fields, i) && agree
			}
			l.differs[t] = !agree
		}
		return true
	case t.Kind == ctype.Func:
		return l.samePassed(t.Elem, old.Elem) && slices.EqualFunc(t.Params, old.Params, l.samePassed)
	case t.Elem != nil:
		return t.Len == old.Len && l.match(t.Elem, old.Elem)
	}
	return t.Size == old.Size && t.Signed == old.Signed
}

// sameField allows a field a new name, but not another's place.
func (l *layouts) sameField(f ctype.Field, old []ctype.Field, index int) bool {
	at := slices.IndexFunc(old, func(other ctype.Field) bool { return other.Name == f.Name && f.Name != "" })
	return l.match(f.Type, old[index].Type) && f.BitOffset == old[index].BitOffset && f.Bits == old[index].Bits && (at < 0 || at == index) &&
		!f.Type.Holds(func(part *ctype.Type) bool { return l.differs[part] })
}

// check refuses a plan that would fill in a record which the versions lay out differently.
func (l *layouts) check(e *plan.Entry) error {
	var err error
	e.Call.Walk(func(v *plan.Value) {
		if t := v.Type.Bare(); l.differs[t] && v.Kind != plan.Built && v.Kind != plan.Zero {
			err = fmt.Errorf("the versions define %s differently: it was %s, and is %s", t, l.old[t].Definition(), t.Definition())
		}
	})
	return err
}

// widen makes room for either version's object wherever the harness allocates one.
func (l *layouts) widen() {
	for t, old := range l.old {
		t.Size = max(t.Size, old.Size)
	}
}

// matchOld skips the functions that the versions do not share.
func (s *Suite) matchOld() {
	named := func(library *plan.Library, name string) *ctype.Function {
		if at := slices.IndexFunc(library.Functions, func(f *ctype.Function) bool { return f.Name == name }); at >= 0 {
			return library.Functions[at]
		}
		return nil
	}
	for _, f := range s.functions {
		old := s.old.Find(f.source.Symbol)
		if s.layouts.sameSignature(f.source, old) {
			continue
		}
		if f.skip = same.OnlyNew; old == nil {
			old = named(s.old, f.source.Name)
		}
		if old != nil && (old.Symbol == f.source.Symbol || s.library.Find(old.Symbol) == nil) {
			f.skip = same.OtherSignature(old.Signature(), f.source.Signature())
		}
	}
	for _, old := range s.Old.exported(s.old) {
		if named(s.library, old.Name) == nil && !old.Instance && !old.Implicit && !slices.ContainsFunc(s.functions, func(f *function) bool { return f.name == old.Name }) {
			s.functions = append(s.functions, &function{name: old.Name, source: old, skip: same.OnlyOld})
		}
	}
}

func (s *Suite) findUnchanged(ctx context.Context, tools toolchain.Toolchain) error {
	isUnchanged, err := same.Unchanged(ctx, tools, pipeline.Module{Code: s.Old.Code}, pipeline.Module{Code: s.Code})
	if err != nil {
		return err
	}
	for _, f := range s.functions {
		if s.layouts.sameSignature(f.source, s.old.Find(f.source.Symbol)) && isUnchanged(append(s.setup(f.source), f.source.Symbol)...) {
			s.Unchanged = append(s.Unchanged, f.name)
		}
	}
	return nil
}

// setup lists what runs before a function as part of its hunt.
func (s *Suite) setup(f *ctype.Function) []string {
	if f.Symbol == plan.FuzzTarget && (s.library.Find(plan.FuzzSetup) != nil || s.old.Find(plan.FuzzSetup) != nil) {
		return []string{plan.FuzzSetup}
	}
	return nil
}
