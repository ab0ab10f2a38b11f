package syntax

// This file holds the patterns that both flavors have.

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
