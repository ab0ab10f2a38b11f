package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/usage"
)

// Bounds limit the arguments.
type Bounds struct {
	InputBytes int // of a string, or a buffer of numbers
	// CollectionSize limits the elements of any other buffer, and the calls that prepare an object.
	// If it is 0, each has a default of its own.
	CollectionSize int
	Depth          int // objects, one behind another
}

// DefaultCollectionSize is the most structs in a buffer, and the most calls that prepare an object.
const DefaultCollectionSize = 4

// Options describe the planning of a library's functions.
type Options struct {
	Bounds
	Statements []Statement
	// Callable says which functions may make and prepare objects.
	Callable func(*ctype.Function) bool
	// Other is a second version that must accept the same calls; optional. Its uses count as evidence too.
	Other *Library
}

// Planner plans the functions of one library.
type Planner struct {
	Options
	library   *Library
	records   map[string]*ctype.Type
	lifecycle map[*ctype.Type]*lifecycle
}

// New checks the statements against the library.
func New(library *Library, opts Options) (*Planner, error) {
	p := &Planner{Options: opts, library: library, records: library.records(), lifecycle: map[*ctype.Type]*lifecycle{}}
	for _, s := range opts.Statements {
		if err := library.check(s, p.records); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// scope is the planning of one entry.
type scope struct {
	*Planner
	entry   *Entry
	hunted  *ctype.Function
	fields  map[usage.Field]usage.Use // of the call that is being planned
	depth   int                       // how many more objects may follow one another
	objects *int                      // made so far
	// making lists the types whose makers or steps are being planned. Their arguments are kept small.
	making []*ctype.Type
}

// mostObjects bounds the objects behind one call. Each is built before the call, though the choice
// between it and null is left open until the pointer is read.
const mostObjects = 400

var errTooMany = errors.New("its arguments would hold too many objects; lower --collection-size")

// Plan says how to call a function. The error is why that cannot be done.
func (p *Planner) Plan(name string, f *ctype.Function) (*Entry, error) {
	for depth := p.Depth; ; depth-- {
		s := scope{Planner: p, entry: &Entry{Name: name}, hunted: f, depth: depth, objects: new(int)}
		err := s.planEntry()
		if !errors.Is(err, errTooMany) || depth == 1 {
			if depth < p.Depth {
				s.guess(f.Name, fmt.Sprintf("objects nest only %d deep, as more would be too many", depth))
			}
			return s.entry, err
		}
	}
}

// The functions of a fuzz target.
const FuzzTarget, FuzzSetup = "LLVMFuzzerTestOneInput", "LLVMFuzzerInitialize"

func (s scope) planEntry() (err error) {
	e := s.entry
	if e.Call, err = s.call(s.hunted, -1); err != nil {
		return err
	}
	if setup := s.library.Find(FuzzSetup); setup != nil && s.Callable(setup) && s.hunted.Symbol == FuzzTarget {
		e.Setup = programArguments(setup)
	}
	owned := slices.DeleteFunc(slices.Clone(e.Call.Members), func(m *Member) bool { return m.Value.Owner() == nil })
	// With two objects, one may have come to own the other.
	if len(owned) == 1 && owned[0].Value.Owner().Release != nil && owned[0].Value.Type.Pointee() != nil && !s.destroys(s.hunted, owned[0].Index) {
		e.Released = owned[0]
	}
	return nil
}

// programArguments gives LLVMFuzzerInitialize an argv that holds an empty name.
func programArguments(f *ctype.Function) *Call {
	call := &Call{Function: f, Subject: -1}
	if len(f.Params) != 2 {
		return call
	}
	argc, argv := f.Params[0].Type, f.Params[1].Type
	name := &Value{Kind: Room, Type: argv.Pointee().Pointee(), Len: 1}
	list := &Value{Kind: Buffer, Type: argv.Pointee(), Len: 1, Sentinel: true, Elem: name}
	call.Members = []*Member{
		{"argc", 0, &Value{Kind: Object, Type: argc, Elem: &Value{Kind: One, Type: argc.Pointee()}}},
		{"argv", 1, &Value{Kind: Object, Type: argv, Elem: list}},
	}
	return call
}

// call plans every parameter but the subject.
func (s scope) call(f *ctype.Function, subject int) (*Call, error) {
	switch {
	case f.Variadic:
		return nil, errors.New("it takes a variable number of arguments")
	case f.Result.Holds(isUnknown):
		return nil, fmt.Errorf("its result has the type %s, which cannot be handled", f.Result)
	}
	s.fields = s.library.Code.Fields(f.Symbol)
	if s.Other != nil {
		for field, use := range s.Other.Code.Fields(f.Symbol) {
			s.fields[field] |= use
		}
	}
	g := &grouping{scope: s, owner: f.Name, function: f, slots: s.parameters(f)}
	g.state(f.Name, f.Overload())
	if subject >= 0 {
		g.slots[subject].given = true
	}
	group, err := g.plan()
	return &Call{Function: f, Group: group, Subject: subject}, err
}

func isUnknown(t *ctype.Type) bool { return t.Kind == ctype.Unknown }

func (p *Planner) uses(f *ctype.Function) []usage.Use {
	uses := p.library.uses(f)
	if p.Other == nil {
		return uses
	}
	if other := p.Other.Find(f.Symbol); other != nil && len(other.Params) == len(f.Params) {
		for i, use := range p.Other.uses(other) {
			uses[i] |= use
		}
	}
	return uses
}

func (s scope) parameters(f *ctype.Function) []*slot {
	var slots []*slot
	for i, use := range s.uses(f) {
		slots = append(slots, &slot{name: f.Params[i].Name, index: i, typ: f.Params[i].Type, use: use})
	}
	written := slots[len(f.Params)-len(f.Written()):]
	for _, d := range s.library.Declared(f) {
		for i, said := range d.Params {
			written[i].declared = written[i].declared.Merge(said)
		}
	}
	for _, slot := range written {
		if elem := slot.elem(); elem != nil && elem.Is(ctype.Struct) {
			slot.private = s.isPrivate(s.lifecycleOf(elem.Bare()))
		}
		if by := slot.declared.CountedBy; by > 0 && by <= len(written) {
			slot.count = written[by-1]
		}
	}
	return slots
}

// namesOf lists what the user may call a record.
func (p *Planner) namesOf(record *ctype.Type) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.records)), func(name string) bool { return p.records[name] != record })
}

func (p *Planner) statementsAbout(names ...string) []Statement {
	return slices.DeleteFunc(slices.Clone(p.Statements), func(s Statement) bool { return !slices.ContainsFunc(names, s.about) })
}

func (s scope) guess(owner string, clauses ...string) {
	if text := owner + ": " + strings.Join(clauses, "; "); len(clauses) > 0 && !slices.Contains(s.entry.Guesses, text) {
		s.entry.Guesses = append(s.entry.Guesses, text)
	}
}

// preparedBytes bounds the strings and buffers given to the calls that prepare an object, so that the search reaches the hunted one.
const preparedBytes = 6

func (s scope) textBytes() int64 {
	if len(s.making) > 0 {
		return int64(min(s.InputBytes, preparedBytes))
	}
	return int64(s.InputBytes)
}

// most is the greatest number of elements in a buffer.
func (s scope) most(elem *Value) int64 {
	if elem.Type.IsByte() || elem.Kind == Any && s.CollectionSize == 0 {
		return s.textBytes() / max(elem.Type.SizeOf(), 1)
	}
	s.entry.Collects = true
	return int64(cmp.Or(s.CollectionSize, DefaultCollectionSize))
}

// spend counts objects against the limit.
func (s scope) spend(objects int) error {
	if *s.objects += objects; *s.objects > mostObjects {
		return errTooMany
	}
	return nil
}
