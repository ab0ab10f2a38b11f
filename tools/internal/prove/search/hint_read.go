package search

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"slices"
	"strings"

	"rules_hunt/tools/internal/prove/check"
)

// A reader turns a hint's syntax into a formula about one site.
type reader struct {
	*searcher
	site    *check.Site
	index   string // the name that all() has bound
	tense   string // "old" or "before", inside those
	ensured bool
	problem error
}

func (r *reader) refuse(format string, e ast.Expr) {
	if r.problem == nil {
		r.problem = fmt.Errorf(format, types.ExprString(e))
	}
}

// called gives the arguments if the expression calls the function with that many.
func called(e ast.Expr, name string, count int) []ast.Expr {
	if call, isCall := e.(*ast.CallExpr); isCall && types.ExprString(call.Fun) == name && len(call.Args) == count {
		return call.Args
	}
	return nil
}

func (r *reader) formula(e ast.Expr, negated bool) check.Formula {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return r.formula(e.X, !negated)
		}
	case *ast.BinaryExpr:
		if f := r.binary(e, negated); f != nil {
			return f
		}
	case *ast.CallExpr:
		if f := r.predicate(e, negated); f != nil {
			return f
		}
	}
	if negated {
		return check.Equal{r.number(e), number(0)}
	}
	return check.Unequal{r.number(e), number(0)}
}

var opposites = map[token.Token]token.Token{
	token.LAND: token.LOR, token.LOR: token.LAND, token.EQL: token.NEQ, token.NEQ: token.EQL,
	token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
}

func (r *reader) binary(e *ast.BinaryExpr, negated bool) check.Formula {
	operator := e.Op
	if negated {
		operator = opposites[operator]
	}
	switch operator {
	case token.LAND:
		return check.And{r.formula(e.X, negated), r.formula(e.Y, negated)}
	case token.LOR:
		return check.Or{r.formula(e.X, negated), r.formula(e.Y, negated)}
	case token.EQL:
		return check.Equal{r.number(e.X), r.number(e.Y)}
	case token.NEQ:
		return check.Unequal{r.number(e.X), r.number(e.Y)}
	case token.LEQ:
		return check.AtMost{r.number(e.X), r.number(e.Y)}
	case token.LSS:
		return check.AtMost{plus(r.number(e.X), 1), r.number(e.Y)}
	case token.GEQ:
		return check.AtMost{r.number(e.Y), r.number(e.X)}
	case token.GTR:
		return check.AtMost{plus(r.number(e.Y), 1), r.number(e.X)}
	}
	return nil
}

func (r *reader) predicate(e *ast.CallExpr, negated bool) check.Formula {
	if a := called(e, "points", 1); a != nil {
		cell, isCell := r.variable(a[0]).(check.Now)
		if !isCell {
			r.refuse("%s does not change here", a[0])
		}
		return check.Points{Cell: cell.Cell, Not: negated}
	}
	if a := called(e, "initialised", 2); a != nil && !negated {
		return check.Initialised{Object: r.object(a[0]), Offset: r.number(a[1])}
	}
	if a := called(e, "all", 3); a != nil && !negated && r.index == "" {
		r.index = types.ExprString(a[1])
		defer func() { r.index = "" }()
		return check.All{Object: r.object(a[0]), Size: 1, Body: r.formula(a[2], false)}
	}
	return nil
}

func (r *reader) number(e ast.Expr) check.Number {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		if n, isWhole := new(big.Int).SetString(constant.ToInt(constant.MakeFromLiteral(e.Value, e.Kind, 0)).ExactString(), 10); isWhole {
			return check.Constant{Int: n}
		}
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return times(-1, r.number(e.X))
		}
	case *ast.BinaryExpr:
		if n := r.arithmetic(e.Op, r.number(e.X), r.number(e.Y)); n != nil {
			return n
		}
	case *ast.CallExpr:
		if n := r.function(e); n != nil {
			return n
		}
	default:
		return r.variable(e)
	}
	r.refuse("%s is not a number that a formula can hold", e)
	return number(0)
}

func (r *reader) arithmetic(operator token.Token, x, y check.Number) check.Number {
	divisor, isConstant := y.(check.Constant)
	isDivisor := isConstant && divisor.IsInt64() && divisor.Sign() > 0
	switch {
	case operator == token.ADD:
		return check.Add{x, y}
	case operator == token.SUB:
		return check.Add{x, times(-1, y)}
	case operator == token.MUL:
		return check.Multiply{x, y}
	case operator == token.QUO && isDivisor:
		return check.Quotient{Of: x, By: divisor.Int64()}
	case operator == token.REM && isDivisor:
		return check.Remainder{Of: x, By: divisor.Int64()}
	}
	return nil
}

func (r *reader) function(e *ast.CallExpr) check.Number {
	for _, tense := range []string{"old", "before"} {
		if a := called(e, tense, 1); a != nil && r.tense == "" && (tense == "old" || r.site.Recursive) {
			r.tense, r.ensured = tense, r.ensured || tense == "before"
			defer func() { r.tense = "" }()
			return r.number(a[0])
		}
	}
	for _, size := range []int64{1, 2, 4, 8} {
		if a := called(e, fmt.Sprint("u", 8*size), 2); a != nil && r.tense == "" {
			return check.Element{Object: r.object(a[0]), Offset: r.number(a[1]), Size: size}
		}
	}
	if a := called(e, "offset", 1); a != nil {
		return r.variable(a[0])
	}
	if a := called(e, "bytes", 1); a != nil {
		return check.SizeOf{Object: r.object(a[0])}
	}
	if a := called(e, "terminator", 1); a != nil {
		place, _ := r.place(a[0])
		return check.Terminator{Place: place}
	}
	return nil
}

// place finds a variable by its name: one that the site changes or uses, or else the latest that is live.
func (r *reader) place(e ast.Expr) (check.Place, int) {
	isNamed := func(p check.Place) bool {
		return strings.ReplaceAll(r.notes.placeName(r.site, p), "->", ".") == types.ExprString(e)
	}
	if i := slices.IndexFunc(r.site.Plan.Cells, func(c check.Cell) bool { return isNamed(c.Place) }); i >= 0 {
		return r.site.Plan.Cells[i].Place, i
	}
	others := slices.Clone(r.notes.whole.places)
	slices.Reverse(others)
	for register := range r.site.Registers {
		others = append(others, check.Place{Offset: int64(register)})
	}
	for _, p := range slices.Concat(r.notes.in(r.site).places, others) {
		if isNamed(p) && r.old(r.site, p) != nil {
			return p, -1
		}
	}
	r.refuse("no initialised variable %s is known there", e)
	return check.Result, -1
}

func (r *reader) variable(e ast.Expr) check.Number {
	if types.ExprString(e) == r.index {
		return check.Index{}
	}
	place, i := r.place(e)
	if r.problem != nil {
		return number(0)
	} else if i < 0 {
		return r.old(r.site, place)
	}
	now := check.Now{Cell: i, As: r.reading(r.site, i, r.site.Plan.Cells[i])}
	r.ensured = r.ensured || place == check.Result
	switch r.tense {
	case "old":
		return check.Old{Place: place, As: now.As}
	case "before":
		return check.Before(now)
	}
	return now
}

// object finds an array or block by its own name, or by that of a pointer into it.
func (r *reader) object(e ast.Expr) string {
	for _, o := range slices.Concat(r.notes.in(r.site).objects, r.notes.whole.objects) {
		if r.site.Object(o.Name) == o && strings.ReplaceAll(r.notes.objectName(o), "->", ".") == types.ExprString(e) {
			return o.Name
		}
	}
	place, _ := r.place(e)
	if value, _ := r.site.Value(r.site.Entry, place); len(value.Targets) == 1 {
		return value.Targets[0].Object.Name
	}
	r.refuse("%s does not point into one object there", e)
	return ""
}
