package syntax

// This file holds the syntax of types and effect rows that both flavors have.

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

func (p *parser) noTuple(at At) {
	p.failf(at.Pos, "Osprey has no tuple values; declare a record, or a variant with positional fields")
}

func (p *parser) effectRef(typ func() Type) EffectRef {
	return EffectRef{At: p.at(), Name: p.path("an effect name"), Args: p.typeArgs(typ)}
}

func (p *parser) rowEntry(typ func() Type) EffectRef {
	ref := p.effectRef(typ)
	if ref.Instance = !p.tok().first && p.accept("@"); ref.Instance {
		p.only(DialectCurrent, ref.At, "a capability in an effect row")
		p.name("the name of a capability")
	}
	return ref
}

// effectRow parses `!E`, `!e` or `![E, F | e]` if the cursor is at a `!`.
func (p *parser) effectRow(typ func() Type) *EffectRow {
	row := &EffectRow{At: p.at()}
	if !p.accept("!") {
		return nil
	}
	if opener := p.index; p.accept("[") {
		for more := p.tok().isWord(); more; more = p.accept(",") {
			row.Effects = append(row.Effects, p.rowEntry(typ))
		}
		if p.accept("|") {
			row.Tail = p.name("a row variable")
		}
		p.close(opener)
	} else if ref := p.rowEntry(typ); IsUpper(ref.Name) || ref.Name != BaseName(ref.Name) || p.lowerEffects[ref.Name] {
		row.Effects = []EffectRef{ref}
	} else {
		row.Tail = ref.Name
	}
	if row.Tail != "" || len(row.Effects) == 0 {
		p.only(DialectCurrent, row.At, "an open or empty effect row")
	}
	return row
}
