package exec

import (
	"fmt"
	"math"
	"slices"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/outcome"
)

func (at site) inMemory() memory.Site {
	return memory.Site{Function: int32(at.function.Index), Index: at.index}
}

// trace is the innermost calls, for a block to remember.
func (l *lane) trace() *memory.Trace {
	const deepest, mostKept = 32, 1 << 16
	var key expr.Hash
	var sites [deepest]memory.Site
	count := 0
	for f := l.state.frame; f != nil && count < deepest; f = f.parent {
		sites[count] = f.site().inMemory()
		key = key.Mix(uint64(sites[count].Function)+1, uint64(sites[count].Index))
		if count++; f.outermost {
			break
		}
	}
	trace := l.traces[key]
	if trace == nil {
		if l.traces == nil || len(l.traces) == mostKept {
			l.traces = map[expr.Hash]*memory.Trace{}
		}
		trace = &memory.Trace{Sites: slices.Clone(sites[:count])}
		l.traces[key] = trace
	}
	return trace
}

func (c *common) sitesOf(trace *memory.Trace) []site {
	sites := make([]site, len(trace.Sites))
	for i, at := range trace.Sites {
		sites[i] = site{c.program.Functions[at.Function], at.Index}
	}
	return sites
}

var familyNames = map[memory.Family]struct{ allocator, deallocator string }{
	memory.Malloc:   {"malloc", "free"},
	memory.New:      {"new", "delete"},
	memory.NewArray: {"new[]", "delete[]"},
}

// ownedBlock is the block that a deallocator of a family is given, or nil for null.
func (l *lane) ownedBlock(pointer value, family memory.Family) *memory.Object {
	object := l.block(pointer)
	if object != nil && object.Block.Family != family {
		l.forbid(access{kind: outcome.Free, pointer: pointer}, memoryKind, fmt.Sprintf("memory error: %s of a block from %s",
			familyNames[family].deallocator, familyNames[object.Block.Family].allocator))
	}
	return object
}

// markBlock says that operator new hands out a block from malloc.
func (l *lane) markBlock(pointer value, family memory.Family, alignment uint64) {
	if object := l.block(pointer); object != nil {
		block := *object.Block
		block.Family, block.Alignment = family, uint32(alignment)
		l.state.memory.Describe(object, block)
	}
}

// unmarkBlock checks a call of operator delete, and gives the block back to malloc's family.
func (l *lane) unmarkBlock(pointer value, family memory.Family, size value, alignment uint64) {
	object := l.ownedBlock(pointer, family)
	if object == nil {
		return
	}
	unsized := expr.Eq(size.Term(64), expr.Const(math.MaxUint64, 64))
	fits := expr.And(expr.Bool(uint32(alignment) == object.Block.Alignment), expr.Or(unsized, expr.Eq(size.Term(64), object.SizeTerm())))
	l.allow(access{kind: outcome.Free, pointer: pointer}, fits, memoryKind, "memory error: delete through a type of another size or alignment")
	l.markBlock(pointer, memory.Malloc, 0)
}

// keepBlock exempts a block from the leak check, and with it all that it points to.
func (l *lane) keepBlock(pointer value) {
	if object := l.state.memory.Find(l.withOrigin(pointer).Bits); object != nil && object.Kind == memory.Heap {
		block := *object.Block
		block.Kept = true
		l.state.memory.Describe(object, block)
	}
}

const leakKind = "leak"

// unreachable lists the blocks that the program has lost, as LeakSanitizer would at exit.
func (l *lane) unreachable() []*memory.Object {
	s := l.state
	if !s.memory.HasBlocks() || s.leaksChecked {
		return nil
	}
	var roots []value
	for f := s.frame; f != nil; f = f.parent {
		roots = append(roots, f.regs...)
	}
	return s.memory.Unreachable(roots, func(e term) uint64 { return l.solver.Eval(s.path, e) })
}

// checkLeaks ends the path if it has lost a block.
func (l *lane) checkLeaks() {
	if l.Leaks && l.reportLeaks(l.unreachable()) {
		l.leave()
	}
}

// reportLeaks counts the path as ending in an error for each stack that allocated one of the blocks, if any did.
func (l *lane) reportLeaks(blocks []*memory.Object) (found bool) {
	seen := map[expr.Hash]bool{}
	for _, block := range blocks {
		stack := l.sitesOf(block.Block.Allocated)
		if key := hashStack(stack); !seen[key] && !l.passesOver(leakKind, stack) {
			seen[key], found = true, true
			l.recordError(&violation{path: l.state.path}, code.Fault{Kind: leakKind, Message: "memory leak"}, stack)
		}
	}
	l.partial += boolBit(found)
	return found
}

// reportLiveBlocks ends the path if any heap block is unfreed, reachable or not.
func (l *lane) reportLiveBlocks() {
	var blocks []*memory.Object
	// The libc model keeps its own blocks to the end, as the real one does.
	inModel := func(call site) bool { return call.function.Name == "hunt_private" }
	l.state.memory.Each(func(o *memory.Object) {
		if l.Leaks && o.Kind == memory.Heap && !slices.ContainsFunc(l.sitesOf(o.Block.Allocated), inModel) {
			blocks = append(blocks, o)
		}
	})
	if l.reportLeaks(blocks) {
		l.leave()
	}
}
