package syntax

import "slices"

// mlParser parses the ML flavor: layout, juxtaposition and currying.
//
// There are no layout tokens. A block is a run of lines that start in one column, and an
// expression ends with its line unless it is inside brackets.
type mlParser struct {
	*parser
	layout
}

type layout struct {
	column    int32 // where the lines of the innermost block start
	bracketed bool  // line ends mean nothing here
	lineStart int   // the index of the first token of the current item
}

// mlReserved holds the words that cannot name a value in the ML flavor.
var mlReserved = wordSet(`mut true false match type extern spawn effect perform handle resume in await yield
	send recv select import namespace module signature export opaque as`)

// lineEnded reports whether the expression being parsed cannot take the next token.
func (p *mlParser) lineEnded() bool { return p.atEnd() || p.tok().first && !p.bracketed }

// indented reports whether the next token starts a block under the current line.
func (p *mlParser) indented() bool {
	return p.tok().first && !p.tok().isCloser() && p.tok().col > p.column
}

// lines parses the block that starts at the cursor, one item a line, going on after an error.
func (p *mlParser) lines(item func()) {
	p.enter()
	outer, column := p.layout, p.tok().col
	defer func() { p.layout = outer; p.leave() }()
	for more := true; more; more = p.tok().first && p.tok().col == column && !p.endsBlock() {
		p.layout = layout{column: column, lineStart: p.index}
		p.attempt(-1, func() {
			item()
			if !p.tok().first && !p.endsBlock() {
				p.unexpected("the end of the line")
			}
			if p.indented() && !p.endsBlock() {
				p.failf(p.pos(), "inconsistent indentation: this line starts in a column that matches no enclosing block")
			}
		})
	}
}

func (p *mlParser) endsBlock() bool { return p.tok().isCloser() || p.is(",", "in") }

// indentedLines parses the block under the current line, which must be there; what names its lines.
func (p *mlParser) indentedLines(what string, item func()) {
	if !p.indented() {
		p.unexpected(what + " on indented lines")
	}
	p.lines(item)
}

// body parses what follows `=` or `=>`: an indented block, an assignment or an expression.
func (p *mlParser) body() Expr {
	at := p.at()
	switch {
	case p.indented():
	case p.atAssignment():
		return &Block{At: at, Stmts: []Stmt{p.assignment()}}
	default:
		return p.expr()
	}
	block := p.block(at, p.statements())
	if len(block.Stmts) == 0 && block.Value != nil {
		return block.Value
	}
	return block
}

// inner parses an expression that stands inside brackets.
func (p *mlParser) inner() Expr {
	outer := p.bracketed
	p.bracketed = true
	x := p.expr()
	p.bracketed = outer
	return x
}

func (p *mlParser) expr() Expr {
	p.enter()
	defer p.leave()
	x := p.binary(1)
	if at := p.at(); p.is("?:") && p.continues() {
		p.next()
		return &OrElse{at, x, p.expr()}
	}
	return x
}

// continues reports whether the operator at the cursor extends the expression before it.
func (p *mlParser) continues() bool { return !p.lineEnded() || p.indented() && !p.is("-") }

func (p *mlParser) binary(least int) Expr {
	x := p.unary()
	for links := 1; p.tok().kind == tokPunct && precedence[p.tok().text] >= least && p.continues(); links++ {
		p.checkChain(p.pos(), links)
		at, op := p.at(), p.next().text
		y := p.binary(precedence[op] + 1)
		if op != "|>" {
			x = &Binary{at, op, x, y}
			continue
		}
		if call, ok := y.(*Call); ok {
			call.SpineStart++
		}
		x = pipe(x, y)
	}
	return x
}

func (p *mlParser) unary() Expr {
	if p.lineEnded() && p.tok().col <= p.column && p.index != p.lineStart && !p.atEnd() {
		p.index--
		p.failf(p.pos(), "expected an expression after %s, found the end of the line", quoted(p.next().text))
	}
	if !p.is("-", "!") {
		return p.application()
	}
	p.enter()
	defer p.leave()
	at := p.at()
	switch {
	case p.next().text == "!":
		return &Unary{at, "!", p.unary()}
	case p.atLeastInt():
		return p.number(at, "-")
	}
	return negate(at, p.unary())
}

// atAtom reports whether an argument starts at the cursor.
func (p *mlParser) atAtom() bool {
	t := p.tok()
	return !p.lineEnded() && (t.isNumber() || t.is(`"`, "(", "[", "{", "true", "false") || t.isWord() && !mlReserved[t.text])
}

// atNegativeArgument tells `f -1` from `f - 1` and `f-1`.
func (p *mlParser) atNegativeArgument() bool {
	return !p.lineEnded() && p.is("-") && !p.tok().glued && p.peek(1).glued && p.peek(1).isNumber()
}

func (p *mlParser) atUnit() bool { return p.is("(") && p.peek(1).is(")") && !p.lineEnded() }

// groupHas reports whether mark stands directly inside the bracket at the cursor,
// before any lambda, whose body could hold one of its own.
func (p *mlParser) groupHas(mark string) bool {
	for i, end := 1, p.past(0)-1; i < end; i = max(p.past(i), p.pastGluedAngles(i)) {
		if p.peek(i).is(mark) {
			return true
		}
		if mark == "=>" && p.peek(i).is(`\`, "match", "handler", ",") {
			break
		}
	}
	return false
}

func (p *mlParser) pastGluedAngles(ahead int) int {
	if !p.peek(ahead).glued {
		return 0
	}
	return p.pastAngles(ahead)
}

func (p *mlParser) argument() Expr {
	if at := p.at(); p.atNegativeArgument() {
		return p.number(at, p.next().text)
	}
	return p.postfix()
}

// application parses `f a b`, `f (a, b)`, `f ()` and `Name(field = value)`.
func (p *mlParser) application() Expr {
	x := p.postfix()
	at := At{x.Position()}
	var typeArgs []Type
	if head, ok := x.(*Ident); ok {
		typeArgs = p.headTypeArgs()
		if p.atFieldList() {
			x, typeArgs = p.selectors(&Construct{at, head.Name, typeArgs, p.fieldInits()}), nil
		} else if typeArgs != nil {
			p.only(DialectCurrent, at, "a call with type arguments")
		}
	}
	var spine *Call
	for p.atAtom() || p.atNegativeArgument() {
		var args []Arg
		if p.atUnit() || p.is("(") && p.groupHas(",") {
			p.list(func() { args = append(args, Arg{At: p.at(), Value: p.inner()}) })
			if len(args) != 1 {
				x, spine, typeArgs = p.selectors(&Call{At: at, Func: x, TypeArgs: typeArgs, Args: args}), nil, nil
				continue
			}
		} else {
			args = []Arg{{At: p.at(), Value: p.argument()}}
		}
		if spine == nil {
			spine = &Call{At: at, Func: x, TypeArgs: typeArgs}
			x, typeArgs = spine, nil
		}
		spine.Args = append(spine.Args, args[0])
		spine.Spine++
	}
	return x
}

// atFieldList reports whether the cursor is at `(field = …`.
func (p *mlParser) atFieldList() bool {
	return !p.lineEnded() && p.is("(") && p.peek(1).isWord() && p.peek(2).is("=")
}

// headTypeArgs parses the `<int>` of `f<int> x` and `Box<int>(…)`.
func (p *mlParser) headTypeArgs() []Type {
	after := p.pastGluedAngles(0)
	if after == 0 {
		return nil
	}
	if t := p.peek(after); t.first || !t.isWord() && !t.isNumber() && !t.is(`"`, "(", "[", "{", "-") {
		p.failf(p.pos(), "type arguments go on a call, as in `f<T> x`")
	}
	return p.typeArgs(p.typ)
}

func (p *mlParser) fieldInits() (fields []FieldInit) {
	p.list(func() { fields = append(fields, p.fieldInit(p.inner)) })
	return fields
}

func (p *mlParser) fieldInit(value func() Expr) FieldInit {
	field := FieldInit{At: p.at(), Name: p.name("a field name")}
	p.expect("=", "after the field's name")
	field.Value = value()
	return field
}

func (p *mlParser) postfix() Expr { return p.selectors(p.atom()) }

// selectors parses the `.field` and `[index]` that follow x.
func (p *mlParser) selectors(x Expr) Expr {
	for {
		switch at, opener := p.at(), p.index; {
		case !p.lineEnded() && p.accept("."):
			x = &Field{p.at(), x, p.name("a field name after `.`")}
		case p.tok().glued && p.accept("["):
			x = &Index{at, x, p.inner()}
			p.close(opener)
		case p.is("!") && p.tok().glued && p.peek(1).is("(", "[", "{"):
			p.refuse("macros")
		default:
			return x
		}
	}
}

func (p *mlParser) atom() Expr {
	at, opener := p.at(), p.index
	switch {
	case p.tok().isNumber():
		return p.number(at, "")
	case p.tok().isWord():
		return p.word()
	case p.is(`"`):
		return p.stringLiteral(p.inner)
	case p.is(`\`):
		return p.lambda()
	case p.is("["):
		return p.collection()
	case p.is("{"):
		p.only(DialectCurrent, at, "a record in braces")
		if fields := p.fieldInits(); fields != nil {
			return &RecordLit{at, fields}
		}
		return &MapLit{At: at}
	case p.accept("("):
		if p.accept(")") {
			return &UnitLit{at}
		}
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

func (p *mlParser) word() Expr {
	p.enter()
	defer p.leave()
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
	case mlReserved[p.tok().text]:
		p.unexpected("an expression")
	}
	name := p.path("a name")
	if !IsUpper(name) || p.bracketed || !p.indented() || !p.peek(1).is("=") {
		return &Ident{at, name}
	}
	record := &Construct{At: at, Name: name}
	p.lines(func() { record.Fields = append(record.Fields, p.fieldInit(p.body)) })
	return record
}

// collection parses `[a, b]`, `[k => v]` or `[=>]`.
func (p *mlParser) collection() Expr {
	at := p.at()
	if p.peek(1).is("=>") && p.peek(2).is("]") {
		p.index += 3
		return &MapLit{At: at}
	}
	if !p.groupHas("=>") {
		list := &ListLit{At: at}
		p.list(func() { list.Elems = append(list.Elems, p.inner()) })
		return list
	}
	literal := &MapLit{At: at}
	p.list(func() {
		key := p.inner()
		p.expect("=>", "after the map's key")
		literal.Entries = append(literal.Entries, MapEntry{key, p.inner()})
	})
	return literal
}

func (p *mlParser) lambda() Expr {
	at := p.at()
	p.next()
	groups := p.paramGroups()
	for _, param := range slices.Concat(groups...) {
		if param.pattern != nil {
			p.failf(param.Pos, "a lambda takes plain parameters; use `match` to select on a pattern")
		}
	}
	p.expect("=>", "before the lambda's body")
	if len(groups) == 0 {
		groups = append(groups, nil)
	}
	lambdas := curried(groups, p.body())
	lambdas[0].At = at
	return lambdas[0]
}
