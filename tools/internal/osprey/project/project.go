// Package project reads the files of an Osprey program and resolves its namespaces, modules,
// imports and signatures into one flat list of statements.
//
// Loading has four steps: read and parse each file (load.go), declare every name in a tree of
// scopes (scope.go), rewrite each reference to the name of its declaration (resolve.go), and
// put the declarations in order (assemble.go). Each takes time in proportion to the source.
package project

import (
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// Input says where a program is.
type Input struct {
	// Srcs lists source files. The first may instead be a project: its osprey.toml or its folder.
	// An osprey.toml in any other place gives its settings, but its source roots are not searched.
	Srcs []string
	// Deps are the source files of libraries. None of them may be the entry.
	Deps []string
	// Dir is where relative paths start; "" is the working directory.
	// Positions spell each path as it was given.
	Dir string
	// Library accepts several Srcs of which none is the entry.
	Library bool
}

// Program is a whole program with its modules resolved.
//
// A declaration in a module or named namespace has its qualified name, such as "billing::Tax::add",
// and so has every reference to it; this goes for types, constructors and effects too.
// The entry function, if there is one, is "main". Every position keeps its own file.
type Program struct {
	// Stmts holds only Let, Assign, ExprStmt, Func, Extern, TypeDecl and EffectDecl.
	// Constants come first, and the entry file's statements last, in their written order.
	Stmts    []syntax.Stmt
	Entry    string   // the entry file; "" for a library without one
	Files    []string // every source file, in the order read
	Manifest string   // the osprey.toml; "" if there is none
	Sources  diag.Sources
	Evidence []syntax.Evidence

	sources   *sourceSet
	reading   syntax.Dialect // how Stmts reads what the dialects read differently
	ambiguous bool
}

// Load reads and resolves a program. If the program is at fault, the error is a diag.List and the
// Program holds the Sources to render it with. Any other error means that a file could not be read.
func Load(in Input) (*Program, error) {
	sources, err := read(in)
	if err != nil {
		return &Program{Sources: sources.texts}, err
	}
	return sources.likeliest()
}

// LoadText is Load for a program of one file whose text is at hand.
func LoadText(name, text string) (*Program, error) {
	sources := newSourceSet()
	if sources.add(name, []byte(text), false); len(sources.errs) > 0 {
		return &Program{Sources: sources.texts}, sources.errs
	}
	return sources.likeliest()
}

// For returns the program as dialect reads it; a checker must use this. The error, a diag.List,
// includes the Foreign syntax. In the current dialect, the result starts with the
// functions of the prelude that the program uses.
func (p *Program) For(dialect syntax.Dialect) (*Program, error) {
	if p.ambiguous && dialect != p.reading {
		reread, err := p.sources.build(dialect)
		if err != nil {
			return reread, err
		}
		p = reread
	}
	if errs := p.Foreign(dialect); len(errs) > 0 || dialect != syntax.DialectCurrent {
		return p, errs.Err()
	}
	return p.withPrelude(), nil
}

// Dialect returns the dialect that most of the program's syntax belongs to, if any of it tells.
func (p *Program) Dialect() (syntax.Dialect, bool) {
	lead := 0
	for _, e := range p.Evidence {
		if e.Dialect == syntax.DialectCurrent {
			lead++
		} else {
			lead--
		}
	}
	if lead < 0 {
		return syntax.Dialect016, true
	}
	return syntax.DialectCurrent, len(p.Evidence) > 0
}

// Foreign returns an error for each piece of syntax that dialect does not have.
func (p *Program) Foreign(dialect syntax.Dialect) diag.List {
	var errs diag.List
	for _, e := range p.Evidence {
		if e.Dialect != dialect {
			errs.Addf(e.Pos, "%s belongs to the %s dialect, not to %s", e.What, e.Dialect, dialect)
		}
	}
	return errs
}

// likeliest builds the program in the current dialect, unless its syntax speaks for 0.16.
func (s *sourceSet) likeliest() (*Program, error) {
	program, err := s.build(syntax.DialectCurrent)
	if !program.ambiguous {
		return program, err
	}
	hint, told := program.Dialect()
	if hint == syntax.Dialect016 || err != nil && !told {
		if older, olderErr := s.build(syntax.Dialect016); olderErr == nil || told {
			return older, olderErr
		}
	}
	return program, err
}

// build parses and resolves the sources.
func (s *sourceSet) build(reading syntax.Dialect) (*Program, error) {
	program := &Program{Manifest: s.manifest.File, Sources: s.texts, sources: s, reading: reading}
	var files []parsedFile
	var errs diag.List
	tokens := 0
	for _, source := range s.files {
		options := syntax.Options{Dialect: reading}
		if !source.dep {
			options.Flavor = s.manifest.Flavor
		}
		file, fileErrs := syntax.Parse(source.name, s.texts[source.name], options)
		files, errs = append(files, parsedFile{file, source.dep}), append(errs, fileErrs...)
		program.Files = append(program.Files, source.name)
		program.Evidence = append(program.Evidence, file.Evidence...)
		program.ambiguous = program.ambiguous || file.Ambiguous
		if tokens += file.Tokens; tokens > MaxProgramTokens {
			errs.Addf(diag.Pos{File: source.name, Line: 1, Col: 1}, "with this file the program is over the limit of %d tokens", MaxProgramTokens)
			break
		}
	}
	if len(errs) == 0 {
		errs = assemble(program, files)
	}
	return program, errs.Err()
}

// Discover returns the source files of the project that the manifest at path describes, and its settings.
// Relative paths start in dir, and the files are spelled from there too.
func Discover(dir, path string) ([]string, Manifest, error) {
	sources, err := read(Input{Srcs: []string{path}, Dir: dir})
	var names []string
	for _, file := range sources.files {
		names = append(names, file.name)
	}
	return names, sources.manifest, err
}
