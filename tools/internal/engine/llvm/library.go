package llvm

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
)

// library is the part of LLVM's C API that turns any module into current bitcode.
type library struct {
	contextCreate  func() uintptr
	contextDispose func(context uintptr)
	copyBuffer     func(data *byte, size uintptr, name string) uintptr
	parse          func(context, buffer uintptr, module *uintptr, message **byte) int32
	verify         func(module uintptr, action int32, message **byte) int32
	write          func(module uintptr) uintptr
	bufferStart    func(buffer uintptr) *byte
	bufferSize     func(buffer uintptr) uintptr
	disposeBuffer  func(buffer uintptr)
	disposeMessage func(message *byte)
	length         func(text *byte) uintptr
}

func openLibrary(path string) (*library, error) {
	handle, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return nil, fmt.Errorf("cannot load LLVM: %w", err)
	}
	l := new(library)
	for name, function := range map[string]any{
		"LLVMContextCreate":                         &l.contextCreate,
		"LLVMContextDispose":                        &l.contextDispose,
		"LLVMCreateMemoryBufferWithMemoryRangeCopy": &l.copyBuffer,
		"LLVMParseIRInContext":                      &l.parse,
		"LLVMVerifyModule":                          &l.verify,
		"LLVMWriteBitcodeToMemoryBuffer":            &l.write,
		"LLVMGetBufferStart":                        &l.bufferStart,
		"LLVMGetBufferSize":                         &l.bufferSize,
		"LLVMDisposeMemoryBuffer":                   &l.disposeBuffer,
		"LLVMDisposeMessage":                        &l.disposeMessage,
		"strlen":                                    &l.length,
	} {
		address, err := purego.Dlsym(handle, name)
		if err != nil {
			return nil, fmt.Errorf("%s is not LLVM 19: %w", path, err)
		}
		purego.RegisterFunc(function, address)
	}
	return l, nil
}

// convert parses and verifies assembly or bitcode, and returns it as the library's own bitcode.
func (l *library) convert(name string, data []byte) ([]byte, error) {
	const returnStatus = 2
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	context := l.contextCreate()
	defer l.contextDispose(context)
	var module uintptr
	var message *byte
	defer func() { l.disposeMessage(message) }()
	source := l.copyBuffer(&append(data, 0)[0], uintptr(len(data)), name)
	if l.parse(context, source, &module, &message) != 0 || l.verify(module, returnStatus, &message) != 0 {
		reason, _, _ := strings.Cut(string(unsafe.Slice(message, l.length(message))), "\n")
		return nil, errors.New(reason)
	}
	buffer := l.write(module)
	defer l.disposeBuffer(buffer)
	return bytes.Clone(unsafe.Slice(l.bufferStart(buffer), l.bufferSize(buffer))), nil
}
