package project

import (
	_ "embed" // for the prelude
	"maps"
	"slices"

	"rules_hunt/tools/internal/osprey/syntax"
)

// PreludeFile is the file in the positions of the prelude's functions. Its folder marks it as not the user's.
const PreludeFile = "rules_hunt/runtime/prelude.osp"

//go:embed prelude.osp
var preludeText string

// withPrelude returns p with the prelude's declarations that it uses but does not declare.
func (p *Program) withPrelude() *Program {
	file, errs := syntax.Parse(PreludeFile, preludeText, syntax.Options{})
	if len(errs) > 0 {
		panic(errs) // the package's tests rule this out
	}
	wanted, own := undeclared(p.Stmts), map[string]bool{}
	for _, s := range p.Stmts {
		for _, name := range declaredNames(s) {
			own[name] = true
		}
	}
	var used []syntax.Stmt
	for _, s := range slices.Backward(file.Stmts) { // each stands below those that it uses
		if slices.ContainsFunc(declaredNames(s), func(name string) bool { return wanted[name] && !own[name] }) {
			used = append(used, s)
			maps.Copy(wanted, undeclared([]syntax.Stmt{s}))
		}
	}
	if used == nil {
		return p
	}
	slices.Reverse(used)
	extended := *p
	extended.Stmts, extended.Sources = append(used, p.Stmts...), maps.Clone(p.Sources)
	extended.Sources[PreludeFile] = preludeText
	return &extended
}

// undeclared returns the names that a flat program uses and does not declare.
func undeclared(stmts []syntax.Stmt) map[string]bool {
	a := &assembler{free: map[string]bool{}}
	a.resolverAt(site{newScope(unnamed, nil), &unit{}}).block(&syntax.Block{Stmts: stmts})
	for _, s := range stmts {
		for _, name := range declaredNames(s) {
			delete(a.free, name)
		}
	}
	return a.free
}

// declaredNames returns the names that a statement declares for the whole program.
func declaredNames(s syntax.Stmt) []string {
	switch s := s.(type) {
	case *syntax.Func:
		return []string{s.Name}
	case *syntax.Extern:
		return []string{s.Name}
	case *syntax.EffectDecl:
		return []string{s.Name}
	case *syntax.TypeDecl:
		names := []string{s.Name}
		for _, v := range s.Variants {
			names = append(names, v.Name)
		}
		return names
	}
	return nil
}
