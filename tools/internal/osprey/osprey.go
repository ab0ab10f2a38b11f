// Package osprey is the front door of the Osprey compiler: it checks a program, lowers it to LLVM
// IR, lists its functions, and turns a witness back into Osprey source.
package osprey

import (
	"errors"
	"fmt"
	"strings"
)

// Dialect selects a version of the language.
type Dialect string

// The dialects, spelled as --dialect takes them.
const (
	DialectAuto    Dialect = "auto"
	Dialect016     Dialect = "0.16"
	DialectCurrent Dialect = "current"
)

// Source names a program: one osprey.toml (or its folder), or source files with the entry first.
type Source struct {
	Paths   []string
	Dialect Dialect // "" means auto
}

// CompileError says that the program is at fault: it does not parse or type-check.
type CompileError struct {
	Text string // every diagnostic, rendered as file:line:col: message with its caret
}

func (e *CompileError) Error() string { return strings.TrimRight(e.Text, "\n") }

// Program is a checked program. It may be lowered many times, from several goroutines.
type Program struct {
	Dialect Dialect // never auto
}

// Check parses and type-checks. A fault of the program is a *CompileError; any other error, such
// as a missing file, is one of usage.
func Check(src Source) (*Program, error) {
	return nil, errors.New("the Osprey checker is not linked in yet")
}

// Mode says what the lowered module is for.
type Mode string

// Symbolic and Replay lower alike, with the oracles; Native is the program as its users run it.
const (
	Symbolic Mode = "symbolic"
	Replay   Mode = "replay"
	Native   Mode = "native"
)

// Entry is the function that Options.Fn adds: pass it to the engine as --entry-point. In Replay
// mode the module's main calls it, so a replay binary needs no special link flags.
const Entry = "__osprey_klee_entry"

// Default bounds of the argument builders.
const (
	DefaultCollectionSize = 4
	DefaultDepth          = 3
)

// Options steer Lower. A hunt and its replay must use the same options but for Mode.
type Options struct {
	Mode           Mode
	Fn             string // hunt this function in place of main
	Arith          bool   // an overflow or zero divisor is a finding, even if handled
	CollectionSize int    // most elements of a built List or Map; 0 means the default
	Depth          int    // deepest nesting of a built recursive type; 0 means the default
	Schedules      int    // how many scheduling choices are symbolic
	FloatSamples   bool   // build floats from fixed samples, for an engine without symbolic floats
}

// Lowered is a module and what a report needs to know about it.
type Lowered struct {
	IR   []byte // textual LLVM IR
	Side Side
}

// Side is the side file's content; it round-trips through encoding/json.
type Side struct {
	Dialect Dialect `json:"dialect"`
	// Entry is "main" or the Entry constant.
	Entry string `json:"entry"`
	// Fn is the hunted function, if any, and the rest are the bounds that its verdict speaks for.
	Fn             string `json:"fn,omitempty"`
	CollectionSize int    `json:"collectionSize,omitempty"`
	Depth          int    `json:"depth,omitempty"`
	Schedules      int    `json:"schedules,omitempty"`
	// Incomplete holds reasons why a hunt of this module can never be exhausted (sampled floats).
	Incomplete []string `json:"incomplete,omitempty"`
	// Functions maps each symbol of the module, as a stack trace shows it, to its source name.
	Functions map[string]string `json:"functions,omitempty"`
}

// Lower compiles the program. A bad Options.Fn gives a *FunctionError.
func (p *Program) Lower(opts Options) (*Lowered, error) {
	return nil, errors.New("the Osprey lowering is not linked in yet")
}

// Function is one row of --all-fns.
type Function struct {
	Name string `json:"name"` // as Options.Fn takes it
	File string `json:"file"`
	Line int    `json:"line"`
	Skip string `json:"skip,omitempty"` // why it cannot be hunted; empty if it can
}

// Functions lists the program's functions in source order, judged under the bounds of opts.
func (p *Program) Functions(opts Options) []Function {
	return nil
}

// FunctionError says that Options.Fn is unknown or cannot be hunted: an error of usage.
type FunctionError struct {
	Name    string
	Skip    string   // set if the function exists
	Nearest []string // set if it does not
}

func (e *FunctionError) Error() string {
	switch {
	case e.Skip != "":
		return fmt.Sprintf("cannot hunt function %q: %s", e.Name, e.Skip)
	case len(e.Nearest) > 0:
		return fmt.Sprintf("no function named %q; nearest: %s", e.Name, strings.Join(e.Nearest, ", "))
	}
	return fmt.Sprintf("no function named %q", e.Name)
}

// Object is one symbolic object of a witness, as a .ktest file holds it.
type Object struct {
	Name  string
	Bytes []byte
}

// Argument is one argument of a hunted call.
type Argument struct {
	Name  string `json:"name"`
	Value string `json:"value"` // Osprey source, Default flavor
}

// Call is the hunted call that a witness stands for.
type Call struct {
	Source    string // such as total([Item { name: "q", stock: 0 }], true)
	Arguments []Argument
	// Literal is false if some value has no spelling in source, such as a string that is not UTF-8.
	Literal bool
}

// Call renders the call of s.Fn that the witness's objects, in file order, describe.
func (s *Side) Call(objects []Object) (Call, error) {
	return Call{}, errors.New("the Osprey lowering is not linked in yet")
}
