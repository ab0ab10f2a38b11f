package load

import "rules_hunt/tools/internal/engine/llvm"

const (
	// callOverhead is the return address and the saved frame pointer.
	callOverhead   = 16
	stackAlignment = 16
)

// spillSize is the stack that unoptimised code takes beyond its locals: a slot for each value that
// outlives its block. It errs low, so that a stack that overflows here overflows natively too.
func spillSize(blocks [][]llvm.Value) (size uint64) {
	home := map[llvm.Value]int{}
	for number, block := range blocks {
		for _, v := range block {
			// A local's address needs no slot, and the parts of a pair may be used up where they are made.
			if _, aggregate := members(v.Type()); !aggregate && v.Opcode() != llvm.Alloca {
				home[v] = number
			}
		}
	}
	for number, block := range blocks {
		for _, user := range block {
			for i := range user.NumOperands() {
				v := user.Operand(i)
				if at, known := home[v]; known && at != number {
					size += v.Type().Size()
					delete(home, v)
				}
			}
		}
	}
	return size
}
