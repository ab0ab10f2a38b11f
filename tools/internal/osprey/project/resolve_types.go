package project

import "rules_hunt/tools/internal/osprey/syntax"

// typ resolves a written type, which may be nil. ML's signatures share nodes among a function's
// annotations, so each node is resolved only once.
func (r *resolver) typ(t syntax.Type) {
	if t == nil || r.resolved[t] {
		return
	}
	r.resolved[t] = true
	switch t := t.(type) {
	case *syntax.NamedType:
		r.name(types, &t.Name, t.Pos)
		r.types(t.Args)
	case *syntax.FuncType:
		r.types(t.Params)
		r.typ(t.Result)
		r.row(t.Effects)
	case *syntax.TupleType:
		r.types(t.Elems)
	}
}

func (r *resolver) types(list []syntax.Type) {
	for _, t := range list {
		r.typ(t)
	}
}

func (r *resolver) row(row *syntax.EffectRow) {
	if row != nil {
		for i := range row.Effects {
			r.name(effects, &row.Effects[i].Name, row.Effects[i].Pos)
			r.types(row.Effects[i].Args)
		}
	}
}

func (r *resolver) signature(params []syntax.Param, result syntax.Type) {
	for _, param := range params {
		r.typ(param.Type)
	}
	r.typ(result)
}

func (r *resolver) typeParams(params []syntax.TypeParam) {
	for _, param := range params {
		r.bind(types, param.Name)
	}
}

func (r *resolver) typeDecl(decl *syntax.TypeDecl) {
	defer r.unbind(len(r.bound))
	r.typeParams(decl.TypeParams)
	r.typ(decl.Alias)
	if decl.Validator != "" {
		r.name(values, &decl.Validator, decl.Pos)
	}
	for _, v := range decl.Variants {
		for _, field := range v.Fields {
			r.typ(field.Type)
		}
	}
}

func (r *resolver) effectDecl(decl *syntax.EffectDecl) {
	defer r.unbind(len(r.bound))
	r.typeParams(decl.TypeParams)
	for _, op := range decl.Ops {
		r.types(op.Params)
		r.typ(op.Result)
	}
}

// copyType returns a resolved copy of a signature's type, as each module that has the signature reads it anew.
func (r *resolver) copyType(t syntax.Type) syntax.Type {
	switch t := t.(type) {
	case *syntax.NamedType:
		if own, ok := r.renamed[t.Name]; ok {
			return &syntax.NamedType{At: t.At, Name: own}
		}
		named := &syntax.NamedType{At: t.At, Name: t.Name, Args: r.copyTypes(t.Args)}
		r.name(types, &named.Name, named.Pos)
		return named
	case *syntax.FuncType:
		return &syntax.FuncType{At: t.At, Params: r.copyTypes(t.Params), Result: r.copyType(t.Result), Effects: r.copyRow(t.Effects)}
	case *syntax.TupleType:
		return &syntax.TupleType{At: t.At, Elems: r.copyTypes(t.Elems)}
	}
	return t
}

func (r *resolver) copyTypes(list []syntax.Type) (copies []syntax.Type) {
	for _, t := range list {
		copies = append(copies, r.copyType(t))
	}
	return copies
}

func (r *resolver) copyRow(row *syntax.EffectRow) *syntax.EffectRow {
	if row == nil {
		return nil
	}
	out := &syntax.EffectRow{At: row.At, Tail: row.Tail, Effects: make([]syntax.EffectRef, len(row.Effects))}
	for i, ref := range row.Effects {
		out.Effects[i] = syntax.EffectRef{At: ref.At, Name: ref.Name, Args: r.copyTypes(ref.Args), Instance: ref.Instance}
		r.name(effects, &out.Effects[i].Name, ref.Pos)
	}
	return out
}
