// Package klee drives KLEE, and reads the files that it writes into an outcome.Run. KLEE says much
// only in English, and this is the one place that reads its words.
package klee

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/toolchain"
)

// fixedFlags are given to every run. KLEE's --watchdog is not among them: without --max-time it
// halts the run after a second and exits 0, and with it, it adds a second to every run and calls
// gdb. The caller keeps the time itself. Nor are the --kdalloc-*-start-address flags: KLEE maps those
// ranges a second time as it ends, fails, and writes no summary. Package proc fixes the addresses.
var fixedFlags = []string{
	"--libc=klee", "--ubsan-runtime", "--external-calls=none",
	"--max-solver-time=30s",
	// Freed addresses are never reused, or a use after free could pass.
	"--kdalloc", "--kdalloc-quarantine=-1",
	// Deep enough that the count in lowered code, which knows the line, stops a recursion first.
	"--max-stack-frames=600000",
	// The summary counts the paths left over; solving for each could take longer than the hunt.
	"--dump-states-on-halt=false",
	// Random paths and new coverage, but no measure of time, steer the search.
	"--search=random-path", "--search=nurs:depth",
	// A path that needs no solver, such as a runaway recursion, is not kept waiting at every instruction.
	"--use-batching-search", "--batch-instructions=200000", "--batch-time=0s",
	"--output-stats=false", "--istats-write-interval=1h",
}

// Options are those of a run that KLEE spells in its own way.
type Options struct {
	MaxInstructions uint64
	MaxDepth        int
	RandomSeed      uint32
	FirstFinding    bool
	SeedDirs        []string
	Grace           time.Duration // how long it may take to write its summary, once ctx ends
}

// Command prepares a run. The arguments come after our flags, and end with the module.
func Command(ctx context.Context, tools toolchain.Toolchain, opts Options, args ...string) (*exec.Cmd, error) {
	program := filepath.Join(tools.KLEE, "bin", "klee")
	if _, err := os.Stat(program); tools.KLEE == "" || err != nil {
		return nil, fmt.Errorf("no KLEE: set %s to an installation that has bin/klee, or use --engine builtin", toolchain.EnvKLEE)
	}
	const usualSeed = 5489
	flags := append(slices.Clone(fixedFlags), fmt.Sprintf("--rng-initial-seed=%d", usualSeed+opts.RandomSeed))
	if opts.MaxInstructions > 0 {
		flags = append(flags, fmt.Sprintf("--max-instructions=%d", opts.MaxInstructions))
	}
	// Only its test file says that KLEE cut a path at the depth limit.
	if opts.MaxDepth == 0 {
		flags = append(flags, "--only-output-states-covering-new")
	}
	if opts.FirstFinding { // KLEE's --exit-on-error leaves no summary
		for _, kind := range []string{"Abort", "Assert", "BadVectorAccess", "Free", "Overflow", "Ptr", "ReadOnly", "ReportError"} {
			flags = append(flags, "--exit-on-error-type="+kind)
		}
	}
	// KLEE refuses a folder without seeds.
	seedDirs := slices.DeleteFunc(slices.Clone(opts.SeedDirs), func(dir string) bool { return !HasTests(dir) })
	for _, dir := range seedDirs {
		flags = append(flags, "--seed-dir="+dir)
	}
	if len(seedDirs) > 0 {
		flags = append(flags, "--named-seed-matching", "--allow-seed-extension", "--allow-seed-truncation")
	}
	cmd := proc.Command(ctx, opts.Grace, program, append(flags, args...)...)
	cmd.Env = []string{"LD_LIBRARY_PATH=" + filepath.Join(tools.KLEE, "lib")}
	bitcode := filepath.Join(tools.KLEE, "lib", "klee", "runtime")
	if _, err := os.Stat(bitcode); err == nil {
		cmd.Env = append(cmd.Env, "KLEE_RUNTIME_LIBRARY_PATH="+bitcode)
	}
	return cmd, nil
}

// routineLine is what KLEE prints in every run.
var routineLine = regexp.MustCompile(`(?m)^(KLEE: (output directory|Using |SAT solver|Deterministic allocator|WARNING)|warning: Linking|This may cause).*\n+`)

// LastWords is the part of a log that may say why the run stopped.
func LastWords(log string) string { return strings.TrimSpace(routineLine.ReplaceAllString(log, "")) }

// sourcePath is the folder in which KLEE was built, as it starts the name of a runtime file.
var sourcePath = regexp.MustCompile(`(?m)(^File: |^fl=|^cfl=| at )[^\n]*?(runtime/(Sanitizer|Freestanding|Intrinsic|Fortify|klee-libc)/)`)

// withOwnPrefix names KLEE's runtime files so that they are never taken for the user's.
func withOwnPrefix(line string) string {
	if !strings.Contains(line, "runtime/") {
		return line
	}
	return sourcePath.ReplaceAllString(line, "${1}"+outcome.KLEEPrefix+"$2")
}

// Tidy drops the logs, times, process ids and paths from a folder that has been read, so that equal
// runs give equal folders.
func Tidy(dir string, run *outcome.Run) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch name := entry.Name(); {
		case name == infoFile:
			err = rewrite(path, func(line string) bool { return strings.HasPrefix(line, donePrefix) }, run.Losses)
		case name == coverageFile:
			err = writeCoverage(path, run.Coverage)
		case strings.HasSuffix(name, ".err") || strings.HasSuffix(name, ".early"):
			err = rewrite(path, func(string) bool { return true }, nil)
		case strings.HasSuffix(name, ".ktest"):
			err = dropArguments(path)
		default:
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rewrite keeps some of a file's lines, and adds one for each loss.
func rewrite(path string, keep func(line string) bool, losses []outcome.Loss) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var kept strings.Builder
	for line := range strings.Lines(string(text)) {
		if keep(line) {
			kept.WriteString(withOwnPrefix(line))
		}
	}
	for _, loss := range losses {
		fmt.Fprintf(&kept, "KLEE: incomplete: %s\n", loss.Reason())
	}
	return outdir.WriteFile(path, []byte(kept.String()))
}

// dropArguments removes the module's path from a witness. A corrupt one stays for Report to name.
func dropArguments(path string) error {
	witness, err := ktest.Read(path)
	if err != nil {
		return nil
	}
	witness.Args = nil
	return outdir.WriteFile(path, witness.Encode())
}
