// Package cfn hunts in C and C++ functions with no hand-written harness:
//
//	Open: survey each source, and plan the calls of each function
//	Build: generate one harness for the chosen functions, and give a pipeline.Program for each
//
// Its packages depend one way: ctype, decl and usage read the library; plan decides what each
// parameter means; harness and literal turn a plan into a builder and a witness into source.
package cfn

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/plan"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/selection"
	"rules_hunt/tools/internal/toolchain"
)

// Options describe the hunts of a library's functions.
type Options struct {
	Version
	Old *Version // to compare with; optional
	plan.Bounds
	Patterns selection.Patterns
	Assume   []string // see plan.ParseStatement
	Engine   pipeline.Engine
	NoLeaks  bool
	// WholeLibrary compares every function, even if there is a fuzz target or a main.
	WholeLibrary bool
	// NativeObjects builds now what a replay would otherwise compile from source.
	NativeObjects bool
	Setting       replay.Setting
	Dir           string // a folder to fill
}

// Suite is a library's functions with their plans.
type Suite struct {
	Options
	// Built names the functions that the harness calls, or that need no call as they are Unchanged.
	Built     []string
	Unchanged []string
	Unseen    map[string][]string // what a comparison of each does not look at
	CXX       bool
	Harness   []pipeline.Unit

	library, old *plan.Library
	functions    []*function
	layouts      *layouts
}

// function is one that the user may choose.
type function struct {
	name, skip string
	source     *ctype.Function
	entry      *plan.Entry // nil if it is skipped
}

const suiteFile = "suite.json"

func (s *Suite) path(name string) string { return filepath.Join(s.Dir, name) }

// Open reads the library and plans its functions. It uses clang, llvm-link and opt.
func Open(ctx context.Context, tools toolchain.Toolchain, opts Options) (*Suite, error) {
	s := &Suite{Options: opts}
	if _, err := s.statements(); err != nil {
		return nil, err
	}
	unused := len(opts.Patterns.Only) > 0
	if err := s.survey(ctx, tools, s.path("new"), unused); err != nil {
		return nil, err
	}
	if s.Old != nil {
		if err := s.Old.survey(ctx, tools, s.path("old"), unused); err != nil {
			return nil, err
		}
	}
	if err := s.plan(); err != nil || s.Old == nil {
		return s, err
	}
	return s, s.findUnchanged(ctx, tools)
}

// Load opens the folder that Build has filled.
func Load(dir string) (*Suite, error) {
	s := &Suite{}
	if err := readJSON(filepath.Join(dir, suiteFile), s); err != nil {
		return nil, err
	}
	s.Dir = dir
	return s, s.plan()
}

func (s *Suite) save() error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return outdir.WriteFile(s.path(suiteFile), text)
}

func (s *Suite) statements() (statements []plan.Statement, err error) {
	for _, text := range s.Assume {
		statement, err := plan.ParseStatement(text)
		if err != nil {
			return nil, err
		}
		statements = append(statements, statement)
	}
	return statements, nil
}

func (s *Suite) plan() (err error) {
	if s.library, err = s.load(s.path("new")); err != nil {
		return err
	}
	if s.Old != nil {
		if s.old, err = s.Old.load(s.path("old")); err != nil {
			return err
		}
		s.layouts = newLayouts()
	}
	exported := s.exported(s.library)
	if err := s.list(exported); err != nil {
		return err
	}
	statements, err := s.statements()
	if err != nil {
		return err
	}
	planner, err := plan.New(s.library, plan.Options{Bounds: s.Bounds, Statements: statements, Other: s.old, Callable: s.callable(exported)})
	if err != nil {
		return err
	}
	for _, f := range s.functions {
		if f.skip != "" {
			continue
		}
		if f.entry, err = planner.Plan(f.name, f.source); err == nil && s.Old != nil {
			err = s.layouts.check(f.entry)
		}
		if err != nil {
			f.entry, f.skip = nil, err.Error()
		}
	}
	return nil
}

// list names the exported functions, and any other that the user has asked for by name.
func (s *Suite) list(exported []*ctype.Function) error {
	for _, f := range s.library.Functions {
		name := s.nameOf(f)
		isOrdinary := slices.Contains(exported, f) && !f.Instance && !f.Implicit && f.Role != ctype.Destructor && (f.Symbol != "main" || s.Old != nil)
		if isOrdinary || s.isNamed(name) {
			s.functions = append(s.functions, &function{source: f, name: name})
		}
	}
	for _, pattern := range s.Patterns.Only {
		var candidates []string
		for _, f := range s.library.Functions {
			if hasName(f.Name, pattern) && (!f.Static || s.isNamed(f.Name)) {
				candidates = append(candidates, fmt.Sprintf("\n  %s, at %s:%d", f.Overload(), f.File, f.Line))
			}
		}
		if len(candidates) > 1 && !slices.ContainsFunc(s.functions, func(f *function) bool { return f.name == pattern && !f.source.Static }) {
			return fmt.Errorf("%q names several functions; give one in full, or all as %q:%s", pattern, pattern+"*", strings.Join(candidates, ""))
		}
	}
	// Of two sources' functions with one name, the exported one is meant.
	s.functions = slices.DeleteFunc(s.functions, func(f *function) bool {
		return f.source.Static && slices.ContainsFunc(exported, func(other *ctype.Function) bool { return other.Symbol == f.source.Symbol })
	})
	if s.Old != nil {
		s.matchOld()
	}
	return nil
}

func hasName(whole, typed string) bool { return whole == typed || strings.HasSuffix(whole, "::"+typed) }

func (s *Suite) isNamed(name string) bool {
	return slices.ContainsFunc(s.Patterns.Only, func(pattern string) bool { return hasName(name, pattern) })
}

// nameOf adds the parameters' types to a name that is overloaded.
func (s *Suite) nameOf(f *ctype.Function) string {
	if slices.ContainsFunc(s.library.Functions, func(other *ctype.Function) bool {
		return other.Name == f.Name && other.Overload() != f.Overload() && !other.Implicit && f.CXX
	}) {
		return f.Overload()
	}
	return f.Name
}

// callable says which functions may prepare another's arguments.
func (s *Suite) callable(exported []*ctype.Function) func(*ctype.Function) bool {
	names := make([]string, len(s.functions))
	for i, f := range s.functions {
		names[i] = f.name
	}
	leftOut, _ := selection.Matching("function", s.Patterns.Skip, names) // choosing the functions reports a bad pattern
	return func(f *ctype.Function) bool {
		return slices.Contains(exported, f) && !leftOut[s.nameOf(f)] && (s.Old == nil || s.layouts.sameSignature(f, s.old.Find(f.Symbol)))
	}
}

// Functions lists those that can be chosen.
func (s *Suite) Functions() []selection.Function {
	all := make([]selection.Function, len(s.functions))
	for i, f := range s.functions {
		if all[i].Name = f.name; !slices.Contains(s.Unchanged, f.name) {
			all[i].Skip = f.skip
		}
	}
	return all
}

// Start names the fuzz target or the main that a comparison starts from, unless the user chooses functions.
// It is empty for a library.
func (s *Suite) Start() []string {
	for _, name := range []string{plan.FuzzTarget, "main"} {
		if s.Old != nil && !s.WholeLibrary && !s.Patterns.Given() && slices.ContainsFunc(s.functions, func(f *function) bool { return f.name == name && f.skip == "" }) {
			return []string{name}
		}
	}
	return nil
}

func (s *Suite) find(name string) *function {
	return s.functions[slices.IndexFunc(s.functions, func(f *function) bool { return f.name == name })]
}
