package syntax

import (
	"math"
	"slices"
	"strconv"
)

// This file holds the grammar and the sugar that the two flavors have in common.

// precedence gives the binding power of each left-associative operator.
var precedence = map[string]int{
	"||": 1,
	"&&": 2,
	"==": 3, "!=": 3, "<": 3, "<=": 3, ">": 3, ">=": 3,
	"+": 4, "-": 4,
	"*": 5, "/": 5, "%": 5,
	"|>": 6,
}

// number parses a numeric literal. The sign comes with it, as the least integer has no positive twin.
func (p *parser) number(at At, sign string) Expr {
	t := p.next()
	if t.kind == tokFloat {
		value, err := strconv.ParseFloat(sign+t.text, 64)
		if err != nil {
			p.errorf(at.Pos, "the number %s is too large for a 64-bit float", quoted(t.text))
		}
		return &FloatLit{at, value}
	}
	value, err := strconv.ParseInt(sign+t.text, 10, 64)
	if err != nil {
		p.errorf(at.Pos, "the integer %s is outside the signed 64-bit range", quoted(sign+t.text))
	}
	return &IntLit{at, value}
}

// atLeastInt reports whether the cursor is at the digits of the least integer.
func (p *parser) atLeastInt() bool { return p.is("9223372036854775808") }

// negate folds a sign into a literal, so that -1 is a plain int in both dialects.
func negate(at At, x Expr) Expr {
	switch x := x.(type) {
	case *IntLit:
		if x.Value != math.MinInt64 {
			return &IntLit{at, -x.Value}
		}
	case *FloatLit:
		return &FloatLit{at, -x.Value}
	}
	return &Unary{at, "-", x}
}

// stringLiteral parses a string, with embedded for the expression inside each `${…}`.
func (p *parser) stringLiteral(embedded func() Expr) Expr {
	at := p.at()
	var parts []Expr
	plain := true
	for p.next(); !p.accept(`"`); {
		if p.tok().kind == tokText {
			parts = append(parts, &StringLit{p.at(), p.next().text})
			continue
		}
		opener := p.index
		p.expect("${", "in a string")
		parts, plain = append(parts, embedded()), false
		p.close(opener)
	}
	switch {
	case !plain:
		return &Interp{at, parts}
	case len(parts) == 0:
		return &StringLit{At: at}
	}
	return &StringLit{at, parts[0].(*StringLit).Value}
}

// plainString parses a string that may not interpolate, because it is what.
func (p *parser) plainString(what string) *StringLit {
	return p.stringLiteral(func() Expr {
		p.failf(p.pos(), "%s cannot hold `${…}`", what)
		return nil
	}).(*StringLit)
}

// literalPattern parses a literal if the cursor is at one.
func (p *parser) literalPattern() Pattern {
	at := p.at()
	switch {
	case p.tok().isNumber():
		return &LiteralPat{at, p.number(at, "")}
	case p.is("-", "+") && p.peek(1).isNumber():
		return &LiteralPat{at, p.number(at, p.next().text)}
	case p.is("true", "false"):
		return &LiteralPat{at, &BoolLit{at, p.next().text == "true"}}
	case p.is(`"`):
		return &LiteralPat{at, p.plainString("a pattern")}
	}
	return nil
}

// alternatives parses `p | q | …`.
func (p *parser) alternatives(one func() Pattern) Pattern {
	p.enter()
	defer p.leave()
	or := &OrPat{At: p.at()}
	for or.Alts = append(or.Alts, one()); p.accept("|"); {
		or.Alts = append(or.Alts, one())
	}
	if len(or.Alts) == 1 {
		return or.Alts[0]
	}
	p.only(DialectCurrent, or.At, "an or-pattern")
	return or
}

func (p *parser) listPattern(element func() Pattern) Pattern {
	list := &ListPat{At: p.at()}
	p.list(func() {
		switch {
		case list.Rest != "":
			p.failf(p.pos(), "`...%s` must come last: a list pattern has one rest binder, at its end", list.Rest)
		case p.accept("..."):
			list.Rest = p.name("a name after `...`")
		default:
			list.Elems = append(list.Elems, element())
		}
	})
	return list
}

// groupPattern parses `(p)` or the tuple `(p, q)`.
func (p *parser) groupPattern(element func() Pattern) Pattern {
	tuple := &TuplePat{At: p.at()}
	p.list(func() { tuple.Elems = append(tuple.Elems, element()) })
	switch len(tuple.Elems) {
	case 0:
		p.failf(tuple.Pos, "`()` is not a pattern; write `_`")
	case 1:
		return tuple.Elems[0]
	}
	p.noteNested(tuple.Elems)
	return tuple
}

// noteNested records slots that hold more than a binder.
func (p *parser) noteNested(slots []Pattern) {
	for _, slot := range slots {
		switch slot.(type) {
		case *NamePat, *WildcardPat:
		default:
			p.only(DialectCurrent, At{slot.Position()}, "a nested pattern")
		}
	}
}

// recordPattern parses `{ a, b: p, .. }` or ML's `(a = p)`, where mark stands between a field and its pattern.
func (p *parser) recordPattern(mark string, element func() Pattern) *RecordPat {
	record := &RecordPat{At: p.at()}
	p.list(func() {
		if record.Open {
			p.failf(p.pos(), "`..` must come last in a pattern")
		}
		if record.Open = p.accept(".."); record.Open {
			return
		}
		field := FieldPat{At: p.at(), Name: p.name("a field name")}
		if p.accept(mark) {
			p.only(DialectCurrent, field.At, "a nested pattern")
			field.Pattern = element()
		}
		record.Fields = append(record.Fields, field)
	})
	if len(record.Fields) == 0 {
		p.failf(record.Pos, "a pattern in braces must name at least one field")
	}
	return record
}

func namePattern(at At, name string) Pattern {
	if name == Wildcard {
		return &WildcardPat{at}
	}
	return &NamePat{at, name}
}

// angled parses `<a, b>`.
func (p *parser) angled(item func()) {
	p.next()
	for item(); p.accept(","); {
		item()
	}
	if t := p.tok(); t.is(">=") { // `List<int>= …`
		t.text, t.col = "=", t.col+1
		return
	}
	p.expect(">", "to close the `<`")
}

// typeArgs parses `<A, B>` if the cursor is at a `<` on this line.
func (p *parser) typeArgs(typ func() Type) (args []Type) {
	if !p.is("<") || p.tok().first {
		return nil
	}
	p.angled(func() {
		if p.introduces("in") || p.introduces("out") {
			p.failf(p.pos(), "a variance marker belongs on a declared type parameter, not on a type argument")
		}
		args = append(args, typ())
	})
	return args
}

// pastAngles returns how far ahead the token is that follows the `<…>` at ahead, or 0 if what
// stands there cannot be a list of types, so that the `<` is a comparison.
func (p *parser) pastAngles(ahead int) int {
	const deepest = 16 // keeps a long run of comparisons linear
	if !p.peek(ahead).is("<") {
		return 0
	}
	angles, parens := 0, 0
	for i := ahead; angles <= deepest && parens >= 0; i++ {
		switch t := p.peek(i); {
		case t.is("<"):
			angles++
		case t.is(">"):
			if angles--; angles == 0 && parens == 0 {
				return i + 1
			}
		case t.is("(", "["):
			parens++
		case t.is(")", "]"):
			parens--
		case t.first || !t.isWord() && !t.is(",", "->", Separator):
			return 0
		}
	}
	return 0
}

func (p *parser) typeParam() TypeParam {
	param := TypeParam{At: p.at()}
	if p.introduces("in") || p.introduces("out") {
		param.Variance = Variance(p.next().text)
	}
	param.Name = p.name("a type parameter")
	return param
}

// typeParams parses `<T, out U>` if the cursor is at a `<`.
func (p *parser) typeParams() (params []TypeParam) {
	if p.is("<") {
		p.angled(func() {
			if params = append(params, p.typeParam()); p.is(":") {
				p.refuse("dependent types (type parameters that range over values)")
			}
		})
	}
	return params
}

// notAType fails at something that stands where a type should.
func (p *parser) notAType() {
	if p.tok().isNumber() || p.is("{") && p.peek(2).is(":") && p.peek(4).is("|", "where") {
		p.refuse("dependent types (values and predicates in types)")
	}
	p.unexpected("a type")
}

func (p *parser) noTuple(at At, kind string) {
	p.failf(at.Pos, "Osprey has no tuple %ss; declare a record, or a variant with positional fields", kind)
}

func (p *parser) effectRef(typ func() Type) EffectRef {
	return EffectRef{At: p.at(), Name: p.path("an effect name"), Args: p.typeArgs(typ)}
}

// effectRow parses `!E`, `!e` or `![E, F | e]` if the cursor is at a `!`.
func (p *parser) effectRow(typ func() Type) *EffectRow {
	row := &EffectRow{At: p.at()}
	if !p.accept("!") {
		return nil
	}
	if opener := p.index; p.accept("[") {
		for more := p.tok().isWord(); more; more = p.accept(",") {
			row.Effects = append(row.Effects, p.effectRef(typ))
		}
		if p.accept("|") {
			row.Tail = p.name("a row variable")
		}
		p.close(opener)
	} else if ref := p.effectRef(typ); IsUpper(ref.Name) || ref.Name != BaseName(ref.Name) || p.lowerEffects[ref.Name] {
		row.Effects = []EffectRef{ref}
	} else {
		row.Tail = ref.Name
	}
	if row.Tail != "" || len(row.Effects) == 0 {
		p.only(DialectCurrent, row.At, "an open or empty effect row")
	}
	return row
}

// effectName takes the name of an effect that is being declared.
func (p *parser) effectName() string {
	name := p.name("an effect name")
	if !IsUpper(name) {
		p.lowerEffects[name] = true
	}
	return name
}

// operationHead parses an operation's modifiers, its name and the colon.
func (p *parser) operationHead() Operation {
	var op Operation
	modifier := func(word string) bool {
		if !p.introduces(word) {
			return false
		}
		p.only(DialectCurrent, p.at(), "the modifier `"+word+"`")
		return p.accept(word)
	}
	if op.Control = modifier("control"); op.Control {
		op.Multiplicity = Once
	}
	for _, m := range []Multiplicity{Abort, Once, Many} {
		if at := p.pos(); modifier(string(m)) {
			if !op.Control {
				p.errorf(at, "only a control operation has a multiplicity; write `control %s`", m)
			}
			op.Multiplicity = m
			break
		}
	}
	op.Replayable = modifier("replayable")
	op.At, op.Name = p.at(), p.name("an operation name")
	p.expect(":", "after the operation's name")
	return op
}

// handlerHead parses `handle static E<T>`, or the same after `handler`.
func (p *parser) handlerHead(typ func() Type) *Handler {
	h := &Handler{At: p.at()}
	p.next()
	h.Static = p.introduces("static") && p.accept("static")
	h.Effect = p.effectRef(typ)
	if p.introduces("within") && p.peek(2).is("{") {
		p.refuse("macros and directed substitutions (`within`)")
	}
	return h
}

// handlerArm parses `op params => body`.
func (p *parser) handlerArm(body func() Expr) HandlerArm {
	arm := HandlerArm{At: p.at(), Op: p.name("an operation name")}
	for p.tok().isWord() && !p.tok().first {
		arm.Params = append(arm.Params, Param{At: p.at(), Name: p.next().text})
	}
	p.expect("=>", "after the operation and its parameters")
	arm.Body = body()
	return arm
}

// takeClauses moves the `return` and `finally` clauses of a current-dialect handler out of its arms.
func (p *parser) takeClauses(h *Handler) {
	h.Arms = slices.DeleteFunc(h.Arms, func(arm HandlerArm) bool {
		switch arm.Op {
		case "return":
			if h.Return != nil || len(arm.Params) != 1 {
				p.errorf(arm.Pos, "a handler has at most one `return` clause, and it takes one parameter")
			}
			h.Return = &arm
		case "finally":
			if h.Finally != nil || len(arm.Params) != 0 {
				p.errorf(arm.Pos, "a handler has at most one `finally` clause, and it takes no parameter")
			}
			h.Finally = arm.Body
		default:
			return false
		}
		return true
	})
}

// kernel gathers the arms of a `kernel` region into one static handler for each effect.
type kernel struct {
	at       At
	handlers []*Handler
	byEffect map[string]*Handler
}

func (p *parser) kernelHead() *kernel {
	k := &kernel{at: p.at(), byEffect: map[string]*Handler{}}
	p.only(DialectCurrent, k.at, "a `kernel` region")
	p.next()
	return k
}

func (k *kernel) add(effect EffectRef, arm HandlerArm) {
	h := k.byEffect[effect.Name]
	if h == nil {
		h = &Handler{At: k.at, Static: true, Effect: effect}
		k.byEffect[effect.Name], k.handlers = h, append(k.handlers, h)
	}
	h.Arms = append(h.Arms, arm)
}

func (k *kernel) around(body Expr) Expr {
	for i, h := range slices.Backward(k.handlers) {
		body = &Handle{At: k.at, Handler: h, Body: body, Kernel: i == 0}
	}
	return body
}

// pipe builds `x |> f`: x becomes the first argument.
func pipe(x, f Expr) Expr {
	first := Arg{At: At{x.Position()}, Value: x}
	switch f := f.(type) {
	case *Call:
		f.Args = slices.Insert(f.Args, 0, first)
		return f
	case *MethodCall:
		f.Args = slices.Insert(f.Args, 0, Arg{At: At{f.Recv.Position()}, Value: f.Recv})
		f.Recv = x
		return f
	}
	return &Call{At: At{f.Position()}, Func: f, Args: []Arg{first}}
}

// opener is a statement that takes the rest of its block: `use` or a `handle` with no body.
// It exists only until its block is closed.
type opener struct {
	At
	keyword string
	expr    Expr
	rest    *Expr // the place in expr for the rest of the block
}

func (*opener) stmt() {}

// atUse reports whether the cursor is at `use names <-`.
func (p *parser) atUse() bool {
	if !p.is("use") {
		return false
	}
	i := 1
	for i <= 2*MaxParams && !p.peek(i).first && (p.peek(i).isWord() || p.peek(i).is(",")) {
		i++
	}
	return p.peek(i).is("<") && p.peek(i+1).is("-") && p.peek(i+1).glued
}

// use parses `use a, b <- call`.
func (p *parser) use(expr func() Expr) Stmt {
	callback := &Lambda{At: p.at()}
	p.only(DialectCurrent, callback.At, "`use`")
	p.next()
	for more := p.tok().isWord(); more; more = p.accept(",") {
		callback.Params = append(callback.Params, Param{At: p.at(), Name: p.name("a name to bind")})
	}
	p.expect("<", "to start `<-`")
	p.next()
	call, last := expr(), Arg{At: callback.At, Value: callback}
	switch call := call.(type) {
	case *Call:
		call.Args = append(call.Args, last)
	case *MethodCall:
		call.Args = append(call.Args, last)
	default:
		p.failf(call.Position(), "`use` needs a call after `<-`, to which it passes the rest of the block")
	}
	return &opener{callback.At, "use", call, &callback.Body}
}

// handleRest makes the statement for a `handle` with no body.
func (p *parser) handleRest(h *Handler) Stmt {
	p.only(DialectCurrent, h.At, "`handle` without `in`")
	p.takeClauses(h)
	handle := &Handle{At: h.At, Handler: h}
	return &opener{h.At, "handle", handle, &handle.Body}
}

// block closes a block: each opener gets the statements after it, and a last expression is the value.
func (p *parser) block(at At, stmts []Stmt) *Block {
	for i, s := range slices.Backward(stmts) {
		switch s := s.(type) {
		case *Import, *Namespace, *Module, *Signature:
			p.errorf(s.Position(), "imports, namespaces, modules and signatures cannot stand inside a block")
		case *opener:
			rest := stmts[i+1:]
			if len(rest) == 0 {
				p.errorf(s.Pos, "this `%s` applies to the rest of its block, but nothing follows it", s.keyword)
				rest = []Stmt{&ExprStmt{s.At, &UnitLit{s.At}}}
			}
			*s.rest = valued(At{rest[0].Position()}, slices.Clone(rest))
			stmts = append(stmts[:i], &ExprStmt{s.At, s.expr})
		}
	}
	return valued(at, stmts)
}

func valued(at At, stmts []Stmt) *Block {
	if n := len(stmts); n > 0 {
		if last, ok := stmts[n-1].(*ExprStmt); ok {
			return &Block{at, stmts[:n-1], last.X}
		}
	}
	return &Block{At: at, Stmts: stmts}
}

// outsideBlocks checks the statements of a file or namespace, and gives each
// `namespace name;` (whose Body is nil) the statements up to the next one.
func (p *parser) outsideBlocks(stmts []Stmt) []Stmt {
	out := []Stmt{}
	into := &out
	for _, s := range stmts {
		if s, ok := s.(*opener); ok {
			p.errorf(s.Pos, "this `%s` applies to the rest of a block, so it cannot stand at file scope; move it into a function", s.keyword)
			continue
		}
		if namespace, ok := s.(*Namespace); ok && namespace.Body == nil {
			out, into = append(out, s), &namespace.Body
			continue
		}
		*into = append(*into, s)
	}
	return out
}

// namespaceLabel parses a name or a quoted label.
func (p *parser) namespaceLabel() (label string, isQuoted bool) {
	if p.is(`"`) {
		return p.plainString("a namespace label").Value, true
	}
	return p.name("a namespace name"), false
}

// importTarget parses `import ns::A::B` and an alias.
func (p *parser) importTarget() *Import {
	decl := &Import{At: p.at()}
	if p.next(); p.introduces("static") && !p.peek(1).is("as") {
		p.refuse("macros and their compile-time imports (`import static`)")
	}
	decl.Namespace, decl.Quoted = p.namespaceLabel()
	for p.is(Separator, ".") && p.peek(1).isWord() {
		p.next()
		decl.Path = append(decl.Path, p.next().text)
	}
	decl.Alias = p.alias()
	return decl
}

func (p *parser) importMember() ImportMember {
	return ImportMember{At: p.at(), Name: p.name("a member to import"), Alias: p.alias()}
}

func (p *parser) alias() string {
	if p.tok().first || !p.accept("as") {
		return ""
	}
	return p.name("an alias after `as`")
}

// checkItem refuses what a module cannot hold.
func (p *parser) checkItem(item Item) {
	switch item.Decl.(type) {
	case *TypeDecl:
	case *Let, *Func, *Extern, *EffectDecl, *Module, *Signature, *Import:
		if item.Opaque {
			p.errorf(item.Decl.Position(), "only a type can be `opaque`")
		}
	default:
		p.failf(item.Decl.Position(), "a module holds only declarations; move this statement into a function")
	}
}

func slotName(i int) string { return strconv.Itoa(i) }
