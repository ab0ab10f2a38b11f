package syntax

import "slices"

// The lines that make an ML binding. They exist only until their block is closed.
type (
	// valueSignature is `name<T> : A -> B ! E`.
	valueSignature struct {
		At
		name       string
		typeParams []TypeParam
		spine      []Type
		effects    *EffectRow
	}

	// clause is `name parameters = body`. Each group of parameters is applied in one call:
	// `f x (y, z) ()` has groups of one, two and none.
	clause struct {
		At
		name    string
		mutable bool
		groups  [][]clauseParam
		body    Expr
	}

	clauseParam struct {
		Param
		pattern Pattern // set in place of a name if the clause selects on this parameter
	}
)

func (*valueSignature) stmt() {}
func (*clause) stmt()         {}

func (p *mlParser) paramGroups() (groups [][]clauseParam) {
	for count := 0; p.atAtom() || p.is("-"); {
		var group []clauseParam
		if p.is("(") {
			p.list(func() { group = append(group, p.param(p.pattern)) })
		} else {
			group = append(group, p.param(p.atomPattern))
		}
		if count += max(len(group), 1); count > MaxParams {
			p.failf(p.pos(), "this function is over the limit of %d parameters", MaxParams)
		}
		groups = append(groups, group)
	}
	return groups
}

func (p *mlParser) param(pattern func() Pattern) clauseParam {
	param := clauseParam{Param: Param{At: p.at(), Name: Wildcard}}
	if !p.tok().isWord() || IsUpper(p.tok().text) || p.is("true", "false") || p.peek(1).is(Separator) {
		param.pattern = pattern()
		return param
	}
	if mlReserved[p.tok().text] {
		p.failf(param.Pos, "`%s` is a reserved word, so it cannot name a parameter", p.tok().text)
	}
	if param.Name = p.next().text; p.accept(":") {
		param.Type = p.typ()
	}
	return param
}

// joinBindings turns each signature and run of clauses into a Let or a Func.
// If lines were lost to errors (whole is false), a signature without its binding is no news.
func (p *mlParser) joinBindings(items []Item, whole bool) (joined []Item) {
	for len(items) > 0 {
		item := items[0]
		sig, signed := item.Decl.(*valueSignature)
		if signed {
			items = items[1:]
		}
		run := clauseRun(items)
		switch {
		case signed && (len(run) == 0 || run[0].name != sig.name):
			if whole {
				p.errorf(sig.Pos, "the signature of `%s` must stand directly above its definition", sig.name)
			}
			continue
		case signed && items[0].Exported:
			p.errorf(run[0].Pos, "write `export` on the signature of `%s`, not on its definition", sig.name)
		}
		if len(run) > 0 {
			item.Decl = p.binding(p.merge(run), sig)
		}
		joined, items = append(joined, item), items[max(len(run), 1):]
	}
	return joined
}

// clauseRun returns the clauses at the start of items that define one binding.
func clauseRun(items []Item) (run []*clause) {
	sameSize := func(a, b []clauseParam) bool { return len(a) == len(b) }
	for _, item := range items {
		c, ok := item.Decl.(*clause)
		if !ok || len(run) > 0 && (c.name != run[0].name || len(c.groups) == 0 || !slices.EqualFunc(c.groups, run[0].groups, sameSize)) {
			break
		}
		run = append(run, c)
	}
	return run
}

// merge makes one clause of several: its body matches on the parameter that they select on.
func (p *mlParser) merge(run []*clause) *clause {
	column := p.selectingColumn(run)
	if column < 0 {
		return run[0]
	}
	merged := &clause{At: run[0].At, name: run[0].name}
	var names []string
	for _, group := range run[0].groups {
		group = slices.Clone(group)
		for i := range group {
			group[i].Name, group[i].pattern = columnName(run, len(names)), nil
			names = append(names, group[i].Name)
		}
		merged.groups = append(merged.groups, group)
	}
	match := &Match{At: merged.At, X: &Ident{merged.At, names[column]}}
	for _, c := range run {
		arm, renames := Arm{At: c.At, Body: c.body}, []Stmt(nil)
		for i, param := range slices.Concat(c.groups...) {
			switch {
			case i == column && param.pattern != nil:
				arm.Pattern = param.pattern
			case i == column:
				arm.Pattern = namePattern(param.At, param.Name)
			case param.Name != Wildcard && param.Name != names[i]:
				renames = append(renames, &Let{At: param.At, Name: param.Name, Value: &Ident{param.At, names[i]}})
			}
		}
		if renames != nil {
			arm.Body = &Block{c.At, renames, c.body}
		}
		match.Arms = append(match.Arms, arm)
	}
	merged.body = match
	return merged
}

// selectingColumn returns the index of the one parameter that holds patterns, or -1.
func (p *mlParser) selectingColumn(run []*clause) int {
	column, caught := -1, false
	for _, c := range run {
		if caught {
			p.errorf(c.Pos, "this clause of `%s` is unreachable: an earlier one matches everything", c.name)
		}
		caught = true
		for i, param := range slices.Concat(c.groups...) {
			if param.pattern == nil {
				continue
			}
			if column >= 0 && column != i {
				p.errorf(param.Pos, "the clauses of `%s` can select on only one parameter; bind this one and match it in the body", c.name)
				continue
			}
			column, caught = i, false
		}
	}
	return column
}

// columnName names a merged parameter as the clauses do, unless that name would capture
// something that another clause means by it.
func columnName(run []*clause, column int) string {
	name := Wildcard
	for _, c := range run {
		if own := slices.Concat(c.groups...)[column].Name; name == Wildcard {
			name = own
		}
	}
	captures := name == Wildcard
	for _, c := range run {
		params := slices.Concat(c.groups...)
		if params[column].Name == name {
			continue
		}
		captures = captures || slices.ContainsFunc(params, func(p clauseParam) bool { return p.Name == name }) || mentions(c.body, name)
	}
	if captures {
		return "$arg" + slotName(column)
	}
	return name
}

// mentions reports whether name occurs in x. It uses no recursion, as x's depth is not yet checked.
func mentions(x Expr, name string) bool {
	for work := []Node{x}; len(work) > 0; {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		switch n := n.(type) {
		case *Ident:
			if n.Name == name {
				return true
			}
		case *Construct:
			if n.Name == name {
				return true
			}
		}
		Children(n, func(child Node) { work = append(work, child) })
	}
	return false
}

// curried returns one Lambda for each group, each the body of the one before.
func curried(groups [][]clauseParam, body Expr) []*Lambda {
	lambdas := make([]*Lambda, len(groups))
	for i, group := range slices.Backward(groups) {
		lambda := &Lambda{At: At{body.Position()}, Body: body}
		for _, param := range group {
			lambda.Params = append(lambda.Params, param.Param)
		}
		if len(group) > 0 {
			lambda.At = group[0].At
		}
		lambdas[i], body = lambda, lambda
	}
	return lambdas
}

// binding makes the declaration of c, whose signature may be nil.
func (p *mlParser) binding(c *clause, sig *valueSignature) Stmt {
	if len(c.groups) == 0 {
		let := &Let{At: c.At, Name: c.name, Mutable: c.mutable, Value: c.body}
		if sig != nil {
			let.Type = p.arrows(sig.spine)
		}
		return let
	}
	lambdas := curried(c.groups, c.body)
	fn := &Func{At: c.At, Name: c.name}
	if sig != nil {
		fn.TypeParams, fn.Effects = sig.typeParams, sig.effects
		p.annotate(c, lambdas, sig.spine)
	}
	fn.Params, fn.Result, fn.Body = lambdas[0].Params, lambdas[0].Result, lambdas[0].Body
	return fn
}

// annotate spreads the types of a signature over the parameters and results of lambdas.
func (p *mlParser) annotate(c *clause, lambdas []*Lambda, spine []Type) {
	for _, lambda := range lambdas {
		types, used := []Type(nil), max(len(lambda.Params), 1)
		tuple, flat := spine[0].(*TupleType)
		switch {
		case flat && len(tuple.Elems) != len(lambda.Params):
			p.errorf(c.Pos, "the signature of `%s` declares %d flat parameters in parentheses, so write them as `%s (a, b, …) = …`",
				c.name, len(tuple.Elems), c.name)
			return
		case flat:
			types, used = tuple.Elems, 1
		case len(lambda.Params) == 0 && domain(spine[0]) != nil && len(spine) > 1:
			p.errorf(c.Pos, "`%s` takes `()` where its signature has a parameter that is not Unit", c.name)
			return
		default:
			types = spine
		}
		if len(spine) <= used {
			p.errorf(c.Pos, "`%s` takes more parameters than its signature gives types for", c.name)
			return
		}
		for i := range lambda.Params {
			if lambda.Params[i].Type == nil {
				lambda.Params[i].Type = p.arrows(types[i : i+1])
			}
		}
		spine = spine[used:]
		lambda.Result = p.arrows(spine)
	}
}

// Curry turns ML's flat `f a b` into `(f a) b`. The parser does so unless f is a name that the file
// does not bind, which is a builtin, an extern, a constructor or an import, and takes one flat call.
func (c *Call) Curry() {
	if c.Spine < 2 {
		return
	}
	last := c.SpineStart + c.Spine - 1
	for _, arg := range c.Args[c.SpineStart:last] {
		c.Func, c.TypeArgs = &Call{At: c.At, Func: c.Func, TypeArgs: c.TypeArgs, Args: []Arg{arg}}, nil
	}
	c.Args, c.Spine = slices.Delete(c.Args, c.SpineStart, last), 1
}

// curryBoundCalls curries each call whose head is a definition, parameter or block binding in scope.
func curryBoundCalls(stmts []Stmt) {
	bound := map[string]int{}
	var declare func(s Stmt, delta int)
	declare = func(s Stmt, delta int) {
		switch s := s.(type) {
		case *Let:
			bound[s.Name] += delta
		case *Func:
			bound[s.Name] += delta
		case *Namespace, *Module:
			Children(s, func(inner Node) { declare(inner.(Stmt), delta) })
		}
	}
	scope := func(n Node, delta int) {
		switch n := n.(type) {
		case *Block:
			each(n.Stmts, func(s Stmt) { declare(s, delta) })
		case *Func:
			each(n.Params, func(p Param) { bound[p.Name] += delta })
		case *Lambda:
			each(n.Params, func(p Param) { bound[p.Name] += delta })
		}
	}
	var visit func(Node)
	visit = func(n Node) {
		scope(n, 1)
		Children(n, visit)
		scope(n, -1)
		if call, ok := n.(*Call); ok {
			head, named := call.Func.(*Ident)
			if !named || bound[head.Name] > 0 || head.Name != BaseName(head.Name) && !IsUpper(head.Name) {
				call.Curry()
			}
		}
	}
	visit(&Block{Stmts: stmts})
}
