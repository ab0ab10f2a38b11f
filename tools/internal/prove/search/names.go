package search

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/check"
)

// labels give each local of a module its name in the source, as far as the compiler kept it.
type labels map[llvm.Value]string

// decoration is what Osprey's compiler puts before a parameter's name, and clang after it.
var decoration = regexp.MustCompile(`^p\d+\.|\.addr$`)

func readLabels(module *check.Module) labels {
	all := labels{}
	for f := range module.Functions() {
		taken := map[string]llvm.Value{}
		name := func(v llvm.Value) {
			label := decoration.ReplaceAllString(f.Label(v), "")
			// The compiler numbers the later uses of a name.
			for base := label; base != "" && strings.ContainsAny(base[len(base)-1:], "0123456789"); {
				base = base[:len(base)-1]
				if first := taken[base]; first != nil && isRepeat(first, v, label[len(base):]) {
					label = base
				}
			}
			if all[v] = label; taken[label] == nil {
				taken[label] = v
			}
		}
		for parameter := range f.Params() {
			name(parameter)
		}
		for b := range f.Blocks() {
			for v := range b.Instructions() {
				if f.Label(v) != "" {
					name(v)
				}
				// A tail recursion's loop has a phi for each parameter.
				for i := 0; v.Opcode() == llvm.Phi && i < v.NumOperands(); i++ {
					if from := v.Operand(i); from.Kind() == llvm.OtherValue {
						all[v] = all[from]
					}
				}
			}
		}
	}
	return all
}

// isRepeat guesses whether the number after a name is the compiler's. People count from 0 to 3.
func isRepeat(first, later llvm.Value, number string) bool {
	if first.Opcode() == llvm.GetElementPtr && later.Opcode() == llvm.GetElementPtr && first.IndexedType() == later.IndexedType() {
		return first.Operand(first.NumOperands()-1) == later.Operand(later.NumOperands()-1)
	}
	return later.Opcode() == llvm.GetElementPtr || len(number) > 1 || number > "3"
}

// lvalue writes what an address refers to as C.
func (l labels) lvalue(address llvm.Value) string {
	switch {
	case address.Kind() == llvm.GlobalValue:
		return address.Name()[strings.IndexByte(address.Name(), '.')+1:] // a static local is FUNCTION.NAME
	case address.Opcode() == llvm.Load:
		return "*" + l.lvalue(address.Operand(0))
	case address.Opcode() != llvm.GetElementPtr && address.ConstOpcode() != llvm.GetElementPtr:
		return l[address]
	}
	base, index := l.lvalue(address.Operand(0)), address.Operand(address.NumOperands()-1)
	pointer, isIndirect := strings.CutPrefix(base, "*")
	switch {
	case address.IndexedType().Kind() != llvm.StructType || address.NumOperands() != 3:
		if index.Kind() != llvm.IntValue {
			return pointer + "[?]"
		}
		return fmt.Sprintf("%s[%d]", pointer, index.Uint())
	case isIndirect:
		return pointer + "->" + l[address]
	}
	return base + "." + cmp.Or(l[address], fmt.Sprint("field", index.Uint()))
}

func (n *notes) objectName(o *check.Object) string {
	switch {
	case o == nil:
		return "?"
	case n.objects[o] != "":
		return n.objects[o]
	case o.Origin != nil && o.Storage < check.Heap:
		return n.lvalue(o.Origin)
	}
	return "block"
}

func (n *notes) placeName(site *check.Site, p check.Place) string {
	switch {
	case p == check.Result:
		return "result"
	case p.Object == "":
		return cmp.Or(n.labels[site.Registers[p.Offset]], fmt.Sprint("value", p.Offset))
	}
	return cmp.Or(n.in(site).names[p], n.whole.names[p], fmt.Sprintf("%s+%d", n.objectName(site.Object(p.Object)), p.Offset))
}
