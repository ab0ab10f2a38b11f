package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// unnamed labels the default namespace of a program that has no manifest or folder to name it.
const unnamed = "_"

type parsedFile struct {
	*syntax.File
	dep bool
}

// queued is a statement of the flat program that is still to be resolved.
type queued struct {
	stmt syntax.Stmt
	site site
	sym  *symbol // nil if it declares nothing yet
}

type assembler struct {
	*Program
	errs             diag.List
	namespaces       map[string]*scope
	defaultNamespace *scope
	units            []site
	modules          []*symbol
	undecided        []*symbol // types that may be aliases
	queue            []queued
	main             *symbol
	entryNames       map[string]int  // how often the entry file binds each name at file scope
	free             map[string]bool // bare names that nothing declares where they are used
	installers       map[*scope][]*symbol
	contracts        []contract
	aliases          map[string]*syntax.TypeDecl
	aliasSteps       int
}

// assemble fills in the statements of program.
func assemble(program *Program, files []parsedFile) diag.List {
	if len(files) == 1 && program.sources.manifest.Entry == "" && !slices.ContainsFunc(files[0].Stmts, isModular) {
		program.Stmts, program.Entry = files[0].Stmts, files[0].Name
		return nil
	}
	a := &assembler{
		Program: program, namespaces: map[string]*scope{}, entryNames: map[string]int{},
		free: map[string]bool{}, installers: map[*scope][]*symbol{}, aliases: map[string]*syntax.TypeDecl{},
	}
	a.defaultNamespace = a.namespaceNamed(cmp.Or(a.sources.manifest.DefaultNamespace, unnamed))
	if a.chooseEntry(files); len(a.errs) > 0 {
		return a.errs
	}
	for _, entry := range []bool{false, true} {
		for _, file := range files {
			if (file.Name == a.Entry) == entry {
				a.collectFile(file.File, entry)
			}
		}
	}
	// Signatures decide what is exported, but may themselves be imported: so imports are bound twice.
	errs, evidence := a.errs, a.Evidence
	a.bindAllImports()
	a.errs, a.Evidence = errs, evidence
	for _, sym := range a.undecided {
		a.decideAlias(sym)
	}
	for _, module := range a.modules {
		a.ascribe(module)
	}
	if a.bindAllImports(); len(a.errs) > 0 {
		return a.errs
	}
	for _, q := range a.queue {
		a.resolve(q)
	}
	for _, c := range a.contracts {
		a.conform(c)
	}
	for _, module := range a.modules {
		a.installCells(module)
	}
	a.flatten()
	a.dropDefaultPrefix(a.defaultNamespace)
	return a.errs
}

func isModular(s syntax.Stmt) bool {
	switch s.(type) {
	case *syntax.Import, *syntax.Namespace, *syntax.Module, *syntax.Signature:
		return true
	}
	return false
}

func (a *assembler) bindAllImports() {
	for _, at := range a.units {
		a.bindImports(at.unit, at.scope)
	}
}

func (a *assembler) only(dialect syntax.Dialect, pos diag.Pos, what string) {
	a.Evidence = append(a.Evidence, syntax.Evidence{Pos: pos, Dialect: dialect, What: what})
}

// TopLevel returns the statements of a file that stand outside every module, whatever their namespace.
func TopLevel(file *syntax.File) (stmts []syntax.Stmt) {
	for _, s := range file.Stmts {
		if namespace, ok := s.(*syntax.Namespace); ok {
			stmts = append(stmts, namespace.Body...)
		} else {
			stmts = append(stmts, s)
		}
	}
	return stmts
}

// IsMain reports whether a top-level statement is the entry function.
func IsMain(s syntax.Stmt) bool {
	fn, ok := s.(*syntax.Func)
	return ok && fn.Name == "main"
}

// IsExecutable reports whether a top-level statement is one that only an entry file may hold.
func IsExecutable(s syntax.Stmt) bool {
	switch s := s.(type) {
	case *syntax.ExprStmt, *syntax.Assign:
		return true
	case *syntax.Let:
		return s.Mutable || s.Name == syntax.Wildcard
	}
	return false
}

// runsCode reports whether a top-level statement is a binding that is not a constant.
func runsCode(s syntax.Stmt) bool {
	let, ok := s.(*syntax.Let)
	return ok && firstAction(let.Value) != nil
}

// chooseEntry takes the manifest's entry, the file with `main`, the file that runs code or the only file.
func (a *assembler) chooseEntry(files []parsedFile) {
	files = slices.DeleteFunc(slices.Clone(files), func(f parsedFile) bool { return f.dep })
	if manifest := a.sources.manifest; manifest.Entry != "" {
		a.configuredEntry(files, manifest)
		return
	}
	for _, marks := range []func(syntax.Stmt) bool{IsMain, IsExecutable, runsCode} {
		for _, file := range files {
			stmts := TopLevel(file.File)
			switch i := slices.IndexFunc(stmts, marks); {
			case i < 0:
			case a.Entry == "":
				a.Entry = file.Name
			default:
				a.errs.Addf(stmts[i].Position(), "this makes %s an entry file, but so is %s; a program has one", file.Name, a.Entry)
			}
		}
		if a.Entry != "" {
			return
		}
	}
	switch {
	case len(files) == 1:
		a.Entry = files[0].Name
	case len(files) > 1 && !a.sources.library:
		a.errs.Addf(diag.Pos{File: files[0].Name, Line: 1, Col: 1}, "this program has no entry: none of its files has a `main` or a top-level statement")
	}
}

func (a *assembler) configuredEntry(files []parsedFile, manifest Manifest) {
	exact := filepath.Join(filepath.Dir(manifest.File), manifest.Entry)
	var matches []string
	for _, file := range files {
		if filepath.Clean(file.Name) == exact {
			a.Entry = file.Name
			return
		}
		if strings.HasSuffix(file.Name, string(filepath.Separator)+filepath.Clean(manifest.Entry)) {
			matches = append(matches, file.Name)
		}
	}
	if len(matches) != 1 {
		a.errs.Addf(a.sources.settingPos("entry"), "the entry %q must name one of the project's source files, but names %d", manifest.Entry, len(matches))
		return
	}
	a.Entry = matches[0]
}

func (a *assembler) entryNote() string {
	if a.Entry == "" {
		return ""
	}
	return " (here that is " + a.Entry + ")"
}

func (a *assembler) checkMain(sym *symbol, fn *syntax.Func) {
	switch {
	case !sym.site.unit.entry:
		a.errs.Addf(fn.Pos, "only the entry file may declare `main`%s", a.entryNote())
	case a.main != nil && a.main.site.scope != sym.site.scope:
		a.errs.Addf(fn.Pos, "the entry file declares `main` twice")
	case len(fn.Params) > 0:
		a.errs.Addf(fn.Pos, "`main` cannot take parameters")
	}
	a.main, sym.link = sym, "main"
}

// collectFile declares the names of a file. The imports at its top serve each of its namespaces.
func (a *assembler) collectFile(file *syntax.File, entry bool) {
	if entry {
		a.countEntryNames(file)
	}
	open := func(namespace *scope, outer *unit) site {
		a.units = append(a.units, site{namespace, &unit{entry: entry, outer: outer}})
		return a.units[len(a.units)-1]
	}
	outside := open(a.defaultNamespace, nil)
	for _, s := range file.Stmts {
		switch s := s.(type) {
		case *syntax.Namespace:
			inside := open(a.namespaceNamed(s.Name), outside.unit)
			for _, inner := range s.Body {
				a.collect(inside, syntax.Item{Decl: inner, Exported: true})
			}
		default:
			a.collect(outside, syntax.Item{Decl: s, Exported: true})
		}
	}
}

// flatten lists the resolved statements: constants first, and each extern once.
func (a *assembler) flatten() {
	for _, q := range a.queue {
		if q.sym != nil && q.sym.isConstant() {
			a.orderConstant(q.sym)
		}
	}
	externs := map[string]*syntax.Extern{}
	for _, q := range a.queue {
		if extern, ok := q.stmt.(*syntax.Extern); ok {
			if earlier := externs[extern.Name]; earlier != nil {
				a.checkSameExtern(earlier, extern)
				continue
			}
			externs[extern.Name] = extern
		}
		if q.sym == nil || !q.sym.isConstant() && !q.sym.isCell() {
			a.Stmts = append(a.Stmts, q.stmt)
		}
	}
}

// dropDefaultPrefix gives the names of the default namespace their plain spelling, unless some
// other code means a builtin by that spelling, or reaches them by another that a local could hide.
func (a *assembler) dropDefaultPrefix(s *scope) {
	for _, sym := range s.order {
		if s.parent == nil && a.keepsPrefix(s, sym.name) {
			continue
		}
		if sym.inner != nil {
			a.dropDefaultPrefix(sym.inner)
		}
		for _, reference := range sym.references {
			*reference = a.display(sym.link)
		}
	}
}

// keepsPrefix decides for all spaces at once, as a record and its constructor must stay alike.
func (a *assembler) keepsPrefix(s *scope, name string) bool {
	return a.free[name] || a.namespaces[name] != nil || slices.ContainsFunc(spaces, func(in space) bool {
		sym := s.symbols[key{in, name}]
		return sym != nil && sym.prefixed
	})
}
