package witness

import (
	"bytes"
	"encoding/binary"
	"slices"

	"rules_hunt/tools/internal/ktest"
)

// Stretch returns the witness with each stream, argument and variable at the given length. A stream keeps its start, so the
// program mostly takes the same path, and then goes on for much longer.
func Stretch(test *ktest.Test, length int) *ktest.Test {
	stretched := &ktest.Test{Objects: slices.Clone(test.Objects)}
	lengths := map[string]bool{}
	for i, object := range test.Objects {
		if text, found, err := test.Stream(object.Name, lengthName(object.Name)); found && err == nil {
			stretched.Objects[i].Bytes, lengths[lengthName(object.Name)] = Pad(text, length), true
		} else if isText(object.Name) {
			stretched.Objects[i].Bytes = Pad(ktest.Text(object.Bytes), length)
		}
	}
	for i, object := range test.Objects {
		if lengths[object.Name] {
			stretched.Objects[i].Bytes = binary.LittleEndian.AppendUint32(nil, uint32(length))
		}
	}
	return stretched
}

// Pad repeats an input's last byte up to the length, or a letter where that byte would end a line or a string.
func Pad(input []byte, length int) []byte {
	input = bytes.TrimRight(input[:min(len(input), length)], "\x00\r\n")
	filler := []byte{'A'}
	if len(input) > 0 {
		filler = input[len(input)-1:]
	}
	return slices.Concat(input, bytes.Repeat(filler, length-len(input)))
}

// Capacity is the bound on streams with which a witness was made, or 0 if it has none.
func Capacity(test *ktest.Test) (capacity int) {
	for _, object := range test.Objects {
		if _, found := test.Lookup(lengthName(object.Name)); found || isText(object.Name) {
			capacity = max(capacity, len(object.Bytes))
		}
	}
	return capacity
}
