package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/osprey/syntax"
	"rules_hunt/tools/internal/pipeline"
)

// language is the kind of a file that the user names.
type language int

const (
	languageOsprey language = iota
	languageC
	languageLLVM
	languageMachine // assembly, objects and libraries
)

var languages = map[string]language{
	".osp": languageOsprey, ".ospml": languageOsprey, ".toml": languageOsprey,
	".ospo": languageOsprey, // upstream's name for a program that must not compile
	".c":    languageC,
	".ll":   languageLLVM, ".bc": languageLLVM,
	".s": languageMachine, ".S": languageMachine,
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
		}
		if p.language == languageMachine {
			return nil, usageError("name the program first, and %s after it", path)
		} else if kind == languageOsprey && p.language != languageOsprey {
			return nil, usageError("name the Osprey program %s first", path)
		}
		p.files[kind] = append(p.files[kind], path)
	}
	return p, nil
}

// languageNamed goes by the name alone.
func languageNamed(path string) (kind language, known bool) {
	switch kind, known = languages[filepath.Ext(path)]; {
	case syntax.IsSource(path): // in any case of letters
		return languageOsprey, true
	case pipeline.IsCxx(path):
		return languageC, true
	case pipeline.IsMachineCode(path):
		return languageMachine, true
	}
	return kind, known
}

func languageOf(path string) (language, error) {
	info, err := os.Stat(path)
	kind, known := languageNamed(path)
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

// linked lists the operands that are not Osprey.
func (p *program) linked() []string {
	return slices.Concat(p.files[languageC], p.files[languageLLVM], p.files[languageMachine])
}

// lower writes one module of an Osprey program.
func (w *workspace) lower(checked *osprey.Program, opts osprey.Options) (string, *osprey.Side, error) {
	out := w.newPath(string(opts.Mode) + ".ll")
	side, err := pipeline.Lower(checked, pipeline.LowerOptions{Options: opts, Out: out})
	return out, side, err
}
