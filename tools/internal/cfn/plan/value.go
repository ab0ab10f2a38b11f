// Package plan decides what each parameter of a C or C++ function means, and so which calls of it are fair.
//
// A plan is a graph of Values. Package harness turns it into C that builds the arguments from
// symbolic objects, and package literal reads those objects back as source text. Both name an
// object by its path from the parameter, with the helpers here.
package plan

import (
	"fmt"
	"slices"

	"rules_hunt/tools/internal/cfn/ctype"
)

// Kind says how a value is made.
type Kind int

// The kinds of value.
const (
	Zero       Kind = iota // all bytes zero: a null pointer, or something that the function only writes
	Any                    // any bytes
	Moderate               // a float between -1e6 and 1e6
	Choice                 // a bool, or one of Choices
	One                    // the number 1
	Length                 // the value of Count
	Descriptor             // an open file's number
	Fields                 // a struct, field by field
	Array                  // Len of Elem in place, or Count of them at the end of a struct
	Characters             // an array of char whose last byte is zero
	Built                  // an object that Handle's functions set up in place

	Object   // points at one Elem
	Buffer   // points at exactly Count of Elem, or at Len of them
	Room     // points at Len bytes, of which the first Filled are any and the rest zero
	String   // points at up to Len characters and a terminator
	End      // points just past the buffer Start
	Path     // points at the name of a file
	Stream   // an open FILE
	Callback // points at a function that returns an Elem
	Created  // points at an object that Handle's functions made

	StdString // std::string
	Vector    // std::vector of Count of Elem
	View      // std::span or std::string_view of Count of Elem
	Optional  // std::optional of Elem
)

// Value describes all the values that one parameter, field or element may have.
type Value struct {
	Kind        Kind
	Type        *ctype.Type
	Elem        *Value
	Nullable    bool
	Count       *Count
	Len, Filled int64
	Sentinel    bool // a Buffer has a zero element after its last, as argv has
	Allocates   bool // a Callback stands for malloc
	Choices     []ctype.Enumerator
	Start       *Member
	Group       *Group
	Handle      *Handle
}

// Count is a number of elements, from 0 to Max.
type Count struct {
	Member string // the member that holds it; empty for a container's own
	Max    int64
	Within *Count // it is at most this one, or less if Strict
	Strict bool
	// Forked says that each value is a path of its own, as elements with pointers need.
	Forked bool
	// Trailing says that it counts a flexible array member, so the struct's size gives it.
	Trailing bool
}

// Group is a list of parameters or fields, which may count each other.
type Group struct {
	Members    []*Member
	Counts     []*Count // each comes after the one that it is within
	Conditions []string // C expressions that the user has stated
}

// Member is a parameter or a field.
type Member struct {
	Name  string // made up for an anonymous field
	Index int    // among the function's parameters or the struct's fields
	Value *Value
}

// Call is a function with its arguments.
type Call struct {
	Function *ctype.Function
	Group
	// Subject is the index of the parameter that takes the Handle's object, which has no Member; or else -1.
	Subject int
	// Succeeds is the result with which a maker says that it has succeeded, if it gives a status.
	Succeeds *int64
}

// Handle is a type whose objects are made by the library's own functions.
type Handle struct {
	Makers   []*Call
	Steps    []*Call // any of these may follow the maker
	MaxSteps int
	Release  *ctype.Function // optional
}

// Entry is the hunt of one function.
type Entry struct {
	Name string // as the user types it
	Call *Call
	// Setup runs first, as LLVMFuzzerInitialize does; optional.
	Setup *Call
	// Released is the argument that is destroyed after the call; optional.
	Released *Member
	Guesses  []string
	// Nests and Collects say whether the bounds on depth and on collections leave any value out.
	Nests, Collects bool
}

// Root starts the name of each symbolic object of an entry.
const Root = "arg"

// FileName is the file that a Path, Stream or Descriptor names. Its contents are symbolic.
const FileName = "input.dat"

// The endings of the names of objects, after the name of the value that they belong to.
const (
	PresentEnding = ".is-set" // one byte, odd unless the pointer is null or the optional empty
	MakerEnding   = ".maker"  // the index of a Handle's maker
	StepsEnding   = ".steps.len"
	StepEnding    = ".step" // after an index: which step
)

// Ending follows the name of the group.
func (m *Member) Ending() string { return "." + m.Name }

// Ending follows the name of the group, or of the container.
func (c *Count) Ending() string {
	if c.Member == "" {
		return ".len"
	}
	return "." + c.Member + ".len"
}

// ElemEnding follows the name of an Object or Optional, to name what it holds.
func (v *Value) ElemEnding() string {
	if v.Elem.Kind < Object {
		return ""
	}
	return "[0]"
}

// IndexEnding follows the name of an array, to name an element that is not Any.
func IndexEnding(index int64) string { return fmt.Sprintf("[%d]", index) }

// Ending follows the name of a handle or of its step, to name the arguments of the call.
func (c *Call) Ending() string { return "." + c.Function.BaseName() }

// ResultName names the objects that hold, in order, what a Callback returns.
func (v *Value) ResultName() string { return Root + ".result of " + v.Type.Unqualified().String() }

// Tail is the member that is a flexible array, if the value is a struct with one.
func (v *Value) Tail() *Member {
	if v.Kind != Fields || len(v.Group.Members) == 0 {
		return nil
	}
	if last := v.Group.Members[len(v.Group.Members)-1]; last.Value.Kind == Array && last.Value.Count != nil {
		return last
	}
	return nil
}

// Owner is the Handle that makes the value or what it points at, if one does.
func (v *Value) Owner() *Handle {
	if v.Kind == Object {
		return v.Elem.Handle
	}
	return v.Handle
}

// ViewLayout gives the offsets of a View's pointer and size. One of a fixed extent has no size, and gets -1.
func ViewLayout(t *ctype.Type) (pointer, size int64) {
	size = -1
	for _, leaf := range t.Leaves() {
		if leaf.Type.Is(ctype.Pointer) {
			pointer = leaf.Offset()
		} else {
			size = leaf.Offset()
		}
	}
	return pointer, size
}

// EngagedOffset is the place of an Optional's flag. Its value comes first.
func EngagedOffset(t *ctype.Type) int64 {
	leaves := t.Leaves()
	return leaves[len(leaves)-1].Offset()
}

// IsStream says whether the type is FILE.
func IsStream(t *ctype.Type) bool { return t.Named("FILE", "struct _IO_FILE", "_IO_FILE") }

// Walk visits each value in the group, and in the calls that prepare it.
func (g *Group) Walk(visit func(*Value)) {
	for _, m := range g.Members {
		for v := m.Value; v != nil; v = v.Elem {
			if visit(v); v.Group != nil {
				v.Group.Walk(visit)
			}
			if v.Handle != nil {
				for _, call := range slices.Concat(v.Handle.Makers, v.Handle.Steps) {
					call.Walk(visit)
				}
			}
		}
	}
}
