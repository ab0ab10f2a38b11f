package pipeline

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

	"rules_hunt/tools/internal/finding"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/toolchain"
)

var kleeDriver = driver{command: kleeCommand, tidy: tidyKLEE}

// kleeFlags are given to every run. KLEE's --watchdog is not among them: without --max-time it
// halts the run after a second and exits 0, and with it, it adds a second to every run and calls
// gdb. Hunt keeps the time itself. Nor are the --kdalloc-*-start-address flags: KLEE maps those
// ranges a second time as it ends, fails, and writes no summary. Package proc fixes the addresses.
var kleeFlags = []string{
	"--libc=klee", "--ubsan-runtime", "--external-calls=none",
	"--rng-initial-seed=5489", "--max-solver-time=30s",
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

func kleeCommand(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions, dir string) (*exec.Cmd, error) {
	program := filepath.Join(tools.KLEE, "bin", "klee")
	if tools.KLEE == "" || !exists(program) {
		return nil, fmt.Errorf("no KLEE: set %s to an installation that has bin/klee, or use --engine builtin", toolchain.EnvKLEE)
	}
	opts.SeedDirs = slices.DeleteFunc(slices.Clone(opts.SeedDirs), func(dir string) bool {
		return !finding.HasTests(dir) // KLEE refuses a folder without seeds
	})
	flags := slices.Concat(kleeFlags, sharedFlags(opts, dir))
	if opts.MaxSteps > 0 {
		flags = append(flags, fmt.Sprintf("--max-instructions=%d", opts.MaxSteps))
	}
	if opts.FirstFinding { // KLEE's --exit-on-error leaves no summary
		for _, kind := range []string{"Abort", "Assert", "BadVectorAccess", "Free", "Overflow", "Ptr", "ReadOnly", "ReportError"} {
			flags = append(flags, "--exit-on-error-type="+kind)
		}
	}
	if len(opts.SeedDirs) > 0 {
		flags = append(flags, "--named-seed-matching", "--allow-seed-extension", "--allow-seed-truncation")
	}
	cmd := proc.Command(ctx, engineGrace, program, slices.Concat(flags, opts.ExtraFlags, []string{operand(opts.Module)})...)
	cmd.Env = []string{"LD_LIBRARY_PATH=" + filepath.Join(tools.KLEE, "lib")}
	if bitcode := filepath.Join(tools.KLEE, "lib", "klee", "runtime"); exists(bitcode) {
		cmd.Env = append(cmd.Env, "KLEE_RUNTIME_LIBRARY_PATH="+bitcode)
	}
	return cmd, nil
}

// kleeSourcePath is the folder in which KLEE was built, as it starts the name of a runtime file.
var kleeSourcePath = regexp.MustCompile(`(?m)(^File: |^fl=|^cfl=| at )[^\n]*?(runtime/(Sanitizer|Freestanding|Intrinsic|Fortify|klee-libc)/)`)

// tidyKLEE drops times, process ids and paths, and moves what matters from the logs into info.
func tidyKLEE(dir string, opts HuntOptions) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	losses := finding.LossesInLogs(dir)
	if opts.MaxSteps > 0 && finding.Instructions(dir) >= opts.MaxSteps {
		losses = append(losses, finding.ReasonSteps)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch name := entry.Name(); {
		case name == finding.InfoFile:
			err = rewrite(path, func(line string) bool { return strings.HasPrefix(line, "KLEE: done:") })
		case name == finding.CoverageFile:
			err = rewrite(path, func(line string) bool { return !strings.HasPrefix(line, "pid:") })
			if err == nil {
				err = finding.CompactCoverage(path)
			}
		case strings.HasSuffix(name, ".err") || strings.HasSuffix(name, ".early"):
			err = rewrite(path, func(string) bool { return true })
		case strings.HasSuffix(name, ".ktest"):
			err = dropArguments(path)
		default:
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return finding.MarkIncomplete(dir, losses...)
}

func rewrite(path string, keep func(line string) bool) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var kept strings.Builder
	for line := range strings.Lines(string(text)) {
		if !keep(line) {
			continue
		}
		if strings.Contains(line, "runtime/") {
			line = kleeSourcePath.ReplaceAllString(line, "${1}"+finding.KLEEPrefix+"$2")
		}
		kept.WriteString(line)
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
