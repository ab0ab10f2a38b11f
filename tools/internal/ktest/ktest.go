// Package ktest reads and writes KLEE's witness files: the bytes of each symbolic object on one path.
//
// A file is "KTEST", a version, the arguments, two unused counts and the objects.
// Numbers are big-endian uint32, and each string or object is its length and its bytes.
package ktest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
)

const (
	magic    = "KTEST"
	oldMagic = "BOUT\n"
	version  = 3

	// MaxSize is the size in bytes of the largest witness that Read accepts.
	MaxSize = 64 << 20
)

// Object is one symbolic object and its value.
type Object struct {
	Name  string
	Bytes []byte
}

// Test is one witness. Its objects are in the order in which the program made them.
type Test struct {
	Args    []string
	Objects []Object
}

// Lookup returns the bytes of the first object with that name.
func (t *Test) Lookup(name string) ([]byte, bool) {
	for _, object := range t.Objects {
		if object.Name == name {
			return object.Bytes, true
		}
	}
	return nil, false
}

// Encode returns the file's content.
func (t *Test) Encode() []byte {
	out := binary.BigEndian.AppendUint32([]byte(magic), version)
	out = binary.BigEndian.AppendUint32(out, uint32(len(t.Args)))
	for _, arg := range t.Args {
		out = appendField(out, []byte(arg))
	}
	out = append(out, make([]byte, 8)...)
	out = binary.BigEndian.AppendUint32(out, uint32(len(t.Objects)))
	for _, object := range t.Objects {
		out = appendField(appendField(out, []byte(object.Name)), object.Bytes)
	}
	return out
}

func appendField(out, field []byte) []byte {
	return append(binary.BigEndian.AppendUint32(out, uint32(len(field))), field...)
}

// Read decodes the file at path. Its errors name the file.
func Read(path string) (*Test, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return nil, err
	}
	test, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return test, nil
}

// Decode parses a file's content. The objects share its memory.
func Decode(data []byte) (*Test, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the witness is larger than the limit of %d MiB", MaxSize>>20)
	}
	if !bytes.HasPrefix(data, []byte(magic)) && !bytes.HasPrefix(data, []byte(oldMagic)) {
		return nil, errors.New("not a .ktest file: it does not start with KTEST")
	}
	in := reader{rest: data[len(magic):]}
	fileVersion := in.number()
	if !in.short && (fileVersion == 0 || fileVersion > version) {
		return nil, fmt.Errorf("unknown .ktest version %d: versions 1 to %d are read", fileVersion, version)
	}
	test := &Test{}
	for count := in.number(); count > 0 && !in.short; count-- {
		test.Args = append(test.Args, string(in.field()))
	}
	if fileVersion >= 2 {
		in.take(8)
	}
	for count := in.number(); count > 0 && !in.short; count-- {
		test.Objects = append(test.Objects, Object{Name: string(in.field()), Bytes: in.field()})
	}
	if in.short {
		return nil, errors.New("corrupt .ktest file: it ends too early")
	}
	if len(in.rest) > 0 {
		return nil, fmt.Errorf("corrupt .ktest file: %d bytes follow the last object", len(in.rest))
	}
	return test, nil
}

type reader struct {
	rest  []byte
	short bool
}

func (r *reader) take(count uint32) []byte {
	if r.short || uint64(count) > uint64(len(r.rest)) {
		r.short = true
		return nil
	}
	taken := r.rest[:count:count]
	r.rest = r.rest[count:]
	return taken
}

func (r *reader) number() uint32 {
	if word := r.take(4); !r.short {
		return binary.BigEndian.Uint32(word)
	}
	return 0
}

func (r *reader) field() []byte { return r.take(r.number()) }
