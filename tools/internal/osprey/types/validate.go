package types

import (
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// declareValidator serves `type T = { … } where check`. It adds a function that calls check at T,
// so that check is judged even if nothing builds a T, and so that a hunt can call it.
func (c *checker) declareValidator(decl *syntax.TypeDecl) {
	data := c.types[decl.Name].data
	if !c.current() || !decl.Record || data == nil || len(decl.TypeParams) > 0 {
		return // declareHead has refused it
	}
	const param = "value"
	check := &syntax.Func{
		At: decl.At, Name: decl.Name + " where",
		Params: []syntax.Param{{At: decl.At, Name: param, Type: &syntax.NamedType{At: decl.At, Name: decl.Name}}},
		Body: &syntax.Call{
			At: decl.At, Func: &syntax.Ident{At: decl.At, Name: decl.Validator},
			Args: []syntax.Arg{{Value: &syntax.Ident{At: decl.At, Name: param}}},
		},
	}
	c.addItem(check)
	fn := c.funcs[check.Name].fn
	fn.Library = true
	data.Validator = &core.Validator{Name: decl.Validator, Check: fn}
	c.late = append(c.late, func() {
		if t := fn.Result.Resolved(); t.Kind != core.KindBool && (!t.IsResult() || !c.unify(t.Elem(), data.Of())) {
			c.errorf(decl.Pos, "`%s` must give a bool or a Result of %s, not %s", decl.Validator, decl.Name, t)
		}
	})
}

// validated makes a new value of a record with `where` a Result, but inside the validator itself.
func (c *checker) validated(pos diag.Pos, value core.Expr) core.Expr {
	t := typeOf(value)
	if t.Data == nil || t.Data.Validator == nil || c.item.fn != nil && c.item.fn.Name == t.Data.Validator.Name {
		return value
	}
	b, validator := c.builder(pos), t.Data.Validator
	check := c.itemRef(pos, c.funcs[validator.Check.Name], nil)
	return b.with(value, func(value core.Expr) core.Expr {
		verdict := &core.Call{Node: b.node(typeOf(check).Result()), Fn: check, Args: []core.Expr{value}}
		if typeOf(verdict).Kind != core.KindBool {
			return verdict
		}
		result := c.result.Of(t, core.String)
		refusal := b.text(syntax.BaseName(validator.Name) + " refuses this " + syntax.BaseName(t.Data.Name))
		return b.choose(verdict, b.wrap(result, core.TagSuccess, value), b.wrap(result, core.TagError, refusal))
	})
}

// refuseValidators is for the statements of a block, whose functions are not the program's.
func (c *checker) refuseValidators(stmts []syntax.Stmt) {
	for _, s := range stmts {
		if decl, ok := s.(*syntax.TypeDecl); ok && decl.Validator != "" {
			c.errorf(decl.Pos, "a record with `where` must be declared outside any function")
		}
	}
}
