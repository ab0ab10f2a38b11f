package project

import (
	"slices"
	"strings"

	"rules_hunt/tools/internal/osprey/syntax"
)

// contract pairs an item of a signature with the declaration that implements it.
type contract struct {
	signature *symbol
	want      syntax.Stmt
	have      *symbol
}

// itemKey returns the name that a signature's item declares.
func itemKey(decl syntax.Stmt) key {
	switch decl := decl.(type) {
	case *syntax.Let:
		return key{values, decl.Name}
	case *syntax.Func:
		return key{values, decl.Name}
	case *syntax.TypeDecl:
		return key{types, decl.Name}
	case *syntax.EffectDecl:
		return key{effects, decl.Name}
	case *syntax.Module:
		return key{modules, decl.Name}
	}
	return key{}
}

// signatureOf resolves the signature that a module names, from where the module stands.
func (a *assembler) signatureOf(at site, module *syntax.Module) *symbol {
	before := len(a.errs)
	signature := a.lookup(at, signatures, module.Signature, module.Pos)
	if signature == nil && len(a.errs) == before {
		a.errs.Addf(module.Pos, "there is no signature `%s`", module.Signature)
	}
	return signature
}

// ascribe makes a module export what its signature lists.
func (a *assembler) ascribe(module *symbol) {
	decl := module.inner.module
	if decl.Signature == "" {
		return
	}
	signature := a.signatureOf(module.site, decl)
	if signature == nil {
		return
	}
	listed := map[syntax.Stmt]syntax.Item{}
	for _, item := range signature.decl.(*syntax.Signature).Items {
		k := itemKey(item.Decl)
		switch have := module.inner.symbols[k]; {
		case have == nil:
			a.errs.Addf(decl.Pos, "module `%s` lacks the %s `%s`, which its signature `%s` lists", decl.Name, k.space, k.name, signature.name)
		case have.isCell():
			a.errs.Addf(have.pos, "the state cell `%s` cannot be exported by a signature", k.name)
		default:
			if typ, ok := item.Decl.(*syntax.TypeDecl); ok && typ.Alias == nil {
				item.Opaque = true
			}
			listed[have.decl] = item
			a.contracts = append(a.contracts, contract{signature, item.Decl, have})
		}
	}
	for _, sym := range module.inner.order {
		if item, ok := listed[sym.decl]; ok {
			sym.exported, sym.opaque = true, sym.opaque || item.Opaque
		} else if sym.exported && !decl.Extra && !sym.isConstructor() {
			a.errs.Addf(sym.pos, "`%s` is exported, but signature `%s` does not list it; add it there, or write `: %s + extra`",
				sym.name, signature.name, decl.Signature)
		}
	}
}

// conformance checks one contract. It gives the signature's types to whatever the
// implementation leaves unannotated, so that the checker enforces the rest.
type conformance struct {
	*resolver
	contract
}

func (a *assembler) conform(pair contract) {
	c := conformance{a.resolverAt(pair.have.site), pair}
	c.fallback, c.renamed = &pair.signature.site, map[string]string{}
	switch want := pair.want.(type) {
	case *syntax.Let:
		if have := pair.have.let(); have != nil {
			c.annotate(&have.Type, want.Type, "its type")
		} else {
			c.mismatch("it must be a value, not a function")
		}
	case *syntax.Func:
		c.conformFunc(want)
	case *syntax.TypeDecl:
		have := pair.have.decl.(*syntax.TypeDecl)
		if c.pairTypeParams(want.TypeParams, have.TypeParams) && want.Alias != nil {
			if have.Alias == nil || !c.sameType(c.copyType(want.Alias), have.Alias) {
				c.mismatch("it must be an alias of the type that the signature gives")
			}
		}
	case *syntax.EffectDecl:
		c.conformEffect(want, pair.have.decl.(*syntax.EffectDecl))
	case *syntax.Module:
		have := pair.have.inner.module
		if have == nil || have.Signature == "" || a.signatureOf(pair.have.site, have) != a.signatureOf(pair.signature.site, want) {
			c.mismatch("it must have the signature `" + want.Signature + "`")
		}
	}
}

func (c conformance) mismatch(why string) {
	c.errs.Addf(c.have.pos, "`%s` does not match signature `%s`: %s", c.have.name, c.contract.signature.name, why)
	c.errs.Notef("the signature lists it at %s", c.want.Position())
}

func (c conformance) pairTypeParams(want, have []syntax.TypeParam) bool {
	if len(want) != len(have) {
		c.mismatch("the number of type parameters differs")
		return false
	}
	for i, param := range want {
		c.renamed[param.Name] = have[i].Name
	}
	return true
}

// annotate sets *have to the signature's type, or checks that it is that type already.
func (c conformance) annotate(have *syntax.Type, want syntax.Type, what string) {
	if want == nil {
		want = &syntax.NamedType{At: syntax.At{Pos: c.want.Position()}, Name: "Unit"}
	}
	if want = c.copyType(want); *have == nil {
		*have = want
	} else if !c.sameType(want, *have) {
		c.mismatch(what + " differs")
	}
}

func (c conformance) conformFunc(want *syntax.Func) {
	have, ok := c.have.decl.(*syntax.Func)
	if extern, isExtern := c.have.decl.(*syntax.Extern); isExtern {
		have, ok = &syntax.Func{Params: extern.Params, Result: orUnit(extern.Result)}, true
	}
	if !ok {
		c.mismatch("it must be a function")
		return
	}
	if have.TypeParams == nil {
		have.TypeParams = want.TypeParams
	}
	if !c.pairTypeParams(want.TypeParams, have.TypeParams) {
		return
	}
	if len(have.Params) != len(want.Params) {
		c.mismatch("the number of parameters differs")
		return
	}
	for i := range have.Params {
		c.annotate(&have.Params[i].Type, want.Params[i].Type, "the type of parameter `"+have.Params[i].Name+"`")
	}
	c.annotate(&have.Result, want.Result, "its result type")
	row := c.copyRow(want.Effects)
	if have.Effects == nil {
		have.Effects = row
	} else if !c.sameRow(row, have.Effects) {
		c.mismatch("its effects differ")
	}
}

func (c conformance) conformEffect(want, have *syntax.EffectDecl) {
	if !c.pairTypeParams(want.TypeParams, have.TypeParams) {
		return
	}
	ops := map[string]syntax.Operation{}
	for _, op := range have.Ops {
		ops[op.Name] = op
	}
	for _, op := range want.Ops {
		own, ok := ops[op.Name]
		if !ok || own.Multiplicity != op.Multiplicity || !c.sameType(c.copyType(operationType(op)), operationType(own)) {
			c.mismatch("its operation `" + op.Name + "` is missing or has another type")
		}
	}
	if len(have.Ops) > len(want.Ops) {
		c.mismatch("it has operations that the signature does not list")
	}
}

func operationType(op syntax.Operation) syntax.Type {
	return &syntax.FuncType{Params: op.Params, Result: op.Result}
}

func orUnit(t syntax.Type) syntax.Type {
	if t == nil {
		return &syntax.NamedType{Name: "Unit"}
	}
	return t
}

// checkSameExtern lets several modules declare one C function, if they agree on its type.
func (a *assembler) checkSameExtern(first, second *syntax.Extern) {
	sameParam := func(p, q syntax.Param) bool { return a.sameType(p.Type, q.Type) }
	if !slices.EqualFunc(first.Params, second.Params, sameParam) || !a.sameType(orUnit(first.Result), orUnit(second.Result)) {
		a.errs.Addf(second.Pos, "the extern `%s` is declared with another type at %s", second.Name, first.Pos)
	}
}

// maxAliasSteps bounds the aliases that the comparisons of one program expand, as they may form a cycle.
const maxAliasSteps = 100000

// sameType compares two resolved types, looking through aliases.
func (a *assembler) sameType(s, t syntax.Type) bool {
	switch s := s.(type) {
	case *syntax.NamedType:
		if t, ok := t.(*syntax.NamedType); ok && s.Name == t.Name {
			return slices.EqualFunc(s.Args, t.Args, a.sameType)
		}
	case *syntax.FuncType:
		if t, ok := t.(*syntax.FuncType); ok {
			return slices.EqualFunc(s.Params, t.Params, a.sameType) && a.sameType(s.Result, t.Result)
		}
	case *syntax.TupleType:
		if t, ok := t.(*syntax.TupleType); ok {
			return slices.EqualFunc(s.Elems, t.Elems, a.sameType)
		}
	}
	if expanded := a.expandAlias(s); expanded != nil {
		return a.sameType(expanded, t)
	}
	expanded := a.expandAlias(t)
	return expanded != nil && a.sameType(s, expanded)
}

func (a *assembler) sameRow(s, t *syntax.EffectRow) bool {
	sorted := func(row *syntax.EffectRow) []syntax.EffectRef {
		if row == nil {
			return nil
		}
		return slices.SortedStableFunc(slices.Values(row.Effects), func(e, f syntax.EffectRef) int { return strings.Compare(e.Name, f.Name) })
	}
	return slices.EqualFunc(sorted(s), sorted(t), func(e, f syntax.EffectRef) bool {
		return e.Name == f.Name && slices.EqualFunc(e.Args, f.Args, a.sameType)
	})
}

// expandAlias returns what t stands for, or nil if it is not an alias.
func (a *assembler) expandAlias(t syntax.Type) syntax.Type {
	named, ok := t.(*syntax.NamedType)
	if !ok {
		return nil
	}
	decl := a.aliases[named.Name]
	if decl == nil || len(decl.TypeParams) != len(named.Args) || a.aliasSteps >= maxAliasSteps {
		return nil
	}
	a.aliasSteps++
	args := map[string]syntax.Type{}
	for i, param := range decl.TypeParams {
		args[param.Name] = named.Args[i]
	}
	return substitute(decl.Alias, args)
}

// substitute returns t with its type parameters replaced.
func substitute(t syntax.Type, args map[string]syntax.Type) syntax.Type {
	all := func(list []syntax.Type) (out []syntax.Type) {
		for _, t := range list {
			out = append(out, substitute(t, args))
		}
		return out
	}
	switch t := t.(type) {
	case *syntax.NamedType:
		if arg, ok := args[t.Name]; ok {
			return arg
		}
		return &syntax.NamedType{At: t.At, Name: t.Name, Args: all(t.Args)}
	case *syntax.FuncType:
		return &syntax.FuncType{At: t.At, Params: all(t.Params), Result: substitute(t.Result, args)}
	case *syntax.TupleType:
		return &syntax.TupleType{At: t.At, Elems: all(t.Elems)}
	}
	return t
}
