package usage

import (
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/llvm"
)

// sizeArguments gives the position of the size among the arguments of a function of libc.
var sizeArguments = map[string]int{"memcpy": 2, "memmove": 2, "memset": 2, "memcmp": 2, "memchr": 2, "strncmp": 2, "strnlen": 1}

// counts says whether an integer ends a loop, is counted down, or is the size of a copy.
func (c *Code) counts(b *body, number llvm.Value) bool {
	return slices.ContainsFunc(b.users[number], func(user llvm.Value) bool {
		switch user.Opcode() {
		case llvm.SExt, llvm.ZExt, llvm.Trunc, llvm.Mul:
			return c.counts(b, user)
		case llvm.ICmp:
			return b.isCounter(user.Operand(0), 1) || b.isCounter(user.Operand(1), 1)
		case llvm.Phi:
			return b.isCounter(user, -1)
		case llvm.Call, llvm.Invoke:
			callee := c.resolve(user.Callee())
			name, _, _ := strings.Cut(strings.TrimPrefix(callee.Name(), "llvm."), ".")
			for i := range user.NumArguments() {
				if at, isLibc := sizeArguments[name]; user.Operand(i) == number && (isLibc && i == at || c.argument(callee, i).Has(Counts)) {
					return true
				}
			}
		}
		return false
	})
}

// isCounter recognises a loop's variable that moves by the step.
func (b *body) isCounter(v llvm.Value, step int32) bool {
	for v.Opcode() == llvm.SExt || v.Opcode() == llvm.ZExt {
		v = v.Operand(0)
	}
	return v.Opcode() == llvm.Phi && slices.ContainsFunc(b.users[v], func(next llvm.Value) bool {
		return next.Opcode() == llvm.Add && next.Operand(1).Kind() == llvm.IntValue && int32(next.Operand(1).Uint()) == step && slices.Contains(b.users[next], v)
	})
}
