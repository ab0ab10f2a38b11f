package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/toolchain"
)

// Code is the C, C++ and machine code of a program, as its own linker would get it.
type Code struct {
	Units     []Unit
	LinkFlags []string
}

// Unit is one input of the link.
type Unit struct {
	// Source and Flags give the builds that Bitcode and Objects lack. Both may be empty.
	Source string
	Flags  []string
	Dir    string // as in CompileOptions

	Bitcode string // what the engine runs; a native build without a source instruments it
	Objects map[Build]string
	// Machine is an object or a library, which every native build links as it is. An engine stops there.
	Machine string
	// Archived units are linked only if they define a symbol that is needed, as an archive's members are.
	Archived bool
}

var (
	sharedLibrary = regexp.MustCompile(`\.so(\.\d+)*$`)
	machineCode   = regexp.MustCompile(`\.(o|a|lo)$`)
)

// IsMachineCode says whether a file is named as an object or a library.
func IsMachineCode(path string) bool {
	return machineCode.MatchString(path) || sharedLibrary.MatchString(path)
}

// Modules lists the bitcode.
func (c Code) Modules() []string {
	var modules []string
	for _, unit := range c.Units {
		if unit.Bitcode != "" {
			modules = append(modules, unit.Bitcode)
		}
	}
	return modules
}

// SharedLibraries lists what replay.Setting.Libraries must hold for a native run.
func (c Code) SharedLibraries() []string {
	var libraries []string
	for _, unit := range c.Units {
		if sharedLibrary.MatchString(unit.Machine) {
			libraries = append(libraries, unit.Machine)
		}
	}
	return libraries
}

// Compile fills in the bitcode of each C and C++ source, and assembles the others, several at a
// time. The files go to the new folder dir. The result holds the refusal of each archived source
// that does not compile: it is left out, since the program may not need it.
func (c *Code) Compile(ctx context.Context, tools toolchain.Toolchain, dir string) (skipped []error, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	if err := c.findLibraries(); err != nil {
		return nil, err
	}
	refusals := make([]error, len(c.Units))
	err = inParallel(ctx, len(c.Units), func(ctx context.Context, i int) error {
		unit := &c.Units[i]
		if unit.Source == "" {
			return nil
		}
		out, ending := &unit.Bitcode, "bc"
		if languageOf(unit.Source) == languageAssembly {
			out, ending = &unit.Machine, "o"
		}
		*out = filepath.Join(dir, fmt.Sprintf("%d.%s", i, ending))
		err := unit.compile(ctx, tools, ForEngine, *out)
		if program := (*ProgramError)(nil); unit.Archived && errors.As(err, &program) {
			refusals[i], *unit = fmt.Errorf("%s is left out, as it does not compile:\n%w", unit.Source, err), Unit{}
			return nil
		}
		return err
	})
	c.Units = slices.DeleteFunc(c.Units, func(unit Unit) bool { return unit.Bitcode == "" && unit.Machine == "" })
	return slices.DeleteFunc(refusals, func(err error) bool { return err == nil }), err
}

func (u Unit) compile(ctx context.Context, tools toolchain.Toolchain, build Build, out string) error {
	return CompileC(ctx, tools, CompileOptions{Source: u.Source, Flags: u.Flags, Dir: u.Dir, Build: build, Out: out})
}

// inParallel does jobs 0 to count-1, one on each processor, until one fails.
func inParallel(ctx context.Context, count int, job func(ctx context.Context, index int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for i := range count {
		group.Go(func() error { return job(ctx, i) })
	}
	return group.Wait()
}
