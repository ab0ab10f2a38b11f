package types

import (
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// declarations holds the program's types and effects.
type declarations struct {
	types      map[string]*typeName
	ctors      map[string][]*core.Variant // the latest declaration comes last
	effects    map[string]*core.Effect
	rows       map[string]*core.Data   // anonymous records and tuples, by their field names
	records    map[string][]*core.Data // the declared records that have a field
	variances  map[*core.Data][]syntax.Variance
	predefined map[string]*core.Type // the declared types that builtins mention
	signatures map[*builtin.Func]*signature
}

// typeName is what a name means in a type: a Data, or an alias.
type typeName struct {
	decl      *syntax.TypeDecl // nil if predefined
	data      *core.Data
	alias     syntax.Type
	expanding bool
}

func (c *checker) predeclare() {
	c.declarations = declarations{
		types: map[string]*typeName{}, ctors: map[string][]*core.Variant{}, effects: map[string]*core.Effect{},
		rows: map[string]*core.Data{}, records: map[string][]*core.Data{}, variances: map[*core.Data][]syntax.Variance{},
		predefined: map[string]*core.Type{}, signatures: map[*builtin.Func]*signature{},
	}
	c.types["Result"] = &typeName{data: c.result}
	c.variances[c.result] = []syntax.Variance{syntax.Covariant, syntax.Covariant}
	c.addConstructors(c.result)
	c.predefine("HttpResponse", core.FormRecord,
		"HttpResponse status:int headers:string contentType:string streamFd:int isComplete:bool partialBody:string")
	if !c.current() {
		return
	}
	c.indexErr = c.predefine("IndexOutOfBounds", core.FormRecord, "IndexOutOfBounds index:int length:int")
	member := c.predefine("JsonMember", core.FormUnion)
	c.predefine("Json", core.FormUnion, "JsonNull", "JsonBool :bool", "JsonInt :int", "JsonFloat :float",
		"JsonString :string", "JsonArray :List<Json>", "JsonObject :List<JsonMember>")
	c.addVariants(member.Data, "JsonMember :string :Json")

	c.prog.Arith = &core.Effect{Name: "Arith"}
	for i, op := range [][2]string{
		core.ArithOverflow:        {"overflow", "(string, int, int, int) -> int"},
		core.ArithDivideByZero:    {"divideByZero", "(string, float) -> float"},
		core.ArithRemainderByZero: {"remainderByZero", "(int) -> int"},
	} {
		c.prog.Arith.Ops = append(c.prog.Arith.Ops, &core.Op{Effect: c.prog.Arith, Name: op[0], Index: i, Type: c.parseSignature(op[1]).typ})
	}
	c.effects["Arith"] = c.prog.Arith
	c.prog.Effects = append(c.prog.Effects, c.prog.Arith)
}

func (c *checker) predefine(name string, form core.Form, variants ...string) *core.Type {
	data := &core.Data{Name: name, Form: form}
	c.types[name] = &typeName{data: data}
	c.predefined[name] = data.Of()
	c.prog.Data = append(c.prog.Data, data)
	c.addVariants(data, variants...)
	return data.Of()
}

// addVariants reads "Name field:type …", in which positional fields have no name.
func (c *checker) addVariants(data *core.Data, variants ...string) {
	for _, text := range variants {
		words := strings.Fields(text)
		data.AddVariant(words[0], strings.Contains(text, " :"), mapped(words[1:], func(word string) *core.Field {
			name, typ, _ := strings.Cut(word, ":")
			return &core.Field{Name: name, Type: c.parseSignature(typ).typ}
		})...)
	}
	c.addConstructors(data)
}

func (c *checker) addConstructors(data *core.Data) {
	for _, v := range data.Variants {
		c.ctors[v.Name] = append(c.ctors[v.Name], v)
	}
}

// declareAll declares the types and effects among stmts, which may refer to each other.
func (c *checker) declareAll(stmts []syntax.Stmt) {
	var names []*typeName
	for _, s := range stmts {
		if decl, ok := s.(*syntax.TypeDecl); ok && !restatesResult(decl) {
			if earlier := c.types[decl.Name]; earlier != nil && earlier.decl != nil && c.current() {
				c.errorf(decl.Pos, "type `%s` is already declared at %s", decl.Name, earlier.decl.Pos)
				continue
			}
			c.types[decl.Name] = &typeName{decl: decl, alias: decl.Alias}
			names = append(names, c.types[decl.Name])
		}
	}
	for _, name := range names {
		c.declareHead(name)
	}
	for _, name := range names {
		if name.data != nil {
			c.declareVariants(name.decl, name.data)
		}
	}
	for _, name := range names {
		if name.data != nil {
			c.checkFields(name.decl, name.data)
		}
	}
	for _, s := range stmts {
		if decl, ok := s.(*syntax.EffectDecl); ok {
			c.declareEffect(decl)
		}
	}
}

// restatesResult reports whether a declaration only spells out the built-in Result.
func restatesResult(decl *syntax.TypeDecl) bool {
	one := func(i int, name, field string) bool {
		v := decl.Variants[i]
		return v.Name == name && len(v.Fields) == 1 && v.Fields[0].Name == field
	}
	return decl.Name == "Result" && len(decl.TypeParams) == 2 && len(decl.Variants) == 2 &&
		one(0, "Success", "value") && one(1, "Error", "message")
}

func (c *checker) declareHead(name *typeName) {
	decl := name.decl
	if decl.Validator != "" && (!c.current() || !decl.Record || len(decl.TypeParams) > 0) {
		c.errorf(decl.Pos, "`where` is supported only in the current dialect, on a record without type parameters")
	}
	single := len(decl.Variants) == 1
	if single && len(decl.Variants[0].Fields) == 0 {
		if target := decl.Variants[0]; target.Name != decl.Name && (c.types[target.Name] != nil || primitives[target.Name] != nil || sizedTypes[target.Name] != nil) {
			name.alias = &syntax.NamedType{At: target.At, Name: target.Name}
		}
	}
	if name.alias != nil {
		return
	}
	name.data = &core.Data{Name: decl.Name, Params: c.typeParams(decl.TypeParams)}
	if decl.Record || single && syntax.BaseName(decl.Variants[0].Name) == syntax.BaseName(decl.Name) {
		name.data.Form = core.FormRecord
	}
	c.variances[name.data] = mapped(decl.TypeParams, func(p syntax.TypeParam) syntax.Variance { return p.Variance })
	c.prog.Data = append(c.prog.Data, name.data)
}

func (c *checker) typeParams(written []syntax.TypeParam) []*core.Type {
	unique(c, "type parameter", written, func(p syntax.TypeParam) (string, diag.Pos) { return p.Name, p.Pos })
	return mapped(written, func(p syntax.TypeParam) *core.Type { return typeParam(p.Name) })
}

// unique reports each name that occurs twice among items.
func unique[T any](c *checker, what string, items []T, nameOf func(T) (string, diag.Pos)) {
	if len(items) < 2 {
		return
	}
	seen := map[string]bool{}
	for _, item := range items {
		name, pos := nameOf(item)
		if seen[name] && name != syntax.Wildcard {
			c.errorf(pos, "%s `%s` is named more than once", what, name)
		}
		seen[name] = true
	}
}

// inDeclaration reads the types of a declaration that binds params.
func (c *checker) inDeclaration(params []*core.Type, read func()) {
	outer := c.frame
	c.frame = newFrame(nil)
	c.level = fileLevel
	for _, p := range params {
		c.typeVars[p.Name] = p
	}
	read()
	c.frame = outer
}

func (c *checker) declareVariants(decl *syntax.TypeDecl, data *core.Data) {
	unique(c, "variant", decl.Variants, func(v syntax.Variant) (string, diag.Pos) { return v.Name, v.Pos })
	c.inDeclaration(data.Params, func() {
		for _, v := range decl.Variants {
			unique(c, "field", v.Fields, func(f syntax.FieldDecl) (string, diag.Pos) { return f.Name, f.Pos })
			data.AddVariant(v.Name, v.Positional, mapped(v.Fields, func(f syntax.FieldDecl) *core.Field {
				if f.Constraint != nil && c.current() {
					c.errorf(f.Pos, "a field validated with `where` is not supported")
				}
				if data.Form == core.FormRecord {
					c.records[f.Name] = append(c.records[f.Name], data)
				}
				return &core.Field{Name: f.Name, Type: c.annotation(f.Type)}
			})...)
		}
	})
	c.addConstructors(data)
}

func (c *checker) checkFields(decl *syntax.TypeDecl, data *core.Data) {
	for i, v := range data.Variants {
		for j, f := range v.Fields {
			pos := decl.Variants[i].Fields[j].Pos
			c.checkVariance(pos, decl.TypeParams, data.Params, f.Type, syntax.Covariant)
			if len(data.Params) > 0 && c.grows(data, f.Type, map[*core.Data]bool{}) {
				c.errorf(pos, "type `%s` refers to itself with ever larger type arguments", decl.Name)
			}
		}
	}
}

// grows reports whether t wraps a parameter in a larger argument of a type that
// leads back to data. Such a declaration would have endlessly many instances.
func (c *checker) grows(data *core.Data, t *core.Type, seen map[*core.Data]bool) bool {
	wrapsParam := func(arg *core.Type) bool {
		return !isVar(arg) && c.mentions([]*core.Type{arg}, func(v *core.Type) bool { return v.Level == genericLevel })
	}
	if t.Kind == core.KindData && slices.ContainsFunc(t.Args, wrapsParam) && leadsTo(data, t.Data.Of(), seen) {
		return true
	}
	return slices.ContainsFunc(t.Args, func(arg *core.Type) bool { return c.grows(data, arg, seen) })
}

func leadsTo(data *core.Data, t *core.Type, seen map[*core.Data]bool) bool {
	parts := slices.Clone(t.Args)
	if t.Kind == core.KindData && !seen[t.Data] {
		seen[t.Data] = true
		for _, v := range t.Data.Variants {
			for _, f := range v.Fields {
				parts = append(parts, f.Type)
			}
		}
	}
	return t.Data == data || slices.ContainsFunc(parts, func(part *core.Type) bool { return leadsTo(data, part, seen) })
}

var opposite = map[syntax.Variance]syntax.Variance{syntax.Covariant: syntax.Contravariant, syntax.Contravariant: syntax.Covariant}

// checkVariance checks the marked parameters that occur in t, which is in the given position.
func (c *checker) checkVariance(pos diag.Pos, written []syntax.TypeParam, params []*core.Type, t *core.Type, position syntax.Variance) {
	if i := slices.Index(params, t); i >= 0 && written[i].Variance != syntax.Invariant && written[i].Variance != position {
		place := map[syntax.Variance]string{syntax.Covariant: "an output", syntax.Contravariant: "an input", syntax.Invariant: "an invariant"}
		c.errorf(pos, "`%s %s` may not stand in %s position", written[i].Variance, t.Name, place[position])
	}
	for i, arg := range t.Args {
		inner := syntax.Covariant
		switch {
		case t.Kind == core.KindFunc && i < len(t.Args)-1:
			inner = syntax.Contravariant
		case t.Kind == core.KindChannel:
			inner = syntax.Invariant
		case t.Kind == core.KindData && t.Data.Name != "":
			inner = c.variances[t.Data][i]
		}
		switch inner {
		case syntax.Covariant:
			inner = position
		case syntax.Contravariant:
			inner = opposite[position]
		}
		c.checkVariance(pos, written, params, arg, inner)
	}
}

var modes = map[syntax.Multiplicity]core.Mode{syntax.Once: core.ModeOnce, syntax.Abort: core.ModeAbort, syntax.Many: core.ModeMany}

func (c *checker) declareEffect(decl *syntax.EffectDecl) {
	if earlier := c.effects[decl.Name]; earlier != nil {
		if earlier == c.prog.Arith {
			c.errorf(decl.Pos, "effect `Arith` is built in, and cannot be declared again")
		} else {
			c.errorf(decl.Pos, "effect `%s` is already declared", decl.Name)
		}
		return
	}
	effect := &core.Effect{Name: decl.Name, Static: decl.Static, Params: c.typeParams(decl.TypeParams)}
	c.effects[decl.Name] = effect
	c.prog.Effects = append(c.prog.Effects, effect)
	unique(c, "operation", decl.Ops, func(op syntax.Operation) (string, diag.Pos) { return op.Name, op.Pos })
	c.inDeclaration(effect.Params, func() {
		for i, op := range decl.Ops {
			t := c.annotation(&syntax.FuncType{At: op.At, Params: op.Params, Result: op.Result})
			c.checkVariance(op.Pos, decl.TypeParams, effect.Params, t, syntax.Covariant)
			if op.Control && decl.Static {
				c.errorf(op.Pos, "a static effect cannot have the control operation `%s`", op.Name)
			}
			effect.Ops = append(effect.Ops, &core.Op{Effect: effect, Name: op.Name, Index: i, Type: t, Mode: modes[op.Multiplicity]})
		}
	})
}

// row returns the type of an anonymous record with these fields or, if names is nil, of a tuple.
func (c *checker) row(names []string, types []*core.Type) *core.Type {
	key, form := strings.Join(names, ","), core.FormRecord
	if names == nil {
		key, form = strconv.Itoa(len(types)), core.FormTuple
	}
	data := c.rows[key]
	if data == nil {
		data = &core.Data{Form: form}
		fields := make([]*core.Field, len(types))
		for i := range fields {
			data.Params = append(data.Params, typeParam(""))
			fields[i] = &core.Field{Type: data.Params[i]}
			if names != nil {
				fields[i].Name = names[i]
			}
		}
		data.AddVariant("", names == nil, fields...)
		c.rows[key] = data
	}
	return data.Of(types...)
}
