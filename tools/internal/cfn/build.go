package cfn

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/harness"
	"rules_hunt/tools/internal/cfn/plan"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/toolchain"
)

// The files of the harness. The native build of a comparison has a source of its own.
const (
	harnessSource = "harness.c"
	harnessModule = "harness.bc"
	catcherModule = "catcher.bc"
	// wrappedMain lets the library have a main of its own.
	wrappedMain = "__wrap_main"
)

// Build compiles one harness for the named functions, after which Programs gives what to hunt. It uses clang.
func (s *Suite) Build(ctx context.Context, tools toolchain.Toolchain, names []string) error {
	s.Built, s.Unseen = names, map[string][]string{}
	var entries []*plan.Entry
	for _, name := range names {
		if !slices.Contains(s.Unchanged, name) {
			entries = append(entries, s.find(name).entry)
		}
	}
	opts := harness.Options{Main: wrappedMain}
	if s.Old != nil {
		opts.Compare, opts.Comparable = true, s.layouts.agree
		s.layouts.widen()
	}
	source := harness.Generate(entries, opts)
	for i, unseen := range source.Unseen {
		s.Unseen[entries[i].Name] = unseen
	}
	s.CXX = source.CXX
	for name, text := range map[string][]byte{
		harnessSource: []byte(source.Text), harness.Header: harness.File(harness.Header),
		harness.CompareHeader: harness.File(harness.CompareHeader), harness.Catcher: harness.File(harness.Catcher),
	} {
		if err := outdir.WriteFile(s.path(name), text); err != nil {
			return err
		}
	}
	if err := s.compileHarness(ctx, tools); err != nil {
		return err
	}
	if err := s.expose(ctx, tools, s.library, source.Called, s.path("new")); err != nil {
		return err
	}
	if s.Old != nil {
		if err := s.Old.expose(ctx, tools, s.old, source.Called, s.path("old")); err != nil {
			return err
		}
	}
	if s.NativeObjects {
		if err := s.compileNatively(ctx, tools); err != nil {
			return err
		}
	}
	return s.save()
}

// compileNatively gives each unit that has none the objects of a replay.
func (s *Suite) compileNatively(ctx context.Context, tools toolchain.Toolchain) error {
	all := [][]pipeline.Unit{s.Harness, s.Code.Units}
	if s.Old != nil {
		all = append(all, s.Old.Code.Units)
	}
	for _, units := range all {
		for i, unit := range units {
			if unit.Source == "" || unit.Objects != nil {
				continue
			}
			units[i].Objects = map[pipeline.Build]string{}
			for _, build := range []pipeline.Build{pipeline.ForAddress, pipeline.ForMemory} {
				out := fmt.Sprintf("%s.%s.o", unit.Bitcode, build)
				units[i].Objects[build] = out
				if err := pipeline.CompileC(ctx, tools, pipeline.CompileOptions{Source: unit.Source, Dir: unit.Dir, Flags: unit.Flags, Build: build, Out: out}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// harnessUnits gives the harness's share of each link.
func (s *Suite) harnessUnits() []pipeline.Unit {
	// Named as part of the runtime, the harness is never taken for the user's code.
	own := "-ffile-prefix-map=./=" + outcome.RuntimePrefix + "functions/"
	units := []pipeline.Unit{{
		Source: "./" + harnessSource, Dir: s.Dir, Bitcode: s.path(harnessModule),
		Flags: []string{own, "-std=gnu17", "-fexceptions", "-fno-builtin", "-fno-sanitize=undefined", "-Wno-incompatible-pointer-types", "-DHUNT_FN_NATIVE"},
	}}
	if s.CXX {
		units = append(units, pipeline.Unit{Source: "./" + harness.Catcher, Dir: s.Dir, Bitcode: s.path(catcherModule), Flags: []string{own}})
	}
	return units
}

func (s *Suite) compileHarness(ctx context.Context, tools toolchain.Toolchain) error {
	forEngine := []string{"-UHUNT_FN_NATIVE"}
	if !s.Engine.Traits().SolvesAllValues {
		forEngine = append(forEngine, "-DHUNT_FN_FORK_SIZES")
	}
	s.Harness = s.harnessUnits()
	for _, unit := range s.Harness {
		err := pipeline.CompileC(ctx, tools, pipeline.CompileOptions{Source: unit.Source, Dir: unit.Dir, Flags: append(unit.Flags, forEngine...), Out: unit.Bitcode})
		// The library has compiled, so this is no fault of the program's.
		if refusal := (*pipeline.ProgramError)(nil); errors.As(err, &refusal) {
			cause := "the generated harness does not compile; please report it"
			if len(s.Assume) > 0 {
				cause = "a condition that is assumed does not compile as C"
			}
			return fmt.Errorf("%s:\n%s", cause, refusal.Text)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// expose compiles again each source that has static or inline functions for the harness to call.
// An alias makes the compiler keep such a function.
func (v *Version) expose(ctx context.Context, tools toolchain.Toolchain, library *plan.Library, called []*ctype.Function, dir string) error {
	v.Code.Units = slices.Clone(v.Code.Units)
	for at, i := range v.units() {
		var aliases strings.Builder
		for n, wanted := range called {
			f := wanted
			if !slices.Contains(library.Functions, f) {
				f = library.Find(wanted.Symbol)
			}
			switch symbol := harness.Quote(f.Symbol); {
			case f.Unit != at:
			case wanted.Static:
				fmt.Fprintf(&aliases, "void hunt_alias%d(void) __asm__(%s) __attribute__((alias(%s)));\n", n, harness.Quote(harness.StaticAlias(f)), symbol)
			case f.Inline:
				fmt.Fprintf(&aliases, "static void hunt_alias%d(void) __attribute__((used, alias(%s)));\n", n, symbol)
			}
		}
		if aliases.Len() == 0 {
			continue
		}
		unit, header := &v.Code.Units[i], surveyed(dir, i, ".h")
		if err := outdir.WriteFile(header, []byte(aliases.String())); err != nil {
			return err
		}
		if unit.Dir != "" && !filepath.IsAbs(header) {
			return fmt.Errorf("%s is compiled in another folder, so its static and inline functions cannot be called", unit.Source)
		}
		unit.Flags, unit.Objects, unit.Bitcode = slices.Concat(unit.Flags, []string{"-include", header}), nil, surveyed(dir, i, ".exposed.bc")
		err := pipeline.CompileC(ctx, tools, pipeline.CompileOptions{Source: unit.Source, Dir: unit.Dir, Flags: unit.Flags, Out: unit.Bitcode})
		if err != nil {
			return err
		}
	}
	return nil
}
