package project

import (
	"cmp"
	"strings"

	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// bindImports fills the aliases and members of u.
func (a *assembler) bindImports(u *unit, from *scope) {
	u.aliases, u.members = map[string]*scope{}, map[key]*symbol{}
	for _, decl := range u.imports {
		switch target := a.importTarget(decl, from); {
		case target == nil:
		case decl.Wildcard:
			a.importAll(u, decl, target)
		case decl.Members != nil:
			for _, member := range decl.Members {
				a.importMember(u, member, target, from)
			}
		default:
			a.importWhole(u, decl, target)
		}
	}
	a.importConstructors(u)
}

func (a *assembler) importTarget(decl *syntax.Import, from *scope) *scope {
	target := a.namespaces[decl.Namespace]
	switch {
	case target == nil && decl.Namespace == "std":
		a.errs.Addf(decl.Pos, "Osprey's `std` packages are not supported; only the builtins are built in")
		a.errs.Notef("to use one, add its source files to the program")
		return nil
	case target == nil:
		a.errs.Addf(decl.Pos, "no file of this program declares the namespace `%s`", decl.Namespace)
		a.errs.Notef("a program of several files is given by its %s or its folder; in Bazel, add the library to `deps`", ManifestName)
		return nil
	case len(decl.Path) == 0:
		return target
	}
	trail := target.descend(modules, decl.Path)
	if trail == nil {
		a.errs.Addf(decl.Pos, "namespace `%s` has no module `%s`", decl.Namespace, strings.Join(decl.Path, syntax.Separator))
		return nil
	}
	return a.ifVisible(trail, from, decl.Pos).inner
}

func (a *assembler) importWhole(u *unit, decl *syntax.Import, target *scope) {
	if decl.Quoted && decl.Alias == "" && len(decl.Path) == 0 {
		a.errs.Addf(decl.Pos, "a quoted namespace needs an alias: add `as Name`")
		return
	}
	alias := cmp.Or(decl.Alias, syntax.BaseName(target.name))
	if earlier := u.aliases[alias]; earlier != nil && earlier != target {
		a.ambiguous(decl.Pos, alias, earlier.name, target.name)
	}
	u.aliases[alias] = target
}

func (a *assembler) importMember(u *unit, member syntax.ImportMember, target, from *scope) {
	var hidden *symbol
	found := false
	for _, in := range spaces {
		switch sym := target.symbols[key{in, member.Name}]; {
		case sym == nil:
		case sym.visibleFrom(from):
			found = true
			a.bindMember(u, cmp.Or(member.Alias, member.Name), sym, member.Pos)
		default:
			hidden = sym
		}
	}
	switch {
	case found:
	case hidden != nil:
		a.ifVisible([]*symbol{hidden}, from, member.Pos)
	default:
		a.errs.Addf(member.Pos, "`%s` has no member `%s`", target.name, member.Name)
	}
}

func (a *assembler) importAll(u *unit, decl *syntax.Import, target *scope) {
	switch {
	case !a.sources.manifest.AllowWildcards:
		a.errs.Addf(decl.Pos, "wildcard imports are off; list the members, or set `allow_wildcard_imports = true` under [modules] in %s", ManifestName)
	case target.hasState || target.module != nil && target.module.State:
		a.errs.Addf(decl.Pos, "a wildcard cannot import a state module; list the members")
	default:
		for _, sym := range target.order {
			if sym.visibleFrom(nil) {
				a.bindMember(u, sym.name, sym, decl.Pos)
			}
		}
	}
}

// importConstructors lets an imported union bring its variants, where their names are free.
func (a *assembler) importConstructors(u *unit) {
	for _, decl := range u.imports {
		for _, member := range decl.Members {
			sym := u.members[key{types, cmp.Or(member.Alias, member.Name)}]
			if sym == nil || sym.opaque {
				continue
			}
			for _, v := range sym.decl.(*syntax.TypeDecl).Variants {
				if k := (key{values, v.Name}); u.members[k] == nil && sym.site.scope.symbols[k] != nil {
					u.members[k] = sym.site.scope.symbols[k]
				}
			}
		}
	}
}

func (a *assembler) bindMember(u *unit, name string, sym *symbol, pos diag.Pos) {
	k := key{sym.space, name}
	if earlier := u.members[k]; earlier != nil && earlier != sym {
		a.ambiguous(pos, name, earlier.link, sym.link)
	}
	u.members[k] = sym
}

func (a *assembler) ambiguous(pos diag.Pos, name, first, second string) {
	a.errs.Addf(pos, "`%s` is ambiguous: it is imported as both `%s` and `%s`; give one an alias with `as`", name, first, second)
}
