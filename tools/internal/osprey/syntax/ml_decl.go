package syntax

func parseML(base *parser) []Stmt {
	p := &mlParser{parser: base}
	var stmts []Stmt
	for !p.atEnd() {
		if p.endsBlock() {
			p.attempt(-1, func() { p.unexpected("a declaration or an expression") })
			continue
		}
		stmts = append(stmts, p.statements()...)
	}
	stmts = p.outsideBlocks(stmts)
	p.checkDepth(stmts)
	curryBoundCalls(stmts)
	p.checkDepth(stmts)
	return stmts
}

// statements parses the block at the cursor, which is not a module's.
func (p *mlParser) statements() []Stmt {
	var stmts []Stmt
	for _, item := range p.items() {
		if item.Exported || item.Opaque {
			p.errorf(item.Decl.Position(), "`export` and `opaque` are valid only inside a module; what a file or namespace declares is public already")
		}
		stmts = append(stmts, item.Decl)
	}
	return stmts
}

// items parses the block at the cursor, and joins signatures and clauses with their bindings.
func (p *mlParser) items() []Item {
	var items []Item
	errors := len(p.errs)
	p.lines(func() {
		item := Item{Exported: p.accept("export"), Opaque: p.accept("opaque")}
		item.Decl = p.statement()
		items = append(items, item)
	})
	return p.joinBindings(items, len(p.errs) == errors)
}

func (p *mlParser) statement() Stmt {
	if s := p.declaration(); s != nil {
		return s
	}
	at := p.at()
	switch {
	case p.atBinding():
		if mlReserved[p.tok().text] {
			p.failf(at.Pos, "`%s` is a reserved word, so it cannot name a binding", p.tok().text)
		}
		if p.introduces("let") || p.introduces("fn") {
			p.failf(at.Pos, "the ML flavor has no `%s`; write `name parameters = body`", p.tok().text)
		}
		binding := &clause{At: at, name: p.next().text, groups: p.paramGroups()}
		p.expect("=", "after the parameters")
		binding.body = p.body()
		return binding
	case p.is("handle"):
		h := p.handler()
		if p.is("in") {
			return &ExprStmt{at, p.handleIn(h)}
		}
		return p.handleRest(h)
	case p.atUse():
		return p.use(p.expr)
	case p.atAssignment():
		return p.assignment()
	case p.atSignature():
		return p.valueSignature()
	}
	return &ExprStmt{at, p.expr()}
}

func (p *mlParser) atAssignment() bool { return p.tok().isWord() && p.peek(1).is(":=") }

func (p *mlParser) assignment() Stmt {
	p.enter()
	defer p.leave()
	assign := &Assign{At: p.at(), Name: p.next().text}
	p.next()
	assign.Value = p.body()
	return assign
}

// atBinding reports whether the line is `name parameters =`.
func (p *mlParser) atBinding() bool {
	if !p.tok().isWord() {
		return false
	}
	for i := 1; ; i = p.past(i) {
		switch t := p.peek(i); {
		case t.first:
			return false
		case t.is("="):
			return true
		case t.kind == tokPunct && !t.is("(", "[", "{", `"`, "-", Separator):
			return false
		}
	}
}

func (p *mlParser) atSignature() bool {
	return p.tok().isWord() && p.peek(max(1, p.pastAngles(1))).is(":")
}

func (p *mlParser) valueSignature() *valueSignature {
	sig := &valueSignature{At: p.at(), name: p.name("a name"), typeParams: p.typeParams()}
	p.expect(":", "after the name")
	sig.spine = p.arrowSpine()
	if !p.tok().first {
		sig.effects = p.effectRow(p.typ)
	}
	if sig.effects != nil && !p.tok().first && p.is(",") {
		for p.accept(",") {
			sig.effects.Effects = append(sig.effects.Effects, p.effectRef(p.typ))
		}
	}
	return sig
}

// declaration parses a declaration that starts with a keyword, if the cursor is at one.
func (p *mlParser) declaration() Stmt {
	switch {
	case p.is("mut"):
		p.next()
		binding := &clause{At: p.at(), name: p.name("a name to bind"), mutable: true}
		p.expect("=", "after the name")
		binding.body = p.body()
		return binding
	case p.is("type"):
		return p.typeDecl()
	case p.is("extern"):
		return p.extern()
	case p.is("effect"), p.is("static") && p.peek(1).is("effect"):
		return p.effect()
	case p.is("import"):
		return p.importDecl()
	case p.is("namespace"):
		return p.namespace()
	case p.is("module"), p.introduces("state") && !p.atBinding() && (IsUpper(p.peek(1).text) || p.peek(1).is("module")):
		return p.module()
	case p.is("signature"):
		return p.signature()
	case p.is("macro", "theorem", "lemma", "axiom") && p.introduces(p.tok().text) && p.atUnbuilt():
		p.refuse(unbuilt[p.tok().text])
	}
	return nil
}

// atUnbuilt tells `theorem name : …`, which no binding or call looks like, from a function named `theorem`.
func (p *mlParser) atUnbuilt() bool {
	i := 1
	for !p.peek(i).first && !p.peek(i).is(":", "=") {
		i = p.past(i)
	}
	return p.peek(i).is(":") || p.is("macro") && p.peek(i).is("=") && i > 2
}

// arrowSpine parses `A -> (B, C) -> D` into its parts. Only a part before an arrow may be a TupleType.
func (p *mlParser) arrowSpine() []Type {
	spine := []Type{p.appliedType()}
	for p.is("->") && p.continues() {
		if p.next(); len(spine) >= MaxNesting {
			p.tooNested(p.pos())
		}
		spine = append(spine, p.appliedType())
	}
	return spine
}

// typ parses a type. A function type takes an effect row that follows it.
func (p *mlParser) typ() Type {
	t := p.arrows(p.arrowSpine())
	if fn, ok := t.(*FuncType); ok && p.is("!") && !p.tok().first {
		p.only(DialectCurrent, p.at(), "an effect row on a function type")
		fn.Effects = p.effectRow(p.typ)
	}
	return t
}

// arrows builds the type that spine spells.
func (p *mlParser) arrows(spine []Type) Type {
	if len(spine) > 1 {
		return &FuncType{At: At{spine[0].Position()}, Params: domain(spine[0]), Result: p.arrows(spine[1:])}
	}
	if tuple, ok := spine[0].(*TupleType); ok {
		p.errorf(tuple.Pos, noTupleTypes)
	}
	return spine[0]
}

const noTupleTypes = "the ML flavor has no tuple types; declare a record, or a variant with positional fields"

// domain returns the parameters that the left side of an arrow stands for.
func domain(t Type) []Type {
	if tuple, ok := t.(*TupleType); ok {
		return tuple.Elems
	}
	if named, ok := t.(*NamedType); ok && named.Name == "Unit" {
		return nil
	}
	return []Type{t}
}

// appliedType parses `List int`, or an atom.
func (p *mlParser) appliedType() Type {
	t := p.atomType()
	if named, ok := t.(*NamedType); ok && named.Args == nil {
		for p.atType() {
			named.Args = append(named.Args, p.arrows([]Type{p.atomType()}))
		}
	}
	if p.is("*") && !p.tok().first {
		p.failf(p.pos(), noTupleTypes)
	}
	return t
}

func (p *mlParser) atType() bool {
	return !p.tok().first && (p.is("(") || p.tok().isNumber() || p.tok().isWord() && !mlReserved[p.tok().text])
}

func (p *mlParser) atomType() Type {
	p.enter()
	defer p.leave()
	at := p.at()
	if p.tok().isWord() {
		return &NamedType{at, p.path("a type"), p.typeArgs(p.typ)}
	}
	if !p.is("(") {
		p.notAType()
	}
	tuple := &TupleType{At: at}
	p.list(func() {
		t := p.typ()
		if p.accept("=>") { // an operation's callback may be written with the operation's arrow
			t = &FuncType{At: At{t.Position()}, Params: domain(t), Result: p.typ()}
		}
		tuple.Elems = append(tuple.Elems, t)
	})
	switch len(tuple.Elems) {
	case 0:
		return &NamedType{At: at, Name: "Unit"}
	case 1:
		return tuple.Elems[0]
	}
	return tuple
}

// binders parses the type parameters of `type Box out T` or `type Box<out T>`.
func (p *mlParser) binders() []TypeParam {
	params := p.typeParams()
	for p.tok().isWord() && !p.tok().first {
		params = append(params, p.typeParam())
	}
	return params
}

func (p *mlParser) typeHead() *TypeDecl {
	p.next()
	return &TypeDecl{At: p.at(), Name: p.name("a type name"), TypeParams: p.binders()}
}

func (p *mlParser) typeDecl() Stmt {
	decl := p.typeHead()
	p.expect("=", "after the type's name")
	switch {
	case p.indented() && !IsUpper(p.tok().text) && p.peek(1).is(":"):
		decl.Record, decl.Variants = true, []Variant{{At: decl.At, Name: decl.Name, Fields: p.fieldLines()}}
	case p.indented():
		p.lines(func() {
			if len(decl.Variants) > 0 {
				p.accept("|")
			}
			decl.Variants = append(decl.Variants, p.variants()...)
		})
	case p.tok().first:
		p.unexpected("the type's definition")
	case p.tok().isWord() && IsUpper(p.tok().text) && !p.peek(1).is("<", Separator, "->"):
		decl.Variants = p.variants()
	default:
		decl.Alias = p.typ()
	}
	return decl
}

func (p *mlParser) variants() (variants []Variant) {
	for more := true; more; more = p.is("|") && p.continues() && p.accept("|") {
		v := Variant{At: p.at(), Name: p.name("a variant name")}
		switch {
		case !IsUpper(v.Name):
			p.failf(v.Pos, "variant `%s` must start with a capital letter", v.Name)
		case p.indented() && p.peek(1).is(":"):
			v.Fields = p.fieldLines()
		case p.is("(") && p.peek(2).is(":") && !p.tok().first:
			p.list(func() { v.Fields = append(v.Fields, p.fieldDecl()) })
		default:
			v.Fields = p.slots()
			v.Positional = len(v.Fields) > 0
		}
		variants = append(variants, v)
	}
	return variants
}

// slots parses the payload of `Node Tree Tree` or `Node (Tree, Tree)`.
func (p *mlParser) slots() (fields []FieldDecl) {
	for p.atType() {
		types := []Type{p.atomType()}
		if tuple, ok := types[0].(*TupleType); ok {
			types = tuple.Elems
		}
		for _, t := range types {
			fields = append(fields, FieldDecl{At: At{t.Position()}, Name: slotName(len(fields)), Type: t})
		}
	}
	return fields
}

func (p *mlParser) fieldLines() (fields []FieldDecl) {
	p.lines(func() { fields = append(fields, p.fieldDecl()) })
	return fields
}

func (p *mlParser) fieldDecl() FieldDecl {
	field := FieldDecl{At: p.at(), Name: p.name("a field name")}
	p.expect(":", "after the name")
	field.Type = p.typ()
	return field
}

func (p *mlParser) extern() Stmt {
	p.next()
	decl := &Extern{At: p.at(), Name: p.name("a function name")}
	for p.is("(") && !p.tok().first {
		p.list(func() {
			param := p.fieldDecl()
			decl.Params = append(decl.Params, Param{param.At, param.Name, param.Type})
		})
	}
	if p.accept("->") {
		decl.Result = p.typ()
	}
	return decl
}

func (p *mlParser) effect() Stmt {
	at := p.at()
	decl := &EffectDecl{Static: p.accept("static")}
	if decl.Static {
		p.only(DialectCurrent, at, "a static effect in the ML flavor")
	}
	p.next()
	decl.At, decl.Name, decl.TypeParams = p.at(), p.effectName(), p.binders()
	if !p.indented() {
		return decl
	}
	p.lines(func() {
		op := p.operationHead()
		if payload := p.arrowSpine(); len(payload) == 1 {
			op.Params = domain(payload[0])
		} else {
			op.Params = []Type{p.arrows(payload)}
		}
		p.expect("=>", "between the operation's payload and its result")
		op.Result = p.typ()
		decl.Ops = append(decl.Ops, op)
	})
	return decl
}
