// Package spelling writes the texts of a witness that the Osprey runtime solved as values.
//
// A text that a program only parses never gets bytes in the engine: its number, its pieces or its
// JSON value are the symbolic objects. runtime/osprey/unread.h is the other half of this package.
package spelling

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/ktest"
)

// The names of the runtime's objects, or what they start with.
const (
	unreadMark  = "model.unread:" // one byte: what the text starts with, if nothing else decides it
	factsPrefix = "model.text:"
	linePrefix  = "model.line["
	stdinRead   = "model.stdin.read" // the bytes of stdin count, and not its lines
	filePrefix  = "model.file:"
	pathPrefix  = "model.path("
)

// longest guards against a damaged witness; no hunt makes a text, or a container, so large.
const longest = 1 << 16

// Complete adds to a witness the stream of each text that was solved as a value, and gives its real
// name to each file whose name was symbolic. It changes nothing when it is run again.
func Complete(witness *ktest.Test) {
	s := speller{}
	for _, object := range slices.Backward(witness.Objects) {
		s[object.Name] = object.Bytes
	}
	var lines []string
	for _, mark := range slices.Clone(witness.Objects) {
		name, isMark := strings.CutPrefix(mark.Name, unreadMark)
		if !isMark || len(mark.Bytes) != 1 {
			continue
		}
		text := s.spell(name, factsPrefix+name, mark.Bytes[0])
		if path, isFile := strings.CutPrefix(name, filePrefix); isFile {
			setStream(witness, "file.data:"+path, "file.len:"+path, text)
		} else if strings.HasPrefix(name, linePrefix) {
			lines = append(lines, text)
		} else if _, wasRead := s[name]; !wasRead {
			setStream(witness, name, name+ktest.LengthSuffix, text)
		}
	}
	if _, wasRead := s[stdinRead]; lines != nil && !wasRead {
		setStream(witness, "stdin", "stdin"+ktest.LengthSuffix, strings.TrimRight(strings.Join(lines, "\n"), "\n"))
	}
	s.namePaths(witness)
}

func setStream(witness *ktest.Test, name, lengthName, text string) {
	set := func(name string, content []byte) {
		i := slices.IndexFunc(witness.Objects, func(object ktest.Object) bool { return object.Name == name })
		if i < 0 {
			i, witness.Objects = len(witness.Objects), append(witness.Objects, ktest.Object{Name: name})
		}
		witness.Objects[i].Bytes = content
	}
	set(name, []byte(text))
	set(lengthName, binary.LittleEndian.AppendUint32(nil, uint32(len(text))))
}

// namePaths puts the text of each symbolic path in place of its stand-in.
func (s speller) namePaths(witness *ktest.Test) {
	var pairs []string
	for i := 0; ; i++ {
		standIn := fmt.Sprintf("%s%d)", pathPrefix, i)
		if _, ok := s[standIn]; !ok {
			break
		}
		pairs = append(pairs, ":"+standIn, ":"+s.inner(standIn))
	}
	replacer := strings.NewReplacer(pairs...)
	for i := range witness.Objects {
		witness.Objects[i].Name = replacer.Replace(witness.Objects[i].Name)
	}
}

// speller holds a witness's objects by name.
type speller map[string][]byte

func (s speller) has(name string) bool {
	_, ok := s[name]
	return ok
}

// word is the number in an object. A missing one is zero, as in a replay.
func (s speller) word(name string) uint64 {
	var word [8]byte
	copy(word[:], s[name])
	return binary.LittleEndian.Uint64(word[:])
}

func (s speller) count(name string) int { return int(min(s.word(name), longest)) }

// inner spells a text that lies inside another.
func (s speller) inner(name string) string { return s.spell(name, name, 'a') }

func (s speller) spell(name, facts string, first byte) string {
	length := s.count(name + ktest.LengthSuffix)
	if content, wasRead := s[name]; wasRead {
		return string(content[:min(length, len(content))])
	}
	padTo := 0
	if s.has(facts + "#sized") {
		padTo = length
	}
	switch parses := s.word(facts+"#parses") != 0; {
	case s.has(facts + "#cuts"):
		return s.joined(facts, s.count(facts+"#cuts")+1)
	case s.has(facts + "#trimmed.cuts"):
		return withSpaces(s.joined(facts, s.count(facts+"#trimmed.cuts")+1), length)
	case s.has(facts + "#words"):
		return withSpaces(s.joined(facts, s.count(facts+"#words")), length)
	case parses && s.has(facts+"#int"):
		return withZeros(s.integer(facts), padTo)
	case parses && s.has(facts+"#float"):
		return withZeros(s.float(facts), padTo)
	case parses:
		return withSpaces(s.json(facts+"#json"), padTo)
	case length == 0:
		return ""
	}
	return string(append([]byte{first}, bytes.Repeat([]byte{'a'}, length-1)...))
}

func (s speller) joined(facts string, count int) string {
	pieces := make([]string, count)
	for i := range pieces {
		pieces[i] = s.inner(item(facts, i))
	}
	return strings.Join(pieces, s.inner(facts+"#separator"))
}

func item(name string, index int) string { return fmt.Sprintf("%s[%d]", name, index) }

func (s speller) integer(facts string) string {
	return strconv.FormatInt(int64(s.word(facts+"#int")), 10)
}

// float has no plus sign, which could be a separator.
func (s speller) float(facts string) string {
	text := strconv.FormatFloat(math.Float64frombits(s.word(facts+"#float")), 'g', -1, 64)
	return strings.ReplaceAll(text, "+", "")
}

func withSpaces(text string, length int) string {
	return text + strings.Repeat(" ", max(0, length-len(text)))
}

func withZeros(number string, length int) string {
	digits := strings.TrimPrefix(number, "-")
	return strings.TrimSuffix(number, digits) + strings.Repeat("0", max(0, length-len(number))) + digits
}
