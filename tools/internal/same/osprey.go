package same

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/selection"
	"rules_hunt/tools/internal/toolchain"
)

// Osprey is two versions of an Osprey program. A function's entry prints its result, so that is
// compared as output. Once it is built, its JSON is all that Programs needs.
type Osprey struct {
	Old, New  OspreyVersion
	Options   osprey.Options
	Places    []outcome.Frame // of each function that was built
	Unchanged []bool
}

// OspreyVersion is one of them.
type OspreyVersion struct {
	Program *osprey.Program `json:"-"`
	Module  pipeline.Module // its C dependencies; Build adds its own module
	Replay  string
	Sides   []osprey.Side
}

func (o *Osprey) options(mode osprey.Mode) osprey.Options {
	opts := o.Options
	// Two versions share a text only by its bytes, so none is solved as a value.
	opts.Mode, opts.OmitMain, opts.Compared, opts.OnlySeeds, opts.MayOutgrow = mode, true, true, true, false
	return opts
}

// Functions lists those of either version, and skips each that the two do not share.
func (o *Osprey) Functions() []selection.Function {
	before, after := o.Old.Program, o.New.Program
	all, old := after.Functions(o.options(osprey.Symbolic)), before.Functions(o.options(osprey.Symbolic))
	index := func(functions []selection.Function, name string) int {
		return slices.IndexFunc(functions, func(f selection.Function) bool { return f.Name == name })
	}
	for i, f := range all {
		switch at := index(old, f.Name); {
		case at < 0:
			all[i].Skip = OnlyNew
		case before.Signature(f.Name) != after.Signature(f.Name):
			all[i].Skip = OtherSignature(before.Signature(f.Name), after.Signature(f.Name))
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

// Build lowers the named functions of both versions into a folder. It uses llvm-link and opt.
func (o *Osprey) Build(ctx context.Context, tools toolchain.Toolchain, names []string, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for stem, v := range map[string]*OspreyVersion{"old": &o.Old, "new": &o.New} {
		v.Module.Inputs, v.Replay = []string{filepath.Join(dir, stem+".ll")}, filepath.Join(dir, stem+".replay.ll")
		for mode, path := range map[osprey.Mode]string{osprey.Symbolic: v.Module.Inputs[0], osprey.Replay: v.Replay} {
			ir, sides, err := v.Program.LowerEach(o.options(mode), names)
			if err != nil {
				return err
			}
			if err := outdir.WriteFile(path, ir); err != nil {
				return err
			}
			if mode == osprey.Symbolic {
				v.Sides = sides
			}
		}
	}
	isUnchanged, err := Unchanged(ctx, tools, o.Old.Module, o.New.Module)
	if err != nil {
		return err
	}
	for i, name := range names {
		file, line := o.New.Program.Position(name)
		o.Places, o.Unchanged = append(o.Places, outcome.Frame{Function: name, File: file, Line: line}), append(o.Unchanged, isUnchanged(o.New.Sides[i].Entry))
	}
	return nil
}

func (v *OspreyVersion) program(side *osprey.Side) pipeline.Program {
	return &pipeline.Osprey{Module: v.Module, Side: side, NativeInputs: func() ([]string, error) { return []string{v.Replay}, nil }}
}

// Programs gives one to link and replay, and one for each function that was built.
func (o *Osprey) Programs() (whole pipeline.Program, each []pipeline.Program) {
	pairs := make([]Pair, len(o.Places))
	for i, at := range o.Places {
		if pairs[i].At = at; !o.Unchanged[i] {
			pairs[i].Old, pairs[i].New = o.Old.program(&o.Old.Sides[i]), o.New.program(&o.New.Sides[i])
		}
	}
	all := &osprey.Side{Entry: osprey.Entry}
	return Programs(o.Old.program(all), o.New.program(all), pairs)
}
