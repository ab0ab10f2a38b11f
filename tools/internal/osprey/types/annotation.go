package types

import (
	"regexp"
	"slices"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/syntax"
)

var primitives = map[string]*core.Type{
	"int": core.Int, "float": core.Float, "string": core.String, "bool": core.Bool,
	"Int": core.Int, "Float": core.Float, "String": core.String, "Bool": core.Bool,
	"Unit": core.Unit, "any": core.Any, "Ptr": core.Ptr,
}

// missingWidth matches the names that look like a sized number, and are none.
var missingWidth = regexp.MustCompile(`^(u?int|b?float)\d+$`)

var containers = map[string]core.Kind{
	"List": core.KindList, "Map": core.KindMap, "Iterator": core.KindIterator,
	"Fiber": core.KindFiber, "Channel": core.KindChannel, "GpuBuffer": core.KindGpuBuffer,
}

// annotation returns the type that is written, or a fresh variable if none is.
func (c *checker) annotation(written syntax.Type) *core.Type {
	if written == nil {
		return c.fresh()
	}
	c.at = written.Position()
	count := 0
	return c.readType(written, &count)
}

func (c *checker) readType(written syntax.Type, count *int) *core.Type {
	c.step(count)
	read := func(t syntax.Type) *core.Type { return c.readType(t, count) }
	switch t := written.(type) {
	case *syntax.FuncType:
		return core.FuncOf(mapped(t.Params, read), read(t.Result))
	case *syntax.TupleType:
		if !c.current() {
			c.errorf(t.Pos, "the 0.16 dialect has no tuple types: declare a type with positional fields")
		}
		return c.row(nil, mapped(t.Elems, read))
	case *syntax.NamedType:
		out := c.namedType(t, mapped(t.Args, read), count)
		c.ground(out) // refuses a type that aliases have made too large
		return out
	}
	return core.Unit
}

func (c *checker) namedType(t *syntax.NamedType, args []*core.Type, count *int) *core.Type {
	// take returns the n arguments. A bare generic name leaves them to inference.
	take := func(n int) []*core.Type {
		if len(args) == n {
			return args
		}
		if len(args) > 0 {
			c.errorf(t.Pos, "type `%s` takes %s, found %d", t.Name, plural(n, "type argument"), len(args))
		}
		return c.freshList(n)
	}
	simple := c.typeVars[t.Name]
	name := c.types[t.Name]
	kind, isContainer := containers[t.Name]
	switch {
	case simple != nil:
	case name != nil && name.data != nil:
		return name.data.Of(take(len(name.data.Params))...)
	case name != nil:
		return c.expandAlias(name, take(len(name.decl.TypeParams)), count)
	case kind == core.KindMap:
		both := take(2)
		if !c.unify(both[0], core.String) {
			c.errorf(t.Pos, "the keys of a Map are strings, found %s", both[0])
		}
		return core.Of(kind, both[1])
	case isContainer:
		return core.Of(kind, take(1)[0])
	case primitives[t.Name] != nil:
		simple = primitives[t.Name]
	case c.current() && sizedTypes[t.Name] != nil:
		simple = sizedTypes[t.Name]
	case t.Name == "Error":
		simple = c.builtinErr
	case t.Name == "MathError":
		simple = c.mathErr
	case c.current() && t.Name == core.Capability:
		return capabilityOf(take(1)[0], c.fresh())
	case c.current() && missingWidth.MatchString(t.Name):
		c.errorf(t.Pos, "the type `%s` is not supported", t.Name)
		return c.fresh()
	default:
		return &core.Type{Kind: core.KindOpaque, Name: t.Name, Args: args}
	}
	take(0)
	return simple
}

func (c *checker) expandAlias(name *typeName, args []*core.Type, count *int) *core.Type {
	if name.expanding {
		c.errorf(name.decl.Pos, "type alias `%s` refers to itself", name.decl.Name)
		return c.fresh()
	}
	outer := c.typeVars
	name.expanding, c.typeVars = true, map[string]*core.Type{}
	for i, p := range name.decl.TypeParams {
		c.typeVars[p.Name] = args[i]
	}
	t := c.readType(name.alias, count)
	name.expanding, c.typeVars = false, outer
	return t
}

// signature is a builtin's type.
type signature struct {
	vars []*core.Type // a, b and c, as far as they occur
	typ  *core.Type
}

func (c *checker) signatureOf(fn *builtin.Func) *signature {
	if c.signatures[fn] == nil {
		c.signatures[fn] = c.parseSignature(fn.Type)
	}
	return c.signatures[fn]
}

var signatureToken = regexp.MustCompile(`\w+|[()<]|->|>`)

// parseSignature reads a type from the builtin table.
func (c *checker) parseSignature(text string) *signature {
	s := &signature{}
	tokens := append(signatureToken.FindAllString(text, -1), "")
	var parse func() *core.Type
	list := func(end string) (types []*core.Type) {
		for tokens[0] != end {
			types = append(types, parse())
		}
		tokens = tokens[1:]
		return types
	}
	parse = func() *core.Type {
		name := tokens[0]
		tokens = tokens[1:]
		if name == "(" {
			params := list(")")
			tokens = tokens[1:]
			return core.FuncOf(params, parse())
		}
		if tokens[0] == "<" {
			tokens = tokens[1:]
			args := list(">")
			if name == "Result" {
				return c.result.Of(append(args, c.builtinErr)[:2]...)
			}
			return core.Of(containers[name], args[len(args)-1])
		}
		if len(name) > 1 {
			named := []*core.Type{primitives[name], sizedTypes[name], c.predefined[name], c.mathErr}
			return named[slices.IndexFunc(named, func(t *core.Type) bool { return t != nil })]
		}
		for i := int(name[0] - 'a'); len(s.vars) <= i; {
			s.vars = append(s.vars, typeParam(""))
		}
		return s.vars[name[0]-'a']
	}
	s.typ = parse()
	return s
}
