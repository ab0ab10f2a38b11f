package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/irtext"
	"rules_hunt/tools/internal/toolchain"
)

// Pairing asks Link for a module that runs an old version and then the new one, and compares them.
type Pairing struct {
	Old     LinkOptions
	Entries []PairedEntry
}

// PairedEntry is a function of the linked module, from which an engine can start.
type PairedEntry struct {
	Name     string
	Old, New string // the versions' own entries; with none, it does nothing
}

// The functions of runtime/libc/same.c that take the place of others, and those that the driver calls.
var (
	pairedStandIns = map[string]string{
		"exit": "hunt_same_exit", "_exit": "hunt_same_exit", "_Exit": "hunt_same_exit",
		"klee_make_symbolic": "hunt_same_make_symbolic", "hunt_decimal_digits": "hunt_same_decimal_digits",
	}
	pairedCalls = []string{"hunt_same_start", "hunt_same_run", "hunt_same_stop", "hunt_same_compare"}
)

const (
	pairedPrefix = "hunt_same_"
	oldPrefix    = "hunt.old."
	newPrefix    = "hunt.new."
)

// linkPair gives each version its own globals and its own copy of the model.
func linkPair(ctx context.Context, tools toolchain.Toolchain, opts LinkOptions) (*irtext.Module, error) {
	scratch, err := os.MkdirTemp("", "hunt-pair-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	versions, prefixes := []LinkOptions{opts, opts.Pairing.Old}, []string{newPrefix, oldPrefix}
	files := []string{filepath.Join(scratch, "driver.ll"), filepath.Join(scratch, "new.ll"), filepath.Join(scratch, "old.bc")}
	err = inParallel(ctx, len(versions), func(ctx context.Context, i int) error {
		version, roots := versions[i], slices.Clone(pairedCalls)
		for _, entry := range opts.Pairing.Entries {
			if entry.New != "" {
				roots = append(roots, []string{entry.New, entry.Old}[i])
			}
		}
		version.Engine = opts.Engine
		code, err := linkVersion(ctx, tools, version, prefixes[i], roots)
		if err != nil {
			return err
		}
		return os.WriteFile(files[i+1], code, 0o644)
	})
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(files[0], []byte(opts.Pairing.driver()), 0o644); err != nil {
		return nil, err
	}
	text, err := invocation{tool: "llvm-link", args: append([]string{"--suppress-warnings", "-S", "-o", "-"}, files...)}.run(ctx, tools)
	if err != nil {
		return nil, err
	}
	module := irtext.Parse(string(text))
	opts.Engine.Traits().adapt(module)
	return module, setTarget(module)
}

// linkVersion gives the roots the prefix. All else of the old version becomes private.
func linkVersion(ctx context.Context, tools toolchain.Toolchain, opts LinkOptions, prefix string, roots []string) ([]byte, error) {
	opts.isVersion = true
	opts.wanted = append([]string{"hunt_same_exit", "hunt_same_make_symbolic", "hunt_same_decimal_digits"}, pairedCalls...)
	module, err := linkOne(ctx, tools, opts)
	if err != nil {
		return nil, err
	}
	for _, symbol := range module.Symbols {
		if !strings.HasPrefix(symbol.Name, pairedPrefix) {
			symbol.Redirect(pairedStandIns)
		}
	}
	module.Prune(slices.Concat(roots, staticRoots(module)), opts.Engine.Traits().implied)
	renamed, public := map[string]string{"main": prefix + "main"}, []string{"llvm.global_ctors", "llvm.global_dtors", pairedPrefix + "shared"}
	for _, root := range roots {
		renamed[root], public = prefix+root, append(public, prefix+root)
	}
	module.Rename(renamed)
	text := []byte(prunedText(module))
	if prefix == newPrefix {
		return text, nil
	}
	args := []string{"-passes=internalize", "-internalize-public-api-list=" + strings.Join(public, ","), "-o", "-"}
	return invocation{tool: "opt", args: args, stdin: text}.run(ctx, tools)
}

const (
	pairedFrame = `declare void @hunt.old.hunt_same_start()
declare void @hunt.new.hunt_same_start()
declare void @hunt.old.hunt_same_run(ptr, ptr)
declare void @hunt.new.hunt_same_run(ptr, ptr)
declare void @hunt.old.hunt_same_stop(i32)
declare void @hunt.new.hunt_same_stop(i32)
declare void @hunt.new.hunt_same_compare()
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @hunt.first, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @hunt.last, ptr null }]
define internal void @hunt.first() {
  call void @hunt.old.hunt_same_start()
  call void @hunt.new.hunt_same_start()
  ret void
}
define internal void @hunt.last() {
  call void @hunt.old.hunt_same_stop(i32 0)
  call void @hunt.new.hunt_same_stop(i32 1)
  call void @hunt.new.hunt_same_compare()
  ret void
}
`
	pairedEntry = `declare i32 @hunt.old.%[2]s()
declare i32 @hunt.new.%[3]s()
define internal void @%[1]s.new() {
  call void @hunt.new.hunt_same_run(ptr @hunt.new.%[3]s, ptr null)
  unreachable
}
define i32 @%[1]s() {
  call void @hunt.old.hunt_same_run(ptr @hunt.old.%[2]s, ptr @%[1]s.new)
  unreachable
}
`
	idleEntry = "define i32 @%s() {\n  ret i32 0\n}\n"
)

// driver has a main that calls every entry, so that the link keeps them.
func (p *Pairing) driver() string {
	var text, main strings.Builder
	text.WriteString(pairedFrame)
	for _, entry := range p.Entries {
		if entry.New == "" {
			fmt.Fprintf(&text, idleEntry, entry.Name)
		} else {
			fmt.Fprintf(&text, pairedEntry, entry.Name, entry.Old, entry.New)
		}
		fmt.Fprintf(&main, "  call i32 @%s()\n", entry.Name)
	}
	return fmt.Sprintf("%sdefine i32 @main() {\n%s  ret i32 0\n}\n", &text, &main)
}

// Bare joins modules without their debug information and the names of their values. It uses llvm-link and opt.
func Bare(ctx context.Context, tools toolchain.Toolchain, inputs []string) (*irtext.Module, error) {
	joined, err := invocation{tool: "llvm-link", args: append(operands(inputs), "--suppress-warnings", "-o", "-")}.run(ctx, tools)
	if err != nil {
		return nil, blameProgram(err)
	}
	text, err := invocation{tool: "opt", args: []string{"-strip-debug", "-discard-value-names", "-S", "-o", "-"}, stdin: joined}.run(ctx, tools)
	return irtext.Parse(string(text)), err
}
