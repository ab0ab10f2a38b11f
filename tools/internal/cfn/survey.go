package cfn

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/decl"
	"rules_hunt/tools/internal/cfn/plan"
	"rules_hunt/tools/internal/cfn/usage"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/toolchain"
)

// Version is one version of a library.
type Version struct {
	Code pipeline.Code // with its bitcode
	// Own names the sources whose functions are hunted. The others only serve them.
	Own []string
	// Headers are the public ones. If they declare any function, only those are exported; optional.
	Headers []string
	Foreign []string // as in pipeline.LinkOptions
}

// units gives the indexes of the library's own sources.
func (v *Version) units() []int {
	var own []int
	for i, unit := range v.Code.Units {
		if slices.Contains(v.Own, unit.Source) && pipeline.IsSurveyable(unit.Source) {
			own = append(own, i)
		}
	}
	return own
}

// The endings of a surveyed source's files.
const typesEnding, codeEnding, declarationsEnding = ".o", ".bc", ".json"

func surveyed(dir string, unit int, ending string) string {
	return filepath.Join(dir, fmt.Sprint(unit, ending))
}

// survey fills a folder with what load reads.
func (v *Version) survey(ctx context.Context, tools toolchain.Toolchain, dir string, unused bool) error {
	v.Code.Units = slices.Clone(v.Code.Units)
	for _, i := range v.units() {
		v.Code.Units[i].Archived = false
	}
	var err error
	if v.Foreign, err = v.Code.Resolve(ctx, tools, nil, nil); err != nil {
		return err
	}
	if len(v.units()) == 0 {
		return errors.New("a function's types are read from its source, and there is no C or C++ source")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for _, i := range v.units() {
		group.Go(func() error {
			s, err := v.Code.Units[i].Survey(ctx, tools, unused)
			if err != nil {
				return err
			}
			declarations, err := json.Marshal(decl.Scan(s.Preprocessed))
			return errors.Join(err,
				outdir.WriteFile(surveyed(dir, i, typesEnding), s.Object),
				outdir.WriteFile(surveyed(dir, i, codeEnding), s.Bitcode),
				outdir.WriteFile(surveyed(dir, i, declarationsEnding), declarations))
		})
	}
	return group.Wait()
}

func (v *Version) load(dir string) (library *plan.Library, err error) {
	library = &plan.Library{Declarations: make([]decl.Declarations, len(v.units()))}
	var objects, modules []string
	for at, i := range v.units() {
		objects, modules = append(objects, surveyed(dir, i, typesEnding)), append(modules, surveyed(dir, i, codeEnding))
		if err := readJSON(surveyed(dir, i, declarationsEnding), &library.Declarations[at]); err != nil {
			return nil, err
		}
	}
	isUsers := func(file string) bool { return outcome.IsUserFile(file) && !decl.IsToolchainFile(file) }
	if library.Functions, err = ctype.Read(objects, isUsers); err != nil {
		return nil, err
	}
	library.Code, err = usage.Load(modules, func(module int, symbol string) bool {
		return slices.ContainsFunc(library.Functions, func(f *ctype.Function) bool { return f.Static && f.Unit == module && f.Symbol == symbol })
	})
	return library, err
}

// exported lists the functions that the library's users can call.
func (v *Version) exported(library *plan.Library) []*ctype.Function {
	functions := slices.DeleteFunc(slices.Clone(library.Functions), func(f *ctype.Function) bool { return f.Static || f.Private })
	// Each test applies only if some function passes it: a library may hide all its symbols, or have no header.
	for _, isPublic := range []func(*ctype.Function) bool{
		func(f *ctype.Function) bool { return !f.Hidden },
		func(f *ctype.Function) bool { return f.Name[0] != '_' },
		func(f *ctype.Function) bool {
			return slices.Contains(v.Headers, f.File) || f.Role != ctype.Free && slices.Contains(v.Headers, f.Class().File) ||
				slices.ContainsFunc(library.Declared(f), func(d decl.Function) bool { return slices.Contains(v.Headers, d.File) })
		},
	} {
		if slices.ContainsFunc(functions, isPublic) {
			functions = slices.DeleteFunc(functions, func(f *ctype.Function) bool { return !isPublic(f) })
		}
	}
	return functions
}

func readJSON[T any](path string, into *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
