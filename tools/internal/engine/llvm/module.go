// Package llvm reads an LLVM 19 module.
//
// Bitcode is decoded here, because loading the LLVM library takes longer than exploring
// many a program. The library is opened only to turn anything else into such bitcode:
// assembly, or the bitcode of another version. A module is read-only once it is parsed.
package llvm

import (
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
)

// A Module is a parsed .ll or .bc file.
type Module struct {
	functions, globals []Value
	indirect           []Value
	layout             string
}

// Parse reads the module at path, with the help of the library at libLLVM if need be.
func Parse(libLLVM, path string) (*Module, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := readBitcode(data)
	if err != nil {
		var l *library
		if l, err = openLibrary(libLLVM); err != nil {
			return nil, err
		}
		if data, err = l.convert(path, data); err == nil {
			m, err = readBitcode(data)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid LLVM module: %w", path, err)
	}
	if slices.ContainsFunc(strings.Split(m.layout, "-"), isForeign) {
		return nil, fmt.Errorf("%s is not for a 64-bit little-endian target; compile it for x86-64", path)
	}
	return m, nil
}

// isForeign says whether a part of a data layout asks for another byte order or pointer size.
func isForeign(part string) bool {
	name, rest, _ := strings.Cut(part, ":")
	return part == "E" || (name == "p" || name == "p0") && !strings.HasPrefix(rest, "64")
}

// Functions yields definitions and declarations.
func (m *Module) Functions() iter.Seq[Value] { return slices.Values(m.functions) }

// IndirectFunctions yields the ifuncs.
func (m *Module) IndirectFunctions() iter.Seq[Value] { return slices.Values(m.indirect) }

// Globals yields the global variables.
func (m *Module) Globals() iter.Seq[Value] { return slices.Values(m.globals) }
