package syntax

import "strings"

// defaultReserved holds the words that cannot name a value in the Default flavor.
var defaultReserved = wordSet("let mut fn extern in else if match true false perform resume spawn await yield")

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// within parses an expression in another context.
func (p *defaultParser) within(context defaultContext) Expr {
	outer := p.context
	p.context = context
	x := p.expr()
	p.context = outer
	return x
}

// inner parses an expression that stands inside brackets.
func (p *defaultParser) inner() Expr { return p.within(inBrackets) }

func (p *defaultParser) expr() Expr {
	p.enter()
	defer p.leave()
	x := p.binary(1)
	at := p.at()
	switch {
	case p.accept("?:"):
		return &OrElse{at, x, p.expr()}
	case p.accept("?"):
		if p.accept(":") {
			return &OrElse{at, x, p.expr()}
		}
		then := p.inner()
		p.expect(":", "between the branches of `? :`")
		return &If{at, x, then, p.expr()}
	case p.atFieldTernary():
		return p.fieldTernary(x)
	}
	return x
}

// atFieldTernary reports whether the cursor is at `{ a, b } ?`.
func (p *defaultParser) atFieldTernary() bool {
	return p.is("{") && p.peek(1).isWord() && p.peek(2).is(",", "}") && p.peek(p.past(0)).is("?")
}

// fieldTernary parses `record { a, b } ? then : otherwise`. It tests nothing: it binds the
// fields for then, and otherwise is never run.
func (p *defaultParser) fieldTernary(record Expr) Expr {
	const holder = "$record"
	block := &Block{At: p.at(), Stmts: []Stmt{&Let{At: p.at(), Name: holder, Value: record}}}
	p.list(func() {
		at, name := p.at(), p.name("a field name")
		block.Stmts = append(block.Stmts, &Let{At: at, Name: name, Value: &Field{at, &Ident{at, holder}, name}})
	})
	p.expect("?", "after the fields")
	block.Value = p.inner()
	p.expect(":", "between the branches of `? :`")
	p.expr()
	return block
}

func (p *defaultParser) binary(least int) Expr {
	x := p.unary()
	for links := 1; p.tok().kind == tokPunct && precedence[p.tok().text] >= least && !p.operatorStartsNext(); links++ {
		p.checkChain(p.pos(), links)
		at, op := p.at(), p.next().text
		if y := p.binary(precedence[op] + 1); op == "|>" {
			x = pipe(x, y)
		} else {
			x = &Binary{at, op, x, y}
		}
	}
	return x
}

// operatorStartsNext reports whether the operator at the cursor starts the next statement or arm.
func (p *defaultParser) operatorStartsNext() bool {
	switch {
	case p.is("||"):
		return p.peek(1).is("=>")
	case !p.is("+", "-"):
		return false
	case p.context == inArm:
		return p.peek(1).isNumber() && p.peek(2).is("=>", "|")
	}
	return p.context == inStatement && p.tok().first && !p.readsAs016()
}

func (p *defaultParser) unary() Expr {
	if !p.is("-", "+", "!", "await") || p.is("await") && p.peek(1).is("(") {
		return p.postfix(p.primary())
	}
	p.enter()
	defer p.leave()
	at, op := p.at(), p.next().text
	switch {
	case op == "await":
		return &Await{at, p.unary()}
	case op != "-":
		return &Unary{at, op, p.unary()}
	case p.atLeastInt():
		return p.number(at, "-")
	case p.is("(") && p.peek(1).is("9223372036854775808") && p.peek(2).is(")"):
		p.next()
		defer p.next()
		return p.number(at, "-")
	}
	return negate(at, p.unary())
}

func (p *defaultParser) postfix(x Expr) Expr {
	for {
		switch opener := p.index; {
		case p.accept("."):
			at, name := p.at(), p.name("a field or method name after `.`")
			if p.atCall() {
				x = &MethodCall{At: at, Recv: x, Name: name, Func: name, TypeArgs: p.callTypeArgs(), Args: p.args()}
			} else {
				x = &Field{at, x, name}
			}
		case p.atCall():
			x = &Call{At: At{x.Position()}, Func: x, TypeArgs: p.callTypeArgs(), Args: p.args()}
		case p.is("[") && p.tok().glued:
			at := p.at()
			p.next()
			x = &Index{at, x, p.inner()}
			p.close(opener)
		case p.is("!") && p.tok().glued && p.peek(1).is("(", "[", "{"):
			p.refuse("macros")
		default:
			return x
		}
	}
}

// atCall reports whether arguments follow: a `(` on this line, or `<types>(` with no spaces around it.
func (p *defaultParser) atCall() bool {
	if p.is("<") && p.tok().glued {
		after := p.pastAngles(0)
		return after > 0 && p.peek(after).is("(") && p.peek(after).glued
	}
	return p.is("(") && !p.tok().first
}

func (p *defaultParser) callTypeArgs() []Type {
	if p.is("<") {
		p.only(DialectCurrent, p.at(), "a call with type arguments")
	}
	return p.typeArgs(p.typ)
}

func (p *defaultParser) args() (args []Arg) {
	if !p.is("(") {
		p.unexpected("`(` to start the arguments")
	}
	p.list(func() {
		arg := Arg{At: p.at()}
		if p.tok().isWord() && p.peek(1).is(":") {
			arg.Name = p.next().text
			p.next()
		} else if len(args) > 0 && args[len(args)-1].Name != "" {
			p.errorf(arg.Pos, "an argument without a name cannot follow a named one")
		}
		arg.Value = p.inner()
		args = append(args, arg)
	})
	return args
}

// operands parses `keyword(a, …)`, which takes from least to most operands.
func (p *defaultParser) operands(least, most int, usage string) []Expr {
	at := p.pos()
	p.next()
	args := p.args()
	if len(args) < least || len(args) > most {
		p.failf(at, "wrong number of operands; write `%s`", usage)
	}
	operands := make([]Expr, most)
	for i, arg := range args {
		operands[i] = arg.Value
	}
	return operands
}

func (p *defaultParser) primary() Expr {
	at, opener := p.at(), p.index
	switch {
	case p.tok().isNumber():
		return p.number(at, "")
	case p.tok().isWord():
		return p.word()
	case p.is(`"`):
		return p.stringLiteral(p.inner)
	case p.is("{"):
		return p.braces()
	case p.is("|", "||"):
		return p.barLambda()
	case p.is("["):
		list := &ListLit{At: at}
		p.list(func() { list.Elems = append(list.Elems, p.inner()) })
		return list
	case p.accept("("):
		x := p.inner()
		if p.is(",") {
			p.noTuple(at)
		}
		p.close(opener)
		return x
	}
	p.unexpected("an expression")
	return nil
}

// word parses an expression that starts with a keyword or a name.
func (p *defaultParser) word() Expr {
	at := p.at()
	if x := p.effectForm(); x != nil {
		return x
	}
	if x := p.fiberForm(); x != nil {
		return x
	}
	switch {
	case p.is("true", "false"):
		return &BoolLit{at, p.next().text == "true"}
	case p.is("match"):
		return p.match()
	case p.is("if"):
		return p.ifElse()
	case p.is("fn") && p.peek(1).is("("):
		p.next()
		lambda := &Lambda{At: at, Params: p.params()}
		if p.accept("->") {
			lambda.Result = p.resultType()
		}
		return p.lambdaBody(lambda)
	case defaultReserved[p.tok().text]:
		p.unexpected("an expression")
	case p.is("quote") && p.peek(1).is("{") && !p.peek(3).is(":") && p.context == inStatement, p.introduces("static"):
		p.refuse("macros and compile-time evaluation")
	}
	name := p.path("a name")
	if !p.atFields(name) {
		return &Ident{at, name}
	}
	return &Construct{At: at, Name: name, TypeArgs: p.typeArgs(p.typ), Fields: p.fieldInits()}
}

// atFields reports whether `<types> { field: …` follows name, and is not a match's arms or next pattern.
func (p *defaultParser) atFields(name string) bool {
	brace := p.pastAngles(0)
	if !p.peek(brace).is("{") || !p.peek(brace+1).isWord() || !p.peek(brace+2).is(":") {
		return false
	}
	if p.peek(brace).first && !IsUpper(name) || p.context == inArm && p.peek(p.past(brace)).is("=>") {
		return false
	}
	return p.context != inScrutinee || !p.atTypedArm(brace+3)
}

// atTypedArm reports whether `Type =>` or `{ … } =>` stands ahead, as it does after the colon of an arm.
func (p *defaultParser) atTypedArm(ahead int) bool {
	if p.peek(ahead).is("{") {
		return p.peek(p.past(ahead)).is("=>")
	}
	for ahead++; p.peek(ahead).is(Separator); {
		ahead += 2
	}
	return p.peek(max(ahead, p.pastAngles(ahead))).is("=>")
}

func (p *defaultParser) fieldInits() (fields []FieldInit) {
	p.list(func() {
		field := FieldInit{At: p.at(), Name: p.name("a field name")}
		p.expect(":", "after the field's name")
		field.Value = p.inner()
		fields = append(fields, field)
	})
	return fields
}

func (p *defaultParser) barLambda() Expr {
	lambda := &Lambda{At: p.at()}
	if p.accept("||") {
		p.only(DialectCurrent, lambda.At, "the lambda `|| =>`")
		return p.lambdaBody(lambda)
	}
	p.next()
	for more := !p.is("|"); more; more = p.accept(",") {
		lambda.Params = append(lambda.Params, p.param())
	}
	p.expect("|", "after the lambda's parameters")
	return p.lambdaBody(lambda)
}

func (p *defaultParser) lambdaBody(lambda *Lambda) Expr {
	p.expect("=>", "before the lambda's body")
	lambda.Body = p.expr()
	return lambda
}

// braces parses a record, a map or a block.
func (p *defaultParser) braces() Expr {
	at, opener := p.at(), p.index
	if p.peek(1).is("}") {
		p.index += 2
		return &Block{At: at}
	}
	if p.peek(1).isWord() && p.peek(2).is(":") {
		return &RecordLit{at, p.fieldInits()}
	}
	if p.next(); p.atEnd() {
		p.close(opener)
	}
	var stmts []Stmt
	var key Expr
	outer := p.context
	p.attempt(int(p.tokens[opener].mate), func() {
		first := p.statement()
		if s, ok := first.(*ExprStmt); ok && p.is(":") {
			key = s.X
		} else {
			stmts = append(stmts, p.terminated(first))
		}
	})
	if p.context = outer; key != nil {
		return p.mapRest(at, opener, key)
	}
	return p.blockRest(at, opener, stmts)
}

func (p *defaultParser) mapRest(at At, opener int, key Expr) Expr {
	literal := &MapLit{At: at}
	for {
		p.expect(":", "after the map's key")
		literal.Entries = append(literal.Entries, MapEntry{key, p.inner()})
		if !p.accept(",") || p.is("}") {
			p.close(opener)
			return literal
		}
		key = p.inner()
	}
}

// blockRest parses the statements that follow stmts in the braces that open at index opener.
func (p *defaultParser) blockRest(at At, opener int, stmts []Stmt) Expr {
	p.items(opener, func() { stmts = append(stmts, p.terminated(p.statement())) })
	return p.block(at, stmts)
}

func (p *defaultParser) ifElse() Expr {
	first := &If{At: p.at()}
	for last := first; ; {
		p.next()
		last.Cond, last.Then = p.inner(), p.branch()
		if !p.accept("else") {
			p.failf(last.Pos, "this `if` has no `else`: it is an expression, so both branches must give a value")
		}
		if !p.is("if") {
			last.Else = p.branch()
			return first
		}
		next := &If{At: p.at()}
		last.Else, last = next, next
	}
}

// branch parses the braces of an `if`. Their first expression is not a statement, so it may go on over lines.
func (p *defaultParser) branch() Expr {
	at, opener := p.at(), p.index
	p.expect("{", "to start the branch")
	if p.is("}", "let", "mut", "handle") || p.introduces("fn") || p.atAssignment() || p.atUse() {
		return p.blockRest(at, opener, nil)
	}
	first := &ExprStmt{p.at(), p.inner()}
	if p.accept("}") {
		return first.X
	}
	return p.blockRest(at, opener, []Stmt{p.terminated(first)})
}
