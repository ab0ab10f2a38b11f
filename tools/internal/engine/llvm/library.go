// Package llvm binds the read-only part of LLVM's C API, without cgo.
//
// Handles belong to one Module, whose methods and handles must be used by one
// goroutine at a time.
package llvm

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
)

var library struct {
	sync.Mutex
	handle uintptr
}

// Open loads libLLVM. Only the first successful call has an effect.
func Open(path string) error {
	library.Lock()
	defer library.Unlock()
	if library.handle != 0 {
		return nil
	}
	handle, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return fmt.Errorf("cannot load LLVM: %w", err)
	}
	if _, err := purego.Dlsym(handle, "LLVMGetBlockAddressBasicBlock"); err != nil {
		return fmt.Errorf("%s is not LLVM 19 or newer", path)
	}
	library.handle = handle
	return nil
}

// A function is a C function, looked up on its first call.
type function struct {
	name    string
	address atomic.Uintptr
}

func bind(name string) *function { return &function{name: "LLVM" + name} }

func (f *function) resolve() uintptr {
	address := f.address.Load()
	if address == 0 {
		var err error
		if address, err = purego.Dlsym(library.handle, f.name); err != nil {
			panic(err) // Open checked for the newest function that we use
		}
		f.address.Store(address)
	}
	return address
}

func (f *function) call(args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(f.resolve(), args...)
	return result
}

// int calls a function that returns a C int or unsigned.
func (f *function) int(args ...uintptr) int { return int(int32(f.call(args...))) }

func (f *function) bool(args ...uintptr) bool { return f.int(args...) != 0 }

// text calls a function that returns a string and stores its length through a last argument.
func (f *function) text(handle uintptr) string {
	length := newCell()
	defer cells.Put(length)
	start := f.call(handle, length.address())
	return string(view[byte](start, int(uint32(length.value))))
}

// A cell receives a C function's output. It lives on the heap, where it does not move.
type cell struct{ value uintptr }

var cells = sync.Pool{New: func() any { return new(cell) }}

func newCell() *cell {
	c := cells.Get().(*cell)
	c.value = 0
	return c
}

func (c *cell) address() uintptr { return uintptr(unsafe.Pointer(c)) }

// view sees C memory as a slice.
func view[T any](address uintptr, length int) []T {
	if address == 0 {
		return nil
	}
	return unsafe.Slice(*(**T)(unsafe.Pointer(&address)), length)
}

func goString(address uintptr) string {
	if address == 0 {
		return ""
	}
	length := 0
	for view[byte](address, length+1)[length] != 0 {
		length++
	}
	return string(view[byte](address, length))
}

var (
	createMessage  = bind("CreateMessage")
	disposeMessage = bind("DisposeMessage")
)

// takeMessage copies a string that LLVM allocated, and frees it.
func takeMessage(address uintptr) string {
	defer disposeMessage.call(address)
	return goString(address)
}

// withString passes text to use as a C string.
func withString(text string, use func(address uintptr)) {
	address, _, _ := purego.SyscallN(createMessage.resolve(), uintptr(unsafe.Pointer(&append([]byte(text), 0)[0])))
	defer disposeMessage.call(address)
	use(address)
}
