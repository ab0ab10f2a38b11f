package pipeline

import (
	"slices"
	"strings"

	"rules_hunt/tools/internal/cxxname"
	"rules_hunt/tools/internal/irtext"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/toolchain"
)

// Program is all that the steps from Link on know of what is hunted. Embed Module for the defaults.
type Program interface {
	// LinkOptions says what to link. The caller adds the engine and the outputs.
	LinkOptions() LinkOptions
	// Replayer runs witnesses on the native build. Close it.
	Replayer(tools toolchain.Toolchain) *Replayer
	// Scope says what a verdict on the program speaks for.
	Scope() Scope
	// SourceName is a function's symbol as its author wrote it.
	SourceName(symbol string) string
	// Describe adds to a finding what only the program can tell. The witness is nil if it is corrupt.
	// The result holds the raw inputs that a fuzzer would store for it, if any.
	Describe(finding *report.Finding, witness *ktest.Test) ([][]byte, error)
}

// Scope is what a program adds to the account of a hunt.
type Scope struct {
	Dialect     string
	Function    string // the hunted function, if the hunt does not start from main or a fuzz target
	Bounds      report.Bounds
	Assumptions []outcome.Assumption
	Losses      []outcome.Loss // why no hunt of it can be exhausted
	// HasFunctions says that a function of it could be hunted alone.
	HasFunctions bool
	Leaks        bool // a leak is a defect
	// Arbiter takes the place of the usual native judgement; optional.
	Arbiter Arbiter
}

// Runtime names the code that a program runs on. The zero value is the libc model alone.
type Runtime string

// OspreyRuntime adds Osprey's values and builtins.
const OspreyRuntime Runtime = "osprey"

var runtimes = map[Runtime]struct {
	libraries []string
	stackMB   int // if the runtime enlarges the native stack
}{
	"":            {libraries: []string{libcBitcode}},
	OspreyRuntime: {libraries: []string{ospreyBitcode, libcBitcode}, stackMB: 512},
}

// Module is a Program of which nothing is known but its LLVM code.
type Module struct {
	Inputs     []string // .ll and .bc files
	Entry      string   // default main
	InputBytes int
	Code       Code // what it is linked with, compiled
	Setting    replay.Setting
}

// LinkOptions implements Program.
func (m Module) LinkOptions() LinkOptions {
	return LinkOptions{
		Inputs: slices.Concat(m.Inputs, m.Code.Modules()), Entry: m.Entry, InputBytes: m.InputBytes,
		Setting: m.Setting, Wrap: m.Code.Wrapped(),
	}
}

// Replayer implements Program.
func (m Module) Replayer(tools toolchain.Toolchain) *Replayer {
	return &Replayer{Tools: tools, Native: NativeOptions{Inputs: m.Inputs, Code: m.Code}, Setting: m.Setting}
}

// Scope implements Program.
func (Module) Scope() Scope { return Scope{} }

// SourceName allows for Link, which renumbers local symbols and renames a wrapped main.
func (Module) SourceName(symbol string) string {
	return cxxname.Short(strings.TrimPrefix(irtext.BaseName(symbol), "__real_"))
}

// Describe implements Program.
func (Module) Describe(*report.Finding, *ktest.Test) ([][]byte, error) { return nil, nil }
