package finding

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/bits"
	"os"
	"path/filepath"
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
	for _, object := range witness.Objects {
		if lengths[object.Name] {
			continue
		}
		value := Value{Name: object.Name, Bytes: object.Bytes, Stream: lengths[lengthName(object.Name)]}
		if value.Stream {
			length := binary.LittleEndian.Uint32(objects[lengthName(object.Name)])
			if uint64(length) > uint64(len(object.Bytes)) {
				return nil, fmt.Errorf("stream %q claims %d bytes and holds %d", object.Name, length, len(object.Bytes))
			}
			value.Bytes = object.Bytes[:length]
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
		env.file(path).Missing = !slices.ContainsFunc(value.Bytes, func(b byte) bool { return b != 0 })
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

// load reads the witness's inputs. A file that cannot be used leaves them absent, never empty.
func (w *Witness) load(path string) {
	values, err := ktest.Read(path)
	var env *Environment
	if err == nil {
		env, err = Decode(values)
	}
	if err != nil {
		w.cost.unreadable = 1
		name := filepath.Base(path)
		w.Unreadable = fmt.Sprintf("the witness %s is corrupt: %s", name, strings.TrimPrefix(err.Error(), path+": "))
		if errors.Is(err, fs.ErrNotExist) {
			w.Unreadable = fmt.Sprintf("the witness %s is missing", name)
		}
		return
	}
	w.Values, w.Stdin, w.Files = values, string(env.Stdin), env.Files
	for _, value := range env.Values {
		if strings.HasPrefix(value.Name, modelObject) {
			continue
		}
		w.Inputs = append(w.Inputs, report.Input{Name: value.Name, Hex: hex.EncodeToString(value.Bytes)})
		w.cost.add(value)
		// ASan lets a program read one byte of an empty block, so libFuzzer would not reproduce this one.
		if value.Name == fuzzStream && len(value.Bytes) == 0 && w.Class == report.ClassMemory {
			w.cost.bytes = math.MaxInt32
		}
	}
}

// cost orders witnesses from the simplest. The last field makes the order the same however the
// engine numbered them.
type cost struct {
	unreadable, bytes, unprintable, magnitude int
	content                                   string
}

func (c *cost) add(value Value) {
	c.bytes += len(value.Bytes)
	c.content += string(value.Bytes)
	if value.Stream || len(value.Bytes) > 8 {
		for _, b := range value.Bytes {
			if b < ' ' || b > '~' {
				c.unprintable++
			}
		}
		return
	}
	var word [8]byte
	copy(word[:], value.Bytes)
	n := int64(binary.LittleEndian.Uint64(word[:]))
	c.magnitude += bits.Len64(uint64(max(n, -n, ^n)))
}

func (c cost) compare(other cost) int {
	return cmp.Or(cmp.Compare(c.unreadable, other.unreadable), cmp.Compare(c.bytes, other.bytes),
		cmp.Compare(c.unprintable, other.unprintable), cmp.Compare(c.magnitude, other.magnitude),
		cmp.Compare(c.content, other.content))
}

// maxBranches bounds the trail in a report; the last decisions say the most.
const maxBranches = 200

// readBranches reads the built-in engine's record of a path's decisions in the user's files.
func readBranches(path string) []report.Branch {
	text, _ := os.ReadFile(path) // KLEE writes none
	var branches []report.Branch
	for line := range strings.Lines(string(text)) {
		place, taken := cutLast(strings.TrimSpace(line), " ")
		if file, digits := cutLast(place, ":"); IsUserFile(file) && number(digits) > 0 {
			branches = append(branches, report.Branch{File: cleanPath(file), Line: number(digits), Taken: taken == "true"})
		}
	}
	return branches[max(0, len(branches)-maxBranches):]
}

func cutLast(s, separator string) (before, after string) {
	i := strings.LastIndex(s, separator)
	if i < 0 {
		return s, ""
	}
	return s[:i], s[i+len(separator):]
}
