package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/compiledb"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
)

// build holds the flags that say how the user builds and runs the program.
type build struct {
	copts, linkopts, skipCopts []string
	compileCommands            string
	data, env                  []string
	unconfined                 bool
}

// defineRecorded declares the flags that a driver's header records.
func (b *build) defineRecorded(flags *pflag.FlagSet) {
	flags.StringArrayVar(&b.copts, "copt", nil, "give the compiler `FLAG` (repeatable); -std=NAME works bare too")
	flags.StringArrayVar(&b.linkopts, "linkopt", nil, "give the linker `FLAG`, such as -lz or -Wl,--wrap=NAME (repeatable)")
}

// recorded spells those flags.
func (b *build) recorded() []string {
	return append(repeated("copt", b.copts), repeated("linkopt", b.linkopts)...)
}

// args spells all flags that are set.
func (b *build) args() []string {
	args := slices.Concat(b.recorded(), repeated("skip-copt", b.skipCopts), repeated("data", b.data), repeated("env", b.env))
	if b.compileCommands != "" {
		args = append(args, "--compile-commands="+b.compileCommands)
	}
	if b.unconfined {
		args = append(args, "--no-confine")
	}
	return args
}

func repeated(flag string, values []string) (args []string) {
	for _, value := range values {
		args = append(args, "--"+flag+"="+value)
	}
	return args
}

func (b *build) define(flags *pflag.FlagSet) {
	b.defineRecorded(flags)
	flags.StringVar(&b.compileCommands, "compile-commands", "", "take flags, and the sources that the program needs, from the compile_commands.json `FILE`")
	flags.StringArrayVar(&b.skipCopts, "skip-copt", nil, "leave out the compiler flag `FLAG`, which clang cannot take (repeatable)")
	flags.StringArrayVar(&b.data, "data", nil, "let the program read the file or folder `PATH` as it is (repeatable)")
	flags.StringArrayVar(&b.env, "env", nil, "give the program the variable `NAME=VALUE` (repeatable)")
	flags.BoolVar(&b.unconfined, "no-confine", false, "let native runs change any file and use the network")
}

// withBareStandard rewrites "-std=NAME" as a --copt.
func withBareStandard(args []string) []string {
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if args[i] == "--copt" || args[i] == "--skip-copt" || args[i] == "--linkopt" {
			i++
		} else if strings.HasPrefix(args[i], "-std=") {
			args[i] = "--copt=" + args[i]
		}
	}
	return args
}

// setting is what every run of the program is given.
func (b *build) setting() (replay.Setting, error) {
	setting := replay.Setting{Env: b.env, Unconfined: b.unconfined}
	for _, variable := range b.env {
		if strings.Index(variable, "=") < 1 {
			return setting, usageError("--env %q is malformed; write NAME=VALUE", variable)
		}
	}
	for _, path := range b.data {
		if !filepath.IsAbs(path) && !filepath.IsLocal(path) {
			return setting, usageError("--data %s lies outside the current folder; run from a folder above it, or have the program open it by its absolute path", path)
		}
		setting.Data = append(setting.Data, replay.Data{Name: path, Path: path})
	}
	_, err := setting.Files()
	return setting, err
}

// code describes the link of the files, which are sources, modules and machine code. Each source
// gets the flags, then those of its own build, then each --copt.
func (b *build) code(files, flags []string) (pipeline.Code, error) {
	var known compiledb.Database
	if b.compileCommands != "" {
		var err error
		if known, err = compiledb.Read(b.compileCommands); err != nil {
			return pipeline.Code{}, err
		}
	}
	code := pipeline.Code{LinkFlags: b.linkopts}
	addSource := func(source string, own []string, archived bool) {
		all := slices.DeleteFunc(slices.Concat(flags, own, b.copts), func(flag string) bool { return slices.Contains(b.skipCopts, flag) })
		code.Units = append(code.Units, pipeline.Unit{Source: source, Flags: all, Archived: archived})
	}
	for _, file := range files {
		switch {
		case pipeline.IsMachineCode(file):
			code.Units = append(code.Units, pipeline.Unit{Machine: file, Archived: filepath.Ext(file) == ".a"})
		case languages[filepath.Ext(file)] == languageLLVM:
			code.Units = append(code.Units, pipeline.Unit{Bitcode: file})
		default:
			addSource(file, known.FlagsFor(file), false)
		}
	}
	for _, entry := range known.Without(files) {
		if kind, _ := languageNamed(entry.Source); kind != languageC && kind != languageMachine {
			continue
		} else if _, err := os.Stat(entry.Source); errors.Is(err, os.ErrNotExist) {
			warn(fmt.Errorf("%s lists %s, which does not exist; build the project once if it is generated", b.compileCommands, entry.Source))
			continue
		}
		addSource(entry.Source, entry.Flags, true)
	}
	return code, nil
}

// compile gives the files' code with its bitcode. See build.code.
func (w *workspace) compile(b *build, files, flags []string) (pipeline.Code, error) {
	code, err := b.code(files, slices.Concat(flags, pipeline.KLEEHeaderFlags(w.tools)))
	if err != nil {
		return code, err
	}
	skipped, err := code.Compile(w.ctx, w.tools, w.newPath("compiled"))
	for _, refusal := range skipped {
		warn(refusal)
	}
	return code, err
}
