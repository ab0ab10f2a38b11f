// Package osprey is the front door of the Osprey compiler: it checks a program, lowers it to LLVM
// IR, lists its functions, and turns a witness back into Osprey source.
package osprey

import (
	"errors"
	"fmt"
	"strings"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/project"
	"rules_hunt/tools/internal/osprey/types"
)

// Dialect selects a version of the language.
type Dialect string

// The dialects, spelled as --dialect takes them.
const (
	DialectAuto    Dialect = "auto"
	Dialect016     Dialect = "0.16"
	DialectCurrent Dialect = "current"
)

var checkerDialects = map[Dialect]builtin.Dialect{
	"": builtin.Both, DialectAuto: builtin.Both, Dialect016: builtin.V016, DialectCurrent: builtin.Current,
}

// Source names a program.
type Source struct {
	Paths   []string // one osprey.toml (or its folder), or source files
	Deps    []string // the source files of libraries; none of them is the entry
	Dir     string   // where relative paths start; "" is the working directory
	Library bool     // accept Paths that have no entry
	Dialect Dialect  // "" means auto
}

// CompileError says that the program is at fault: it does not parse or type-check.
type CompileError struct {
	Text string // every diagnostic, rendered as file:line:col: message with its caret
}

func (e *CompileError) Error() string { return strings.TrimRight(e.Text, "\n") }

// Program is a checked program. It may be lowered many times, from several goroutines.
type Program struct {
	Dialect Dialect // never auto
	Links   []Link  // what a native run must be linked with

	core *core.Program
}

// Check parses and type-checks. A fault of the program is a *CompileError; any other error, such
// as a missing file, is one of usage.
func Check(src Source) (*Program, error) {
	dialect, known := checkerDialects[src.Dialect]
	if !known {
		return nil, fmt.Errorf("unknown dialect %q; use auto, 0.16 or current", src.Dialect)
	}
	loaded, err := project.Load(project.Input{Srcs: src.Paths, Deps: src.Deps, Dir: src.Dir, Library: src.Library})
	var faults diag.List
	if errors.As(err, &faults) {
		return nil, &CompileError{faults.Render(loaded.Sources)}
	}
	if err != nil {
		return nil, err
	}
	checked, faults := types.Check(loaded, dialect)
	if len(faults) > 0 {
		return nil, &CompileError{faults.Render(loaded.Sources)}
	}
	return &Program{Dialect: Dialect(checked.Dialect.String()), Links: linksOf(loaded), core: checked}, nil
}
