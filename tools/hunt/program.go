package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/pipeline"
)

// language is the kind of a file that the user names.
type language int

const (
	languageOsprey language = iota
	languageC
	languageLLVM
)

var languages = map[string]language{
	".osp": languageOsprey, ".ospml": languageOsprey, ".toml": languageOsprey,
	".ospo": languageOsprey, // upstream's name for a program that must not compile
	".c":    languageC,
	".ll":   languageLLVM, ".bc": languageLLVM,
}

// sizeLimits bound one file. The Osprey front end has limits of its own.
var sizeLimits = map[language]int64{languageC: 64 << 20, languageLLVM: pipeline.MaxModuleBytes}

// program is the operands of a command, sorted by language.
type program struct {
	name     string   // the first operand
	language language // the first operand's
	files    map[language][]string
	library  bool // only its functions are run, so it needs no entry
}

func newProgram(operands []string) (*program, error) {
	if len(operands) == 0 {
		return nil, usageError("name a PROGRAM")
	}
	p := &program{name: operands[0], files: map[language][]string{}}
	for i, path := range operands {
		kind, err := languageOf(path)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			p.language = kind
		} else if kind == languageOsprey && p.language != languageOsprey {
			return nil, usageError("name the Osprey program %s first", path)
		}
		p.files[kind] = append(p.files[kind], path)
	}
	return p, nil
}

func languageOf(path string) (language, error) {
	info, err := os.Stat(path)
	kind, known := languages[filepath.Ext(path)]
	if pipeline.IsCxx(path) {
		kind, known = languageC, true
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) && filepath.Ext(path) == "":
		return 0, usageError("%s is neither a command nor a file", path)
	case errors.Is(err, fs.ErrNotExist):
		return 0, fmt.Errorf("%s: no such file; check the path, which starts where you typed the command", path)
	case err != nil:
		return 0, err
	case info.IsDir():
		if _, err := os.Stat(filepath.Join(path, "osprey.toml")); err != nil {
			return 0, fmt.Errorf("%s is a folder without an osprey.toml; name a file in it", path)
		}
		return languageOsprey, nil
	case !known:
		return 0, fmt.Errorf("%s is not a program that hunt knows; name a .osp, .ospml, .c, .cc, .ll or .bc file, or an osprey.toml project", path)
	case !info.Mode().IsRegular():
		return 0, fmt.Errorf("%s is not a regular file; save the program to one", path)
	}
	if limit, ok := sizeLimits[kind]; ok && info.Size() > limit {
		return 0, fmt.Errorf("%s is over the limit of %d MiB for one such file; hunt a smaller part of the program", path, limit>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	return kind, file.Close()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// checkOsprey parses and type-checks the program's Osprey sources.
func (p *program) checkOsprey(dialect string) (*osprey.Program, error) {
	return osprey.Check(osprey.Source{Paths: p.files[languageOsprey], Dialect: osprey.Dialect(dialect), Library: p.library})
}

// compileC compiles C files to bitcode, several at a time.
func (w *workspace) compileC(sources, flags []string) ([]string, error) {
	modules := make([]string, len(sources))
	flags = slices.Concat(flags, pipeline.KLEEHeaderFlags(w.tools))
	group, ctx := errgroup.WithContext(w.ctx)
	group.SetLimit(runtime.NumCPU())
	for i, source := range sources {
		modules[i] = w.newPath("source.bc")
		group.Go(func() error {
			return pipeline.CompileC(ctx, w.tools, pipeline.CompileOptions{Source: source, Flags: flags, Out: modules[i]})
		})
	}
	return modules, group.Wait()
}

// lower writes one module of an Osprey program.
func (w *workspace) lower(checked *osprey.Program, opts osprey.Options) (string, *osprey.Side, error) {
	out := w.newPath(string(opts.Mode) + ".ll")
	side, err := pipeline.Lower(checked, pipeline.LowerOptions{Options: opts, Out: out})
	return out, side, err
}
