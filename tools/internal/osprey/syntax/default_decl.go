package syntax

// defaultParser parses the Default flavor: braces, `fn` and parenthesised calls.
type defaultParser struct {
	*parser
	context defaultContext
}

// defaultContext says what the expression being parsed is directly part of. Brackets reset it.
type defaultContext uint8

const (
	inBrackets  defaultContext = iota
	inStatement                // a line that starts with a sign may start a new statement
	inArm                      // a line that starts with a sign may start the next pattern
	inScrutinee                // a brace may open the arms
)

func parseDefault(base *parser) []Stmt {
	p := &defaultParser{parser: base}
	var stmts []Stmt
	for !p.atEnd() {
		p.attempt(-1, func() { stmts = append(stmts, p.terminated(p.statement())) })
	}
	stmts = p.outsideBlocks(stmts)
	p.checkDepth(stmts)
	return stmts
}

// braced parses `{ item… }`, going on to the next item after an error.
func (p *defaultParser) braced(where string, item func()) {
	opener := p.index
	p.expect("{", where)
	p.items(opener, item)
}

// items parses the rest of the braces that open at index opener.
func (p *defaultParser) items(opener int, item func()) {
	defer func(outer defaultContext) { p.context = outer }(p.context)
	end := int(p.tokens[opener].mate)
	for !p.is("}") && !p.atEnd() && (end == 0 || p.index < end) {
		p.attempt(end, item)
	}
	if end != 0 && p.index > end { // a failed item ran over the brace, and has been reported
		panic(abandonStatement{})
	}
	p.close(opener)
}

// terminated checks what follows a statement.
func (p *defaultParser) terminated(s Stmt) Stmt {
	switch t := p.tok(); {
	case t.first || t.is("}"):
	case t.is(";"):
		p.errorf(p.pos(), "a statement ends with its line; remove the `;`")
		p.next()
	case t.kind == tokPunct && !t.is(`"`, "(", "[", "{", "!", "|", "||"):
		p.unexpected("the end of the statement")
	default:
		if namespace, ok := s.(*Namespace); !ok || namespace.Body != nil {
			p.only(Dialect016, p.at(), "a second statement on one line")
		}
	}
	return s
}

func (p *defaultParser) statement() Stmt {
	p.enter()
	defer p.leave()
	p.context = inStatement
	if s := p.declaration(); s != nil {
		return s
	}
	at := p.at()
	switch {
	case p.introduces("handle"):
		h := p.handlerHead(p.typ)
		if p.is("{") {
			return p.handleRest(p.bracedArms(h))
		}
		return &ExprStmt{at, p.handleIn(h)}
	case p.atUse():
		return p.use(p.expr)
	case p.atAssignment():
		name := p.next().text
		p.next()
		return &Assign{at, name, p.expr()}
	}
	return &ExprStmt{at, p.expr()}
}

func (p *defaultParser) atAssignment() bool { return p.tok().isWord() && p.peek(1).is("=") }

// declaration parses a declaration if the cursor is at one.
func (p *defaultParser) declaration() Stmt {
	word := p.tok().text
	switch {
	case p.is("let", "mut"):
		return p.let()
	case p.is("extern"):
		return p.extern()
	case !p.tok().isWord() || p.peek(1).first:
	case p.is("import") && (p.peek(1).isWord() || p.peek(1).is(`"`)):
		return p.importDecl()
	case p.is("namespace") && (p.peek(1).isWord() || p.peek(1).is(`"`)):
		return p.namespace()
	case !p.peek(1).isWord():
	case word == "fn":
		return p.function()
	case word == "type":
		return p.typeDecl()
	case word == "effect", word == "static" && p.peek(1).is("effect"):
		return p.effect()
	case word == "module", word == "state" && p.peek(1).is("module"):
		return p.module()
	case word == "signature":
		return p.signature()
	case word == "export":
		p.failf(p.pos(), "`export` is valid only inside a module; what a file or namespace declares is public already")
	case word == "static":
		p.refuse("macros and compile-time evaluation (`static` before anything but `effect`)")
	case word == "for" && p.peek(2).is("in"):
		p.failf(p.pos(), "Osprey has no `for` loop; use `forEach`, `fold` or recursion")
	case unbuilt[word] != "":
		p.refuse(unbuilt[word])
	}
	return nil
}

func (p *defaultParser) let() Stmt {
	let := p.letHead()
	p.expect("=", "after the name")
	let.Value = p.expr()
	return let
}

func (p *defaultParser) letHead() *Let {
	let := &Let{Mutable: p.next().text == "mut"}
	if p.introduces("mut") {
		p.failf(p.pos(), "write `mut name`, without `let`")
	}
	let.At, let.Name = p.at(), p.bindingName("a name to bind")
	if p.accept(":") {
		let.Type = p.typ()
	}
	return let
}

// bindingName takes a name that an expression could refer to.
func (p *defaultParser) bindingName(what string) string {
	if p.tok().isWord() && defaultReserved[p.tok().text] {
		p.failf(p.pos(), "`%s` is a reserved word, so it cannot be %s", p.tok().text, what)
	}
	return p.name(what)
}

func (p *defaultParser) function() Stmt {
	fn := p.functionHead()
	switch {
	case p.is("{"):
		at, opener := p.at(), p.index
		p.next()
		fn.Body = p.blockRest(at, opener, nil)
	case p.is("requires", "ensures", "decreases", "where"):
		p.refuse("dependent types and contracts (`" + p.tok().text + "`)")
	default:
		p.expect("=", "or `{` before the function's body")
		fn.Body = p.expr()
	}
	return fn
}

func (p *defaultParser) functionHead() *Func {
	p.expect("fn", "to start a function")
	fn := &Func{At: p.at(), Name: p.name("a function name"), TypeParams: p.typeParams(), Params: p.params()}
	if p.accept("->") {
		fn.Result = p.resultType()
	}
	fn.Effects = p.effectRow(p.typ)
	return fn
}

func (p *defaultParser) params() (params []Param) {
	if !p.is("(") {
		p.unexpected("`(` to start the parameters")
	}
	p.list(func() { params = append(params, p.param()) })
	return params
}

func (p *defaultParser) param() Param {
	param := Param{At: p.at(), Name: p.bindingName("a parameter name")}
	if p.accept(":") {
		param.Type = p.typ()
	}
	return param
}

// typedParams checks that each parameter of a declaration without a body has a type.
func (p *defaultParser) typedParams(fn *Func) {
	for _, param := range fn.Params {
		if param.Type == nil {
			p.errorf(param.Pos, "parameter `%s` needs a type, as `%s` has no body to infer it from", param.Name, fn.Name)
		}
	}
}

func (p *defaultParser) extern() Stmt {
	p.next()
	p.expect("fn", "after `extern`")
	fn := &Func{At: p.at(), Name: p.name("a function name"), Params: p.params()}
	p.typedParams(fn)
	if p.accept("->") {
		fn.Result = p.resultType()
	}
	return &Extern{fn.At, fn.Name, fn.Params, fn.Result}
}

// typ parses a type. A function type takes an effect row that follows it.
func (p *defaultParser) typ() Type {
	t := p.resultType()
	if fn, ok := t.(*FuncType); ok && p.is("!") && !p.tok().first {
		p.only(DialectCurrent, p.at(), "an effect row on a function type")
		fn.Effects = p.effectRow(p.typ)
	}
	return t
}

// resultType parses a type and leaves a following effect row to the function that returns it.
func (p *defaultParser) resultType() Type {
	p.enter()
	defer p.leave()
	at := p.at()
	if keyword := p.accept("fn"); keyword || p.is("(") {
		return p.funcType(at, keyword)
	}
	if !p.tok().isWord() {
		p.notAType()
	}
	named := &NamedType{at, p.path("a type"), p.typeArgs(p.typ)}
	if opener := p.index; named.Args == nil && p.tok().glued && p.accept("[") {
		named.Name, named.Args = "List", []Type{p.typ()}
		p.close(opener)
	}
	return named
}

func (p *defaultParser) funcType(at At, keyword bool) Type {
	fn := &FuncType{At: at}
	if !p.is("(") {
		p.unexpected("`(` after `fn`")
	}
	p.list(func() { fn.Params = append(fn.Params, p.typ()) })
	if !keyword && !p.is("->") && len(fn.Params) > 0 {
		if len(fn.Params) > 1 {
			p.only(DialectCurrent, at, "a tuple type")
			return &TupleType{at, fn.Params}
		}
		return fn.Params[0]
	}
	p.expect("->", "in a function type")
	fn.Result = p.resultType()
	return fn
}

func (p *defaultParser) typeHead() *TypeDecl {
	p.next()
	return &TypeDecl{At: p.at(), Name: p.name("a type name"), TypeParams: p.typeParams()}
}

func (p *defaultParser) typeDecl() Stmt {
	decl := p.typeHead()
	p.expect("=", "after the type's name")
	afterName := 1
	for p.peek(afterName).is(Separator) {
		afterName += 2
	}
	switch after := p.peek(afterName); {
	case p.is("|"):
		p.failf(p.pos(), "a union cannot start with `|`: write it only between variants")
	case p.is("{"):
		decl.Record, decl.Variants = true, []Variant{{At: decl.At, Name: decl.Name, Fields: p.fieldDecls()}}
	case p.is("fn") || !p.tok().isWord() || afterName > 1 || after.glued && after.is("<", "["),
		!IsUpper(p.tok().text) && !after.is("|", "{", "("):
		decl.Alias = p.typ()
	default:
		for more := true; more; more = p.is("|") && !p.atLambda() && p.accept("|") {
			decl.Variants = append(decl.Variants, p.variant())
		}
	}
	if p.introduces("where") {
		p.next()
		decl.Validator = p.next().text
	}
	return decl
}

// atLambda tells `|x| => …` from a `|` between variants.
func (p *defaultParser) atLambda() bool { return p.peek(2).is("|") && p.peek(3).is("=>") }

func (p *defaultParser) variant() Variant {
	v := Variant{At: p.at(), Name: p.name("a variant name")}
	switch {
	case p.is("{") && (!p.tok().first || p.peek(2).is(":")):
		v.Fields = p.fieldDecls()
	case p.is("(") && !p.tok().first:
		p.list(func() {
			v.Fields = append(v.Fields, FieldDecl{At: p.at(), Name: slotName(len(v.Fields)), Type: p.typ()})
		})
		v.Positional = len(v.Fields) > 0
	}
	return v
}

func (p *defaultParser) fieldDecls() (fields []FieldDecl) {
	at := p.pos()
	p.list(func() {
		field := FieldDecl{At: p.at(), Name: p.name("a field name")}
		p.expect(":", "after the field's name")
		if field.Type = p.typ(); p.accept("where") {
			field.Constraint = p.inner()
		}
		if p.is("|") {
			p.refuse("dependent types (values and predicates in types)")
		}
		fields = append(fields, field)
	})
	if len(fields) == 0 {
		p.errorf(at, "a record needs at least one field")
	}
	return fields
}

func (p *defaultParser) effect() Stmt {
	decl := &EffectDecl{Static: p.accept("static")}
	p.next()
	decl.At, decl.Name, decl.TypeParams = p.at(), p.effectName(), p.typeParams()
	p.braced("to start the operations", func() {
		op := p.operationHead()
		at := p.pos()
		fn, ok := p.typ().(*FuncType)
		if !ok {
			p.failf(at, "an operation has a function type, such as `fn(int) -> Unit`")
		}
		op.Params, op.Result = fn.Params, fn.Result
		decl.Ops = append(decl.Ops, op)
	})
	return decl
}
