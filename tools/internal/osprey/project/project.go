// Package project reads the files of an Osprey program and resolves its namespaces, modules,
// imports and signatures into one flat list of statements.
package project

import (
	"errors"

	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// Input says where a program is.
type Input struct {
	// Srcs is one source file, one osprey.toml, one project folder, or several source files.
	Srcs []string
	// Deps are the source files of libraries. None of them may be the entry.
	Deps []string
	// Dir is where relative paths start; "" is the working directory.
	// Positions spell each path as it was given.
	Dir string
	// Library accepts Srcs that have no entry.
	Library bool
}

// Program is a whole program with its modules resolved.
//
// A declaration in a module or named namespace has its qualified name, such as "billing::Tax::add",
// and so has every reference to it; this goes for types, constructors and effects too.
// The entry function, if there is one, is "main". Every position keeps its own file.
type Program struct {
	// Stmts holds only Let, Assign, ExprStmt, Func, Extern, TypeDecl and EffectDecl.
	// The entry file's statements come last, in their written order.
	Stmts    []syntax.Stmt
	Entry    string   // the entry file; "" for a library without one
	Files    []string // every source file, in the order read
	Sources  diag.Sources
	Evidence []syntax.Evidence
}

// Load reads and resolves a program. If the program is at fault, the error is a diag.List and the
// Program holds the Sources to render it with. Any other error means that a file could not be read.
func Load(in Input) (*Program, error) {
	return nil, errors.New("project: loading is not built yet")
}

// LoadText is Load for a program of one file whose text is at hand.
func LoadText(name, text string) (*Program, error) {
	return nil, errors.New("project: loading is not built yet")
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
