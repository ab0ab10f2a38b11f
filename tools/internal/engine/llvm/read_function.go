package llvm

import (
	"fmt"
	"slices"

	"rules_hunt/tools/internal/engine/llvm/bitstream"
)

// bodyReader reads one function.
type bodyReader struct {
	*reader
	function Value
	block    int
	all      []Value
	start    int // where the current block starts in all
	location Location

	// The instruction being read.
	fields []uint64
	next   valueNode
	found  []Value // its operands
}

func (r *reader) readFunction(b bitstream.Block, function Value) {
	values, nodes := r.values.defined, r.metadata.defined
	for _, t := range function.subject.fields {
		param := r.values.define()
		*param = valueNode{kind: OtherValue, typ: t}
		function.symbol.params = append(function.symbol.params, param)
	}
	body := &bodyReader{reader: r, function: function}
	b.Read(body.readRecord, func(inner bitstream.Block) {
		switch inner.ID {
		case constantBlock:
			r.readConstants(inner)
		case metadataBlockID:
			inner.Read(r.readMetadata, nil)
		case labelBlock:
			inner.Read(body.readLabel, nil)
		case attachmentBlock:
			inner.Read(body.readAttachment, nil)
		}
	})
	if body.block == 0 || body.block != len(function.blocks) {
		panic(bitstream.Malformed("a function lacks some of its blocks"))
	}
	r.noteUses()
	r.values.forget(values)
	r.metadata.forget(nodes)
}

func (b *bodyReader) readLabel(record *bitstream.Record) {
	const valueLabel = 1
	if record.Code != valueLabel {
		return
	}
	if b.function.symbol.labels == nil {
		b.function.symbol.labels = map[Value]string{}
	}
	b.function.symbol.labels[b.values.at(record.Fields[0])] = text(record.Fields[1:])
}

// readAttachment reads the metadata of the function, or of the instruction that an odd first field names.
func (b *bodyReader) readAttachment(record *bitstream.Record) {
	const debugKind, noSanitizeKind, signatureKind = 0, 31, 32
	f, owner := record.Fields, b.function
	if len(f)%2 == 1 {
		f, owner = f[1:], b.all[f[0]]
	}
	for ; len(f) > 0; f = f[2:] {
		switch f[0] {
		case debugKind:
			owner.symbol.subprogram = b.metadata.at(f[1])
		case noSanitizeKind:
			owner.forChecks = true
		case signatureKind:
			for _, word := range b.pairs[b.metadata.at(f[1])] {
				owner.symbol.signature = append(owner.symbol.signature, uint32(b.wrapped[word].number))
			}
		}
	}
}

// The records of the function block that are no instructions.
const (
	declareBlocks, sameLocation, newLocation, operandBundle = 1, 33, 35, 55
	labelUsers, lastDebugRecord                             = 60, 65
)

func (b *bodyReader) readRecord(record *bitstream.Record) {
	switch f, code := record.Fields, record.Code; {
	case code == declareBlocks:
		blocks := make([]blockNode, min(f[0], b.values.limit))
		for i := range blocks {
			b.function.blocks = append(b.function.blocks, &blocks[i])
		}
	case code == newLocation:
		b.location = &b.metadata.arena.take(1)[0]
		*b.location = metadata{line: int32(f[0]), column: int32(f[1]), scope: b.optional(f[2]), inlinedAt: b.optional(f[3])}
		fallthrough
	case code == sameLocation:
		b.all[len(b.all)-1].location = b.location
	case code == operandBundle, code >= labelUsers && code <= lastDebugRecord:
	case code < uint64(len(instructionForms)) && instructionForms[code].read != nil:
		form := &instructionForms[code]
		b.fields, b.found, b.next = f, b.found[:0], valueNode{kind: InstructionValue, opcode: form.opcode}
		b.add(form.read(b))
	default:
		panic(bitstream.Malformed(fmt.Sprintf("instruction code %d is not for x86-64 Linux", code)))
	}
}

// add finishes an instruction whose result has the given type, or nil for none.
func (b *bodyReader) add(result Type) {
	var v Value
	if result == nil || result.kind == VoidType {
		v, result = &b.values.arena.take(1)[0], b.types.scalar(VoidType, 0)
	} else {
		v = b.values.define()
	}
	*v = b.next
	v.typ, v.operands = result, b.operands.take(len(b.found))
	copy(v.operands, b.found)
	b.all, b.made = append(b.all, v), append(b.made, v)
	if v.opcode <= Unreachable {
		b.function.blocks[b.block].instructions = slices.Clip(b.all[b.start:])
		b.block, b.start = b.block+1, len(b.all)
	}
}

func (b *bodyReader) field() uint64 {
	field := b.fields[0]
	b.fields = b.fields[1:]
	return field
}

func (b *bodyReader) typeField() Type { return b.types.numbered[b.field()] }

func (b *bodyReader) successor() { b.next.blocks = append(b.next.blocks, b.function.blocks[b.field()]) }

// operand reads a value as its distance back, and returns its number.
func (b *bodyReader) operand() uint64 {
	number := uint64(uint32(uint64(b.values.defined) - b.field()))
	b.found = append(b.found, b.values.at(number))
	return number
}

// typed reads an operand and returns its type, which follows if the value is still to come.
func (b *bodyReader) typed() Type {
	number := b.operand()
	if number >= uint64(b.values.defined) {
		return b.typeField()
	}
	return b.values.at(number).typ
}

// instructionForms says how to read each instruction's record. A reader returns the result's type.
var instructionForms = [...]struct {
	opcode Opcode
	read   func(*bodyReader) Type
}{
	2:  {0, (*bodyReader).binary},
	3:  {0, (*bodyReader).cast},
	6:  {ExtractElement, func(b *bodyReader) Type { t := b.typed(); b.typed(); return t.element }},
	7:  {InsertElement, func(b *bodyReader) Type { t := b.pair(); b.typed(); return t }},
	8:  {ShuffleVector, func(b *bodyReader) Type { t := b.pair(); return b.types.shapedLike(b.typed(), t.element) }},
	10: {Ret, (*bodyReader).rest},
	11: {Br, (*bodyReader).branch},
	12: {Switch, (*bodyReader).switchOn},
	13: {Invoke, (*bodyReader).invoke},
	15: {Unreachable, (*bodyReader).rest},
	16: {Phi, (*bodyReader).phi},
	19: {Alloca, (*bodyReader).alloca},
	20: {Load, (*bodyReader).load},
	23: {VAArg, func(b *bodyReader) Type { b.field(); b.operand(); return b.typeField() }},
	26: {ExtractValue, (*bodyReader).extractValue},
	27: {InsertValue, (*bodyReader).insertValue},
	28: {ICmp, (*bodyReader).compare},
	29: {Select, (*bodyReader).selectOn},
	31: {IndirectBr, (*bodyReader).indirectBranch},
	34: {Call, (*bodyReader).call},
	36: {Fence, func(*bodyReader) Type { return nil }},
	39: {Resume, (*bodyReader).rest},
	41: {Load, (*bodyReader).load},
	43: {GetElementPtr, (*bodyReader).elementPointer},
	44: {Store, (*bodyReader).store},
	45: {Store, (*bodyReader).store},
	46: {CmpXchg, (*bodyReader).compareExchange},
	47: {LandingPad, (*bodyReader).landingPad},
	56: {FNeg, (*bodyReader).typed},
	57: {CallBr, (*bodyReader).callBranch},
	58: {Freeze, (*bodyReader).typed},
	59: {AtomicRMW, (*bodyReader).readModifyWrite},
}

// pair reads two operands, of which only the first can carry a type.
func (b *bodyReader) pair() Type {
	t := b.typed()
	b.operand()
	return t
}

// rest reads operands to the end of the record.
func (b *bodyReader) rest() Type {
	for len(b.fields) > 0 {
		b.typed()
	}
	return nil
}

func (b *bodyReader) binary() Type {
	t := b.pair()
	if t.isFloat() {
		b.next.opcode = floatOpcodes[b.field()]
	} else {
		b.next.opcode = integerOpcodes[b.field()]
	}
	return t
}

func (b *bodyReader) cast() Type {
	b.typed()
	t := b.typeField()
	b.next.opcode = castOpcode(b.field())
	return t
}

func (b *bodyReader) compare() Type {
	t := b.pair()
	if b.next.number = b.field(); t.isFloat() {
		b.next.opcode = FCmp
	}
	return b.types.shapedLike(t, b.types.scalar(IntegerType, 1))
}

func (b *bodyReader) selectOn() Type {
	t := b.pair()
	b.typed()
	b.found[0], b.found[1], b.found[2] = b.found[2], b.found[0], b.found[1]
	return t
}

func (b *bodyReader) branch() Type {
	if b.successor(); len(b.fields) > 0 {
		b.successor()
		b.operand()
	}
	return nil
}

func (b *bodyReader) switchOn() Type {
	b.field()
	b.operand()
	for b.successor(); len(b.fields) > 0; b.successor() {
		b.found = append(b.found, nil, b.values.at(b.field()))
	}
	return nil
}

func (b *bodyReader) indirectBranch() Type {
	b.field()
	for b.operand(); len(b.fields) > 0; {
		b.successor()
	}
	return nil
}

func (b *bodyReader) phi() Type {
	t := b.typeField()
	for ; len(b.fields) > 1; b.successor() { // a last odd field holds flags
		b.found = append(b.found, b.values.at(uint64(b.values.defined)-unrotate(b.field())))
	}
	return t
}

func (b *bodyReader) alloca() Type {
	b.next.subject = b.typeField()
	b.found = append(b.found, b.values.at(b.fields[1]))
	b.next.number = b.fields[2]&31 | b.fields[2]>>8&7<<5
	return b.pointer()
}

func (b *bodyReader) load() Type {
	b.typed()
	return b.typeField()
}

func (b *bodyReader) store() Type {
	b.typed()
	b.typed()
	slices.Reverse(b.found)
	return nil
}

func (b *bodyReader) elementPointer() Type {
	b.field()
	b.next.subject = b.typeField()
	t := b.pointer()
	for len(b.fields) > 0 {
		if operand := b.typed(); operand.kind == VectorType {
			t = b.types.vector(b.pointer(), operand.length)
		}
	}
	return t
}

func (b *bodyReader) extractValue() Type {
	t := b.typed()
	b.next.words = slices.Clone(b.fields)
	for _, index := range b.fields {
		t = t.member(int(index))
	}
	return t
}

func (b *bodyReader) insertValue() Type {
	t := b.typed()
	b.typed()
	b.next.words = slices.Clone(b.fields)
	return t
}

func (b *bodyReader) compareExchange() Type {
	b.typed()
	return structOf([]Type{b.pair(), b.types.scalar(IntegerType, 1)}, false)
}

func (b *bodyReader) readModifyWrite() Type {
	b.typed()
	t := b.typed()
	b.next.number = b.field()
	return t
}

func (b *bodyReader) call() Type {
	const hasMathFlags = 1 << 17
	if b.convention()&hasMathFlags != 0 {
		b.field()
	}
	return b.callee()
}

func (b *bodyReader) invoke() Type {
	b.convention()
	b.successor()
	b.successor()
	return b.callee()
}

func (b *bodyReader) callBranch() Type {
	b.convention()
	b.successor()
	for range b.field() {
		b.successor()
	}
	return b.callee()
}

func (b *bodyReader) convention() uint64 {
	b.next.attributes = b.lists[b.field()]
	return b.field()
}

// callee reads the function and its arguments, and puts the function last.
func (b *bodyReader) callee() Type {
	b.next.subject = b.typeField()
	b.typed()
	for _, param := range b.next.subject.fields {
		if param.kind == metadataType { // its number is not a value's
			b.field()
			b.found = append(b.found, &valueNode{kind: OtherValue, typ: param})
		} else {
			b.operand()
		}
	}
	b.rest()
	b.found = append(b.found, b.found[0])[1:]
	return b.next.subject.element
}
