package ctype

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"path"
	"slices"
)

// node is a DWARF entry with its place in the tree.
type node struct {
	*dwarf.Entry
	unit     *unit
	parent   *node
	children []*node
}

// unit is one object file's DWARF.
type unit struct {
	index   int
	nodes   map[dwarf.Offset]*node
	ordered []*node
	files   []*dwarf.LineFile
	symbols map[string]elf.Symbol
	cxx     bool
}

// DWARF's codes for the versions of C++.
var cxxLanguages = []int64{0x04, 0x19, 0x1a, 0x21, 0x2a, 0x2b}

func readUnit(index int, object string) (*unit, error) {
	file, err := elf.Open(object)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	u := &unit{index: index, nodes: map[dwarf.Offset]*node{}, symbols: map[string]elf.Symbol{}}
	if file.Section(".debug_info") == nil {
		return u, nil // the source defines nothing
	}
	symbols, err := file.Symbols()
	if err != nil {
		return nil, err
	}
	for _, symbol := range symbols {
		u.symbols[symbol.Name] = symbol
	}
	data, err := file.DWARF()
	if err != nil {
		return nil, err
	}
	var parent *node
	for reader := data.Reader(); ; {
		entry, err := reader.Next()
		switch {
		case err != nil:
			return nil, fmt.Errorf("cannot read the types in %s: %w", object, err)
		case entry == nil:
			return u, u.readFiles(data)
		case entry.Tag == 0:
			parent = parent.parent
		default:
			if n := u.add(entry, parent); entry.Children {
				parent = n
			}
		}
	}
}

func (u *unit) add(entry *dwarf.Entry, parent *node) *node {
	n := &node{Entry: entry, unit: u, parent: parent}
	u.nodes[entry.Offset], u.ordered = n, append(u.ordered, n)
	if parent != nil {
		parent.children = append(parent.children, n)
	}
	return n
}

func (u *unit) readFiles(data *dwarf.Data) error {
	root := u.ordered[0]
	u.cxx = slices.Contains(cxxLanguages, root.number(dwarf.AttrLanguage))
	lines, err := data.LineReader(root.Entry)
	if lines != nil {
		u.files = lines.Files()
	}
	return err
}

// value finds an attribute, on the entry or on the declaration that it completes.
func value[T any](n *node, attribute dwarf.Attr) (T, bool) {
	for ; n != nil; n = n.declaration() {
		if v, ok := n.Val(attribute).(T); ok {
			return v, true
		}
	}
	var none T
	return none, false
}

func (n *node) declaration() *node {
	for _, attribute := range []dwarf.Attr{dwarf.AttrSpecification, dwarf.AttrAbstractOrigin} {
		if offset, ok := n.Val(attribute).(dwarf.Offset); ok {
			return n.unit.nodes[offset]
		}
	}
	return nil
}

func (n *node) text(attribute dwarf.Attr) string {
	text, _ := value[string](n, attribute)
	return text
}

func (n *node) number(attribute dwarf.Attr) int64 {
	number, _ := value[int64](n, attribute)
	return number
}

func (n *node) flag(attribute dwarf.Attr) bool {
	flag, _ := value[bool](n, attribute)
	return flag
}

// typeNode is nil for void.
func (n *node) typeNode() *node {
	if offset, ok := value[dwarf.Offset](n, dwarf.AttrType); ok {
		return n.unit.nodes[offset]
	}
	return nil
}

func (n *node) file() string {
	if index := n.number(dwarf.AttrDeclFile); index < int64(len(n.unit.files)) && n.unit.files[index] != nil {
		return path.Clean(n.unit.files[index].Name)
	}
	return ""
}

func (n *node) with(tag dwarf.Tag) []*node {
	return slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return child.Tag != tag })
}

func (n *node) isRecord() bool {
	return n.Tag == dwarf.TagStructType || n.Tag == dwarf.TagClassType || n.Tag == dwarf.TagUnionType
}

// first is the entry that declares what n defines, which is the one inside its class or namespace.
func (n *node) first() *node {
	for n.declaration() != nil {
		n = n.declaration()
	}
	return n
}

// scope spells the namespaces and classes around a C++ name, but for inline and unnamed ones.
func (n *node) scope() string {
	scope := ""
	for outer := n.first().parent; outer != nil && n.unit.cxx; outer = outer.parent {
		name := outer.text(dwarf.AttrName)
		if name != "" && (outer.isRecord() || outer.Tag == dwarf.TagNamespace && !outer.flag(dwarf.AttrExportSymbols)) {
			scope = name + "::" + scope
		}
	}
	return scope
}

// isPublic says whether code outside a member's class may use it.
func (n *node) isPublic() bool {
	const public = 1
	if access := n.number(dwarf.AttrAccessibility); access != 0 {
		return access == public
	}
	return n.first().parent.Tag != dwarf.TagClassType
}
