package ktest

import (
	"bytes"
	"strconv"
)

// The objects of a command line. The count is argc, in one byte, and an argument's number follows the prefix.
const (
	ArgumentCount  = "arg:count"
	ArgumentPrefix = "arg:"
)

// Text cuts an object that holds a C string at its terminator, if it has one.
func Text(object []byte) []byte {
	text, _, _ := bytes.Cut(object, []byte{0})
	return text
}

// Arguments returns those after the program's name. The second result is false if the path had the
// command line that a fuzzer gives.
func (t *Test) Arguments() (arguments [][]byte, explored bool) {
	count, _ := t.Lookup(ArgumentCount)
	if len(count) != 1 || count[0] == 0 {
		return nil, false
	}
	for i := 1; i < int(count[0]); i++ {
		object, _ := t.Lookup(ArgumentPrefix + strconv.Itoa(i))
		arguments = append(arguments, Text(object))
	}
	return arguments, true
}

// AddArguments appends a command line. Each argument must fit in capacity bytes.
func (t *Test) AddArguments(arguments [][]byte, capacity int) {
	t.Objects = append(t.Objects, Object{Name: ArgumentCount, Bytes: []byte{byte(len(arguments) + 1)}})
	for i, argument := range arguments {
		padded := make([]byte, capacity)
		copy(padded, argument)
		t.Objects = append(t.Objects, Object{Name: ArgumentPrefix + strconv.Itoa(i+1), Bytes: padded})
	}
}
