package syntax

import (
	"math"
	"strconv"
)

// This file holds the operators and literals that both flavors have.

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
