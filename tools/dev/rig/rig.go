// Package rig runs programs under either engine or the command line, for benchmarks, outside suites and tests.
package rig

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"rules_hunt/tools/internal/toolchain"
)

// Rig is a toolchain with the built-in engine.
type Rig struct{ tools toolchain.Toolchain }

// New finds the tools through the environment.
func New() (Rig, error) {
	tools, err := toolchain.FromEnv()
	if err == nil && tools.Symex == "" {
		err = fmt.Errorf("no engine: start this tool with `bazel run`, or set %s", toolchain.EnvSymex)
	}
	return Rig{tools}, err
}

// NeedKLEE returns an error unless a KLEE installation is named.
func (r Rig) NeedKLEE() error {
	if r.tools.KLEE == "" {
		return fmt.Errorf("no KLEE: set %s to its prefix", toolchain.EnvKLEE)
	}
	return nil
}

// Clang runs the compiler, to write the given file.
func (r Rig) Clang(output string, args ...string) error {
	command := exec.Command(r.tools.Bin("clang"), append(append(r.tools.NativeFlags(), "-o", output), args...)...)
	command.Env = []string{"TMPDIR=" + filepath.Dir(output)}
	if text, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("clang %v: %w\n%s", args, err, text)
	}
	return nil
}

// Bitcode compiles as KLEE's manual recommends. Later flags override that.
func (r Rig) Bitcode(output, source string, flags ...string) error {
	return r.Clang(output, append([]string{"-emit-llvm", "-c", "-g", "-O0", "-Xclang", "-disable-O0-optnone", source}, flags...)...)
}

// Native builds a program for this machine.
func (r Rig) Native(output string, args ...string) error {
	return r.Clang(output, append(r.tools.LinkFlags(), args...)...)
}

// ErrTimeout means that an engine was stopped at its time limit.
var ErrTimeout = errors.New("time limit reached")

// Job is one exploration of a module.
type Job struct {
	KLEE   bool // and not the built-in engine
	Module string
	Output string // a folder that does not exist yet
	Flags  []string
	Limit  time.Duration
}

// Explore runs an engine to the end and reads its output.
func (r Rig) Explore(job Job) (Outcome, error) {
	engine := r.tools.Symex
	if job.KLEE {
		engine = filepath.Join(r.tools.KLEE, "bin", "klee")
	}
	ctx, cancel := context.WithTimeout(context.Background(), job.Limit)
	defer cancel()
	args := append([]string{"--output-dir=" + job.Output}, job.Flags...)
	command := exec.CommandContext(ctx, engine, append(args, job.Module)...)
	command.WaitDelay = time.Second
	start := time.Now()
	text, err := command.CombinedOutput()
	elapsed := time.Since(start)
	if ctx.Err() != nil {
		return Outcome{}, ErrTimeout
	}
	if err != nil {
		return Outcome{}, fmt.Errorf("%s: %w\n%s", filepath.Base(engine), err, text)
	}
	outcome, err := readOutcome(job.Output)
	state := command.ProcessState
	outcome.Time, outcome.CPU = elapsed, state.UserTime()+state.SystemTime()
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		outcome.PeakKB = usage.Maxrss
	}
	return outcome, err
}

// Symbolizer returns the program that gives sanitizer reports their line numbers.
func (r Rig) Symbolizer() string { return r.tools.Bin("llvm-symbolizer") }
