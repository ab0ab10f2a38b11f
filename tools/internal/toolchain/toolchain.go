// Package toolchain says where the programs and libraries that a hunt needs are.
// It never searches PATH: every location comes from a flag or a variable that Bazel sets.
package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
)

// The variables that FromEnv reads.
const (
	EnvLLVM    = "HUNT_LLVM"
	EnvZ3      = "HUNT_Z3"
	EnvRuntime = "HUNT_RUNTIME"
	EnvCxx     = "HUNT_CXX"
	EnvSymex   = "HUNT_SYMEX"
	EnvKLEE    = "OSPREY_KLEE_PREFIX"
)

// Toolchain holds the locations of the tools. A field is empty when its tool is absent.
type Toolchain struct {
	LLVM    string // prefix with bin/clang, lib/libLLVM.so.19.1 and the sysroot
	Z3      string // the Z3 shared library
	Runtime string // folder with the built runtime
	Cxx     string // folder with the built C++ library; without it, that is built on first use
	Symex   string // the built-in engine
	KLEE    string // prefix with bin/klee
	Cache   string // folder that keeps compiled sources between hunts
}

// FromEnv reads the locations from the environment and makes them absolute.
// Only LLVM is required.
func FromEnv() (Toolchain, error) {
	var tools Toolchain
	for name, field := range map[string]*string{
		EnvLLVM: &tools.LLVM, EnvZ3: &tools.Z3, EnvRuntime: &tools.Runtime,
		EnvCxx: &tools.Cxx, EnvSymex: &tools.Symex, EnvKLEE: &tools.KLEE,
	} {
		value := os.Getenv(name)
		if value == "" {
			continue
		}
		path, err := filepath.Abs(value)
		if err != nil {
			return Toolchain{}, fmt.Errorf("%s: %w", name, err)
		}
		*field = path
	}
	if tools.LLVM == "" {
		return tools, fmt.Errorf("no LLVM 19 toolchain: start this tool with `bazel run`, or set %s to an LLVM 19 prefix", EnvLLVM)
	}
	if tools.Z3 == "" {
		tools.Z3 = filepath.Join(tools.LLVM, "lib", "libz3.so")
	}
	return tools, nil
}

// Bin is the path of an LLVM program, such as "clang" or "llvm-link".
func (t Toolchain) Bin(name string) string { return filepath.Join(t.LLVM, "bin", name) }

// LibLLVM is the path of the library that holds LLVM's C API.
func (t Toolchain) LibLLVM() string { return filepath.Join(t.LLVM, "lib", "libLLVM.so.19.1") }

// Sysroot is the folder with the pinned C library and its headers.
func (t Toolchain) Sysroot() string {
	return filepath.Join(t.LLVM, "x86_64-conda-linux-gnu", "sysroot")
}

// LibrarySource is a path among the pinned sources of libc++, libc++abi and musl.
func (t Toolchain) LibrarySource(path string) string {
	return filepath.Join(t.LLVM, "lib", "zig", path)
}

// CxxPort is a path among the files that fit libc++ to a hunt.
func (t Toolchain) CxxPort(path string) string { return filepath.Join(t.LLVM, "lib", "hunt", path) }

// NativeFlags make clang compile for the pinned sysroot and read no configuration file.
func (t Toolchain) NativeFlags() []string {
	return []string{"--no-default-config", "--target=x86_64-conda-linux-gnu", "--sysroot=" + t.Sysroot()}
}

// LinkFlags make clang link a native program without the host's linker. They go with NativeFlags.
func (t Toolchain) LinkFlags() []string {
	return []string{"-fuse-ld=lld", "-static-libstdc++", "-static-libgcc"}
}
