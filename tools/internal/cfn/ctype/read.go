package ctype

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Read lists the functions that the objects define, in the order of their sources and lines.
// Functions in files that fail the test are left out, and their types are never read.
func Read(objects []string, isWanted func(file string) bool) ([]*Function, error) {
	r := &reader{types: map[*node]*Type{}, definitions: map[string][]*node{}}
	var units []*unit
	for i, object := range objects {
		u, err := readUnit(i, object)
		if err != nil {
			return nil, err
		}
		units = append(units, u)
		for _, n := range u.ordered {
			if key := n.identity(); key != "" && !n.flag(dwarf.AttrDeclaration) {
				r.definitions[key] = append(r.definitions[key], n)
			}
		}
	}
	var functions []*Function
	seen := map[string]bool{}
	for _, u := range units {
		for _, n := range u.ordered {
			if n.Tag != dwarf.TagSubprogram || n.Val(dwarf.AttrLowpc) == nil || !isWanted(n.file()) {
				continue
			}
			if f := r.function(n); f != nil && (f.Static || !seen[f.Symbol]) {
				seen[f.Symbol], functions = !f.Static, append(functions, f)
			}
		}
	}
	slices.SortStableFunc(functions, func(a, b *Function) int {
		return cmp.Or(cmp.Compare(a.Unit, b.Unit), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return functions, nil
}

type reader struct {
	types       map[*node]*Type
	definitions map[string][]*node // of records, by identity
}

// identity is what the same record has in common in every source: its name, or else its place.
func (n *node) identity() string {
	switch name := n.text(dwarf.AttrName); {
	case !n.isRecord():
		return ""
	case name != "":
		return n.scope() + name
	case n.parent.isRecord(): // several may share a line
		return ""
	}
	return fmt.Sprint(n.file(), ":", n.number(dwarf.AttrDeclLine))
}

// function is nil for one that no source names, such as a thunk or a lambda.
func (r *reader) function(n *node) *Function {
	name, first := n.text(dwarf.AttrName), n.first()
	f := &Function{
		Name: n.scope() + name, Symbol: cmp.Or(n.text(dwarf.AttrLinkageName), name), File: n.file(),
		Line: int(n.number(dwarf.AttrDeclLine)), Result: r.convert(n.typeNode()), CXX: n.unit.cxx, Unit: n.unit.index,
		Variadic: len(n.with(dwarf.TagUnspecifiedParameters)) > 0, Instance: templateArguments.MatchString(n.scope() + name),
	}
	symbol, defined := n.unit.symbols[f.Symbol]
	inClass := first.parent.isRecord()
	if name == "" || !defined || inClass && first.parent.text(dwarf.AttrName) == "" {
		return nil
	}
	f.Static = elf.ST_BIND(symbol.Info) == elf.STB_LOCAL
	f.Hidden = elf.ST_VISIBILITY(symbol.Other) == elf.STV_HIDDEN
	f.Inline, f.Private, f.Implicit = elf.ST_BIND(symbol.Info) == elf.STB_WEAK, !first.isPublic(), n.flag(dwarf.AttrArtificial)
	for i, param := range n.with(dwarf.TagFormalParameter) {
		f.Params = append(f.Params, Param{cmp.Or(param.text(dwarf.AttrName), fmt.Sprint("arg", i+1)), r.convert(param.typeNode())})
	}
	if inClass && len(f.Params) > 0 && f.Params[0].Name == "this" {
		f.Role = roleOf(name, first.parent)
	}
	if f.Implicit && f.Role != Constructor && f.Role != Destructor {
		return nil
	}
	return f
}

var templateArguments = regexp.MustCompile(`<.+>`)

func roleOf(name string, class *node) Role {
	className, _, _ := strings.Cut(class.text(dwarf.AttrName), "<")
	switch name, _, _ = strings.Cut(name, "<"); name {
	case className:
		return Constructor
	case "~" + className:
		return Destructor
	}
	return Method
}

var void = &Type{Kind: Void, Name: "void"}

func (r *reader) convert(n *node) *Type {
	if n == nil {
		return void
	}
	if n.isRecord() {
		n = r.definition(n)
	}
	if t := r.types[n]; t != nil {
		return t
	}
	if n.Tag == dwarf.TagVolatileType || n.Tag == dwarf.TagRestrictType || n.Tag == dwarf.TagAtomicType {
		return r.convert(n.typeNode())
	}
	t := &Type{Size: n.number(dwarf.AttrByteSize)}
	r.types[n] = t
	switch n.Tag {
	case dwarf.TagBaseType:
		readBase(t, n)
	case dwarf.TagTypedef:
		t.Kind, t.Name, t.Elem = Alias, tidy(n.scope()+n.text(dwarf.AttrName)), r.convert(n.typeNode())
		if t.Elem.Name == "" && t.Elem.Record != nil {
			t.Elem.Name = t.Name
		}
	case dwarf.TagConstType:
		t.Kind, t.Elem = Const, r.convert(n.typeNode())
	case dwarf.TagPointerType:
		t.Kind, t.Elem = Pointer, r.convert(n.typeNode())
	case dwarf.TagReferenceType, dwarf.TagRvalueReferenceType:
		t.Kind, t.RValue, t.Elem = Reference, n.Tag == dwarf.TagRvalueReferenceType, r.convert(n.typeNode())
	case dwarf.TagArrayType:
		r.readArray(t, n, n.with(dwarf.TagSubrangeType))
	case dwarf.TagEnumerationType:
		r.readEnum(t, n)
	case dwarf.TagSubroutineType:
		t.Kind, t.Variadic, t.Elem = Func, len(n.with(dwarf.TagUnspecifiedParameters)) > 0, r.convert(n.typeNode())
		for _, param := range n.with(dwarf.TagFormalParameter) {
			t.Params = append(t.Params, r.convert(param.typeNode()))
		}
	case dwarf.TagStructType, dwarf.TagClassType, dwarf.TagUnionType:
		r.readRecord(t, n)
	default:
		t.Name, t.Size = cmp.Or(n.text(dwarf.AttrName), "a pointer to a member"), cmp.Or(t.Size, 8)
	}
	return t
}

// definition picks the one entry that stands for a record. Two C sources may give one name to
// different structs, which their lines tell apart.
func (r *reader) definition(n *node) *node {
	key := n.identity()
	for _, other := range r.definitions[key] {
		if n.flag(dwarf.AttrDeclaration) || other.number(dwarf.AttrDeclLine) == n.number(dwarf.AttrDeclLine) &&
			other.number(dwarf.AttrByteSize) == n.number(dwarf.AttrByteSize) && len(other.with(dwarf.TagMember)) == len(n.with(dwarf.TagMember)) {
			return other
		}
	}
	if key != "" {
		r.definitions[key] = append(r.definitions[key], n)
	}
	return n
}

// DWARF's encodings of base types.
const boolean, float, signed, signedChar, unsigned, unsignedChar, unicodeChar = 2, 4, 5, 6, 7, 8, 16

var baseKinds = map[int64]Kind{
	boolean: Bool, float: Float, signed: Integer, signedChar: Integer, unsigned: Integer, unsignedChar: Integer, unicodeChar: Integer,
}

func readBase(t *Type, n *node) {
	encoding := n.number(dwarf.AttrEncoding)
	t.Kind, t.Name, t.Signed = baseKinds[encoding], n.text(dwarf.AttrName), encoding == signed || encoding == signedChar
	// Their sizes would pass them off as other types.
	if strings.HasSuffix(t.Name, "_BitInt") || t.Kind == Float && !slices.Contains([]string{"float", "double", "long double"}, t.Name) {
		t.Kind = Unknown
	}
}

func (r *reader) readArray(t *Type, n *node, dimensions []*node) {
	const attrVector = 0x2107
	if n.flag(attrVector) {
		t.Name = "a vector"
		t.Size = cmp.Or(t.Size, r.convert(n.typeNode()).SizeOf()*dimensions[0].number(dwarf.AttrCount))
		return
	}
	t.Kind, t.Len = Array, cmp.Or(dimensions[0].number(dwarf.AttrCount), Flexible)
	if len(dimensions) == 1 {
		t.Elem = r.convert(n.typeNode())
	} else {
		t.Elem = &Type{}
		r.readArray(t.Elem, n, dimensions[1:])
	}
}

func (r *reader) readEnum(t *Type, n *node) {
	t.Kind, t.Name, t.Signed = Enum, n.tagged("enum"), r.convert(n.typeNode()).Bare().Signed
	scope := n.scope()
	if n.flag(dwarf.AttrEnumClass) {
		scope = t.Name + "::"
	}
	for _, e := range n.with(dwarf.TagEnumerator) {
		t.Enumerators = append(t.Enumerators, Enumerator{scope + e.text(dwarf.AttrName), e.number(dwarf.AttrConstValue)})
	}
}

// tagged spells the name of a struct, union or enum.
func (n *node) tagged(keyword string) string {
	switch name := n.text(dwarf.AttrName); {
	case name == "":
		return ""
	case n.unit.cxx:
		return tidy(n.scope() + name)
	default:
		return keyword + " " + name
	}
}

func (r *reader) readRecord(t *Type, n *node) {
	const byReference, pureVirtual = 4, 2
	t.Kind, t.Name = Struct, n.tagged("struct")
	if n.Tag == dwarf.TagUnionType {
		t.Kind, t.Name = Union, n.tagged("union")
	}
	t.Record = &Record{
		Opaque: n.flag(dwarf.AttrDeclaration), File: n.file(), Align: n.number(dwarf.AttrAlignment),
		Indirect: n.number(dwarf.AttrCalling) == byReference,
	}
	if template, _, isInstance := strings.Cut(n.scope()+n.text(dwarf.AttrName), "<"); isInstance {
		t.Template = template
	}
	for _, child := range n.children {
		switch child.Tag {
		case dwarf.TagTemplateTypeParameter:
			t.Arguments = append(t.Arguments, r.convert(child.typeNode()))
		case dwarf.TagInheritance:
			r.inherit(t, child)
		case dwarf.TagMember:
			r.addField(t, child)
		case dwarf.TagSubprogram:
			t.Abstract = t.Abstract || child.number(dwarf.AttrVirtuality) == pureVirtual
			t.Guarded = t.Guarded || !child.flag(dwarf.AttrArtificial) && roleOf(child.text(dwarf.AttrName), n) == Constructor
		}
	}
}

func (r *reader) inherit(t *Type, n *node) {
	base := r.convert(n.typeNode()).Bare()
	t.Guarded = t.Guarded || base.Guarded || len(base.Fields) > 0 && !n.isPublic()
	if n.number(dwarf.AttrVirtuality) != 0 || base.VirtualBases {
		t.Guarded, t.VirtualBases = true, true
		return
	}
	for _, f := range base.Fields {
		f.BitOffset, f.Inherited = f.BitOffset+8*n.number(dwarf.AttrDataMemberLoc), true
		t.Fields = append(t.Fields, f)
	}
}

func (r *reader) addField(t *Type, n *node) {
	if n.flag(dwarf.AttrDeclaration) { // a static member
		return
	}
	t.Guarded = t.Guarded || !n.isPublic() || n.flag(dwarf.AttrArtificial)
	t.Fields = append(t.Fields, Field{
		Name: n.text(dwarf.AttrName), Type: r.convert(n.typeNode()), Bits: n.number(dwarf.AttrBitSize),
		BitOffset: 8*n.number(dwarf.AttrDataMemberLoc) + n.number(dwarf.AttrDataBitOffset), IsHidden: n.flag(dwarf.AttrArtificial),
	})
}

var (
	inlineNamespace = regexp.MustCompile(`\b__(1|cxx11)::`)
	defaultArgument = regexp.MustCompile(`, (std::(allocator|char_traits)<([^<>]|<([^<>]|<[^<>]*>)*>)*> ?|18446744073709551615UL)`)
	usualNames      = strings.NewReplacer("basic_string<char>", "string", "basic_string_view<char>", "string_view", " >", ">")
)

// tidy spells a C++ type as people do.
func tidy(name string) string {
	return usualNames.Replace(defaultArgument.ReplaceAllString(inlineNamespace.ReplaceAllString(name, ""), ""))
}
