// Package bitstream reads LLVM's container format: nested blocks of records of integers.
//
// Damaged input makes a Reader panic with a Malformed, for the caller to recover.
package bitstream

import (
	"encoding/binary"
	"slices"
)

// Malformed says what is wrong with the input.
type Malformed string

func (m Malformed) Error() string { return string(m) }

// The abbreviations that every block has.
const (
	endBlock = iota
	enterBlock
	defineAbbreviation
	unabbreviated
	firstAbbreviation
)

// The encodings of an abbreviation's fields.
const (
	literal = iota
	fixed
	variable
	array
	char6
	blob
)

const (
	infoBlock  = 0
	setBlockID = 1
	char6Table = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
)

type field struct {
	encoding uint8
	value    uint64 // a literal, or a width
}

type abbreviation []field

// A Record is valid until the next one is read.
type Record struct {
	Code   uint64
	Fields []uint64
	Blob   []byte
}

// A Reader walks a stream once.
type Reader struct {
	data     []byte // with a word of zeros after the end
	at, end  uint64 // in bits
	standard map[uint64][]abbreviation
	fields   []uint64
	record   Record
}

// New returns a reader at the start of data.
func New(data []byte) *Reader {
	padded := append(slices.Clip(data), make([]byte, 8)...)
	return &Reader{data: padded, end: 8 * uint64(len(data)), standard: map[uint64][]abbreviation{}}
}

// Fixed reads a number of at most 32 bits.
func (r *Reader) Fixed(width uint64) uint64 {
	if r.at+width > r.end {
		panic(Malformed("it ends too early"))
	}
	word := binary.LittleEndian.Uint64(r.data[r.at/8:]) >> (r.at % 8)
	r.at += width
	return word & (1<<width - 1)
}

// Variable reads a number in chunks, each with a top bit that says whether another follows.
func (r *Reader) Variable(width uint64) (value uint64) {
	more := uint64(1) << (width - 1)
	for shift := uint64(0); ; shift += width - 1 {
		chunk := r.Fixed(width)
		if value |= chunk &^ more << shift; chunk&more == 0 {
			return value
		}
	}
}

// count reads how many things follow, each of which takes some input.
func (r *Reader) count(width uint64) uint64 {
	n := r.Variable(width)
	if n > r.end-r.at {
		panic(Malformed("a length is too great"))
	}
	return n
}

func (r *Reader) align() { r.at = (r.at + 31) &^ 31 }

// A Block is the content of a block. Its reader skips it unless Read is called.
type Block struct {
	ID     uint64
	reader *Reader
	width  uint64
}

// Blocks visits the outermost blocks.
func (r *Reader) Blocks(visit func(Block)) {
	const outerWidth = 2
	for r.at+64 <= r.end && r.Fixed(outerWidth) == enterBlock {
		r.enter(visit)
	}
}

func (r *Reader) enter(visit func(Block)) {
	b := Block{ID: r.Variable(8), reader: r, width: r.Variable(4)}
	r.align()
	words := r.Fixed(32)
	end := r.at + 32*words
	if b.width > 32 || end > r.end {
		panic(Malformed("a block does not fit"))
	}
	if b.ID == infoBlock {
		b.Read(nil, nil)
	} else if visit != nil {
		visit(b)
	}
	r.at = end
}

// Read visits the block's records and inner blocks in order. Inner blocks are skipped if visit is nil.
func (b Block) Read(use func(*Record), visit func(Block)) {
	r := b.reader
	known := slices.Clip(r.standard[b.ID])
	var described uint64 // the block that an information block is speaking of
	for {
		switch id := r.Fixed(b.width); {
		case id == endBlock:
			return
		case id == enterBlock:
			r.enter(visit)
		case id == defineAbbreviation && b.ID == infoBlock:
			r.standard[described] = append(r.standard[described], r.abbreviation())
		case id == defineAbbreviation:
			known = append(known, r.abbreviation())
		case b.ID != infoBlock:
			use(r.read(id, known))
		default:
			if record := r.read(id, known); record.Code == setBlockID && len(record.Fields) > 0 {
				described = record.Fields[0]
			}
		}
	}
}

func (r *Reader) abbreviation() abbreviation {
	fields := make(abbreviation, r.count(5))
	for i := range fields {
		f := &fields[i]
		if r.Fixed(1) == 1 {
			f.value = r.Variable(8)
			continue
		}
		f.encoding = uint8(r.Fixed(3))
		if f.encoding == fixed || f.encoding == variable {
			if f.value = r.Variable(5); f.value == 0 {
				f.encoding = literal
			} else if f.value > 32 {
				panic(Malformed("a field is too wide"))
			}
		} else if f.encoding == literal || f.encoding > blob || f.encoding == array && i != len(fields)-2 {
			panic(Malformed("an abbreviation is invalid"))
		}
	}
	return fields
}

func (r *Reader) read(id uint64, known []abbreviation) *Record {
	r.fields, r.record.Blob = r.fields[:0], nil
	switch {
	case id == unabbreviated:
		r.fields = append(r.fields, r.Variable(6))
		for range r.count(6) {
			r.fields = append(r.fields, r.Variable(6))
		}
	case id-firstAbbreviation < uint64(len(known)):
		r.readAbbreviated(known[id-firstAbbreviation])
	}
	if len(r.fields) == 0 {
		panic(Malformed("a record has no code"))
	}
	r.record.Code, r.record.Fields = r.fields[0], slices.Clip(r.fields[1:])
	return &r.record
}

func (r *Reader) readAbbreviated(fields abbreviation) {
	for i, f := range fields {
		switch f.encoding {
		case array:
			for range r.count(6) {
				r.fields = append(r.fields, r.scalar(fields[i+1]))
			}
			return
		case blob:
			size := r.count(6)
			if r.align(); r.at+8*size > r.end {
				panic(Malformed("a blob does not fit"))
			}
			r.record.Blob = r.data[r.at/8:][:size:size]
			r.at += 8 * size
			r.align()
		default:
			r.fields = append(r.fields, r.scalar(f))
		}
	}
}

func (r *Reader) scalar(f field) uint64 {
	switch f.encoding {
	case fixed:
		return r.Fixed(f.value)
	case variable:
		return r.Variable(f.value)
	case char6:
		return uint64(char6Table[r.Fixed(6)])
	}
	return f.value
}
