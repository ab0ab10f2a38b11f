package outcome

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// The names of files that are not the user's start with one of these.
const (
	ownPrefix       = "rules_hunt/"
	RuntimePrefix   = ownPrefix + "runtime/"
	ToolchainPrefix = ownPrefix + "toolchain/"
	KLEEPrefix      = ownPrefix + "klee/"
)

// IsUserFile says whether a file named in debug information is the user's own.
func IsUserFile(file string) bool {
	file = path.Clean(file)
	return file != "." && !slices.ContainsFunc([]string{RuntimePrefix, ToolchainPrefix, KLEEPrefix},
		func(prefix string) bool { return strings.HasPrefix(file, prefix) })
}

// Position is a place in any source, the runtime's too. File is empty without debug information.
type Position struct {
	Function, File string
	Line, Column   int
}

// IsUsers says whether the position is a line of the user's own code.
func (p Position) IsUsers() bool { return p.Line > 0 && IsUserFile(p.File) }

// Frame is one call on a stack, in the user's code.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// maxFrames bounds a stack; a runaway recursion has thousands.
const maxFrames = 32

// UserFrames keeps the user's part of a stack.
func UserFrames(stack []Position) (frames []Frame) {
	for _, at := range stack {
		if at.IsUsers() {
			frames = append(frames, Frame{at.Function, path.Clean(at.File), at.Line})
		}
	}
	return Innermost(frames)
}

// Innermost cuts a stack to the length that a report keeps.
func Innermost(stack []Frame) []Frame { return slices.Clone(stack[:min(len(stack), maxFrames)]) }

// Branch is one decision that depended on the input.
type Branch struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Taken bool   `json:"taken"`
}

// Fault is one path that ended in a defect, or at a gap in the model.
type Fault struct {
	Ending  Ending `json:"ending"`
	Message string `json:"message"`
	Witness string `json:"witness"` // the path of its .ktest file
	// Frame is the innermost of Stack. Without debug lines it has only a Function.
	Frame
	Column       int      `json:"column,omitempty"`
	Stack        []Frame  `json:"stack,omitempty"`        // innermost first
	RuntimeFrame string   `json:"runtimeFrame,omitempty"` // the runtime's frame below the user's
	Access       *Access  `json:"access,omitempty"`
	Branches     []Branch `json:"branches,omitempty"`
}

// NewFault places a fault at the innermost frame of the user's code.
func NewFault(ending Ending, message string, stack []Position) Fault {
	fault := Fault{Ending: ending, Message: message, Stack: UserFrames(stack)}
	below := stack
	if at := slices.IndexFunc(stack, Position.IsUsers); at >= 0 {
		fault.Frame, fault.Column, below = fault.Stack[0], stack[at].Column, stack[:at]
	} else if at := slices.IndexFunc(stack, func(p Position) bool { return p.File == "" || IsUserFile(p.File) }); at >= 0 {
		fault.Function = stack[at].Function
	}
	if at := slices.IndexFunc(below, func(p Position) bool { return strings.HasPrefix(path.Clean(p.File), RuntimePrefix) }); at >= 0 {
		fault.RuntimeFrame = fmt.Sprintf("%s at %s:%d", below[at].Function, path.Clean(below[at].File), below[at].Line)
	}
	return fault
}

// IsDefect is false for a fault that only marks a gap in the model.
func (f Fault) IsDefect() bool { return !f.isGap() }

func (f Fault) isGap() bool { return f.Ending.Class() == ClassUnmodelled }

func (f Fault) at() string {
	if f.File == "" {
		return ""
	}
	return fmt.Sprintf(" at %s:%d", f.File, f.Line)
}

// Access says what a memory fault did, on its witness.
type Access struct {
	Kind AccessKind `json:"kind"`
	Size uint64     `json:"size,omitempty"` // in bytes
	// Offset is from the start of Object, or the address itself if there is none.
	Offset int64   `json:"offset"`
	Object *Object `json:"object,omitempty"`
}

// AccessKind is what was done to memory.
type AccessKind string

// The kinds of access.
const (
	Read  AccessKind = "read"
	Write AccessKind = "write"
	Free  AccessKind = "free"
)

// Object is the piece of memory that an access was meant for.
type Object struct {
	Region    Region  `json:"region"`
	Name      string  `json:"name,omitempty"` // a variable's
	Size      uint64  `json:"size"`
	Allocated []Frame `json:"allocated,omitempty"` // innermost first
	Freed     []Frame `json:"freed,omitempty"`
}

// Region is where an object lives. Its value reads as a noun.
type Region string

// The regions.
const (
	Heap     Region = "heap block"
	Stack    Region = "local"
	Global   Region = "global"
	Constant Region = "constant"
	Member   Region = "array member"
	Mapping  Region = "mapping"
	Given    Region = "given block" // an argument, a variable, or argv
)
