// Package load turns an LLVM module into the engine's register code.
//
// Globals are laid out at once. A function is decoded when it is first called, and a source
// position is looked up when it is first needed, so start-up does not grow with unreached code.
// An instruction that the engine cannot run becomes a Fail, which matters only if a path gets there.
package load

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/engine/memory"
)

// A Program is a loaded module. Its methods are safe for concurrent use.
type Program struct {
	Functions     []*code.Function
	Globals       []Global // Globals[i] lives in slot memory.FirstGlobalSlot + i
	Constructors  []*code.Function
	Destructors   []*code.Function
	ReadsFeatures bool   // it has the table of __builtin_cpu_supports
	Code          []byte // what function pointers point into

	segments atomic.Int32
	byName   map[string]*code.Function
	said     *vocabulary

	mu        sync.Mutex // guards all below
	module    *llvm.Module
	sources   []source // by function index
	functions map[llvm.Value]*code.Function
	addresses map[llvm.Value]uint64
	shapes    map[llvm.Type]*shape
	files     map[llvm.Scope]string
}

// A Global is a global variable.
type Global struct {
	Name     string
	Size     uint64
	Content  []byte // nil when it is all zero
	ReadOnly bool
	Missing  bool // it has no definition that the engine can read
}

// source is the LLVM side of a function.
type source struct {
	value llvm.Value
	sites []llvm.Value
}

// Open reads a .ll or .bc file; the former needs the LLVM library at libLLVM.
func Open(libLLVM, path string) (*Program, error) {
	module, err := llvm.Parse(libLLVM, path)
	if err != nil {
		return nil, err
	}
	p := &Program{
		module:    module,
		byName:    map[string]*code.Function{},
		functions: map[llvm.Value]*code.Function{},
		addresses: map[llvm.Value]uint64{},
		shapes:    map[llvm.Type]*shape{},
		files:     map[llvm.Scope]string{},
	}
	for value := range module.Functions() {
		p.declare(value, value.Name())
	}
	for value := range module.IndirectFunctions() {
		p.declare(nil, value.Name())
		f := p.byName[value.Name()]
		f.Resolver, p.functions[value], p.addresses[value] = p.directCallee(value.Resolver()), f, Address(f)
		if f.Resolver != nil {
			f.Resolver.IsResolver = true
		}
	}
	for _, name := range slices.Concat(helpers, exceptionHelpers, processorHelpers) {
		p.declare(nil, name)
	}
	p.writeSignatures()
	if err := p.readGlobals(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// The functions that decoded code calls in place of some intrinsics, whatever the module defines.
const (
	HelperPrefix     = "engine."
	CopyHelper       = HelperPrefix + "memcpy"
	MoveHelper       = HelperPrefix + "memmove"
	FillHelper       = HelperPrefix + "memset"
	EnterScopeHelper = HelperPrefix + "enter_scope"
	LeaveScopeHelper = HelperPrefix + "leave_scope"
	ClearLocalHelper = HelperPrefix + "clear_local"
	MemberHelper     = HelperPrefix + "member" // of its address and size, a pointer into it, a count, and whether that is written
)

var helpers = []string{CopyHelper, MoveHelper, FillHelper, EnterScopeHelper, LeaveScopeHelper, ClearLocalHelper, MemberHelper}

func (p *Program) declare(value llvm.Value, name string) {
	f := &code.Function{Name: name, Index: len(p.Functions), Defined: value != nil && !value.IsDeclaration()}
	f.IsHelper = f.Defined && value.IsHelper()
	p.Functions = append(p.Functions, f)
	p.sources = append(p.sources, source{value: value})
	p.byName[name], p.functions[value] = f, f
	if p.addresses[value] = Address(f); value != nil && !f.Defined && value.IsExternalWeak() {
		p.addresses[value] = 0
	}
}

// Function finds a definition or declaration by name, or returns nil.
func (p *Program) Function(name string) *code.Function { return p.byName[name] }

// functionSpacing leaves room for the words that UBSan reads just before a function.
const functionSpacing = 16

// Address is the value of a pointer to f.
func Address(f *code.Function) uint64 {
	return memory.SlotAddress(memory.CodeSlot) + uint64(f.Index+1)*functionSpacing
}

// writeSignatures puts before each function the words by which UBSan knows its type.
func (p *Program) writeSignatures() {
	p.Code = make([]byte, (len(p.Functions)+1)*functionSpacing)
	for i, source := range p.sources {
		if source.value == nil {
			continue
		}
		words := source.value.Signature()
		for j, word := range words {
			binary.LittleEndian.PutUint32(p.Code[(i+1)*functionSpacing-4*(len(words)-j):], word)
		}
	}
}

// FunctionAt is the function that a pointer names, or nil.
func (p *Program) FunctionAt(address uint64) *code.Function {
	offset := address - memory.SlotAddress(memory.CodeSlot) - functionSpacing
	if offset%functionSpacing != 0 || offset/functionSpacing >= uint64(len(p.Functions)) {
		return nil
	}
	return p.Functions[offset/functionSpacing]
}

// Segments is the number of segments decoded so far.
func (p *Program) Segments() int { return int(p.segments.Load()) }

// Body is the code of a defined function.
func (p *Program) Body(f *code.Function) *code.Body {
	p.mu.Lock()
	defer p.mu.Unlock()
	body := f.Body.Load()
	if body == nil {
		body = p.decode(f)
		p.segments.Add(int32(len(body.Segments)))
		f.Body.Store(body)
	}
	return body
}

// Disassemble writes the code of each defined function.
func (p *Program) Disassemble(out io.Writer) error {
	for _, f := range p.Functions {
		if !f.Defined {
			continue
		}
		if _, err := fmt.Fprintf(out, "%s:\n%v\n", f.Name, p.Body(f)); err != nil {
			return err
		}
	}
	return nil
}

func (p *Program) readGlobals() error {
	var variables []llvm.Value
	lists := map[string]llvm.Value{}
	for value := range p.module.Globals() {
		name := value.Name()
		switch {
		case strings.HasPrefix(name, "llvm."):
			lists[name] = value
		case describesCheck(value):
		case value.IsExternalWeak():
			p.addresses[value] = 0
		default:
			p.addresses[value] = memory.SlotAddress(memory.FirstGlobalSlot + len(variables))
			variables = append(variables, value)
			p.Globals = append(p.Globals, Global{Name: name, ReadOnly: value.IsReadOnly()})
		}
	}
	for i, value := range variables {
		global := &p.Globals[i]
		if value.IsDeclaration() {
			global.Content = processorTable(global.Name)
			global.Size, global.Missing = uint64(len(global.Content)), global.Content == nil
			p.ReadsFeatures = p.ReadsFeatures || !global.Missing
			continue
		}
		if global.Size = value.ContentType().Size(); global.Size > memory.MaxSize {
			return fmt.Errorf("global %s is larger than 16 GiB", global.Name)
		}
		if initial := value.Initializer(); initial.Kind() != llvm.ZeroValue {
			global.Content = make([]byte, global.Size)
			global.Missing = attempt(func() { p.writeConstant(global.Content, initial) }) != ""
		}
	}
	p.readHooks(lists["llvm.global_ctors"], lists["llvm.global_dtors"], variables)
	return nil
}

// describesCheck says whether a global only tells UBSan's handlers what to print.
func describesCheck(global llvm.Value) (found bool) {
	for user := range global.Users() {
		if user.Opcode() != llvm.Call || !strings.HasPrefix(user.Callee().Name(), handlerPrefix) || user.Operand(0) != global {
			return false
		}
		found = true
	}
	return found
}

// directCallee is the function that a value names, through any aliases, or nil.
func (p *Program) directCallee(value llvm.Value) *code.Function {
	if f := p.functions[value]; f != nil {
		return f
	}
	if value.Kind() == llvm.AliasValue {
		return p.directCallee(value.Aliasee())
	}
	return nil
}

// unsupported is the panic that abandons one instruction or initialiser. It says what was met.
type unsupported string

// attempt runs decode, and returns what it could not handle, if anything.
func attempt(decode func()) (what unsupported) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case unsupported:
			what = cause
		default:
			panic(cause)
		}
	}()
	decode()
	return ""
}
