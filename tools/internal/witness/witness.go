// Package witness reads the meaning of a .ktest file: what its path took from outside the program.
package witness

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/report"
)

// The names of the objects that the libc model and the fuzz shim make.
const (
	stdinStream = "stdin"
	fuzzStream  = "input"
	fileOK      = "file.ok:"
	fileLength  = "file.len:"
	fileData    = "file.data:"
	modelObject = "model." // the model's own bookkeeping, which is no input
)

// Environment is what a path read from outside the program.
type Environment struct {
	Stdin  []byte
	Files  []report.File // with exact bytes
	Values []Value       // every object, with streams cut to their lengths
}

// Value is a symbolic object, or a stream cut to its length.
type Value struct {
	Name   string
	Bytes  []byte
	Stream bool
}

// Decode interprets a witness's objects. It fails if a stream's length does not fit it.
func Decode(witness *ktest.Test) (*Environment, error) {
	objects := map[string][]byte{}
	for _, object := range slices.Backward(witness.Objects) {
		objects[object.Name] = object.Bytes
	}
	lengths := map[string]bool{}
	for name := range objects {
		if len(objects[lengthName(name)]) == 4 {
			lengths[lengthName(name)] = true
		}
	}
	env := &Environment{}
	arguments, _ := witness.Arguments()
	for _, object := range witness.Objects {
		if lengths[object.Name] || saysNothing(object, len(arguments)) {
			continue
		}
		value := Value{Name: object.Name, Bytes: object.Bytes, Stream: lengths[lengthName(object.Name)]}
		if value.Stream {
			length := binary.LittleEndian.Uint32(objects[lengthName(object.Name)])
			if uint64(length) > uint64(len(object.Bytes)) {
				return nil, fmt.Errorf("stream %q claims %d bytes and holds %d", object.Name, length, len(object.Bytes))
			}
			value.Bytes = object.Bytes[:length]
		} else if isText(object.Name) {
			value.Bytes, value.Stream = ktest.Text(object.Bytes), true
		}
		env.add(value)
	}
	return env, nil
}

func lengthName(stream string) string {
	if path, ok := strings.CutPrefix(stream, fileData); ok {
		return fileLength + path
	}
	return stream + ktest.LengthSuffix
}

func (env *Environment) add(value Value) {
	env.Values = append(env.Values, value)
	if value.Name == stdinStream {
		env.Stdin = value.Bytes
	} else if path, ok := strings.CutPrefix(value.Name, fileOK); ok {
		env.file(path).Missing = isZero(value.Bytes)
	} else if path, ok := strings.CutPrefix(value.Name, fileData); ok {
		env.file(path).Bytes = string(value.Bytes)
	}
}

func (env *Environment) file(path string) *report.File {
	i := slices.IndexFunc(env.Files, func(f report.File) bool { return f.Path == path })
	if i < 0 {
		i, env.Files = len(env.Files), append(env.Files, report.File{Path: path})
	}
	return &env.Files[i]
}

// Show gives a finding the inputs.
func (env *Environment) Show(f *report.Finding) {
	f.Stdin, f.Files, f.Inputs = string(env.Stdin), env.Files, nil
	for _, value := range env.inputs() {
		f.Inputs = append(f.Inputs, report.Input{Name: value.Name, Hex: hex.EncodeToString(value.Bytes)})
	}
}

func (env *Environment) inputs() []Value {
	return slices.DeleteFunc(slices.Clone(env.Values), func(value Value) bool { return strings.HasPrefix(value.Name, modelObject) })
}
