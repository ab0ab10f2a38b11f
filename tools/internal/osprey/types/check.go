// Package types checks an Osprey program and translates it to package core.
//
// Inference is Hindley-Milner with levels. What one type cannot say (an
// overloaded operator, a field of a record that is not yet known, "printable")
// is a constraint, which waits for its types and travels in the scheme of a
// generic function. The code for such an operation is a core.Overload, written
// out for each instance. Functions are checked when first named, so their order
// does not matter. Effects are no part of a type: a last pass follows function
// values through the instantiated program to see what each call may perform.
package types

import (
	"errors"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/project"
	"rules_hunt/tools/internal/osprey/syntax"
)

// The limits that keep a check quick. Each is far above what programs need.
const (
	MaxTypeSize = 10_000    // parts of one type, which also bounds its depth
	MaxCodeSize = 4_000_000 // expressions, once generic functions are instantiated
	maxErrors   = 200
)

// Check checks a program in a dialect. With builtin.Both it tries first the
// dialect that the syntax points to, or else the current one, and then the
// other. If neither fits, the errors are those of the likelier one.
func Check(src *project.Program, dialect builtin.Dialect) (*core.Program, diag.List) {
	if dialect != builtin.Both {
		c := run(src, dialect)
		return c.outcome()
	}
	first := builtin.Current
	written, evident := src.Dialect()
	if written == syntax.Dialect016 {
		first = builtin.V016
	}
	best := run(src, first)
	if len(best.errs) > 0 && !evident {
		other := run(src, builtin.Both&^first)
		if other.distance() < best.distance() {
			best = other
		} else if other.errs.Sorted().Error() == best.errs.Sorted().Error() {
			return best.outcome()
		}
	}
	prog, errs := best.outcome()
	if len(errs) > 0 {
		errs[:1].Notef("checked as the %s dialect, the likelier one; --dialect chooses", best.dialect)
	}
	return prog, errs
}

// distance ranks a failed check. Errors of the late passes count for less, as
// only a well-typed program reaches them.
func (c *checker) distance() int {
	if c.wellTyped {
		return min(len(c.errs), 1)
	}
	return 1 + len(c.errs.Sorted())
}

func (c *checker) outcome() (*core.Program, diag.List) {
	if len(c.errs) > 0 {
		return nil, c.errs.Sorted()
	}
	return c.prog, nil
}

type checker struct {
	*language
	*frame
	unifier
	declarations

	prog      *core.Program
	errs      diag.List
	wellTyped bool
	at        diag.Pos // the expression being checked, for errors that have no better place

	items    []*item
	funcs    map[string]*item
	globals  map[string][]*item // each binding of the name, in order
	open     []*item            // items whose recursive group is not yet complete
	leftover []*constraint      // constraints on the types of file-scope bindings
	late     []func()           // checks that need the final types
	contract contracts
	queries  bool // the program calls signalDependencies
}

// giveUp is the panic that ends a check early, after an error is recorded.
type giveUp struct{}

func run(src *project.Program, dialect builtin.Dialect) (c *checker) {
	c = &checker{
		language: newLanguage(dialect),
		frame:    newFrame(nil),
		unifier:  newUnifier(),
		prog:     &core.Program{Dialect: dialect},
		funcs:    map[string]*item{},
		globals:  map[string][]*item{},
		contract: contracts{rows: map[*core.Func]*row{}, kernels: map[diag.Pos]bool{}},
	}
	defer func() {
		if r := recover(); r != nil && r != (giveUp{}) {
			panic(r)
		}
	}()
	src, err := src.For(syntax.Dialect(dialect.String()))
	if err != nil {
		if !errors.As(err, &c.errs) {
			c.errs.Addf(diag.Pos{}, "%v", err)
		}
		return c
	}
	c.predeclare()
	c.declareAll(src.Stmts)
	c.checkFile(src)
	if c.wellTyped = len(c.errs) == 0; c.wellTyped {
		c.checkInitOrder()
		if c.queries {
			c.nameQueries()
		}
		c.checkEffects()
	}
	return c
}

func (c *checker) errorf(pos diag.Pos, format string, args ...any) {
	c.errs.Addf(pos, format, args...)
	if len(c.errs) >= maxErrors {
		panic(giveUp{})
	}
}

func (c *checker) fatalf(pos diag.Pos, format string, args ...any) {
	c.errorf(pos, format, args...)
	panic(giveUp{})
}

// invalid reports an error, and returns an expression that fits anywhere.
func (c *checker) invalid(pos diag.Pos, format string, args ...any) core.Expr {
	c.errorf(pos, format, args...)
	return c.unknown(pos)
}

func (c *checker) unknown(pos diag.Pos) core.Expr {
	return &core.Lit{Node: core.Node{Pos: pos, Type: c.fresh()}}
}

// language holds what the dialect decides. It does not change after
// predeclare, so instances may be elaborated from it at any time.
type language struct {
	dialect    builtin.Dialect
	result     *core.Data
	builtinErr *core.Type // the error type of most builtins
	mathErr    *core.Type // the error type of 0.16's arithmetic
	indexErr   *core.Type // the error type of a list read
}

func newLanguage(dialect builtin.Dialect) *language {
	value, failure := typeParam("T"), typeParam("E")
	l := &language{dialect: dialect, builtinErr: core.String, mathErr: core.String,
		result: &core.Data{Name: "Result", Form: core.FormResult, Params: []*core.Type{value, failure}}}
	if !l.current() {
		// In 0.16 the error type only tells Results apart; the payload is a string.
		failure = core.String
		l.builtinErr = &core.Type{Kind: core.KindOpaque, Name: "Error"}
		l.mathErr = &core.Type{Kind: core.KindOpaque, Name: "MathError"}
	}
	l.indexErr = l.builtinErr
	l.result.AddVariant("Success", false, &core.Field{Name: "value", Type: value})
	l.result.AddVariant("Error", false, &core.Field{Name: "message", Type: failure})
	return l
}

func (l *language) current() bool { return l.dialect == builtin.Current }
