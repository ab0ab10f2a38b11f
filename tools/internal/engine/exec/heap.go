package exec

import (
	"math"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/outcome"
)

func (l *lane) newObject(request memory.Request) *memory.Object {
	request.Declared = l.state.frame.site().inMemory()
	object := l.state.memory.Allocate(request)
	if object == nil {
		l.abandon(lossObjects)
	}
	return object
}

// sized describes an object of a size that is known to be at most limit.
func (l *lane) sized(kind memory.Kind, size value, limit uint64) memory.Request {
	if size = l.length(size); size.Expr == nil {
		return memory.Request{Kind: kind, Size: size.Bits}
	}
	lo, hi := l.Bounds(size.Expr)
	return memory.Request{Kind: kind, Size: lo, SizeExpr: size.Expr, Capacity: min(hi, limit)}
}

const stackOverflow = "stack overflow"

func (l *lane) stackUsed() uint64 { return l.state.frame.stackBytes + l.state.memory.StackBytes }

func (l *lane) alloca(count value, elementSize uint64) value {
	limit := uint64(memory.MaxSize)
	if l.MaxStack > 0 {
		limit = min(limit, l.MaxStack-min(l.MaxStack, l.stackUsed()))
	}
	if count == (value{Bits: 1}) && elementSize <= limit {
		return value{Bits: l.newObject(memory.Request{Kind: memory.Stack, Size: elementSize}).Base}
	}
	l.requireDefined(count)
	most := limit / max(elementSize, 1)
	if failing := l.violation(expr.Ule(count.Term(64), expr.Const(most, 64))); failing != nil {
		failing.prefer = []term{expr.Ugt(count.Term(64), expr.Const(2*most, 64))}
		l.report(failing, code.Fault{Kind: "stack", Message: stackOverflow}, l.state.frame.instr().Site)
	}
	size := memory.Of(expr.Mul(count.Term(64), expr.Const(elementSize, 64)))
	return value{Bits: l.newObject(l.sized(memory.Stack, size, limit)).Base}
}

// impossibleSize is one from which no real allocation succeeds either.
const impossibleSize = 1 << 40

// affordable says whether an allocation succeeds on this path.
func (l *lane) affordable(size value) bool {
	if size.Expr == nil && size.Bits <= memory.MaxSize {
		return true
	}
	l.requireDefined(size)
	if l.Decide(expr.Ule(size.Term(64), expr.Const(memory.MaxSize, 64))) {
		return true
	}
	if !l.certain(expr.Uge(size.Term(64), expr.Const(impossibleSize, 64))) {
		l.lose(lossHugeBlock)
	}
	return false
}

// allocate makes a heap block of an affordable size.
func (l *lane) allocate(size value, zeroed bool) *memory.Object {
	request := l.sized(memory.Heap, size, memory.MaxSize)
	request.Zeroed, request.Block = zeroed, &memory.Block{Allocated: l.trace(), Kept: l.state.keepingBlocks > 0}
	return l.newObject(request)
}

func (l *lane) malloc(size value, zeroed bool) value {
	if !l.affordable(size) {
		return value{}
	}
	return value{Bits: l.allocate(size, zeroed).Base}
}

func (l *lane) calloc(count, size value) value {
	if count.Expr == nil && size.Expr == nil && count.Bits|size.Bits <= math.MaxUint32 {
		return l.malloc(value{Bits: count.Bits * size.Bits}, true)
	}
	l.requireDefined(count)
	l.requireDefined(size)
	if l.Decide(expr.UMulOverflow(count.Term(64), size.Term(64))) {
		return value{}
	}
	return l.malloc(memory.Of(expr.Mul(count.Term(64), size.Term(64))), true)
}

// block is the heap object that a pointer given to free or realloc starts, or nil for null.
func (l *lane) block(pointer value) *memory.Object {
	l.requireDefined(pointer)
	if pointer.Bits == 0 && l.Decide(expr.Eq(pointer.Term(64), expr.Const(0, 64))) {
		return nil
	}
	const invalid = "memory error: invalid pointer: free"
	freeing := access{kind: outcome.Free, pointer: l.withOrigin(pointer)}
	object := l.state.memory.Find(freeing.pointer.Bits)
	switch {
	case object == nil:
		l.forbid(freeing, memoryKind, invalid)
	case object.Kind == memory.Freed:
		l.forbid(freeing, memoryKind, "memory error: double free")
	case pointer != value{Bits: object.Base}:
		l.allow(freeing, expr.Eq(pointer.Term(64), expr.Const(object.Base, 64)), memoryKind, invalid)
	}
	if object.Kind.IsLocal() {
		l.forbid(freeing, "free", "free of alloca")
	} else if object.Kind != memory.Heap {
		l.forbid(freeing, "free", "free of global")
	}
	return object
}

func (l *lane) free(pointer value) {
	if object := l.ownedBlock(pointer, memory.Malloc); object != nil {
		l.state.memory.Free(object, l.trace())
	}
}

func (l *lane) realloc(pointer, size value) value {
	old := l.ownedBlock(pointer, memory.Malloc)
	if old == nil {
		return l.malloc(size, false)
	}
	if !l.affordable(size) {
		return value{}
	}
	var result value
	if !l.Decide(expr.Eq(size.Term(64), expr.Const(0, 64))) {
		kept := size
		if l.Decide(expr.Ult(old.SizeTerm(), size.Term(64))) {
			kept = memory.Of(old.SizeTerm())
		}
		moved := l.allocate(size, false)
		l.copyPlaces(place{object: moved}, place{object: old}, l.length(kept))
		result.Bits = moved.Base
	}
	l.state.memory.Free(old, l.trace())
	return result
}
