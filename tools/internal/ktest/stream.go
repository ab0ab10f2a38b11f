package ktest

import (
	"encoding/binary"
	"fmt"
)

// LengthSuffix turns the name of a stream's bytes into the name of its length, a little-endian uint32.
const LengthSuffix = ".len"

// The objects by which a comparison marks how far a path has got.
const (
	NewVersionMark = "model.same.new"
	ObservingMark  = "model.same.observing"
)

// Stream returns the first bytes of the object name, as many as the object lengthName says.
// The second result is false if the path never made the stream.
func (t *Test) Stream(name, lengthName string) ([]byte, bool, error) {
	word, found := t.Lookup(lengthName)
	if !found {
		return nil, false, nil
	}
	if len(word) != 4 {
		return nil, true, fmt.Errorf("corrupt witness: %s has %d bytes, not 4", lengthName, len(word))
	}
	data, _ := t.Lookup(name)
	length := binary.LittleEndian.Uint32(word)
	if uint64(length) > uint64(len(data)) {
		return nil, true, fmt.Errorf("corrupt witness: %s is %d, but %s has %d bytes", lengthName, length, name, len(data))
	}
	return data[:length], true, nil
}

// AddStream appends a stream that holds data, which must fit in capacity bytes.
func (t *Test) AddStream(name, lengthName string, data []byte, capacity int) {
	padded := make([]byte, capacity)
	copy(padded, data)
	t.Objects = append(t.Objects,
		Object{Name: name, Bytes: padded},
		Object{Name: lengthName, Bytes: binary.LittleEndian.AppendUint32(nil, uint32(len(data)))})
}
