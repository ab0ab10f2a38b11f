package load

import (
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

// Package members checks a copy that starts at a constant place in an array member, in every build.
// The compiler cannot say how much room is left after `s->bytes + used`, but the IR shows it.

// sizedCopies take a target, a source or a filler, and a count of bytes. Those with a source map to true.
var sizedCopies = map[string]bool{"memcpy": true, "memmove": true, "mempcpy": true, "memset": false, "strncpy": false}

// checkMembers comes before a call of a library function.
func (d *decoder) checkMembers(call llvm.Value, callee string) {
	readsSource, isCopy := sizedCopies[strings.TrimPrefix(callee, "__wrap_")]
	if !isCopy || call.NumArguments() != 3 || !d.checks.Sanitized || d.checks.NoAddress {
		return
	}
	check := func(pointer llvm.Value, isWrite uint64) {
		if member, size := arrayMemberAround(pointer); member != nil {
			d.callHelper(MemberHelper, d.scalar(member), code.Literal(size), d.scalar(pointer), d.scalar(call.Operand(2)), code.Literal(isWrite))
		}
	}
	if check(call.Operand(0), 1); readsSource {
		check(call.Operand(1), 0)
	}
}

// arrayMemberAround is the address and size of the array member that a pointer was just computed
// from by indexing, or nil. An array that ends its struct, or has one element, may be a flexible one.
func arrayMemberAround(pointer llvm.Value) (member llvm.Value, size uint64) {
	var indexed llvm.Type
	for ; pointer.Opcode() == llvm.GetElementPtr; pointer = pointer.Operand(0) {
		t := pointer.IndexedType()
		if t.Kind() != llvm.StructType || pointer.NumOperands() != 3 {
			indexed = t
			continue
		}
		field := int(pointer.Operand(2).Uint())
		if array := t.Field(field); array == indexed && array.Kind() == llvm.ArrayType && array.ArrayLen() > 1 && field < t.NumFields()-1 {
			return pointer, array.Size()
		}
		break
	}
	return nil, 0
}
