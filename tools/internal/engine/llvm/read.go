package llvm

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/llvm/bitstream"
)

const (
	magic    = "BC\xc0\xde"
	producer = "LLVM19."
)

// The blocks.
const (
	moduleBlock, attributeListBlock, attributeGroupBlock, constantBlock = 8, 9, 10, 11
	functionBlock, identityBlock, metadataBlockID, attachmentBlock      = 12, 13, 15, 16
	labelBlock                                                          = 14
	typeBlock, stringBlock                                              = 17, 23
)

// numbering hands out the things that a module refers to by number, which it may do before defining them.
type numbering[T any] struct {
	items   []*T
	defined int
	limit   uint64
	arena   arena[T]
}

func (n *numbering[T]) at(number uint64) *T {
	if number > n.limit {
		panic(bitstream.Malformed("a reference is out of range"))
	}
	for uint64(len(n.items)) <= number {
		n.items = append(n.items, nil)
	}
	if n.items[number] == nil {
		n.items[number] = &n.arena.take(1)[0]
	}
	return n.items[number]
}

func (n *numbering[T]) define() *T {
	n.defined++
	return n.at(uint64(n.defined - 1))
}

func (n *numbering[T]) skip() { n.defined++ }

// forget drops all but the first count, at the end of a function.
func (n *numbering[T]) forget(count int) {
	n.items, n.defined = n.items[:min(count, len(n.items))], count
}

// arena makes many small slices from few allocations.
type arena[T any] []T

func (a *arena[T]) take(count int) []T {
	if count > len(*a) {
		*a = make([]T, max(count, 128))
	}
	taken := (*a)[:count:count]
	*a = (*a)[count:]
	return taken
}

type reader struct {
	module   Module
	types    typeTable
	values   numbering[valueNode]
	metadata numbering[metadata]
	operands arena[Value]
	groups   map[uint64]attributes
	lists    []*attributes
	bodies   []Value // the defined functions whose blocks are still to come
	names    []name
	made     []Value // the values whose operands have yet to be told of their use
	sections []string
	wrapped  map[*metadata]Value        // the metadata that holds a constant
	pairs    map[*metadata][2]*metadata // the tuples of two
}

// name is a range of the string table, which comes last.
type name struct {
	symbol       *symbol
	start, count uint64
}

func readBitcode(data []byte) (m *Module, err error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, bitstream.Malformed("it is not bitcode")
	}
	// Fields index the tables unchecked, so damage shows as a failed index or a nil pointer.
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case bitstream.Malformed:
			err = cause
		case runtime.Error:
			err = fmt.Errorf("a record is damaged: %w", cause)
		default:
			panic(cause)
		}
	}()
	r := &reader{types: typeTable{shared: map[typeKey]Type{}}, groups: map[uint64]attributes{}, lists: []*attributes{{}}}
	r.wrapped, r.pairs = map[*metadata]Value{}, map[*metadata][2]*metadata{}
	r.values.limit, r.metadata.limit = 8*uint64(len(data)), 8*uint64(len(data))
	var seen []uint64
	bitstream.New(data[len(magic):]).Blocks(func(b bitstream.Block) {
		switch seen = append(seen, b.ID); b.ID {
		case identityBlock:
			b.Read(checkProducer, nil)
		case moduleBlock:
			b.Read(r.readGlobal, r.readModulePart)
		case stringBlock:
			b.Read(r.readNames, nil)
		}
	})
	if len(seen) < 3 || seen[0] != identityBlock || seen[1] != moduleBlock || slices.Contains(seen[2:], moduleBlock) ||
		len(r.names)+len(r.bodies) > 0 {
		return nil, bitstream.Malformed("it is not one whole module")
	}
	r.noteUses()
	return &r.module, nil
}

func checkProducer(record *bitstream.Record) {
	const identityString = 1
	if record.Code == identityString && !strings.HasPrefix(text(record.Fields), producer) {
		panic(bitstream.Malformed("it was written by " + text(record.Fields) + ", not by LLVM 19"))
	}
}

func (r *reader) readNames(record *bitstream.Record) {
	table := string(record.Blob)
	for _, n := range r.names {
		n.symbol.name = table[n.start:][:n.count]
	}
	r.names = nil
}

func (r *reader) readModulePart(b bitstream.Block) {
	switch b.ID {
	case typeBlock:
		b.Read(r.types.read, nil)
	case attributeGroupBlock:
		b.Read(r.readAttributeGroup, nil)
	case attributeListBlock:
		b.Read(r.readAttributeList, nil)
	case constantBlock:
		r.readConstants(b)
	case metadataBlockID:
		b.Read(r.readMetadata, nil)
	case functionBlock:
		r.noteUses()
		r.readFunction(b, r.bodies[0])
		r.bodies = r.bodies[1:]
	}
}

// noteUses runs once every value that has been referred to is defined.
func (r *reader) noteUses() {
	for _, user := range r.made {
		for _, v := range user.operands {
			switch {
			case v == nil:
			case v.kind == undefinedYet:
				panic(bitstream.Malformed("a value is never defined"))
			case v.symbol != nil || v.opcode == Alloca:
				v.users = append(v.users, user)
			}
		}
	}
	r.made = r.made[:0]
}

// The records of the module block.
const moduleLayout, moduleSection, moduleVariable, moduleFunction, moduleAlias, moduleResolver = 3, 5, 7, 8, 14, 18

func (r *reader) readGlobal(record *bitstream.Record) {
	const internal, externalWeak, private, availableExternally, inline = 3, 7, 9, 12, 19
	f := record.Fields
	switch record.Code {
	case moduleLayout:
		r.module.layout = text(f)
		return
	case moduleSection:
		r.sections = append(r.sections, text(f))
		return
	case moduleVariable, moduleFunction, moduleAlias, moduleResolver:
	default:
		return
	}
	v := r.values.define()
	*v = valueNode{kind: OtherValue, typ: r.pointer(), subject: r.types.numbered[f[2]], symbol: new(symbol)}
	r.names, r.made = append(r.names, name{v.symbol, f[0], f[1]}), append(r.made, v)
	switch record.Code {
	case moduleVariable:
		v.kind, *v.symbol = GlobalValue, symbol{readOnly: f[3]&1 != 0, declaration: f[4] == 0, weak: f[5] == externalWeak}
		if f[4] != 0 {
			v.operands = []Value{r.values.at(f[4] - 1)}
		}
		if v.number = f[6]; f[7] != 0 {
			v.symbol.section = r.sections[f[7]-1]
		}
		r.module.globals = append(r.module.globals, v)
	case moduleFunction:
		v.kind, v.attributes, *v.symbol = FunctionValue, r.lists[f[6]], symbol{declaration: f[4] != 0, weak: f[5] == externalWeak}
		v.symbol.helper = f[5] == internal || f[5] == private || f[5] == availableExternally || f[5] == inline
		if f[4] == 0 {
			r.bodies = append(r.bodies, v)
		}
		r.module.functions = append(r.module.functions, v)
	case moduleAlias:
		v.kind, v.operands = AliasValue, []Value{r.values.at(f[4])}
	case moduleResolver:
		v.kind, v.operands = IndirectFunctionValue, []Value{r.values.at(f[4])}
		r.module.indirect = append(r.module.indirect, v)
	}
}

func (r *reader) pointer() Type { return r.types.scalar(PointerType, 64) }
