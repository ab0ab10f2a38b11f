package same

import (
	"context"
	"slices"

	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/selection"
	"rules_hunt/tools/internal/toolchain"
)

// Osprey is two versions of an Osprey program. A function's entry prints its result, so that is compared as output.
type Osprey struct {
	Old, New *osprey.Program
	Options  osprey.Options
}

// Functions lists those of either version, and skips each that the two do not share.
func (o Osprey) Functions() []selection.Function {
	all, old := o.New.Functions(o.Options), o.Old.Functions(o.Options)
	index := func(functions []selection.Function, name string) int {
		return slices.IndexFunc(functions, func(f selection.Function) bool { return f.Name == name })
	}
	for i, f := range all {
		switch at := index(old, f.Name); {
		case at < 0:
			all[i].Skip = OnlyNew
		case o.Old.Signature(f.Name) != o.New.Signature(f.Name):
			all[i].Skip = OtherSignature(o.Old.Signature(f.Name), o.New.Signature(f.Name))
		case f.Skip == "" && old[at].Skip != "":
			all[i].Skip = "in the old version, " + old[at].Skip
		}
	}
	for _, f := range old {
		if index(all, f.Name) < 0 {
			all = append(all, selection.Function{Name: f.Name, Skip: OnlyOld})
		}
	}
	return all
}

// Lowered is one version's module, and its Program for each function.
type Lowered struct {
	Whole pipeline.Program
	Each  []pipeline.Program
}

// Programs pairs the named functions. It uses llvm-link and opt.
func (o Osprey) Programs(ctx context.Context, tools toolchain.Toolchain, names []string, old, latest Lowered) (pipeline.Program, []pipeline.Program, error) {
	isUnchanged, err := Unchanged(ctx, tools, old.Whole.LinkOptions(), latest.Whole.LinkOptions())
	if err != nil {
		return nil, nil, err
	}
	pairs := make([]Pair, len(names))
	for i, name := range names {
		file, line := o.New.Position(name)
		if pairs[i].At = (outcome.Frame{Function: name, File: file, Line: line}); !isUnchanged(latest.Each[i].LinkOptions().Entry) {
			pairs[i].Old, pairs[i].New = old.Each[i], latest.Each[i]
		}
	}
	whole, each := Programs(old.Whole, latest.Whole, pairs)
	return whole, each, nil
}
