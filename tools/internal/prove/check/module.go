package check

import (
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/engine/llvm"
)

// A Module is a linked program, with what is worked out about it once for all derivations.
type Module struct {
	*llvm.Module
	runtime string
	symbols map[string]llvm.Value
	names   map[llvm.Value]string
	graphs  map[llvm.Value]*graph
	images  map[llvm.Value]*image
}

// NewModule takes a program in which the names of the runtime's source files have the prefix.
func NewModule(program *llvm.Module, runtimePrefix string) *Module {
	m := &Module{
		Module: program, runtime: runtimePrefix, symbols: map[string]llvm.Value{}, names: map[llvm.Value]string{},
		graphs: map[llvm.Value]*graph{}, images: map[llvm.Value]*image{},
	}
	for i, v := range slices.Concat(slices.Collect(program.Globals()), slices.Collect(program.Functions())) {
		name := "@" + v.Name()
		if v.Name() == "" {
			name = "#" + strconv.Itoa(i)
		}
		m.symbols[name], m.names[v] = v, name
	}
	return m
}

// Lookup finds a function or global by name, or gives nil.
func (m *Module) Lookup(name string) llvm.Value { return m.symbols["@"+name] }

// runtimeFile gives the part of the runtime that defines a function, if that is where it is from.
func (m *Module) runtimeFile(f llvm.Value) (string, bool) {
	return strings.CutPrefix(f.Subprogram().File(), m.runtime)
}

// IsUsers says whether a function is defined by the program itself.
func (m *Module) IsUsers(f llvm.Value) bool {
	_, isRuntime := m.runtimeFile(f)
	return !isRuntime && !f.IsDeclaration()
}

func (m *Module) image(global llvm.Value) *image {
	if m.images[global] == nil {
		m.images[global] = &image{size: int64(global.ContentType().Size()), words: map[int64]llvm.Value{}}
		m.images[global].add(global.Initializer(), 0)
	}
	return m.images[global]
}

// A graph is a function's control flow.
type graph struct {
	order     []*block // each block comes before its successors, but for the heads of loops
	blocks    map[llvm.Block]*block
	registers map[llvm.Value]int
	values    []llvm.Value // by register; the parameters come first
	tangled   bool         // a loop can be entered at more than one place
	stack     int64        // more bytes than a sanitized native frame takes
}

type block struct {
	source       llvm.Block
	phis, rest   []llvm.Value
	predecessors []*block
	loop         *loop // the innermost that holds it
	fails        string
	// Clang leaves a scope by a shared block, which jumps on by a number in a local. Paths that
	// were joined there would lose the constants that they hold.
	keepsPathsApart bool
}

type loop struct {
	head   *block
	parent *loop
	body   map[*block]bool
}

func (b *block) terminator() llvm.Value { return b.rest[len(b.rest)-1] }

func (m *Module) graph(f llvm.Value) *graph {
	if g := m.graphs[f]; g != nil {
		return g
	}
	const frameBytes, spillBytes, guardBytes = 256, 8, 128
	g := &graph{blocks: map[llvm.Block]*block{}, registers: map[llvm.Value]int{}, values: slices.Collect(f.Params()), stack: frameBytes}
	m.graphs[f] = g
	var entry *block
	for source := range f.Blocks() {
		b := newBlock(source)
		if g.blocks[source] = b; entry == nil {
			entry = b
		}
		g.values = slices.Concat(g.values, b.phis, b.rest)
	}
	for register, v := range g.values {
		g.registers[v] = register
		if v.Opcode() == llvm.Alloca {
			g.stack += guardBytes + int64(min(v.AllocatedType().Size(), 1<<40)*5/4)
		} else if v.Type().Kind() != llvm.VoidType {
			g.stack += spillBytes
		}
	}
	g.findLoops(entry)
	return g
}

func newBlock(source llvm.Block) *block {
	b := &block{source: source, keepsPathsApart: true}
	for v := range source.Instructions() {
		if v.Opcode() == llvm.Phi {
			b.phis = append(b.phis, v)
			continue
		}
		b.rest = append(b.rest, v)
		switch v.Opcode() {
		case llvm.Call:
			name := v.Callee().Name()
			if handled, isHandler := strings.CutPrefix(name, handlerPrefix); isHandler {
				b.fails = undefined(handled)
			}
			b.keepsPathsApart = b.keepsPathsApart && strings.HasPrefix(name, "llvm.lifetime.end")
		case llvm.Load, llvm.Br, llvm.Switch:
		default:
			b.keepsPathsApart = false
		}
	}
	return b
}

func (g *graph) findLoops(entry *block) {
	open, seen, latches := map[*block]bool{}, map[*block]bool{}, map[*block][]*block{}
	var visit func(*block)
	visit = func(b *block) {
		open[b], seen[b] = true, true
		for i := b.terminator().NumSuccessors() - 1; i >= 0; i-- {
			next := g.blocks[b.terminator().Successor(i)]
			if next.predecessors = append(next.predecessors, b); open[next] {
				latches[next] = append(latches[next], b)
			} else if !seen[next] {
				visit(next)
			}
		}
		open[b], g.order = false, append(g.order, b)
	}
	visit(entry)
	slices.Reverse(g.order)
	for _, head := range g.order { // outer loops come first
		if latches[head] == nil {
			continue
		}
		l := &loop{head: head, parent: head.loop, body: map[*block]bool{head: true}}
		head.loop = l
		for waiting := latches[head]; len(waiting) > 0; waiting = waiting[1:] {
			if b := waiting[0]; !l.body[b] {
				l.body[b], b.loop, waiting = true, l, append(waiting, b.predecessors...)
			}
		}
		g.tangled = g.tangled || l.body[entry]
	}
}
