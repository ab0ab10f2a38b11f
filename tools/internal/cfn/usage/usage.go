// Package usage says what a library's code does with its pointers, which is the evidence for
// what they mean. It reads unoptimised bitcode whose locals are in registers.
//
// The answers steer guesses only. A wrong one changes which calls are tried, and the report lists the guess.
package usage

import (
	"slices"

	"rules_hunt/tools/internal/engine/llvm"
)

// Use is a set of things that code may do with a pointer, itself or through its callees.
type Use uint

// The uses.
const (
	Read       Use = 1 << iota
	Written        // some byte is stored through it
	Indexed        // it is moved or subscripted, as into an array
	Terminated     // it is read as a string
	Freed          // or reallocated
	Tested         // compared with null in the function itself, other than by an assertion
	Structured     // it leads to a struct or to another pointer
	Opened         // it names a file
	Format         // it is a format for printf or scanf
	Kept           // it is stored in memory
	Loaded         // of a field: its value is looked at
	Counts         // of an integer: it bounds a loop or a copy
)

// Has says whether the set has any of the uses.
func (u Use) Has(uses Use) bool { return u&uses != 0 }

// Field names a struct's field by layout, since bitcode and DWARF share no names.
type Field struct{ StructSize, Offset int64 }

// Code is the analysed library.
type Code struct {
	exported map[string]llvm.Value
	named    map[string]llvm.Value // the static definitions too
	bodies   map[llvm.Value]*body
	params   map[llvm.Value]Use
}

// body is what one function's instructions show.
type body struct {
	instructions []llvm.Value
	users        map[llvm.Value][]llvm.Value
	mentions     []llvm.Value // functions and globals
	fields       map[Field]Use
}

// Load reads the modules. IsStatic says which symbols of a module no other can use.
func Load(modules []string, isStatic func(module int, symbol string) bool) (*Code, error) {
	c := &Code{
		exported: map[string]llvm.Value{}, named: map[string]llvm.Value{}, bodies: map[llvm.Value]*body{}, params: map[llvm.Value]Use{},
	}
	for i, path := range modules {
		module, err := llvm.Parse("", path) // our own bitcode needs no library
		if err != nil {
			return nil, err
		}
		for _, v := range slices.Concat(slices.Collect(module.Functions()), slices.Collect(module.Globals())) {
			if name := v.Name(); !v.IsDeclaration() && c.exported[name] == nil {
				c.named[name] = v
				if !isStatic(i, name) {
					c.exported[name] = v
				}
			}
		}
	}
	return c, nil
}

// resolve follows a declaration or an alias to its definition, if the library has it.
func (c *Code) resolve(v llvm.Value) llvm.Value {
	switch v.Kind() {
	case llvm.AliasValue:
		return c.resolve(v.Aliasee())
	case llvm.FunctionValue, llvm.GlobalValue:
		if definition := c.exported[v.Name()]; v.IsDeclaration() && definition != nil {
			return definition
		}
	}
	return v
}

func isDefinedFunction(v llvm.Value) bool {
	return v.Kind() == llvm.FunctionValue && !v.IsDeclaration()
}

func (c *Code) body(symbol llvm.Value) *body {
	if b := c.bodies[symbol]; b != nil {
		return b
	}
	b := &body{users: map[llvm.Value][]llvm.Value{}}
	c.bodies[symbol] = b
	if symbol.Kind() == llvm.GlobalValue {
		b.mention(symbol.Initializer())
	}
	for block := range symbol.Blocks() {
		for in := range block.Instructions() {
			b.instructions = append(b.instructions, in)
			for i := range in.NumOperands() {
				if operand := in.Operand(i); operand != nil {
					b.users[operand] = append(b.users[operand], in)
					b.mention(operand)
				}
			}
		}
	}
	return b
}

func (b *body) mention(v llvm.Value) {
	switch v.Kind() {
	case llvm.FunctionValue, llvm.GlobalValue, llvm.AliasValue:
		b.mentions = append(b.mentions, v)
	case llvm.AggregateValue, llvm.ExpressionValue:
		for i := range v.NumOperands() {
			b.mention(v.Operand(i))
		}
	}
}

// reach lists the definitions that a function can call or read.
func (c *Code) reach(symbol string) []llvm.Value {
	if c.named[symbol] == nil {
		return nil
	}
	reached, seen := []llvm.Value{c.named[symbol]}, map[llvm.Value]bool{c.named[symbol]: true}
	for i := 0; i < len(reached); i++ {
		for _, v := range c.body(reached[i]).mentions {
			if v = c.resolve(v); !seen[v] && v.Name() != "" && !v.IsDeclaration() {
				seen[v], reached = true, append(reached, v)
			}
		}
	}
	return reached
}

// Params gives the use of each of a function's parameters, as the ABI splits them.
func (c *Code) Params(symbol string) []Use {
	var uses []Use
	if function := c.named[symbol]; function != nil {
		for param := range function.Params() {
			uses = append(uses, c.param(function, param))
		}
	}
	return uses
}

func (c *Code) param(function, param llvm.Value) Use {
	use, known := c.params[param]
	if !known {
		c.params[param] = 0 // a recursion adds nothing
		if param.Type().Kind() == llvm.PointerType {
			use = c.follow(c.body(function), param)
		} else if c.counts(c.body(function), param) {
			use = Counts
		}
		c.params[param] = use
	}
	return use
}

// Fields gives, for each field that a function's reachable code touches, the use of the pointers in it.
func (c *Code) Fields(symbol string) map[Field]Use {
	all := map[Field]Use{}
	for _, v := range c.reach(symbol) {
		for field, use := range c.fields(c.body(v)) {
			all[field] |= use
		}
	}
	return all
}

func (c *Code) fields(b *body) map[Field]Use {
	if b.fields != nil {
		return b.fields
	}
	b.fields = map[Field]Use{}
	for _, in := range b.instructions {
		if !selectsField(in) {
			continue
		}
		var use Use
		for _, user := range b.users[in] {
			switch {
			case user.Opcode() == llvm.Load:
				use |= Loaded | c.follow(b, user)
			case user.Opcode() != llvm.Store || user.Operand(1) != in:
				// Its address goes elsewhere, and it is read there unless it is seen to be only written.
				if elsewhere := c.follow(b, in); elsewhere.Has(Read|Kept) || !elsewhere.Has(Written) {
					use |= Loaded | elsewhere&Terminated
				}
			}
		}
		layout := in.IndexedType()
		b.fields[Field{int64(layout.Size()), int64(layout.FieldOffset(int(in.Operand(2).Uint())))}] |= use
	}
	return b.fields
}

func selectsField(in llvm.Value) bool {
	return in.Opcode() == llvm.GetElementPtr && in.NumOperands() > 2 && in.IndexedType().Kind() == llvm.StructType
}
